//! The directories in and below one, across modules: all but those that a wildcard skips, or that git ignores.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::git::IgnoreRules;
use crate::environment::{Settings, enclosing_module, working_directory};
use crate::graph::wildcard;
use crate::module::ignore_lines;
use crate::source::{Directory, Files};
use crate::{Config, Error, GoFlags, paths};

/// What can be known of the working directory without a toolchain, since each module may choose its own.
pub(super) struct Surroundings {
    pub dir: PathBuf,
    pub settings: Settings,
    pub flags: GoFlags,
    pub files: Files,
}

impl Surroundings {
    pub fn new(config: &Config) -> Result<Self, Error> {
        let dir = working_directory(&config.dir)?;
        let settings = Settings::new(config, &dir);
        let flags = config.flags.over(&settings.get("GOFLAGS"))?;
        let files = Files::new(config, &dir, flags.overlay.as_deref())?;
        Ok(Self { dir, settings, flags, files })
    }
}

/// The Go files in and below `dir`, whatever their module or platform, as absolute paths in a fixed order.
///
/// It skips what git ignores, and what a wildcard does other than nested modules: `testdata`, names that start with
/// `.` or `_`, links to directories, vendored packages, and what go.mod's `ignore` lines name.
pub fn go_files(config: &Config, dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let here = Surroundings::new(config)?;
    let tree = Tree::without_ignored(&here.files, &paths::absolute(&here.dir, dir));
    if let Some((dir, error)) = tree.unreadable.first() {
        return Err(Error::unreadable(dir, error));
    }
    let files = tree.visited.iter().flat_map(|(directory, git)| {
        let sources = directory.go_sources().filter(|source| source.is_regular && !source.is_hidden);
        sources.filter(|source| !git.as_ref().is_some_and(|git| git.ignores(&source.path, false)))
    });
    Ok(files.map(|source| source.path.to_path_buf()).collect())
}

/// The absolute directories of the modules that a run without patterns takes: the one around [`Config::dir`], and
/// those below it.
pub fn module_dirs(config: &Config) -> Result<Vec<PathBuf>, Error> {
    let here = Surroundings::new(config)?;
    let tree = Tree::without_ignored(&here.files, &here.dir);
    let nested = tree.modules().filter(|&module| module != here.dir);
    Ok(enclosing_module(&here.files, &here.dir).into_iter().chain(nested).map(Path::to_path_buf).collect())
}

#[derive(Default)]
pub(super) struct Tree {
    /// Each comes before those in it, with the rules for its entries.
    visited: Vec<(Arc<Directory>, Option<Arc<IgnoreRules>>)>,
    /// The directories that were left out for git's sake.
    pub ignored: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Arc<io::Error>)>,
}

/// A module's directory, and its `ignore` lines.
type IgnoreLines<'a> = (&'a Path, &'a [String]);

struct Walker<'a> {
    files: &'a Files,
    heeds_git: bool,
}

impl Tree {
    pub fn whole(files: &Files, top: &Path) -> Self {
        Walker { files, heeds_git: false }.walk(top)
    }

    pub fn without_ignored(files: &Files, top: &Path) -> Self {
        Walker { files, heeds_git: true }.walk(top)
    }

    pub fn directories(&self) -> impl Iterator<Item = &Directory> {
        self.visited.iter().map(|(directory, _)| &**directory)
    }

    pub fn modules(&self) -> impl Iterator<Item = &Path> {
        self.directories().filter(|directory| directory.has_go_mod).map(|directory| &*directory.path)
    }

    fn join(mut self, mut other: Self) -> Self {
        self.visited.append(&mut other.visited);
        self.ignored.append(&mut other.ignored);
        self.unreadable.append(&mut other.unreadable);
        self
    }
}

impl Walker<'_> {
    fn walk(&self, top: &Path) -> Tree {
        let module = enclosing_module(self.files, top).filter(|&module| module != top);
        let lines = module.map(|module| ignore_lines(self.files, module)).unwrap_or_default();
        let git = self.heeds_git.then(|| IgnoreRules::above(top)).flatten();
        rayon::scope(|_| self.visit(top, (module.unwrap_or(top), &lines), git))
    }

    fn visit(&self, dir: &Path, module: IgnoreLines<'_>, git: Option<Arc<IgnoreRules>>) -> Tree {
        let directory = match self.files.directory(dir) {
            Ok(directory) => directory,
            Err(error) => return Tree { unreadable: vec![(dir.into(), error)], ..Tree::default() },
        };
        let own_lines = directory.has_go_mod.then(|| ignore_lines(self.files, dir));
        let module = own_lines.as_deref().map_or(module, |lines| (dir, lines));
        let git =
            self.heeds_git.then(|| IgnoreRules::within(git, dir, directory.has_git, directory.has_gitignore)).flatten();

        // A package may be called vendor, but those below it are copies.
        let children = if dir.ends_with("vendor") && !directory.has_go_mod { &[] } else { &*directory.subdirectories };
        let visit_child = |child: PathBuf| match &git {
            _ if wildcard::is_ignored(module.1, module.0, &child) => Tree::default(),
            Some(git) if git.matches(&child, true) && (self.is_barren(&child) || git.ignores(&child, true)) => {
                Tree { ignored: vec![child], ..Tree::default() }
            }
            _ => self.visit(&child, module, git.clone()),
        };
        let children = children.par_iter().filter(|name| !wildcard::is_skipped(&name.to_string_lossy()));
        let below = children.map(|name| visit_child(dir.join(name))).reduce(Tree::default, Tree::join);
        Tree { visited: vec![(directory.clone(), git)], ..Tree::default() }.join(below)
    }

    /// Whether a directory plainly has no Go code, like most `bin`s. Git then need not be asked about it.
    fn is_barren(&self, dir: &Path) -> bool {
        let directory = self.files.directory(dir);
        directory.is_ok_and(|it| !it.has_go_files() && !it.has_go_mod && it.subdirectories.is_empty())
    }
}
