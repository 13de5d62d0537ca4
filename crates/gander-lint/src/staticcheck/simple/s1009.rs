use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, TypeKind};

use crate::support::{
    binary, ensure, equal_unparen, is_nil, length_of, may_have_side_effects, operands, skip_generated, terms,
};

rule! {
    /// A nil slice, map or channel has length zero, so a test of its length needs no test for nil.
    ///
    /// ```go,flagged
    /// func f(list []int) bool { return list != nil && len(list) > 0 }
    /// ```
    /// ```go,mended
    /// func f(list []int) bool { return len(list) > 0 }
    /// ```
    S1009, on nodes(&[Kind::Binary], nil_check_before_len)
}

fn nil_check_before_len<'p>(cx: &Cx<'p>, whole: Node<'p>) -> Option<()> {
    use BinaryOp::*;
    let (nil_test, joint @ (AndAnd | OrOr), length_test) = binary(whole)? else { return None };
    let (checked, nil) = operands(nil_test, if joint == OrOr { Eq } else { Ne })?;
    let (length, op, bound) = binary(length_test)?;
    ensure(is_nil(nil) && equal_unparen(checked, length_of(length)?) && !may_have_side_effects(checked))?;
    ensure(matches!(bound.unparen().tag(), Kind::Literal | Kind::Name))?;
    let is_zero = bound.value()?.sign() == 0;
    let is_implied = match (joint, op) {
        (OrOr, Le) | (AndAnd, Gt) => true,
        (OrOr, Eq) | (AndAnd, Ne) => is_zero,
        (OrOr, Lt) | (AndAnd, Eq | Ge) => !is_zero,
        _ => false,
    };
    ensure(is_implied)?;
    let kinds = terms(checked.ty()?).into_iter().map(|term| match term.kind() {
        TypeKind::Slice(_) => Some("slices"),
        TypeKind::Map { .. } => Some("maps"),
        TypeKind::Chan { .. } => Some("channels"),
        _ => None,
    });
    let kind = kinds.collect::<Option<Vec<_>>>()?.pop()?;
    skip_generated(cx, whole)?;
    cx.report(whole, format!("should omit nil check; len() for nil {kind} is defined as zero"));
    Some(())
}
