//! Type identity.
//!
//! Spec: <https://go.dev/ref/spec#Type_identity>

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;

use super::{Model, Named, Signature, Struct, Substitution, Type, TypeId, TypeSet, Var};

/// The pairs of types that a comparison has met. Without it, one would never end for an interface that mentions itself,
/// and take exponential time for `type A1 = struct{ x, y A0 }`, `type A2 = struct{ x, y A1 }` and so on.
#[derive(Default)]
pub(super) struct Pairs {
    steps: u32,
    seen: FxHashSet<(TypeId, TypeId)>,
}

impl Pairs {
    /// Whether this pair has been met before, so that it may be taken to agree. Short walks keep no record.
    pub fn repeats(&mut self, x: TypeId, y: TypeId) -> bool {
        self.steps = self.steps.saturating_add(1);
        self.steps > 64 && !self.seen.insert((x, y))
    }
}

/// Compares the outermost layer of two types, leaving the types inside it to `parts`.
pub(super) trait Comparison {
    fn model(&self) -> &Model<'_>;
    fn parts(&mut self, x: TypeId, y: TypeId) -> bool;

    fn structs(&mut self, x: &Struct, y: &Struct, with_tags: bool) -> bool {
        x.fields.len() == y.fields.len()
            && x.fields.iter().zip(&y.fields).all(|(f, g)| {
                (f.name, f.embedded) == (g.name, g.embedded)
                    && (f.name.is_exported() || x.package == y.package)
                    && (!with_tags || f.tag == g.tag)
                    && self.parts(f.ty, g.ty)
            })
    }

    fn signatures(&mut self, x: &Signature, y: &Signature) -> bool {
        // Parameters come first: what inference learns from them shows in its message, even if the results then differ.
        let mut agree =
            |x: &[Var], y: &[Var]| x.len() == y.len() && x.iter().zip(y).all(|(v, w)| self.parts(v.ty, w.ty));
        x.variadic == y.variadic && agree(x.params(), y.params()) && agree(x.results(), y.results())
    }

    fn type_sets(&mut self, x: &TypeSet, y: &TypeSet) -> bool {
        self.model().same_restrictions(x, y)
            && x.methods.len() == y.methods.len()
            && x.methods.iter().zip(&y.methods).all(|(f, g)| f.key() == g.key() && self.parts(f.ty, g.ty))
    }

    fn instances(&mut self, x: &Named, y: &Named) -> bool {
        x.args.len() == y.args.len()
            && x.args.iter().zip(&y.args).all(|(&a, &b)| self.parts(a, b))
            && x.origin.is_some()
            && x.origin == y.origin
    }
}

struct Identity<'m> {
    model: &'m Model<'m>,
    with_tags: bool,
    pairs: Pairs,
}

impl Comparison for Identity<'_> {
    fn model(&self) -> &Model<'_> {
        self.model
    }

    fn parts(&mut self, x: TypeId, y: TypeId) -> bool {
        if x == y {
            return true;
        }
        let m = self.model;
        let (x, y) = (m.unalias(x), m.unalias(y));
        if x == y {
            return true;
        }
        match (m.get(x), m.get(y)) {
            (Type::Basic(a), Type::Basic(b)) => a == b,
            (Type::Named(a), Type::Named(b)) if a.origin.is_none() || a.origin != b.origin => false,
            (a, b) if discriminant(a) != discriminant(b) => false,
            _ => self.pairs.repeats(x, y) || crate::deeper(|| self.composite(x, y)),
        }
    }
}

impl Identity<'_> {
    fn composite(&mut self, x: TypeId, y: TypeId) -> bool {
        let m = self.model;
        match (m.get(x), m.get(y)) {
            (Type::Pointer(a), Type::Pointer(b)) | (Type::Slice(a), Type::Slice(b)) => self.parts(*a, *b),
            (Type::Array { len, elem }, Type::Array { len: n, elem: e }) => len == n && self.parts(*elem, *e),
            (Type::Chan { dir, elem }, Type::Chan { dir: d, elem: e }) => dir == d && self.parts(*elem, *e),
            (Type::Map { key, elem }, Type::Map { key: k, elem: e }) => self.parts(*key, *k) && self.parts(*elem, *e),
            (Type::Struct(a), Type::Struct(b)) => self.structs(a, b, self.with_tags),
            (Type::Signature(a), Type::Signature(b)) if a.is_generic() || b.is_generic() => {
                self.generic_signatures(a, b)
            }
            (Type::Signature(a), Type::Signature(b)) => self.signatures(a, b),
            (Type::Interface(_), Type::Interface(_)) => self.type_sets(&m.type_set(x), &m.type_set(y)),
            (Type::Named(a), Type::Named(b)) if self.with_tags => self.instances(a, b),
            (Type::Named(_), Type::Named(_)) => m.identical(x, y),
            _ => false,
        }
    }

    /// The names of type parameters do not matter, so `y` is read with those of `x`.
    fn generic_signatures(&mut self, x: &Signature, y: &Signature) -> bool {
        let m = self.model;
        let renaming = Substitution::new(&y.type_params, &x.type_params);
        x.type_params.len() == y.type_params.len()
            && x.type_params
                .iter()
                .zip(&y.type_params)
                .all(|(&p, &q)| self.parts(m.constraint_of(p), m.substitute(m.constraint_of(q), renaming)))
            && self.signatures(x, &m.substitute_signature(y, renaming))
    }
}

impl Model<'_> {
    #[inline]
    pub fn identical(&self, x: TypeId, y: TypeId) -> bool {
        x == y || self.compare(x, y, true)
    }

    pub(super) fn identical_ignoring_tags(&self, x: TypeId, y: TypeId) -> bool {
        x == y || self.compare(x, y, false)
    }

    fn compare(&self, x: TypeId, y: TypeId, with_tags: bool) -> bool {
        Identity { model: self, with_tags, pairs: Pairs::default() }.parts(x, y)
    }

    /// A number that is equal for identical types.
    pub(crate) fn identity_hash(&self, ty: TypeId) -> u64 {
        let mut state = FxHasher::default();
        self.hash_type(ty, &mut 64, &mut state);
        state.finish()
    }

    /// Feeds `state` something that is equal for identical types, spending at most `budget` steps.
    fn hash_type(&self, ty: TypeId, budget: &mut u32, state: &mut FxHasher) {
        let Some(rest) = budget.checked_sub(1) else { return };
        *budget = rest;
        let ty = self.unalias(ty);
        let shape = self.get(ty);
        discriminant(shape).hash(state);
        match shape {
            Type::Basic(basic) => basic.hash(state),
            Type::Array { len, .. } => len.hash(state),
            Type::Named(named) => named.origin.unwrap_or(ty).hash(state),
            Type::Struct(fields) => fields.fields.iter().for_each(|field| (field.name, &field.tag).hash(state)),
            Type::Interface(_) => {
                return self.type_set(ty).methods.iter().for_each(|method| {
                    method.name.hash(state);
                    self.hash_type(method.ty, budget, state);
                });
            }
            Type::Param(_) => ty.hash(state),
            _ => {}
        }
        shape.for_each_part(|part| self.hash_type(part, budget, state));
    }
}

/// A map whose keys are types, told apart by identity.
pub(crate) struct TypeMap<V>(FxHashMap<u64, SmallVec<[(TypeId, V); 1]>>);

impl<V> Default for TypeMap<V> {
    fn default() -> Self {
        TypeMap(FxHashMap::default())
    }
}

impl<V: Copy> TypeMap<V> {
    /// Adds an entry, unless there is one for an identical type: then its value is returned.
    pub fn insert(&mut self, model: &Model, ty: TypeId, value: V) -> Option<V> {
        let bucket = self.0.entry(model.identity_hash(ty)).or_default();
        let earlier = bucket.iter().find(|(other, _)| model.identical(*other, ty)).map(|&(_, value)| value);
        if earlier.is_none() {
            bucket.push((ty, value));
        }
        earlier
    }
}
