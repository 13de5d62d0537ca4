//! The set of types that an interface stands for.
//!
//! Spec: <https://go.dev/ref/spec#Interface_types>

use std::borrow::Cow;
use std::cmp::Ordering;

use gander_syntax::Symbol;
use rustc_hash::FxHashMap;

use super::{Basis, Interface, Method, Model, Task, Term, Type, TypeId, World, WorldPackageId};

/// The most terms that the compiler accepts in a union.
pub(crate) const MAX_TERMS: usize = 100;

/// The types that have all the `methods`, match one of the `terms`, and are comparable if so required.
#[derive(Clone, Debug, Default)]
pub struct TypeSet {
    /// Exported ones first, then by name.
    pub methods: Vec<Method>,
    /// No two overlap. `None` admits every type.
    pub terms: Option<Vec<Term>>,
    /// Set only without `terms`; otherwise the incomparable terms have been removed.
    pub comparable: bool,
}

/// Something wrong with an interface. An `element` counts the embedded elements.
pub(crate) enum SetFault {
    /// Two methods have one name. Each comes from an element, or is written in the interface itself.
    Duplicate {
        method: Method,
        element: Option<usize>,
        earlier: Method,
        earlier_element: Option<usize>,
    },
    TooManyTerms {
        element: usize,
    },
}

impl TypeSet {
    pub(super) fn comparable() -> Self {
        TypeSet { comparable: true, ..TypeSet::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.as_ref().is_some_and(Vec::is_empty)
    }

    /// Whether methods alone describe it, so that the interface can be the type of a value.
    pub fn is_basic(&self) -> bool {
        self.terms.is_none() && !self.comparable
    }

    pub fn is_all(&self) -> bool {
        self.is_basic() && self.methods.is_empty()
    }

    /// The index of the method that code in package `from` means by `name`.
    pub(crate) fn method(&self, from: WorldPackageId, name: Symbol) -> Option<usize> {
        let first = match self.methods.len() {
            0..=16 => 0,
            _ => self.methods.partition_point(|method| name_order(method.name, name).is_lt()),
        };
        let candidates = self.methods.iter().enumerate().skip(first).take(16);
        let mut matching = candidates.filter(|(_, method)| method.name == name);
        matching.find(|(_, method)| name.is_exported() || method.package == from).map(|(index, _)| index)
    }
}

fn name_order(a: Symbol, b: Symbol) -> Ordering {
    b.is_exported().cmp(&a.is_exported()).then_with(|| a.as_str().cmp(b.as_str()))
}

impl World {
    pub(super) fn sort_methods(&self, methods: &mut [Method]) {
        let path = |method: &Method| &self.package(method.package).info.path;
        methods.sort_by(|a, b| name_order(a.name, b.name).then_with(|| path(a).cmp(path(b))));
    }
}

impl<'w> Model<'w> {
    /// The type set of an interface, or of a type parameter's constraint. Other types give the set of all types.
    #[inline]
    pub fn type_set(&self, ty: TypeId) -> Cow<'w, TypeSet> {
        let id = self.interface_of(ty);
        let Type::Interface(interface) = self.get(id) else { return Cow::default() };
        let Some((set, basis)) = interface.set.get() else { return self.find_type_set(id, interface) };
        self.recall(*basis);
        Cow::Borrowed(set)
    }

    /// The underlying type of `ty`; for a type parameter, its constraint as an interface.
    #[inline]
    pub(crate) fn interface_of(&self, ty: TypeId) -> TypeId {
        let under = self.under(ty);
        let Type::Param(param) = self.get(under) else { return under };
        let find = || match self.under(self.constraint(param)) {
            constraint if matches!(self.get(constraint), Type::Interface(_)) => constraint,
            constraint if constraint == TypeId::INVALID || self.is_param(constraint) => TypeId::EMPTY_INTERFACE,
            _ => self.add_interface(Interface::new(Vec::new(), vec![self.constraint(param)], true)),
        };
        self.read_or_find(&param.interface, find)
    }

    fn find_type_set(&self, id: TypeId, interface: &'w Interface) -> Cow<'w, TypeSet> {
        match self.basis_of(|| self.once(Task::TypeSet(id), || self.intersect_elements(interface, &mut |_| {}))) {
            (Some(set), basis) if basis != Basis::Unfinished => {
                Cow::Borrowed(&interface.set.get_or_init(|| (set, basis)).0)
            }
            (set, _) => Cow::Owned(set.unwrap_or_default()),
        }
    }

    /// The set of an embedded interface. In `type I[T any] interface{ I[[]T] }` no instance comes twice, so meeting the
    /// same generic type again counts as a cycle.
    fn embedded_set(&self, ty: TypeId) -> Cow<'w, TypeSet> {
        match self.origin(ty) {
            Some(origin) => self.once(Task::TypeSet(origin), || self.type_set(ty)).unwrap_or_default(),
            None => self.type_set(ty),
        }
    }

    /// What is wrong with the interface `id`.
    pub(crate) fn interface_faults(&self, id: TypeId, interface: &Interface) -> Vec<SetFault> {
        let mut faults = Vec::new();
        self.once(Task::TypeSet(id), || self.intersect_elements(interface, &mut |fault| faults.push(fault)));
        faults
    }

    fn intersect_elements(&self, interface: &Interface, fault: &mut dyn FnMut(SetFault)) -> TypeSet {
        let mut set = TypeSet::default();
        let mut methods: Vec<(Method, Option<usize>)> =
            interface.methods.iter().map(|&method| (method, None)).collect();
        for (element, &ty) in interface.embedded.iter().enumerate() {
            let terms = match self.shape(ty) {
                _ if self.is_endless(ty) || self.under(ty) == TypeId::INVALID => continue,
                _ if interface.methods_only && !self.is_interface(ty) => continue,
                Type::Interface(_) => {
                    let inner = self.embedded_set(ty);
                    methods.extend(inner.methods.iter().map(|&method| (method, Some(element))));
                    set.comparable |= inner.comparable;
                    inner.terms.clone()
                }
                Type::Union(terms) => self.unite(terms).filter(|terms| {
                    if terms.len() > MAX_TERMS {
                        fault(SetFault::TooManyTerms { element });
                    }
                    terms.len() <= MAX_TERMS
                }),
                _ => Some(vec![Term { tilde: false, ty }]),
            };
            set.terms = match (set.terms, terms) {
                (Some(ours), Some(theirs)) => Some(self.intersect(&ours, &theirs)),
                (ours, theirs) => ours.or(theirs),
            };
        }
        if let Some(terms) = set.terms.as_mut().filter(|_| set.comparable) {
            terms.retain(|term| self.is_strictly_comparable(term.ty));
            set.comparable = false;
        }
        let mut first = FxHashMap::default();
        for (index, &(method, element)) in methods.iter().enumerate() {
            match *first.entry(method.key()).or_insert(index) {
                same if same == index => set.methods.push(method),
                other => {
                    let (earlier, earlier_element) = methods[other];
                    fault(SetFault::Duplicate { method, element, earlier, earlier_element });
                }
            }
        }
        self.sort_methods(&mut set.methods);
        set
    }

    fn unite(&self, written: &[Term]) -> Option<Vec<Term>> {
        let mut union = Vec::new();
        for &term in written {
            let under = self.under(term.ty);
            if self.is_interface(under) && !self.is_endless(term.ty) {
                self.embedded_set(term.ty).terms.as_ref()?.iter().for_each(|&inner| self.add_term(&mut union, inner));
            } else if under != TypeId::INVALID && (!term.tilde || self.identical(term.ty, under)) {
                self.add_term(&mut union, term);
            }
        }
        Some(union)
    }

    fn intersect(&self, xs: &[Term], ys: &[Term]) -> Vec<Term> {
        let mut both = Vec::new();
        for &x in xs {
            for &y in ys.iter().filter(|&&y| self.overlap(x, y)) {
                self.add_term(&mut both, if !x.tilde || y.tilde { x } else { y });
            }
        }
        both
    }

    /// Adds `term` to disjoint terms. Where it covers some of them, it takes the place of the first.
    fn add_term(&self, terms: &mut Vec<Term>, term: Term) {
        match terms.iter().position(|&other| self.overlap(other, term)) {
            None => terms.push(term),
            Some(index) if term.tilde && !terms[index].tilde => {
                terms.retain(|&other| !self.overlap(other, term));
                terms.insert(index, term);
            }
            Some(_) => {}
        }
    }

    pub(crate) fn overlap(&self, x: Term, y: Term) -> bool {
        let seen_by = |term: Term, other: Term| if other.tilde { self.under(term.ty) } else { term.ty };
        self.identical(seen_by(x, y), seen_by(y, x))
    }

    pub(super) fn term_admits(&self, term: Term, ty: TypeId) -> bool {
        self.identical(term.ty, if term.tilde { self.under(ty) } else { ty })
    }

    /// Whether the terms of `outer` admit every type that those of `inner` do.
    pub(super) fn terms_within(&self, inner: &TypeSet, outer: &TypeSet) -> bool {
        let Some(outer) = &outer.terms else { return true };
        let covered =
            |&term: &Term| outer.iter().any(|&other| self.overlap(term, other) && (other.tilde || !term.tilde));
        inner.terms.as_ref().is_some_and(|terms| terms.iter().all(covered))
    }

    /// Whether two sets are equal but for their methods.
    pub(super) fn same_restrictions(&self, x: &TypeSet, y: &TypeSet) -> bool {
        x.comparable == y.comparable && self.terms_within(x, y) && self.terms_within(y, x)
    }
}
