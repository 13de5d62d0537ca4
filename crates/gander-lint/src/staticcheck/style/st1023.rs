use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::staticcheck::quickfix::qf1011::{inferable_type, report_type};
use crate::support::{ensure, is_blank, is_predeclared, untyped_kind};

rule! {
    /// A local variable takes the type of its value, so that type need not be written.
    ///
    /// Unlike QF1011, this leaves a type that may be there for a reason: on a blank variable, on a named or computed
    /// untyped value, or in a package that imports `syscall` or `unsafe`.
    ///
    /// ```go,flagged
    /// func f() {
    ///     var count int = 0
    ///     println(count)
    /// }
    /// ```
    /// ```go,mended
    /// func f() {
    ///     var count = 0
    ///     println(count)
    /// }
    /// ```
    ST1023, on nodes(&[Kind::ValueSpec], redundant_type)
}

fn redundant_type<'p>(cx: &Cx<'p>, spec: Node<'p>) -> Option<()> {
    let (ty, NodeKind::ValueSpec { names, values, .. }) = (inferable_type(spec)?, spec.kind()) else { return None };
    let is_plain = |value: Node<'p>| {
        let is_predeclared = value.name().is_some_and(|name| is_predeclared(value, name));
        value.tag() == Kind::Literal || is_predeclared || untyped_kind(value).is_none()
    };
    ensure(!names.iter().any(is_blank) && values.iter().all(is_plain) && !is_low_level(cx))?;
    report_type(cx, ty, "should")
}

fn is_low_level(cx: &Cx<'_>) -> bool {
    cx.unit().imports_unsafe() || cx.unit().imports().any(|import| import.path() == "syscall")
}
