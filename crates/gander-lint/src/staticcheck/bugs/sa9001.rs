use gander::analysis::Cx;
use gander::{BranchKind, Kind, Node, NodeKind, TypeKind};

use crate::support::{core_type, walk_own};

rule! {
    /// A call is deferred in a loop over a channel.
    ///
    /// It runs only when the function returns, after the channel has been closed, and that may be never.
    ///
    /// ```go,flagged
    /// import "io"
    /// func serve(connections chan io.Closer) {
    ///     for c := range connections {
    ///         defer c.Close()
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// import "io"
    /// func serve(connections chan io.Closer) {
    ///     for c := range connections {
    ///         func() { defer c.Close() }()
    ///     }
    /// }
    /// ```
    SA9001, on nodes(&[Kind::Range], defer_over_channel)
}

fn defer_over_channel<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Range { subject, body, .. } = node.kind() else { return None };
    let TypeKind::Chan { .. } = core_type(subject.ty()?)?.kind() else { return None };
    // The last jump in the body tells whether the loop is meant to end by itself.
    let last_jump = walk_own(body).filter(|inner| matches!(inner.tag(), Kind::Return | Kind::Branch)).last();
    if let Some(NodeKind::Return(_) | NodeKind::Branch { kind: BranchKind::Break, .. }) = last_jump.map(Node::kind) {
        return None;
    }
    for defer in walk_own(body).filter(|inner| inner.tag() == Kind::Defer) {
        cx.report(defer, "defers in this range loop won't run unless the channel gets closed");
    }
    Some(())
}
