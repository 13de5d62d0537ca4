use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind};

use crate::support::int_literal;

rule! {
    /// A length or capacity is tested for being negative.
    ///
    /// It never is, not even for `nil`.
    ///
    /// ```go,flagged
    /// func isEmpty(s []int) bool { return len(s) < 0 }
    /// ```
    /// ```go,mended
    /// func isEmpty(s []int) bool { return len(s) == 0 }
    /// ```
    SA4024, on nodes(&[Kind::Binary], negative_length)
}

fn negative_length<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (NodeKind::Binary { op: BinaryOp::Lt, left: size, right: zero }
    | NodeKind::Binary { op: BinaryOp::Gt, left: zero, right: size }) = node.kind()
    else {
        return None;
    };
    let call = size.as_call().filter(|_| int_literal(zero) == Some(0))?;
    let name = ["len", "cap"].into_iter().find(|name| call.is(name))?;
    cx.report(node, format!("builtin function {name} does not return negative values"));
    Some(())
}
