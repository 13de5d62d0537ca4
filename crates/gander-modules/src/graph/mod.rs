//! The packages of a load and the imports between them.
//!
//! A load has four steps: `patterns` finds the roots; `traversal` follows imports on all cores,
//! with `select` choosing each directory's files and `draft` turning them into packages; `link`
//! cuts cycles and derives the variants for tests, with `copies`; and the module files are checked against what
//! was imported.
//!
//! Packages of GOROOT that no pattern or overlay names are *trusted*. The traversal stops at
//! them, and each is read when it is first asked for. That takes one once-lock, under which no
//! other package is loaded and no rayon job is run, so any thread may ask at any time. If some
//! package of GOROOT is not trusted, though, trusted ones may lead back to it, and all are read
//! at once.

mod cgo;
mod cgo_key;
mod companions;
mod copies;
mod draft;
mod embed;
mod importing;
mod link;
mod package;
pub(crate) mod patterns;
mod profile;
pub(crate) mod select;
mod table;
mod traversal;
pub(crate) mod wildcard;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use companions::Companion;
use rayon::prelude::*;

pub use cgo::Generated;
pub use package::{Embed, GoFile, ImportTarget, Imports, Package, PackageId, TestFunction, Variant};
pub use select::{LeftOut, Reason};

use crate::environment::Build;
use crate::error::Stop;
use crate::module::{Failure, Modules};
use crate::{Digest, Error, Problem, ProblemKind, Target, Toolchain};
use patterns::Patterns;
use table::PackageTable;

/// The result of [`load`](crate::load). All of its methods may be called from any thread.
pub struct Graph {
    build: Arc<Build>,
    loaded: Loaded,
    generated: cgo::Outputs,
    required: std::sync::OnceLock<Vec<(String, std::path::PathBuf)>>,
    cgo_keys: cgo_key::CgoKeys,
}

/// The outcome of one attempt to load.
#[derive(Default)]
pub(crate) struct Loaded {
    table: PackageTable,
    roots: Vec<PackageId>,
    root_set: rustc_hash::FxHashSet<PackageId>,
    /// Every package that is read already, each after its imports.
    order: Vec<PackageId>,
    to_check: Vec<PackageId>,
    copies: copies::Copies,
    problems: Vec<Problem>,
    warnings: Vec<String>,
    /// A module that was needed, but is not in the module cache.
    pub not_downloaded: Option<String>,
}

pub(crate) fn load(build: &Build, patterns: &Patterns) -> Result<Loaded, Error> {
    // On one of rayon's threads, the parallel steps start and end without waking this one.
    match rayon::scope(|_| try_load(build, patterns)) {
        Ok(loaded) => Ok(loaded),
        Err(Stop::Error(error)) => Err(error),
        Err(Stop::Problems(problems)) => Ok(Loaded { problems, ..Loaded::default() }),
        Err(Stop::NotDownloaded(module)) => {
            let problems = vec![Failure::NotDownloaded(module.clone()).into_problem()];
            Ok(Loaded { problems, not_downloaded: Some(module), ..Loaded::default() })
        }
    }
}

fn try_load(build: &Build, patterns: &Patterns) -> Result<Loaded, Stop> {
    let modules = Modules::new(build)?;
    let patterns::Matches { roots, mut problems, warnings } = patterns::expand(build, &modules, patterns)?;
    let traversed = traversal::traverse(build, &modules, roots)?;
    let traversal::Traversed { table, roots, drafts, not_downloaded } = traversed;
    // Without every module at hand, a verdict on go.mod would be premature.
    if not_downloaded.is_none() {
        problems.extend(modules.inconsistency(&traversal::used_modules(&drafts, &roots)));
    }
    problems.extend(table.case_collision());

    let link::Linked { roots, order, copies } = link::link(&table, drafts, &roots);
    let (trusted, to_check): (Vec<_>, _) = order.iter().partition(|&&id| table.slot(id).is_trusted);
    // Nobody looks into a trusted package, yet a cycle through an overlaid one may be cut there.
    let trusted = trusted.into_iter().filter_map(|id| table.slot(id).package.get());
    problems.extend(trusted.flat_map(|package| &package.problems).cloned());
    Ok(Loaded {
        copies,
        table,
        root_set: roots.iter().copied().collect(),
        roots,
        order,
        to_check,
        problems,
        warnings,
        not_downloaded,
    })
}

impl Loaded {
    pub fn blames_a_module_file(&self) -> bool {
        self.problems.iter().any(|problem| problem.kind == ProblemKind::Module && problem.file.is_some())
    }

    /// Whether a problem is of the kind that a change to go.mod or go.sum can mend.
    pub fn may_need_module_changes(&self) -> bool {
        let packages = self.to_check.iter().filter_map(|&id| self.table.slot(id).package.get());
        let mut problems = self.problems.iter().chain(packages.flat_map(|package| &package.problems));
        problems.any(|problem| matches!(problem.kind, ProblemKind::Import | ProblemKind::Module))
    }
}

impl Graph {
    pub(crate) fn new(build: Build, loaded: Loaded) -> Self {
        Self {
            build: Arc::new(build),
            loaded,
            generated: cgo::Outputs::default(),
            required: Default::default(),
            cgo_keys: cgo_key::CgoKeys::default(),
        }
    }

    /// The matched packages in the order of the patterns, each followed by its variants
    /// [`Variant::WithTests`] and [`Variant::ExternalTest`], if it has them.
    /// There are none if [`Self::problems`] kept the load from starting.
    pub fn roots(&self) -> &[PackageId] {
        &self.loaded.roots
    }

    /// All that could be imported in the same circumstances, whether it is or not.
    pub fn catalog(&self) -> crate::Catalog {
        crate::Catalog::of(self.build.clone())
    }

    /// The path and directory of each downloaded module that a main module requires directly.
    pub fn required_modules(&self) -> &[(String, std::path::PathBuf)] {
        self.required.get_or_init(|| {
            let all = Modules::new(&self.build).map(|modules| modules.requirements()).unwrap_or_default();
            all.into_iter().filter(|module| !module.is_indirect).map(|module| (module.path, module.dir)).collect()
        })
    }

    pub fn is_root(&self, id: PackageId) -> bool {
        self.loaded.root_set.contains(&id)
    }

    /// Whether loading again might give another graph, if the file at an absolute path had `text`.
    pub fn is_outdated_by(&self, path: &Path, text: &[u8]) -> bool {
        let Ok(loaded) = self.read(path) else { return true };
        // Cgo's output, which the graph keeps, rests on the whole file.
        let feeds_cgo = || {
            let mut nearby = self.packages_to_check().iter().map(|&id| self.package(id)).filter(|it| it.uses_cgo);
            nearby.any(|package| package.files.iter().any(|file| file.imports_c && *file.path == *path))
        };
        let is_go = path.extension().is_some_and(|extension| extension == "go");
        loaded != text && (!is_go || !crate::source::load_alike(path, &loaded, text) || feeds_cgo())
    }

    /// Every package that is not trusted, each after those that it imports, directly or through
    /// trusted ones. The order is the same on every run. Intermediate copies are not among them: see
    /// [`Self::copies_for`].
    pub fn packages_to_check(&self) -> &[PackageId] {
        &self.loaded.to_check
    }

    /// [`Self::packages_to_check`], and in their due places the trusted packages that may lead to
    /// one of them. Any other package imports only trusted packages.
    pub fn dependency_order(&self) -> &[PackageId] {
        &self.loaded.order
    }

    /// Reads a trusted package or makes a copy the first time, which gives ids to the packages that it imports.
    pub fn package(&self, id: PackageId) -> &Package {
        let slot = self.loaded.table.slot(id);
        slot.package.get_or_init(|| match slot.copy_of {
            Some((plain, tested)) => self.loaded.copies.make(&self.loaded.table, plain, tested),
            None => traversal::trusted_package(&self.build, &self.loaded.table, slot),
        })
    }

    /// Reads every trusted package that the roots lead to, and makes every copy, on all cores.
    pub fn read_trusted(&self) {
        let mut done = 0;
        while done < self.package_count() {
            let known = done..self.package_count();
            done = known.end;
            known.into_par_iter().for_each(|index| _ = self.package(PackageId::from_index(index)));
        }
    }

    /// How many ids there are so far. It grows as trusted packages are read and copies are made.
    pub fn package_count(&self) -> usize {
        self.loaded.table.len()
    }

    /// Whether the package is taken to be valid, being GOROOT's or an intermediate copy of such.
    /// Does not read it.
    pub fn is_trusted(&self, id: PackageId) -> bool {
        self.loaded.table.slot(id).is_trusted
    }

    /// Does not read the package.
    pub fn import_path(&self, id: PackageId) -> &str {
        &self.loaded.table.slot(id).import_path
    }

    /// Problems of module files, patterns and trusted packages. Those of other packages are in
    /// [`Package::problems`].
    pub fn problems(&self) -> &[Problem] {
        &self.loaded.problems
    }

    /// What go would mention without failing, such as one of several patterns matching nothing.
    pub fn warnings(&self) -> &[String] {
        &self.loaded.warnings
    }

    pub fn target(&self) -> &Target {
        &self.build.tags.target
    }

    /// Whether the matched packages came with their tests.
    pub fn has_tests(&self) -> bool {
        self.build.tests
    }

    pub fn is_cgo_enabled(&self) -> bool {
        self.build.tags.cgo
    }

    /// Whether one of the names that GOEXPERIMENT takes is on.
    pub fn has_experiment(&self, name: &str) -> bool {
        self.build.tags.is_set(&format!("goexperiment.{name}"))
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.build.toolchain
    }

    /// The absolute form of [`Config::dir`](crate::Config::dir).
    pub fn dir(&self) -> &Path {
        self.build.user_dir.as_path()
    }

    /// The contents of the file at an absolute path, as the overlay has them.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.build.files.read(path)
    }

    /// The digest of each of the package's files, unless one cannot be read.
    pub fn digests(&self, id: PackageId) -> Option<Vec<Digest>> {
        let (package, files) = (self.package(id), &self.build.files);
        let directory = files.directory(&package.dir).ok()?;
        package.files.iter().map(|file| directory.source(file.path.file_name()?.to_str()?)?.digest(files)).collect()
    }

    /// The Go files of a directory that some of the `graphs` would select, but not all.
    pub fn unevenly_selected(graphs: &[Arc<Graph>], dir: &Path, with_tests: bool) -> Vec<Arc<Path>> {
        let Some(Ok(directory)) = graphs.first().map(|graph| graph.build.files.directory(dir)) else {
            return Vec::new();
        };
        let selecting = |source| graphs.iter().filter(|graph| select::is_selected(&graph.build, source)).count();
        let sources = directory.sources.iter().filter(|source| with_tests || !source.is_test);
        sources
            .filter(|source| (1..graphs.len()).contains(&selecting(source)))
            .map(|source| source.path.clone())
            .collect()
    }

    /// The Go files in the package's directory that neither it nor its tests have, with the reasons.
    pub fn left_out(&self, id: PackageId) -> Vec<LeftOut> {
        let slot = self.loaded.table.slot(id);
        let with_tests = self.build.tests && slot.is_matched;
        if slot.named_files.is_some() {
            Vec::new()
        } else {
            select::left_out(&self.build, &slot.location.dir, with_tests)
        }
    }
}
