use gander::analysis::Cx;
use gander::{Edit, Field, Kind, Node, NodeKind, Package, Type, TypeKind, UnaryOp};

use crate::support::{ensure, skip_generated, spell_relative};

rule! {
    /// Structs with the same fields convert to each other, so there is no need to copy the fields one by one.
    ///
    /// Types of different packages are left alone, since they may match only by chance.
    ///
    /// ```go,flagged
    /// type Point struct{ X, Y int }
    /// type Vector struct{ X, Y int }
    /// func f(p Point) Vector { return Vector{X: p.X, Y: p.Y} }
    /// ```
    /// ```go,mended
    /// type Point struct{ X, Y int }
    /// type Vector struct{ X, Y int }
    /// func f(p Point) Vector { return Vector(p) }
    /// ```
    S1016, on nodes(&[Kind::Composite], copied_field_by_field)
}

fn copied_field_by_field<'p>(cx: &Cx<'p>, literal: Node<'p>) -> Option<()> {
    let NodeKind::Composite { ty: Some(spelled), elements } = literal.kind() else { return None };
    let (source, _) = copied_field(elements.first()?)?;
    let (from, to) = (source.ty()?, spelled.ty()?);
    let TypeKind::Struct(fields) = to.underlying().kind() else { return None };
    let copies = |(element, field): (Node<'p>, &Field<'p>)| {
        copied_field(element).is_some_and(|(base, name)| {
            base.name() == source.name() && (element.tag() == Kind::KeyValue || name == field.object.name())
        })
    };
    ensure(fields.len() == elements.len() && elements.iter().zip(&fields).all(copies))?;
    ensure(from != to && home(from)?.path() == home(to)?.path() && from.is_convertible_to(to))?;
    // Before Go 1.8, the tags had to match too.
    ensure(literal.file().go_version() >= 8 || from.underlying().is_identical(to.underlying()))?;
    ensure(!matches!(literal.parent()?.kind(), NodeKind::Unary { op: UnaryOp::Address, .. }))?;
    skip_generated(cx, literal)?;

    let [from, to] = [from, to].map(|ty| spell_relative(ty, literal.file().package()));
    let name = source.name()?;
    cx.report(literal, format!("should convert {name} (type {from}) to {to} instead of using struct literal"))
        .safe_fix("Use a conversion", [Edit::replace(literal, format!("{}({name})", spelled.text()))]);
    Some(())
}

/// The `v` and the `f` of the element `v.f` or `f: v.f`.
fn copied_field(element: Node<'_>) -> Option<(Node<'_>, &str)> {
    let (key, value) = match element.kind() {
        NodeKind::KeyValue { key, value } => (Some(key), value),
        _ => (None, element),
    };
    let NodeKind::Selector { base, member } = value.kind() else { return None };
    ensure(base.tag() == Kind::Name && key.is_none_or(|key| key.name() == member.name()))?;
    Some((base, member.name()?))
}

/// The package of a defined type.
fn home(ty: Type<'_>) -> Option<Package<'_>> {
    let TypeKind::Named { object, .. } = ty.unalias().kind() else { return None };
    object.package()
}
