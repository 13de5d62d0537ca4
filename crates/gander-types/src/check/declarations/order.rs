//! Resolving all declarations of a package, in the compiler's order.
//!
//! The order matters, because whether a cycle is valid depends on where it is entered. It is why one thread does this.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cycles::{self, Path, Step};
use crate::check::package::job::{Body, Job, check_part_of};
use crate::check::package::outline::{Declared, FileOutline, Outline};
use crate::check::package::{Portable, WholePackage};
use crate::check::record::Recorder;
use crate::check::{Checker, Role};
use crate::model::{Model, ObjectId, ObjectKind, Resolver, TypeId, World, WorldPackageId};

/// The state of resolving the package-level declarations.
pub struct Declarations<'a> {
    pub job: Job,
    pub package: WorldPackageId,
    pub outline: &'a Outline,
    /// What needs no check, having had one for another platform.
    pub portable: Option<&'a Portable>,
    /// The function bodies that have been met.
    pub bodies: RefCell<Vec<Body>>,
    pub unfinished: RefCell<Unfinished>,
}

/// What is known while a signature is being resolved. Objects go by their index.
///
/// In `func f([unsafe.Sizeof(V)]byte); var V = f`, the signature of `f` needs `V`, which needs `f`. Until it is finished,
/// the compiler lets `f` be seen as a `func()`. The type that `V` gets from that is *tentative*: it is kept here and not
/// in `V`'s slot, and `V` is resolved again once `f` is finished.
#[derive(Default)]
pub struct Unfinished {
    /// For a generic function, a signature that has only its type parameters.
    pub generic_signatures: FxHashMap<u32, TypeId>,
    /// The unfinished functions that something has used.
    used_functions: FxHashSet<u32>,
    tentative_variables: FxHashMap<u32, TypeId>,
    /// Variables whose type is written, but whose value has to be checked again: `var V func() = f`.
    tentative_values: Vec<u32>,
}

/// How much the job had found at some moment.
#[derive(Clone, Copy)]
pub struct Progress {
    errors: usize,
    bodies: usize,
    deferred: usize,
}

impl<'a> Declarations<'a> {
    pub fn new(package: WorldPackageId, outline: &'a Outline, recorder: Recorder) -> Self {
        let job = Job::new(recorder, Path::new(outline.declarations.len()));
        Declarations {
            job,
            package,
            outline,
            portable: None,
            bodies: RefCell::default(),
            unfinished: RefCell::default(),
        }
    }

    /// A model that resolves the package's objects through this.
    pub fn model<'m>(&'m self, world: &'m World) -> Model<'m> {
        Model::for_checking(world, Some((self.package, self)))
    }

    pub fn whole<'m>(&'m self, m: &'m Model<'m>) -> WholePackage<'m> {
        WholePackage { m, id: self.package, outline: self.outline, findings: &self.job.findings }
    }

    pub fn checker<'m>(&'m self, m: &'m Model<'m>, file: &'m FileOutline) -> Checker<'m> {
        Checker::new(m, self.package, file, Role::Declaration(self))
    }

    /// Defined types come first, then aliases, and then the rest.
    pub fn resolve_all(&self, world: &World) {
        let m = &self.model(world);
        cycles::find_renaming_cycles(self.whole(m));
        for round in 0..3 {
            for (declaration, index) in self.outline.declarations.iter().zip(0..) {
                let turn = match declaration.syntax {
                    Declared::Type(spec) => usize::from(spec.alias),
                    _ => 2,
                };
                if turn == round {
                    self.resolve(m, index, false);
                }
            }
        }
        let again = std::mem::take(&mut self.unfinished.borrow_mut().tentative_values);
        for index in again {
            let (file, syntax) = self.outline.declaration(index);
            self.read_declaration(m, ObjectId { package: self.package, index }, file, syntax);
        }
    }

    /// Resolves an object, unless that is done or under way. The result is as for [`Resolver::declare`].
    pub fn resolve(&self, m: &Model, index: u32, from_type_params: bool) -> Option<TypeId> {
        let id = ObjectId { package: self.package, index };
        let (object, position) = (m.object(id), self.job.path.borrow().position(index));
        if let Some(start) = position {
            return self.meet_again(m, id, start, from_type_params);
        }
        if object.ty.is_filled() {
            return None;
        }
        if self.tentative_type(index).is_none() {
            let (file, syntax) = self.outline.declaration(index);
            self.job.path.borrow_mut().push(Step::object(id, object, syntax));
            crate::deeper(|| self.read_declaration(m, id, file, syntax));
            self.job.path.borrow_mut().pop();
            let unfinished = &mut *self.unfinished.borrow_mut();
            if !unfinished.used_functions.is_empty() && unfinished.used_functions.remove(&index) {
                unfinished.tentative_variables.clear();
            }
        }
        self.tentative_type(index).inspect(|_| m.note_specific())
    }

    fn read_declaration(&self, m: &Model, id: ObjectId, file: &FileOutline, syntax: Declared) {
        let variable = if let Declared::Var { first, .. } = syntax { Some(first) } else { None };
        // Of a portable variable, only the type is wanted.
        let role = if variable.is_some_and(|first| self.is_portable(first)) {
            Role::Imported
        } else {
            Role::Declaration(self)
        };
        let read = || Checker::new(m, self.package, file, role).declaration(id, syntax);
        check_part_of(m, &self.job.findings, variable, file.specific, read);
    }

    /// The declaration at position `start` of the path has led back to itself.
    #[cold]
    fn meet_again(&self, m: &Model, id: ObjectId, start: usize, from_type_params: bool) -> Option<TypeId> {
        let (object, cx) = (m.object(id), self.whole(m).reporter_for(id.index));
        if object.kind == ObjectKind::Func {
            self.unfinished.borrow_mut().used_functions.insert(id.index);
        } else if cx.breaks_cycle(&self.job.path.borrow(), start, from_type_params) {
            object.ty.invalidate();
        }
        object.kind.is_function().then(|| {
            // What is made of it has to go through all this on every platform.
            m.note_specific();
            self.unfinished.borrow().generic_signatures.get(&id.index).copied().unwrap_or(TypeId::EMPTY_FUNC)
        })
    }

    pub fn is_portable(&self, object: u32) -> bool {
        self.portable.is_some_and(|portable| portable.has(object))
    }

    #[inline]
    fn tentative_type(&self, variable: u32) -> Option<TypeId> {
        self.unfinished.borrow().tentative_variables.get(&variable).copied()
    }

    pub fn progress(&self) -> Progress {
        let errors = self.job.findings.borrow().diagnostics.len();
        Progress { errors, bodies: self.bodies.borrow().len(), deferred: self.job.deferred.borrow().len() }
    }

    /// Takes the `types` of the variables from index `first` on as tentative, if they may rest on an unfinished
    /// signature. Then it also forgets what their value has queued `since` it began, which will be queued again.
    pub fn put_off(&self, first: u32, types: impl Iterator<Item = TypeId>, since: Progress) -> bool {
        let unfinished = &mut *self.unfinished.borrow_mut();
        // Reading an invalid declaration again would repeat its errors.
        if unfinished.used_functions.is_empty() || self.progress().errors > since.errors {
            return false;
        }
        match self.outline.declaration(first).1 {
            Declared::Var { ty: Some(_), .. } => unfinished.tentative_values.push(first),
            _ => unfinished.tentative_variables.extend((first..).zip(types)),
        }
        self.bodies.borrow_mut().extract_if(since.bodies.., |body| body.owner == Some(first)).for_each(drop);
        self.job.deferred.borrow_mut().extract_if(since.deferred.., |check| check.owner == Some(first)).for_each(drop);
        true
    }
}

impl Resolver for Declarations<'_> {
    fn declare(&self, m: &Model, id: ObjectId) -> Option<TypeId> {
        self.resolve(m, id.index, false)
    }

    /// Here a type is defined as soon as it is declared, so one that has no definition yet is under way.
    fn define(&self, _: &Model, _: ObjectId) {}
}
