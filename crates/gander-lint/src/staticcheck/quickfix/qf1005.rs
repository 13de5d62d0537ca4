use gander::analysis::Cx;
use gander::{BinaryOp, Call};

use crate::support::{
    PRIMARY, UNARY, ensure, int_literal, is_imported, is_used, may_have_side_effects, operand, replace_expression,
    untyped_kind,
};

rule! {
    /// A small power is faster as a product.
    ///
    /// The fix is unsafe, since the product may be rounded differently.
    ///
    /// ```go,flagged
    /// import "math"
    /// func f(x float64) float64 { return math.Sqrt(math.Pow(x, 2) + 1) }
    /// ```
    /// ```go,mended
    /// import "math"
    /// func f(x float64) float64 { return math.Sqrt(x*x + 1) }
    /// ```
    QF1005, on calls_of(&["math.Pow"], small_power)
}

fn small_power<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let [base, exponent] = call.args.array()?;
    let exponent = usize::try_from(int_literal(exponent)?).ok().filter(|&exponent| exponent <= 3)?;
    ensure(!may_have_side_effects(base) && is_imported(call))?;
    let product = vec![operand(base.unparen(), UNARY); exponent].join(" * ");
    let (text, precedence) = match exponent {
        0 => ("1.0".to_owned(), PRIMARY),
        _ if untyped_kind(base).is_some() => (format!("float64({product})"), PRIMARY),
        1 => (product, UNARY),
        _ => (product, BinaryOp::Mul.precedence()),
    };
    let finding = cx.report(call.node, "could expand call to math.Pow");
    if is_used(call.node) {
        finding.unsafe_fix("Multiply", [replace_expression(call.node, &text, precedence)]);
    }
    Some(())
}
