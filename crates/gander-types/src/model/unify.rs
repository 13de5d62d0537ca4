//! Solving type equations for type parameters.
//!
//! Spec: <https://go.dev/ref/spec#Type_unification_rules>

use gander_syntax::ast::ChanDir;
use smallvec::SmallVec;

use super::identity::{Comparison, Pairs};
use super::{Model, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// Defined types match their underlying types, at every level.
    Loose,
    /// Loose on the outside and exact within, as in an assignment.
    Assignable,
    Exact,
}

/// The type parameter with this `index` has one type already, and would need another.
#[derive(Clone, Copy)]
pub(crate) struct Conflict {
    pub index: usize,
    pub types: [TypeId; 2],
}

/// Equations that would grow for ever are given up at this depth.
const MAX_DEPTH: u32 = 200;

pub(crate) struct Unifier<'m> {
    model: &'m Model<'m>,
    params: &'m [TypeId],
    /// For each parameter, the index of its solution. Parameters found to be equal share one.
    groups: SmallVec<[usize; 4]>,
    solutions: SmallVec<[Option<TypeId>; 4]>,
    /// Since Go 1.21, a type matches an interface by its methods.
    by_methods: bool,
    /// How the parts of the types at hand are compared.
    inner: Strictness,
    depth: u32,
    /// For each strictness.
    pairs: [Pairs; 3],
    /// Why the last equation failed, if that was for a parameter which needed two types.
    pub conflict: Option<Conflict>,
}

impl Comparison for Unifier<'_> {
    fn model(&self) -> &Model<'_> {
        self.model
    }

    fn parts(&mut self, x: TypeId, y: TypeId) -> bool {
        let inner = self.inner;
        let agree = self.equate(x, y, inner);
        self.inner = inner;
        agree
    }
}

impl<'m> Unifier<'m> {
    pub fn new(model: &'m Model<'m>, params: &'m [TypeId], given: &[Option<TypeId>], by_methods: bool) -> Self {
        let (groups, solutions) = ((0..params.len()).collect(), given.into());
        Unifier {
            model,
            params,
            groups,
            solutions,
            by_methods,
            inner: Strictness::Exact,
            depth: 0,
            pairs: Default::default(),
            conflict: None,
        }
    }

    pub fn solution(&self, index: usize) -> Option<TypeId> {
        self.solutions[self.groups[index]]
    }

    pub fn solutions(&self) -> SmallVec<[Option<TypeId>; 4]> {
        (0..self.params.len()).map(|index| self.solution(index)).collect()
    }

    pub fn solve(&mut self, index: usize, ty: TypeId) {
        self.solutions[self.groups[index]] = Some(ty);
    }

    pub fn unify(&mut self, x: TypeId, y: TypeId, strictness: Strictness) -> bool {
        self.pairs = Default::default();
        self.equate(x, y, strictness)
    }

    fn unknown(&self, ty: TypeId) -> Option<usize> {
        let ty = self.model.unalias(ty);
        self.params.iter().position(|&param| param == ty)
    }

    fn is_defined(&self, ty: TypeId) -> bool {
        matches!(self.model.actual(ty), Type::Named(_))
    }

    fn equate(&mut self, x: TypeId, y: TypeId, strictness: Strictness) -> bool {
        let m = self.model;
        if m.unalias(x) == m.unalias(y)
            || strictness == Strictness::Exact && !m.is_open(x) && !m.is_open(y) && m.identical(x, y)
        {
            return true;
        }
        self.depth += 1;
        let agree = self.depth <= MAX_DEPTH && crate::deeper(|| self.equate_distinct(x, y, strictness));
        self.depth -= 1;
        agree
    }

    fn equate_distinct(&mut self, x: TypeId, y: TypeId, strictness: Strictness) -> bool {
        let m = self.model;
        // An unknown goes to the left, a defined type to the right.
        let (x, mut y) = if self.is_defined(x) || self.unknown(y).is_some() { (y, x) } else { (x, y) };
        if let Some(index) = self.unknown(x) {
            return self.bind(index, y, strictness);
        }
        if strictness != Strictness::Exact {
            if self.by_methods
                && (m.is_interface(x)
                    || m.is_interface(y) && (self.is_defined(x) || m.is_param(x) || !self.is_defined(y)))
            {
                return self.equate_by_methods(x, y);
            }
            if self.is_defined(y) && !self.is_defined(x) && !m.is_param(x) {
                y = m.under(y);
                if self.by_methods && m.is_interface(y) {
                    return self.equate_by_methods(x, y);
                }
            }
        }
        // A type parameter that is not being solved for stands for its one underlying type.
        match [(y, x), (x, y)].into_iter().find(|&(ty, _)| m.is_param(ty)) {
            Some((param, other)) => {
                m.common_under(param).is_ok_and(|core| self.equate(core, other, Strictness::Assignable))
            }
            None => self.equate_structures(m.unalias(x), m.unalias(y), strictness),
        }
    }

    fn bind(&mut self, index: usize, y: TypeId, strictness: Strictness) -> bool {
        let m = self.model;
        if let Some(other) = self.unknown(y) {
            let (ours, theirs) = (self.groups[index], self.groups[other]);
            let (from, to) = match (self.solutions[ours], self.solutions[theirs]) {
                (Some(a), Some(b)) if ours != theirs => return self.equate(a, b, strictness),
                (Some(_), _) => (theirs, ours),
                _ => (ours, theirs),
            };
            self.groups.iter_mut().filter(|group| **group == from).for_each(|group| *group = to);
            return true;
        }
        let Some(x) = self.solution(index) else {
            self.solve(index, y);
            return true;
        };
        if !self.equate(x, y, strictness) || !self.are_interchangeable(x, y) {
            // The innermost is kept: if `S` is `[]E` and `E` is `int`, then `[]string` conflicts over `E`.
            self.conflict.get_or_insert(Conflict { index, types: [x, y] });
            return false;
        }
        let directed = matches!(m.shape(y), Type::Chan { dir: ChanDir::Send | ChanDir::Receive, .. });
        if strictness != Strictness::Exact && !self.is_defined(x) && (self.is_defined(y) || directed) {
            self.solve(index, y);
        }
        true
    }

    /// Whether either of two types that match could be the solution, which must not depend on the order of arguments.
    /// `io.Reader` and `*os.File` match by their methods, but are not interchangeable.
    fn are_interchangeable(&self, x: TypeId, y: TypeId) -> bool {
        let m = self.model;
        match (m.is_interface(x), m.is_interface(y)) {
            (true, true) if self.is_defined(x) && self.is_defined(y) => m.identical(x, y),
            (true, true) => m.type_set(x).methods.len() == m.type_set(y).methods.len(),
            (x, y) => x == y,
        }
    }

    /// At least one side is an interface, and the other must have its methods.
    fn equate_by_methods(&mut self, x: TypeId, y: TypeId) -> bool {
        let m = self.model;
        let both = m.is_interface(x) && m.is_interface(y);
        if both && !m.same_restrictions(&m.type_set(x), &m.type_set(y)) {
            return false;
        }
        let x_asks = if both { m.type_set(x).methods.len() <= m.type_set(y).methods.len() } else { m.is_interface(x) };
        let (asking, giving) = if x_asks { (x, y) } else { (y, x) };
        m.type_set(asking).methods.iter().all(|want| {
            let have = m.lookup(giving, false, want.package, want.name);
            have.is_ok_and(|have| !have.is_field() && self.equate(want.ty, have.ty, Strictness::Exact))
        })
    }

    fn equate_structures(&mut self, x: TypeId, y: TypeId, strictness: Strictness) -> bool {
        let m = self.model;
        if self.pairs[strictness as usize].repeats(x, y) {
            return true;
        }
        self.inner = if strictness == Strictness::Loose { strictness } else { Strictness::Exact };
        match (m.get(x), m.get(y)) {
            (Type::Basic(a), Type::Basic(b)) => a == b,
            (Type::Pointer(a), Type::Pointer(b)) | (Type::Slice(a), Type::Slice(b)) => self.parts(*a, *b),
            (Type::Array { len, elem }, Type::Array { len: n, elem: e }) => len == n && self.parts(*elem, *e),
            (Type::Map { key, elem }, Type::Map { key: k, elem: e }) => self.parts(*key, *k) && self.parts(*elem, *e),
            (Type::Chan { dir, elem }, Type::Chan { dir: d, elem: e }) => {
                (strictness != Strictness::Exact || dir == d) && self.parts(*elem, *e)
            }
            (Type::Struct(a), Type::Struct(b)) => self.structs(a, b, true),
            (Type::Signature(a), Type::Signature(b)) => self.signatures(a, b),
            (Type::Interface(_), Type::Interface(_)) => {
                self.inner = Strictness::Exact;
                self.type_sets(&m.type_set(x), &m.type_set(y))
            }
            (Type::Named(a), Type::Named(b)) => {
                self.inner = strictness;
                self.instances(a, b)
            }
            _ => false,
        }
    }
}
