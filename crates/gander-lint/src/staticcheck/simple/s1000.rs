use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, UnaryOp};

use crate::support::{bare, endless_loop, header, sides, skip_generated, unary};

rule! {
    /// A `select` with one case is just that send or receive.
    ///
    /// In an endless loop, a single receive is a `range` over the channel, which also ends when the channel is closed.
    ///
    /// ```go,flagged
    /// func f(c chan int) {
    ///     select {
    ///     case n := <-c:
    ///         println(n)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(c chan int) {
    ///     n := <-c
    ///     println(n)
    /// }
    /// ```
    S1000, on nodes(&[Kind::Select], single_case_select)
}

fn single_case_select<'p>(cx: &Cx<'p>, select: Node<'p>) -> Option<()> {
    let NodeKind::Select(clauses) = select.kind() else { return None };
    let NodeKind::CommClause { comm, .. } = clauses.only()?.kind() else { return None };
    skip_generated(cx, select)?;
    let around = select.ancestors().find(|node| !matches!(node.tag(), Kind::Block | Kind::Labeled))?;
    if endless_loop(around).map(bare) == Some(select) && comm.and_then(received_from).is_some() {
        cx.report(header(around), "should use for range instead of for { select {} }");
    } else {
        cx.report(header(select), "should use a simple channel send/receive instead of select with a single case");
    }
    Some(())
}

fn received_from(comm: Node<'_>) -> Option<Node<'_>> {
    unary(sides(comm).map_or(Some(bare(comm)), |(_, right)| right.only())?, UnaryOp::Receive)
}
