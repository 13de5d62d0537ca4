//! Packages, and what they declare.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;

use gander_syntax::Symbol;
use gander_types::facts::{FileFacts, PackageFacts};
use gander_types::model::{self, ObjectId, ObjectKind};
use gander_types::{Loader, PackageId};

use super::file::Source;
use super::{File, Object, Program};
use crate::engine::{Engine, Recorded};
use crate::{Unit, Variant};

/// A package of a [`Program`]. Its declarations can be asked about whether or not it was recorded.
#[derive(Clone, Copy)]
pub struct Package<'p> {
    pub(super) program: &'p Program,
    pub(super) id: PackageId,
}

/// What a program keeps of one package.
pub(super) struct Contents {
    files: Vec<Source>,
    /// Without the facts of the files. Absent if the package was not recorded.
    pub facts: Option<PackageFacts>,
}

impl Contents {
    pub fn recorded(Recorded { files, mut facts, .. }: Recorded) -> Self {
        let files = files.into_iter().zip(facts.files.drain(..));
        Contents { files: files.map(|((_, file), (_, facts))| Source::new(file, facts)).collect(), facts: Some(facts) }
    }

    pub fn read(engine: &Engine, id: PackageId) -> Self {
        let files = engine.world.package(id).key.map(|key| engine.sources.files(key)).unwrap_or_default();
        Contents { files: files.into_iter().map(|file| Source::new(file, FileFacts::default())).collect(), facts: None }
    }
}

impl<'p> Package<'p> {
    /// The import path. That of an external test ends in `_test`.
    pub fn path(self) -> &'p str {
        &self.program.engine.world.package(self.id).info.path
    }

    /// The name in its package clauses.
    pub fn name(self) -> &'p str {
        self.program.engine.world.package(self.id).info.name.as_str()
    }

    /// Its directory, module and variant. Package `unsafe` and the universe have none.
    pub fn unit(self) -> Option<Unit<'p>> {
        let engine = &self.program.engine;
        let id = gander_modules::PackageId::from_index(engine.world.package(self.id).key? as usize);
        Some(Unit { graph: &engine.graph, id })
    }

    /// Whether it exists only to build tests.
    pub fn is_test(self) -> bool {
        self.unit().is_some_and(|unit| unit.variant() != Variant::Plain)
    }

    /// Whether its files have facts.
    pub fn is_recorded(self) -> bool {
        self.program.recorded.contains(&self.id)
    }

    /// The packages that it imports, sorted by path and without `unsafe`.
    pub fn imports(self) -> impl Iterator<Item = Package<'p>> {
        self.unit().into_iter().flat_map(Unit::imports).map(|unit| self.program.package_of(unit))
    }

    /// Its files, in the compiler's order. A file that imports `"C"` is replaced by what cgo made of it.
    pub fn files(self) -> impl Iterator<Item = File<'p>> {
        self.program.contents(self.id).files.iter().map(move |source| File { package: self, source })
    }

    /// Its file at an absolute path.
    pub fn file(self, path: &Path) -> Option<File<'p>> {
        self.files().find(|file| file.path() == path)
    }

    /// The package-level object with this name.
    pub fn lookup(self, name: &str) -> Option<Object<'p>> {
        Some(self.object(self.program.engine.world.members(self.id).find(Symbol::intern(name))?))
    }

    /// The objects that [`Self::lookup`] finds, in source order.
    pub fn members(self) -> impl Iterator<Item = Object<'p>> {
        self.members_where(|_| true)
    }

    /// The members that other packages can use. In a dependency, the others are then never resolved.
    pub fn exports(self) -> impl Iterator<Item = Object<'p>> {
        self.members_where(|object| object.name.is_exported())
    }

    /// The members that are types. In a dependency, the others are then never resolved.
    pub fn types(self) -> impl Iterator<Item = Object<'p>> {
        self.members_where(|object| object.kind == ObjectKind::Type)
    }

    fn members_where(self, wanted: fn(&model::Object) -> bool) -> impl Iterator<Item = Object<'p>> {
        let members = self.program.engine.world.members(self.id);
        let objects = members.objects.iter().zip(0..);
        objects
            .filter(move |(object, index)| wanted(object) && members.find(object.name) == Some(*index))
            .map(move |(_, index)| self.object(index))
    }

    /// The methods that it declares on its types, in source order.
    pub fn methods(self) -> impl Iterator<Item = Object<'p>> {
        let objects = self.program.engine.world.members(self.id).objects.iter().zip(0..);
        objects
            .filter(|(object, _)| matches!(object.kind, ObjectKind::Method { .. }))
            .map(move |(_, at)| self.object(at))
    }

    /// The first doc comment on one of its package clauses.
    pub fn doc(self) -> Option<String> {
        self.files().find_map(File::doc)
    }

    pub(super) fn object(self, index: u32) -> Object<'p> {
        Object { program: self.program, entity: self.program.model().entity(ObjectId { package: self.id, index }) }
    }
}

impl Eq for Package<'_> {}

impl PartialEq for Package<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.program, other.program) && self.id == other.id
    }
}

impl Hash for Package<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Package<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "package {:?}", self.path())
    }
}
