use gander::analysis::Cx;
use gander::{Call, Kind};

use crate::ssa::{Ssa, Start, Use, Value, context, flag};

rule! {
    /// A number is compared with NaN. No value is equal to, less than or greater than NaN, not even NaN.
    ///
    /// ```go,flagged
    /// import "math"
    /// func missing(x float64) bool { return x == math.NaN() }
    /// ```
    /// ```go,mended
    /// import "math"
    /// func missing(x float64) bool { return math.IsNaN(x) }
    /// ```
    SA4012, on calls_of(&["math.NaN"], compared_with_nan)
}

fn compared_with_nan<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    ssa.is_used(Start::Expr(call.node), |operand| {
        if let Some((operation, _)) = context(operand)
            && matches!(operation.tag(), Kind::Binary | Kind::Compound)
            && ssa.only_value(operand) == Some(Value::Expr(call.node))
        {
            flag(cx, operation, "no value is equal to NaN, not even NaN itself");
        }
        Use::Ignored
    });
    Some(())
}
