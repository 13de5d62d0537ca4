//! Checking all that a command line selects, which may be in several modules, for one verdict.
//!
//! Each module has its own build list and so its own types. What they have in common is done once all the same:
//! they share the listings of directories, parsed files, and through the cache the verdicts on dependencies.

use std::path::Path;
use std::sync::Arc;

use gander_modules::{Config, Error, Graph, Loads, Request, Variant, load_selected};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{overall, verdict_of};
use crate::diagnostic::sort_and_dedup;
use crate::engine::{Engine, Texts};
use crate::targets::PerTarget;
use crate::{Cache, Options, Verdict};

enum Loaded {
    Once(Arc<Graph>),
    PerTarget(PerTarget),
}

impl Loaded {
    fn graphs(&self) -> &[Arc<Graph>] {
        match self {
            Loaded::Once(graph) => std::slice::from_ref(graph),
            Loaded::PerTarget(loads) => &loads.graphs,
        }
    }

    /// The directory of each package that is to be checked.
    fn directories(&self) -> FxHashSet<Arc<Path>> {
        let packages =
            self.graphs().iter().flat_map(|graph| graph.packages_to_check().iter().map(|&id| graph.package(id)));
        packages.filter(|package| package.variant == Variant::Plain).map(|package| package.dir.clone()).collect()
    }

    fn check(self, config: &Config, texts: Option<Texts>, options: &Options) -> Result<Verdict, Error> {
        match self {
            Loaded::Once(graph) => verdict_of(Engine::new(graph, config.lang, texts), options),
            Loaded::PerTarget(loads) => loads.check(config, options),
        }
    }
}

pub(crate) fn check(config: &Config, patterns: &[impl AsRef<str>], options: &Options) -> Result<Verdict, Error> {
    let load = |request: &Request| match &options.targets {
        Some(targets) => PerTarget::load(request, targets).map(Loaded::PerTarget),
        None => request.load().map(|graph| Loaded::Once(Arc::new(graph))),
    };
    let Loads { mut loaded, unchecked, warnings } = load_selected(config, patterns, load)?;
    let mut whole = Verdict { unchecked, warnings, ..Verdict::default() };
    if loaded.len() == 1 && whole.unchecked.is_empty() {
        let (request, only) = loaded.remove(0);
        let verdict = only.check(config, None, options)?;
        (whole.packages, whole.remembered) = (verdict.packages, verdict.remembered);
        add(&mut whole, verdict, &request, config);
    } else {
        check_several(&mut whole, loaded, config, options);
    }
    Ok(whole)
}

fn check_several(whole: &mut Verdict, loaded: Vec<(Request, Loaded)>, config: &Config, options: &Options) {
    // For each directory, how many of the requests that are still to come need it.
    let mut users: FxHashMap<Arc<Path>, usize> = FxHashMap::default();
    loaded.iter().flat_map(|(_, each)| each.directories()).for_each(|dir| *users.entry(dir).or_default() += 1);
    let have_common_packages = users.values().any(|&count| count > 1);
    let graphs = loaded.iter().flat_map(|(_, each)| each.graphs());
    let options = Options {
        cache: options.cache.clone().or_else(|| have_common_packages.then(Cache::in_memory)),
        progress: options.progress.clone().map(|progress| overall(progress, graphs)),
        ..options.clone()
    };
    let (texts, mut checked) = (Texts::default(), 0);
    for (request, each) in loaded {
        let mut last_needed = each.directories();
        last_needed.retain(|dir| {
            *users.entry(dir.clone()).or_default() -= 1;
            users[dir] == 0
        });
        match each.check(config, Some(texts.not_keeping(last_needed)), &options) {
            Ok(mut verdict) => {
                checked += verdict.packages - verdict.remembered;
                let unplaced = verdict.diagnostics.iter_mut().filter(|diagnostic| diagnostic.location.is_none());
                unplaced.for_each(|diagnostic| diagnostic.message += &format!("\n\tin {}", request.name()));
                add(whole, verdict, &request, config);
            }
            Err(error) => whole.unchecked.push(request.unchecked(error)),
        }
    }
    (whole.packages, whole.remembered) = (users.len(), users.len().saturating_sub(checked));

    // A module that another one requires has its errors found from both.
    sort_and_dedup(&mut whole.diagnostics);
    let mut warnings = FxHashSet::default();
    whole.warnings.retain(|warning| warnings.insert(warning.clone()));
}

fn add(whole: &mut Verdict, mut verdict: Verdict, request: &Request, config: &Config) {
    // A named file may have led to a platform that the user did not ask for.
    if let Some(target) = request.config().target.as_ref().filter(|&target| config.target.as_ref() != Some(target)) {
        let unmarked = verdict.diagnostics.iter_mut().filter(|diagnostic| diagnostic.platforms.is_empty());
        unmarked.for_each(|diagnostic| diagnostic.platforms.push(target.clone()));
    }
    whole.diagnostics.append(&mut verdict.diagnostics);
    whole.faults.append(&mut verdict.faults);
    whole.warnings.append(&mut verdict.warnings);
}
