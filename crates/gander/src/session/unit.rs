//! Packages as the go command knows them, before any is checked.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;

use gander_modules::{self as modules, Graph, LeftOut, Module, PackageId, Problem};

/// What one run of the compiler would get: a package, or one of the variants that tests make of it.
#[derive(Clone, Copy)]
pub struct Unit<'s> {
    pub(crate) graph: &'s Graph,
    pub(crate) id: PackageId,
}

/// Tests make further packages out of a directory. Each has types of its own, but [`Object`](crate::Object)s
/// are equal across them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// The package as others import it.
    Plain,
    /// The package and the test files that are in it.
    WithTests,
    /// The files of `package p_test`.
    ExternalTest,
    /// A copy of a package through which an external test reaches the package that it tests.
    /// It turns up only among imports, and is never recorded.
    Intermediate,
}

impl<'s> Unit<'s> {
    /// The plain package with this import path.
    pub(crate) fn find(graph: &'s Graph, path: &str) -> Option<Unit<'s>> {
        // Reading a package of the standard library adds those that it imports, so the count grows on the way.
        let ids = || (0..).take_while(|&index| index < graph.package_count()).map(PackageId::from_index);
        let is_plain = |id| graph.package(id).variant == modules::Variant::Plain;
        let among_known = ids().find(|&id| graph.import_path(id) == path && is_plain(id));
        let after_reading = || ids().find(|&id| is_plain(id) && graph.import_path(id) == path);
        among_known.or_else(after_reading).map(|id| Unit { graph, id })
    }

    /// The import path. That of an external test ends in `_test`.
    pub fn path(self) -> &'s str {
        self.graph.import_path(self.id)
    }

    /// The name in its package clauses.
    pub fn name(self) -> &'s str {
        &self.package().name
    }

    pub fn dir(self) -> &'s Path {
        &self.package().dir
    }

    pub fn variant(self) -> Variant {
        match self.package().variant {
            modules::Variant::Plain => Variant::Plain,
            modules::Variant::WithTests { .. } => Variant::WithTests,
            modules::Variant::ExternalTest { .. } => Variant::ExternalTest,
            modules::Variant::Intermediate { .. } => Variant::Intermediate,
        }
    }

    /// Absent in the standard library, and for files that were named as patterns.
    pub fn module(self) -> Option<&'s Module> {
        self.package().module.as_deref()
    }

    /// Whether it is in `GOROOT`.
    pub fn is_std(self) -> bool {
        self.package().is_std
    }

    /// Whether a pattern names it, or the package that it tests.
    pub fn is_matched(self) -> bool {
        self.graph.is_root(self.id)
    }

    /// Whether cgo has to run for all of it to be checked.
    pub fn uses_cgo(self) -> bool {
        self.package().uses_cgo
    }

    /// The absolute paths of its Go files.
    pub fn files(self) -> impl Iterator<Item = &'s Path> {
        self.package().files.iter().map(|file| &*file.path)
    }

    /// Those of its files that have a `//go:embed` pattern.
    pub fn embedding_files(self) -> impl Iterator<Item = &'s Path> {
        self.package().files.iter().filter(|file| file.has_embed).map(|file| &*file.path)
    }

    /// The Go files in its directory that neither it nor its tests have, with the reasons.
    pub fn left_out(self) -> Vec<LeftOut> {
        self.graph.left_out(self.id)
    }

    /// Sorted by path, and without `unsafe`, `C` and imports that failed.
    pub fn imports(self) -> impl Iterator<Item = Unit<'s>> {
        self.package().imports.packages().map(move |id| Unit { id, ..self })
    }

    /// Whether any of its files imports `unsafe`.
    pub fn imports_unsafe(self) -> bool {
        self.package().imports.get("unsafe").is_some()
    }

    /// What the go command would reject in it, such as an import that fails.
    pub fn problems(self) -> &'s [Problem] {
        &self.package().problems
    }

    fn package(self) -> &'s modules::Package {
        self.graph.package(self.id)
    }
}

impl Eq for Unit<'_> {}

impl PartialEq for Unit<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.graph, other.graph)
    }
}

impl Hash for Unit<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Unit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.path(), self.variant())
    }
}
