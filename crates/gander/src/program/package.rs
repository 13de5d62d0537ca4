//! Packages, and what they declare.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;

use gander_syntax::Symbol;
use gander_types::WorldPackageId;
use gander_types::facts::PackageFacts;
use gander_types::model::{self, ObjectId, ObjectKind};

use super::file::Source;
use super::{File, Object, Program};
use crate::engine::Engine;
use crate::{Unit, Variant};

/// A package of a [`Program`]. Its declarations can be asked about whether or not it was recorded.
#[derive(Clone, Copy)]
pub struct Package<'p> {
    pub(super) program: &'p Program,
    pub(crate) id: WorldPackageId,
}

/// What a program keeps of one package.
pub(crate) struct Contents {
    pub id: WorldPackageId,
    pub files: Vec<Source>,
    /// Absent unless the whole package was recorded.
    pub facts: Option<PackageFacts>,
}

impl Contents {
    /// A package of which one file is at hand.
    pub fn of_file(file: Source) -> Self {
        Contents { id: file.package, files: vec![file], facts: None }
    }

    pub(super) fn read(engine: &Engine, id: WorldPackageId) -> Self {
        let inputs = engine.unit_id(id).and_then(|unit| engine.sources.inputs(unit, false, true).ok());
        let files = inputs.unwrap_or_default().files;
        Contents { id, files: files.into_iter().map(|file| Source::without_facts(id, file)).collect(), facts: None }
    }
}

impl<'p> Package<'p> {
    /// The program that it is part of.
    pub fn program(self) -> &'p Program {
        self.program
    }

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
        Some(Unit { graph: &engine.graph, id: engine.unit_id(self.id)? })
    }

    /// Whether it exists only to build tests.
    pub fn is_test(self) -> bool {
        self.unit().is_some_and(|unit| unit.variant() != Variant::Plain)
    }

    /// Whether its files have facts.
    pub fn is_recorded(self) -> bool {
        self.program.recorded_by_id.contains_key(&self.id)
    }

    /// The packages that it imports, sorted by path and without `unsafe`.
    pub fn imports(self) -> impl Iterator<Item = Package<'p>> {
        self.unit().into_iter().flat_map(Unit::imports).map(|unit| self.program.package_of(unit))
    }

    /// Its files, in the compiler's order. A file that imports `"C"` is replaced by what cgo made of it.
    pub fn files(self) -> impl Iterator<Item = File<'p>> {
        self.program.contents(self.id).files.iter().map(move |source| File { program: self.program, source })
    }

    /// Its file at an absolute path.
    pub fn file(self, path: &Path) -> Option<File<'p>> {
        self.files().find(|file| file.path() == path)
    }

    /// The package-level object with this name.
    pub fn lookup(self, name: &str) -> Option<Object<'p>> {
        // Reading the package comes first, because that is what makes its names known.
        let members = self.program.engine.world.members(self.id);
        Some(self.object(members.find(Symbol::find(name)?)?))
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

    /// The members whose names are wanted. In a dependency, the others are then never resolved.
    pub fn members_named(self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Object<'p>> {
        self.members_where(move |object| is_wanted(object.name.as_str()))
    }

    fn members_where(self, wanted: impl Fn(&model::Object) -> bool) -> impl Iterator<Item = Object<'p>> {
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

    pub(crate) fn object(self, index: u32) -> Object<'p> {
        Object { program: self.program, entity: self.program.model().entity(ObjectId { package: self.id, index }) }
    }
}

impl Eq for Package<'_> {}

impl PartialEq for Package<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.program.is_akin_to(other.program) && self.id == other.id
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
