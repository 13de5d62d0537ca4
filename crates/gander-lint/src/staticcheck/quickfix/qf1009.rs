use gander::analysis::Cx;
use gander::{BinaryOp, Edit, Kind, Node};

use crate::support::{PRIMARY, ensure, operand, operands};

rule! {
    /// `==` on times also compares their locations and monotonic readings. `Equal` compares the instants alone.
    ///
    /// ```go,flagged
    /// import "time"
    /// func f(a, b time.Time) bool { return a == b }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func f(a, b time.Time) bool { return a.Equal(b) }
    /// ```
    QF1009, on nodes(&[Kind::Binary], compares_times)
}

fn compares_times<'p>(cx: &Cx<'p>, comparison: Node<'p>) -> Option<()> {
    let (left, right) = operands(comparison, BinaryOp::Eq)?;
    ensure(left.ty()?.is("time.Time") && right.ty()?.is("time.Time"))?;
    let call = format!("{}.Equal({})", operand(left, PRIMARY), right.unparen().text());
    cx.report(comparison, "probably want to use time.Time.Equal instead")
        .unsafe_fix("Use Equal", [Edit::replace(comparison, call)]);
    Some(())
}
