//! Declarations that depend on themselves.
//!
//! There are four ways to find one, and the compiler words and places them alike:
//!
//! - names that only rename each other, before anything is resolved;
//! - meeting a declaration again while it is being resolved;
//! - using a value whose type is still being declared;
//! - a finished type that contains itself, and so would have no size.

use gander_syntax::Symbol;
use gander_syntax::ast::Expr;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::outline::Declared;
use super::{Checked, Checker, Job, Reported};
use crate::message::Arg;
use crate::model::{Model, Named, Object, ObjectId, PackageId, Place, Slot, Type, TypeId};

/// A declaration that is being resolved.
#[derive(Clone, Copy)]
pub(super) struct Step {
    name: Symbol,
    package: PackageId,
    place: Place,
    subject: Subject,
    is_type: bool,
    counts: Counts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Object(u32),
    /// A local type or an instance.
    Type(TypeId),
}

/// On the path, these are running totals, so that judging a cycle takes one subtraction.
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

    fn of_type(named: &Named, subject: Subject, alias: bool) -> Step {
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
pub(super) struct Path {
    steps: Vec<Step>,
    /// For each package-level object on the path, its position plus one.
    positions: Vec<u32>,
    /// Likewise for local types and instances.
    type_positions: FxHashMap<TypeId, u32>,
    finite: FxHashSet<TypeId>,
    infinite: FxHashSet<TypeId>,
    /// Types that do not contain themselves, with the indices of the type parameters that they do contain.
    sound: FxHashMap<TypeId, SmallVec<[u32; 2]>>,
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

    fn find(&self, subject: Subject) -> Option<usize> {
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

    /// A cycle of types needs a defined one. A cycle of values alone is left to the order of initialization.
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
pub(super) fn find_renaming_cycles(m: &Model, job: &Job) {
    let members = m.members(job.package);
    let next = |index: u32| {
        let (file, Declared::Type(spec)) = job.outline.declaration(index) else { return None };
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
                    ObjectId { package: job.package, index },
                    &members.objects[index as usize],
                    job.outline.declaration(index).1,
                )
            };
            members.objects[entry as usize].ty.invalidate();
            Checker::new(m, job.package, job.outline.declaration(entry).0, None)
                .report_cycle_from_first(&cycle.map(step).collect::<Vec<_>>());
        }
    }
}

/// A defined type whose contents are being searched for itself.
struct Enclosing {
    ty: TypeId,
    /// The indices of its type parameters that have turned up.
    held: SmallVec<[u32; 2]>,
}

#[derive(Default)]
struct Containment {
    /// The types around the one at hand. Following a type argument leaves the instance.
    nest: Vec<Enclosing>,
    /// How often each generic or plain type is in `nest`.
    nested: FxHashMap<TypeId, u32>,
    /// Every defined type on the way, for the message.
    trail: Vec<TypeId>,
    searched: FxHashSet<TypeId>,
    /// Whether to report a cycle. Its message needs every step, so generic types are then searched each time.
    reporting: bool,
}

impl Checker<'_> {
    /// Deals with meeting the declaration at position `start` of the path again. `ty` is its type.
    pub(super) fn reenter(&self, start: usize, ty: &Slot, from_type_params: bool) {
        let Some(job) = self.job else { return };
        let path = job.path.borrow();
        let step = path.steps[start];
        let is_value = step.counts.values > path.total(start).values;
        let valid = path.is_valid_cycle(start, from_type_params, self.release());
        if !valid {
            self.report_cycle_from_first(&path.steps[start..]);
        }
        if step.is_type && !valid || is_value {
            ty.invalidate();
        }
    }

    /// A local type's name was used; if that is in its own declaration, the cycle must be valid.
    pub(super) fn reenter_local_type(&mut self, index: usize) {
        let Some(job) = self.job.filter(|_| self.context.in_local_type) else { return };
        let ty = Slot::with(self.scopes.locals[index].ty);
        let position = job.path.borrow().find(Subject::Type(self.scopes.locals[index].ty));
        if let Some(start) = position {
            self.reenter(start, &ty, self.context.in_type_params);
            self.scopes.locals[index].ty = ty.get().unwrap_or(TypeId::INVALID);
        }
    }

    /// Checks that an operation can look into `ty` already. From Go 1.27, that is asked only where it
    /// matters; before, every operand had to be [finite](Self::check_finite).
    #[inline]
    pub(super) fn require_complete(&self, ty: TypeId) -> Checked<()> {
        if self.wary_of_cycles && self.release() >= 27 { self.check_complete(ty) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn require_complete_through_pointer(&self, ty: TypeId) -> Checked<()> {
        if !self.wary_of_cycles {
            return Ok(());
        }
        self.require_complete(ty)?;
        self.m.pointee(ty).map_or(Ok(()), |base| self.require_complete(base))
    }

    fn check_complete(&self, ty: TypeId) -> Checked<()> {
        let Some(job) = self.job else { return Ok(()) };
        let mut seen = FxHashSet::default();
        let mut next = Some(ty);
        // Once a type has its underlying type, none that it is declared from is under way.
        while let Some(ty) = next.filter(|&ty| self.m.known_under(ty).is_none() && seen.insert(ty)) {
            let Some(named) = self.m.named(ty).filter(|named| named.package == self.package) else { break };
            let position = job.path.borrow().find(self.subject(ty, named));
            if let Some(start) = position {
                self.report_cycle_from_first(&job.path.borrow().steps[start..]);
                return Err(Reported);
            }
            next = named.rhs.get();
        }
        Ok(())
    }

    /// Checks that values of type `ty` can exist already.
    pub(super) fn check_finite(&self, ty: TypeId) -> Checked<()> {
        let (Some(job), ty) = (self.job, self.m.unalias(ty)) else { return Ok(()) };
        let shape = self.m.get(ty);
        match shape {
            Type::Named(named) if named.package != self.package && named.origin.is_none() => return Ok(()),
            Type::Named(_) | Type::Array { .. } | Type::Struct(_) if !job.path.borrow().finite.contains(&ty) => {}
            _ => return Ok(()),
        }
        if job.path.borrow().infinite.contains(&ty) {
            return Err(Reported);
        }
        let result = crate::deeper(|| match shape {
            Type::Named(named) => self.check_finite_definition(job, ty, named),
            _ if shape.any_part(|part| self.check_finite(part).is_err()) => Err(Reported),
            _ => Ok(()),
        });
        let path = &mut *job.path.borrow_mut();
        if result.is_ok() {
            path.finite.insert(ty);
        } else if self.m.named(ty).is_some_and(|named| path.find(self.subject(ty, named)).is_none()) {
            path.infinite.insert(ty);
        }
        result
    }

    fn subject(&self, ty: TypeId, named: &Named) -> Subject {
        named.object.filter(|_| named.origin.is_none()).map_or(Subject::Type(ty), |id| Subject::Object(id.index))
    }

    fn check_finite_definition(&self, job: &Job, ty: TypeId, named: &Named) -> Checked<()> {
        let subject = self.subject(ty, named);
        let (position, depth) = (job.path.borrow().find(subject), job.path.borrow().steps.len());
        if let Some(start) = position {
            self.report_cycle_from_first(&job.path.borrow().steps[start..]);
            return Err(Reported);
        }
        // Instances that grow without end are reported as containing themselves.
        let endless = |step: &Step| step.name == named.name && matches!(step.subject, Subject::Type(_));
        if depth > 1000 && job.path.borrow().steps[depth - 1000..].iter().filter(|step| endless(step)).count() > 100 {
            return if self.check_contents(named.origin.unwrap_or(ty)).is_err() { Err(Reported) } else { Ok(()) };
        }
        job.path.borrow_mut().push(Step::of_type(named, subject, false));
        let result = self.m.right_side(named).map_or(Ok(()), |rhs| self.check_finite(rhs));
        job.path.borrow_mut().pop();
        result
    }

    /// Checks that a defined type does not contain itself, and cuts the cycle if it does.
    ///
    /// Spec: <https://go.dev/ref/spec#Struct_types>, <https://go.dev/ref/spec#General_interfaces>
    pub(super) fn check_contents(&self, ty: TypeId) -> Checked<()> {
        let search = |reporting| self.search_contents(ty, &mut Containment { reporting, ..Containment::default() });
        search(false).or_else(|_| search(true))
    }

    fn search_contents(&self, ty: TypeId, state: &mut Containment) -> Checked<()> {
        let ty = self.m.unalias(ty);
        let mut search = |part| crate::deeper(|| self.search_contents(part, state));
        match self.m.get(ty) {
            Type::Array { elem, .. } => search(*elem),
            Type::Union(terms) => terms.iter().try_for_each(|term| search(term.ty)),
            Type::Interface(interface) => interface.embedded.iter().copied().try_for_each(search),
            Type::Struct(_) if state.searched.contains(&ty) => Ok(()),
            Type::Struct(fields) => {
                fields.fields.iter().try_for_each(|field| crate::deeper(|| self.search_contents(field.ty, state)))?;
                // Through aliases, one struct can be reached along exponentially many ways.
                state.searched.extend(
                    Some(ty).filter(|&ty| !self.m.is_open(ty) && !state.trail.is_empty() && state.nest.len() < 2),
                );
                Ok(())
            }
            Type::Named(named) if named.package != self.package && named.origin.is_none() => Ok(()),
            Type::Named(named) => crate::deeper(|| self.search_definition(ty, named, state)),
            Type::Param(param) => {
                let generic = state.nest.last().and_then(|enclosing| self.m.named(enclosing.ty));
                match generic.filter(|generic| generic.params.contains(&ty)) {
                    Some(generic) => crate::deeper(|| self.search_argument(generic, param.index, state)),
                    None => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    /// The argument was written outside the instance, so it is searched as from there.
    fn search_argument(&self, generic: &Named, index: u32, state: &mut Containment) -> Checked<()> {
        let Some(mut enclosing) = state.nest.pop() else { return Ok(()) };
        let first_time = !enclosing.held.contains(&index);
        enclosing.held.extend(first_time.then_some(index));
        let result = generic
            .args
            .get(index as usize)
            .filter(|_| first_time)
            .map_or(Ok(()), |&arg| self.search_contents(arg, state));
        state.nest.push(enclosing);
        result
    }

    fn search_definition(&self, ty: TypeId, named: &Named, state: &mut Containment) -> Checked<()> {
        let (m, Some(job)) = (self.m, self.job) else { return Ok(()) };
        let origin = named.origin.unwrap_or(ty);
        let Some(generic) = m.named(origin) else { return Ok(()) };
        if state.nested.get(&origin).is_some_and(|&count| count > 0)
            && state.nest.iter().any(|outer| m.identical(outer.ty, ty))
        {
            if !state.reporting {
                return Err(Reported);
            }
            generic.rhs.invalidate();
            let cycle = state.trail.iter().skip_while(|&&outer| !m.identical(outer, ty));
            self.report_cycle(&cycle.map(|&ty| Step::declared(m, ty)).collect::<Vec<_>>(), 0);
            return Err(Reported);
        }
        state.trail.push(ty);
        let known = job.path.borrow().sound.get(&origin).filter(|held| held.is_empty() || !state.reporting).cloned();
        if let Some(held) = known {
            held.iter()
                .filter_map(|&index| named.args.get(index as usize))
                .try_for_each(|&arg| self.search_contents(arg, state))?;
        } else if let Some(rhs) = m.right_side(generic) {
            state.nest.push(Enclosing { ty, held: SmallVec::new() });
            *state.nested.entry(origin).or_default() += 1;
            self.search_contents(rhs, state)?;
            *state.nested.entry(origin).or_default() -= 1;
            job.path.borrow_mut().sound.extend(state.nest.pop().map(|done| (origin, done.held)));
        }
        state.trail.pop();
        Ok(())
    }

    fn report_cycle_from_first(&self, cycle: &[Step]) {
        let position =
            |index: &usize| (self.m.file_path(cycle[*index].place.file).as_os_str(), cycle[*index].place.offset);
        self.report_cycle(cycle, (0..cycle.len()).min_by_key(position).unwrap_or(0));
    }

    fn report_cycle(&self, cycle: &[Step], start: usize) {
        let name = |step: &Step| match step.subject {
            Subject::Type(ty)
                if self.release() >= 27 && self.m.named(ty).is_some_and(|named| named.origin.is_some()) =>
            {
                Arg::Type(ty)
            }
            _ => Arg::Qualified(step.package, step.name),
        };
        let Some(first) = cycle.get(start) else { return };
        if let Subject::Object(index) = first.subject
            && let Some(alias) =
                self.members.objects[index as usize].ty.get().filter(|&ty| first.is_type && self.m.is_alias(ty))
            && let Some(alias) = self.m.named(alias)
        {
            alias.rhs.invalidate();
        }
        let at = (first.place, first.name);
        match (cycle.len(), first.is_type) {
            (1, true) => {
                report!(self, at, InvalidDeclCycle, "invalid recursive type: {} refers to itself", name(first))
            }
            (1, false) => {
                report!(self, at, InvalidDeclCycle, "invalid cycle in declaration: {} refers to itself", name(first))
            }
            (_, true) => report!(self, at, InvalidDeclCycle, "invalid recursive type {}", name(first)),
            (_, false) => report!(self, at, InvalidDeclCycle, "invalid cycle in declaration of {}", name(first)),
        };
        for index in (start..start + cycle.len()).filter(|_| cycle.len() > 1) {
            let (step, next) = (&cycle[index % cycle.len()], &cycle[(index + 1) % cycle.len()]);
            self.note_at((step.place, step.name), message!("{} refers to {}", name(step), name(next)));
        }
    }
}
