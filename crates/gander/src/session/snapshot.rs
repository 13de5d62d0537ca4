//! One revision of a session.

use std::path::Path;
use std::sync::Arc;

use gander_modules::{self as modules, Error, Graph, Target, Toolchain};
use rustc_hash::FxHashSet;

use super::{Unit, Variant};
use crate::engine::{Effort, Engine, Texts};
use crate::{Diagnostic, Program, Span};

/// The packages and buffers of a [`Session`](super::Session) at one moment. It is cheap to clone, can go to
/// another thread, and answers questions about files and imports without checking anything.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) graph: Arc<Graph>,
    pub(super) lang: Option<u32>,
    pub(super) texts: Texts,
}

impl Snapshot {
    /// Makes a program. `effort` is asked, from any thread, about each of [`Self::units`].
    ///
    /// What the go command would reject, such as a missing import, is reported for every unit.
    pub fn check<'s>(&'s self, effort: impl Fn(Unit<'s>) -> Effort + Sync) -> Result<Program, Error> {
        let engine = Engine::new(self.graph.clone(), self.lang, Some(self.texts.clone()));
        Program::run(engine, &|id| effort(self.unit(id)))
    }

    /// Chooses imports among the packages that this snapshot could load. It remembers what it has read.
    pub fn chooser(&self) -> crate::imports::Chooser {
        crate::imports::Chooser::of(self.graph.catalog())
    }

    /// The errors in the function body around `edited`, and the span of that body. This costs far less than a check of
    /// the package, whose other errors it leaves out. There is no answer if `edited` is not inside one body.
    ///
    /// If the file no longer parses, they are its syntax errors, and the span has all that follows the imports.
    pub fn check_function(&self, path: &Path, edited: Span) -> Option<(Span, Vec<Diagnostic>)> {
        let unit = *self.holding(path).first()?;
        Engine::new(self.graph.clone(), self.lang, Some(self.texts.clone())).check_function(unit.id, path, edited)
    }

    /// Likewise, a program with the facts about one function body and the imports of its file. It has no diagnostics.
    pub fn record_function(&self, path: &Path, at: Span) -> Option<Program> {
        let unit = *self.holding(path).first()?;
        Engine::new(self.graph.clone(), self.lang, Some(self.texts.clone())).record_function(unit.id, path, at)
    }

    /// A snapshot that never runs cgo. Files that import `"C"` keep their own paths and offsets, and whatever
    /// rests on a `C.name` has the invalid type and goes unchecked.
    pub fn without_cgo(mut self) -> Snapshot {
        self.texts.as_written = true;
        self
    }

    /// A snapshot that checks and records no file but the one at `path`, and there only the function bodies that
    /// meet `span`. The declarations of a package are still checked in full.
    pub fn focused(mut self, path: &Path, span: Span) -> Snapshot {
        self.texts.focus = Some((path.into(), span));
        self
    }

    /// A snapshot whose newly parsed files are dropped with it, and not kept by the session.
    pub fn transient(mut self) -> Snapshot {
        // No file lies below a relative path, so this only ends the sharing.
        self.texts.forget(Path::new("."));
        self
    }

    /// A snapshot that keeps its parsed files with those of `other`, which may be for another platform.
    /// The disk must not have changed between the two.
    pub fn sharing_files_with(mut self, other: &Snapshot) -> Snapshot {
        let own = std::mem::replace(&mut self.texts, other.texts.clone());
        (self.texts.buffers, self.texts.as_written, self.texts.focus) = (own.buffers, own.as_written, own.focus);
        self
    }

    /// The matched packages with their test variants, and their dependencies outside the standard library.
    /// Each comes after those that it imports.
    pub fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        self.graph.packages_to_check().iter().map(|&id| self.unit(id))
    }

    /// The units that have the file at an absolute path, the one without tests first.
    pub fn holding(&self, path: &Path) -> Vec<Unit<'_>> {
        let dir = path.parent();
        let nearby = self.units().filter(|unit| dir == Some(unit.dir()));
        let mut units: Vec<_> = nearby.filter(|unit| unit.files().any(|file| file == path)).collect();
        units.sort_by_key(|unit| unit.variant() != Variant::Plain);
        units
    }

    /// The other units that import one of `units`, directly or not. Each comes after those that it imports.
    ///
    /// An import that fails leads nowhere: it is among the [`Unit::problems`].
    pub fn importers(&self, units: &[Unit<'_>]) -> Vec<Unit<'_>> {
        let mut reached: FxHashSet<_> = units.iter().map(|unit| unit.id).collect();
        let mut found = FxHashSet::default();
        for &id in self.graph.dependency_order() {
            if self.graph.prerequisites(id).any(|import| reached.contains(&import)) && reached.insert(id) {
                found.insert(id);
            }
        }
        self.units().filter(|unit| found.contains(&unit.id)).collect()
    }

    /// Each file of the matched packages and their tests, once.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let mut seen = FxHashSet::default();
        self.graph.roots().iter().flat_map(|&id| self.unit(id).files()).filter(move |&path| seen.insert(path))
    }

    /// The Go files of a directory that the platform and tags of only one of two snapshots select.
    /// Neither has to have a package there.
    pub fn selection_difference(&self, other: &Snapshot, dir: &Path) -> Vec<Arc<Path>> {
        Graph::unevenly_selected(&[self.graph.clone(), other.graph.clone()], dir, true)
    }

    /// The text at an absolute path: that of its buffer, or else that on disk.
    pub fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        self.texts.read(&self.graph, path)
    }

    /// The platform that files were chosen for.
    pub fn target(&self) -> &Target {
        self.graph.target()
    }

    pub fn toolchain(&self) -> &Toolchain {
        self.graph.toolchain()
    }

    fn unit(&self, id: modules::PackageId) -> Unit<'_> {
        Unit { graph: &self.graph, id }
    }
}
