use gander::analysis::Cx;
use gander::{File, Kind, Node, NodeKind, SelectionKind, Span, Type, UnaryOp};
use rustc_hash::FxHashMap;

use crate::ssa::{Role, Source, Ssa, Variable, assignment_to, context, stored_literal};
use crate::support::{ensure, unary};

rule! {
    /// A field or element of a local struct or array is assigned to, and nothing reads it.
    ///
    /// The variable is most often a copy, such as a range variable or a receiver, and the original was meant.
    ///
    /// ```go,flagged
    /// type Item struct{ Seen bool }
    /// func visit(items []Item) {
    ///     for _, item := range items {
    ///         item.Seen = true
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// type Item struct{ Seen bool }
    /// func visit(items []Item) {
    ///     for i := range items {
    ///         items[i].Seen = true
    ///     }
    /// }
    /// ```
    unusedwrite, on files(unread_parts)
}

fn unread_parts<'p>(cx: &Cx<'p>, _: File<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    let mut writes = Vec::new();
    for variable in ssa.locals.variables().iter().filter(|it| !it.is_result()) {
        writes.extend(lost_writes(variable).into_iter().flatten());
    }
    writes.retain(|(place, _): &(Node, _)| ssa.is_reachable(*place));
    // With `unsafe`, a field can be read through a pointer to another.
    ensure(!writes.is_empty() && !cx.unit().imports_unsafe())?;
    for (place, what) in writes {
        let is_bracketed = matches!(place.tag(), Kind::Index | Kind::KeyValue | Kind::Composite);
        cx.report(
            if is_bracketed { Span::at(place.anchor()) } else { place.span() },
            format!("unused write to {what}"),
        );
    }
    Some(())
}

/// The writes to parts of a variable that are those parts' only mention. Absent if it is ever used as a whole.
fn lost_writes<'p>(variable: &Variable<'p>) -> Option<Vec<(Node<'p>, String)>> {
    let ty = variable.object.ty();
    let is_aggregate = |ty: Type| ty.is_struct() || ty.is_array();
    // A pointer counts if it only ever points to one new object.
    let literal = match variable.mentions[0].source()? {
        _ if is_aggregate(ty) => None,
        Source::Expr(value)
            if ty.pointee().is_some_and(is_aggregate) && !variable.mentions[1..].iter().any(|it| it.is_write()) =>
        {
            let literal = unary(value, UnaryOp::Address).map(Node::unparen).filter(|it| it.tag() == Kind::Composite);
            Some(literal.or(value.as_call_of("new").map(|it| it.node))?)
        }
        _ => return None,
    };

    // By the index of the field. All elements of an array count as one.
    let mut parts = FxHashMap::<u32, Vec<Option<(Node, String)>>>::default();
    for mention in variable.mentions.iter().filter(|it| !it.is_write()) {
        let (part, _) = context(mention.node).filter(|_| mention.role == Role::Read && !mention.is_in_iterator)?;
        let statement = assignment_to(part).filter(|it| it.tag() == Kind::Assign);
        let place = |target| place_of_store(target, stored_literal(statement?).unwrap_or(target));
        let (key, write) = match (part.kind(), part.selection()) {
            (NodeKind::Selector { member, .. }, Some(it)) if it.path.len() > 1 || it.kind == SelectionKind::Field => (
                it.path[0],
                place(member).filter(|_| it.path.len() == 1).map(|at| (at, format!("field {}", member.text()))),
            ),
            (NodeKind::Index { indices, .. }, _) => {
                (0, indices.only()?.value().and_then(|index| Some((place(part)?, format!("array index {index}:int")))))
            }
            _ => return None,
        };
        parts.entry(key).or_default().push(write);
    }
    let values = variable
        .mentions
        .iter()
        .filter_map(|it| if let Some(Source::Expr(value)) = it.source() { Some(value) } else { None });
    for literal in literal.into_iter().chain(values).filter(|it| it.tag() == Kind::Composite) {
        let NodeKind::Composite { elements, .. } = literal.kind() else { continue };
        let fields: Vec<_> = literal.ty()?.fields().map(|it| it.object.name()).collect();
        for (position, element) in elements.iter().enumerate() {
            let key = element.children().first().filter(|_| element.tag() == Kind::KeyValue).and_then(Node::name);
            let index = key.map_or(Some(position), |key| fields.iter().position(|&it| it == key));
            let field = index.and_then(|index| Some((index as u32, fields.get(index)?)));
            let value = if key.is_some() { element.children().last()? } else { element };
            let write = field.and_then(|(_, name)| Some((place_of_store(element, value)?, format!("field {name}"))));
            parts.entry(field.map_or(0, |(index, _)| index)).or_default().push(write);
        }
    }
    Some(parts.into_values().filter(|mentions| mentions.len() == 1).flatten().flatten().collect())
}

/// Where go vet puts a write. A literal is built in place, and that of a struct or array makes no write of its own.
fn place_of_store<'p>(target: Node<'p>, value: Node<'p>) -> Option<Node<'p>> {
    match value.ty().filter(|_| value.tag() == Kind::Composite) {
        Some(ty) => (ty.is_slice() || ty.is_map()).then_some(value),
        None => Some(target),
    }
}
