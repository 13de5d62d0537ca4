//! Questions about types that several rules ask.

use gander::{Basic, ChanDir, Node, Object, Package, Type, TypeKind};

/// Whether it is this basic type itself or an alias of it, and no type defined from it.
pub fn is_basic(ty: Type<'_>, wanted: Basic) -> bool {
    matches!(ty.unalias().kind(), TypeKind::Basic(basic) if basic == wanted)
}

/// Whether a `bool` can stand where this expression does. A comparison also fits any type defined from `bool`.
pub fn is_plain_bool(node: Node<'_>) -> bool {
    node.ty().is_some_and(|ty| is_basic(ty.defaulted(), Basic::Bool))
}

pub fn is_float(ty: Type<'_>) -> bool {
    matches!(ty.basic(), Some(Basic::Float32 | Basic::Float64 | Basic::UntypedFloat))
}

/// The underlying types that a value of this type may have: one for most types, those of the terms for a type
/// parameter or an interface, and none if nothing restricts them.
pub fn terms(ty: Type<'_>) -> Vec<Type<'_>> {
    match ty.type_set() {
        Some(set) => set.terms.into_iter().flatten().map(|term| term.ty.underlying()).collect(),
        None => vec![ty.underlying()],
    }
}

/// Whether the type has [`terms`], and all of them pass the test.
pub fn all_terms<'p>(ty: Type<'p>, test: impl FnMut(Type<'p>) -> bool) -> bool {
    let terms = terms(ty);
    !terms.is_empty() && terms.into_iter().all(test)
}

/// The one underlying type of all [`terms`]. Among channels, one with a direction stands for those without.
pub fn core_type(ty: Type<'_>) -> Option<Type<'_>> {
    if !ty.is_interface() && !ty.is_param() {
        return Some(ty.underlying());
    }
    let mut terms = terms(ty).into_iter();
    let first = terms.next()?;
    terms.try_fold(first, |core, term| match (core.kind(), term.kind()) {
        (TypeKind::Chan { dir: ChanDir::Both, .. }, TypeKind::Chan { .. }) => Some(term),
        (TypeKind::Chan { .. }, TypeKind::Chan { dir: ChanDir::Both, .. }) => Some(core),
        _ => core.is_identical(term).then_some(core),
    })
}

/// The exported method with this name in the type's method set.
pub fn method<'p>(ty: Type<'p>, name: &str) -> Option<Object<'p>> {
    ty.method_named(name, ty.program().universe())
}

/// Whether the method set has this method: `has_method(ty, "Write", &["[]byte"], &["int", "error"])`.
pub fn has_method(ty: Type<'_>, name: &str, params: &[&str], results: &[&str]) -> bool {
    let are = |variables: &[Object<'_>], wanted: &[&str]| {
        let spelled = variables.iter().map(|variable| variable.ty().unalias().to_string().replace("uint8", "byte"));
        spelled.eq(wanted.iter().copied())
    };
    let signature = method(ty, name).and_then(|method| method.ty().signature());
    signature.is_some_and(|it| !it.variadic && are(&it.params, params) && are(&it.results, results))
}

/// Whether it implements `fmt.Stringer`.
pub fn is_stringer(ty: Type<'_>) -> bool {
    has_method(ty, "String", &[], &["string"])
}

/// Whether the expression is a slice of bytes that converts to `string`.
pub fn is_byte_slice(node: Node<'_>) -> bool {
    let Some(TypeKind::Slice(elem)) = node.ty().map(|ty| ty.underlying().kind()) else { return false };
    // Before Go 1.18, a slice of `type B byte` did not convert.
    is_basic(elem, Basic::Uint8) || (elem.basic() == Some(Basic::Uint8) && node.file().go_version() >= 18)
}

/// The type with the full paths of packages, except that of `own`.
pub fn spell_relative(ty: Type<'_>, own: Package<'_>) -> String {
    let (spelled, qualifier) = (ty.to_string(), format!("{}.", own.path()));
    let words = spelled.split_inclusive(['[', ']', '(', '*', ' ', ',', '{']);
    words.map(|word| word.strip_prefix(&qualifier).unwrap_or(word)).collect()
}

pub fn is_integer(ty: Type<'_>) -> bool {
    use Basic::*;
    matches!(ty.basic(), Some(Int | Int8 | Int16 | Int32 | Int64 | Uint | Uint8 | Uint16 | Uint32 | Uint64 | Uintptr))
}

/// Whether it is the type of a call with several results.
pub fn is_tuple(ty: Type<'_>) -> bool {
    ty.basic().is_none() && matches!(ty.kind(), TypeKind::Tuple(_))
}

/// Whether `nil` is a value of the type or, for a type parameter, of some type that it may stand for.
pub fn can_be_nil(ty: Type<'_>) -> bool {
    match ty.basic() {
        Some(basic) => matches!(basic, Basic::UnsafePointer | Basic::UntypedNil),
        None if ty.is_interface() => true,
        None if ty.is_param() => terms(ty).is_empty() || terms(ty).into_iter().any(can_be_nil),
        None => !ty.is_struct() && !ty.is_array() && !is_tuple(ty),
    }
}

/// The types that a type literal is made of: `K` and `V` for `map[K]V`. A named type has none.
pub fn components(ty: Type<'_>) -> Vec<Type<'_>> {
    match ty.kind() {
        TypeKind::Array { elem, .. } | TypeKind::Chan { elem, .. } => vec![elem],
        TypeKind::Slice(elem) | TypeKind::Pointer(elem) => vec![elem],
        TypeKind::Map { key, elem } => vec![key, elem],
        TypeKind::Struct(fields) => fields.iter().map(|field| field.object.ty()).collect(),
        TypeKind::Func(it) => it.params.iter().chain(&it.results).map(|variable| variable.ty()).collect(),
        TypeKind::Interface { methods, embedded } => methods.iter().map(|method| method.ty()).chain(embedded).collect(),
        _ => Vec::new(),
    }
}
