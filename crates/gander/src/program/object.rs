//! Objects: whatever an identifier can denote.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use gander_syntax::{Span, Symbol};
use gander_types::WorldPackageId;
use gander_types::facts::{Entity, EntityKind};
use gander_types::model::{self, Place, Speller};

use super::{File, Node, NodeKind, Package, Program, Type, TypeKind};
use crate::{Position, Value};

/// A constant, variable, field, function, type, imported package, label or built-in.
///
/// Objects are equal if they have the same declaration. So a field or method equals itself in every instance of a
/// generic type, anything equals itself in every test variant of its package, and the variable of a type switch
/// is one object, although in each of these cases its [type](Self::ty) differs.
#[derive(Clone, Copy)]
pub struct Object<'p> {
    pub(super) program: &'p Program,
    pub(super) entity: Entity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Const,
    /// Also a parameter, result or receiver.
    Var,
    Field,
    Func,
    /// Of a defined type or of an interface.
    Method,
    /// A defined type, alias or type parameter.
    Type,
    /// The name of an import.
    Package,
    Label,
    Builtin,
    Nil,
}

/// An object's identity, which outlives its program and holds in any other with the same text of its file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectKey {
    path: Option<Arc<Path>>,
    offset: u32,
    name: Symbol,
}

impl<'p> Object<'p> {
    /// Empty for a parameter or result without one.
    pub fn name(self) -> &'p str {
        self.entity.name.as_str()
    }

    #[inline]
    pub fn kind(self) -> ObjectKind {
        match self.entity.kind {
            EntityKind::Const => ObjectKind::Const,
            EntityKind::Var => ObjectKind::Var,
            EntityKind::Field => ObjectKind::Field,
            EntityKind::Func if self.is_package_level() => ObjectKind::Func,
            EntityKind::Func => ObjectKind::Method,
            EntityKind::Type => ObjectKind::Type,
            EntityKind::Package(_) => ObjectKind::Package,
            EntityKind::Label => ObjectKind::Label,
            EntityKind::Builtin(_) => ObjectKind::Builtin,
            EntityKind::Nil => ObjectKind::Nil,
        }
    }

    /// Invalid for packages, labels and built-ins, and where an error hides it.
    pub fn ty(self) -> Type<'p> {
        self.program.ty(self.entity.ty)
    }

    /// The value of a constant.
    pub fn value(self) -> Option<&'p Value> {
        let local = || self.file().and_then(|file| file.facts().local_constant(self.entity.place.offset, file.text()));
        let value =
            (self.entity.kind == EntityKind::Const).then(|| self.member().map_or_else(local, |it| it.value()))?;
        value.filter(|value| !value.is_unknown())
    }

    pub fn is_exported(self) -> bool {
        self.entity.name.is_exported()
    }

    /// Whether it is declared at the top of a file or predeclared, and is no method or import.
    pub fn is_package_level(self) -> bool {
        self.entity.is_package_level
    }

    /// The package that declares it. Absent for what is predeclared.
    pub fn package(self) -> Option<Package<'p>> {
        Some(Package { program: self.program, id: self.entity.package }).filter(|it| it.id != WorldPackageId::UNIVERSE)
    }

    /// The package that the name of an import stands for, unless the import failed.
    pub fn imported(self) -> Option<Package<'p>> {
        let EntityKind::Package(id) = self.entity.kind else { return None };
        Some(Package { program: self.program, id: id? })
    }

    /// The receiver of a method as it was declared. The methods of interfaces have none.
    pub fn receiver(self) -> Option<Object<'p>> {
        let (m, package) = (self.program.model(), self.entity.package);
        let declared = m.object_type(model::ObjectId { package, index: self.index()? });
        Some(self.program.variable(&m.as_signature(declared)?.receiver?))
    }

    /// The absolute path of the file that declares it. Absent for what is predeclared, and in `unsafe`.
    pub fn path(self) -> Option<&'p Path> {
        self.shared_path().map(|path| &**path)
    }

    /// The offset of its name in that file; for an import without a name, of the path.
    pub fn offset(self) -> Option<u32> {
        self.entity.place.known().map(|place| place.offset)
    }

    /// The span of its name in that file; for an import without a name, of the path.
    pub fn span(self) -> Option<Span> {
        let start = self.offset()?;
        match self.entity.kind {
            EntityKind::Package(_) => self.node().map(Node::span),
            _ => Some(Span::new(start, start + self.name().len() as u32)),
        }
    }

    /// The file that declares it, which is read now if need be.
    pub fn file(self) -> Option<File<'p>> {
        let id = self.program.engine.world.file_package(self.entity.place.known()?.file);
        self.program.file_of(id, self.path()?)
    }

    /// The [language version](File::go_version) of that file, which is not read for this.
    pub fn go_version(self) -> Option<u32> {
        Some(self.program.engine.world.file_version(self.entity.place.known()?.file))
    }

    /// Where it is declared, for people to read.
    pub fn position(self) -> Option<Position> {
        Some(self.file()?.position(self.offset()?))
    }

    /// The identifier that declares it.
    pub fn node(self) -> Option<Node<'p>> {
        self.file()?.node_at(self.offset()?)
    }

    /// The function, specification, field or statement that declares it.
    pub fn declaration(self) -> Option<Node<'p>> {
        use NodeKind::*;
        self.file()?.enclosing(Span::at(self.offset()?)).into_iter().rfind(|node| {
            let kind = node.kind();
            matches!(kind, FuncDecl { .. } | ImportSpec { .. } | ValueSpec { .. } | TypeSpec { .. } | Field { .. })
                || matches!(kind, Define { .. } | Range { .. } | TypeGuard { .. } | Labeled { .. })
        })
    }

    /// Its doc comment, without delimiters. The name of an import has that of the package.
    pub fn doc(self) -> Option<String> {
        self.imported().map_or_else(|| self.declaration()?.doc(), Package::doc)
    }

    pub fn key(self) -> ObjectKey {
        ObjectKey { path: self.shared_path().cloned(), offset: self.entity.place.offset, name: self.entity.name }
    }

    /// A line such as `func (b *bytes.Buffer) Len() int`, with packages named as code in `viewer` would name them.
    pub fn describe(self, viewer: Package<'p>) -> String {
        self.spell(Some(viewer.id))
    }

    fn spell(self, viewer: Option<WorldPackageId>) -> String {
        let (m, Entity { name, ty, .. }) = (self.program.model(), self.entity);
        let spell = |ty: Type| Speller::new(&m, viewer).spell(ty.id);
        let qualifier = match self.package().filter(|package| Some(package.id) != viewer && self.is_package_level()) {
            Some(package) => format!("{}.", if viewer.is_some() { package.name() } else { package.path() }),
            None => String::new(),
        };
        let mut line = match (self.kind(), self.ty().kind()) {
            (ObjectKind::Const, _) => format!("const {qualifier}{name} {}", spell(self.ty())),
            (ObjectKind::Var, _) => format!("var {qualifier}{name} {}", spell(self.ty())),
            (ObjectKind::Field, _) => format!("field {name} {}", spell(self.ty())),
            (ObjectKind::Func | ObjectKind::Method, _) => {
                let receiver = self.receiver().map(|it| format!("{} {}", it.name(), spell(it.ty())));
                let receiver = receiver.map(|text| format!("({}) ", text.trim_start())).unwrap_or_default();
                format!("func {receiver}{qualifier}{}", Speller::new(&m, viewer).spell_method(name, ty))
            }
            (ObjectKind::Type, TypeKind::Param { constraint, .. }) => format!("type {name} {}", spell(constraint)),
            (ObjectKind::Type, TypeKind::Alias { target, .. }) if self.path().is_some() => {
                format!("type {} = {}", spell(self.ty()), spell(target))
            }
            (ObjectKind::Type, TypeKind::Named { .. }) => {
                format!("type {} {}", spell(self.ty()), spell(self.ty().underlying()))
            }
            (ObjectKind::Type, _) => format!("type {qualifier}{name}"),
            (ObjectKind::Package, _) => format!("package {name}"),
            (ObjectKind::Label, _) => format!("label {name}"),
            (ObjectKind::Builtin, _) => format!("builtin {qualifier}{name}"),
            (ObjectKind::Nil, _) => name.to_string(),
        };
        if let Some(value) = self.value() {
            line += &format!(" = {value}");
        } else if let Some(package) = self.imported() {
            line += &format!(" ({:?})", package.path());
        }
        line
    }

    #[inline]
    pub(super) fn is_type(self) -> bool {
        self.entity.kind == EntityKind::Type
    }

    pub(crate) fn symbol(self) -> Symbol {
        self.entity.name
    }

    /// What the checker knows it by, if it is declared at the top of a file or predeclared.
    pub(crate) fn id(self) -> Option<model::ObjectId> {
        Some(model::ObjectId { package: self.entity.package, index: self.index()? })
    }

    pub(crate) fn shared_path(self) -> Option<&'p Arc<Path>> {
        self.entity.place.known().map(|place| self.program.engine.world.file_path(place.file))
    }

    /// Its index in its package, if it is declared at the top of a file or predeclared.
    fn index(self) -> Option<u32> {
        if !self.is_package_level() && self.entity.kind != EntityKind::Func {
            return None;
        }
        let members = self.program.engine.world.members(self.entity.package);
        match self.entity.place {
            Place::NOWHERE => members.find(self.entity.name),
            place => members.objects.binary_search_by_key(&place, |object| object.place).ok().map(|at| at as u32),
        }
    }

    fn member(self) -> Option<&'p model::Object> {
        Some(&self.program.engine.world.members(self.entity.package).objects[self.index()? as usize])
    }
}

impl Program {
    /// A parameter, result or receiver as an object.
    pub(super) fn variable(&self, &model::Var { name, ty, place }: &model::Var) -> Object<'_> {
        let package =
            place.known().map_or(WorldPackageId::UNIVERSE, |place| self.engine.world.file_package(place.file));
        static UNNAMED: LazyLock<Symbol> = LazyLock::new(|| Symbol::intern(""));
        let name = name.unwrap_or_else(|| *UNNAMED);
        Object { program: self, entity: Entity::new(EntityKind::Var, name, ty, package, place) }
    }
}

impl Eq for Object<'_> {}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.entity.place.offset, self.entity.name) == (other.entity.place.offset, other.entity.name)
            && (self.entity.place == other.entity.place && self.program.is_akin_to(other.program)
                || self.shared_path() == other.shared_path())
    }
}

impl Hash for Object<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.entity.place.offset, self.entity.name).hash(state);
    }
}

/// As [`Object::describe`], with the full paths of packages.
impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spell(None))
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
