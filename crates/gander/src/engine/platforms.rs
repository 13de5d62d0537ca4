//! What the engines of several platforms learn from each other.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use gander_modules::{Graph, Package, PackageId};
use gander_types::{ParsedFile, Portable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Engine;

type Paths = Arc<FxHashSet<Arc<Path>>>;

pub(crate) struct Platforms {
    graphs: Vec<Arc<Graph>>,
    /// By directory, and whether its tests count.
    specific_files: Mutex<FxHashMap<(Arc<Path>, bool), Paths>>,
    /// By import path, one for each set of files that has been checked under it.
    portable: Mutex<FxHashMap<Arc<str>, Vec<Arc<Portable>>>>,
}

impl Platforms {
    pub fn new(graphs: Vec<Arc<Graph>>) -> Self {
        Platforms { graphs, specific_files: Mutex::default(), portable: Mutex::default() }
    }

    /// The files that the package has on some platforms, but not on all. Tests count for the plain package too,
    /// because an external test imports that wherever there is no internal one.
    pub fn specific_files(&self, graph: &Graph, id: PackageId) -> Paths {
        let (package, with_tests) = (graph.package(id), graph.has_tests() && !graph.is_trusted(id));
        let key = (package.dir.clone(), with_tests);
        let known = || self.specific_files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(files) = known().get(&key) {
            return files.clone();
        }
        let files = Graph::unevenly_selected(&self.graphs, &package.dir, with_tests);
        known().entry(key).or_insert(Arc::new(files.into_iter().collect())).clone()
    }

    pub fn portable(&self, package: &Package, files: &[Arc<ParsedFile>]) -> Option<Arc<Portable>> {
        let known = self.portable.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(&package.import_path)?.iter().find(|portable| portable.is_of(files)).cloned()
    }

    pub fn learn(&self, package: &Package, portable: Portable) {
        let mut known = self.portable.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(package.import_path.clone()).or_default().push(Arc::new(portable));
    }
}

/// Which packages of one engine are like those of the other platforms, as far as they have the same files.
pub(super) struct Likeness<'a> {
    engine: &'a Engine,
    pub platforms: &'a Platforms,
    /// By package id: whether even its shared files may mean something else here. That is so after an error in it or
    /// in what it imports, and where a file of one platform has a declaration such as `type int = int32`.
    differs: Vec<AtomicBool>,
}

impl<'a> Likeness<'a> {
    /// Absent if there is only one platform.
    pub fn new(engine: &'a Engine) -> Option<Self> {
        let platforms = engine.sources.platforms.as_deref()?;
        let differs = std::iter::repeat_with(AtomicBool::default).take(engine.graph.package_count()).collect();
        Some(Likeness { engine, platforms, differs })
    }

    /// Whether the package, which is about to be checked, can learn from other platforms or teach them.
    pub fn may_share(&self, id: PackageId, has_problems: bool) -> bool {
        if self.engine.graph.originals(id).is_some() {
            return false;
        }
        let differed = self.differs[id.index()].fetch_or(has_problems, Ordering::Relaxed);
        !(differed || has_problems || self.follows_one_that_differs(id))
    }

    /// For an external test whose copies of other packages had to be checked.
    pub fn set_apart(&self, id: PackageId) {
        self.differs[id.index()].store(true, Ordering::Relaxed);
    }

    /// To be called once a package has had its turn, and before its importers have theirs.
    pub fn settle(&self, id: PackageId, has_errors: bool) {
        let (engine, package) = (self.engine, self.engine.graph.package(id));
        let varies = || !self.platforms.specific_files(&engine.graph, id).is_empty();
        // The standard library is taken to give predeclared names the same meanings everywhere.
        let hides =
            || !package.is_std && varies() && engine.world.members(engine.package_id(id)).may_hide_predeclared_names;
        let differs = has_errors || !package.problems.is_empty() || self.follows_one_that_differs(id) || hides();
        self.differs[id.index()].fetch_or(differs, Ordering::Relaxed);
    }

    fn follows_one_that_differs(&self, id: PackageId) -> bool {
        let differs = |id: PackageId| self.differs.get(id.index()).is_some_and(|it| it.load(Ordering::Relaxed));
        self.engine.graph.prerequisites(id).any(differs)
    }
}
