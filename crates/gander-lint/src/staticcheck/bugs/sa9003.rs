use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::support::{ensure, header, is_generated, is_in_example};

rule! {
    /// The body of an `if` or `else` is empty. Code may be missing there, or else the branch can go.
    ///
    /// ```go,flagged
    /// import "os"
    /// func tidy(path string) {
    ///     if err := os.Remove(path); err != nil {
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// import ("log"; "os")
    /// func tidy(path string) {
    ///     if err := os.Remove(path); err != nil {
    ///         log.Print(err)
    ///     }
    /// }
    /// ```
    SA9003, on nodes(&[Kind::If], empty_branch)
}

fn empty_branch<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::If { then, otherwise, .. } = node.kind() else { return None };
    let is_empty = |block: Node| block.tag() == Kind::Block && block.children().is_empty();
    // An empty first branch is a way to write the opposite condition.
    ensure(is_empty(otherwise.unwrap_or(then)) && !is_generated(cx, node) && !is_in_example(node))?;
    for place in otherwise.map(Node::span).into_iter().chain(is_empty(then).then(|| header(node))) {
        cx.report(place, "empty branch");
    }
    Some(())
}
