//! Chooses the packages to record for a question about the whole workspace.
//!
//! No index is kept. A search of the text finds the few directories that can have a name, and only
//! those are checked, by a program that is dropped with the answer.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gander::{Effort, Object, ObjectKind, Program, Snapshot, Unit, Variant};

use super::Cursor;
use crate::protocol::Result;
use crate::text::has_word;
use crate::workspace::{View, Workspace, dir_of};

/// The directories to record in each view.
pub type Plan = BTreeMap<View, BTreeSet<PathBuf>>;

/// How far from its declaration an object can be named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    File,
    Directory,
    Anywhere,
}

impl Reach {
    pub fn of(object: Object<'_>) -> Reach {
        let is_member = matches!(object.kind(), ObjectKind::Field | ObjectKind::Method);
        match object.path() {
            None => Reach::Anywhere,
            Some(_) if !is_member && !object.is_package_level() => Reach::File,
            Some(_) if object.is_exported() => Reach::Anywhere,
            Some(_) => Reach::Directory,
        }
    }

    /// Whether code at `path` could name what the file `origin` names.
    pub fn covers(self, path: &Path, origin: &Path) -> bool {
        match self {
            Reach::File => path == origin,
            Reach::Directory => dir_of(path) == dir_of(origin),
            Reach::Anywhere => true,
        }
    }
}

/// The user's files from which an object could be named, and the file of the cursor.
pub fn files_in_reach(reach: Reach, cursor: &Cursor, workspace: &Workspace) -> Result<BTreeSet<PathBuf>> {
    let mut files = if reach == Reach::File { BTreeSet::new() } else { workspace.own_files()? };
    files.retain(|path| reach.covers(path, &cursor.path));
    files.insert(cursor.path.clone());
    Ok(files)
}

pub fn mentions(path: &Path, word: &str, workspace: &Workspace) -> bool {
    workspace.read(path).is_ok_and(|text| has_word(&text, word))
}

/// Covers the files that their modules build, and those that are open.
pub fn plan_for_this_platform(
    files: impl IntoIterator<Item = PathBuf>,
    cursor: &Cursor,
    workspace: &Workspace,
) -> Plan {
    let mut plan = Plan::new();
    for path in files {
        let module = workspace.module_around(&path);
        let is_in_sight = path == cursor.path || workspace.documents().contains_key(&path) || module.is_none();
        if let Some(view) = if is_in_sight { workspace.home(&path).ok() } else { module } {
            plan.entry(view).or_default().insert(dir_of(&path).into());
        }
    }
    plan
}

/// Records each file of `dirs` once. The packages that `also` picks are checked, and the rest are trusted.
pub fn record<'s>(
    snapshot: &'s Snapshot,
    dirs: &BTreeSet<PathBuf>,
    also: impl Fn(Unit<'s>) -> bool + Sync,
    workspace: &Workspace,
) -> Result<Program> {
    let with_tests = snapshot.units().filter(|unit| unit.variant() == Variant::WithTests);
    let with_tests: BTreeSet<_> = with_tests.map(Unit::dir).collect();
    workspace.check(snapshot, |unit| match unit.variant() {
        Variant::Plain if with_tests.contains(unit.dir()) => Effort::Trust,
        _ if dirs.contains(unit.dir()) => Effort::Record,
        _ if also(unit) => Effort::Check,
        _ => Effort::Trust,
    })
}

/// Visits a program for each view that can be loaded.
pub fn each_program(plan: &Plan, workspace: &Workspace, mut visit: impl FnMut(&Program, &Snapshot)) -> Result<()> {
    for (view, dirs) in plan {
        if let Ok(snapshot) = workspace.snapshot(view).map(Snapshot::transient) {
            visit(&record(&snapshot, dirs, |_| false, workspace)?, &snapshot);
        }
    }
    Ok(())
}
