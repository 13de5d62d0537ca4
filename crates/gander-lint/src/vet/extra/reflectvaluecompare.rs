use gander::analysis::Cx;
use gander::{BinaryOp, Call, Kind, Node};

use crate::support::binary;

rule! {
    /// A `reflect.Value` is compared with `==`, `!=` or `reflect.DeepEqual`.
    ///
    /// That compares how the two are held, not what they hold. Comparing with `reflect.Value{}` is allowed.
    ///
    /// ```go,flagged
    /// import "reflect"
    /// func same(a, b reflect.Value) bool { return a == b }
    /// ```
    /// ```go,mended
    /// import "reflect"
    /// func same(a, b reflect.Value) bool { return a.Equal(b) }
    /// ```
    reflectvaluecompare, on nodes(&[Kind::Binary], operator), on calls_of(&["reflect.DeepEqual"], deep_equal)
}

fn operator<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    match binary(node)? {
        (left, BinaryOp::Eq, right) => comparison(cx, node, "==", [left, right]),
        (left, BinaryOp::Ne, right) => comparison(cx, node, "!=", [left, right]),
        _ => None,
    }
}

fn deep_equal<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    comparison(cx, call.node, "reflect.DeepEqual", call.args.array()?)
}

fn comparison<'p>(cx: &Cx<'p>, node: Node<'p>, how: &str, operands: [Node<'p>; 2]) -> Option<()> {
    operands.iter().find(|it| it.tag() != Kind::Composite && it.ty().is_some_and(|ty| ty.is("reflect.Value")))?;
    cx.report(node, format!("avoid using {how} with reflect.Value"));
    Some(())
}
