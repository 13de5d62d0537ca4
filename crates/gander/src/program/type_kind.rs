//! The kinds of type, with their parts.

use gander_syntax::ast::ChanDir;
use gander_types::facts::{Entity, EntityKind};
use gander_types::model::{self, Basic};

use super::{Object, Type};

/// What a [`Type`] is, and its parts.
#[derive(Clone, Debug)]
pub enum TypeKind<'p> {
    /// Also the invalid type, and the types of untyped values.
    Basic(Basic),
    Array {
        len: i64,
        elem: Type<'p>,
    },
    Slice(Type<'p>),
    Pointer(Type<'p>),
    Map {
        key: Type<'p>,
        elem: Type<'p>,
    },
    Chan {
        dir: ChanDir,
        elem: Type<'p>,
    },
    Struct(Vec<Field<'p>>),
    Func(Signature<'p>),
    /// As it was written. [`Type::type_set`] has the embedded methods too.
    Interface {
        methods: Vec<Object<'p>>,
        embedded: Vec<Type<'p>>,
    },
    /// The type of a call with several results.
    Tuple(Vec<Type<'p>>),
    /// `A | B` in a constraint.
    Union(Vec<Term<'p>>),
    /// A defined type. An instance has `args`, and the generic type as the type of its `object`.
    Named {
        object: Object<'p>,
        params: Vec<Type<'p>>,
        args: Vec<Type<'p>>,
    },
    /// `target` is the type on its right, which may be another alias.
    Alias {
        object: Object<'p>,
        params: Vec<Type<'p>>,
        args: Vec<Type<'p>>,
        target: Type<'p>,
    },
    /// A type parameter.
    Param {
        object: Object<'p>,
        constraint: Type<'p>,
    },
}

/// A field of a struct.
#[derive(Clone, Copy, Debug)]
pub struct Field<'p> {
    pub object: Object<'p>,
    pub embedded: bool,
    /// Without quotes.
    pub tag: &'p [u8],
}

/// The type of a function. A method's receiver is no part of it: see [`Object::receiver`].
#[derive(Clone, Debug)]
pub struct Signature<'p> {
    pub type_params: Vec<Type<'p>>,
    pub params: Vec<Object<'p>>,
    pub results: Vec<Object<'p>>,
    /// The last parameter then has a slice type.
    pub variadic: bool,
}

/// `T` or `~T`.
#[derive(Clone, Copy, Debug)]
pub struct Term<'p> {
    pub tilde: bool,
    pub ty: Type<'p>,
}

impl<'p> Type<'p> {
    /// The type's own structure. Call [`Self::underlying`] first to see through names.
    pub fn kind(self) -> TypeKind<'p> {
        let (m, program) = (|| self.program.model(), self.program);
        let ty = |id| program.ty(id);
        match self.written() {
            &model::Type::Basic(basic) => TypeKind::Basic(basic),
            &model::Type::Array { len, elem } => TypeKind::Array { len, elem: ty(elem) },
            &model::Type::Slice(elem) => TypeKind::Slice(ty(elem)),
            &model::Type::Pointer(base) => TypeKind::Pointer(ty(base)),
            &model::Type::Map { key, elem } => TypeKind::Map { key: ty(key), elem: ty(elem) },
            &model::Type::Chan { dir, elem } => TypeKind::Chan { dir, elem: ty(elem) },
            model::Type::Struct(_) => TypeKind::Struct(self.fields().collect()),
            model::Type::Signature(signature) => TypeKind::Func(self.func(signature)),
            model::Type::Interface(interface) => TypeKind::Interface {
                methods: interface.methods.iter().map(|method| self.method(method)).collect(),
                embedded: program.types(&interface.embedded),
            },
            model::Type::Results(_) => {
                TypeKind::Tuple(m().as_results(self.id).unwrap_or_default().iter().map(|var| ty(var.ty)).collect())
            }
            model::Type::Union(terms) => TypeKind::Union(self.terms(terms)),
            model::Type::Named(named) => TypeKind::Named {
                object: self.name_of(named),
                params: program.types(&named.params),
                args: program.types(&named.args),
            },
            model::Type::Alias(alias) => TypeKind::Alias {
                object: self.name_of(alias),
                params: program.types(&alias.params),
                args: program.types(&alias.args),
                target: ty(m().right_side(alias).unwrap_or(model::TypeId::INVALID)),
            },
            model::Type::Param(param) => {
                TypeKind::Param { object: self.name_of_param(param), constraint: ty(m().constraint_of(self.id)) }
            }
        }
    }

    /// The declaration of a defined type, alias or type parameter.
    pub fn object(self) -> Option<Object<'p>> {
        match self.written() {
            model::Type::Named(named) | model::Type::Alias(named) => Some(self.name_of(named)),
            model::Type::Param(param) => Some(self.name_of_param(param)),
            _ => None,
        }
    }

    /// Its underlying type, if that is a function.
    pub fn signature(self) -> Option<Signature<'p>> {
        self.as_signature().map(|signature| self.func(signature))
    }

    /// The parameters of its underlying type, if that is a function. Unlike [`Self::signature`], it makes no lists.
    pub fn params(self) -> impl ExactSizeIterator<Item = Object<'p>> + DoubleEndedIterator {
        self.as_signature().map_or(&[][..], model::Signature::params).iter().map(|var| self.program.variable(var))
    }

    /// The same for its results.
    pub fn results(self) -> impl ExactSizeIterator<Item = Object<'p>> + DoubleEndedIterator {
        self.as_signature().map_or(&[][..], model::Signature::results).iter().map(|var| self.program.variable(var))
    }

    /// Whether it is a function whose last parameter is written `...T`.
    pub fn is_variadic(self) -> bool {
        self.as_signature().is_some_and(|signature| signature.variadic)
    }

    /// Its underlying type, if that is basic.
    pub fn basic(self) -> Option<Basic> {
        if let &model::Type::Basic(basic) = self.underlying().written() { Some(basic) } else { None }
    }

    /// Whether its underlying type is a struct.
    pub fn is_struct(self) -> bool {
        matches!(self.underlying().written(), model::Type::Struct(_))
    }

    /// Whether its underlying type is a slice.
    pub fn is_slice(self) -> bool {
        matches!(self.underlying().written(), model::Type::Slice(_))
    }

    /// Whether its underlying type is an array.
    pub fn is_array(self) -> bool {
        matches!(self.underlying().written(), model::Type::Array { .. })
    }

    /// Whether its underlying type is a map.
    pub fn is_map(self) -> bool {
        matches!(self.underlying().written(), model::Type::Map { .. })
    }

    /// Whether it is a type parameter.
    pub fn is_param(self) -> bool {
        matches!(self.underlying().written(), model::Type::Param(_))
    }

    /// The fields of its underlying type, if that is a struct.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field<'p>> {
        let (fields, package) = match self.underlying().written() {
            model::Type::Struct(it) => (&it.fields[..], it.package),
            _ => (&[][..], model::WorldPackageId::UNIVERSE),
        };
        fields.iter().map(move |&model::Field { name, ty, place, embedded, ref tag }| {
            let object = self.declared(Entity::new(EntityKind::Field, name, ty, package, place));
            Field { object, embedded, tag }
        })
    }

    fn as_signature(self) -> Option<&'p model::Signature> {
        if let model::Type::Signature(signature) = self.underlying().written() { Some(signature) } else { None }
    }

    fn name_of(self, named: &model::Named) -> Object<'p> {
        let ty = named.origin.unwrap_or(self.id);
        let &model::Named { name, package, place, .. } = match self.program.ty(ty).written() {
            model::Type::Named(origin) | model::Type::Alias(origin) => origin,
            _ => named,
        };
        let is_package_level = named.object.is_some() || place.known().is_none();
        self.declared(Entity { is_package_level, ..Entity::new(EntityKind::Type, name, ty, package, place) })
    }

    fn name_of_param(self, &model::TypeParam { name, package, place, .. }: &model::TypeParam) -> Object<'p> {
        self.declared(Entity::new(EntityKind::Type, name, self.id, package, place))
    }

    fn func(self, signature: &model::Signature) -> Signature<'p> {
        let variables = |vars: &[model::Var]| vars.iter().map(|var| self.program.variable(var)).collect();
        Signature {
            type_params: self.program.types(&signature.type_params),
            params: variables(signature.params()),
            results: variables(signature.results()),
            variadic: signature.variadic,
        }
    }

    pub(super) fn method(self, &model::Method { name, package, ty, place }: &model::Method) -> Object<'p> {
        self.declared(Entity::new(EntityKind::Func, name, ty, package, place))
    }

    pub(super) fn terms(self, terms: &[model::Term]) -> Vec<Term<'p>> {
        terms.iter().map(|term| Term { tilde: term.tilde, ty: self.program.ty(term.ty) }).collect()
    }
}
