//! Type inference: finding the type arguments that were not written.
//!
//! Spec: <https://go.dev/ref/spec#Type_inference>

use gander_syntax::Span;
use gander_syntax::ast::ExprId;
use smallvec::SmallVec;

use crate::check::report::At;
use crate::check::{Checked, Checker, Reported};
use crate::facts::{Equation, FailedInference, Source};
use crate::message::{Arg, Message};
use crate::model::{Conflict, Speller, Strictness, Substitution, Type, TypeId, Unifier};
use crate::{Code, Help};

type Types = SmallVec<[TypeId; 4]>;

pub struct Problem {
    at: Span,
    /// The function that is called, or else the generic one that is assigned.
    function: ExprId,
    is_call: bool,
    unknowns: Types,
    given: SmallVec<[Option<TypeId>; 4]>,
    pub arguments: SmallVec<[Argument; 4]>,
}

/// A value of type `ty` must be assignable to `parameter`.
pub struct Argument {
    pub parameter: TypeId,
    pub ty: TypeId,
    pub expr: ExprId,
    /// For a generic function that is assigned, the name of the variable. `ty` is then the variable's type.
    pub target: Option<Arg>,
}

impl Problem {
    pub fn new(at: Span, function: ExprId, is_call: bool) -> Self {
        Problem { at, function, is_call, unknowns: Types::new(), given: SmallVec::new(), arguments: SmallVec::new() }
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
    /// The steps so far, if they are wanted.
    trace: Option<Vec<Equation>>,
}

/// Why there is no solution.
struct Failure {
    at: Span,
    /// In the compiler's words.
    cause: Message,
    kind: FailureKind,
}

enum FailureKind {
    /// The last equation of the trace does not hold, perhaps because of this conflict.
    Mismatch(Option<Conflict>),
    /// All hold, but they give the unknown with this index no type.
    Unsolved(usize),
}

type Solved<T> = Result<T, Box<Failure>>;

impl Checker<'_> {
    /// Returns a type for each unknown, and while facts are recorded, the steps that found them.
    pub fn infer(&self, problem: &Problem) -> Checked<(Types, Vec<Equation>)> {
        let mut solver = Solver::new(self, problem, self.is_recording());
        match solver.solve() {
            Ok(types) => Ok((types, solver.trace.unwrap_or_default())),
            Err(failure) => Err(self.report_failed_inference(problem, *failure)),
        }
    }

    #[cold]
    fn report_failed_inference(&self, problem: &Problem, Failure { at, cause, kind }: Failure) -> Reported {
        // Explaining takes the steps, which are seldom kept. So it is solved again, with the same end.
        let mut solver = Solver::new(self, problem, true);
        _ = solver.solve();
        let spell = |ty| Speller::new(self.m, Some(self.package)).spell(ty);
        let conflict = match kind {
            FailureKind::Mismatch(conflict) => {
                conflict.filter(|conflict| !conflict.types.iter().any(|&ty| solver.is_unsolved(ty)))
            }
            FailureKind::Unsolved(_) => None,
        };
        let mut equations = solver.trace.unwrap_or_default();
        let help = conflict.and_then(|Conflict { index, types }| {
            let unknown = problem.unknowns[index];
            let span_of = |equation: &Equation| match equation.source {
                Source::Argument(span) | Source::Constant(span) => Some(span),
                _ => None,
            };
            let origin = equations.iter().rfind(|equation| equation.solved.contains(&(unknown, types[0])))?;
            let (first, second) = ((span_of(origin)?, spell(types[0])), (span_of(equations.last()?)?, spell(types[1])));
            Some(Help::ConflictingArguments { param: self.m.as_param(unknown)?.name, first, second })
        });
        let name = |index: usize| spell(problem.unknowns[index]);
        let reason = match (&kind, conflict) {
            (_, Some(Conflict { index, types: [a, b] })) => {
                format!("{} cannot be both {} and {}", name(index), spell(a), spell(b))
            }
            (&FailureKind::Unsolved(index), _) => format!("nothing gives {} a type", name(index)),
            _ => self.render(&cause).words,
        };
        let failed = equations.pop_if(|_| matches!(kind, FailureKind::Mismatch(_)));
        self.record_failed_inference(FailedInference {
            span: self.instantiated_name(problem.function),
            equations,
            failed,
            reason,
        });
        let message = if problem.is_call { message!("in call to {}, {}", problem.function, cause) } else { cause };
        self.error(at, Code::CannotInferTypeArgs, message).help(|| help).report()
    }
}

impl<'s> Solver<'s> {
    fn new(cx: &'s Checker<'s>, problem: &'s Problem, tracing: bool) -> Self {
        let unifier = Unifier::new(cx.m, &problem.unknowns, &problem.given, cx.file.version >= 21);
        Solver { cx, problem, unifier, trace: tracing.then(Vec::new) }
    }

    fn solve(&mut self) -> Solved<Types> {
        self.use_typed_arguments()?;
        self.use_constraints()?;
        self.use_untyped_arguments()?;
        self.simplify()
    }

    /// The equation of the last step does not hold.
    #[cold]
    fn mismatch(&self, at: impl At, cause: Message) -> Box<Failure> {
        Box::new(Failure { at: at.locate(self.cx).1, cause, kind: FailureKind::Mismatch(self.unifier.conflict) })
    }

    fn is_unsolved(&self, ty: TypeId) -> bool {
        self.cx.m.mentions(ty, &self.problem.unknowns)
    }

    /// Runs one step of the solution, and notes in the trace what it changed.
    fn step(&mut self, source: Source, left: TypeId, right: TypeId, solve: impl FnOnce(&mut Unifier) -> bool) -> bool {
        let Some(trace) = &mut self.trace else { return solve(&mut self.unifier) };
        let before = self.unifier.solutions();
        let agree = solve(&mut self.unifier);
        let changes = self.problem.unknowns.iter().zip(before).zip(self.unifier.solutions());
        let solved =
            changes.filter_map(|((&unknown, old), new)| Some((unknown, new.filter(|_| new != old)?))).collect();
        let equation = Equation { source, left, right, solved };
        // Only constraints and their methods are gone through more than once.
        let is_repeat = matches!(source, Source::Constraint(_) | Source::Method(_))
            && trace.iter().any(|earlier| earlier.source == source);
        if !equation.solved.is_empty() || !is_repeat || !agree {
            trace.push(equation);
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

    fn use_typed_arguments(&mut self) -> Solved<()> {
        for argument in self.problem.arguments.iter().filter(|argument| !argument.ty.is_untyped()) {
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
                return Err(self.argument_mismatch(argument, parameter));
            }
        }
        Ok(())
    }

    #[cold]
    fn argument_mismatch(&self, argument: &Argument, parameter: TypeId) -> Box<Failure> {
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
        if argument.target.is_some() {
            self.mismatch(self.problem.at, cause)
        } else {
            self.mismatch(argument.expr, cause)
        }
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
    fn use_constraints(&mut self) -> Solved<()> {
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

    fn use_constraint(&mut self, index: usize) -> Solved<()> {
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
                return Err(self.mismatch(self.problem.at, unsatisfied(ty)));
            }
            (Some(core), None) if exact => self.assume(Source::Constraint(unknown), index, core),
            _ => {}
        }
        let Some(ty) = solution.filter(|&ty| !set.methods.is_empty() && !self.is_unsolved(ty)) else { return Ok(()) };
        let mut agree = true;
        let result = m.has_methods(ty, m.interface_of(unknown), &mut |have, want| {
            agree = self.equate(Source::Method(unknown), have, want, Strictness::Exact);
            agree
        });
        result.map_err(|cause| {
            // A method that is missing has had no equation.
            if agree {
                self.step(Source::Method(unknown), ty, m.constraint_of(unknown), |_| false);
            }
            self.mismatch(self.problem.at, message!("{} {}", unsatisfied(ty), cause))
        })
    }

    /// Constants decide only what nothing else has, and then the widest kind among them wins.
    fn use_untyped_arguments(&mut self) -> Solved<()> {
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
                None => return Err(self.constant_mismatch(index, earlier, argument)),
            }
        }
        for (index, argument) in widest.into_iter().enumerate() {
            if let Some(argument) = argument {
                self.assume(Source::Constant(self.cx.tree[argument.expr].span), index, argument.ty.defaulted())
            }
        }
        Ok(())
    }

    /// Two constants for the unknown with this index are of kinds that do not mix, as in `max(1, "a")`.
    #[cold]
    fn constant_mismatch(&mut self, index: usize, first: &Argument, second: &Argument) -> Box<Failure> {
        let [earlier, later] = [first, second].map(|argument| Source::Constant(self.cx.tree[argument.expr].span));
        let types = [first.ty.defaulted(), second.ty.defaulted()];
        self.assume(earlier, index, types[0]);
        self.step(later, second.parameter, types[1], |_| false);
        self.unifier.conflict = Some(Conflict { index, types });
        self.mismatch(
            second.expr,
            message!("mismatched types {} and {} (cannot infer {})", first.ty, second.ty, second.parameter),
        )
    }

    /// Solutions may mention each other: `S` is `[]E`, and `E` is `int`. Each round puts in those that mention no
    /// unknown any more. If a round finishes none, an unknown has no solution, or one that mentions itself.
    fn simplify(&self) -> Solved<Types> {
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
                    let param = m.as_param(self.problem.unknowns[index]).expect("unknowns are type parameters");
                    let cause = message!("cannot infer {} (declared at {})", param.name, param.place);
                    return Err(Box::new(Failure { at: self.problem.at, cause, kind: FailureKind::Unsolved(index) }));
                }
                Some(_) => {}
            }
        }
    }
}
