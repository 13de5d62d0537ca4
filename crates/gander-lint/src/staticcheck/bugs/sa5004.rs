use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind};

use crate::support::{endless_loop, only_statement};

rule! {
    /// A `select` with an empty `default` is all that an endless loop does.
    ///
    /// It never blocks, so the loop keeps a processor busy. Without the `default`, it sleeps until a case is ready.
    ///
    /// ```go,flagged
    /// func wait(done chan bool) {
    ///     for {
    ///         select {
    ///         case <-done:
    ///             return
    ///         default:
    ///         }
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func wait(done chan bool) {
    ///     for {
    ///         select {
    ///         case <-done:
    ///             return
    ///         }
    ///     }
    /// }
    /// ```
    SA5004, on nodes(&[Kind::For], spinning_select)
}

fn spinning_select<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Select(clauses) = only_statement(endless_loop(node)?)?.kind() else { return None };
    let default = clauses
        .iter()
        .find(|clause| matches!(clause.kind(), NodeKind::CommClause { comm: None, body } if body.is_empty()))?;
    // The channels are then evaluated once for each wait, which matters if another goroutine replaces them.
    cx.report(default, "should not have an empty default case in a for+select loop; the loop will spin")
        .unsafe_fix("Remove empty default branch", [Edit::remove_line(default, node.file().text())]);
    Some(())
}
