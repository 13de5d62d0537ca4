//! What the engines of several platforms learn from each other.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use gander_modules::{Graph, Package, PackageId};
use gander_types::{ParsedFile, Portable};
use rustc_hash::{FxHashMap, FxHashSet};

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
