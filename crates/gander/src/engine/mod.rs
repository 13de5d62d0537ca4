//! Checks a loaded graph of packages on all cores.
//!
//! - `sources` reads and parses files for the type checker.
//! - `texts` keeps them from one engine to the next, with an editor's buffers.
//! - `schedule` starts each package once its imports are declared.
//! - `run` says what is done with a package in each phase.
//! - `reader` takes the typed files of recorded packages.
//! - `variants` spares the copies that tests make of packages from being checked twice.
//! - `platforms` does the same for code that is alike on several platforms.
//! - `verdicts` remembers which packages were free of errors.
//! - `locate` turns the checker's offsets into paths, lines and columns, and `cgo` leads them back to the source.

mod cgo;
mod edited;
mod locate;
mod platforms;
mod reader;
mod run;
mod schedule;
mod sources;
mod texts;
mod variants;
mod verdicts;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use gander_modules::{Config, Error, Graph, PackageId, Problem, ProblemKind, Variant};
use gander_types::{Architecture, World};
pub(crate) use locate::shorten;
pub(crate) use platforms::Platforms;
pub(crate) use reader::{Grain, Keep, Memory, Reader, Reading, SourceDigests};
use rustc_hash::FxHashSet;
use sources::Sources;
pub(crate) use texts::{Buffers, Texts};
pub(crate) use variants::is_test;

use crate::analysis::Finding;
use crate::diagnostic::sort_and_dedup;
use crate::{Diagnostic, Options, Severity, Verdict};

pub(crate) struct Engine {
    pub graph: Arc<Graph>,
    pub world: World,
    pub sources: Arc<Sources>,
    chooser: OnceLock<crate::imports::Chooser>,
    /// Whether any package so far has an error in its declarations.
    broken_declarations: AtomicBool,
}

/// How much work goes into a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// Look for no errors in its code, and resolve each declaration only if something needs it.
    Trust,
    /// Find its errors.
    Check,
    /// Find its errors, and keep the facts about its files.
    Record,
}

impl Engine {
    pub fn load(config: &Config, patterns: &[impl AsRef<str>]) -> Result<Engine, Error> {
        Ok(Engine::new(Arc::new(gander_modules::load(config, patterns)?), config.lang, None))
    }

    /// With a `parsed` cache, files are kept for other engines, and taken from them if they are unchanged.
    pub fn new(graph: Arc<Graph>, lang: Option<u32>, parsed: Option<Texts>) -> Engine {
        Engine::of(Sources::new(graph, lang, parsed, None))
    }

    /// For one of several `platforms`.
    pub fn among(platforms: Arc<Platforms>, graph: Arc<Graph>, lang: Option<u32>, parsed: Texts) -> Engine {
        Engine::of(Sources::new(graph, lang, Some(parsed), Some(platforms)))
    }

    fn of(sources: Sources) -> Engine {
        let (graph, sources) = (sources.graph.clone(), Arc::new(sources));
        let world = World::new(Architecture::named(&graph.target().goarch), sources.release, sources.clone());
        Engine { graph, world, sources, chooser: OnceLock::new(), broken_declarations: AtomicBool::new(false) }
    }

    /// A plan with one effort for the packages that the patterns name, and another for their dependencies.
    pub fn for_matched(&self, matched: Effort, others: Effort) -> impl Fn(PackageId) -> Effort + Sync + use<> {
        let graph = self.graph.clone();
        move |id| if graph.is_root(id) { matched } else { others }
    }

    /// Can be called once. Returns what `reader` made of each recorded package, after those that it imports.
    pub fn run(
        &self,
        plan: &(dyn Fn(PackageId) -> Effort + Sync),
        reader: &dyn Reader,
        options: &Options,
    ) -> Result<(Verdict, Vec<(PackageId, Reading)>), Error> {
        let graph = &self.graph;
        let mut locator = locate::Locator::new(self, &[]);
        let diagnostics = graph.problems().iter().map(|problem| locator.problem(problem, None)).collect();
        let packages =
            graph.packages_to_check().iter().filter(|&&id| graph.package(id).variant == Variant::Plain).count();
        let mut verdict = Verdict { diagnostics, packages, warnings: graph.warnings().to_vec(), ..Verdict::default() };
        let problems = graph.roots().iter().flat_map(|&id| &graph.package(id).problems);
        verdict
            .warnings
            .extend(problems.filter(|problem| self.only_warns_of(problem)).map(|problem| problem.message.clone()));
        let (mut recorded, mut echoes, mut follow_on) = (Vec::new(), Vec::new(), None);
        for (id, outcome) in run::all(self, plan, reader, options)? {
            verdict.diagnostics.extend(outcome.diagnostics);
            verdict.faults.extend(outcome.faults);
            verdict.remembered += usize::from(outcome.remembered);
            recorded.extend(outcome.reading.map(|reading| (id, reading)));
            echoes.extend(outcome.echoes);
            follow_on = follow_on.or(outcome.follow_on);
        }
        // Its cause can be missing for a good reason only if some code was left out on purpose.
        let is_left_out =
            |&id: &PackageId| plan(id) == Effort::Trust || graph.package(id).uses_cgo && !self.sources.runs_cgo(id);
        echoes.extend(follow_on.filter(|_| echoes.is_empty() && !graph.packages_to_check().iter().any(is_left_out)));
        let has_errors = |verdict: &Verdict| verdict.diagnostics.iter().any(|it| it.severity == Severity::Error);
        if !has_errors(&verdict) && verdict.faults.is_empty() {
            verdict.diagnostics.extend(echoes);
        }
        if has_errors(&verdict) && graph.toolchain().is_newer_than_known() {
            let version = graph.toolchain().version();
            verdict
                .warnings
                .push(format!("Go {version} is newer than this gander, which may not know all of its language"));
        }
        // A file that is in several variants of a package has its errors found in each.
        sort_and_dedup(&mut verdict.diagnostics);
        Ok((verdict, recorded))
    }

    /// Without tests, a package that has nothing else is empty, and not wrong.
    fn only_warns_of(&self, problem: &Problem) -> bool {
        problem.kind == ProblemKind::OnlyTests && !self.graph.has_tests()
    }

    /// Whether the types of a package that is being checked could have holes, through no error of its own.
    pub fn has_broken_declarations(&self) -> bool {
        self.broken_declarations.load(Ordering::Relaxed)
    }

    /// Gives findings in a package their lines and columns, and sorts them.
    pub fn locate(&self, id: PackageId, findings: &[Finding]) -> Vec<Diagnostic> {
        let (mut locator, package) = (locate::Locator::new(self, &[]), self.graph.package(id));
        // A finding in cgo's output is led back to the user's file by the line directives there.
        let elsewhere =
            findings.iter().map(|finding| &finding.spot.path).filter(|path| path.parent() != Some(&package.dir));
        for path in FxHashSet::from_iter(elsewhere) {
            self.sources.outline(id, path).iter().for_each(|file| locator.adopt(file));
        }
        let mut diagnostics = findings.iter().filter_map(|finding| locator.finding(finding, package)).collect();
        sort_and_dedup(&mut diagnostics);
        diagnostics
    }

    /// The inverse of [`Self::package_id`]. The universe and `unsafe` are in no graph.
    pub fn unit_id(&self, id: gander_types::WorldPackageId) -> Option<PackageId> {
        self.world.package(id).key.map(|key| PackageId::from_index(key as usize))
    }

    /// The type checker's name for a package of the graph.
    pub fn package_id(&self, id: PackageId) -> gander_types::WorldPackageId {
        self.world.package_for(id.index() as u32)
    }
}
