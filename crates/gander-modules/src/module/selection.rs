//! Minimal version selection, over a pruned module graph.
//!
//! See <https://go.dev/ref/mod#minimal-version-selection> and <https://go.dev/ref/mod#graph-pruning>.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dependency::Summary;
use super::{DEFAULT_GO, Failure, ModuleVersion, Modules};
use crate::GoVersion;
use crate::version::Semver;

/// From this release on, go.mod lists every module that its packages need.
pub(super) const PRUNING_GO: u32 = 17;

#[derive(Default)]
pub(super) struct BuildList {
    /// The highest version that anything requires, by path.
    pub versions: FxHashMap<String, String>,
    /// The modules whose requirements are part of the graph.
    pub expanded: FxHashMap<ModuleVersion, Arc<Summary>>,
}

/// How far the requirements of a module are followed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    /// They count, but theirs do not, unless the module predates pruning.
    Pruned,
    /// They are treated like the requirements of a main module.
    Root,
    /// All the way.
    Unpruned,
}

type Visit = (ModuleVersion, Reach);

impl Modules<'_> {
    /// Whether go selects versions whatever is imported.
    pub(super) fn selects_eagerly(&self) -> bool {
        self.vendor.is_none() && self.main.only_file().is_some() && !self.main.go.is_at_least(PRUNING_GO)
    }

    /// Selects versions on all cores where that is sure or likely to be needed. Later on it would
    /// happen under a lock, and so on one thread.
    pub(super) fn prefetch_selection(&self) {
        if self.selects_eagerly() || self.is_workspace() && self.vendor.is_none() {
            _ = self.selection.set(Search::new(self, true).run());
        }
    }

    pub(super) fn selection(&self) -> Result<&BuildList, Failure> {
        self.needs_selection.store(true, Ordering::Relaxed);
        self.selection.get_or_init(|| Search::new(self, false).run()).as_ref().map_err(Failure::clone)
    }

    /// The selection, if anything has asked for it.
    pub(super) fn consulted_selection(&self) -> Option<&BuildList> {
        self.selection.get().filter(|_| self.needs_selection.load(Ordering::Relaxed))?.as_ref().ok()
    }
}

struct Search<'a> {
    modules: &'a Modules<'a>,
    is_parallel: bool,
    visited: FxHashSet<Visit>,
    selection: BuildList,
}

impl<'a> Search<'a> {
    fn new(modules: &'a Modules<'a>, is_parallel: bool) -> Self {
        Self { modules, is_parallel, visited: FxHashSet::default(), selection: BuildList::default() }
    }

    fn run(mut self) -> Result<BuildList, Failure> {
        let mut roots: Vec<_> = self.modules.main_modules().map(|module| module.id()).collect();
        let mut added = roots.clone();
        while !added.is_empty() {
            self.expand(added.into_iter().map(|module| (module, Reach::Root)).collect())?;
            added = if self.modules.is_workspace() { self.raised_requirements(&roots) } else { Vec::new() };
            roots.extend(added.iter().cloned());
        }
        Ok(self.selection)
    }

    /// Where a workspace raises what one of its roots requires, the root's go.mod no longer
    /// vouches for that module's dependencies, so the raised version becomes a root too.
    fn raised_requirements(&self, roots: &[ModuleVersion]) -> Vec<ModuleVersion> {
        let raised = |module: &ModuleVersion| {
            let version = self.selection.versions.get(&module.path).filter(|&version| *version != module.version)?;
            self.modules.main.member(&module.path).is_none().then(|| ModuleVersion::new(&module.path, version))
        };
        let mut found = Vec::new();
        for root in roots {
            match raised(root) {
                Some(newer) => found.push(newer),
                None => found.extend(self.selection.expanded[root].require.iter().filter_map(raised)),
            }
        }
        found.retain(|module| !self.visited.contains(&(module.clone(), Reach::Root)));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Adds the modules of `level` and what they lead to, breadth first.
    fn expand(&mut self, mut level: Vec<Visit>) -> Result<(), Failure> {
        self.visited.extend(level.iter().cloned());
        while !level.is_empty() {
            let read = |(module, _): &Visit| self.modules.summary(module);
            let summaries: Vec<_> =
                if self.is_parallel { level.par_iter().map(read).collect() } else { level.iter().map(read).collect() };
            let mut next = Vec::new();
            for ((module, reach), summary) in level.into_iter().zip(summaries) {
                let summary = summary?;
                if let Some(reach) = onward(reach, summary.go) {
                    let visits = summary.require.iter().map(|required| (required.clone(), reach));
                    next.extend(
                        visits.filter(|visit| !self.visited.contains(visit) && self.visited.insert(visit.clone())),
                    );
                }
                summary.require.iter().for_each(|required| self.require(required));
                self.selection.expanded.insert(module, summary);
            }
            level = next;
        }
        Ok(())
    }

    fn require(&mut self, module: &ModuleVersion) {
        match self.selection.versions.get_mut(&module.path) {
            Some(version) if Semver::compare(&module.version, version).is_gt() => version.clone_from(&module.version),
            Some(_) => {}
            None => _ = self.selection.versions.insert(module.path.clone(), module.version.clone()),
        }
    }
}

/// How the requirements of a module are visited, if they are, given its `go` line.
fn onward(reach: Reach, go: Option<GoVersion>) -> Option<Reach> {
    match reach {
        _ if !go.unwrap_or(DEFAULT_GO).is_at_least(PRUNING_GO) => Some(Reach::Unpruned),
        Reach::Unpruned => Some(Reach::Unpruned),
        Reach::Root => Some(Reach::Pruned),
        Reach::Pruned => None,
    }
}
