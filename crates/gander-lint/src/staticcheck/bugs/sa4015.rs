use gander::analysis::Cx;
use gander::{Call, Node};

use crate::ssa::{Ssa, Value, converted_by, flag, site};
use crate::support::{all_terms, ensure, is_integer};

rule! {
    /// A number that was just converted from an integer is rounded, or tested for being infinite or NaN.
    ///
    /// It is whole and finite already. Often a division was meant to happen after the conversion.
    ///
    /// ```go,flagged
    /// import "math"
    /// func pages(items, size int) float64 { return math.Ceil(float64(items / size)) }
    /// ```
    /// ```go,mended
    /// import "math"
    /// func pages(items, size int) float64 { return math.Ceil(float64(items) / float64(size)) }
    /// ```
    SA4015, on calls_of(&["math.Ceil", "math.Floor", "math.IsInf", "math.IsNaN", "math.Trunc"], rounding_an_integer)
}

fn rounding_an_integer<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (ssa, argument) = (Ssa::of(cx), call.argument(0)?);
    let is_converted = |node: Node<'p>| {
        node.value().is_none() && converted_by(node).and_then(Node::ty).is_some_and(|ty| all_terms(ty, is_integer))
    };
    let conversion = ssa.only_expression(argument, is_converted)?;
    ensure(ssa.split().value(argument) == Value::Expr(conversion))?;
    flag(cx, site(call), format!("calling {} on a converted integer is pointless", call.function()?.full_name()))
}
