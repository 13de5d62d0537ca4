use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Value};

use crate::support::{header, may_have_side_effects, statements};

rule! {
    /// An empty loop keeps a processor busy.
    ///
    /// To block for ever, write `select {}`. To wait for another goroutine, use a channel or package `sync`:
    /// watching a plain variable is a data race.
    ///
    /// ```go,flagged
    /// func block() { for {} }
    /// ```
    /// ```go,mended
    /// func block() { select {} }
    /// ```
    SA5002, on nodes(&[Kind::For], spinning_loop)
}

fn spinning_loop<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::For { init: None, cond, post: None, body } = node.kind() else { return None };
    statements(body).filter(|list| list.is_empty())?;
    if let Some(cond) = cond {
        let is_switched_off = cond.tag() == Kind::Name && cond.value().and_then(Value::as_bool) == Some(false);
        if is_switched_off || may_have_side_effects(cond) {
            return None;
        }
        cx.report(node, "loop condition never changes or has a race condition");
    }
    cx.report(header(node), "this loop will spin, using 100% CPU");
    Some(())
}
