use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};
use rustc_hash::FxHashMap;

use crate::support::{may_have_side_effects, reads_alike};

rule! {
    /// A chain of `if` and `else if` tests the same condition twice.
    ///
    /// The second branch can never run.
    ///
    /// ```go,flagged
    /// func sign(n int) (s int) {
    ///     if n > 0 {
    ///         s = 1
    ///     } else if n > 0 {
    ///         s = -1
    ///     }
    ///     return s
    /// }
    /// ```
    /// ```go,mended
    /// func sign(n int) (s int) {
    ///     if n > 0 {
    ///         s = 1
    ///     } else if n < 0 {
    ///         s = -1
    ///     }
    ///     return s
    /// }
    /// ```
    SA4014, on nodes(&[Kind::If], repeated_condition)
}

fn repeated_condition<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::If { otherwise, .. } = node.kind() else { return None };
    if otherwise?.tag() != Kind::If || node.parent()?.tag() == Kind::If {
        return None;
    }
    // Only the conditions after the last one that may change something are sure to see the same state.
    let mut conditions = Vec::new();
    let mut next = Some(node);
    while let Some(NodeKind::If { init, cond, otherwise, .. }) = next.map(Node::kind) {
        if init.is_some() || may_have_side_effects(cond) {
            conditions.clear();
        } else {
            conditions.push(cond);
        }
        next = otherwise;
    }
    let mut by_letters = FxHashMap::<_, Vec<Node>>::default();
    for condition in conditions {
        let earlier = by_letters.entry(condition.text().replace(char::is_whitespace, "")).or_default();
        if earlier.iter().filter(|&&other| reads_alike(other, condition)).take(2).count() == 1 {
            cx.report(condition, "this condition occurs multiple times in this if/else if chain");
        }
        earlier.push(condition);
    }
    Some(())
}
