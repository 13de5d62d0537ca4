use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind, UnaryOp};

use crate::support::{is_nil, unary};

rule! {
    /// An address is compared with `nil`.
    ///
    /// `&x` is never nil. Probably `x` itself was meant.
    ///
    /// ```go,flagged
    /// func isUnset(p *int) bool { return &p == nil }
    /// ```
    /// ```go,mended
    /// func isUnset(p *int) bool { return p == nil }
    /// ```
    SA4022, on nodes(&[Kind::Binary], nil_address)
}

fn nil_address<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Binary { op: BinaryOp::Eq | BinaryOp::Ne, left, right } = node.kind() else { return None };
    if unary(left.unparen(), UnaryOp::Address).is_some() && is_nil(right.unparen()) {
        cx.report(node, "the address of a variable cannot be nil");
    }
    Some(())
}
