use gander::analysis::Cx;
use gander::{Basic, Edit, Kind, Node, NodeKind, Span, TypeKind};

use crate::support::{ensure, render, skip_generated, untyped_kind};

rule! {
    /// A local variable takes the type of its value, so that type need not be written.
    ///
    /// This is the eager form of ST1023: it also reports types that may help a reader.
    ///
    /// ```go,flagged
    /// func f() {
    ///     var limit int = 1 << 10
    ///     println(limit)
    /// }
    /// ```
    /// ```go,mended
    /// func f() {
    ///     var limit = 1 << 10
    ///     println(limit)
    /// }
    /// ```
    QF1011, on nodes(&[Kind::ValueSpec], redundant_type)
}

fn redundant_type<'p>(cx: &Cx<'p>, spec: Node<'p>) -> Option<()> {
    report_type(cx, inferable_type(spec)?, "could")
}

/// The type in a declaration of local variables, if each would get it anyway.
pub(crate) fn inferable_type(spec: Node<'_>) -> Option<Node<'_>> {
    let NodeKind::ValueSpec { names, ty: Some(spelled), values } = spec.kind() else { return None };
    let declaration = spec.parent().filter(|parent| parent.tag() == Kind::VarDecl)?;
    ensure(names.len() == values.len() && declaration.parent().is_some() && !spec.file().is_from_cgo())?;
    let declared = spelled.ty()?;
    let gives_it = |value: Node<'_>| match untyped_kind(value) {
        // By name, as `var r int32 = 'a'` says something that `rune` would not.
        Some(kind) => {
            matches!(declared.kind(), TypeKind::Basic(_)) && Some(&*declared.to_string()) == default_name(kind)
        }
        // A generic function may need the variable's type to infer its own.
        None => {
            value.ty().is_some_and(|ty| ty.is_identical(declared))
                && (value.unparen().tag() == Kind::Call || value.instance().is_none())
        }
    };
    values.iter().all(gives_it).then_some(spelled)
}

fn default_name(untyped: Basic) -> Option<&'static str> {
    match untyped {
        Basic::UntypedFloat => Some("float64"),
        Basic::UntypedComplex => Some("complex128"),
        _ => untyped.name().strip_prefix("untyped "),
    }
}

pub(crate) fn report_type<'p>(cx: &Cx<'p>, ty: Node<'p>, verb: &str) -> Option<()> {
    skip_generated(cx, ty)?;
    let message =
        format!("{verb} omit type {} from declaration; it will be inferred from the right-hand side", render(ty));
    let spare = Span::new(ty.previous_sibling()?.span().end, ty.span().end);
    cx.report(ty, message).safe_fix("Remove the type", [Edit::remove(spare)]);
    Some(())
}
