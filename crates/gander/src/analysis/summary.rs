//! What rules want to know about functions and packages that are not at hand.
//!
//! A summary is computed when it is first asked for, by checking just that function's body, and is then remembered.
//!
//! Functions may call each other in a circle, and so may their summaries. A question that is already being answered
//! gets the default for an answer. The outermost question is then worked out again, starting from the answers of the
//! last round, until none changes. Only then do other threads see any of them. So it makes no difference where a
//! circle is entered, as long as the summary is *monotone*: better news about a callee is never worse news about
//! its caller.

use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use gander_syntax::ast::{Body, Decl};
use gander_types::model::ObjectId;
use gander_types::{Depth, PackageCheck, ParsedFile, Plan, Sharing, WorldPackageId, check_lone_body};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cx;
use crate::program::{Contents, Source};
use crate::{File, Node, Object, Package, Program};

/// A fact about a function that takes its body to tell, such as that it never returns.
///
/// The default is what a recursive call is first taken to give. The hash must be the same in every process, because
/// the cache compares it.
pub trait Summary: Any + Default + Hash + Send + Sync {
    /// The answer, if the function's name or type settles it. Most do, and their bodies are then never read.
    fn from_declaration(_function: Object<'_>) -> Option<Self> {
        None
    }

    /// The answer, if the text of the body, braces included, settles it. The body is then not parsed or checked.
    fn from_text(_function: Object<'_>, _body: &[u8]) -> Option<Self> {
        None
    }

    /// There is no body for a function in assembly, for a method of an interface, or after an error.
    /// The body is a `Block` with no parent, so look for the parameters in the function's type.
    fn compute<'p>(cx: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self;
}

/// A fact that is gathered from all the typed files of a package, one by one. That costs a check of the package, so ask seldom.
///
/// The package is a copy, whose types are its own. Keep names in the summary, and not handles or offsets.
pub trait PackageSummary: Any + Default + Hash + Send + Sync {
    fn add_file<'p>(&mut self, cx: &Cx<'p>, file: File<'p>);
}

/// A kind of summary, and what it is asked about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub kind: TypeId,
    pub subject: Subject,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Function(ObjectId),
    Package(gander_modules::PackageId),
}

#[derive(Clone)]
pub(super) struct Answer {
    value: Arc<dyn Any + Send + Sync>,
    /// The name of its type.
    pub kind: &'static str,
    pub hash: u64,
    /// The questions that were asked on the way to it.
    pub asked: Arc<[Question]>,
}

impl Answer {
    fn new<T: Any + Hash + Send + Sync>(value: T, asked: Arc<[Question]>) -> Answer {
        Answer { kind: type_name::<T>(), hash: hash_of(&value), value: Arc::new(value), asked }
    }
}

pub(super) fn hash_of(value: &impl Hash) -> u64 {
    gander_modules::digest_of(value) as u64
}

/// What all threads know.
#[derive(Default)]
pub(super) struct Summaries {
    answers: RwLock<FxHashMap<Question, Answer>>,
    /// Files that bodies were lately taken from.
    outlines: Mutex<FxHashMap<Arc<Path>, Arc<ParsedFile>>>,
}

/// The bytes of source that are kept for further questions.
const MAX_KEPT_TEXT: usize = 4 << 20;
/// Only a summary that is not monotone, or a circle of extraordinary length, gets this far.
const MAX_ROUNDS: u32 = 32;

impl Summaries {
    pub fn known(&self, question: Question) -> Option<Answer> {
        self.answers.read().unwrap_or_else(PoisonError::into_inner).get(&question).cloned()
    }
}

/// One thread's work on a question and on all that this leads to.
#[derive(Default)]
pub(super) struct Solver {
    provisional: RefCell<FxHashMap<Question, Provisional>>,
    round: Cell<u32>,
    met_circle: Cell<bool>,
    changed: Cell<bool>,
}

struct Provisional {
    answer: Answer,
    round: u32,
    is_underway: bool,
}

impl Solver {
    /// Works out the outermost question, and publishes all answers.
    fn settle(summaries: &Summaries, ask: impl Fn(&Solver) -> Answer) -> Answer {
        let solver = Solver::default();
        loop {
            solver.round.set(solver.round.get() + 1);
            let answer = ask(&solver);
            if !(solver.met_circle.take() & solver.changed.take()) || solver.round.get() == MAX_ROUNDS {
                let last = solver.provisional.take().into_iter().filter(|(_, it)| it.round == solver.round.get());
                let mut answers = summaries.answers.write().unwrap_or_else(PoisonError::into_inner);
                last.for_each(|(question, it)| _ = answers.entry(question).or_insert(it.answer));
                return answer;
            }
        }
    }

    fn ask(&self, question: Question, default: impl FnOnce() -> Answer, compute: impl FnOnce() -> Answer) -> Answer {
        let round = self.round.get();
        let assumed = {
            let mut provisional = self.provisional.borrow_mut();
            let fresh = || Provisional { answer: default(), round: 0, is_underway: false };
            let known = provisional.entry(question).or_insert_with(fresh);
            if known.round == round {
                self.met_circle.set(self.met_circle.get() | known.is_underway);
                return known.answer.clone();
            }
            (known.round, known.is_underway) = (round, true);
            known.answer.hash
        };
        // A chain of calls can be as long as the program.
        let answer = stacker::maybe_grow(1 << 20, 16 << 20, compute);
        self.changed.set(self.changed.get() | (answer.hash != assumed));
        self.provisional
            .borrow_mut()
            .insert(question, Provisional { answer: answer.clone(), round, is_underway: false });
        answer
    }
}

impl<'p> Cx<'p> {
    /// A summary of a function or method in any package.
    pub fn summary<T: Summary + Clone>(&self, function: Object<'p>) -> T {
        if let Some(settled) = T::from_declaration(function) {
            return settled;
        }
        let Some(id) = function.id().filter(|_| function.path().is_some()) else {
            return T::compute(self, function, None);
        };
        T::clone(&self.ask(Subject::Function(id), |solver| self.summarize_function::<T>(solver, id)))
    }

    /// A summary of any package.
    pub fn package_summary<T: PackageSummary>(&self, package: Package<'p>) -> Arc<T> {
        let Some(unit) = package.unit() else { return Arc::default() };
        self.ask(Subject::Package(unit.id), |solver| {
            let (mut summary, mut asked) = (T::default(), FxHashSet::default());
            for file in self.check_copy(package.id) {
                asked.extend(self.in_view(solver, Contents::of_file(file), |cx| summary.add_file(cx, cx.file())).1);
            }
            Answer::new(summary, asked.into_iter().collect())
        })
    }

    fn summarize_function<T: Summary>(&self, solver: &Solver, id: ObjectId) -> Answer {
        let outline = self.outline_with(id);
        let function = self.package().program().package_with_id(id.package).object(id.index);
        if let Some(settled) =
            outline.as_ref().and_then(|it| T::from_text(function, skipped_body(it, function.offset()?)?))
        {
            return Answer::new(settled, Arc::new([]));
        }
        let body = outline.and_then(|outline| check_lone_body(&self.analyzer.engine.world, id, outline));
        let files = Vec::from_iter(body.map(|body| Source::of_body(id.package, body)));
        self.summarize(solver, Contents { id: id.package, files, facts: None }, |cx| {
            T::compute(cx, cx.package().object(id.index), cx.file.and_then(|file| file.roots().first()))
        })
    }

    /// Runs `compute` in a view of its own, which has the `contents`.
    pub(super) fn summarize<T: Any + Hash + Send + Sync>(
        &self,
        solver: &Solver,
        contents: Contents,
        compute: impl for<'q> FnOnce(&Cx<'q>) -> T,
    ) -> Answer {
        let (value, asked) = self.in_view(solver, contents, compute);
        Answer::new(value, asked.into_iter().collect())
    }

    /// Also returns the questions that `work` has asked. The `contents` have one file at most.
    fn in_view<T>(
        &self,
        solver: &Solver,
        contents: Contents,
        work: impl for<'q> FnOnce(&Cx<'q>) -> T,
    ) -> (T, FxHashSet<Question>) {
        let id = contents.id;
        let program = Program::view(self.analyzer.engine, contents);
        let package = program.package_with_id(id);
        let mut cx = Cx::new(self.analyzer, package, package.files().next());
        cx.solver = Some(solver);
        (work(&cx), cx.finish().asked)
    }

    pub(super) fn ask<T: Any + Default + Hash + Send + Sync>(
        &self,
        subject: Subject,
        compute: impl Fn(&Solver) -> Answer,
    ) -> Arc<T> {
        let (question, summaries) = (Question { kind: TypeId::of::<T>(), subject }, &self.analyzer.summaries);
        let here = self.answers.borrow().get(&question).map(|answer| answer.value.clone());
        let value = here.unwrap_or_else(|| {
            let ask =
                |solver: &Solver| solver.ask(question, || Answer::new(T::default(), Arc::new([])), || compute(solver));
            let solve = || self.solver.map_or_else(|| Solver::settle(summaries, ask), ask);
            let answer = summaries.known(question).unwrap_or_else(solve);
            self.answers.borrow_mut().insert(question, answer.clone());
            answer.value
        });
        value.downcast().expect("a question names the type of its answer")
    }

    /// The file that declares a function, without its bodies.
    fn outline_with(&self, function: ObjectId) -> Option<Arc<ParsedFile>> {
        let engine = self.analyzer.engine;
        let place = engine.world.object(function).place;
        let path = engine.world.file_path(place.file);
        let at_hand = self.file.filter(|file| file.shared_path() == path).map(|file| file.parsed().clone());
        if let Some(outline) = at_hand.or_else(|| engine.world.kept_outline(place.file)) {
            return Some(outline);
        }
        let kept = || self.analyzer.summaries.outlines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(outline) = kept().get(path) {
            return Some(outline.clone());
        }
        let outline = engine.sources.outline(engine.unit_id(function.package)?, path).ok()?;
        let mut kept = kept();
        if kept.values().map(|file| file.text.len()).sum::<usize>() > MAX_KEPT_TEXT {
            kept.clear();
        }
        kept.insert(path.clone(), outline.clone());
        Some(outline)
    }

    /// Checks a package once more, and gives each file when it is done.
    fn check_copy(&self, package: WorldPackageId) -> impl Iterator<Item = Source> {
        let (engine, world) = (self.analyzer.engine, &self.analyzer.engine.world);
        let id = world.copy_of(package);
        let inputs = engine.unit_id(package).and_then(|unit| engine.sources.inputs(unit, false, true).ok());
        let plan = Plan { depth: &|_| Depth::Facts, sharing: Sharing::None };
        let check = PackageCheck::declare(world, id, inputs.unwrap_or_default().files, plan);
        let typed = check.batches(usize::MAX).into_iter().filter_map(move |batch| check.check_bodies(world, &batch).1);
        typed.map(move |file| Source::typed(id, file))
    }
}

/// The text of the body of the function whose name is at `offset`.
fn skipped_body(outline: &ParsedFile, offset: u32) -> Option<&[u8]> {
    let decls = &outline.syntax.decls;
    let Decl::Func(func) = decls.get(decls.partition_point(|decl| decl.span.end <= offset))?.kind else { return None };
    let span = match outline.syntax.tree[func].body {
        Body::Skipped(span) => span,
        Body::Parsed(block) => outline.syntax.tree[block].span,
        Body::Missing => return None,
    };
    outline.text.get(span.range())
}
