//! Checking for several platforms in one run.
//!
//! Directories are listed and files are parsed once. Each platform then has types of its own, but checks only the
//! functions and variables that could be different from those of an earlier one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use gander_modules::{Config, Error, Graph, Reason, Request, Target, Toolchain, Variant};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{overall, verdict_of};
use crate::diagnostic::Identity;
use crate::engine::{Engine, Platforms, Texts};
use crate::{Options, Verdict};

/// The platforms to check for. It parses from `all`, `first-class` or `linux/amd64,windows/arm64`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Targets {
    /// The ports of `go tool dist list`.
    All,
    /// The ports that the Go project must keep working.
    FirstClass,
    These(Vec<Target>),
}

impl FromStr for Targets {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let target = |pair: &str| match pair.trim().split_once('/') {
            Some((goos, goarch)) => Ok(Target { goos: goos.into(), goarch: goarch.into() }),
            None => Err(format!("{pair:?} is no platform; write all, first-class, or pairs such as linux/amd64")),
        };
        Ok(match text {
            "all" => Targets::All,
            "first-class" => Targets::FirstClass,
            _ => Targets::These(text.split(',').map(target).collect::<Result<_, _>>()?),
        })
    }
}

impl Targets {
    fn among(&self, toolchain: &Toolchain) -> Result<BTreeSet<Target>, Error> {
        let ports = toolchain.ports().filter(|port| port.is_first_class || *self != Targets::FirstClass);
        let mut known: BTreeSet<_> = ports.map(|port| port.target.clone()).collect();
        if let Targets::These(targets) = self {
            if let Some(unknown) = targets.iter().find(|target| !known.contains(target) && !known.is_empty()) {
                return Err(Error::unknown_target(unknown));
            }
            known = targets.iter().cloned().collect();
        }
        if known.is_empty() { Err(Error::no_toolchain("listing its platforms")) } else { Ok(known) }
    }
}

/// The verdicts of the platforms so far.
#[derive(Default)]
struct Merger {
    whole: Verdict,
    /// Where each error is in `whole`.
    positions: FxHashMap<Identity, usize>,
    /// For each file of the matched packages, how many platforms have it.
    files: FxHashMap<Arc<Path>, usize>,
    packages: BTreeSet<Arc<str>>,
    /// Each warning, with the platforms that have it.
    warnings: BTreeMap<String, Vec<Target>>,
    checked: usize,
}

/// One request, loaded for each platform.
pub(crate) struct PerTarget {
    /// Of the platforms on which it matches a package.
    pub graphs: Vec<Arc<Graph>>,
    unmatched: Vec<(Target, Error)>,
    host: Option<Arc<Graph>>,
}

impl PerTarget {
    pub fn load(request: &Request, targets: &Targets) -> Result<Self, Error> {
        let toolchain = request.toolchain()?;
        let load = |target: &Target| request.load_for(target).map(Arc::new);
        let (targets, host) = (targets.among(&toolchain)?, load(toolchain.host()));
        let (mut graphs, mut unmatched) = (Vec::new(), Vec::new());
        for target in targets {
            match if target == *toolchain.host() { host.clone() } else { load(&target) } {
                Ok(graph) => graphs.push(graph),
                Err(error) if error.is_empty_match() => unmatched.push((target, error)),
                Err(error) => return Err(error),
            }
        }
        if graphs.is_empty() {
            Err(unmatched.swap_remove(0).1)
        } else {
            Ok(Self { graphs, unmatched, host: host.ok() })
        }
    }

    pub fn check(self, config: &Config, options: &Options) -> Result<Verdict, Error> {
        let mut merger = Merger::default();
        self.unmatched.iter().for_each(|(target, error)| merger.warn(target, format!("nothing was checked: {error}")));
        for (graph, verdict) in self.graphs.iter().zip(verdicts(&self.graphs, config, options)) {
            let mut verdict = verdict?;
            verdict.warnings.extend(cgo_left_out(graph, self.host.as_deref()));
            merger.add(graph.target(), graph, verdict);
        }
        Ok(merger.finish(self.graphs.len() + self.unmatched.len()))
    }
}

/// The first platform goes alone, so that the others can learn from it. What is left for each of those is mostly
/// declarations, which wait for each other, so a few go at once.
fn verdicts(graphs: &[Arc<Graph>], config: &Config, options: &Options) -> Vec<Result<Verdict, Error>> {
    const MAX_AT_ONCE: usize = 4;
    let (platforms, texts) = (Arc::new(Platforms::new(graphs.to_vec())), Texts::default());
    let options = Options { progress: options.progress.clone().map(|each| overall(each, graphs)), ..options.clone() };
    let verdicts: Vec<_> = graphs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let check_next = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let engine = Engine::among(platforms.clone(), graphs.get(index)?.clone(), config.lang, texts.clone());
        verdicts[index].set(verdict_of(engine, &options)).ok()
    };
    check_next();
    // A thread of the pool that waited for others might be the only one there is.
    let helpers =
        if rayon::current_thread_index().is_some() { 0 } else { rayon::current_num_threads().min(MAX_AT_ONCE) - 1 };
    std::thread::scope(|threads| {
        let check_all = || while check_next().is_some() {};
        (0..helpers).for_each(|_| _ = threads.spawn(check_all));
        check_all();
    });
    verdicts.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Names the matched packages that have files for cgo, if that is off. A wildcard passes over those
/// that have no others, so they are looked for on the `host`.
fn cgo_left_out(graph: &Graph, host: Option<&Graph>) -> Option<String> {
    let plain = |graph: &Graph| {
        graph.roots().iter().copied().filter(|&id| graph.package(id).variant == Variant::Plain).collect::<Vec<_>>()
    };
    let partly =
        plain(graph).into_iter().filter(|&id| graph.left_out(id).iter().any(|file| file.reason == Reason::NeedsCgo));
    let mut paths: BTreeSet<&str> = partly.map(|id| graph.import_path(id)).collect();
    if let Some(host) = host.filter(|_| !graph.is_cgo_enabled()) {
        let is_matched = |path: &&str| graph.roots().iter().any(|&id| graph.import_path(id) == *path);
        let with_cgo = plain(host).into_iter().filter(|&id| host.package(id).uses_cgo);
        paths.extend(with_cgo.map(|id| host.import_path(id)).filter(|path| !is_matched(path)));
    }
    (!paths.is_empty())
        .then(|| format!("cgo is off, so files of {} were not checked", Vec::from_iter(paths).join(", ")))
}

impl Merger {
    fn add(&mut self, target: &Target, graph: &Graph, verdict: Verdict) {
        for diagnostic in verdict.diagnostics {
            let key = diagnostic.identity();
            let position = *self.positions.entry(key).or_insert(self.whole.diagnostics.len());
            if position == self.whole.diagnostics.len() {
                self.whole.diagnostics.push(diagnostic);
            }
            self.whole.diagnostics[position].platforms.push(target.clone());
        }
        verdict.warnings.into_iter().for_each(|warning| self.warn(target, warning));
        self.whole.faults.extend(verdict.faults);
        let files: FxHashSet<_> =
            graph.roots().iter().flat_map(|&id| &*graph.package(id).files).map(|it| &it.path).collect();
        files.into_iter().for_each(|path| *self.files.entry(path.clone()).or_default() += 1);
        let packages = graph.packages_to_check().iter().map(|&id| graph.package(id));
        self.packages.extend(
            packages.filter(|package| package.variant == Variant::Plain).map(|package| package.import_path.clone()),
        );
        self.whole.remembered =
            if self.checked == 0 { verdict.remembered } else { verdict.remembered.min(self.whole.remembered) };
        self.checked += 1;
    }

    fn warn(&mut self, target: &Target, warning: String) {
        self.warnings.entry(warning).or_default().push(target.clone());
    }

    fn finish(self, platforms: usize) -> Verdict {
        let mut verdict = Verdict { packages: self.packages.len(), ..self.whole };
        // A function that only Windows calls is not unused, so such a finding must hold wherever its file is built.
        verdict.diagnostics.retain(|finding| {
            let built_on = finding.location.as_ref().and_then(|at| self.files.get(&at.file.path));
            !finding.rule.is_some_and(|rule| rule.needs_whole_packages()) || built_on <= Some(&finding.platforms.len())
        });
        verdict.diagnostics.sort_by_cached_key(crate::Diagnostic::place);
        let everywhere = verdict.diagnostics.iter_mut().filter(|diagnostic| diagnostic.platforms.len() == platforms);
        everywhere.for_each(|diagnostic| diagnostic.platforms.clear());
        for (warning, targets) in self.warnings {
            let names: Vec<_> = targets.iter().map(Target::to_string).collect();
            verdict.warnings.push(if targets.len() == platforms {
                warning
            } else {
                format!("on {}: {warning}", names.join(", "))
            });
        }
        verdict
    }
}
