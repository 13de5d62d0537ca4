//! The packages that a file could import, whether or not anything imports them yet.
//!
//! Completion asks at each key, so unlike [`Chooser`](crate::imports::Chooser) this opens no file and keeps only paths.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Snapshot, Unit, Variant};
use crate::imports::assumed_name;

/// Some modules have tens of thousands of packages. Only this many directories of each are listed, from the top.
const DIRECTORIES_PER_MODULE: usize = 200;

/// A package that can be imported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Importable {
    pub path: Arc<str>,
    /// For a package that has not been loaded, this is told from its path.
    pub name: Arc<str>,
}

impl Snapshot {
    /// Those that `is_wanted` picks, and that `from` can import. The likeliest come first: what its other files
    /// import, then the standard library, what is loaded, and the rest of the required modules.
    pub fn importable(&self, from: Unit<'_>, is_wanted: impl Fn(&Importable) -> bool) -> Vec<Importable> {
        let of_unit = |unit: Unit| {
            let package = self.graph.package(unit.id);
            Importable { path: package.import_path.clone(), name: package.name.clone() }
        };
        let loaded = self.units().filter(|unit| unit.variant() == Variant::Plain && unit.files().next().is_some());
        let mut found: Vec<_> = from.imports().map(of_unit).filter(&is_wanted).collect();
        if let Some(goroot) = self.toolchain().root() {
            found.extend(listing("", &goroot.join("src"), usize::MAX).iter().filter(|it| is_wanted(it)).cloned());
        }
        let loaded: Vec<_> = loaded.filter(|&unit| is_wanted(&of_unit(unit))).collect();
        let importers = if loaded.is_empty() { Vec::new() } else { self.importers(&from.twins(self)) };
        let mut seen: FxHashSet<Arc<str>> = importers.iter().chain([&from]).map(|&unit| of_unit(unit).path).collect();
        found.extend(loaded.into_iter().map(of_unit));
        for (path, dir) in self.graph.required_modules() {
            found.extend(listing(path, dir, DIRECTORIES_PER_MODULE).iter().filter(|it| is_wanted(it)).cloned());
        }
        found.retain(|it| !matches!(&*it.name, "" | "main") && from.can_see(&it.path) && seen.insert(it.path.clone()));
        found
    }
}

impl<'s> Unit<'s> {
    /// Whether the go command would accept an import of `other` here.
    pub fn can_import(self, other: Unit<'_>) -> bool {
        let (mut pending, mut seen) = (vec![other], FxHashSet::default());
        while let Some(unit) = pending.pop() {
            if unit.path() == self.path() {
                return false;
            }
            pending.extend(unit.imports().filter(|&import| (self.is_std() || !import.is_std()) && seen.insert(import)));
        }
        other.name() != "main" && self.can_see(other.path())
    }

    /// See <https://pkg.go.dev/cmd/go#hdr-Internal_packages>.
    fn can_see(self, path: &str) -> bool {
        let enclosed = format!("/{path}/");
        let is_within = |owner: &str| match owner {
            "" => self.is_std(),
            _ => format!("/{}/", self.path().trim_end_matches("_test")).starts_with(&format!("{owner}/")),
        };
        !enclosed.starts_with("/vendor/")
            && enclosed.rsplit_once("/internal/").is_none_or(|(owner, _)| is_within(owner))
    }

    /// Itself, and the same package with or without its tests.
    fn twins(self, snapshot: &'s Snapshot) -> Vec<Unit<'s>> {
        snapshot.units().filter(|unit| unit.path() == self.path()).collect()
    }
}

/// The packages in and below a directory that does not change, the shallowest first. `root` is its import path.
fn listing(root: &str, dir: &Path, limit: usize) -> Arc<[Importable]> {
    static KNOWN: LazyLock<Mutex<FxHashMap<PathBuf, Arc<[Importable]>>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(dir.into()).or_insert_with(|| list(root, dir, limit)).clone()
}

fn list(root: &str, dir: &Path, limit: usize) -> Arc<[Importable]> {
    let (mut found, mut pending) = (Vec::new(), VecDeque::from([(root.to_owned(), dir.to_owned())]));
    for _ in 0..limit {
        let Some((path, dir)) = pending.pop_front() else { break };
        let entries = std::fs::read_dir(&dir).into_iter().flatten().flatten();
        let entries =
            entries.filter_map(|it| Some((it.file_name().into_string().ok()?, it.file_type().ok()?.is_dir())));
        let mut entries: Vec<_> = entries.filter(|(name, _)| !name.starts_with(['.', '_'])).collect();
        entries.sort();
        if path != root && entries.iter().any(|(name, _)| name == "go.mod") {
            continue;
        }
        if entries.iter().any(|(name, _)| name.ends_with(".go") && !name.ends_with("_test.go")) {
            found.push(Importable { name: assumed_name(&path).into(), path: path.as_str().into() });
        }
        let is_private = |name: &str| matches!(name, "internal" | "testdata" | "vendor" | "cmd" | "builtin");
        for (name, _) in entries.iter().filter(|(name, is_dir)| *is_dir && !is_private(name)) {
            pending.push_back((format!("{path}/{name}").trim_start_matches('/').into(), dir.join(name)));
        }
    }
    found.into()
}
