use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind};

use crate::support::{
    bare, checked_for_nil, ensure, header, is_empty_block, named_object, operands, plain_if, presence_test,
    skip_generated,
};

rule! {
    /// A type assertion fails on nil, so one that succeeds needs no test for nil.
    ///
    /// ```go,flagged
    /// func f(x any) {
    ///     if _, ok := x.(int); ok && x != nil {
    ///         println("a number")
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(x any) {
    ///     if _, ok := x.(int); ok {
    ///         println("a number")
    ///     }
    /// }
    /// ```
    S1020, on nodes(&[Kind::If], nil_check_with_assertion)
}

fn nil_check_with_assertion<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::If { init, cond, otherwise, .. } = statement.kind() else { return None };
    let (ok, assertion) = presence_test(init?)?;
    let NodeKind::Assert { base, .. } = assertion.kind() else { return None };
    let (ok, asserted) = (named_object(ok)?, named_object(base)?);
    let is_ok = |node| named_object(node) == Some(ok);
    let is_nil_check = |node| checked_for_nil(node).and_then(named_object) == Some(asserted);
    let is_spare = match operands(cond, BinaryOp::AndAnd) {
        Some((a, b)) => (is_ok(a) && is_nil_check(b)) || (is_nil_check(a) && is_ok(b)),
        None => {
            let (guard, block) = plain_if(statement.parent()?.parent()?)?;
            is_ok(cond) && otherwise.is_none_or(is_empty_block) && bare(block) == statement && is_nil_check(guard)
        }
    };
    ensure(is_spare)?;
    skip_generated(cx, statement)?;
    cx.report(header(statement), format!("when {} is true, {} can't be nil", ok.name(), asserted.name()));
    Some(())
}
