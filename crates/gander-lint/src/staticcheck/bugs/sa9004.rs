use gander::analysis::Cx;
use gander::{Basic, Edit, Kind, LiteralKind, Node, NodeKind};

use crate::support::adjacent_groups;

rule! {
    /// Only the first constant of a group has a type.
    ///
    /// A line inherits the type above it only if it has no value of its own. The others here are untyped, and lack
    /// the methods of the first.
    ///
    /// ```go,flagged
    /// type level int
    /// const (
    ///     low level = 1
    ///     high = 2
    /// )
    /// ```
    /// ```go,mended
    /// type level int
    /// const (
    ///     low level = 1
    ///     high level = 2
    /// )
    /// ```
    SA9004, on nodes(&[Kind::ConstDecl], partly_typed_constants)
}

fn partly_typed_constants<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::ConstDecl(specs) = node.kind() else { return None };
    for group in adjacent_groups(&specs.to_vec()) {
        check_group(cx, group);
    }
    Some(())
}

fn check_group<'p>(cx: &Cx<'p>, group: &[Node<'p>]) -> Option<()> {
    let (&first, others) = group.split_first().filter(|(_, others)| !others.is_empty())?;
    let NodeKind::ValueSpec { ty: Some(ty), values, .. } = first.kind() else { return None };
    literal_kind(values.only()?)?;
    let is_string = ty.ty()?.basic()? == Basic::String;
    let add_type = |spec: &Node| {
        let NodeKind::ValueSpec { names, ty: None, values } = spec.kind() else { return None };
        let is_convertible = match literal_kind(values.only()?)? {
            LiteralKind::String => is_string,
            LiteralKind::Float | LiteralKind::Imaginary => !is_string,
            LiteralKind::Int | LiteralKind::Rune => true,
        };
        let name = names.only().filter(|_| is_convertible)?;
        Some(Edit::replace(name, format!("{} {}", name.text(), ty.text())))
    };
    let edits: Vec<_> = others.iter().map(add_type).collect::<Option<_>>()?;
    cx.report(first, "only the first constant in this group has an explicit type")
        .unsafe_fix("Add type to all constants in group", edits);
    Some(())
}

/// The kind of a literal, which may have a sign. Any other value may bring its own type.
fn literal_kind(value: Node) -> Option<LiteralKind> {
    let value = if let NodeKind::Unary { operand, .. } = value.kind() { operand } else { value };
    if let NodeKind::Literal(kind) = value.kind() { Some(kind) } else { None }
}
