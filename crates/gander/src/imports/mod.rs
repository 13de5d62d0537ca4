//! Choosing the package that a name such as `rand` in `rand.Intn(6)` stands for.
//!
//! ```no_run
//! use gander::imports::{Chooser, Reference};
//!
//! let dir = std::path::absolute(".")?;
//! let chooser = Chooser::new(&gander::Config::new(&dir), &dir)?;
//! let import = chooser.choose(&dir.join("main.go"), &Reference::new("rand", ["Intn"]));
//! assert_eq!(import.unwrap().path, "math/rand");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A package is taken only if it has every member that is used, its functions take the arguments that they are given,
//! and the file may import it. The search goes outwards, and stops at the first place that has one: the imports of
//! the file's siblings, the standard library, the main modules, what those import elsewhere, and their requirements.
//! Only declarations are read, for all platforms at once, and nothing is downloaded.

mod changes;
mod names;
mod outline;
mod references;
mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use gander_fmt::{ImportChange, ImportSpec};
use gander_modules::{Catalog, Memo, Provider};
use rayon::prelude::*;

pub(crate) use self::names::assumed_name;
use self::outline::Outline;
pub use self::references::Reference;
use self::search::{Reach, Search};
use crate::{Config, Error};

/// Knows the packages that the files of one module or workspace could import. It remembers what it reads, so make
/// a new one when other files have changed. The paths that it is given are absolute, and need not exist.
pub struct Chooser {
    catalog: Catalog,
    outlines: Memo<PathBuf, Option<Arc<Outline>>>,
}

/// A package that a file could import.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Importable {
    pub path: String,
    /// From its package clauses.
    pub name: String,
    pub dir: Arc<Path>,
}

impl Chooser {
    /// For the module that the absolute `dir` is in.
    pub fn new(config: &Config, dir: &Path) -> Result<Chooser, Error> {
        Ok(Chooser::of(Catalog::new(config, dir)?))
    }

    pub(crate) fn of(catalog: Catalog) -> Chooser {
        Chooser { catalog, outlines: Memo::default() }
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The best import for a reference in `file`. It has a name unless the path tells the package's.
    pub fn choose(&self, file: &Path, reference: &Reference) -> Option<ImportSpec> {
        Search::new(self, file, Reach::Far).best_matches(reference).into_iter().next()
    }

    /// The path of the package with the reference's name, if nothing nearby is as good. It searches less widely, so as
    /// to be quick when there is none.
    pub fn choose_if_certain(&self, file: &Path, reference: &Reference) -> Option<String> {
        let [only] = Search::new(self, file, Reach::Near).best_matches(reference).try_into().ok()?;
        (self.package_name(&only.path)? == reference.name.as_str()).then_some(only.path)
    }

    /// All packages that `file` may import on this platform: the standard ones, then those of the main modules, then
    /// those of their requirements. Whether one would close a cycle is not looked at.
    pub fn packages(&self, file: &Path) -> Vec<Importable> {
        let search = Search::new(self, file, Reach::Far);
        let providers = [Provider::Standard, Provider::Main, Provider::Required, Provider::Indirect];
        let trees: Vec<_> = providers.into_iter().flat_map(|provider| self.catalog.trees(provider)).collect();
        let listed = trees.into_par_iter().flat_map(|tree| self.catalog.packages(tree));
        (listed.filter(|package| search.can_see(package)))
            .filter_map(|package| {
                let name = self.catalog.package_name(&package.dir).filter(|name| name != "main")?;
                Some(Importable { path: package.import_path.clone(), name, dir: package.dir.clone() })
            })
            .collect()
    }

    fn outline(&self, file: &Path) -> Option<Arc<Outline>> {
        self.outlines.get(file, || Some(Arc::new(Outline::new(&self.catalog.read(file).ok()?))))
    }

    fn outlines(&self, files: &[Arc<Path>]) -> Vec<Arc<Outline>> {
        files.par_iter().with_min_len(8).filter_map(|file| self.outline(file)).collect()
    }

    /// The name of the package at an import path, if that can be found.
    fn package_name(&self, import_path: &str) -> Option<String> {
        let (_, package) = self.catalog.find(import_path)?;
        self.catalog.package_name(&package.dir).or_else(|| {
            let outlines = self.outlines(&self.catalog.go_files(&package.dir, false));
            outlines.iter().map(|outline| outline.package).find(|&name| name != "main").map(String::from)
        })
    }
}
