//! What a type has through embedding. Asking each type of a long chain for its members would take quadratic time.

use std::cell::RefCell;

use gander::Type;
use gander::analysis::Cx;
use rustc_hash::FxHashMap;

use super::with_stack;

/// Whether it, or a type that it embeds at any depth, may have a method.
pub fn may_have_methods<'p>(cx: &Cx<'p>, ty: Type<'p>) -> bool {
    reaches(cx, Sought::Methods, ty)
}

/// Whether it, or a type that it embeds at any depth, may have a field with a tag.
pub fn may_have_tags<'p>(cx: &Cx<'p>, ty: Type<'p>) -> bool {
    reaches(cx, Sought::Tags, ty)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sought {
    Methods,
    Tags,
}

#[derive(Default)]
struct Reached<'p>(RefCell<FxHashMap<(Sought, Type<'p>), bool>>);

gander::memo!(Reached<'p>);

fn reaches<'p>(cx: &Cx<'p>, sought: Sought, ty: Type<'p>) -> bool {
    // The instances of a generic type all have the same methods, tags and embedded fields.
    let ty = ty.pointee().unwrap_or(ty).unalias();
    let (ty, Reached(known)) = (ty.object().map_or(ty, |declared| declared.ty()), cx.memo(Reached::default));
    if let Some(&answer) = known.borrow().get(&(sought, ty)) {
        return answer;
    }
    // In a circle such as `type T struct{ *T }`, "may" is the safe answer.
    known.borrow_mut().insert((sought, ty), true);
    let has_it = match sought {
        Sought::Methods => ty.declares_methods() || ty.is_interface() || ty.is_param(),
        Sought::Tags => ty.fields().any(|field| !field.tag.is_empty()),
    };
    let mut embedded = ty.fields().filter(|field| field.embedded);
    let answer = has_it || with_stack(|| embedded.any(|field| reaches(cx, sought, field.object.ty())));
    known.borrow_mut().insert((sought, ty), answer);
    answer
}
