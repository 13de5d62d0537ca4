use gander::analysis::Cx;
use gander::{Basic, Kind, Node, NodeKind, Type, TypeKind};

use crate::ssa::{Ssa, Start, Use, Value, assignee, assignment_to, context, converted_by, flag};
use crate::support::{ensure, terms};

rule! {
    /// Bytes are converted to a string that is only used to look up map entries.
    ///
    /// The conversion copies the bytes. Written inside the brackets, as `m[string(key)]`, it does not.
    ///
    /// ```go,flagged
    /// func both(a, b map[string]int, key []byte) int {
    ///     k := string(key)
    ///     return a[k] + b[k]
    /// }
    /// ```
    /// ```go,mended
    /// func both(a, b map[string]int, key []byte) int {
    ///     return a[string(key)] + b[string(key)]
    /// }
    /// ```
    SA6001, on nodes(&[Kind::Call], key_converted_early)
}

fn key_converted_early<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (bytes, name) = (converted_by(node)?, assignee(node)?);
    let is_bytes =
        |ty: &Type| matches!(ty.underlying().kind(), TypeKind::Slice(elem) if elem.basic() == Some(Basic::Uint8));
    ensure(matches!(node.ty()?.kind(), TypeKind::Basic(Basic::String)) && terms(bytes.ty()?).iter().any(is_bytes))?;
    let is_lookup = |key| {
        context(key).is_some_and(|(entry, _)| {
            matches!(entry.kind(), NodeKind::Index { base, .. } if base.ty().is_some_and(|map| {
                matches!(map.underlying().kind(), TypeKind::Map { key, .. } if key.is("string"))
            })) && assignment_to(entry).is_none()
        })
    };
    let ssa = Ssa::of(cx).split();
    let variable = ssa.locals.named(name)?;
    let next = variable.mentions.get(variable.written_by(name)? + 1);
    ensure(next.is_none_or(|it| it.is_write() || is_lookup(it.node)))?;

    let judge = |key| if is_lookup(key) && ssa.value(key) == Value::Expr(node) { Use::Ignored } else { Use::Counts };
    ensure(!ssa.is_used(Start::Expr(node), judge))?;
    flag(cx, node, "m[string(key)] would be more efficient than k := string(key); m[k]")
}
