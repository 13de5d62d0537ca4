use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, Span};

use crate::support::{assignment, ensure, is_blank, refers_to, skip_generated, usage};

rule! {
    /// A variable that gets its only value on the next line can get it in its declaration.
    ///
    /// ```go,flagged
    /// func f(n int) any {
    ///     var x any
    ///     x = n
    ///     return x
    /// }
    /// ```
    /// ```go,mended
    /// func f(n int) any {
    ///     var x any = n
    ///     return x
    /// }
    /// ```
    S1021, on nodes(&[Kind::VarDecl], declared_then_assigned)
}

fn declared_then_assigned<'p>(cx: &Cx<'p>, declaration: Node<'p>) -> Option<()> {
    let NodeKind::ValueSpec { names, ty: Some(ty), values } = declaration.children().only()?.kind() else {
        return None;
    };
    let next = declaration.next_sibling().filter(|next| next.tag() == Kind::Assign)?;
    let ((target, value), name) = (assignment(next)?, names.only()?);
    ensure(values.is_empty() && declaration.parent()?.tag() == Kind::Block && target.name() == name.name())?;
    ensure(!is_blank(name) && !refers_to(value, name.object()?) && usage(cx, name)?.assignments < 2)?;
    skip_generated(cx)?;
    let merged = format!("var {} {} = ", name.text(), ty.text());
    let edit = Edit::replace(Span::new(declaration.span().start, value.span().start), merged);
    cx.report(declaration, "should merge variable declaration with assignment on next line")
        .safe_fix("Merge the declaration and the assignment", [edit]);
    Some(())
}
