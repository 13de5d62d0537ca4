use gander::analysis::Cx;
use gander::{Basic, BinaryOp, Kind, Node, TypeKind};

use crate::support::{
    all_terms, binary, bool_literal, ensure, is_plain_bool, negation, precedence, render, replace_expression, safe_if,
    skip_generated,
};

rule! {
    /// A boolean is already a condition, and need not be compared with `true` or `false`.
    ///
    /// Tests are left alone, since `got != true` follows their usual form.
    ///
    /// ```go,flagged
    /// func f(done bool) bool { return done == false }
    /// ```
    /// ```go,mended
    /// func f(done bool) bool { return !done }
    /// ```
    S1002, on nodes(&[Kind::Binary], compared_with_bool)
}

fn compared_with_bool<'p>(cx: &Cx<'p>, comparison: Node<'p>) -> Option<()> {
    let (left, op @ (BinaryOp::Eq | BinaryOp::Ne), right) = binary(comparison)? else { return None };
    let (constant, value, other) = [(left, right), (right, left)]
        .into_iter()
        .find_map(|(constant, other)| Some((constant, named_bool(constant)?, other)))?;
    ensure(all_terms(other.ty()?, |term| term.basic() == Some(Basic::Bool)) && !comparison.file().is_test())?;
    skip_generated(cx, comparison)?;

    let negates = value != (op == BinaryOp::Eq);
    let rendered = render(other);
    let plain = rendered.trim_start_matches('!');
    let sign = if (rendered.len() - plain.len() + usize::from(negates)) % 2 == 1 { "!" } else { "" };
    let message = format!("should omit comparison to bool constant, can be simplified to {sign}{plain}");
    let finding = cx.report(comparison, message);
    if is_plain_bool(comparison) && is_plain_bool(other) {
        let (text, precedence) = if negates { negation(other) } else { (other.text().into(), precedence(other)) };
        // A named constant may have the other value under other build tags.
        let is_safe = bool_literal(constant).is_some();
        finding.fix(safe_if(is_safe), "Drop the comparison", [replace_expression(comparison, &text, precedence)]);
    }
    Some(())
}

/// The value of an identifier that names a plain boolean constant. Defined types often serve as enumerations.
pub(super) fn named_bool(node: Node<'_>) -> Option<bool> {
    let constant = node.name().and_then(|_| node.object())?;
    let value = constant.value()?.as_bool()?;
    matches!(constant.ty().kind(), TypeKind::Basic(_)).then_some(value)
}
