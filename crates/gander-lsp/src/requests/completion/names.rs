//! The declared names that are in reach at the cursor.

use gander::{Category, Node, NodeKind, Object, ObjectKind, TokenKind};

use super::place::{Place, Role};
use super::{Candidate, What};
use crate::expected::type_of_literal;
use crate::requests::half_typed::STAND_IN;

/// The predeclared names that most code has.
const COMMON: &[&str] = &["append", "bool", "byte", "error", "false", "int", "len", "make", "nil", "string", "true"];

pub fn candidates<'p>(place: &Place<'p>) -> Vec<Candidate<'p>> {
    let mut candidates = match (place.base, place.role) {
        (Some(base), _) => members(base, place),
        (_, Role::Definition) => Vec::new(),
        (_, Role::Label) => labels(place),
        _ if place.follows_dot() => Vec::new(),
        _ => match place.node.and_then(unused_keys) {
            Some((keys, is_keyed)) if is_keyed || place.is_before(TokenKind::Colon) => keys,
            keys => keys.into_iter().flat_map(|(keys, _)| keys).chain(in_scope(place)).collect(),
        },
    };
    candidates.retain(|candidate| !matches!(candidate.name(), "_" | STAND_IN));
    candidates
}

fn in_scope<'p>(place: &Place<'p>) -> impl Iterator<Item = Candidate<'p>> {
    let file = place.file;
    // They come innermost first.
    file.visible_at_where(place.typing.word.start, |name| place.is_hinted_at(name)).into_iter().zip(0..).map(
        move |(object, nth): (Object<'p>, u32)| {
            let nearness = match object.kind() {
                ObjectKind::Package => 1.6,
                _ if object.package().is_none() => f32::from(COMMON.contains(&object.name())) * 1.5 - 0.5,
                _ if !object.is_package_level() => 2.0 + 1.0 / (1.0 + nth as f32 / 3.0),
                _ if object.path() == Some(file.path()) => 0.6,
                _ => 0.0,
            };
            Candidate::new(What::Object(object), nearness)
        },
    )
}

fn members<'p>(base: Node<'p>, place: &Place<'p>) -> Vec<Candidate<'p>> {
    if let Some(package) = base.referent().and_then(Object::imported) {
        return place.exports(package).map(|object| Candidate::new(What::Object(object), 0.0)).collect();
    }
    let Some(ty) = base.ty() else { return Vec::new() };
    let all = match base.category() {
        Some(Category::Type) => ty.method_set().into_iter().map(|method| (method, 1)).collect(),
        _ => Vec::from_iter(ty.members().into_iter().map(|member| (member.object, member.path.len()))),
    };
    let is_accessible =
        |object: Object| ty.lookup(object.name(), base.file().package()).is_ok_and(|it| it.object == object);
    let accessible = all.into_iter().filter(|&(object, _)| is_accessible(object));
    accessible.map(|(object, depth)| Candidate::new(What::Object(object), -0.2 * depth as f32)).collect()
}

/// The fields that the struct literal around `element` has yet to name, and whether it has named any.
fn unused_keys(element: Node<'_>) -> Option<(Vec<Candidate<'_>>, bool)> {
    let literal = element.parent()?;
    let NodeKind::Composite { elements, .. } = literal.kind() else { return None };
    let ty = type_of_literal(literal).filter(|ty| ty.is_struct() && elements.index_of(element).is_some())?;
    let key = |element| if let NodeKind::KeyValue { key, .. } = Node::kind(element) { key.name() } else { None };
    let used: Vec<_> = elements.iter().filter_map(key).collect();
    if used.is_empty() && elements.len() > 1 {
        return None;
    }
    // People tend to name fields in the order of their declaration.
    let next = ty.fields().position(|field| used.last() == Some(&field.object.name())).map_or(0, |last| last + 1);
    let is_free =
        |field: Object| !used.contains(&field.name()) && ty.lookup(field.name(), literal.file().package()).is_ok();
    let free = ty.fields().enumerate().filter(|(_, field)| is_free(field.object)).map(|(index, field)| {
        let order = index.checked_sub(next).map_or(0.0, |skipped| 1.5 / (1.0 + skipped as f32));
        Candidate::new(What::Key(field.object), 6.0 + order)
    });
    Some((free.collect(), !used.is_empty()))
}

fn labels<'p>(place: &Place<'p>) -> Vec<Candidate<'p>> {
    let function = place.node.and_then(|node| node.ancestors().last());
    let labels = function.into_iter().flat_map(Node::walk).filter_map(Node::definition);
    labels.filter(|it| it.kind() == ObjectKind::Label).map(|label| Candidate::new(What::Object(label), 0.0)).collect()
}
