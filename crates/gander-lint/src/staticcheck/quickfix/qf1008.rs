use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, Span, TypeKind};

use crate::support::{ensure, quote, selector};

rule! {
    /// The fields and methods of an embedded field are promoted, so a selector can leave that field out.
    ///
    /// ```go,flagged
    /// import "sync"
    /// type Counter struct{ sync.Mutex }
    /// func f(c *Counter) { c.Mutex.Lock() }
    /// ```
    /// ```go,mended
    /// import "sync"
    /// type Counter struct{ sync.Mutex }
    /// func f(c *Counter) { c.Lock() }
    /// ```
    QF1008, on nodes(&[Kind::Selector], through_embedded_field)
}

fn through_embedded_field<'p>(cx: &Cx<'p>, outer: Node<'p>) -> Option<()> {
    let NodeKind::Selector { base: inner, member } = outer.kind() else { return None };
    let NodeKind::Selector { base, member: field } = inner.kind() else { return None };
    // An embedded field has the name of its type, which is cheaper to test than a look-up.
    let (name, ty) = (field.name()?, inner.ty()?);
    let embedded = if let TypeKind::Pointer(pointee) = ty.kind() { pointee } else { ty };
    ensure(embedded.object()?.name() == name)?;

    let direct = base.ty()?.lookup(member.name()?, outer.file().package()).ok()?;
    ensure(direct.path == [inner.selection()?.path, outer.selection()?.path].concat() && is_in_main_chain(outer))?;
    // The edit covers both names, so that of two neighbouring fields only one goes at a time.
    let edit = Edit::replace(Span::new(field.span().start, member.span().end), member.text());
    cx.report(field, format!("could remove embedded field {} from selector", quote(name)))
        .safe_fix(format!("Remove {name}"), [edit]);
    Some(())
}

/// Staticcheck looks only at the start of an outermost selector that itself ends in two names.
fn is_in_main_chain(node: Node<'_>) -> bool {
    let outermost = node.ancestors().filter(|ancestor| ancestor.tag() == Kind::Selector).last().unwrap_or(node);
    outermost.span().start == node.span().start
        && selector(outermost).is_some_and(|(base, _)| base.tag() == Kind::Selector)
}
