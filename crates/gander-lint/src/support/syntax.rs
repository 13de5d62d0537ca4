//! Questions about the shape of code that several of the checks for bugs ask.

use gander::{File, Kind, Node, NodeKind, Object, Selection, Span, TokenKind, Type};

use crate::support::equal;

/// The bytes of a node. Unlike its text, they cost nothing to get.
pub fn source(node: Node<'_>) -> &[u8] {
    &node.file().text()[node.span().range()]
}

/// Whether two expressions are the same but for spaces and comments.
pub fn reads_alike(a: Node, b: Node) -> bool {
    a.tag() == b.tag() && (source(a) == source(b) || equal(a, b))
}

/// Whether `x` or `p.x` refers to one of these objects, given by their full names.
pub fn names_any(node: Node, names: &[&str]) -> bool {
    node.object().is_some_and(|object| names.iter().any(|name| object.is(name)))
}

/// The body of a `for` statement of any form.
pub fn loop_body(node: Node) -> Option<Node> {
    let (NodeKind::For { body, .. } | NodeKind::Range { body, .. }) = node.kind() else { return None };
    Some(body)
}

pub fn is_type_switch(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Switch { tag: Some(tag), .. } if tag.tag() == Kind::TypeGuard)
}

/// Visits a node and what is inside it, but not the insides of function literals.
pub fn walk_own(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut walk = node.walk();
    std::iter::from_fn(move || {
        let inner = walk.next()?;
        if inner.tag() == Kind::FuncLit {
            walk.skip_children();
        }
        Some(inner)
    })
}

/// Splits the specifications of a declaration wherever the next does not start on the following line.
pub fn adjacent_groups<'a, 'p>(specs: &'a [Node<'p>]) -> impl Iterator<Item = &'a [Node<'p>]> {
    specs.chunk_by(|above, below| {
        let gap = &above.file().text()[above.span().end as usize..below.span().start as usize];
        gap.iter().filter(|&&byte| byte == b'\n').count() == 1
    })
}

/// The span of `package name`.
pub fn package_clause(file: File) -> Option<Span> {
    let keyword = file.tokens().find(|token| token.kind != TokenKind::Comment)?;
    Some(Span::new(keyword.span.start, file.package_name()?.span().end))
}

/// The embedded fields that lead from a type to the member at the end of a selection's path.
pub fn embedded_fields<'p>(mut ty: Type<'p>, path: &[u32]) -> impl Iterator<Item = Object<'p>> {
    path[..path.len().saturating_sub(1)].iter().map_while(move |&index| {
        let field = ty.pointee().unwrap_or(ty).fields().nth(index as usize)?.object;
        ty = field.ty();
        Some(field)
    })
}

/// The type that has a selected member as its own: that of the last embedded field on the way, if there is any.
pub fn holder(selection: Selection) -> Type {
    embedded_fields(selection.receiver, selection.path).last().map_or(selection.receiver, Object::ty)
}
