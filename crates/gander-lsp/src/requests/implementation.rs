//! Which types implement which interfaces, and so which methods stand for one another.

use std::collections::BTreeSet;

use gander::{Object, ObjectKey, ObjectKind, Package, Program, Snapshot, Type, TypeKind, Unit};
use lsp_types::{Definition, ImplementationResponse};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::search::{self, Plan};
use super::{Cursor, place_of};
use crate::protocol::Result;
use crate::workspace::{Workspace, dir_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From a type to the interfaces that it implements.
    Up,
    Down,
}

/// For an interface or one of its methods, what implements it. For another type or method, what it implements.
pub fn implementation(cursor: &Cursor, workspace: &Workspace) -> Result<Option<ImplementationResponse>> {
    let places = search(cursor, None, workspace, place_of)?;
    Ok(places.map(|places| Definition::from(workspace.places().locations(places)).into()))
}

/// What `describe` makes of each object that is found. Without a direction, an interface leads down.
pub fn search<T: Ord>(
    cursor: &Cursor,
    direction: Option<Direction>,
    workspace: &Workspace,
    describe: fn(Object<'_>) -> Option<T>,
) -> Result<Option<BTreeSet<T>>> {
    let program = workspace.record(&cursor.path)?;
    let Some((_, named)) = cursor.object(&program)? else { return Ok(None) };
    let is_method = named.kind() == ObjectKind::Method;
    let ty = named.ty().pointee().filter(|_| named.kind() != ObjectKind::Type).unwrap_or(named.ty()).unalias();
    let target = if is_method { Some(named) } else { ty.object() };
    let Some(target) = target else { return Ok(None) };
    let key = target.key();
    let direction = direction.unwrap_or(if ty.is_interface() { Direction::Down } else { Direction::Up });

    // Declarations are enough for this, so only the package of the cursor is recorded, for its local types.
    workspace.rescan();
    let mut plan: Plan = workspace.modules().into_iter().map(|view| (view, BTreeSet::new())).collect();
    plan.entry(workspace.home(&cursor.path)?).or_default().insert(dir_of(&cursor.path).into());
    let mut described = BTreeSet::new();
    search::each_program(&plan, workspace, |program, snapshot| {
        let mut packages = matched(program, snapshot);
        // Other dependencies can be far larger than the workspace.
        let imports = packages.iter().flat_map(|package| package.imports());
        let standard: Vec<_> = imports.filter(|import| import.unit().is_some_and(Unit::is_std)).collect();
        packages.extend(program.packages().flat_map(Package::imports).chain(standard).chain([program.universe()]));
        let found = workspace.at_pace(|| {
            let types = types_of(program, packages);
            if is_method { counterparts(&types, target, &key) } else { related_types(&types, &key, direction) }
        });
        described.extend(found.into_iter().filter(|object| object.key() != key).filter_map(describe));
    })?;
    Ok(Some(described))
}

fn counterparts<'p>(types: &[Type<'p>], method: Object<'_>, key: &ObjectKey) -> Vec<Object<'p>> {
    let side = usize::from(method.receiver().is_some());
    let pairs = method_pairs(types, method.name(), Some(key));
    pairs.into_iter().filter(|pair| pair[1 - side].key() == *key).map(|pair| pair[side]).collect()
}

fn related_types<'p>(types: &[Type<'p>], key: &ObjectKey, direction: Direction) -> Vec<Object<'p>> {
    // Each test variant has a copy of the type.
    let copies: Vec<_> = types.iter().filter(|ty| ty.object().is_some_and(|object| object.key() == *key)).collect();
    let is_related = |other: &&Type<'p>| {
        copies
            .iter()
            .any(|&&ty| if direction == Direction::Down { implements(**other, ty) } else { implements(ty, **other) })
    };
    types.par_iter().filter(is_related).filter_map(|ty| ty.object()).collect()
}

/// The packages that the view is about, as opposed to their dependencies.
pub fn matched<'p>(program: &'p Program, snapshot: &Snapshot) -> Vec<Package<'p>> {
    snapshot.units().filter(|unit| unit.is_matched()).map(|unit| program.package_of(unit)).collect()
}

/// The types that `packages` declare, and any others with methods that the recorded files mention.
pub fn types_of<'p>(program: &'p Program, packages: Vec<Package<'p>>) -> Vec<Type<'p>> {
    // Most of these packages have yet to be read.
    let members: Vec<_> = FxHashSet::from_iter(packages).into_par_iter().flat_map_iter(Package::types).collect();
    let objects = members.into_iter().chain(program.files().flat_map(|file| file.definitions()));
    let declared = objects.filter(|object| object.kind() == ObjectKind::Type).map(Object::ty);
    let mentioned = program.files().flat_map(|file| file.expressions()).map(|expression| expression.ty);
    let distinct: FxHashSet<_> = declared.chain(mentioned).map(Type::unalias).collect();
    let may_have_methods =
        |ty: &Type| matches!(ty.kind(), TypeKind::Named { .. } | TypeKind::Interface { .. } | TypeKind::Struct(_));
    distinct.into_iter().filter(may_have_methods).collect()
}

/// Each method called `name` that implements one of an interface, with that one. If `only` is given, it is
/// one of the two.
pub fn method_pairs<'p>(types: &[Type<'p>], name: &str, only: Option<&ObjectKey>) -> Vec<[Object<'p>; 2]> {
    let method_of = |&ty: &Type<'p>| {
        let method = addressed(ty).method_set().into_iter().find(|method| method.name() == name)?;
        Some((ty, method, only.is_none_or(|only| method.key() == *only)))
    };
    let owners: Vec<_> = types.par_iter().filter_map(method_of).collect();
    let mut pairs = FxHashSet::default();
    for &(interface, required, is_wanted) in owners.iter().filter(|(ty, ..)| ty.is_interface()) {
        let others = owners.iter().filter(|&&(_, method, is_too)| (is_wanted || is_too) && method != required);
        pairs.extend(others.filter(|&&(ty, ..)| implements(ty, interface)).map(|&(_, method, _)| [method, required]));
    }
    pairs.into_iter().collect()
}

/// Leaves out interfaces without methods, which tell nothing.
fn implements<'p>(ty: Type<'p>, interface: Type<'p>) -> bool {
    interface.is_interface()
        && (ty.implements(interface) || addressed(ty).implements(interface))
        && !interface.method_set().is_empty()
}

/// The type that has all the methods of a variable of type `ty`.
fn addressed(ty: Type<'_>) -> Type<'_> {
    if ty.is_interface() { ty } else { ty.pointer() }
}
