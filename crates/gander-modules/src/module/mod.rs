//! Says which directory provides an import path.
//!
//! From Go 1.17 on, the `require` lines of the main module are its build list, and only the
//! modules that are really imported get looked at. Versions are selected across the whole module
//! graph only when that is not enough. Afterwards `consistency` decides whether go would have
//! wanted to change go.mod.
//!
//! See <https://go.dev/ref/mod>.

mod cache;
mod consistency;
mod dependency;
mod file;
mod main_modules;
mod requirements;
mod resolve;
mod selection;
mod syntax;
mod vendor;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

pub(crate) use consistency::Usage;
pub(crate) use requirements::module_line;
pub(crate) use resolve::Location;

use crate::environment::Build;
use crate::error::Stop;
use crate::memo::Memo;
use crate::source::Files;
use crate::{Error, GoVersion, Problem, ProblemKind, paths};
use cache::ModuleCache;
use dependency::{ModuleSource, Summary};
use file::{Dialect, ModuleFile};
use main_modules::MainModules;
use selection::BuildList;
use vendor::Vendor;

/// What a module without a `go` line is taken to say.
pub(crate) const DEFAULT_GO: GoVersion = GoVersion::language(16);

/// A module that provides packages.
#[derive(Debug)]
pub struct Module {
    pub path: String,
    /// The selected version, before any replacement. Empty for a main module.
    pub version: String,
    /// The directory of its root package, after any replacement.
    pub dir: PathBuf,
    /// Its `go` line.
    pub go: Option<GoVersion>,
    /// Whether it is the main module, or a member of the workspace.
    pub is_main: bool,
    /// Present if `dir` is in the module cache, where files never change: their hash, as in go.sum.
    pub hash: Option<String>,
    /// The paths of its `ignore` lines.
    pub(crate) ignored: Vec<String>,
}

impl Module {
    fn id(&self) -> ModuleVersion {
        ModuleVersion::new(&self.path, &self.version)
    }
}

pub(crate) fn workspace(build: &Build) -> Option<(PathBuf, Vec<PathBuf>)> {
    let main = MainModules::read(build).ok().filter(|main| main.work.is_some())?;
    Some((main.dir?, main.members.iter().map(|member| member.module.dir.clone()).collect()))
}

/// The version is empty for a main module, a directory, or a replacement of all versions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct ModuleVersion {
    path: String,
    version: String,
}

impl ModuleVersion {
    fn new(path: &str, version: &str) -> Self {
        Self { path: path.into(), version: version.into() }
    }
}

impl fmt::Display for ModuleVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.path, if self.version.is_empty() { "" } else { "@" }, self.version)
    }
}

/// The values of `-mod`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    ReadOnly,
    Vendor,
    /// Loads like `ReadOnly`; the caller has go mend a copy of go.mod if that fails.
    Update,
}

impl Mode {
    pub fn requested(build: &Build) -> Result<Option<Self>, Error> {
        match build.flags.mod_mode.as_deref() {
            None | Some("") => Ok(None),
            Some("readonly") => Ok(Some(Self::ReadOnly)),
            Some("vendor") => Ok(Some(Self::Vendor)),
            Some("mod") => Ok(Some(Self::Update)),
            Some(other) => {
                Err(Error::new(format!("-mod={other} not supported (can be '', 'mod', 'readonly', or 'vendor')")))
            }
        }
    }
}

/// Why an import path or a module leads to no directory.
#[derive(Clone)]
pub(crate) enum Failure {
    /// Nothing provides the package.
    NotFound(String),
    Refused(Problem),
    /// Go.sum lacks the hash of a module that may provide the package.
    MissingSum {
        package: String,
        module: String,
    },
    /// This module version has to be downloaded first.
    NotDownloaded(String),
    /// The package could be standard, but no Go is installed.
    NoToolchain,
}

impl Failure {
    pub fn import(message: String) -> Self {
        Self::Refused(Problem::new(ProblemKind::Import, message))
    }

    fn module(message: String) -> Self {
        Self::Refused(problem(message))
    }

    /// The problem of the package at `importer`, for which go has other advice than for a pattern.
    pub fn into_import_problem(self, importer: &str, module: Option<&Module>, is_test: bool) -> Problem {
        let (Self::MissingSum { package, .. }, Some(module)) = (&self, module) else { return self.into_problem() };
        let (flag, wanted) = (if is_test { "-t " } else { "" }, ModuleVersion::new(importer, &module.version));
        missing_sum(&format!("{package} (imported by {importer})"), &format!("go get {flag}{wanted}"))
    }

    pub fn into_problem(self) -> Problem {
        match self {
            Self::NotFound(message) => Problem::new(ProblemKind::Import, message),
            Self::Refused(problem) => problem,
            Self::MissingSum { package, module } => missing_sum(&package, &format!("go mod download {module}")),
            Self::NotDownloaded(module) => {
                problem(format!("{module} is not downloaded; to fetch it:\n\tgo mod download"))
            }
            Self::NoToolchain => Problem::new(ProblemKind::Import, "no Go installation was found"),
        }
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::NotFound(message) => Error::new(message).into(),
            Failure::Refused(_) | Failure::MissingSum { .. } => failure.into_problem().into(),
            Failure::NotDownloaded(module) => Self::NotDownloaded(module),
            Failure::NoToolchain => Error::no_toolchain("the standard library").into(),
        }
    }
}

fn problem(message: impl Into<String>) -> Problem {
    Problem::new(ProblemKind::Module, message)
}

fn missing_sum(package: &str, remedy: &str) -> Problem {
    problem(format!("missing go.sum entry for module providing package {package}; to add:\n\t{remedy}"))
}

/// The directories that the go.work at `path` lists, unless it is malformed.
pub(crate) fn workspace_members(files: &Files, path: &Path) -> Option<FxHashSet<PathBuf>> {
    let work = ModuleFile::parse(path, &files.read_text(path).ok()?, Dialect::Workspace, u32::MAX);
    let dir = path.parent().filter(|_| work.problems.is_empty())?;
    Some(work.uses.iter().map(|used| paths::absolute(dir, &*used.text)).collect())
}

/// The paths in the `ignore` lines of the go.mod in `dir`.
pub(crate) fn ignore_lines(files: &Files, dir: &Path) -> Vec<String> {
    let path = dir.join("go.mod");
    let text = files.read_text(&path).ok().filter(|text| text.contains("ignore")).unwrap_or_default();
    ModuleFile::parse(&path, &text, Dialect::Dependency, u32::MAX).ignored
}

/// The modules of one load.
pub(crate) struct Modules<'a> {
    build: &'a Build,
    main: MainModules,
    /// Present if dependencies come from a vendor directory.
    vendor: Option<Vendor>,
    cache: ModuleCache<'a>,
    summaries: Memo<ModuleVersion, Result<Arc<Summary>, Failure>>,
    /// `None` where go.sum has no entry for the module's files.
    trees: Memo<ModuleVersion, Result<Option<Arc<ModuleSource>>, Failure>>,
    dependencies: Memo<ModuleVersion, Result<Arc<Module>, Failure>>,
    selection: OnceLock<Result<BuildList, Failure>>,
    /// Whether go too would have selected versions, for `selection` may be filled ahead of need.
    needs_selection: AtomicBool,
}

impl<'a> Modules<'a> {
    pub fn new(build: &'a Build) -> Result<Self, Stop> {
        let mode = Mode::requested(build)?;
        let main = MainModules::read(build)?;
        if mode == Some(Mode::Update) && main.work.is_some() {
            let message = "-mod may only be set to readonly or vendor when in workspace mode, but it is set to \"mod\"";
            return Err(Error::new(format!("{message}; remove the flag, or set GOWORK=off")).into());
        }
        let vendor = Vendor::read(build, &main, mode)?;
        let cache = ModuleCache::new(build, &main);
        let (summaries, trees, dependencies, selection, needs_selection) = Default::default();
        let modules = Self { build, main, vendor, cache, summaries, trees, dependencies, selection, needs_selection };
        modules.prefetch_selection();
        if modules.selects_eagerly() {
            modules.selection()?;
        }
        Ok(modules)
    }

    pub fn main_modules(&self) -> impl Iterator<Item = &Arc<Module>> {
        self.main.members.iter().map(|member| &member.module)
    }

    /// The packages that `tool` lines name.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        self.main.members.iter().flat_map(|member| &member.file.tools).map(|tool| &*tool.text)
    }

    pub fn is_workspace(&self) -> bool {
        self.main.work.is_some()
    }

    /// The `go` line of go.work, or else of go.mod.
    pub fn go_version(&self) -> GoVersion {
        self.main.go
    }

    pub fn vendor_dir(&self) -> Option<&PathBuf> {
        self.vendor.as_ref().map(|vendor| &vendor.dir)
    }
}
