use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind};

use crate::support::int_literal;

rule! {
    /// The remainder of a division by one is always zero.
    ///
    /// To tell odd from even, divide by two.
    ///
    /// ```go,flagged
    /// func isOdd(n int) bool { return n%1 != 0 }
    /// ```
    /// ```go,mended
    /// func isOdd(n int) bool { return n%2 != 0 }
    /// ```
    SA4028, on nodes(&[Kind::Binary], modulo_one)
}

fn modulo_one<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    if matches!(node.kind(), NodeKind::Binary { op: BinaryOp::Rem, right, .. } if int_literal(right) == Some(1)) {
        cx.report(node, "x % 1 is always zero");
    }
    Some(())
}
