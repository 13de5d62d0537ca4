use gander::analysis::Cx;
use gander::{Edit, Kind, Node, UnaryOp};

use crate::support::{is_predeclared, parent_unparen, render, unary};

rule! {
    /// `-0.0` is an ordinary zero.
    ///
    /// Go's constants are exact numbers, whose zero has no sign. `math.Copysign` makes the negative zero of IEEE 754.
    ///
    /// ```go,flagged
    /// var negativeZero = -0.0
    /// ```
    /// ```go,mended
    /// import "math"
    /// var negativeZero = math.Copysign(0, -1)
    /// ```
    SA4026, on nodes(&[Kind::Unary], negative_zero)
}

fn negative_zero<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let operand = unary(node, UnaryOp::Minus)?.unparen();
    let (whole, ty, zero) = if let Some((ty, zero)) = float_conversion(operand) {
        (node, Some(ty), literal_zero(zero)?)
    } else if literal_zero(operand)? == "0.0" {
        (node, None, "0.0")
    } else {
        let conversion = parent_unparen(node)?;
        (conversion, Some(float_conversion(conversion)?.0), "0")
    };
    let claim = match ty {
        Some(ty) => format!("expression '{}' is the same as '{ty}({zero})'", render(whole)),
        None => "literal '-0.0' is the same as '0.0'".to_owned(),
    };
    let finding = cx.report(whole, format!("in Go, the floating-point {claim}, it does not produce a negative zero"));
    // A call is no constant, and has a type of its own.
    if !whole.ancestors().any(|outer| outer.tag() == Kind::ConstDecl) {
        let copysign = format!("{}(0, -1)", cx.qualified("math", "Copysign"));
        let mended = match whole.ty()?.defaulted().spelling(node.file().package()) {
            name if name == "float64" => copysign,
            name => format!("{name}({copysign})"),
        };
        finding.unsafe_fix("Use math.Copysign to create negative zero", [Edit::replace(whole, mended)]);
    }
    Some(())
}

/// The type's name and the operand of `float32(x)` or `float64(x)`.
fn float_conversion(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    let call = node.as_call()?;
    let ty = ["float32", "float64"].into_iter().find(|name| is_predeclared(call.callee.unparen(), name))?;
    Some((ty, call.args.only()?.unparen()))
}

fn literal_zero(node: Node) -> Option<&'static str> {
    ["0", "0.0"].into_iter().find(|&zero| node.tag() == Kind::Literal && node.text() == zero)
}
