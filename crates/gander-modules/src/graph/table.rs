//! Gives packages their ids, before they are read.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::importing::Restrictions;
use super::{Package, PackageId};
use crate::memo::lock;
use crate::module::Location;
use crate::paths::{self, quoted};
use crate::{Problem, ProblemKind};

#[derive(Default)]
pub(super) struct PackageTable {
    slots: boxcar::Vec<Slot>,
    /// The plain packages.
    ids: Mutex<FxHashMap<Arc<str>, PackageId>>,
}

pub(super) struct Slot {
    pub import_path: Arc<str>,
    pub restrictions: Restrictions,
    pub location: Location,
    /// Present if the package is made of files named on the command line.
    pub named_files: Option<Arc<[PathBuf]>>,
    pub is_trusted: bool,
    /// Whether a pattern names it, or the package of which it is a variant.
    pub is_matched: bool,
    /// For an intermediate copy, its plain package and the tested one.
    pub copy_of: Option<(PackageId, PackageId)>,
    pub package: OnceLock<Package>,
}

impl Slot {
    pub fn new(import_path: &str, location: Location, is_trusted: bool) -> Self {
        Self {
            import_path: import_path.into(),
            restrictions: Restrictions::of(import_path),
            location,
            named_files: None,
            is_trusted,
            is_matched: false,
            copy_of: None,
            package: OnceLock::new(),
        }
    }
}

impl PackageTable {
    pub fn slot(&self, id: PackageId) -> &Slot {
        &self.slots[id.index()]
    }

    /// A package that is read already.
    pub fn package(&self, id: PackageId) -> &Package {
        self.slot(id).package.get().expect("the traversal has read it")
    }

    pub fn len(&self) -> usize {
        self.slots.count()
    }

    /// The plain package at `import_path`, if it has an id yet.
    pub fn get(&self, import_path: &str) -> Option<&Slot> {
        lock(&self.ids).get(import_path).map(|&id| self.slot(id))
    }

    /// The id of the plain package at `import_path`, and whether it is new.
    pub fn intern(&self, import_path: &str, slot: impl FnOnce() -> Slot) -> (PackageId, bool) {
        let mut ids = lock(&self.ids);
        if let Some(&id) = ids.get(import_path) {
            return (id, false);
        }
        let id = self.push(slot());
        ids.insert(self.slot(id).import_path.clone(), id);
        (id, true)
    }

    /// Adds a test variant of `plain`.
    pub fn add_variant(&self, plain: PackageId, package: Package) -> PackageId {
        self.push(Slot { import_path: package.import_path.clone(), package: package.into(), ..self.like(plain) })
    }

    /// Adds an intermediate copy, which is still to be made.
    pub fn add_copy(&self, plain: PackageId, tested: PackageId) -> PackageId {
        self.push(Slot { copy_of: Some((plain, tested)), ..self.like(plain) })
    }

    fn like(&self, plain: PackageId) -> Slot {
        let Slot { import_path, restrictions, location, named_files, is_trusted, is_matched, .. } = self.slot(plain);
        Slot {
            import_path: import_path.clone(),
            restrictions: *restrictions,
            location: location.clone(),
            named_files: named_files.clone(),
            is_trusted: *is_trusted,
            is_matched: *is_matched,
            copy_of: None,
            package: OnceLock::new(),
        }
    }

    fn push(&self, slot: Slot) -> PackageId {
        PackageId(self.slots.push(slot) as u32)
    }

    /// Go refuses import paths that some file systems could not tell apart.
    pub fn case_collision(&self) -> Option<Problem> {
        let ids = lock(&self.ids);
        let (one, other) = paths::case_collision(ids.keys().map(|path| &**path))?;
        let message = format!("case-insensitive import collision: {} and {}", quoted(one), quoted(other));
        Some(Problem::new(ProblemKind::Package, message))
    }
}
