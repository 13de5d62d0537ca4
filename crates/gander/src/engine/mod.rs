//! Checks a loaded graph of packages on all cores.
//!
//! - `sources` reads and parses files for the type checker.
//! - `texts` keeps them from one engine to the next, with an editor's buffers.
//! - `schedule` starts each package once its imports are declared.
//! - `variants` spares the copies that tests make of packages from being checked twice.
//! - `platforms` does the same for code that is alike on several platforms.
//! - `verdicts` remembers which packages were free of errors.
//! - `locate` turns the checker's offsets into paths, lines and columns, and `cgo` leads them back to the source.

mod cgo;
mod locate;
mod platforms;
mod schedule;
mod sources;
mod standard_api;
mod texts;
mod variants;
mod verdicts;

use std::sync::{Arc, OnceLock};

use gander_modules::{Config, Error, Graph, PackageId, Problem, ProblemKind, Variant};
use gander_types::facts::PackageFacts;
use gander_types::{FileId, ParsedFile, Target, World};
pub(crate) use locate::shorten;
pub(crate) use platforms::Platforms;
use sources::Sources;
pub(crate) use texts::{Buffers, Texts};

use crate::{Diagnostic, Options, Verdict};

pub(crate) struct Engine {
    pub graph: Arc<Graph>,
    pub world: World,
    pub sources: Arc<Sources>,
    standard_api: OnceLock<standard_api::StandardApi>,
}

/// How much work goes into a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Look for no errors in its code, and resolve each declaration only if something needs it.
    Trust,
    /// Find its errors.
    Check,
    /// Find its errors, and keep the facts about its files.
    Record,
}

pub(crate) struct Recorded {
    pub id: PackageId,
    pub files: Vec<(FileId, Arc<ParsedFile>)>,
    pub facts: PackageFacts,
}

impl Recorded {
    /// Frees the trees that nobody else keeps. Their memory then takes the facts of the next package.
    fn new(id: PackageId, mut files: Vec<(FileId, Arc<ParsedFile>)>, facts: PackageFacts) -> Self {
        files.iter_mut().filter_map(|(_, file)| Arc::get_mut(file)).for_each(|file| file.syntax = Default::default());
        Recorded { id, files, facts }
    }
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
        let world = World::new(Target::for_arch(&graph.target().goarch), sources.release, sources.clone());
        Engine { graph, world, sources, standard_api: OnceLock::new() }
    }

    /// Can be called once. The recorded packages come each after those that it imports.
    pub fn run(
        &self,
        plan: &(dyn Fn(PackageId) -> Effort + Sync),
        options: &Options,
    ) -> Result<(Verdict, Vec<Recorded>), Error> {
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
        let (mut recorded, mut echoes) = (Vec::new(), Vec::new());
        for outcome in schedule::run(self, plan, options) {
            let outcome = outcome?;
            verdict.diagnostics.extend(outcome.diagnostics);
            verdict.faults.extend(outcome.fault);
            verdict.remembered += usize::from(outcome.remembered);
            recorded.extend(outcome.recorded);
            echoes.extend(outcome.echoes);
        }
        if verdict.diagnostics.is_empty() && verdict.faults.is_empty() {
            verdict.diagnostics = echoes;
        }
        if !verdict.diagnostics.is_empty() && graph.toolchain().is_newer_than_known() {
            let version = graph.toolchain().version();
            verdict
                .warnings
                .push(format!("Go {version} is newer than this gander, which may not know all of its language"));
        }
        sort_and_dedup(&mut verdict.diagnostics);
        Ok((verdict, recorded))
    }

    /// Without tests, a package that has nothing else is empty, and not wrong.
    fn only_warns_of(&self, problem: &Problem) -> bool {
        problem.kind == ProblemKind::OnlyTests && !self.graph.has_tests()
    }

    /// The type checker's name for a package of the graph.
    pub fn package_id(&self, id: PackageId) -> gander_types::PackageId {
        self.world.package_for(id.index() as u32)
    }
}

/// A file that is in several variants of a package has its errors found in each.
fn sort_and_dedup(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by_cached_key(Diagnostic::place);
    let mut seen = rustc_hash::FxHashSet::default();
    diagnostics.retain(|error| seen.insert((error.place(), error.to_string())));
}
