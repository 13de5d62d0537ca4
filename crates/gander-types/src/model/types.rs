//! The structure of types.
//!
//! A [`TypeId`] names a type as it was spelled: `byte` is not `uint8`, and each struct, signature
//! and interface that is written keeps its own members. Equal ids mean identical types; the converse
//! needs [`Model::identical`](super::Model::identical).

use std::num::NonZeroU32;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use gander_syntax::Symbol;
use gander_syntax::ast::ChanDir;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::platform::{Basis, MARK};
use super::{Basic, ObjectId, Place, Slot, TypeSet, WorldPackageId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub(super) NonZeroU32);

impl TypeId {
    pub(super) const fn at(index: usize) -> TypeId {
        assert!(index + 1 < MARK as usize, "too many types");
        TypeId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A type that is made on first use from another, such as `*T` from `T`, and so is the same on every platform. Any other
/// that is found later belongs in a [`Slot`].
#[derive(Debug, Default)]
pub(crate) struct OnceType(AtomicU32);

impl OnceType {
    #[inline]
    pub fn get(&self) -> Option<TypeId> {
        NonZeroU32::new(self.0.load(Ordering::Acquire)).map(TypeId)
    }

    /// If threads race to make it, the first one's counts.
    #[inline]
    pub fn get_or_init(&self, make: impl FnOnce() -> TypeId) -> TypeId {
        self.get().unwrap_or_else(|| {
            let ty = make();
            let earlier = self.0.compare_exchange(0, ty.0.get(), Ordering::AcqRel, Ordering::Acquire).err();
            earlier.and_then(NonZeroU32::new).map_or(ty, TypeId)
        })
    }
}

#[derive(Debug)]
pub enum Type {
    Basic(Basic),
    Array {
        len: i64,
        elem: TypeId,
    },
    Slice(TypeId),
    Pointer(TypeId),
    Map {
        key: TypeId,
        elem: TypeId,
    },
    Chan {
        dir: ChanDir,
        elem: TypeId,
    },
    Struct(Box<Struct>),
    Signature(Box<Signature>),
    Interface(Box<Interface>),
    /// The results of a signature, as the type of a call.
    Results(TypeId),
    Union(Box<Vec<Term>>),
    /// A defined type.
    Named(Box<Named>),
    Alias(Box<Named>),
    Param(Box<TypeParam>),
}

const _: () = assert!(size_of::<Type>() == 16);

/// A parameter, result or receiver.
#[derive(Clone, Copy, Debug)]
pub struct Var {
    pub name: Option<Symbol>,
    pub ty: TypeId,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: TypeId,
    pub place: Place,
    pub embedded: bool,
    pub tag: Box<[u8]>,
}

#[derive(Debug)]
pub struct Struct {
    pub package: WorldPackageId,
    pub fields: Box<[Field]>,
    by_name: OnceLock<Box<FxHashMap<Symbol, usize>>>,
}

impl Struct {
    pub(crate) fn new(package: WorldPackageId, fields: Vec<Field>) -> Self {
        Struct { package, fields: fields.into(), by_name: OnceLock::new() }
    }

    /// The index of the field that code in package `from` means by `name`.
    pub fn field(&self, from: WorldPackageId, name: Symbol) -> Option<usize> {
        if name.is_blank() || !name.is_exported() && from != self.package {
            return None;
        }
        let mut names = self.fields.iter().map(|field| field.name);
        if self.fields.len() <= 64 {
            return names.position(|candidate| candidate == name);
        }
        self.by_name.get_or_init(|| Box::new(names.zip(0..).collect())).get(&name).copied()
    }
}

/// Most signatures have at most three, which then need no allocation.
pub(crate) type Vars = SmallVec<[Var; 3]>;

#[derive(Debug, Default)]
pub struct Signature {
    /// The parameters, then the results.
    pub(crate) vars: Vars,
    pub(crate) param_count: u32,
    /// The last parameter then has a slice type.
    pub variadic: bool,
    pub type_params: Box<[TypeId]>,
    /// For a declared method. It is no part of the type's identity or spelling.
    pub receiver: Option<Var>,
    pub(super) results_type: OnceType,
}

impl Signature {
    pub(crate) fn new(vars: impl Into<Vars>, param_count: usize, variadic: bool) -> Self {
        Signature { vars: vars.into(), param_count: param_count as u32, variadic, ..Signature::default() }
    }

    pub(crate) fn with_type_params(self, type_params: impl Into<Box<[TypeId]>>) -> Self {
        Signature { type_params: type_params.into(), ..self }
    }

    #[inline]
    pub fn params(&self) -> &[Var] {
        &self.vars[..self.param_count as usize]
    }

    #[inline]
    pub fn results(&self) -> &[Var] {
        &self.vars[self.param_count as usize..]
    }

    #[inline]
    pub fn is_generic(&self) -> bool {
        !self.type_params.is_empty()
    }
}

/// A method of an interface.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub name: Symbol,
    pub package: WorldPackageId,
    pub ty: TypeId,
    pub place: Place,
}

impl Method {
    /// Unexported names of different packages are different names.
    pub(crate) fn key(&self) -> (Symbol, Option<WorldPackageId>) {
        (self.name, (!self.name.is_exported()).then_some(self.package))
    }
}

#[derive(Debug, Default)]
pub struct Interface {
    /// The methods written in it, in source order.
    pub methods: Box<[Method]>,
    pub embedded: Box<[TypeId]>,
    /// Stands for a constraint that was written without `interface{}` around it.
    pub implicit: bool,
    /// Written before Go 1.18, so that elements which restrict types are errors, and do not count.
    pub(crate) methods_only: bool,
    pub(super) set: OnceLock<(TypeSet, Basis)>,
}

impl Interface {
    pub(crate) fn new(methods: Vec<Method>, embedded: Vec<TypeId>, implicit: bool) -> Self {
        Interface { methods: methods.into(), embedded: embedded.into(), implicit, ..Interface::default() }
    }
}

/// `T` or `~T`.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub tilde: bool,
    pub ty: TypeId,
}

/// A defined type or an alias, or an instance of a generic one.
#[derive(Debug)]
pub struct Named {
    pub name: Symbol,
    pub package: WorldPackageId,
    /// Of the declaration; for an instance, of the first instantiation that was met.
    pub place: Place,
    /// Absent for a type declared in a function.
    pub object: Option<ObjectId>,
    pub params: Box<[TypeId]>,
    /// The generic type, if this is an instance.
    pub origin: Option<TypeId>,
    pub args: Box<[TypeId]>,
    /// For a type declared in a generic function, the type parameters in scope there.
    pub(crate) enclosing: Box<[TypeId]>,
    pub(crate) rhs: Slot,
    /// For an alias, the end of the chain of aliases.
    pub(super) actual: Slot,
}

impl Named {
    pub(crate) fn new(name: Symbol, package: WorldPackageId, place: Place, object: Option<ObjectId>) -> Self {
        let (params, args, enclosing, rhs, actual) = Default::default();
        Named { name, package, place, object, params, origin: None, args, enclosing, rhs, actual }
    }

    pub(crate) fn with_params(self, params: Box<[TypeId]>, enclosing: Box<[TypeId]>) -> Self {
        Named { params, enclosing, ..self }
    }

    pub fn is_generic(&self) -> bool {
        self.origin.is_none() && !self.params.is_empty()
    }
}

#[derive(Debug)]
pub struct TypeParam {
    pub name: Symbol,
    pub package: WorldPackageId,
    pub place: Place,
    pub index: u32,
    /// The package-level type that declares it, and whose definition gives the constraint.
    pub(crate) owner: Option<ObjectId>,
    pub(crate) constraint: Slot,
    /// For the `E` of `func (List[E]) Len()`, the `T` of `type List[T any]`. For a fresh copy, the original.
    pub(crate) stands_for: OnceType,
    /// The constraint as an interface.
    pub(super) interface: Slot,
}

impl TypeParam {
    pub(crate) fn new(
        name: Symbol,
        package: WorldPackageId,
        place: Place,
        index: usize,
        owner: Option<ObjectId>,
    ) -> Self {
        let (constraint, stands_for, interface) = Default::default();
        TypeParam { name, package, place, index: index as u32, owner, constraint, stands_for, interface }
    }
}

impl Type {
    /// Calls `visit` on each type written directly inside this one, until it returns true.
    /// For an instance those are its type arguments.
    pub(crate) fn any_part(&self, mut visit: impl FnMut(TypeId) -> bool) -> bool {
        match self {
            Type::Basic(_) | Type::Param(_) => false,
            Type::Array { elem, .. } | Type::Chan { elem, .. } => visit(*elem),
            Type::Slice(part) | Type::Pointer(part) | Type::Results(part) => visit(*part),
            Type::Map { key, elem } => visit(*key) || visit(*elem),
            Type::Struct(fields) => fields.fields.iter().any(|field| visit(field.ty)),
            Type::Signature(signature) => signature.vars.iter().any(|var| visit(var.ty)),
            Type::Interface(interface) => {
                interface.methods.iter().map(|method| method.ty).chain(interface.embedded.iter().copied()).any(visit)
            }
            Type::Union(terms) => terms.iter().any(|term| visit(term.ty)),
            Type::Named(named) | Type::Alias(named) => named.args.iter().copied().any(visit),
        }
    }

    pub(crate) fn for_each_part(&self, mut visit: impl FnMut(TypeId)) {
        self.any_part(|part| {
            visit(part);
            false
        });
    }

    /// What messages call a type of this shape. Basic and declared types go by their names.
    pub fn kind_name(&self) -> Option<&'static str> {
        Some(match self {
            Type::Array { .. } => "array",
            Type::Slice(_) => "slice",
            Type::Pointer(_) => "pointer",
            Type::Map { .. } => "map",
            Type::Chan { .. } => "chan",
            Type::Struct(_) => "struct",
            Type::Signature(_) => "func",
            Type::Interface(_) | Type::Param(_) => "interface",
            Type::Results(_) => "tuple",
            Type::Union(_) => "union",
            Type::Basic(_) | Type::Named(_) | Type::Alias(_) => return None,
        })
    }
}
