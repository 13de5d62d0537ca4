//! Checked packages, and the handles through which callers see them.
//!
//! A recorded file keeps the very trees that were checked, and tables of facts that their nodes index. Packages that
//! were not recorded are read on demand. A [`Program`] either keeps all recorded packages, or is a short-lived view
//! of one package or file while that streams by.

mod call;
mod comments;
mod facts;
mod file;
mod init_order;
mod names;
mod node;
mod node_kind;
mod nodes;
mod object;
mod package;
mod scope;
mod stream;
mod ty;
mod type_kind;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use call::Call;
pub use facts::{Equation, EquationSource, Expression, FailedInference, Instance, Selection};
pub use file::File;
pub(crate) use file::Source;
use gander_modules::{Config, Error, Target, Toolchain};
use gander_syntax::Options;
use gander_types::{Model, ParsedFile, WorldPackageId};
pub use init_order::{Dependency, Initializer};
pub use node::Node;
pub use node_kind::NodeKind;
pub use nodes::{Nodes, NodesIter, Walk};
pub use object::{Object, ObjectKey, ObjectKind};
pub(crate) use package::Contents;
pub use package::Package;
use rustc_hash::{FxHashMap, FxHashSet};
pub use stream::{for_each_file, for_each_package};
pub use ty::{Member, Type, TypeSet};
pub use type_kind::{Field, Signature, Term, TypeKind};

use crate::engine::{Effort, Engine, Keep};
use crate::{Diagnostic, Fault, Unit, Verdict};

/// Checked packages, with everything that the checker learned about them.
pub struct Program {
    engine: Arc<Engine>,
    verdict: Verdict,
    recorded: Vec<Contents>,
    recorded_by_id: FxHashMap<WorldPackageId, usize>,
    /// The other packages whose files were asked for. It only grows, so that handles can borrow from it.
    read: boxcar::Vec<Contents>,
    read_by_id: Mutex<FxHashMap<WorldPackageId, usize>>,
    /// Files that were only parsed.
    loose: boxcar::Vec<Source>,
}

impl Program {
    /// Checks and records the packages that `patterns` name. Their dependencies are taken to be valid.
    ///
    /// Errors in the code are no failure: see [`Self::diagnostics`].
    pub fn load(config: &Config, patterns: &[impl AsRef<str>]) -> Result<Program, Error> {
        let engine = Engine::load(config, patterns)?;
        let plan = engine.for_matched(Effort::Record, Effort::Trust);
        Program::run(engine, &plan)
    }

    /// Checks files that are not on disk, given as relative paths with their text.
    ///
    /// Unless a `go.mod` is among them, they form the module `example`, in the language of the installed Go.
    pub fn from_sources<P, T>(sources: impl IntoIterator<Item = (P, T)>) -> Result<Program, Error>
    where
        P: AsRef<Path>,
        T: AsRef<[u8]>,
    {
        in_memory(sources, |config| Program::load(config, &["./..."]))
    }

    pub(crate) fn run(
        engine: Engine,
        plan: &(dyn Fn(gander_modules::PackageId) -> Effort + Sync),
    ) -> Result<Program, Error> {
        let (verdict, readings) = engine.run(plan, &Keep, &crate::Options::default())?;
        let recorded = readings.into_iter().map(|(id, reading)| reading.into_contents(engine.package_id(id))).collect();
        Ok(Program::new(Arc::new(engine), verdict, recorded))
    }

    /// A program that has recorded one package, or part of one, while the engine is at work on others.
    pub(crate) fn view(engine: &Arc<Engine>, contents: Contents) -> Program {
        Program::new(engine.clone(), Verdict::default(), vec![contents])
    }

    /// The end of a [view](Self::view).
    pub(crate) fn into_files(self) -> Vec<Source> {
        self.recorded.into_iter().flat_map(|contents| contents.files).collect()
    }

    fn new(engine: Arc<Engine>, verdict: Verdict, recorded: Vec<Contents>) -> Program {
        let recorded_by_id = recorded.iter().map(|contents| contents.id).zip(0..).collect();
        let (read, read_by_id, loose) = Default::default();
        Program { engine, verdict, recorded, recorded_by_id, read, read_by_id, loose }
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
        self.recorded.iter().map(|contents| Package { program: self, id: contents.id })
    }

    /// The package with this import path, without its tests. It may be a dependency.
    pub fn package(&self, path: &str) -> Option<Package<'_>> {
        if path == "unsafe" {
            return Some(Package { program: self, id: WorldPackageId::UNSAFE });
        }
        Unit::find(&self.engine.graph, path).map(|unit| self.package_of(unit))
    }

    /// The package for a unit of the [`Snapshot`](crate::Snapshot) that made this program.
    pub fn package_of(&self, unit: Unit<'_>) -> Package<'_> {
        assert!(std::ptr::eq(unit.graph, Arc::as_ptr(&self.engine.graph)), "the unit is from another snapshot");
        Package { program: self, id: self.engine.package_id(unit.id) }
    }

    /// The platform that it was checked for.
    pub fn target(&self) -> &Target {
        self.engine.graph.target()
    }

    pub fn toolchain(&self) -> &Toolchain {
        self.engine.graph.toolchain()
    }

    /// The predeclared names, as a package with an empty path.
    pub fn universe(&self) -> Package<'_> {
        Package { program: self, id: WorldPackageId::UNIVERSE }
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
        let options = Options { release, skip_bodies: true, layout: true, ..Options::default() };
        let outline =
            Arc::new(ParsedFile::parse(path.components().collect::<PathBuf>().into(), text.into(), options, release));
        self.adopt(Source::without_facts(WorldPackageId::UNIVERSE, outline))
    }

    /// Keeps the declarations of a file, as part of no package.
    pub(crate) fn adopt_outline(&self, outline: Arc<ParsedFile>) -> File<'_> {
        self.adopt(Source::of_outline(WorldPackageId::UNIVERSE, outline))
    }

    fn adopt(&self, source: Source) -> File<'_> {
        File { program: self, source: &self.loose[self.loose.push(source)] }
    }

    pub(crate) fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    pub(crate) fn package_with_id(&self, id: WorldPackageId) -> Package<'_> {
        Package { program: self, id }
    }

    /// Whether the two have the same types and packages, being views of one run.
    #[inline]
    fn is_akin_to(&self, other: &Program) -> bool {
        Arc::ptr_eq(&self.engine, &other.engine)
    }

    fn model(&self) -> Model<'_> {
        Model::new(&self.engine.world)
    }

    fn contents(&self, id: WorldPackageId) -> &Contents {
        self.recorded_by_id.get(&id).map_or_else(|| self.read_contents(id), |&index| &self.recorded[index])
    }

    fn read_contents(&self, id: WorldPackageId) -> &Contents {
        let mut known = self.read_by_id.lock().unwrap_or_else(PoisonError::into_inner);
        &self.read[*known.entry(id).or_insert_with(|| self.read.push(Contents::read(&self.engine, id)))]
    }

    /// A view may have only some of a package's files. The others are then read without facts.
    fn file_of<'p>(&'p self, id: WorldPackageId, path: &Path) -> Option<File<'p>> {
        let among = |contents: &'p Contents| contents.files.iter().find(|file| *file.outline.path == *path);
        let source = among(self.contents(id)).or_else(|| among(self.read_contents(id)))?;
        Some(File { program: self, source })
    }
}

/// Gives `work` settings under which `./...` is just these files. See [`Program::from_sources`].
pub(crate) fn in_memory<P: AsRef<Path>, T: AsRef<[u8]>, R>(
    sources: impl IntoIterator<Item = (P, T)>,
    work: impl FnOnce(&Config) -> Result<R, Error>,
) -> Result<R, Error> {
    // The loader wants a working directory that exists. It stays empty.
    let dir = tempfile::tempdir().map_err(|error| Error::unreadable(&std::env::temp_dir(), &error))?;
    let mut config = Config { download: false, ..Config::new(dir.path()) };
    config.env = vec![("GOFLAGS".into(), "".into()), ("GOWORK".into(), "off".into())];
    config.overlay = sources.into_iter().map(|(path, text)| (path.as_ref().into(), text.as_ref().into())).collect();
    if !config.overlay.iter().any(|(path, _)| path == Path::new("go.mod")) {
        let minor = config.toolchain()?.version().minor();
        config.overlay.push(("go.mod".into(), format!("module example\ngo 1.{minor}\n").as_bytes().into()));
    }
    work(&config)
}
