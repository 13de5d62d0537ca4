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
pub use package::{
    FileId, Imported, Loader, Members, Object, ObjectId, ObjectKind, Package, PackageId, PackageInfo, Place,
};
use platform::Basis;
pub(crate) use relations::Mismatch;
use rustc_hash::{FxHashMap, FxHashSet};
pub use sizes::{Layout, Target, Unsized};
pub use spelling::Speller;
pub use type_set::TypeSet;
pub(crate) use type_set::{MAX_TERMS, SetFault};
pub use types::{Field, Interface, Method, Named, Signature, Struct, Term, Type, TypeId, TypeParam, Var};
pub(crate) use types::{Slot, Vars};
pub(crate) use unify::{Strictness, Unifier};
pub use universe::Builtin;
pub use world::World;

use crate::check::{self, Job};

/// One thread's view of a [`World`].
pub struct Model<'w> {
    world: &'w World,
    /// The package that this thread is checking, if any.
    pub(crate) job: Option<&'w Job<'w>>,
    memo: RefCell<memo::Memo>,
    pub(crate) recent: check::RecentNames,
    /// Declarations and type sets that are being worked out; meeting one again is a cycle.
    underway: RefCell<FxHashSet<Task>>,
    /// What is known of generic functions whose signatures are being resolved: their type parameters.
    pub(crate) provisional: RefCell<FxHashMap<ObjectId, TypeId>>,
    /// Counts answers given about unfinished types. Nothing that rests on one may be remembered.
    guesses: Cell<u32>,
    /// Whether the work at hand has had an answer that could be different on another platform.
    specific: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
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
            job: None,
            memo: RefCell::new(memo),
            recent,
            underway: RefCell::default(),
            provisional: RefCell::default(),
            guesses: Cell::new(0),
            specific: Cell::new(false),
        }
    }

    pub(crate) fn for_job(world: &'w World, job: &'w Job<'w>) -> Self {
        let mut model = Model::new(world);
        model.job = Some(job);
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
        if self.is_checking(id.package) {
            check::declare_in_order(self, id, false);
        } else {
            self.once(Task::Declare(id), || check::declare_on_demand(self, id));
        }
        let object = self.world.object(id);
        self.read(&object.ty).unwrap_or_else(|| {
            self.guess();
            let unknown = if object.kind.is_function() { TypeId::EMPTY_FUNC } else { TypeId::INVALID };
            self.provisional.borrow().get(&id).copied().unwrap_or(unknown)
        })
    }

    /// Reads a slot of a type's declaration: its right-hand side or a constraint.
    fn defined(&self, slot: &Slot, owner: Option<ObjectId>) -> Option<TypeId> {
        self.read(slot).or_else(|| {
            if let Some(owner) = owner.filter(|owner| !self.is_checking(owner.package)) {
                self.once(Task::Define(owner), || check::define_on_demand(self, owner));
            }
            self.read(slot).or_else(|| {
                self.guess();
                None
            })
        })
    }

    fn is_checking(&self, package: PackageId) -> bool {
        self.job.is_some_and(|job| job.package == package)
    }

    /// Runs `work` unless `task` is already under way on this thread.
    fn once<T>(&self, task: Task, work: impl FnOnce() -> T) -> Option<T> {
        if !self.underway.borrow_mut().insert(task) {
            return None;
        }
        let result = crate::deeper(work);
        self.underway.borrow_mut().remove(&task);
        Some(result)
    }

    fn guess(&self) {
        self.guesses.set(self.guesses.get().wrapping_add(1));
    }

    /// Runs `work`, and says whether its result is final, and the same on every platform.
    fn certainly<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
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
        let (generic, specific) = self.apart(false, || self.right_side(self.named(origin)?));
        let expanded = match named.params.len() == named.args.len() {
            true => self.substitute(generic?, Substitution::new(&named.params, &named.args)),
            false => generic.and(Some(TypeId::INVALID))?,
        };
        named.rhs.fill_marked(expanded, specific);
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
            Type::Alias(alias) => alias.actual.get_unmarked().unwrap_or_else(|| self.resolve_alias(ty, alias)),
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
                entry.under.get_unmarked().unwrap_or_else(|| self.resolve_under(ty, named, &entry.under))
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
        // Keyed by the generic type: its instances could go on differing for ever.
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
