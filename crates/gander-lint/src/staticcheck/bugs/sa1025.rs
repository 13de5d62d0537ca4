use gander::analysis::Cx;
use gander::{Call, Kind, Node, UnaryOp};

use crate::ssa::{Ssa, Start, Test, Use, conditional_of};
use crate::support::{ensure, unary};

rule! {
    /// The result of `Reset` decides whether a timer's channel is drained. By then the timer runs again, so the value that is
    /// taken may be the new one. Stop and drain the timer first.
    ///
    /// ```go,flagged
    /// import "time"
    /// func restart(t *time.Timer) {
    ///     if !t.Reset(time.Second) {
    ///         <-t.C
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func restart(t *time.Timer) {
    ///     if !t.Stop() {
    ///         <-t.C
    ///     }
    ///     t.Reset(time.Second)
    /// }
    /// ```
    SA1025, on calls_of(&["(*time.Timer).Reset"], drains_after_reset)
}

fn drains_after_reset<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    ensure(call.node.parent()?.tag() != Kind::ExprStmt)?;
    let ssa = Ssa::of(cx);
    let function = ssa.locals.function_around(call.node)?;
    let blocks = ssa.blocks(function);
    let is_drain = |node: &Node<'p>| {
        let is_one_of_several =
            node.ancestors().nth(2).is_some_and(|it| it.tag() == Kind::Select && it.children().len() > 1);
        unary(*node, UnaryOp::Receive).and_then(Node::ty).is_some_and(|it| it.to_string() == "<-chan time.Time")
            && !is_one_of_several
    };
    let guards_drain = |condition: Node<'p>| {
        let branch = blocks.at(condition.span().end - 1);
        let statement =
            conditional_of(condition)?.ancestors().chain([function.body]).find(|it| it.tag() == Kind::Block)?;
        ensure(matches!(blocks.test(branch)?, Test::If(it) if it == condition))?;
        statement
            .walk()
            .filter(is_drain)
            .find(|&drain| blocks.successors(branch).iter().any(|&side| blocks.dominates(side, blocks.of(drain))))
    };
    let mut found = false;
    ssa.is_used(Start::Expr(call.node), |it| {
        found |= guards_drain(it).is_some();
        Use::Ignored
    });
    let reason = "as there is a race condition between draining the channel and the new timer expiring";
    ensure(found)?;
    cx.report(call.node, format!("it is not possible to use Reset's return value correctly, {reason}"));
    Some(())
}
