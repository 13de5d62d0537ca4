//! The Go files and module files in the workspace's folders.
//!
//! Many clients watch no files, and those that do miss changes. So a notice from the client is only
//! a reason to look: what changed is found by comparing sizes and times.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Far more than any repository has. It keeps a home directory from being searched to its end.
const MAX_DIRECTORIES: usize = 100_000;

#[derive(Default)]
pub struct Disk {
    pub folders: Vec<PathBuf>,
    files: BTreeMap<PathBuf, Stamp>,
    /// Whether the last scan stopped at the limit.
    pub is_partial: bool,
}

type Stamp = (u64, Option<SystemTime>);

impl Disk {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// Returns the files that were created, changed or removed since the last scan.
    pub fn scan(&mut self) -> Vec<PathBuf> {
        let (mut found, mut pending) = (Vec::new(), self.folders.clone());
        for _ in 0..MAX_DIRECTORIES {
            let Some(dir) = pending.pop() else { break };
            read_directory(&dir, &mut found, &mut pending);
        }
        self.is_partial = !pending.is_empty();
        let before = std::mem::replace(&mut self.files, found.into_iter().collect());
        let changed = self.files.iter().filter(|&(path, stamp)| before.get(path) != Some(stamp)).map(|(path, _)| path);
        changed.chain(before.keys().filter(|path| !self.has(path))).cloned().collect()
    }
}

fn read_directory(dir: &Path, found: &mut Vec<(PathBuf, Stamp)>, pending: &mut Vec<PathBuf>) {
    let mut add = |path: PathBuf| {
        let stamp = |data: Metadata| (data.len(), data.modified().ok());
        found.extend(fs::metadata(&path).ok().filter(Metadata::is_file).map(|data| (path, stamp(data))));
    };
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let is_dir = entry.file_type().is_ok_and(|kind| kind.is_dir());
        match &*entry.file_name().to_string_lossy() {
            name if name.starts_with(['.', '_']) => {}
            "testdata" | "node_modules" => {}
            "vendor" if entry.path().join("modules.txt").exists() => add(entry.path().join("modules.txt")),
            _ if is_dir => pending.push(entry.path()),
            "go.mod" | "go.sum" | "go.work" => add(entry.path()),
            name if name.ends_with(".go") => add(entry.path()),
            _ => {}
        }
    }
}

pub fn is_go(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "go")
}

pub fn is_test(path: &Path) -> bool {
    path.to_string_lossy().ends_with("_test.go")
}

pub fn dir_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The nearest directory with a go.mod, from `dir` upwards.
pub fn module_root(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|dir| dir.join("go.mod").is_file())
}
