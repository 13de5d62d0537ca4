//! Declarations that depend on themselves.
//!
//! There are four ways to find one, and the compiler words and places them alike:
//!
//! | Cycle | Example | Found by |
//! |---|---|---|
//! | Names that only rename each other | `type A B; type B A` | [`find_renaming_cycles`], before all else |
//! | A declaration that is met again while it is being resolved | `const n = len(T{}); type T [n]int` | [`Reporter::breaks_cycle`] |
//! | A value whose type is still being declared | `type T [unsafe.Sizeof(T{})]int` | [`finite`](super::finite) |
//! | A finished type that contains itself | `type T struct{ next T }` | [`finite`](super::finite) |

use gander_syntax::Symbol;
use gander_syntax::ast::Expr;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::check::package::WholePackage;
use crate::check::package::outline::Declared;
use crate::check::{Checker, Reported, Reporter};
use crate::message::Arg;
use crate::model::{Model, Named, Object, ObjectId, Place, TypeId, WorldPackageId};

/// A declaration that is being resolved.
#[derive(Clone, Copy)]
pub struct Step {
    pub name: Symbol,
    package: WorldPackageId,
    place: Place,
    pub subject: Subject,
    is_type: bool,
    counts: Counts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Object(u32),
    /// A local type or an instance.
    Type(TypeId),
}

/// How many steps are variables or constants, defined types, and generic types. On the path these are running totals,
/// so that judging a cycle takes one subtraction.
#[derive(Clone, Copy, Default)]
struct Counts {
    values: u32,
    definitions: u32,
    generics: u32,
}

impl Step {
    pub fn object(id: ObjectId, object: &Object, syntax: Declared) -> Step {
        let (is_type, counts) = match syntax {
            Declared::Type(spec) => (true, Counts::of_type(spec.alias, !spec.type_params.is_empty())),
            Declared::Func(_) => (false, Counts::default()),
            _ => (false, Counts { values: 1, ..Counts::default() }),
        };
        Step {
            name: object.name,
            package: id.package,
            place: object.place,
            subject: Subject::Object(id.index),
            is_type,
            counts,
        }
    }

    /// A declared type that is known by its id, such as a local type or an instance.
    pub fn declared(m: &Model, ty: TypeId) -> Step {
        let named = m.named(ty).expect("only declared types are put on the path");
        Step::of_type(named, Subject::Type(ty), m.is_alias(ty))
    }

    pub fn of_type(named: &Named, subject: Subject, alias: bool) -> Step {
        let counts = Counts::of_type(alias, named.is_generic());
        Step { name: named.name, package: named.package, place: named.place, subject, is_type: true, counts }
    }
}

impl Counts {
    fn of_type(alias: bool, generic: bool) -> Counts {
        Counts { values: 0, definitions: u32::from(!alias), generics: u32::from(generic) }
    }

    fn combine(self, other: Counts, op: fn(u32, u32) -> u32) -> Counts {
        Counts {
            values: op(self.values, other.values),
            definitions: op(self.definitions, other.definitions),
            generics: op(self.generics, other.generics),
        }
    }
}

/// The declarations that wait for each other right now, and what is known about the sizes of types.
#[derive(Default)]
pub struct Path {
    pub steps: Vec<Step>,
    /// For each package-level object on the path, its position plus one.
    positions: Vec<u32>,
    /// Likewise for local types and instances.
    type_positions: FxHashMap<TypeId, u32>,
    /// Types whose values were found to have a size, and those for which a cycle was reported instead.
    pub finite: FxHashSet<TypeId>,
    pub infinite: FxHashMap<TypeId, Reported>,
    /// Defined types that do not contain themselves, each with the indices of the type parameters that it does contain.
    /// `type T[P, Q any] struct{ p P; q *Q }` contains `P`.
    pub acyclic: FxHashMap<TypeId, SmallVec<[u32; 2]>>,
}

impl Path {
    pub fn new(objects: usize) -> Path {
        Path { positions: vec![0; objects], ..Path::default() }
    }

    pub fn for_bodies(&self) -> Path {
        Path { infinite: self.infinite.clone(), ..Path::default() }
    }

    pub fn knows_infinite_types(&self) -> bool {
        !self.infinite.is_empty()
    }

    pub fn position(&self, object: u32) -> Option<usize> {
        (*self.positions.get(object as usize)? as usize).checked_sub(1)
    }

    pub fn find(&self, subject: Subject) -> Option<usize> {
        match subject {
            Subject::Object(index) if !self.positions.is_empty() => self.position(index),
            Subject::Object(_) => self.steps.iter().rposition(|step| step.subject == subject),
            Subject::Type(ty) => (*self.type_positions.get(&ty)? as usize).checked_sub(1),
        }
    }

    pub fn push(&mut self, step: Step) {
        let counts = self.total(self.steps.len()).combine(step.counts, u32::wrapping_add);
        self.steps.push(Step { counts, ..step });
        self.mark(step.subject, self.steps.len() as u32);
    }

    pub fn pop(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.mark(step.subject, 0);
        }
    }

    fn mark(&mut self, subject: Subject, position: u32) {
        match subject {
            Subject::Object(index) => {
                if let Some(slot) = self.positions.get_mut(index as usize) {
                    *slot = position;
                }
            }
            Subject::Type(ty) => _ = self.type_positions.insert(ty, position),
        }
    }

    fn total(&self, steps: usize) -> Counts {
        self.steps[..steps].last().map_or(Counts::default(), |step| step.counts)
    }

    /// A cycle of types needs a defined one: `type T *T` is valid, and `type A = *A` is not. A cycle of values alone,
    /// such as `var a, b = b, a`, is left to the order of initialization.
    fn is_valid_cycle(&self, start: usize, from_type_params: bool, release: u32) -> bool {
        let Counts { values, definitions, generics } =
            self.total(self.steps.len()).combine(self.total(start), u32::wrapping_sub);
        if from_type_params && generics > 0 {
            return release >= 26;
        }
        values as usize == self.steps.len() - start || values == 0 && definitions > 0
    }
}

/// Reports `type A B; type B A`, in which no type is ever described.
pub fn find_renaming_cycles(package: WholePackage) {
    let members = package.members();
    let next = |index: u32| {
        let (file, Declared::Type(spec)) = package.outline.declaration(index) else { return None };
        let Expr::Name(name) = file.parsed.syntax.tree[spec.ty].kind else { return None };
        members.find(name)
    };
    // Each object is marked with the first one from which it was reached.
    let mut reached_from = vec![u32::MAX; members.objects.len()];
    for first in 0..members.objects.len() as u32 {
        let mut chain = std::iter::successors(Some(first), |&index| next(index));
        let known = chain.find(|&index| {
            let mark = &mut reached_from[index as usize];
            *mark != u32::MAX || std::mem::replace(mark, first) == first
        });
        if let Some(entry) = known.filter(|&index| reached_from[index as usize] == first) {
            let cycle = std::iter::successors(Some(entry), |&index| next(index).filter(|&index| index != entry));
            let step = |index| {
                Step::object(
                    ObjectId { package: package.id, index },
                    &members.objects[index as usize],
                    package.outline.declaration(index).1,
                )
            };
            members.objects[entry as usize].ty.invalidate();
            package.reporter_for(entry).report_cycle_from_first(&cycle.map(step).collect::<Vec<_>>());
        }
    }
}

impl Checker<'_> {
    /// A local type's name was used; if that is in its own declaration, the cycle must be valid.
    pub fn reenter_local_type(&mut self, index: usize) {
        let Some(job) = self.role.job().filter(|_| self.context.in_local_type) else { return };
        let path = job.path.borrow();
        let position = path.find(Subject::Type(self.scopes.locals[index].ty));
        if position.is_some_and(|start| self.breaks_cycle(&path, start, self.context.in_type_params)) {
            self.scopes.locals[index].ty = TypeId::INVALID;
        }
    }
}

impl Reporter<'_> {
    /// The declaration at position `start` of the path has been met again. Reports the cycle if it is invalid, and says
    /// whether that declaration has to be given the invalid type.
    pub fn breaks_cycle(&self, path: &Path, start: usize, from_type_params: bool) -> bool {
        let step = path.steps[start];
        let is_value = step.counts.values > path.total(start).values;
        let is_valid = path.is_valid_cycle(start, from_type_params, self.release());
        if !is_valid {
            self.report_cycle_from_first(&path.steps[start..]);
        }
        step.is_type && !is_valid || is_value
    }

    /// Reports a cycle at the step that comes first in the source.
    pub fn report_cycle_from_first(&self, cycle: &[Step]) -> Reported {
        let position =
            |index: &usize| (self.m.file_path(cycle[*index].place.file).as_os_str(), cycle[*index].place.offset);
        self.report_cycle(cycle, (0..cycle.len()).min_by_key(position).unwrap_or(0))
    }

    pub fn report_cycle(&self, cycle: &[Step], start: usize) -> Reported {
        let name = |step: &Step| match step.subject {
            Subject::Type(ty)
                if self.release() >= 27 && self.m.named(ty).is_some_and(|named| named.origin.is_some()) =>
            {
                Arg::Type(ty)
            }
            _ => Arg::Qualified(step.package, step.name),
        };
        let first = &cycle[start];
        if let Subject::Object(index) = first.subject
            && let Some(alias) =
                self.m.read(&self.members.objects[index as usize].ty).filter(|&ty| first.is_type && self.m.is_alias(ty))
            && let Some(alias) = self.m.named(alias)
        {
            alias.rhs.invalidate();
        }
        let at = (first.place, first.name);
        let mut error = match (cycle.len(), first.is_type) {
            (1, true) => {
                error!(self, at, InvalidDeclCycle, "invalid recursive type: {} refers to itself", name(first))
            }
            (1, false) => {
                error!(self, at, InvalidDeclCycle, "invalid cycle in declaration: {} refers to itself", name(first))
            }
            (_, true) => error!(self, at, InvalidDeclCycle, "invalid recursive type {}", name(first)),
            (_, false) => error!(self, at, InvalidDeclCycle, "invalid cycle in declaration of {}", name(first)),
        };
        for index in (start..start + cycle.len()).filter(|_| cycle.len() > 1) {
            let (step, next) = (&cycle[index % cycle.len()], &cycle[(index + 1) % cycle.len()]);
            error = error.note_at((step.place, step.name), message!("{} refers to {}", name(step), name(next)));
        }
        error.report()
    }
}
