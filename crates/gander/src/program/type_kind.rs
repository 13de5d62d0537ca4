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
        let (m, program) = (self.program.model(), self.program);
        let ty = |id| program.ty(id);
        match m.get(self.id) {
            &model::Type::Basic(basic) => TypeKind::Basic(basic),
            &model::Type::Array { len, elem } => TypeKind::Array { len, elem: ty(elem) },
            &model::Type::Slice(elem) => TypeKind::Slice(ty(elem)),
            &model::Type::Pointer(base) => TypeKind::Pointer(ty(base)),
            &model::Type::Map { key, elem } => TypeKind::Map { key: ty(key), elem: ty(elem) },
            &model::Type::Chan { dir, elem } => TypeKind::Chan { dir, elem: ty(elem) },
            model::Type::Struct(fields) => TypeKind::Struct(self.fields(fields)),
            model::Type::Signature(signature) => TypeKind::Func(self.func(signature)),
            model::Type::Interface(interface) => TypeKind::Interface {
                methods: interface.methods.iter().map(|method| self.method(method)).collect(),
                embedded: program.types(&interface.embedded),
            },
            model::Type::Results(_) => {
                TypeKind::Tuple(m.as_results(self.id).unwrap_or_default().iter().map(|var| ty(var.ty)).collect())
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
                target: ty(m.right_side(alias).unwrap_or(model::TypeId::INVALID)),
            },
            model::Type::Param(param) => {
                let &model::TypeParam { name, package, place, .. } = &**param;
                let object = self.declared(Entity { kind: EntityKind::Type, name, ty: self.id, package, place });
                TypeKind::Param { object, constraint: ty(m.constraint_of(self.id)) }
            }
        }
    }

    /// The declaration of a defined type, alias or type parameter.
    pub fn object(self) -> Option<Object<'p>> {
        match self.kind() {
            TypeKind::Named { object, .. } | TypeKind::Alias { object, .. } | TypeKind::Param { object, .. } => {
                Some(object)
            }
            _ => None,
        }
    }

    /// Its underlying type, if that is a function.
    pub fn signature(self) -> Option<Signature<'p>> {
        self.program.model().as_signature(self.id).map(|signature| self.func(signature))
    }

    fn name_of(self, named: &model::Named) -> Object<'p> {
        let ty = named.origin.unwrap_or(self.id);
        let &model::Named { name, package, place, .. } = self.program.model().named(ty).unwrap_or(named);
        self.declared(Entity { kind: EntityKind::Type, name, ty, package, place })
    }

    fn fields(self, fields: &'p model::Struct) -> Vec<Field<'p>> {
        let field = |&model::Field { name, ty, place, embedded, ref tag }: &'p model::Field| {
            let object = self.declared(Entity { kind: EntityKind::Field, name, ty, package: fields.package, place });
            Field { object, embedded, tag }
        };
        fields.fields.iter().map(field).collect()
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
        self.declared(Entity { kind: EntityKind::Func, name, ty, package, place })
    }

    pub(super) fn terms(self, terms: &[model::Term]) -> Vec<Term<'p>> {
        terms.iter().map(|term| Term { tilde: term.tilde, ty: self.program.ty(term.ty) }).collect()
    }
}
