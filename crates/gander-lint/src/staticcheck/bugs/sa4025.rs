use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind};

use crate::support::{int_literal, render};

rule! {
    /// A fraction of two integer literals is zero.
    ///
    /// Integers divide without a remainder, even where the result is used as a float.
    ///
    /// ```go,flagged
    /// var share float64 = 2 / 3
    /// ```
    /// ```go,mended
    /// var share float64 = 2.0 / 3
    /// ```
    SA4025, on nodes(&[Kind::Binary], zero_quotient)
}

fn zero_quotient<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Binary { op: BinaryOp::Div, left, right } = node.kind() else { return None };
    if int_literal(left)?.unsigned_abs() < int_literal(right)?.unsigned_abs() {
        cx.report(node, format!("the integer division '{}' results in zero", render(node)));
    }
    Some(())
}
