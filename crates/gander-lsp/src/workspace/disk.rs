//! The source files and module files that the workspace's packages are built from.
//!
//! Many clients watch no files, and those that do miss changes. So what changed is found by comparing
//! sizes and times. A write can keep both, so a file that the client names counts as changed too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use gander::Config;

use super::{Extent, View};

/// Far more than any repository has. It keeps a home directory from being searched to its end.
const MAX_DIRECTORIES: usize = 100_000;

/// Those of `go help filetype`.
pub const SOURCE_EXTENSIONS: &str = "go,s,S,sx,c,cc,cpp,cxx,m,h,hh,hpp,hxx,f,F,for,f90,swig,swigcxx,syso";
pub const MODULE_FILES: &str = "go.mod,go.sum,go.work,go.work.sum,modules.txt";

/// What one scan of the folders found.
#[derive(Default)]
pub struct Disk {
    folders: Vec<PathBuf>,
    files: Stamps,
    /// Directories that cannot be listed, and pipes or devices that are named like source files.
    pub unreadable: BTreeSet<PathBuf>,
    /// By the directory of each module.
    pub views: BTreeMap<PathBuf, View>,
    /// Whether the scan stopped at the limit.
    pub is_partial: bool,
}

/// Files and single directories that a build reads, but that a walk of the folders does not reach.
#[derive(Default)]
pub struct Outlying(BTreeMap<PathBuf, Stamps>);

/// The size of each file, and when it was written.
type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

impl Disk {
    pub fn scan(folders: Vec<PathBuf>) -> Disk {
        let (mut found, mut pending, mut unreadable) = (Vec::new(), folders.clone(), BTreeSet::new());
        for _ in 0..MAX_DIRECTORIES {
            let Some(dir) = pending.pop() else { break };
            let is_denied = |error: io::Error| error.kind() != io::ErrorKind::NotFound;
            if read_directory(&dir, &mut found, &mut pending).is_err_and(is_denied) && !folders.contains(&dir) {
                unreadable.insert(dir);
            }
        }
        let files = stamps(found, &mut unreadable);
        Disk { folders, files, unreadable, views: BTreeMap::new(), is_partial: !pending.is_empty() }
    }

    /// The files that were created, changed or removed, and those at or below what is said to be `written`.
    pub fn changes_since(&self, before: &Disk, written: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        differences(&before.files, &self.files, written)
    }

    /// The modules of a go.work share one view, since each view loads all that its modules import.
    pub fn group_modules(&self, config: impl Fn(&Path) -> Config) -> BTreeMap<PathBuf, View> {
        let mut workspaces = BTreeMap::new();
        let view = |module: &Path| {
            let nearest = module.ancestors().find(|dir| dir.join("go.work").is_file());
            let workspace = workspaces.entry(nearest.map(Path::to_owned)).or_insert_with(|| {
                let (dir, members) = config(nearest?).workspace()?;
                Some((dir, BTreeSet::from_iter(members)))
            });
            let listing =
                workspace.as_ref().filter(|(dir, members)| members.contains(module) && module.starts_with(dir));
            let view = View::new(listing.map_or(module, |(dir, _)| dir), Extent::Module);
            (module.to_owned(), View { is_go_work: listing.is_some(), ..view })
        };
        self.files().filter(|path| path.ends_with("go.mod")).map(dir_of).map(view).collect()
    }

    /// The directories of the modules that a view of a go.work is about.
    pub fn members(&self, view: &View) -> Vec<&Path> {
        let members = self.views.iter().filter(|(_, it)| it.is_go_work && it.dir == view.dir);
        if view.is_go_work { members.map(|(dir, _)| &**dir).collect() } else { Vec::new() }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    pub fn has_below(&self, dir: &Path) -> bool {
        at_or_below(&self.files, dir).any(|file| file != dir)
    }

    /// Whether the path is in one of the folders.
    pub fn covers(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }
}

impl Outlying {
    /// Makes later scans cover each file, or the files of each directory.
    pub fn follow(&mut self, paths: BTreeSet<PathBuf>) {
        paths.into_iter().for_each(|path| _ = self.0.entry(path).or_insert_with_key(|path| stamps_at(path)));
    }

    /// As [`Disk::changes_since`], since the last update.
    pub fn update(&mut self, written: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let update = |(path, known): (&PathBuf, &mut Stamps)| {
            differences(&std::mem::replace(known, stamps_at(path)), known, written)
        };
        self.0.iter_mut().flat_map(update).collect()
    }
}

fn read_directory(dir: &Path, found: &mut Vec<PathBuf>, pending: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(dir)?.flatten() {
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
    Ok(())
}

/// The source files and module files of one directory.
pub fn sources_in(dir: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    _ = read_directory(dir, &mut found, &mut Vec::new());
    found
}

/// Refuses a pipe, where opening could wait for ever.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("not a regular file")) }
}

fn stamps_at(path: &Path) -> Stamps {
    stamps([vec![path.to_owned()], sources_in(path)].concat(), &mut BTreeSet::new())
}

fn stamps(paths: Vec<PathBuf>, special: &mut BTreeSet<PathBuf>) -> Stamps {
    let stamp = |path: PathBuf| {
        let data = fs::metadata(&path).ok().filter(|data| !data.is_dir())?;
        if !data.is_file() {
            special.insert(path);
            return None;
        }
        Some((path, (data.len(), data.modified().ok())))
    };
    paths.into_iter().filter_map(stamp).collect()
}

fn at_or_below<'a>(stamps: &'a Stamps, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
    stamps.range(path.to_owned()..).map(|(file, _)| file).take_while(move |file| file.starts_with(path))
}

fn differences(before: &Stamps, now: &Stamps, written: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let mut changed: Vec<_> = written.iter().flat_map(|path| at_or_below(now, path)).cloned().collect();
    if before != now {
        changed
            .extend(now.iter().filter(|&(path, stamp)| before.get(path) != Some(stamp)).map(|(path, _)| path.clone()));
        changed.extend(before.keys().filter(|&path| !now.contains_key(path)).cloned());
    }
    changed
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
