//! What types are, and how they relate.
//!
//! A [`World`] owns all packages and types of one run. Types are immutable once made, except for
//! slots that are filled on first use, so any thread may read them without a lock. A thread asks its
//! questions through a [`Model`], which remembers answers and resolves declarations as they are needed.

mod api;
mod basic;
mod fingerprint;
mod generic;
mod identity;
mod implements;
mod lookup;
mod memo;
mod package;
mod platform;
mod predicates;
mod recent;
mod relations;
mod sizes;
mod spelling;
mod type_set;
mod types;
mod unify;
mod universe;
mod world;

use std::cell::{Cell, RefCell};
use std::ops::Deref;

pub use basic::{Basic, Class};
pub(crate) use generic::Substitution;
pub(crate) use identity::TypeMap;
pub(crate) use lookup::equal_ignoring_case;
pub use lookup::{Member, MemberKind, Missing};
pub use package::{FileId, Members, Object, ObjectId, ObjectKind, Package, PackageInfo, Place, WorldPackageId};
use platform::Basis;
pub(crate) use platform::Slot;
pub(crate) use recent::{Recent, RecentNames, Within};
pub(crate) use relations::Mismatch;
use rustc_hash::FxHashSet;
pub(crate) use sizes::SizeLimit;
pub use sizes::{Architecture, Layout, Unsized};
pub use spelling::Speller;
pub use type_set::TypeSet;
pub(crate) use type_set::{MAX_TERMS, SetFault};
pub(crate) use types::Vars;
pub use types::{Field, Interface, Method, Named, Signature, Struct, Term, Type, TypeId, TypeParam, Var};
pub(crate) use unify::{Conflict, Strictness, Unifier};
pub use universe::Builtin;
pub use world::World;

/// Gives the declarations of one package their meaning. This is all that the model knows of the rules.
pub(crate) trait Resolver {
    /// Fills in the type of an object. Where the object's own declaration has led back to it, that cannot be done yet,
    /// and the result is what the language lets that declaration see of it, if anything.
    fn declare(&self, m: &Model, id: ObjectId) -> Option<TypeId>;

    /// Fills in the right-hand side and the constraints of a declared type.
    fn define(&self, m: &Model, id: ObjectId);
}

/// One thread's view of a [`World`].
pub struct Model<'w> {
    world: &'w World,
    /// The package whose declarations this thread is resolving in the compiler's order, if any.
    declaring: Option<(WorldPackageId, &'w dyn Resolver)>,
    memo: RefCell<memo::Memo>,
    pub(crate) recent: RecentNames,
    /// What this thread is in the middle of working out; meeting one of these again is a cycle.
    underway: RefCell<FxHashSet<Task>>,
    /// Counts the answers given about declarations that are still being resolved.
    unfinished_answers: Cell<u32>,
    /// Whether the work at hand has had an answer that could be different on another platform.
    specific: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    Declare(ObjectId),
    Define(ObjectId),
    Underlying(TypeId),
    TypeSet(TypeId),
    Layout(TypeId),
}

impl<'w> Model<'w> {
    pub fn new(world: &'w World) -> Self {
        let (memo, recent) = world.memos.take();
        Model {
            world,
            declaring: None,
            memo: RefCell::new(memo),
            recent,
            underway: RefCell::default(),
            unfinished_answers: Cell::new(0),
            specific: Cell::new(false),
        }
    }

    /// For a thread that will meet many names.
    pub(crate) fn for_checking(world: &'w World, declaring: Option<(WorldPackageId, &'w dyn Resolver)>) -> Self {
        let mut model = Model::new(world);
        model.declaring = declaring;
        model.recent.open();
        model
    }

    #[inline]
    pub fn get(&self, ty: TypeId) -> &'w Type {
        self.world.written(ty)
    }

    /// The type of a package-level object or method.
    #[inline]
    pub fn object_type(&self, id: ObjectId) -> TypeId {
        self.read(&self.world.object(id).ty).unwrap_or_else(|| self.declare(id))
    }

    fn declare(&self, id: ObjectId) -> TypeId {
        let so_far = self.resolver(id.package).and_then(|resolver| resolver.declare(self, id));
        self.read_finished(&self.world.object(id).ty).or(so_far).unwrap_or(TypeId::INVALID)
    }

    /// Reads a slot of a type's declaration: its right-hand side or a constraint.
    fn defined(&self, slot: &Slot, owner: Option<ObjectId>) -> Option<TypeId> {
        self.read(slot).or_else(|| {
            if let Some(owner) = owner
                && let Some(resolver) = self.resolver(owner.package)
            {
                resolver.define(self, owner);
            }
            self.read_finished(slot)
        })
    }

    fn resolver(&self, package: WorldPackageId) -> Option<&'w dyn Resolver> {
        match self.declaring {
            Some((declared, resolver)) if declared == package => Some(resolver),
            _ => Some(self.world.members(package).resolver.as_deref()?),
        }
    }

    /// Runs `work` unless `task` is already under way on this thread.
    pub(crate) fn once<T>(&self, task: Task, work: impl FnOnce() -> T) -> Option<T> {
        if !self.underway.borrow_mut().insert(task) {
            return None;
        }
        let result = crate::deeper(work);
        self.underway.borrow_mut().remove(&task);
        Some(result)
    }

    /// Reads a slot that is empty only if its declaration is still being resolved.
    fn read_finished(&self, slot: &Slot) -> Option<TypeId> {
        let ty = self.read(slot);
        self.unfinished_answers.update(|count| count.wrapping_add(u32::from(ty.is_none())));
        ty
    }

    /// Runs `work`, and says whether its result can be reused: whether it is final, and the same on every platform.
    fn run_for_memo<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let (result, basis) = self.basis_of(work);
        (result, basis == Basis::Portable)
    }

    /// What stands on the right of a type declaration, with any type arguments put in.
    /// `None` while that declaration is being resolved.
    pub fn right_side(&self, named: &Named) -> Option<TypeId> {
        let Some(origin) = named.origin else { return self.defined(&named.rhs, named.object) };
        if let Some(known) = self.read(&named.rhs) {
            return Some(known);
        }
        // The slot is marked only if the generic type's is, whatever else the work at hand has met.
        self.with_own_flag(false, || {
            let generic = self.right_side(self.named(origin)?)?;
            let expanded = match named.params.len() == named.args.len() {
                true => self.substitute(generic, Substitution::new(&named.params, &named.args)),
                false => TypeId::INVALID,
            };
            Some(self.write(&named.rhs, expanded))
        });
        self.read(&named.rhs)
    }

    /// The declaration of a defined type or alias, without looking through aliases.
    pub fn named(&self, ty: TypeId) -> Option<&'w Named> {
        match self.get(ty) {
            Type::Named(named) | Type::Alias(named) => Some(named),
            _ => None,
        }
    }

    /// The type that `ty` stands for, if it is an alias.
    #[inline]
    pub fn unalias(&self, ty: TypeId) -> TypeId {
        match self.get(ty) {
            Type::Alias(alias) => alias.actual.portable().unwrap_or_else(|| self.resolve_alias(ty, alias)),
            _ => ty,
        }
    }

    #[inline(never)]
    fn resolve_alias(&self, ty: TypeId, alias: &Named) -> TypeId {
        self.follow(ty, alias, &alias.actual, |rhs| self.unalias(rhs))
    }

    /// The underlying type. Unlike in the specification, a type parameter is its own.
    ///
    /// Spec: <https://go.dev/ref/spec#Underlying_types>
    #[inline(always)]
    pub fn under(&self, ty: TypeId) -> TypeId {
        if ty.is_basic() {
            return ty;
        }
        let entry = self.world.entry(ty);
        match &entry.ty {
            Type::Named(named) | Type::Alias(named) => {
                entry.under.portable().unwrap_or_else(|| self.resolve_under(ty, named, &entry.under))
            }
            _ => ty,
        }
    }

    #[inline(never)]
    fn resolve_under(&self, ty: TypeId, named: &Named, slot: &Slot) -> TypeId {
        self.follow(ty, named, slot, |rhs| self.under(rhs))
    }

    /// Takes one step along a chain of type declarations, leaving the rest to `next`.
    fn follow(&self, ty: TypeId, named: &Named, slot: &Slot, next: impl FnOnce(TypeId) -> TypeId) -> TypeId {
        // Keyed by the generic type, because in `type T[P any] T[[]P]` no instance is ever met twice.
        let task = || Task::Underlying(named.origin.filter(|_| !self.is_alias(ty)).unwrap_or(ty));
        let end = |rhs| if self.named(rhs).is_none() { Some(rhs) } else { self.once(task(), || next(rhs)) };
        self.read_or_find(slot, || self.right_side(named).and_then(end).unwrap_or(TypeId::INVALID))
    }

    pub fn is_alias(&self, ty: TypeId) -> bool {
        matches!(self.get(ty), Type::Alias(_))
    }

    /// The underlying type, if it has been worked out already.
    pub(crate) fn known_under(&self, ty: TypeId) -> Option<TypeId> {
        if self.named(ty).is_some() { self.read(&self.world.entry(ty).under) } else { Some(ty) }
    }

    /// The structure of the underlying type.
    #[inline(always)]
    pub fn shape(&self, ty: TypeId) -> &'w Type {
        self.get(self.under(ty))
    }

    /// The structure of `ty`, looking through aliases only.
    #[inline]
    pub fn actual(&self, ty: TypeId) -> &'w Type {
        match self.get(ty) {
            Type::Alias(_) => self.get(self.unalias(ty)),
            other => other,
        }
    }

    /// A type parameter's constraint, as it was written.
    pub fn constraint(&self, param: &TypeParam) -> TypeId {
        self.defined(&param.constraint, param.owner).unwrap_or(TypeId::INVALID)
    }
}

impl Deref for Model<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl Drop for Model<'_> {
    fn drop(&mut self) {
        self.world.memos.give_back(self.memo.take(), std::mem::take(&mut self.recent));
    }
}
