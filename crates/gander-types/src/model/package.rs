//! Packages and the objects that they declare.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use gander_constant::Value;
use gander_syntax::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builtin, Resolver, Slot, TypeId};
use crate::ParsedFile;
use crate::near_names::NearNames;

#[derive(Clone, Debug)]
pub struct PackageInfo {
    pub path: String,
    pub name: Symbol,
}

/// A package of one [`World`](super::World). The loader has keys of its own for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorldPackageId(pub(super) u32);

impl WorldPackageId {
    /// Holds the predeclared names.
    pub const UNIVERSE: WorldPackageId = WorldPackageId(0);
    pub const UNSAFE: WorldPackageId = WorldPackageId(1);

    pub(crate) fn index(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(super) u32);

impl FileId {
    pub(crate) fn index(self) -> u32 {
        self.0
    }
}

/// Where something is declared. No two declarations share one, so it also serves as an identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: FileId,
    pub offset: u32,
}

impl Place {
    /// The place of what is predeclared.
    pub const NOWHERE: Place = Place { file: FileId(u32::MAX), offset: 0 };

    pub fn known(self) -> Option<Place> {
        (self != Place::NOWHERE).then_some(self)
    }
}

pub struct Package {
    pub info: PackageInfo,
    /// The loader's key; absent for the universe and `unsafe`.
    pub key: Option<u32>,
    pub(crate) members: OnceLock<Members>,
    /// Names that several packages among this one and its dependencies share.
    pub(super) shared_names: OnceLock<FxHashSet<Symbol>>,
}

/// What a package declares.
#[derive(Default)]
pub struct Members {
    /// In source order, with methods, blank names and redeclarations.
    pub objects: Vec<Object>,
    pub(crate) by_name: FxHashMap<Symbol, u32>,
    /// Methods by the index of their base type, and their name.
    pub(crate) methods_by_name: FxHashMap<(u32, Symbol), u32>,
    pub(crate) methods_by_type: FxHashMap<u32, Vec<u32>>,
    /// The objects that its exported names lead to, such as the `t` of `var V t`.
    pub(crate) api: OnceLock<FxHashSet<u32>>,
    /// Syntax errors may have hidden some declarations.
    pub(crate) may_lack_declarations: bool,
    /// Whether it has other files on some of the platforms that are checked together.
    pub(crate) varies: bool,
    /// Whether it may give a predeclared name another meaning on only some of those platforms, as with
    /// `type any = string` in `a_windows.go`.
    pub may_hide_predeclared_names: bool,
    /// Whether it imports the marker of types that Go cannot allocate, as all cgo packages do.
    pub(crate) may_have_incomplete_types: bool,
    pub(crate) near_names: NearNames,
    /// Its files, if the package is only imported.
    pub(crate) kept_files: Vec<(FileId, Arc<ParsedFile>)>,
    /// Present if the package is only imported, so that its declarations are resolved on demand.
    pub(crate) resolver: Option<Box<dyn Resolver + Send + Sync>>,
}

impl Members {
    /// The index of the object that the package block binds to `name`.
    #[inline]
    pub fn find(&self, name: Symbol) -> Option<u32> {
        self.by_name.get(&name).copied()
    }

    /// The indices of the methods declared on the type with index `base`, in source order.
    pub fn methods(&self, base: u32) -> &[u32] {
        self.methods_by_type.get(&base).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId {
    pub package: WorldPackageId,
    /// Into the package's [`Members::objects`].
    pub index: u32,
}

/// A package-level declaration or a method. Local objects live only while their block is checked.
#[derive(Debug)]
pub struct Object {
    pub name: Symbol,
    pub place: Place,
    pub kind: ObjectKind,
    pub(crate) ty: Slot,
    pub(crate) value: OnceLock<Value>,
    /// Set on a constant that refers to no variable or function, and so cannot be in an initialization cycle.
    /// Nearly all are such, but not `const n = len(array)`.
    pub(crate) is_self_contained: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Const,
    Var,
    Type,
    Func,
    /// `ordinal` counts the methods of the base type.
    Method {
        pointer_receiver: bool,
        ordinal: u32,
    },
    Builtin(Builtin),
    Nil,
}

impl ObjectKind {
    pub fn is_function(self) -> bool {
        matches!(self, ObjectKind::Func | ObjectKind::Method { .. })
    }
}

impl Object {
    pub(crate) fn new(name: Symbol, place: Place, kind: ObjectKind) -> Self {
        Object {
            name,
            place,
            kind,
            ty: Slot::default(),
            value: OnceLock::new(),
            is_self_contained: AtomicBool::new(false),
        }
    }

    pub(super) fn predeclared(name: &str, kind: ObjectKind, ty: TypeId) -> Self {
        Object { ty: Slot::predeclared(ty), ..Object::new(Symbol::intern(name), Place::NOWHERE, kind) }
    }

    /// A constant's value, once [`Model::object_type`](super::Model::object_type) has resolved it.
    pub fn value(&self) -> Option<&Value> {
        self.value.get()
    }
}
