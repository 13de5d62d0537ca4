use gander::analysis::Cx;
use gander::{BinaryOp, Edit, Kind, Node};

use crate::support::{binary, ensure, is_literal_constant, operand, skip_generated};

rule! {
    /// A literal goes on the right of a comparison. The other order guards against a slip that Go does not allow anyway.
    ///
    /// ```go,flagged
    /// func f(n int) bool { return 42 == n }
    /// ```
    /// ```go,mended
    /// func f(n int) bool { return n == 42 }
    /// ```
    ST1017, on nodes(&[Kind::Binary], yoda_condition)
}

fn yoda_condition<'p>(cx: &Cx<'p>, comparison: Node<'p>) -> Option<()> {
    let (left, op @ (BinaryOp::Eq | BinaryOp::Ne), right) = binary(comparison)? else { return None };
    ensure(is_literal_constant(left) && !is_literal_constant(right))?;
    skip_generated(cx, comparison)?;
    let swap = [Edit::replace(left, right.text()), Edit::replace(right, operand(left, op.precedence() + 1))];
    cx.report(comparison, "don't use Yoda conditions").safe_fix("Swap the operands", swap);
    Some(())
}
