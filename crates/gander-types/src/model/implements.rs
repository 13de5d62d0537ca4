//! Implementing an interface, and satisfying a constraint.
//!
//! Spec: <https://go.dev/ref/spec#Implementing_an_interface>,
//! <https://go.dev/ref/spec#Satisfying_a_type_constraint>

use rustc_hash::FxHashSet;

use super::{Method, Missing, Model, Term, Type, TypeId, TypeSet};
use crate::message::{Arg, Message};

impl Model<'_> {
    /// Whether `ty` implements `interface`.
    pub fn implements(&self, ty: TypeId, interface: TypeId) -> bool {
        self.check_implements(ty, interface, None).is_ok()
    }

    /// Checks that `v` implements `t`. If `t` is a constraint, `constraint` has the language version, and `v` need only
    /// satisfy it: from Go 1.20, `any` satisfies `comparable` without implementing it.
    pub(crate) fn check_implements(&self, v: TypeId, t: TypeId, constraint: Option<u32>) -> Result<(), Message> {
        if self.memo.borrow().implemented.get((v, t)).is_some() {
            return Ok(());
        }
        let (result, reusable) = self.run_for_memo(|| self.strictly_implements(v, t, constraint));
        if reusable && result.is_ok() && self.type_set(t).is_basic() {
            self.memo.borrow_mut().implemented.insert((v, t), ());
        }
        result
    }

    fn strictly_implements(&self, v: TypeId, t: TypeId, constraint: Option<u32>) -> Result<(), Message> {
        let verb = if constraint.is_some() { "satisfy" } else { "implement" };
        let fails = |detail: Option<Message>| Err(message!("{} does not {} {}", v, verb, t).because(" ", detail));
        if [t, self.pointee(v).unwrap_or(v)].iter().any(|&ty| self.under(ty) == TypeId::INVALID) {
            return Ok(());
        }
        if !self.is_interface_or_param(t) {
            return fails(Some(match self.is_pointer_to_interface(t) {
                true if self.release >= 27 => message!("({})", self.pointer_to_interface_remark(t)),
                true => message!("(type {} is pointer to interface, not interface)", t),
                false => message!("({} is not an interface)", t),
            }));
        }
        let wanted = self.type_set(t);
        let offered = self.is_interface_or_param(v).then(|| self.type_set(v));
        if wanted.is_all() || offered.as_ref().is_some_and(|set| set.is_empty()) {
            return Ok(());
        }
        if wanted.is_empty() {
            return Err(message!("cannot {} {} (empty type set)", verb, t));
        }
        if let Err(cause) = self.has_methods(v, t, &mut |x, y| self.identical(x, y)) {
            return fails(Some(cause));
        }
        match (&wanted.terms, &offered) {
            (Some(_), Some(offered)) if !self.terms_within(offered, &wanted) => return fails(None),
            (Some(terms), None) if !terms.iter().any(|&term| self.term_admits(term, v)) => {
                return fails(Some(self.why_not_among(v, t, terms)));
            }
            _ => {}
        }
        if !self.requires_comparable(t, &wanted) || self.is_strictly_comparable(v) {
            return Ok(());
        }
        match constraint.filter(|_| self.is_comparable(v)) {
            Some(20..) => Ok(()),
            Some(_) => Err(message!("{} to {} comparable {}", v, verb, Arg::Requires(20))),
            None => Err(message!("{} does not {} comparable", v, verb)),
        }
    }

    fn requires_comparable(&self, interface: TypeId, set: &TypeSet) -> bool {
        !set.is_basic() && self.is_strictly_comparable(interface)
    }

    fn why_not_among(&self, v: TypeId, t: TypeId, terms: &[Term]) -> Message {
        let near = terms.iter().find(|term| !term.tilde && self.term_admits(Term { tilde: true, ty: term.ty }, v));
        match near {
            Some(term) => message!("(possibly missing ~ for {} in {})", term.ty, t),
            None if self.lists(self.interface_of(t), v) => {
                message!("({} mentions {}, but {} is not in the type set of {})", t, v, v, t)
            }
            None => message!("({} missing in {})", v, Arg::Terms(terms.to_vec())),
        }
    }

    /// Whether `ty` is written as an element or a term of `constraint`.
    fn lists(&self, constraint: TypeId, ty: TypeId) -> bool {
        match self.get(constraint) {
            Type::Interface(interface) => interface.embedded.iter().any(|&element| self.lists(element, ty)),
            Type::Union(terms) => terms.iter().any(|term| self.lists(term.ty, ty)),
            _ => self.identical(constraint, ty),
        }
    }

    /// Checks that `v` has each method of the interface `t`, with a signature that `agree` accepts.
    pub(crate) fn has_methods(
        &self,
        v: TypeId,
        t: TypeId,
        agree: &mut dyn FnMut(TypeId, TypeId) -> bool,
    ) -> Result<(), Message> {
        if !self.is_valid(v) {
            return Ok(());
        }
        match self.type_set(t).methods.iter().try_for_each(|method| self.has_method(v, t, method, agree)) {
            Err(_) if self.embeds_invalid_type(v, &mut FxHashSet::default()) => Ok(()),
            result => result,
        }
    }

    /// The methods of the interface `t` for which `v` has nothing of that name.
    pub(crate) fn absent_methods(&self, v: TypeId, t: TypeId) -> Vec<Method> {
        let absent =
            |method: &&Method| matches!(self.lookup(v, false, method.package, method.name), Err(Missing::Absent));
        self.type_set(t).methods.iter().filter(absent).copied().collect()
    }

    fn has_method(
        &self,
        v: TypeId,
        t: TypeId,
        want: &Method,
        agree: &mut dyn FnMut(TypeId, TypeId) -> bool,
    ) -> Result<(), Message> {
        let name = want.name;
        let methods = |have, must_differ| Arg::Methods { have, want: (name, want.ty), must_differ };
        Err(match self.lookup(v, false, want.package, name) {
            Ok(have) if have.is_field() => message!("({}.{} is a field, not a method)", v, name),
            Ok(have) if !self.as_signature(have.ty).is_some_and(|s| s.is_generic()) && agree(have.ty, want.ty) => {
                return Ok(());
            }
            Ok(have) => message!("(wrong type for method {}){}", name, methods((name, have.ty), true)),
            Err(Missing::Ambiguous) => message!("(ambiguous selector {}.{})", v, name),
            Err(Missing::NeedsPointer) => message!("(method {} has pointer receiver)", name),
            Err(Missing::Absent) => {
                let alike = self.lookup_ignoring_case(v, false, name);
                match alike.filter(|alike| !alike.is_field() && !self.is_interface_or_param(v)) {
                    Some(alike) if alike.name == name => message!("(unexported method {})", name),
                    Some(alike) => message!("(missing method {}){}", name, methods((alike.name, alike.ty), false)),
                    None => match [v, t].into_iter().find(|&ty| self.is_pointer_to_interface(ty)) {
                        Some(pointer) => message!("({})", self.pointer_to_interface_remark(pointer)),
                        None => message!("(missing method {})", name),
                    },
                }
            }
        })
    }

    /// A broken embedded field might have brought any method.
    fn embeds_invalid_type(&self, ty: TypeId, seen: &mut FxHashSet<TypeId>) -> bool {
        let base = self.unalias(self.pointee(ty).unwrap_or(ty));
        let declared = self.origin(base).unwrap_or(base);
        self.as_struct(base).filter(|_| seen.insert(declared)).is_some_and(|fields| {
            let mut embedded = fields.fields.iter().filter(|field| field.embedded);
            embedded.any(|field| !self.is_valid(field.ty) || crate::deeper(|| self.embeds_invalid_type(field.ty, seen)))
        })
    }

    pub(crate) fn is_pointer_to_interface(&self, ty: TypeId) -> bool {
        self.pointee(ty).is_some_and(|base| self.is_interface_or_param(base))
    }

    pub(crate) fn pointer_to_interface_remark(&self, ty: TypeId) -> Message {
        let what =
            if self.pointee(ty).is_some_and(|base| self.is_param(base)) { "type parameter" } else { "interface" };
        message!("type {} is pointer to {}, not {}", ty, what, what)
    }

    /// Checks that a value of the interface type `interface` could hold a `ty`.
    pub(crate) fn check_assertable(&self, interface: TypeId, ty: TypeId) -> Result<(), Message> {
        if self.is_interface_or_param(ty) || self.memo.borrow().implemented.get((ty, interface)).is_some() {
            return Ok(());
        }
        self.has_methods(ty, interface, &mut |x, y| self.identical(x, y))
    }
}
