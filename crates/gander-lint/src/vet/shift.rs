use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind};

use crate::support::{render, terms};

rule! {
    /// A shift moves all the bits out of an integer.
    ///
    /// The result is 0 or -1 whatever the operand was. Usually a conversion to a wider type is missing or comes too
    /// late. Code that a constant condition turns off is not reported, since it may be meant for another platform.
    ///
    /// ```go,flagged
    /// func word(high, low byte) uint16 { return uint16(high<<8) | uint16(low) }
    /// ```
    /// ```go,mended
    /// func word(high, low byte) uint16 { return uint16(high)<<8 | uint16(low) }
    /// ```
    shift, on nodes(&[Kind::Binary, Kind::Compound], too_far)
}

fn too_far<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (NodeKind::Binary { op: BinaryOp::Shl | BinaryOp::Shr, left, right }
    | NodeKind::Compound { op: BinaryOp::Shl | BinaryOp::Shr, left, right }) = node.kind()
    else {
        return None;
    };
    let count = right.value()?.to_int().as_i64().filter(|&count| count >= 8 && left.value().is_none())?;
    let widths: Vec<_> = terms(left.ty()?).into_iter().filter_map(|ty| Some(8 * ty.size()? as i64)).collect();
    let least = *widths.iter().min().filter(|&&least| count >= least)?;
    if node.ancestors().any(is_turned_off) {
        return None;
    }
    let doubt = if widths.iter().all(|&width| width == least) { "" } else { "may be " };
    cx.report(node, format!("{} ({doubt}{least} bits) too small for shift of {count}", render(left)));
    Some(())
}

/// Whether it is a branch that constants rule out.
fn is_turned_off(branch: Node) -> bool {
    let truth = |node: Node| node.value()?.as_bool();
    let number = |node: Node| node.value().filter(|value| value.kind() == gander::ValueKind::Int)?.as_u64();
    match (branch.parent().map(Node::kind), branch.kind()) {
        (Some(NodeKind::If { cond, then, .. }), _) if branch == then => truth(cond) == Some(false),
        (Some(NodeKind::If { cond, otherwise, .. }), _) if Some(branch) == otherwise => truth(cond) == Some(true),
        (Some(NodeKind::Switch { tag, .. }), NodeKind::CaseClause { values, .. }) if !values.is_empty() => {
            values.iter().all(|value| match tag {
                None => truth(value) == Some(false),
                Some(tag) => number(tag).zip(number(value)).is_some_and(|(tag, value)| tag != value),
            })
        }
        _ => false,
    }
}
