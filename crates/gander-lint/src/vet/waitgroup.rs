use gander::analysis::Cx;
use gander::{Call, Kind, Node};

use crate::vet::common::{imports, opening_paren};

rule! {
    /// A goroutine starts by adding itself to a `sync.WaitGroup`.
    ///
    /// `Wait` may run first, find the counter at zero and return. Call `Add` before `go`, or use the method `Go`.
    ///
    /// ```go,flagged
    /// import "sync"
    /// func start(wg *sync.WaitGroup, job func()) { go func() { wg.Add(1); job(); wg.Done() }() }
    /// ```
    /// ```go,mended
    /// import "sync"
    /// func start(wg *sync.WaitGroup, job func()) { wg.Add(1); go func() { job(); wg.Done() }() }
    /// ```
    waitgroup, on calls_of(&["(*sync.WaitGroup).Add"], added_too_late)
}

fn added_too_late<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    const AROUND: [Kind; 5] = [Kind::ExprStmt, Kind::Block, Kind::FuncLit, Kind::Call, Kind::Go];
    let is_first = call.node.ancestors().take(AROUND.len()).map(Node::tag).eq(AROUND)
        && call.node.parent()?.previous_sibling().is_none()
        && imports(cx, "sync");
    is_first.then(|| _ = cx.report(opening_paren(call), "WaitGroup.Add called from inside new goroutine"))
}
