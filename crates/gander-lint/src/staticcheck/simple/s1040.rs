use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::support::{ensure, render, skip_generated};

rule! {
    /// Asserting the interface type that a value already has only tests it for nil.
    ///
    /// ```go,flagged
    /// func f(err error) bool {
    ///     _, ok := err.(error)
    ///     return ok
    /// }
    /// ```
    /// ```go,mended
    /// func f(err error) bool {
    ///     return err != nil
    /// }
    /// ```
    S1040, on nodes(&[Kind::Assert], asserts_its_own_type)
}

fn asserts_its_own_type<'p>(cx: &Cx<'p>, assertion: Node<'p>) -> Option<()> {
    let NodeKind::Assert { base, ty } = assertion.kind() else { return None };
    ensure(base.ty()?.is_identical(ty.ty()?))?;
    skip_generated(cx, assertion)?;
    cx.report(assertion, format!("type assertion to the same type: {} already has type {}", render(base), render(ty)));
    Some(())
}
