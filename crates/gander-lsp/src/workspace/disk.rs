//! The source files and module files that the workspace's packages are built from.
//!
//! Many clients watch no files, and those that do miss changes. So what changed is found by comparing
//! sizes and times. A write can keep both, so a file that the client names counts as changed too.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Far more than any repository has. It keeps a home directory from being searched to its end.
const MAX_DIRECTORIES: usize = 100_000;

/// Those of `go help filetype`.
pub const SOURCE_EXTENSIONS: &str = "go,s,S,sx,c,cc,cpp,cxx,m,h,hh,hpp,hxx,f,F,for,f90,swig,swigcxx,syso";
pub const MODULE_FILES: &str = "go.mod,go.sum,go.work,go.work.sum,modules.txt";

#[derive(Default)]
pub struct Disk {
    pub folders: Vec<PathBuf>,
    files: Stamps,
    /// Files and single directories that a build reads, but that a walk of the folders does not reach.
    outlying: BTreeMap<PathBuf, Stamps>,
    /// Whether the last scan stopped at the limit.
    pub is_partial: bool,
}

/// The size of each file, and when it was written.
type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;
/// Unlike that of any file.
const NO_STAMP: (u64, Option<SystemTime>) = (u64::MAX, None);

impl Disk {
    /// Those in the folders.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// Makes later scans cover a file, or the files of one directory.
    pub fn follow(&mut self, path: PathBuf) {
        self.outlying.entry(path).or_insert_with_key(|path| stamps_at(path));
    }

    /// Makes the next scan report the file at `path`, or those below it, if it knows them.
    pub fn doubt(&mut self, path: &Path) {
        for stamps in self.outlying.values_mut().chain([&mut self.files]) {
            let below = stamps.range_mut(path.to_owned()..).take_while(|(file, _)| file.starts_with(path));
            below.for_each(|(_, stamp)| *stamp = NO_STAMP);
        }
    }

    /// Returns the files that were created, changed or removed since the last scan.
    pub fn scan(&mut self) -> Vec<PathBuf> {
        let (mut found, mut pending) = (Vec::new(), self.folders.clone());
        for _ in 0..MAX_DIRECTORIES {
            let Some(dir) = pending.pop() else { break };
            read_directory(&dir, &mut found, &mut pending);
        }
        self.is_partial = !pending.is_empty();
        let mut changed = update(&mut self.files, stamps(found));
        changed.extend(self.outlying.iter_mut().flat_map(|(path, known)| update(known, stamps_at(path))));
        changed
    }
}

fn read_directory(dir: &Path, found: &mut Vec<PathBuf>, pending: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let path = entry.path();
        match &*entry.file_name().to_string_lossy() {
            name if name.starts_with(['.', '_']) => {}
            "testdata" | "node_modules" => {}
            "vendor" if path.join("modules.txt").exists() => found.push(path.join("modules.txt")),
            _ if entry.file_type().is_ok_and(|kind| kind.is_dir()) => pending.push(path),
            _ if is_source(&path) || is_module_file(&path) => found.push(path),
            _ => {}
        }
    }
}

/// The source files and module files of one directory.
pub fn sources_in(dir: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    read_directory(dir, &mut found, &mut Vec::new());
    found
}

fn stamps_at(path: &Path) -> Stamps {
    stamps([vec![path.to_owned()], sources_in(path)].concat())
}

fn stamps(paths: Vec<PathBuf>) -> Stamps {
    let stamp = |path: PathBuf| {
        let data = fs::metadata(&path).ok().filter(Metadata::is_file)?;
        Some((path, (data.len(), data.modified().ok())))
    };
    paths.into_iter().filter_map(stamp).collect()
}

/// Returns the files that differ.
fn update(known: &mut Stamps, now: Stamps) -> Vec<PathBuf> {
    let before = std::mem::replace(known, now);
    if before == *known {
        return Vec::new();
    }
    let changed = known.iter().filter(|&(path, stamp)| before.get(path) != Some(stamp)).map(|(path, _)| path);
    changed.chain(before.keys().filter(|&path| !known.contains_key(path))).cloned().collect()
}

pub fn is_go(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "go")
}

/// Whether it could be part of a package, in any language.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.split(',').any(|known| extension == known))
}

pub fn is_module_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| MODULE_FILES.split(',').any(|known| name == known))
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
