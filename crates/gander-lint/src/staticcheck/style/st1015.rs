use gander::analysis::Cx;
use gander::{BranchKind, Kind, Node, NodeKind};

use crate::support::{ensure, header, skip_generated, statements};

rule! {
    /// A `default` is easiest to find as the first or last clause of its switch.
    ///
    /// One that takes part in a `fallthrough` is left alone.
    ///
    /// ```go,flagged
    /// func f(n int) {
    ///     switch n {
    ///     case 1:
    ///     default:
    ///     case 2:
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(n int) {
    ///     switch n {
    ///     case 1:
    ///     case 2:
    ///     default:
    ///     }
    /// }
    /// ```
    ST1015, on nodes(&[Kind::CaseClause], default_in_the_middle)
}

fn default_in_the_middle<'p>(cx: &Cx<'p>, clause: Node<'p>) -> Option<()> {
    ensure(matches!(clause.kind(), NodeKind::CaseClause { values, .. } if values.is_empty()))?;
    let previous = clause.next_sibling().and(clause.previous_sibling()).filter(|it| it.tag() == Kind::CaseClause)?;
    let NodeKind::Switch { tag, .. } = clause.parent()?.kind() else { return None };
    ensure(tag.is_none_or(|tag| tag.tag() != Kind::TypeGuard) && !falls_through(previous) && !falls_through(clause))?;
    skip_generated(cx, clause)?;
    cx.report(header(clause), "default case should be first or last in switch statement");
    Some(())
}

fn falls_through(clause: Node<'_>) -> bool {
    let last = statements(clause).and_then(|body| body.iter().rfind(|statement| statement.tag() != Kind::Empty));
    matches!(last.map(Node::kind), Some(NodeKind::Branch { kind: BranchKind::Fallthrough, .. }))
}
