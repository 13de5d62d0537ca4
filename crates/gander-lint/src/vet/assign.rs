use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, TypeKind};

use crate::support::{equal, index, remove_statement, render};
use crate::vet::common::has_no_effects;

rule! {
    /// Something is assigned to itself.
    ///
    /// That does nothing, and usually one side is a slip for a field or another variable of the same name.
    ///
    /// ```go,flagged
    /// type point struct{ x, y int }
    /// func (p *point) move(x, y int) { p.x, y = x, y }
    /// ```
    /// ```go,mended
    /// type point struct{ x, y int }
    /// func (p *point) move(x, y int) { p.x = x }
    /// ```
    assign, on nodes(&[Kind::Assign], self_assignment)
}

fn self_assignment<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::Assign { left, right } = statement.kind() else { return None };
    let pairs = || left.iter().zip(right.iter());
    if left.len() != right.len() || !pairs().any(is_idle) {
        return None;
    }
    let (idle, kept): (Vec<_>, Vec<_>) = pairs().partition(|&pair| is_idle(pair));
    let edit = if kept.is_empty() {
        remove_statement(statement)
    } else {
        let (left, right): (Vec<_>, Vec<_>) = kept.iter().map(|(left, right)| (left.text(), right.text())).unzip();
        Edit::replace(statement, format!("{} = {}", left.join(", "), right.join(", ")))
    };
    let names: Vec<_> = idle.iter().map(|pair| render(pair.0)).collect();
    cx.report(statement, format!("self-assignment of {}", names.join(", "))).safe_fix("Remove self-assignment", [edit]);
    Some(())
}

/// `m[k] = m[k]` is not idle: it adds the key.
fn is_idle((left, right): (Node, Node)) -> bool {
    let container = || index(left.unparen())?.0.ty();
    left.tag() == right.tag()
        && equal(left, right)
        && has_no_effects(left)
        && !container().is_some_and(|ty| matches!(ty.underlying().kind(), TypeKind::Map { .. }))
}
