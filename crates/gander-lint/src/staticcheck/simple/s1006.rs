use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, Span};

use crate::support::{bool_literal, ensure, header, safe_if, skip_generated};

rule! {
    /// An endless loop needs no condition.
    ///
    /// ```go,flagged
    /// func f(step func()) {
    ///     for true {
    ///         step()
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(step func()) {
    ///     for {
    ///         step()
    ///     }
    /// }
    /// ```
    S1006, on nodes(&[Kind::For], for_true)
}

fn for_true<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::For { init: None, cond: Some(cond), post: None, body } = statement.kind() else { return None };
    ensure(super::s1002::named_bool(cond)?)?;
    skip_generated(cx, statement)?;
    let edit = Edit::replace(Span::new(statement.span().start, body.span().start), "for ");
    cx.report(header(statement), "should use for {} instead of for true {}").fix(
        safe_if(bool_literal(cond).is_some()),
        "Remove the condition",
        [edit],
    );
    Some(())
}
