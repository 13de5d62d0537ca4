use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, UnaryOp};

use crate::support::{argument_text, bare, ensure, header, is_imported, sibling, skip_generated, unary};

rule! {
    /// A `select` that only waits for `time.After` is `time.Sleep`.
    ///
    /// ```go,flagged
    /// import "time"
    /// func f() {
    ///     select {
    ///     case <-time.After(time.Second):
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func f() {
    ///     time.Sleep(time.Second)
    /// }
    /// ```
    S1037, on nodes(&[Kind::Select], elaborate_sleep)
}

fn elaborate_sleep<'p>(cx: &Cx<'p>, select: Node<'p>) -> Option<()> {
    let NodeKind::CommClause { comm, body } = select.children().only()?.kind() else { return None };
    let after = unary(bare(comm?), UnaryOp::Receive)?.as_call_of("time.After")?;
    ensure(is_imported(after))?;
    skip_generated(cx, select)?;
    let finding = cx.report(header(select), "should use time.Sleep instead of elaborate way of sleeping");
    if body.is_empty() {
        let sleep = format!("{}({})", sibling(after, "Sleep"), argument_text(after));
        finding.safe_fix("Use time.Sleep", [Edit::replace(select, sleep)]);
    }
    Some(())
}
