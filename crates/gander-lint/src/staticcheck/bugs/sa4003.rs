use gander::analysis::Cx;
use gander::{Basic, BinaryOp, Kind, Node, NodeKind};

use crate::support::{int_literal, is_generated};

rule! {
    /// An integer is compared with the least or greatest value of its type.
    ///
    /// An unsigned number is never below zero, so `n >= 0` always holds and a loop that counts down never ends.
    ///
    /// ```go,flagged
    /// func isShort(have, want uint) bool { return have-want < 0 }
    /// ```
    /// ```go,mended
    /// func isShort(have, want uint) bool { return have < want }
    /// ```
    SA4003, on nodes(&[Kind::Binary], extreme_comparison)
}

fn extreme_comparison<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    use BinaryOp::*;
    let NodeKind::Binary { op: op @ (Lt | Le | Gt | Ge), left, right } = node.kind() else { return None };
    // From here on, the comparison reads `low < high` or `low <= high`.
    let (low, high) = if matches!(op, Lt | Le) { (left, right) } else { (right, left) };
    let (low, high, is_strict) = (limit(low), limit(high), matches!(op, Lt | Gt));
    low.or(high)?;

    let ty = left.ty()?.underlying();
    let (is_signed, bits) = match ty.basic()? {
        Basic::Int | Basic::Int64 => (true, 64),
        Basic::Uint | Basic::Uint64 | Basic::Uintptr => (false, 64),
        Basic::Int8 | Basic::Int16 | Basic::Int32 => (true, 8 * ty.size()?),
        Basic::Uint8 | Basic::Uint16 | Basic::Uint32 => (false, 8 * ty.size()?),
        _ => return None,
    };
    let (min, max) = match is_signed {
        true => {
            ((-1 << (bits - 1), format!("math.MinInt{bits}")), ((1 << (bits - 1)) - 1, format!("math.MaxInt{bits}")))
        }
        false => ((0, "0".to_owned()), ((1 << bits) - 1, format!("math.MaxUint{bits}"))),
    };
    let is = |operand: Option<Limit>, (value, name): &(i128, String)| match operand {
        Some(Limit::Literal(literal)) => literal == *value,
        Some(Limit::Named(constant)) => name.strip_prefix("math.") == Some(constant),
        None => false,
    };
    let has_max = ty.basic()? != Basic::Uintptr;
    let claims = [
        (has_max && is(low, &max), format!("no value of type {ty} is greater than {}", max.1)),
        (has_max && is(high, &max) && !is_strict, format!("every value of type {ty} is <= {}", max.1)),
        // `n <= 0` is a common way to say `n == 0`.
        (is(high, &min) && (is_strict || is_signed), format!("no value of type {ty} is less than {}", min.1)),
        (is(low, &min) && !is_strict, format!("every value of type {ty} is >= {}", min.1)),
    ];
    for (_, claim) in claims.into_iter().filter(|(holds, _)| *holds && !is_generated(cx, node)) {
        cx.report(node, claim);
    }
    Some(())
}

/// An operand that may spell a limit. Other constants can differ between platforms.
#[derive(Clone, Copy)]
enum Limit<'p> {
    Literal(i128),
    /// A name in package `math`.
    Named(&'p str),
}

fn limit(operand: Node) -> Option<Limit> {
    if let NodeKind::Selector { member, .. } = operand.kind() {
        let name = member.name().filter(|name| name.starts_with('M'))?;
        return (member.referent()?.package()?.path() == "math").then_some(Limit::Named(name));
    }
    let huge = || (operand.unparen().tag() == Kind::Literal).then(|| operand.value()?.as_u64())?.map(i128::from);
    int_literal(operand).map(i128::from).or_else(huge).map(Limit::Literal)
}
