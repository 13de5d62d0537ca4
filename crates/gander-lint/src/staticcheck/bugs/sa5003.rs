use gander::analysis::Cx;
use gander::{BranchKind, Kind, Node, NodeKind};

use crate::support::walk_own;

rule! {
    /// A call is deferred in a loop that never ends.
    ///
    /// Deferred calls run when the function returns, not at the end of a round. Here they only pile up.
    ///
    /// ```go,flagged
    /// func serve(next func() (release func())) {
    ///     for {
    ///         defer next()()
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func serve(next func() (release func())) {
    ///     for {
    ///         func() { defer next()() }()
    ///     }
    /// }
    /// ```
    SA5003, on nodes(&[Kind::For], endless_defer)
}

fn endless_defer<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::For { cond: None, body, .. } = node.kind() else { return None };
    let mut defers = Vec::new();
    for inner in walk_own(body) {
        match inner.kind() {
            NodeKind::Return(_) | NodeKind::Branch { kind: BranchKind::Break, .. } => return None,
            NodeKind::Defer(_) => defers.push(inner),
            _ => {}
        }
    }
    for defer in defers {
        cx.report(defer, "defers in this infinite loop will never run");
    }
    Some(())
}
