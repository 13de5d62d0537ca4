//! Putting type arguments in place of type parameters.
//!
//! Spec: <https://go.dev/ref/spec#Instantiations>

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Field, Interface, Method, Model, Signature, Struct, Term, Type, TypeId, TypeParam, Var, Vars};

#[derive(Clone, Copy)]
pub(crate) struct Substitution<'a> {
    params: &'a [TypeId],
    args: &'a [TypeId],
}

impl<'a> Substitution<'a> {
    pub const NONE: Self = Substitution { params: &[], args: &[] };

    pub fn new(params: &'a [TypeId], args: &'a [TypeId]) -> Self {
        Substitution { params, args }
    }
}

struct Substituter<'a> {
    model: &'a Model<'a>,
    with: Substitution<'a>,
    steps: u32,
    /// Filled only on long walks, where shared parts would otherwise be rebuilt again and again.
    done: FxHashMap<TypeId, TypeId>,
    /// Counts the type parameters replaced, to tell whether a type changed.
    changes: u32,
}

impl Substituter<'_> {
    fn ty(&mut self, ty: TypeId) -> TypeId {
        if !self.model.is_open(ty) {
            return ty;
        }
        self.steps += 1;
        let result = if self.steps <= 64 {
            self.rebuild(ty)
        } else if let Some(&known) = self.done.get(&ty) {
            known
        } else {
            let result = crate::deeper(|| self.rebuild(ty));
            self.done.insert(ty, result);
            result
        };
        self.changes += u32::from(result != ty);
        result
    }

    fn rebuild(&mut self, ty: TypeId) -> TypeId {
        let m = self.model;
        let before = self.changes;
        let rebuilt = match m.get(ty) {
            Type::Basic(_) | Type::Results(_) => return ty,
            Type::Param(_) => {
                let Substitution { params, args } = self.with;
                return params.iter().zip(args).find(|(param, _)| **param == ty).map_or(ty, |(_, arg)| *arg);
            }
            Type::Pointer(base) => return m.pointer_to(self.ty(*base)),
            Type::Slice(elem) => return m.slice_of(self.ty(*elem)),
            Type::Array { len, elem } => return m.array_of(*len, self.ty(*elem)),
            Type::Chan { dir, elem } => return m.chan_of(*dir, self.ty(*elem)),
            Type::Map { key, elem } => return m.map_of(self.ty(*key), self.ty(*elem)),
            Type::Named(named) | Type::Alias(named) => {
                let Some(origin) = named.origin else { return ty };
                if named.args.len() != named.params.len() {
                    return TypeId::INVALID;
                }
                let args: SmallVec<[TypeId; 4]> = named.args.iter().map(|&arg| self.ty(arg)).collect();
                return m.instance(origin, &args, named.place);
            }
            Type::Struct(old) => {
                let fields = old.fields.iter().map(|field| Field { ty: self.ty(field.ty), ..field.clone() }).collect();
                Type::Struct(Box::new(Struct::new(old.package, fields)))
            }
            Type::Signature(old) => {
                Type::Signature(Box::new(self.signature(old).with_type_params(old.type_params.clone())))
            }
            Type::Interface(old) => {
                let methods = old.methods.iter().map(|method| Method { ty: self.ty(method.ty), ..*method }).collect();
                let embedded = old.embedded.iter().map(|&element| self.ty(element)).collect();
                Type::Interface(Box::new(Interface::new(methods, embedded, old.implicit)))
            }
            Type::Union(terms) => {
                Type::Union(Box::new(terms.iter().map(|term| Term { ty: self.ty(term.ty), ..*term }).collect()))
            }
        };
        if self.changes == before { ty } else { m.add(rebuilt) }
    }

    fn signature(&mut self, old: &Signature) -> Signature {
        let vars: Vars = old.vars.iter().map(|var| Var { ty: self.ty(var.ty), ..*var }).collect();
        Signature { receiver: old.receiver, ..Signature::new(vars, old.params().len(), old.variadic) }
    }
}

impl Model<'_> {
    fn substituter<'a>(&'a self, with: Substitution<'a>) -> Substituter<'a> {
        Substituter { model: self, with, steps: 0, done: FxHashMap::default(), changes: 0 }
    }

    pub(crate) fn substitute(&self, ty: TypeId, with: Substitution) -> TypeId {
        self.substituter(with).ty(ty)
    }

    /// The result has no type parameters of its own.
    pub(crate) fn substitute_signature(&self, signature: &Signature, with: Substitution) -> Signature {
        self.substituter(with).signature(signature)
    }

    /// A generic type or function with these type arguments, if it takes that many.
    pub fn instantiate(&self, generic: TypeId, args: &[TypeId]) -> Option<TypeId> {
        match self.get(generic) {
            Type::Named(named) | Type::Alias(named) if named.is_generic() && named.params.len() == args.len() => {
                Some(self.instance(generic, args, named.place))
            }
            Type::Signature(func) if func.is_generic() && func.type_params.len() == args.len() => {
                Some(self.function_instance(generic, func, args))
            }
            _ => None,
        }
    }

    /// The type of a generic function, whose own is `id`, with these type arguments. Most calls repeat an earlier one's.
    pub(crate) fn function_instance(&self, id: TypeId, generic: &Signature, args: &[TypeId]) -> TypeId {
        let make =
            || self.add_signature(self.substitute_signature(generic, Substitution::new(&generic.type_params, args)));
        let mut key = (id, [TypeId::INVALID; 3]);
        let Some(room) = key.1.get_mut(..args.len()) else { return make() };
        room.copy_from_slice(args);
        let known = self.memo.borrow().function_instances.get(key);
        known.unwrap_or_else(|| {
            let instance = make();
            self.memo.borrow_mut().function_instances.insert(key, instance);
            instance
        })
    }

    /// The constraint of `param`, which must be a type parameter.
    pub fn constraint_of(&self, param: TypeId) -> TypeId {
        self.as_param(param).map_or(TypeId::INVALID, |param| self.constraint(param))
    }

    /// The constraint of `param`, wrapped in an interface if it is another type.
    pub(crate) fn constraint_as_interface(&self, param: TypeId) -> TypeId {
        let constraint = self.constraint_of(param);
        if self.is_interface(constraint) { constraint } else { self.interface_of(param) }
    }

    /// A copy of `signature` whose type parameters are new, so that they occur in no other type.
    /// `outer` is applied on the way.
    pub(crate) fn with_fresh_type_params(&self, signature: &Signature, outer: Substitution) -> Signature {
        let copy = |&old: &TypeId| match self.as_param(old) {
            Some(param) => {
                let fresh = TypeParam::new(param.name, param.package, param.place, param.index as usize, None);
                fresh.stands_for.get_or_init(|| param.stands_for.get().unwrap_or(old));
                self.add_param(fresh)
            }
            None => old,
        };
        let fresh: Vec<TypeId> = signature.type_params.iter().map(copy).collect();
        let (from, to) = ([&signature.type_params, outer.params].concat(), [&fresh, outer.args].concat());
        let renaming = Substitution::new(&from, &to);
        for (&old, new) in signature.type_params.iter().zip(fresh.iter().filter_map(|&new| self.as_param(new))) {
            self.write(&new.constraint, self.substitute(self.constraint_of(old), renaming));
        }
        self.substitute_signature(signature, renaming).with_type_params(fresh)
    }

    /// Calls `found` on each type parameter and defined type that is written in the open parts of `ty`, until it
    /// returns true.
    pub(crate) fn any_open_name(&self, ty: TypeId, found: impl FnMut(TypeId) -> bool) -> bool {
        self.search_open_names(ty, false, found)
    }

    /// Likewise, but an interface consists of its methods, wherever they come from. So if `type I[T any] interface{ M() }`,
    /// there is no `T` in `interface{ I[T] }`.
    pub(crate) fn any_name_in_structure(&self, ty: TypeId, found: impl FnMut(TypeId) -> bool) -> bool {
        self.search_open_names(ty, true, found)
    }

    fn search_open_names(&self, ty: TypeId, by_methods: bool, mut found: impl FnMut(TypeId) -> bool) -> bool {
        let mut pending: SmallVec<[TypeId; 8]> = SmallVec::from_slice(&[ty]);
        let (mut steps, mut seen) = (0, FxHashSet::default());
        while let Some(next) = pending.pop() {
            steps += 1;
            if !self.is_open(next) || steps > 64 && !seen.insert(next) {
                continue;
            }
            let next = self.unalias(next);
            if matches!(self.get(next), Type::Param(_) | Type::Named(_)) && found(next) {
                return true;
            }
            let first = pending.len();
            match self.get(next) {
                Type::Interface(interface) if by_methods && !interface.embedded.is_empty() => {
                    pending.extend(self.type_set(next).methods.iter().map(|method| method.ty));
                }
                shape => shape.for_each_part(|part| pending.push(part)),
            }
            pending[first..].reverse();
        }
        false
    }

    /// Whether any of `params` occurs in `ty`.
    pub(crate) fn mentions(&self, ty: TypeId, params: &[TypeId]) -> bool {
        self.is_open(ty) && self.any_open_name(ty, |name| params.contains(&name))
    }
}
