//! Every use of an object. For a method, also those of the methods that it implements, or that implement it.
//!
//! A module inside another, such as one of benchmarks or examples, is left out until the user works on it.

use std::collections::BTreeSet;
use std::path::Path;

use gander::{Effort, File, NodeKind, Object, ObjectKey, ObjectKind, Package, Snapshot, Type};
use lsp_types::{Location, ReferenceParams};
use rustc_hash::FxHashSet;

use super::definition::clause;
use super::implementation::{method_pairs, types_of};
use super::search::{self, Reach};
use super::{Cursor, Place, place_of};
use crate::protocol::Result;
use crate::text::has_word;
use crate::workspace::{View, Workspace, dir_of, is_test, module_root};

pub fn references(params: ReferenceParams, workspace: &Workspace) -> Result<Option<Vec<Location>>> {
    let cursor = &Cursor::new(&params.text_document_position_params, workspace)?;
    let program = workspace.record(&cursor.path)?;
    let file = cursor.file(&program)?;
    let (declarations, uses) = match cursor.object(&program)? {
        Some((node, object)) => {
            let target = node.definition().unwrap_or(object);
            // To list the uses of `int` would be to record the whole workspace.
            let Some(declaration) = place_of(target) else { return Ok(None) };
            let uses = match Reach::of(target) {
                Reach::File => uses_in(file, |used| used == target).collect(),
                _ => uses(target, cursor, workspace)?,
            };
            (vec![declaration], uses)
        }
        None if cursor.node(&program)? == file.package_name() => {
            let snapshot = workspace.home_snapshot(&cursor.path)?;
            let unchecked = snapshot.check(|_| Effort::Trust)?;
            let with_tests = snapshot.holding(&cursor.path).pop().map(|unit| unchecked.package_of(unit));
            let clauses = with_tests.into_iter().flat_map(Package::files).filter_map(clause).collect();
            (clauses, imports(file.package().path(), cursor, workspace)?)
        }
        None => return Ok(None),
    };
    let declarations = declarations.into_iter().filter(|_| params.context.include_declaration);
    Ok(Some(workspace.places().locations(declarations.chain(uses))))
}

/// Those in the workspace, and in the package that declares the object.
pub fn uses(target: Object<'_>, cursor: &Cursor, workspace: &Workspace) -> Result<BTreeSet<Place>> {
    let Some(declared_in) = target.path() else { return Ok(BTreeSet::new()) };
    let (key, name) = (target.key(), target.name());
    let mut files = search::files_in_reach(Reach::of(target), cursor, workspace)?;
    let mut own: BTreeSet<_> = files.iter().map(|path| dir_of(path).to_owned()).collect();
    let aside = modules_aside(cursor, workspace);
    own.retain(|dir| !module_root(dir).is_some_and(|root| aside.iter().any(|view| view.dir == root)));
    files.retain(|path| own.contains(dir_of(path)));
    let is_foreign = !own.contains(dir_of(declared_in));
    files.insert(declared_in.into());
    files.retain(|path| workspace.read(path).is_ok_and(|text| could_name(target, path, &text)));
    let plan = search::plan_for_this_platform(files, cursor, workspace);
    let mut places = BTreeSet::new();
    search::each_program(&plan, workspace, |program, _| {
        let is_method = target.kind() == ObjectKind::Method;
        let mut types = if is_method { types_of(program, program.packages().collect()) } else { Vec::new() };
        let at_home = with_counterparts(&key, name, &types);
        // Elsewhere, every call of `io.Writer.Write` would count as a use of each `Write`.
        let is_own = |ty: &Type| ty.object().and_then(Object::path).is_some_and(|path| own.contains(dir_of(path)));
        types.retain(|ty| is_own(ty) || ty.members().iter().any(|member| member.object.key() == key));
        let elsewhere = with_counterparts(&key, name, &types);
        for file in program.files() {
            let keys = if dir_of(file.path()) == dir_of(declared_in) { &at_home } else { &elsewhere };
            places.extend(uses_in(file, |used| used.name() == name && keys.contains(&used.key())));
        }
    })?;
    places.retain(|(path, _)| !(is_foreign && is_test(path) && dir_of(path) == dir_of(declared_in)));
    Ok(places)
}

fn uses_in<'p>(file: File<'p>, is_wanted: impl Fn(Object<'p>) -> bool) -> impl Iterator<Item = Place> {
    file.uses().filter(move |&(_, used)| is_wanted(used)).map(move |(span, _)| (file.path().to_owned(), span))
}

/// From another directory, only a field or a method can be named without importing its package.
fn could_name(object: Object<'_>, path: &Path, text: &[u8]) -> bool {
    let is_beside = object.path().map(dir_of) == Some(dir_of(path));
    let package = object.package().filter(|_| object.is_package_level() && !is_beside);
    // GOROOT's vendored packages are imported without the start of their paths.
    let last_element = package.and_then(|package| package.path().rsplit('/').next());
    has_word(text, object.name()) && last_element.is_none_or(|element| has_word(text, element))
}

fn with_counterparts(key: &ObjectKey, name: &str, types: &[Type<'_>]) -> FxHashSet<ObjectKey> {
    method_pairs(types, name, Some(key)).into_iter().flatten().map(Object::key).chain([key.clone()]).collect()
}

/// Where the workspace imports a package.
fn imports(package: &str, cursor: &Cursor, workspace: &Workspace) -> Result<BTreeSet<Place>> {
    let (mut places, aside) = (BTreeSet::new(), modules_aside(cursor, workspace));
    for view in workspace.modules().into_iter().filter(|view| !aside.contains(view)) {
        let Ok(snapshot) = workspace.snapshot(&view).map(Snapshot::transient) else { continue };
        let program = workspace.check(&snapshot, |_| Effort::Trust)?;
        let importers =
            snapshot.units().filter(|unit| unit.is_matched() && unit.imports().any(|it| it.path() == package));
        for file in importers.flat_map(|unit| program.package_of(unit).files()) {
            let specs = file.declarations().flat_map(|declaration| declaration.children()).filter(|spec| {
                matches!(spec.kind(), NodeKind::ImportSpec { path: Some(path), .. } if path.text().trim_matches(['"', '`']) == package)
            });
            places.extend(specs.map(|spec| (file.path().to_owned(), spec.span())));
        }
    }
    Ok(places)
}

/// The modules that lie inside another, are under no go.work, and have neither the cursor nor an open file.
fn modules_aside(cursor: &Cursor, workspace: &Workspace) -> BTreeSet<View> {
    let in_sight = workspace.documents().keys().chain([&cursor.path]);
    let in_use: BTreeSet<_> = in_sight.map(|path| dir_of(path)).filter_map(module_root).collect();
    let mut modules = workspace.modules();
    modules.retain(|view| {
        workspace.module_around(&view.dir).is_some() && !in_use.contains(&*view.dir) && !view.is_under_go_work()
    });
    modules
}
