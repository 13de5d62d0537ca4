use gander::analysis::Cx;
use gander::{Kind, Node, UnaryOp};

use crate::support::{binary, ensure, is_float, negation, replace_expression, unary};

rule! {
    /// De Morgan's laws move a negation inwards, which often reads better.
    ///
    /// Conditions with floats are left alone, since `!(a < b)` and `a >= b` differ for NaN.
    ///
    /// ```go,flagged
    /// func f(a, b int) bool { return !(a == 0 && b > 0) }
    /// ```
    /// ```go,mended
    /// func f(a, b int) bool { return a != 0 || b <= 0 }
    /// ```
    QF1001, on nodes(&[Kind::Unary], negated_condition)
}

fn negated_condition<'p>(cx: &Cx<'p>, not: Node<'p>) -> Option<()> {
    let condition = unary(not, UnaryOp::Not).filter(|&condition| binary(condition).is_some())?;
    ensure(!condition.walk().any(|part| part.tag() == Kind::FuncType || part.ty().is_some_and(is_float)))?;
    let finding = cx.report(not, "could apply De Morgan's law");
    let (text, precedence) = negation(condition);
    if text != not.text() {
        finding.safe_fix("Apply De Morgan's law", [replace_expression(not, &text, precedence)]);
    }
    Some(())
}
