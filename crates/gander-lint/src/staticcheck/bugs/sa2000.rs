use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::support::{bare, render, statements};

rule! {
    /// A goroutine adds itself to a `sync.WaitGroup`.
    ///
    /// `Wait` may run before the goroutine starts, find the count at zero, and return.
    ///
    /// ```go,flagged
    /// import "sync"
    /// func start(workers *sync.WaitGroup) {
    ///     go func() {
    ///         workers.Add(1)
    ///         defer workers.Done()
    ///     }()
    /// }
    /// ```
    /// ```go,mended
    /// import "sync"
    /// func start(workers *sync.WaitGroup) {
    ///     workers.Add(1)
    ///     go func() {
    ///         defer workers.Done()
    ///     }()
    /// }
    /// ```
    SA2000, on nodes(&[Kind::Go], late_add)
}

fn late_add<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Go(call) = node.kind() else { return None };
    let NodeKind::FuncLit { body, .. } = call.as_call()?.callee.unparen().kind() else { return None };
    let add = bare(statements(body)?.first()?).as_call_of("(*sync.WaitGroup).Add")?.node;
    cx.report(add, format!("should call {} before starting the goroutine to avoid a race", render(add)));
    Some(())
}
