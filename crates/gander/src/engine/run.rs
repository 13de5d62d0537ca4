//! What happens to one package in each phase of a run.
//!
//! This joins the type checker to the policies that spare it work: [`Variants`] for the copies that tests make,
//! [`Likeness`] for other platforms, and [`Verdicts`] for earlier runs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use gander_modules::{Error, PackageId, Problem, ProblemKind, Variant};
use gander_types::{Batch, Build, Depth, Findings, PackageCheck, ParsedFile, Plan, Sharing};

use super::locate::Locator;
use super::platforms::Likeness;
use super::schedule::{self, Phases};
use super::variants::{self, Variants};
use super::verdicts::{Key, Verdicts};
use super::{Effort, Engine, Memory, Reader, Reading};
use crate::analysis::Found;
use crate::program::Source;
use crate::{Code, Diagnostic, Fault, Options};

/// The bytes of function bodies in one task.
const BATCH: usize = 64 << 10;

/// What became of one package.
#[derive(Default)]
pub(super) struct Outcome {
    /// Its errors, or else the findings of rules.
    pub diagnostics: Vec<Diagnostic>,
    /// Errors that only follow from one in another package.
    pub echoes: Vec<Diagnostic>,
    pub follow_on: Option<Diagnostic>,
    pub faults: Vec<Fault>,
    /// Set for a plain package that the cache vouched for.
    pub remembered: bool,
    pub reading: Option<Reading>,
}

type Conclusion = Result<Box<Outcome>, Error>;

struct Run<'a> {
    engine: &'a Engine,
    plan: &'a (dyn Fn(PackageId) -> Effort + Sync),
    reader: &'a dyn Reader,
    options: &'a Options,
    variants: Variants<'a>,
    likeness: Option<Likeness<'a>>,
    verdicts: Option<Verdicts<'a>>,
    /// By package id.
    outcomes: Vec<OnceLock<Conclusion>>,
    /// Those of the intermediate copies that were checked.
    outcomes_of_copies: Mutex<Vec<(PackageId, Conclusion)>>,
    done: AtomicUsize,
}

/// A package whose bodies are being checked.
struct Underway {
    id: PackageId,
    /// Under which a clean verdict is to be remembered.
    key: Option<Key>,
    check: PackageCheck,
    /// What cgo has against it.
    problems: Vec<Problem>,
    /// Each with its result, which is absent after a fault.
    batches: Vec<(Batch, Mutex<Option<BatchResult>>)>,
}

type BatchResult = (Findings, Reading);

/// Returns the outcomes, each package's after those of its imports.
pub(super) fn all(
    engine: &Engine,
    plan: &(dyn Fn(PackageId) -> Effort + Sync),
    reader: &dyn Reader,
    options: &Options,
) -> Result<Vec<(PackageId, Outcome)>, Error> {
    let graph = &*engine.graph;
    let mut run = Run {
        engine,
        plan,
        reader,
        options,
        variants: Variants::new(engine, plan),
        likeness: Likeness::new(engine),
        verdicts: options.cache.as_ref().map(|cache| Verdicts::new(engine, cache)),
        outcomes: std::iter::repeat_with(OnceLock::new).take(graph.package_count()).collect(),
        outcomes_of_copies: Mutex::default(),
        done: AtomicUsize::new(0),
    };
    let with_cgo: Vec<_> = graph.packages_to_check().iter().copied().filter(|&id| run.will_need_cgo(id)).collect();
    std::thread::scope(|threads| {
        if !with_cgo.is_empty() {
            threads.spawn(|| graph.prepare_cgo(&with_cgo));
        }
        schedule::run(graph, &run);
    });
    let mut copies = run.outcomes_of_copies.into_inner().unwrap_or_else(PoisonError::into_inner);
    copies.sort_by_key(|&(id, _)| graph.originals(id).map(|pair| pair.map(|id| graph.import_path(id))));
    let copies = copies.into_iter().map(|(id, outcome)| outcome.map(|outcome| (id, *outcome)));
    let outcome = |&id: &PackageId| Some(run.outcomes[id.index()].take()?.map(|outcome| (id, *outcome)));
    graph
        .dependency_order()
        .iter()
        .filter_map(outcome)
        .chain(copies)
        .chain(engine.sources.take_failure().map(Err))
        .collect()
}

impl Phases for Run<'_> {
    type Underway = Underway;

    fn prerequisites(&self, id: PackageId) -> impl Iterator<Item = PackageId> {
        self.engine.graph.prerequisites(id)
    }

    fn declare(&self, id: PackageId) -> Option<(Underway, usize)> {
        self.check_copies(id);
        let declared = self.guarded(id, || self.try_declare(id));
        self.variants.settle(id);
        if let Some(verdicts) = &self.verdicts {
            verdicts.settle(id, self.reader.memory().is_some());
        }
        if let Some(likeness) = &self.likeness {
            likeness.settle(id, !matches!(declared, Some(Ok(_))) || self.variants.has_broken_declarations(id));
        }
        let underway = declared?.map_err(|error| self.conclude(id, Err(error))).ok()??;
        let batches = underway.batches.len();
        Some((underway, batches))
    }

    fn check_batch(&self, Underway { id, check, problems, batches, .. }: &Underway, batch: usize) {
        let (batch, result) = &batches[batch];
        *result.lock().unwrap_or_else(PoisonError::into_inner) = self.guarded(*id, || {
            let (findings, file) = check.check_bodies(&self.engine.world, batch);
            let read = |file| {
                let is_valid = !(check.has_errors() || findings.has_errors() || self.has_problems(*id, problems));
                self.reader.file(*id, Source::typed(self.engine.package_id(*id), file), is_valid)
            };
            let reading = file.map(read).unwrap_or_default();
            (findings, reading)
        });
    }

    fn finish(&self, underway: Underway) {
        let id = underway.id;
        self.guarded(id, || self.conclude(id, Ok(self.outcome(underway))));
    }
}

impl Run<'_> {
    fn will_need_cgo(&self, id: PackageId) -> bool {
        self.engine.sources.runs_cgo(id)
            && (self.plan)(id) != Effort::Trust
            && !self.verdicts.as_ref().is_some_and(|verdicts| verdicts.has(id, self.memory(id)))
    }

    /// Present if rules run over the package.
    fn memory(&self, id: PackageId) -> Option<&dyn Memory> {
        self.reader.memory().filter(|_| (self.plan)(id) == Effort::Record)
    }

    /// Checks those copies that an external test cannot take on trust. No other package needs them.
    fn check_copies(&self, test: PackageId) {
        let copies = self.variants.copies_to_check(test);
        if copies.is_empty() {
            return;
        }
        self.likeness.iter().for_each(|likeness| likeness.set_apart(test));
        rayon::in_place_scope(|scope| {
            for id in copies {
                match self.guarded(id, || self.try_declare(id)) {
                    Some(Ok(Some(underway))) => scope.spawn(move |_| {
                        (0..underway.batches.len()).for_each(|batch| self.check_batch(&underway, batch));
                        self.finish(underway);
                    }),
                    Some(Err(error)) => self.conclude(id, Err(error)),
                    _ => {}
                }
            }
        });
    }

    /// Runs `work`. If that panics, the package is marked as unchecked, and the others go on.
    fn guarded<T>(&self, id: PackageId, work: impl FnOnce() -> T) -> Option<T> {
        let report = |panic| {
            let fault = Fault::of_panic(self.engine.graph.import_path(id), None, panic);
            self.conclude(id, Ok(Outcome { faults: vec![fault], ..Outcome::default() }));
        };
        catch_unwind(AssertUnwindSafe(work)).map_err(report).ok()
    }

    /// Concludes a package that needs no check, and otherwise checks its declarations.
    fn try_declare(&self, id: PackageId) -> Result<Option<Underway>, Error> {
        let (engine, effort) = (self.engine, self.variants.effort(id));
        if effort == Effort::Trust {
            self.conclude(id, Ok(Outcome { diagnostics: self.problems(id, &[], &[]), ..Outcome::default() }));
            return Ok(None);
        }
        let package = engine.graph.package(id);
        let memory = self.memory(id);
        let verdicts = self.verdicts.as_ref().filter(|_| effort == Effort::Check || memory.is_some());
        let key = verdicts.and_then(|verdicts| verdicts.key(id, memory)).filter(|_| package.problems.is_empty());
        let recalled = verdicts.zip(key.as_ref()).and_then(|(verdicts, key)| verdicts.recall(id, key, memory));
        if let Some((affects_copies, findings)) = recalled {
            self.variants.recall(id, affects_copies);
            let (diagnostics, remembered) = (engine.locate(id, &findings), package.variant == Variant::Plain);
            self.conclude(id, Ok(Outcome { diagnostics, remembered, ..Outcome::default() }));
            return Ok(None);
        }

        let inputs = engine.sources.inputs(id, true, effort == Effort::Record)?;
        let depth = self.variants.depths(id, &inputs.files, effort, self.reader.grain());
        let has_problems = self.has_problems(id, &inputs.problems);
        let likeness = self.likeness.as_ref().filter(|likeness| likeness.may_share(id, has_problems));
        let likeness = likeness.filter(|_| effort == Effort::Check);
        let portable = likeness.and_then(|likeness| likeness.platforms.portable(package, &inputs.files));
        let sharing = match &portable {
            Some(portable) => Sharing::Reuse(portable),
            None if likeness.is_some() => Sharing::Learn,
            None => Sharing::None,
        };
        let focus = engine.sources.focus();
        let depth = |file: &ParsedFile| match focus {
            Some((path, _)) if *path != file.path => Depth::Declarations,
            _ => depth(file),
        };
        let plan = Plan { depth: &depth, sharing };
        let mut check = PackageCheck::declare(&engine.world, engine.package_id(id), inputs.files, plan);
        if let Some(&(_, span)) = focus {
            check.keep_bodies_at(span);
        }
        self.variants.declared(id, check.has_errors());
        if let Some(verdicts) = verdicts.filter(|_| !check.has_errors() && key.is_some() && !has_problems) {
            verdicts.declared(id);
        }
        let batches = check.batches(BATCH).into_iter().map(|batch| (batch, Mutex::default())).collect();
        Ok(Some(Underway { id, key, check, problems: inputs.problems, batches }))
    }

    fn outcome(&self, Underway { id, key, check, problems, batches }: Underway) -> Outcome {
        let (engine, package) = (self.engine, self.engine.graph.package(id));
        let (mut findings, mut reading) = (Vec::with_capacity(batches.len()), Reading::default());
        let mut is_whole = true;
        for (_, result) in batches {
            let result = result.into_inner().unwrap_or_else(PoisonError::into_inner);
            is_whole &= result.is_some();
            if let Some((found, read)) = result {
                findings.push(found);
                reading.append(read);
            }
        }
        let build = Build { complete: package.is_complete, links: package.variant == Variant::Plain };
        let mut report = check.finish(&engine.world, findings, build);

        let mut locator = Locator::new(engine, &report.files);
        let mut diagnostics = locator.diagnostics(&report.diagnostics, package);
        if !diagnostics.is_empty() && engine.graph.is_root(id) {
            locator.add_remedies(&mut diagnostics, package);
        }
        diagnostics.extend(self.problems(id, &problems, &diagnostics));
        if diagnostics.is_empty() {
            let wrong = variants::wrong_test_functions(engine, id);
            diagnostics.extend(wrong.map(|problem| locator.problem(&problem, Some(package))));
        }
        let echoes = locator.diagnostics(&report.echoes, package);
        let is_valid = is_whole && diagnostics.is_empty() && echoes.is_empty();

        let follow_on = locator.diagnostics(report.follow_on.as_slice(), package).pop();
        // Only the linker misses `main`, so rules have all that they need.
        let compiles = is_whole && echoes.is_empty() && diagnostics.iter().all(|error| error.code == Code::MissingMain);
        let read = |facts| self.reader.package(id, Reading { facts: Some(facts), ..reading }, compiles);
        let mut reading = report.facts.take().map(read);
        let found: Found = reading.as_mut().map(|reading| std::mem::take(&mut reading.found)).unwrap_or_default();
        diagnostics.extend(found.findings.iter().filter_map(|finding| locator.finding(finding, package)));
        if let (Some(verdicts), Some(key), true) = (&self.verdicts, key, is_valid && follow_on.is_none()) {
            let found = self.memory(id).map(|memory| (memory, &found));
            verdicts.remember(id, &key, &report, self.variants.affects_copies(id), found);
        }
        if let (Some(likeness), Some(portable), true) = (&self.likeness, report.portable, is_whole) {
            likeness.platforms.learn(package, portable);
        }
        Outcome { diagnostics, echoes, follow_on, faults: found.faults, remembered: false, reading }
    }

    fn has_problems(&self, id: PackageId, from_cgo: &[Problem]) -> bool {
        !(self.engine.graph.package(id).problems.is_empty() && from_cgo.is_empty())
    }

    /// What the loader and cgo have against a package. Where the parser has `found` fault with the
    /// same file, its words are better than those of the go command.
    fn problems(&self, id: PackageId, from_cgo: &[Problem], found: &[Diagnostic]) -> Vec<Diagnostic> {
        let (graph, mut locator) = (&self.engine.graph, Locator::new(self.engine, &[]));
        let package = graph.package(id);
        let is_covered = |problem: &Problem| {
            let mut located =
                found.iter().filter(|error| error.code == Code::Syntax).filter_map(|error| error.location.as_ref());
            matches!(problem.kind, ProblemKind::HeaderSyntax | ProblemKind::Cgo)
                && located.any(|location| problem.file.as_deref() == Some(&*location.file.path))
        };
        let problems = package.problems.iter().filter(|_| !graph.is_trusted(id)).chain(from_cgo);
        // Unlike go build, go vet takes a directory that has only tests.
        let is_vetted = |problem: &Problem| problem.kind == ProblemKind::OnlyTests && self.options.analysis.is_some();
        problems
            .filter(|problem| !is_covered(problem) && !is_vetted(problem) && !self.engine.only_warns_of(problem))
            .map(|problem| locator.problem(problem, Some(package)))
            .collect()
    }

    fn conclude(&self, id: PackageId, outcome: Result<Outcome, Error>) {
        if self.engine.graph.originals(id).is_some() {
            self.outcomes_of_copies.lock().unwrap_or_else(PoisonError::into_inner).push((id, outcome.map(Box::new)));
        } else if self.outcomes[id.index()].set(outcome.map(Box::new)).is_ok()
            && let Some(progress) = &self.options.progress
        {
            progress(self.done.fetch_add(1, Ordering::Relaxed) + 1, self.engine.graph.dependency_order().len());
        }
    }
}
