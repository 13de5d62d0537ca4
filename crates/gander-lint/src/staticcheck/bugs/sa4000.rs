use gander::analysis::Cx;
use gander::{Basic, BinaryOp, Kind, Node, NodeKind, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::support::{is_blank, reads_alike, terms};

rule! {
    /// An operator has the same expression on both sides.
    ///
    /// The result is then a constant or the operand itself, and one side was probably meant to differ.
    /// Floating-point operands are left alone, because `x != x` is how to test for NaN.
    ///
    /// ```go,flagged
    /// func same(a, b []int) bool { return len(a) == len(a) }
    /// ```
    /// ```go,mended
    /// func same(a, b []int) bool { return len(a) == len(b) }
    /// ```
    SA4000, on nodes(&[Kind::Binary], identical_operands)
}

fn identical_operands<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    use BinaryOp::*;
    let NodeKind::Binary { op, left, right } = node.kind() else { return None };
    if matches!(op, Add | Mul | Shl | Shr) || !reads_alike(left, right) {
        return None;
    }
    // cgo writes `0 == 0` for true.
    let is_from_cgo = left.text() == "0" && node.file().is_from_cgo();
    if !(may_hold_float(left.ty()?) || is_random(left) || asserts_comparable(node, left) || is_from_cgo) {
        cx.report(node, format!("identical expressions on the left and right side of the '{op}' operator"));
    }
    Some(())
}

fn may_hold_float(ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        let terms = terms(ty);
        if terms.is_empty() {
            return true; // An interface may hold anything.
        }
        for term in terms.into_iter().filter(|&term| seen.insert(term)) {
            match term.underlying().kind() {
                TypeKind::Basic(Basic::Float32 | Basic::Float64) => return true,
                TypeKind::Array { elem, .. } => pending.push(elem),
                TypeKind::Struct(fields) => pending.extend(fields.iter().map(|field| field.object.ty())),
                _ => {}
            }
        }
    }
    false
}

/// `rand.Intn(2) - rand.Intn(2)` draws two numbers.
fn is_random(operand: Node) -> bool {
    operand.as_call().and_then(|call| call.function()).is_some_and(|function| {
        function.package().is_some_and(|package| matches!(package.path(), "math/rand" | "math/rand/v2"))
            && ["Int", "Uint", "N"].iter().any(|start| function.name().starts_with(start))
    })
}

/// `var _ = T{} == T{}` makes the compiler check that `T` is comparable.
fn asserts_comparable(comparison: Node, operand: Node) -> bool {
    let Some(NodeKind::ValueSpec { names, values, .. }) = comparison.parent().map(Node::kind) else { return false };
    matches!(operand.kind(), NodeKind::Composite { elements, .. } if elements.is_empty())
        && names.iter().zip(values).any(|(name, value)| value == comparison && is_blank(name))
}
