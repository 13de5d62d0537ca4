use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::purity::is_pure;
use crate::support::{is_generated, may_have_side_effects_with, reads_alike, render};

rule! {
    /// A variable is assigned to itself.
    ///
    /// That does nothing. Often a field was meant on one side.
    ///
    /// ```go,flagged
    /// type user struct{ name string }
    /// func (u *user) rename(name string) { name = name }
    /// ```
    /// ```go,mended
    /// type user struct{ name string }
    /// func (u *user) rename(name string) { u.name = name }
    /// ```
    SA4018, on nodes(&[Kind::Assign], self_assignment)
}

fn self_assignment<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Assign { left, right } = node.kind() else { return None };
    for (target, _) in left.iter().zip(right).filter(|&(target, value)| reads_alike(target, value)) {
        if !may_have_side_effects_with(target, |function| is_pure(cx, function)) && !is_generated(cx, target) {
            cx.report(node, format!("self-assignment of {0} to {0}", render(target)));
        }
    }
    Some(())
}
