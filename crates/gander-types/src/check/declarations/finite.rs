//! Types that would have no size, because they contain themselves or their own size.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cycles::{Step, Subject};
use crate::check::package::job::Job;
use crate::check::{Checked, Checker};
use crate::model::{Named, Type, TypeId};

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
    /// Whether `trail` must have every step, as a message needs. Generic types are then searched each time they are met.
    needs_trail: bool,
}

/// This type was found inside itself.
struct Cycle(TypeId);

impl Checker<'_> {
    /// Checks that an operation can look into `ty` already. From Go 1.27, that is asked only where it
    /// matters; before, every operand had to be [finite](Self::check_finite).
    #[inline(always)]
    pub fn require_complete(&self, ty: TypeId) -> Checked<()> {
        if self.may_meet_unfinished_type && self.release() >= 27 { self.check_complete(ty) } else { Ok(()) }
    }

    #[inline]
    pub fn require_complete_through_pointer(&self, ty: TypeId) -> Checked<()> {
        if !self.may_meet_unfinished_type {
            return Ok(());
        }
        self.require_complete(ty)?;
        self.m.pointee(ty).map_or(Ok(()), |base| self.require_complete(base))
    }

    fn check_complete(&self, ty: TypeId) -> Checked<()> {
        let Some(job) = self.role.job() else { return Ok(()) };
        let mut seen = FxHashSet::default();
        let mut next = Some(ty);
        // Once a type has its underlying type, none that it is declared from is under way.
        while let Some(ty) = next.filter(|&ty| self.m.known_under(ty).is_none() && seen.insert(ty)) {
            let Some(named) = self.m.named(ty).filter(|named| named.package == self.package) else { break };
            let position = job.path.borrow().find(self.subject(ty, named));
            if let Some(start) = position {
                return Err(self.report_cycle_from_first(&job.path.borrow().steps[start..]));
            }
            next = self.m.read(&named.rhs);
        }
        Ok(())
    }

    /// Checks that values of type `ty` can exist already.
    pub fn check_finite(&self, ty: TypeId) -> Checked<()> {
        let (Some(job), ty) = (self.role.job(), self.m.unalias(ty)) else { return Ok(()) };
        let shape = self.m.get(ty);
        match shape {
            Type::Named(named) if named.package != self.package && named.origin.is_none() => return Ok(()),
            Type::Named(_) | Type::Array { .. } | Type::Struct(_) if !job.path.borrow().finite.contains(&ty) => {}
            _ => return Ok(()),
        }
        if let Some(&reported) = job.path.borrow().infinite.get(&ty) {
            return Err(reported);
        }
        let result = crate::deeper(|| match shape {
            Type::Named(named) => self.check_finite_definition(job, ty, named),
            Type::Array { elem, .. } => self.check_finite(*elem),
            Type::Struct(fields) => fields.fields.iter().try_for_each(|field| self.check_finite(field.ty)),
            _ => Ok(()),
        });
        let path = &mut *job.path.borrow_mut();
        match result {
            Ok(()) => _ = path.finite.insert(ty),
            Err(reported) if self.m.named(ty).is_some_and(|named| path.find(self.subject(ty, named)).is_none()) => {
                path.infinite.insert(ty, reported);
            }
            Err(_) => {}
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
            return Err(self.report_cycle_from_first(&job.path.borrow().steps[start..]));
        }
        // In `type T[P any] struct{ f T[[]P] }` no instance is met twice, so a long run of them is looked at more closely.
        let endless = |step: &Step| step.name == named.name && matches!(step.subject, Subject::Type(_));
        if depth > 1000 && job.path.borrow().steps[depth - 1000..].iter().filter(|step| endless(step)).count() > 100 {
            return self.check_contents(named.origin.unwrap_or(ty));
        }
        job.path.borrow_mut().push(Step::of_type(named, subject, false));
        let result = self.m.right_side(named).map_or(Ok(()), |rhs| self.check_finite(rhs));
        job.path.borrow_mut().pop();
        result
    }

    /// Checks that a defined type does not contain itself, and cuts the cycle if it does.
    ///
    /// Spec: <https://go.dev/ref/spec#Struct_types>, <https://go.dev/ref/spec#General_interfaces>
    pub fn check_contents(&self, ty: TypeId) -> Checked<()> {
        if self.search_contents(ty, &mut Containment::default()).is_ok() {
            return Ok(());
        }
        let mut state = Containment { needs_trail: true, ..Containment::default() };
        let Err(Cycle(again)) = self.search_contents(ty, &mut state) else { return Ok(()) };
        let m = self.m;
        if let Some(generic) = m.named(again).and_then(|named| m.named(named.origin.unwrap_or(again))) {
            generic.rhs.invalidate();
        }
        let cycle = state.trail.iter().skip_while(|&&outer| !m.identical(outer, again));
        Err(self.report_cycle(&cycle.map(|&ty| Step::declared(m, ty)).collect::<Vec<_>>(), 0))
    }

    fn search_contents(&self, ty: TypeId, state: &mut Containment) -> Result<(), Cycle> {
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

    /// A type argument is searched as if from outside its instance: `Box[Box[int]]` does not contain itself.
    fn search_argument(&self, generic: &Named, index: u32, state: &mut Containment) -> Result<(), Cycle> {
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

    fn search_definition(&self, ty: TypeId, named: &Named, state: &mut Containment) -> Result<(), Cycle> {
        let (m, Some(job)) = (self.m, self.role.job()) else { return Ok(()) };
        let origin = named.origin.unwrap_or(ty);
        let Some(generic) = m.named(origin) else { return Ok(()) };
        if state.nested.get(&origin).is_some_and(|&count| count > 0)
            && state.nest.iter().any(|outer| m.identical(outer.ty, ty))
        {
            return Err(Cycle(ty));
        }
        state.trail.push(ty);
        let known =
            job.path.borrow().acyclic.get(&origin).filter(|held| held.is_empty() || !state.needs_trail).cloned();
        if let Some(held) = known {
            held.iter()
                .filter_map(|&index| named.args.get(index as usize))
                .try_for_each(|&arg| self.search_contents(arg, state))?;
        } else if let Some(rhs) = m.right_side(generic) {
            state.nest.push(Enclosing { ty, held: SmallVec::new() });
            *state.nested.entry(origin).or_default() += 1;
            self.search_contents(rhs, state)?;
            *state.nested.entry(origin).or_default() -= 1;
            job.path.borrow_mut().acyclic.extend(state.nest.pop().map(|done| (origin, done.held)));
        }
        state.trail.pop();
        Ok(())
    }
}
