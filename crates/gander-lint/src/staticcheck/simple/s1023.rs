use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::support::{ensure, is_plain_break, remove_statement, skip_generated};

rule! {
    /// A case ends without a `break`, and a function that has no results ends without a `return`.
    ///
    /// ```go,flagged
    /// func f(n int) {
    ///     switch n {
    ///     case 1:
    ///         println("one")
    ///         break
    ///     }
    ///     return
    /// }
    /// ```
    /// ```go,mended
    /// func f(n int) {
    ///     switch n {
    ///     case 1:
    ///         println("one")
    ///     }
    /// }
    /// ```
    S1023, on nodes(&[Kind::Branch], final_break), on nodes(&[Kind::Return], final_return)
}

fn final_break<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::CaseClause { body, .. } = statement.parent()?.kind() else { return None };
    // On its own, it shows that the case is empty on purpose.
    ensure(is_plain_break(statement) && body.len() > 1 && body.last()? == statement)?;
    report(cx, statement, "redundant break statement")
}

fn final_return<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    ensure(statement.children().is_empty() && statement.next_sibling().is_none())?;
    let function = statement.parent()?.parent()?;
    let (NodeKind::FuncDecl { ty, .. } | NodeKind::FuncLit { ty, .. }) = function.kind() else { return None };
    ensure(matches!(ty.kind(), NodeKind::FuncType { results, .. } if results.is_empty()))?;
    report(cx, statement, "redundant return statement")
}

fn report<'p>(cx: &Cx<'p>, statement: Node<'p>, message: &str) -> Option<()> {
    skip_generated(cx, statement)?;
    cx.report(statement, message).safe_fix("Remove the statement", [remove_statement(statement)]);
    Some(())
}
