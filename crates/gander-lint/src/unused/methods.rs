//! The methods that a type needs although no code names them, and the embedded fields that bring them.

use gander::{Member, Object, ObjectKind, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Vertex};
use crate::support::embedded_fields;

/// Lets each type use its exported methods, and those with which it implements one of the `interfaces`.
pub fn connect<'p>(graph: &mut Graph<'p>, types: &[(Vertex, Type<'p>)], interfaces: &FxHashSet<Type<'p>>) {
    // Only an interface with an unexported method can add anything, and only to types that have a method of that name.
    let mut by_method = FxHashMap::<&str, Vec<Vec<Object>>>::default();
    for methods in interfaces.iter().filter_map(|interface| Some(interface.type_set()?.methods)) {
        if let Some(unexported) = methods.iter().find(|method| !method.is_exported()) {
            by_method.entry(unexported.name()).or_default().push(methods);
        }
    }
    for &(vertex, ty) in types.iter().filter(|(_, ty)| !ty.is_interface()) {
        let mut methods = ty.members();
        methods.retain(|member| member.object.kind() == ObjectKind::Method);
        methods.sort_by_key(|method| method.object.name());
        let candidates = methods.iter().filter_map(|method| by_method.get(method.object.name())).flatten();
        let implementing = candidates.filter_map(|wanted| implementation(&methods, wanted)).flatten();
        for method in methods.iter().filter(|method| method.object.is_exported()).chain(implementing) {
            for used in embedded_fields(ty, &method.path).chain([method.object]) {
                graph.add_use(vertex, used);
            }
        }
    }
}

/// Those of the `methods`, which are sorted by name, that match the `wanted` ones, if none is lacking.
fn implementation<'m, 'p>(methods: &'m [Member<'p>], wanted: &[Object<'p>]) -> Option<Vec<&'m Member<'p>>> {
    let mut arguments = FxHashMap::default();
    let matching = wanted.iter().map(|&wanted| {
        let from = methods.partition_point(|method| method.object.name() < wanted.name());
        let mut namesakes = methods[from..].iter().take_while(|method| method.object.name() == wanted.name());
        let method = namesakes.find(|method| wanted.is_exported() || method.object.package() == wanted.package())?;
        let (have, want) = (method.object.ty().signature()?, wanted.ty().signature()?);
        let has_shape = (have.params.len(), have.results.len()) == (want.params.len(), want.results.len());
        let mut pairs = have.params.iter().chain(&have.results).zip(want.params.iter().chain(&want.results));
        (has_shape && pairs.all(|(have, want)| fits(have.ty(), want.ty(), &mut arguments))).then_some(method)
    });
    matching.collect()
}

/// Whether a type is the wanted one, or is what that type parameter of a generic interface could stand for.
fn fits<'p>(ty: Type<'p>, wanted: Type<'p>, arguments: &mut FxHashMap<Type<'p>, Type<'p>>) -> bool {
    match wanted.kind() {
        _ if ty.is_identical(wanted) => true,
        TypeKind::Param { constraint, .. } => {
            let allows_any_comparable =
                || constraint.type_set().is_some_and(|set| set.terms.is_none() && set.methods.is_empty());
            arguments.entry(wanted).or_insert(ty).is_identical(ty)
                && (ty.implements(constraint) || ty.is_comparable() && allows_any_comparable())
        }
        _ => false,
    }
}
