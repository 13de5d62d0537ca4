//! Checked packages, and the handles through which callers see them.
//!
//! The checker keys its facts by span and drops its trees, so a file is parsed in full, and its facts
//! are sorted, only when somebody asks about it. Packages that were not recorded are read on demand.

mod comments;
mod facts;
mod file;
mod init_order;
mod node;
mod node_kind;
mod object;
mod package;
mod scope;
mod ty;
mod type_kind;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use facts::{Equation, EquationSource, Expression, Instance, Selection};
pub use file::File;
use file::Source;
use gander_modules::{Config, Error};
use gander_syntax::Options;
use gander_types::{Model, PackageId, ParsedFile};
pub use init_order::{Dependency, Initializer};
pub use node::{Node, Walk};
pub use node_kind::NodeKind;
pub use object::{Object, ObjectKey, ObjectKind};
use package::Contents;
pub use package::Package;
use rustc_hash::{FxHashMap, FxHashSet};
pub use ty::{Member, Type, TypeSet};
pub use type_kind::{Field, Signature, Term, TypeKind};

use crate::engine::{Effort, Engine};
use crate::{Diagnostic, Fault, Unit, Verdict};

/// Checked packages, with everything that the checker learned about them.
pub struct Program {
    engine: Engine,
    verdict: Verdict,
    recorded: Vec<PackageId>,
    /// It only grows, so that handles can borrow from it.
    contents: boxcar::Vec<Contents>,
    contents_by_package: Mutex<FxHashMap<PackageId, usize>>,
    /// Files that were only parsed.
    loose: boxcar::Vec<Source>,
}

impl Program {
    /// Checks and records the packages that `patterns` name. Their dependencies are taken to be valid.
    ///
    /// Errors in the code are no failure: see [`Self::diagnostics`].
    pub fn load(config: &Config, patterns: &[impl AsRef<str>]) -> Result<Program, Error> {
        let engine = Engine::load(config, patterns)?;
        let matched: FxHashSet<_> = engine.graph.roots().iter().copied().collect();
        Program::run(engine, &|id| if matched.contains(&id) { Effort::Record } else { Effort::Trust })
    }

    /// Checks files that are not on disk, given as relative paths with their text.
    ///
    /// Unless a `go.mod` is among them, they form the module `example`, in the language of the installed Go.
    pub fn from_sources<P, T>(sources: impl IntoIterator<Item = (P, T)>) -> Result<Program, Error>
    where
        P: AsRef<Path>,
        T: AsRef<[u8]>,
    {
        // The loader wants a working directory that exists. It stays empty.
        let dir = tempfile::tempdir().map_err(|error| Error::unreadable(&std::env::temp_dir(), &error))?;
        let mut config = Config { download: false, ..Config::new(dir.path()) };
        config.env = vec![("GOFLAGS".into(), "".into()), ("GOWORK".into(), "off".into())];
        config.overlay = sources.into_iter().map(|(path, text)| (path.as_ref().into(), text.as_ref().into())).collect();
        if !config.overlay.iter().any(|(path, _)| path == Path::new("go.mod")) {
            let minor = config.toolchain()?.version().minor();
            config.overlay.push(("go.mod".into(), format!("module example\ngo 1.{minor}\n").as_bytes().into()));
        }
        Program::load(&config, &["./..."])
    }

    pub(crate) fn run(
        engine: Engine,
        plan: &(dyn Fn(gander_modules::PackageId) -> Effort + Sync),
    ) -> Result<Program, Error> {
        let (verdict, recorded) = engine.run(plan, &crate::Options::default())?;
        let ids: Vec<_> = recorded.iter().map(|package| engine.package_id(package.id)).collect();
        let contents = recorded.into_iter().map(Contents::recorded).collect();
        let contents_by_package = Mutex::new(ids.iter().copied().zip(0..).collect());
        Ok(Program { engine, verdict, recorded: ids, contents, contents_by_package, loose: boxcar::Vec::new() })
    }

    /// The errors in the packages that were checked, each once, ordered by file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.verdict.diagnostics
    }

    /// Packages that are unchecked, because gander itself failed.
    pub fn faults(&self) -> &[Fault] {
        &self.verdict.faults
    }

    /// Remarks that are no errors, such as a pattern matching nothing.
    pub fn warnings(&self) -> &[String] {
        &self.verdict.warnings
    }

    /// The recorded packages, each after those that it imports. One with tests comes in up to three
    /// [`Variant`](crate::Variant)s, unless [`Config::tests`] is off.
    pub fn packages(&self) -> impl Iterator<Item = Package<'_>> {
        self.recorded.iter().map(|&id| Package { program: self, id })
    }

    /// The package with this import path, without its tests. It may be a dependency.
    pub fn package(&self, path: &str) -> Option<Package<'_>> {
        if path == "unsafe" {
            return Some(Package { program: self, id: PackageId::UNSAFE });
        }
        Unit::find(&self.engine.graph, path).map(|unit| self.package_of(unit))
    }

    /// The package for a unit of the [`Snapshot`](crate::Snapshot) that made this program.
    pub fn package_of(&self, unit: Unit<'_>) -> Package<'_> {
        assert!(std::ptr::eq(unit.graph, Arc::as_ptr(&self.engine.graph)), "the unit is from another snapshot");
        Package { program: self, id: self.engine.package_id(unit.id) }
    }

    /// The predeclared names, as a package with an empty path.
    pub fn universe(&self) -> Package<'_> {
        Package { program: self, id: PackageId::UNIVERSE }
    }

    /// Each file of the recorded packages once: where there is a choice, as part of the package without its tests.
    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        let mut seen = FxHashSet::default();
        let (plain, tests): (Vec<_>, _) = self.packages().partition(|package| !package.is_test());
        plain.into_iter().chain(tests).flat_map(Package::files).filter(move |file| seen.insert(file.path()))
    }

    /// The recorded file at `path`, as [`Self::files`] has it. A relative path starts at [`Config::dir`].
    pub fn file(&self, path: impl AsRef<Path>) -> Option<File<'_>> {
        let path = &self.engine.graph.dir().join(path);
        let holding = self.packages().filter_map(|package| package.file(path));
        holding.min_by_key(|file| file.package().is_test())
    }

    /// Parses any text as a Go file. It belongs to no package, which [`File::package`] shows as the universe,
    /// and has syntax but no facts. The program keeps it.
    pub fn parse(&self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> File<'_> {
        let (path, release) = (self.engine.graph.dir().join(path), self.engine.world.release);
        let options = Options { release, skip_bodies: true, ..Options::default() };
        let outline =
            Arc::new(ParsedFile::parse(path.components().collect::<PathBuf>().into(), text.into(), options, release));
        File {
            package: self.universe(),
            source: &self.loose[self.loose.push(Source::new(outline, Default::default()))],
        }
    }

    fn model(&self) -> Model<'_> {
        Model::new(&self.engine.world)
    }

    fn contents(&self, id: PackageId) -> &Contents {
        let mut known = self.contents_by_package.lock().unwrap_or_else(PoisonError::into_inner);
        &self.contents[*known.entry(id).or_insert_with(|| self.contents.push(Contents::read(&self.engine, id)))]
    }
}
