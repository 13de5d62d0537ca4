//! Scores candidates. Each piece of evidence adds points, and a point makes a name about twice as likely.

use gander::{Basic, Object, ObjectKind, TokenKind, Type};

use super::fuzzy::{Match, matching};
use super::habits::Habits;
use super::place::{Place, Role};
use super::{Candidate, What};

/// The best come first. Those that cannot stand at the place, or do not match what is typed, are left out.
pub fn best<'p>(candidates: Vec<Candidate<'p>>, place: &Place<'p>, limit: usize) -> Vec<(f32, Candidate<'p>)> {
    let habits = Habits::new(place.typing);
    let scored = candidates.into_iter().filter_map(|candidate| Some((score(&candidate, place, &habits)?, candidate)));
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.truncate(limit);
    scored
}

fn score<'p>(candidate: &Candidate<'p>, place: &Place<'p>, habits: &Habits<'_>) -> Option<f32> {
    let name = candidate.name();
    let spelling = match matching(name, place.typed)? {
        // People who type a capital mean it. In lower case, they may just be saving a key.
        Match::Prefix => 10.0,
        Match::PrefixInOtherCase if place.base.is_some() && place.typed.starts_with(char::is_lowercase) => 7.0,
        Match::PrefixInOtherCase => 4.5,
        Match::Words if place.typed.len() > 2 => 4.0,
        Match::Words => 1.0,
        Match::Letters => -3.0,
    };
    let fit = match candidate.what {
        What::Object(object) => kind_fit(object, place)? + type_fit(object, place) + local_use(object, place, habits),
        What::Keyword(_) if place.typed.is_empty() || place.typing.next().is_some() => -3.0,
        What::Keyword("struct" | "func" | "map" | "interface" | "chan") => 0.5,
        What::Keyword(_) => place.typed.len().min(3) as f32,
        What::Key(_) | What::Package(_) => 0.0,
    };
    let likeness = place.expected.name.map_or(0.0, |wanted| likeness(name, wanted));
    Some(spelling + fit + likeness + candidate.nearness + habits.score(name) - 0.01 * name.len() as f32)
}

fn kind_fit(object: Object<'_>, place: &Place<'_>) -> Option<f32> {
    use ObjectKind::*;
    let is_callable = matches!(object.kind(), Func | Method | Builtin);
    let by_role = match (place.role, object.kind()) {
        (Role::Type, Type | Package) => 0.0,
        (Role::Type, _) => return None,
        (_, Package) if place.typing.next().is_some_and(|next| next.kind != TokenKind::Dot) => -3.0,
        (Role::Statement, Type | Const | Nil) => -4.0,
        (Role::Statement, Func | Method) if place.base.is_some() => 0.5,
        (Role::Value, Func | Method) if object.ty().results().len() == 0 => -2.5,
        (Role::Value, Type) => -1.0,
        _ => 0.0,
    };
    let by_next = match place.typing.next().map(|next| next.kind) {
        Some(TokenKind::LeftParen) if is_callable || object.ty().signature().is_some() => 3.0,
        Some(TokenKind::LeftParen) if object.kind() == Type => 2.0,
        Some(TokenKind::LeftBrace) if object.kind() == Type => 2.5,
        Some(TokenKind::Dot) if object.kind() == Type => -2.0,
        Some(_) if is_callable => -2.0,
        _ => 0.0,
    };
    Some(by_role + by_next)
}

fn type_fit<'p>(object: Object<'p>, place: &Place<'p>) -> f32 {
    let Some(wanted) = place.expected.ty.filter(|&ty| !accepts_anything(ty)) else { return 0.0 };
    if object.package().is_some_and(|package| !std::ptr::eq(package.program(), place.file.package().program())) {
        return 0.0;
    }
    let ty = object.ty();
    let named = wanted.pointee().unwrap_or(wanted);
    let result = ty.results().next().map(Object::ty);
    match object.kind() {
        ObjectKind::Package => {
            let home = named.object().and_then(Object::package);
            if home.is_some() && home == object.imported() { 2.5 } else { 0.5 }
        }
        ObjectKind::Type if ty.is_identical(named) && !ty.is_interface() => {
            if ty.basic().is_some() {
                1.5
            } else {
                3.0
            }
        }
        ObjectKind::Type if wanted.is_interface() && (fits(ty, wanted) || fits(ty.pointer(), wanted)) => 2.0,
        ObjectKind::Nil if wanted.basic().is_none() && !wanted.is_struct() => 4.5,
        ObjectKind::Builtin => 0.5,
        ObjectKind::Type => -1.0,
        // Any number fits a `time.Duration`, but durations fit it better.
        ObjectKind::Const if fits(ty, wanted) && ty != ty.defaulted() && !ty.defaulted().is_identical(wanted) => 1.5,
        _ if fits(ty, wanted) => 3.5,
        _ if result.is_some_and(|result| fits(result, wanted)) => 2.5,
        ObjectKind::Var | ObjectKind::Field
            if fits(ty.pointer(), wanted) || ty.pointee().is_some_and(|it| fits(it, wanted)) =>
        {
            1.5
        }
        // A field or method of it may fit.
        ObjectKind::Var | ObjectKind::Field if ty.basic().is_none() => 0.0,
        _ => -2.0,
    }
}

pub fn fits<'p>(ty: Type<'p>, wanted: Type<'p>) -> bool {
    ty.is_valid() && !accepts_anything(wanted) && ty.is_assignable_to(wanted)
}

fn accepts_anything(ty: Type<'_>) -> bool {
    ty.is_interface() && ty.type_set().is_some_and(|set| set.methods.is_empty()) || ty.basic() == Some(Basic::Invalid)
}

/// A local variable that has just come up tends to come again, and one that has not been used yet has to.
fn local_use(object: Object<'_>, place: &Place<'_>, habits: &Habits<'_>) -> f32 {
    let last =
        habits.last_use(object.name()).filter(|_| object.kind() == ObjectKind::Var && !object.is_package_level());
    last.map_or(0.0, |last| {
        let is_unused = object.offset() == Some(last);
        f32::from(is_unused) + 1.0 / (1.0 + (place.typing.word.start - last) as f32 / 200.0)
    })
}

/// In `Config{Name: |}`, `name` and `userName` are likely.
fn likeness(name: &str, wanted: &str) -> f32 {
    let contains = |long: &str, short: &str| {
        short.len() > 2 && long.as_bytes().windows(short.len()).any(|part| part.eq_ignore_ascii_case(short.as_bytes()))
    };
    match () {
        _ if name.eq_ignore_ascii_case(wanted) => 2.0,
        _ if contains(name, wanted) || contains(wanted, name) => 0.8,
        _ => 0.0,
    }
}
