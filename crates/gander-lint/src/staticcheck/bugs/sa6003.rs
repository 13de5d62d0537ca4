use gander::analysis::Cx;
use gander::{Basic, Kind, Node, NodeKind, Type, TypeKind};

use crate::ssa::{Ssa, Start, Use, Value, converted_by};
use crate::support::{core_type, ensure, is_blank};

rule! {
    /// A string is converted to `[]rune` only to loop over its runes. Ranging over the string gives the same runes, and
    /// allocates nothing.
    ///
    /// ```go,flagged
    /// func print(s string) {
    ///     for _, r := range []rune(s) {
    ///         println(r)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func print(s string) {
    ///     for _, r := range s {
    ///         println(r)
    ///     }
    /// }
    /// ```
    SA6003, on nodes(&[Kind::Range], range_over_runes)
}

pub fn range_over_runes<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Range { left, subject, .. } = node.kind() else { return None };
    left.array().filter(|&[key, value]| is_blank(key) && !is_blank(value))?;
    let TypeKind::Slice(elem) = core_type(subject.ty()?)?.kind() else { return None };
    ensure(elem.unalias().basic() == Some(Basic::Int32) && elem.unalias().object().is_none())?;

    let is_from_string =
        |it| converted_by(it).and_then(Node::ty).and_then(core_type).and_then(Type::basic) == Some(Basic::String);
    let ssa = Ssa::of(cx);
    let conversion = ssa.only_expression(subject, is_from_string)?;
    let judge = |used: Node<'p>| if used == subject.unparen() { Use::Ignored } else { Use::Counts };
    let is_only_use =
        ssa.split().value(subject) == Value::Expr(conversion) && !ssa.is_used(Start::Expr(conversion), judge);
    ensure(is_only_use && ssa.is_reachable(subject))?;
    cx.report(node, "should range over string, not []rune(string)");
    Some(())
}
