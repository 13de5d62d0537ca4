use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, TypeKind};

use crate::support::{all_terms, bare, checked_for_nil, ensure, header, named_object, plain_if, skip_generated};

rule! {
    /// A `range` over a nil slice or map does nothing, so it needs no test for nil.
    ///
    /// ```go,flagged
    /// func f(list []int) {
    ///     if list != nil {
    ///         for _, n := range list {
    ///             println(n)
    ///         }
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(list []int) {
    ///     for _, n := range list {
    ///         println(n)
    ///     }
    /// }
    /// ```
    S1031, on nodes(&[Kind::If], nil_check_around_range)
}

fn nil_check_around_range<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let (cond, then) = plain_if(statement)?;
    let NodeKind::Range { subject, .. } = bare(then).kind() else { return None };
    let checked = named_object(checked_for_nil(cond)?)?;
    ensure(named_object(subject)? == checked)?;
    ensure(all_terms(checked.ty(), |term| matches!(term.kind(), TypeKind::Slice(_) | TypeKind::Map { .. })))?;
    skip_generated(cx, statement)?;
    cx.report(header(statement), "unnecessary nil check around range");
    Some(())
}
