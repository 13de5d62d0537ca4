//! Follows imports from the roots, with one rayon job for each package.

use std::collections::BTreeMap;
use std::sync::Mutex;

use gander_syntax::Symbol;
use rayon::Scope;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Drafter, Importer, Role};
use super::patterns::MatchedPackage;
use super::table::{PackageTable, Slot};
use super::{ImportTarget, Package, PackageId, importing, select, wildcard};
use crate::environment::Build;
use crate::memo::{Memo, lock};
use crate::module::{Failure, Location, Modules, Usage};
use crate::paths::quoted;
use crate::{Error, Problem, ProblemKind};

pub(super) type Drafts = FxHashMap<PackageId, Draft>;

pub(super) struct Traversed {
    pub table: PackageTable,
    pub roots: Vec<PackageId>,
    pub drafts: Drafts,
    pub not_downloaded: Option<String>,
}

struct Traversal<'a> {
    build: &'a Build,
    modules: &'a Modules<'a>,
    table: PackageTable,
    /// Whether a trusted package may import one that is not.
    enters_trusted: bool,
    /// What an import path leads to, whoever imports it.
    importable: Memo<Symbol, Result<PackageId, Failure>>,
    drafts: Mutex<Drafts>,
    /// The failures that go beyond the package that met them, by import path.
    obstacles: Mutex<BTreeMap<String, Failure>>,
}

pub(super) fn traverse(build: &Build, modules: &Modules<'_>, roots: Vec<MatchedPackage>) -> Result<Traversed, Error> {
    let is_overlaid =
        build.toolchain.library().is_some_and(|library| build.files.overlay_below(library).next().is_some());
    let enters_trusted = is_overlaid || roots.iter().any(|root| root.location.is_std);
    let (table, importable, drafts, obstacles) = Default::default();
    let traversal = Traversal { build, modules, table, enters_trusted, importable, drafts, obstacles };

    let (mut ids, mut named) = (Vec::new(), FxHashSet::default());
    for MatchedPackage { import_path, location, named_files, is_literal } in roots {
        // The file of package unsafe is only documentation.
        let is_trusted = import_path == "unsafe";
        let named_files = named_files.map(Into::into);
        let slot = || Slot { named_files, is_matched: true, ..Slot::new(&import_path, location, is_trusted) };
        let (id, is_new) = traversal.table.intern(&import_path, slot);
        ids.extend(is_new.then_some(id));
        named.extend(is_literal.then_some(id));
    }
    rayon::scope(|scope| {
        for &id in &ids {
            traversal.spawn(scope, id, if named.contains(&id) { Role::Named } else { Role::Matched });
        }
    });

    let mut not_downloaded = None;
    for (path, failure) in std::mem::take(&mut *lock(&traversal.obstacles)) {
        match failure {
            Failure::NotDownloaded(module) => not_downloaded = not_downloaded.or(Some(module)),
            _ => return Err(Error::no_toolchain(&format!("importing {}", quoted(&path)))),
        }
    }
    let drafts = std::mem::take(&mut *lock(&traversal.drafts));
    Ok(Traversed { table: traversal.table, roots: ids, drafts, not_downloaded })
}

impl Traversal<'_> {
    fn spawn<'s>(&'s self, scope: &Scope<'s>, id: PackageId, role: Role) {
        scope.spawn(move |scope| {
            let slot = self.table.slot(id);
            let resolve = |written, importer| self.import(scope, id, written, importer).map(ImportTarget::Package);
            let is_indexed = self.modules.vendor_dir().is_none();
            let draft = Drafter { build: self.build, slot, role, is_indexed, resolve: &resolve }.draft();
            lock(&self.drafts).insert(id, draft);
        });
    }

    /// The package that `from` imports as `written`.
    fn import<'s>(
        &'s self,
        scope: &Scope<'s>,
        from: PackageId,
        written: Symbol,
        importer: Importer,
    ) -> Result<PackageId, Problem> {
        let slot = self.table.slot(from);
        let path = importing::actual_path(&slot.import_path, slot.location.is_std, written);
        // Its own tests may import a package that is a program, or that has only test files.
        if importer == Importer::Test && *path.as_str() == *slot.import_path {
            return Ok(from);
        }
        let id = self.importable.get(&path, || self.find(scope, path.as_str())).map_err(|failure| {
            failure.into_import_problem(&slot.import_path, slot.location.module.as_deref(), importer == Importer::Test)
        })?;
        importing::check_visible(self.modules, slot, written.as_str(), self.table.slot(id))
            .map_err(|message| Problem::new(ProblemKind::Import, message))?;
        Ok(id)
    }

    fn find<'s>(&'s self, scope: &Scope<'s>, path: &str) -> Result<PackageId, Failure> {
        let root = self.table.get(path).filter(|root| root.named_files.is_none());
        let location = root.map_or_else(|| self.modules.resolve(path), |root| Ok(root.location.clone()));
        if let Err(failure @ (Failure::NotDownloaded(_) | Failure::NoToolchain)) = &location {
            lock(&self.obstacles).insert(path.into(), failure.clone());
        }
        let location = location?;
        let files = &self.build.files;
        if let Ok(directory) = files.directory(&location.dir) {
            match select::first_name(self.build, &directory, false) {
                None => return Err(Failure::import(select::why_empty(self.build, &directory))),
                Some("main") => {
                    return Err(Failure::import(format!(
                        "import {} is a program, not an importable package",
                        quoted(path)
                    )));
                }
                Some(_) if matches!(path, "main" | "go" | "type" | "builtin") => {
                    return Err(Failure::import(format!("cannot import {}: the path is reserved", quoted(path))));
                }
                Some(_) => {}
            }
        }
        // What a wildcard skips, such as go/doc/testdata, is no part of the standard library, and may be broken.
        let is_trusted =
            location.is_std && !path.split('/').any(wildcard::is_skipped) && !files.has_overlay_in(&location.dir);
        let (id, is_new) = self.table.intern(path, || Slot::new(path, location, is_trusted));
        if is_new && (!is_trusted || self.enters_trusted) {
            self.spawn(scope, id, Role::Dependency);
        }
        Ok(id)
    }
}

/// Reads a trusted package. Its imports are known to be sound, so they get ids and nothing more.
pub(super) fn trusted_package(build: &Build, table: &PackageTable, slot: &Slot) -> Package {
    let resolve = |written, _| {
        let Some(library) = build.toolchain.library() else { return Ok(ImportTarget::Failed) };
        let path = importing::actual_path(&slot.import_path, true, written).as_str();
        Ok(ImportTarget::Package(table.intern(path, || Slot::new(path, Location::standard(library, path), true)).0))
    };
    Drafter { build, slot, role: Role::Dependency, is_indexed: false, resolve: &resolve }.draft().plain.package
}

/// The dependencies that go.mod has to account for, sorted by path: those that provide a root,
/// and those that the main modules' own packages lead to.
pub(super) fn used_modules<'a>(drafts: &'a Drafts, roots: &[PackageId]) -> Vec<Usage<'a>> {
    let module_of = |id| drafts.get(&id).and_then(|draft: &'a Draft| draft.plain.package.module.as_deref());
    let is_own = |id| {
        module_of(id)
            .map_or(&*drafts[&id].plain.package.import_path == importing::NAMED_FILES_PATH, |module| module.is_main)
    };
    let mut used: BTreeMap<&str, Usage<'a>> = BTreeMap::new();
    let mut record = |id, is_direct| {
        if let Some(module) = module_of(id).filter(|module| !module.is_main) {
            used.entry(&module.path).or_insert(Usage { module, is_direct }).is_direct |= is_direct;
        }
    };
    roots.iter().for_each(|&root| record(root, false));

    let mut pending: Vec<_> = drafts.keys().copied().filter(|&id| is_own(id)).collect();
    let mut seen: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(id) = pending.pop() {
        let (Draft { plain, with_tests, external_test }, is_own) = (&drafts[&id], is_own(id));
        let tests = with_tests.as_deref().into_iter().chain(external_test.as_deref()).filter(|_| is_own);
        for (part, is_direct) in tests.map(|part| (part, false)).chain([(plain, is_own)]) {
            for imported in part.package.imports.packages() {
                let is_new = module_of(imported).is_some() && seen.insert(imported);
                if is_new || is_direct {
                    record(imported, is_direct);
                }
                pending.extend(is_new.then_some(imported));
            }
        }
    }
    used.into_values().collect()
}
