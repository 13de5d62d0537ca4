//! Runs the phases of each package's check as tasks.
//!
//! A package can start as soon as its imports are *declared*; their function bodies are separate
//! tasks that nobody waits for. A thread takes the newest task first, so it finishes a package, and
//! frees its files, before it starts another. That one is always the head of the longest chain of
//! work left, so that the short chains remain to keep the other threads busy.

use std::any::Any;
use std::collections::BinaryHeap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gander_modules::{Error, PackageId, Problem, ProblemKind, Variant};
use gander_types::{Build, Findings, PackageCheck, ParsedFile, Plan, Sharing};
use rayon::Scope;

use super::locate::Locator;
use super::verdicts::{Key, Verdicts};
use super::{Effort, Engine, Recorded, variants};
use crate::{Diagnostic, Fault, Options};

/// The bytes of function bodies in one task.
const BATCH: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    pub echoes: Vec<Diagnostic>,
    pub fault: Option<Fault>,
    /// Set for a plain package that the cache vouched for.
    pub remembered: bool,
    pub recorded: Option<Recorded>,
}

#[derive(Default)]
struct Node {
    /// How many packages must be declared first.
    waiting: AtomicUsize,
    dependents: Vec<PackageId>,
    /// The bytes of source in it and in the heaviest chain of packages that wait for it.
    weight: u64,
    /// Whether its declarations have errors, so that a copy of it cannot be trusted.
    unsound: AtomicBool,
    /// Whether it, or something that it imports, may not be what it is on other platforms, even in its portable files.
    doubtful: AtomicBool,
    /// For a plain package: its copy with the test files.
    with_tests: Option<PackageId>,
    /// Whether it is a reason to check the copies that an external test makes: a package whose tests interfere
    /// with it, or a plain one that has a dot import.
    unsettling: AtomicBool,
    outcome: OnceLock<Result<Outcome, Error>>,
}

struct Run<'a> {
    engine: &'a Engine,
    plan: &'a (dyn Fn(PackageId) -> Effort + Sync),
    options: &'a Options,
    verdicts: Option<Verdicts<'a>>,
    /// By package id.
    nodes: Vec<Node>,
    /// Packages that could start, by weight. There is a task for each.
    ready: Mutex<BinaryHeap<(u64, PackageId)>>,
    done: AtomicUsize,
}

/// A package whose bodies are being checked.
struct Underway {
    id: PackageId,
    /// Under which a clean verdict is to be remembered.
    key: Option<Key>,
    check: PackageCheck,
    problems: Vec<Problem>,
    findings: Vec<OnceLock<Findings>>,
}

/// Returns the outcomes, each package's after those of its imports.
pub(super) fn run(
    engine: &Engine,
    plan: &(dyn Fn(PackageId) -> Effort + Sync),
    options: &Options,
) -> Vec<Result<Outcome, Error>> {
    let (graph, order) = (&engine.graph, engine.graph.dependency_order());
    let verdicts = options.cache.as_ref().map(|cache| Verdicts::new(engine, cache));
    let run = Run {
        engine,
        plan,
        options,
        verdicts,
        nodes: link(engine),
        ready: Mutex::default(),
        done: AtomicUsize::new(0),
    };
    let with_cgo: Vec<_> = graph
        .packages_to_check()
        .iter()
        .copied()
        .filter(|&id| engine.sources.runs_cgo(id) && plan(id) != Effort::Trust)
        .filter(|&id| !run.verdicts.as_ref().is_some_and(|verdicts| verdicts.has(id)))
        .collect();
    let ready: Vec<_> = order.iter().filter(|id| run.nodes[id.index()].waiting.load(Ordering::Relaxed) == 0).collect();
    std::thread::scope(|threads| {
        if !with_cgo.is_empty() {
            threads.spawn(|| graph.prepare_cgo(&with_cgo));
        }
        let run = &run;
        rayon::scope(|scope| ready.into_iter().for_each(|&id| run.enqueue(scope, id)));
    });
    let mut nodes = run.nodes;
    order
        .iter()
        .filter_map(|id| nodes[id.index()].outcome.take())
        .chain(engine.sources.take_failure().map(Err))
        .collect()
}

fn link(engine: &Engine) -> Vec<Node> {
    let graph = &engine.graph;
    let mut nodes: Vec<Node> = std::iter::repeat_with(Node::default).take(graph.package_count()).collect();
    let mut scheduled = vec![false; nodes.len()];
    graph.dependency_order().iter().for_each(|id| scheduled[id.index()] = true);
    for &id in graph.dependency_order() {
        let package = graph.package(id);
        if let Variant::WithTests { plain } = package.variant {
            nodes[plain.index()].with_tests = Some(id);
        }
        let original = if let Variant::Intermediate { plain, .. } = package.variant { Some(plain) } else { None };
        for needed in
            package.imports.packages().chain(original).filter(|needed| scheduled.get(needed.index()) == Some(&true))
        {
            nodes[needed.index()].dependents.push(id);
            *nodes[id.index()].waiting.get_mut() += 1;
        }
    }
    for &id in graph.dependency_order().iter().rev() {
        let heaviest = nodes[id.index()].dependents.iter().map(|dependent| nodes[dependent.index()].weight).max();
        nodes[id.index()].weight =
            heaviest.unwrap_or(0) + graph.package(id).files.iter().map(|file| file.size).sum::<u64>();
    }
    nodes
}

impl Run<'_> {
    fn enqueue<'s>(&'s self, scope: &Scope<'s>, id: PackageId) {
        let ready = || self.ready.lock().unwrap_or_else(PoisonError::into_inner);
        ready().push((self.nodes[id.index()].weight, id));
        scope.spawn(move |scope| {
            let heaviest = ready().pop();
            if let Some((_, id)) = heaviest {
                self.start(scope, id);
            }
        });
    }

    fn start<'s>(&'s self, scope: &Scope<'s>, id: PackageId) {
        let underway = self.guarded(id, || self.declare(id));
        if let Some(verdicts) = &self.verdicts {
            verdicts.settle(id);
        }
        let doubtful =
            self.engine.sources.platforms.is_some() && (!matches!(underway, Some(Ok(_))) || self.is_doubtful(id));
        for &dependent in &self.nodes[id.index()].dependents {
            self.nodes[dependent.index()].doubtful.fetch_or(doubtful, Ordering::Relaxed);
            if self.nodes[dependent.index()].waiting.fetch_sub(1, Ordering::AcqRel) == 1 {
                self.enqueue(scope, dependent);
            }
        }
        match underway {
            Some(Ok(Some(underway))) => self.check_bodies(scope, underway),
            Some(Ok(None)) => {
                self.conclude(id, Ok(Outcome { diagnostics: self.problems(id, &[], &[]), ..Outcome::default() }))
            }
            Some(Err(error)) => self.conclude(id, Err(error)),
            None => {}
        }
    }

    /// For a package that has had its turn.
    fn is_doubtful(&self, id: PackageId) -> bool {
        let (engine, node) = (self.engine, &self.nodes[id.index()]);
        let package = engine.graph.package(id);
        let varies =
            || engine.sources.platforms.as_ref().is_some_and(|all| !all.specific_files(&engine.graph, id).is_empty());
        // The standard library is taken to give predeclared names the same meanings everywhere.
        let hides = || !package.is_std && varies() && engine.world.members(engine.package_id(id)).hides_unevenly;
        node.doubtful.load(Ordering::Relaxed)
            || node.unsound.load(Ordering::Relaxed)
            || !package.problems.is_empty()
            || hides()
    }

    /// Runs `work`. If that panics, the package is marked as unchecked, and the others go on.
    fn guarded<T>(&self, id: PackageId, work: impl FnOnce() -> T) -> Option<T> {
        let report = |panic: Box<dyn Any + Send>| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let fault = Fault {
                package: self.engine.graph.import_path(id).into(),
                message: message.unwrap_or("unknown cause").into(),
            };
            self.conclude(id, Ok(Outcome { fault: Some(fault), ..Outcome::default() }));
        };
        catch_unwind(AssertUnwindSafe(work)).map_err(report).ok()
    }

    fn effort(&self, id: PackageId) -> Effort {
        let graph = &self.engine.graph;
        let package = graph.package(id);
        match package.variant {
            _ if graph.is_trusted(id) || package.files.is_empty() => Effort::Trust,
            Variant::Intermediate { plain, tested } => {
                let is_unsettling = |id: PackageId| self.nodes[id.index()].unsettling.load(Ordering::Relaxed);
                let disturbed =
                    is_unsettling(plain) || self.nodes[tested.index()].with_tests.is_some_and(is_unsettling);
                // The standard library is known to pass its own tests.
                if disturbed && !package.is_std || self.nodes[plain.index()].unsound.load(Ordering::Relaxed) {
                    Effort::Check
                } else {
                    Effort::Trust
                }
            }
            _ => (self.plan)(id),
        }
    }

    fn declare(&self, id: PackageId) -> Result<Option<Underway>, Error> {
        let (engine, node, effort) = (self.engine, &self.nodes[id.index()], self.effort(id));
        if effort == Effort::Trust {
            return Ok(None);
        }
        let package = engine.graph.package(id);
        let verdicts = self.verdicts.as_ref().filter(|_| effort == Effort::Check);
        let key = verdicts.and_then(|verdicts| verdicts.key(id)).filter(|_| package.problems.is_empty());
        if let Some(unsettling) = verdicts.zip(key.as_ref()).and_then(|(verdicts, key)| verdicts.recall(id, key)) {
            node.unsettling.store(unsettling, Ordering::Relaxed);
            self.conclude(id, Ok(Outcome { remembered: package.variant == Variant::Plain, ..Outcome::default() }));
            return Ok(None);
        }
        let inputs = engine.sources.inputs(id, true)?;
        let (unsettling, only_tests) = match package.variant {
            Variant::WithTests { plain } => {
                let interfere = variants::tests_interfere(&engine.world, &inputs.files);
                (interfere, !interfere && effort == Effort::Check && (self.plan)(plain) != Effort::Trust)
            }
            _ => (inputs.files.iter().any(|file| variants::has_dot_import(file)), false),
        };
        node.unsettling.store(unsettling, Ordering::Relaxed);
        let check_bodies = |file: &ParsedFile| !only_tests || variants::is_test(file);
        node.doubtful.fetch_or(!package.problems.is_empty() || !inputs.problems.is_empty(), Ordering::Relaxed);
        let is_alone = node.doubtful.load(Ordering::Relaxed) || matches!(package.variant, Variant::Intermediate { .. });
        let platforms = engine.sources.platforms.as_ref().filter(|_| !is_alone);
        let portable = platforms.and_then(|platforms| platforms.portable(package, &inputs.files));
        let sharing = match &portable {
            Some(portable) => Sharing::Reuse(portable),
            None if platforms.is_some() => Sharing::Learn,
            None => Sharing::None,
        };
        let plan = Plan { recording: effort == Effort::Record, check_bodies: &check_bodies, sharing };
        let check = PackageCheck::declare(&engine.world, engine.package_id(id), inputs.files, plan);
        node.unsound.store(check.has_errors(), Ordering::Relaxed);
        if let Some(verdicts) = verdicts.filter(|_| !check.has_errors() && key.is_some() && inputs.problems.is_empty())
        {
            verdicts.declared(id);
        }
        Ok(Some(Underway { id, key, check, problems: inputs.problems, findings: Vec::new() }))
    }

    fn check_bodies<'s>(&'s self, scope: &Scope<'s>, underway: Underway) {
        let batches = underway.check.batches(BATCH);
        let underway = Arc::new(Underway { findings: batches.iter().map(|_| OnceLock::new()).collect(), ..underway });
        for (index, batch) in batches.into_iter().enumerate().rev() {
            let underway = underway.clone();
            scope.spawn(move |_| {
                self.guarded(underway.id, || {
                    underway.findings[index].get_or_init(|| underway.check.check_bodies(&self.engine.world, batch))
                });
                self.finish_if_last(underway);
            });
        }
        self.finish_if_last(underway);
    }

    fn finish_if_last(&self, underway: Arc<Underway>) {
        if let Some(underway) = Arc::into_inner(underway) {
            self.guarded(underway.id, || self.finish(underway));
        }
    }

    fn finish(&self, Underway { id, key, check, problems, findings }: Underway) {
        let (engine, package) = (self.engine, self.engine.graph.package(id));
        let build = Build { complete: package.is_complete, links: package.variant == Variant::Plain };
        let is_whole = findings.iter().all(|batch| batch.get().is_some());
        let report = check.finish(&engine.world, findings.into_iter().filter_map(OnceLock::into_inner), build);
        let mut locator = Locator::new(engine, &report.files);
        let mut diagnostics = locator.diagnostics(&report.diagnostics, package);
        diagnostics.extend(self.problems(id, &problems, &diagnostics));
        if diagnostics.is_empty() {
            diagnostics.extend(
                variants::wrong_test_functions(engine, id).map(|problem| locator.problem(&problem, Some(package))),
            );
        }
        let echoes = locator.diagnostics(&report.echoes, package);
        if let (Some(verdicts), Some(key)) = (&self.verdicts, key)
            && is_whole
            && diagnostics.is_empty()
            && echoes.is_empty()
        {
            verdicts.remember(id, &key, &report, self.nodes[id.index()].unsettling.load(Ordering::Relaxed));
        }
        if let (Some(platforms), Some(portable)) = (&engine.sources.platforms, report.portable.filter(|_| is_whole)) {
            platforms.learn(package, portable);
        }
        let recorded = report.facts.map(|facts| Recorded::new(id, report.files, facts));
        self.conclude(id, Ok(Outcome { diagnostics, echoes, recorded, ..Outcome::default() }));
    }

    /// What the loader and cgo have against a package. Where the parser has `found` fault with the
    /// same file, its words are better than those of the go command.
    fn problems(&self, id: PackageId, from_cgo: &[Problem], found: &[Diagnostic]) -> Vec<Diagnostic> {
        let (graph, mut locator) = (&self.engine.graph, Locator::new(self.engine, &[]));
        let package = graph.package(id);
        let is_covered = |problem: &Problem| {
            let mut located = found
                .iter()
                .filter(|error| error.code == crate::Code::Syntax)
                .filter_map(|error| error.location.as_ref());
            matches!(problem.kind, ProblemKind::HeaderSyntax | ProblemKind::Cgo)
                && located.any(|location| problem.file.as_deref() == Some(&*location.file.path))
        };
        let problems = package.problems.iter().filter(|_| !graph.is_trusted(id)).chain(from_cgo);
        problems
            .filter(|problem| !is_covered(problem) && !self.engine.only_warns_of(problem))
            .map(|problem| locator.problem(problem, Some(package)))
            .collect()
    }

    fn conclude(&self, id: PackageId, outcome: Result<Outcome, Error>) {
        if self.nodes[id.index()].outcome.set(outcome).is_ok()
            && let Some(progress) = &self.options.progress
        {
            progress(self.done.fetch_add(1, Ordering::Relaxed) + 1, self.engine.graph.dependency_order().len());
        }
    }
}
