//! Type inference: finding the type arguments that were not written.
//!
//! Spec: <https://go.dev/ref/spec#Type_inference>

use gander_syntax::Span;
use gander_syntax::ast::ExprId;
use smallvec::SmallVec;

use super::report::At;
use super::{Checked, Checker, Reported};
use crate::Help;
use crate::facts::{Equation, Source};
use crate::message::{Arg, Message};
use crate::model::{Speller, Strictness, Substitution, Type, TypeId, Unifier};

type Types = SmallVec<[TypeId; 4]>;

pub(super) struct Problem {
    at: Span,
    callee: Option<ExprId>,
    unknowns: Types,
    given: SmallVec<[Option<TypeId>; 4]>,
    pub arguments: SmallVec<[Argument; 4]>,
}

/// A value of type `ty` must be assignable to `parameter`.
pub(super) struct Argument {
    pub parameter: TypeId,
    pub ty: TypeId,
    pub expr: ExprId,
    /// For a generic function that is assigned, the name of the variable. `ty` is then the variable's type.
    pub target: Option<Arg>,
}

impl Problem {
    pub fn new(at: Span, callee: Option<ExprId>) -> Self {
        Problem { at, callee, unknowns: Types::new(), given: SmallVec::new(), arguments: SmallVec::new() }
    }

    pub fn add_unknowns(&mut self, params: &[TypeId], given: &[TypeId]) {
        self.unknowns.extend_from_slice(params);
        self.given.extend((0..params.len()).map(|index| given.get(index).copied()));
    }

    /// Puts in the solutions that are known.
    fn apply(&self, cx: &Checker, solutions: &[Option<TypeId>], ty: TypeId) -> TypeId {
        let args: Types =
            solutions.iter().zip(&self.unknowns).map(|(solution, &unknown)| solution.unwrap_or(unknown)).collect();
        cx.m.substitute(ty, Substitution::new(&self.unknowns, &args))
    }
}

struct Solver<'s> {
    cx: &'s Checker<'s>,
    problem: &'s Problem,
    unifier: Unifier<'s>,
    /// Kept only while facts are recorded.
    trace: Vec<Equation>,
    /// For each unknown, the argument that first gave it a type.
    origins: SmallVec<[Option<usize>; 4]>,
}

impl Checker<'_> {
    /// Returns a type for each unknown, and the steps that found them.
    pub(super) fn infer(&self, problem: &Problem) -> Checked<(Types, Vec<Equation>)> {
        let unifier = Unifier::new(self.m, &problem.unknowns, &problem.given, self.file.version >= 21);
        let origins = SmallVec::from_elem(None, problem.unknowns.len());
        let mut solver = Solver { cx: self, problem, unifier, trace: Vec::new(), origins };
        solver.use_typed_arguments()?;
        solver.use_constraints()?;
        solver.use_untyped_arguments()?;
        Ok((solver.simplify()?, solver.trace))
    }
}

impl Solver<'_> {
    fn fail(&self, at: impl At, cause: Message) -> Reported {
        match self.problem.callee {
            Some(callee) => report!(self.cx, at, CannotInferTypeArgs, "in call to {}, {}", callee, cause),
            None => report!(self.cx, at, CannotInferTypeArgs, "{}", cause),
        }
    }

    fn is_unsolved(&self, ty: TypeId) -> bool {
        self.cx.m.mentions(ty, &self.problem.unknowns)
    }

    /// Runs one step of the solution, and notes in the trace what it changed.
    fn step(&mut self, source: Source, left: TypeId, right: TypeId, solve: impl FnOnce(&mut Unifier) -> bool) -> bool {
        if !self.cx.recording {
            return solve(&mut self.unifier);
        }
        let before = self.unifier.solutions();
        let agree = solve(&mut self.unifier);
        let changes = self.problem.unknowns.iter().zip(before).zip(self.unifier.solutions());
        let solved =
            changes.filter_map(|((&unknown, old), new)| Some((unknown, new.filter(|_| new != old)?))).collect();
        let equation = Equation { source, left, right, solved };
        // Only constraints and their methods are gone through more than once.
        let is_repeat = matches!(source, Source::Constraint(_) | Source::Method(_))
            && self.trace.iter().any(|earlier| earlier.source == source);
        if !equation.solved.is_empty() || !is_repeat {
            self.trace.push(equation);
        }
        agree
    }

    fn equate(&mut self, source: Source, left: TypeId, right: TypeId, strictness: Strictness) -> bool {
        self.step(source, left, right, |unifier| unifier.unify(left, right, strictness))
    }

    fn assume(&mut self, source: Source, index: usize, ty: TypeId) {
        self.step(source, self.problem.unknowns[index], ty, |unifier| {
            unifier.solve(index, ty);
            true
        });
    }

    /// The parameter's type, with the type arguments that were written.
    fn parameter(&self, argument: &Argument) -> TypeId {
        match self.problem.given.iter().any(Option::is_some) {
            true => self.problem.apply(self.cx, &self.problem.given, argument.parameter),
            false => argument.parameter,
        }
    }

    fn use_typed_arguments(&mut self) -> Checked<()> {
        for (position, argument) in
            self.problem.arguments.iter().enumerate().filter(|(_, argument)| !argument.ty.is_untyped())
        {
            let parameter = self.parameter(argument);
            if !self.is_unsolved(parameter) && !self.is_unsolved(argument.ty) {
                continue;
            }
            let source = if argument.target.is_some() {
                Source::Target
            } else {
                Source::Argument(self.cx.tree[argument.expr].span)
            };
            if !self.equate(source, parameter, argument.ty, Strictness::Assignable) {
                return Err(self.report_mismatch(argument, parameter));
            }
            for (index, origin) in self.origins.iter_mut().enumerate() {
                *origin = origin.or(self.unifier.solution(index).map(|_| position));
            }
        }
        Ok(())
    }

    #[cold]
    fn report_mismatch(&self, argument: &Argument, parameter: TypeId) -> Reported {
        let (solutions, ty) = (self.unifier.solutions(), argument.ty);
        let inferred = self.problem.apply(self.cx, &solutions, parameter);
        let name = argument.target.clone().unwrap_or(argument.expr.into());
        let cause = if solutions.iter().all(Option::is_none) {
            message!("type {} of {} does not match {} (cannot infer {})", ty, name, parameter, self.list_unknowns())
        } else if inferred == parameter {
            message!("type {} of {} does not match {}", ty, name, parameter)
        } else if argument.target.is_some() {
            message!("inferred type {} for {} does not match type {} of {}", inferred, parameter, ty, name)
        } else {
            message!("type {} of {} does not match inferred type {} for {}", ty, name, inferred, parameter)
        };
        self.fail(if argument.target.is_some() { self.problem.at } else { argument.expr.locate(self.cx).1 }, cause);
        self.cx.help(|| {
            let involved = |&index: &usize| {
                self.origins[index].is_some() && self.cx.m.mentions(parameter, &self.problem.unknowns[index..=index])
            };
            let mut involved = (0..solutions.len()).filter(involved);
            let index = involved.next().filter(|_| involved.next().is_none())?;
            self.conflict(index, &self.problem.arguments[self.origins[index]?], argument)
        });
        Reported
    }

    fn conflict(&self, unknown: usize, first: &Argument, second: &Argument) -> Option<Help> {
        let cx = self.cx;
        let show = |argument: &Argument| {
            (cx.tree[argument.expr].span, Speller::new(cx.m, Some(cx.package)).spell(argument.ty))
        };
        Some(Help::ConflictingArguments {
            param: cx.m.as_param(self.problem.unknowns[unknown])?.name,
            first: show(first),
            second: show(second),
        })
    }

    /// `A`, `A and B`, `A, B, and C`.
    fn list_unknowns(&self) -> String {
        let params = self.problem.unknowns.iter().filter_map(|&unknown| self.cx.m.as_param(unknown));
        match &*params.map(|param| param.name.as_str()).collect::<Vec<_>>() {
            [rest @ .., last] if rest.len() > 1 => format!("{}, and {last}", rest.join(", ")),
            few => few.join(" and "),
        }
    }

    /// One solution can lead to the next, so this goes on until nothing new is found.
    fn use_constraints(&mut self) -> Checked<()> {
        let unknowns = 0..self.problem.unknowns.len();
        let solved = |solver: &Self| unknowns.clone().filter(|&index| solver.unifier.solution(index).is_some()).count();
        loop {
            let before = solved(self);
            unknowns.clone().try_for_each(|index| self.use_constraint(index))?;
            if solved(self) == before {
                return Ok(());
            }
        }
    }

    fn use_constraint(&mut self, index: usize) -> Checked<()> {
        let (m, unknown, solution) = (self.cx.m, self.problem.unknowns[index], self.unifier.solution(index));
        let set = m.type_set(unknown);
        let unsatisfied = |ty| message!("{} (type {}) does not satisfy {}", unknown, ty, m.constraint_of(unknown));
        let (core, exact) = match set.terms.as_deref() {
            None => (None, false),
            Some([only]) => (Some(only.ty), !only.tilde),
            Some(_) => (m.common_under(unknown).ok(), false),
        };
        match (core, solution) {
            (Some(core), Some(ty)) if !self.equate(Source::Constraint(unknown), ty, core, Strictness::Loose) => {
                return Err(self.fail(self.problem.at, unsatisfied(ty)));
            }
            (Some(core), None) if exact => self.assume(Source::Constraint(unknown), index, core),
            _ => {}
        }
        let Some(ty) = solution.filter(|&ty| !set.methods.is_empty() && !self.is_unsolved(ty)) else { return Ok(()) };
        m.has_methods(ty, m.interface_of(unknown), &mut |have, want| {
            self.equate(Source::Method(unknown), have, want, Strictness::Exact)
        })
        .map_err(|cause| self.fail(self.problem.at, message!("{} {}", unsatisfied(ty), cause)))
    }

    /// Constants decide only what nothing else has, and then the widest kind among them wins.
    fn use_untyped_arguments(&mut self) -> Checked<()> {
        let mut widest: SmallVec<[Option<&Argument>; 4]> = SmallVec::from_elem(None, self.problem.unknowns.len());
        for argument in self
            .problem
            .arguments
            .iter()
            .filter(|argument| argument.ty.is_untyped() && argument.ty != TypeId::UNTYPED_NIL)
        {
            let index = self.problem.unknowns.iter().position(|&unknown| unknown == argument.parameter);
            let Some(index) = index.filter(|&index| self.unifier.solution(index).is_none()) else { continue };
            let earlier = *widest[index].get_or_insert(argument);
            match earlier.ty.widest(argument.ty) {
                Some(ty) if ty == earlier.ty => {}
                Some(_) => widest[index] = Some(argument),
                None => {
                    self.fail(
                        argument.expr,
                        message!(
                            "mismatched types {} and {} (cannot infer {})",
                            earlier.ty,
                            argument.ty,
                            argument.parameter
                        ),
                    );
                    self.cx.help(|| self.conflict(index, earlier, argument));
                    return Err(Reported);
                }
            }
        }
        for (index, argument) in widest.into_iter().enumerate() {
            if let Some(argument) = argument {
                self.assume(Source::Constant(self.cx.tree[argument.expr].span), index, argument.ty.defaulted())
            }
        }
        Ok(())
    }

    /// Solutions may mention each other. Unless they do so in a circle, putting in those that are
    /// finished finishes another in each round.
    fn simplify(&self) -> Checked<Types> {
        let m = self.cx.m;
        let mut solutions = self.unifier.solutions();
        let mut finished: SmallVec<[_; 4]> = SmallVec::from_elem(None, solutions.len());
        loop {
            let before = finished.clone();
            for (solution, finished) in
                solutions.iter_mut().zip(&mut finished).filter(|(_, finished)| finished.is_none())
            {
                *solution =
                    solution.map(|ty| if self.is_unsolved(ty) { self.problem.apply(self.cx, &before, ty) } else { ty });
                *finished = solution.filter(|&ty| !self.is_unsolved(ty)).map(|ty| match m.get(ty) {
                    // A generic function that was passed as an argument is generic no longer.
                    Type::Signature(function) if function.is_generic() => {
                        m.add_signature(m.substitute_signature(function, Substitution::NONE))
                    }
                    _ => ty,
                });
            }
            match finished.iter().position(Option::is_none) {
                None => return Ok(finished.into_iter().flatten().collect()),
                Some(index) if finished == before => {
                    let param = m.as_param(self.problem.unknowns[index]).ok_or(Reported)?;
                    return Err(self
                        .fail(self.problem.at, message!("cannot infer {} (declared at {})", param.name, param.place)));
                }
                Some(_) => {}
            }
        }
    }
}
