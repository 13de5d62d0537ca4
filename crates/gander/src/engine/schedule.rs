//! Runs the phases of each package's check as tasks. What a phase does is up to [`Phases`].
//!
//! A package can start as soon as its imports are *declared*; their function bodies are separate
//! tasks that nobody waits for. A thread takes the newest task first, so it finishes a package, and
//! frees its files, before it starts another. That one is always the head of the longest chain of
//! work left, so that the short chains remain to keep the other threads busy.

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use gander_modules::{Graph, PackageId};
use rayon::Scope;

/// The work on one package.
pub(super) trait Phases: Sync {
    /// A package that is declared and not finished.
    type Underway: Send + Sync;

    /// The packages that must be declared before it.
    fn prerequisites(&self, id: PackageId) -> impl Iterator<Item = PackageId>;
    /// Unless that is all there is to do, also says how many batches of bodies follow.
    fn declare(&self, id: PackageId) -> Option<(Self::Underway, usize)>;
    fn check_batch(&self, package: &Self::Underway, batch: usize);
    fn finish(&self, package: Self::Underway);
}

#[derive(Default)]
struct Task {
    /// How many packages must still be declared first.
    waiting: AtomicUsize,
    dependents: Vec<PackageId>,
    /// The bytes of source in it and in the heaviest chain of packages that wait for it.
    weight: u64,
}

struct Schedule<'a, P> {
    phases: &'a P,
    /// By package id.
    tasks: Vec<Task>,
    /// Packages that could start, by weight. The pool has been given a job for each.
    ready: Mutex<BinaryHeap<(u64, PackageId)>>,
}

/// Takes every package in the graph's order of dependencies through its phases.
pub(super) fn run(graph: &Graph, phases: &impl Phases) {
    let schedule = &Schedule { phases, tasks: link(graph, phases), ready: Mutex::default() };
    let is_ready = |id: &&PackageId| schedule.tasks[id.index()].waiting.load(Ordering::Relaxed) == 0;
    let ready: Vec<_> = graph.dependency_order().iter().filter(is_ready).collect();
    rayon::scope(|scope| ready.into_iter().for_each(|&id| schedule.enqueue(scope, id)));
}

fn link(graph: &Graph, phases: &impl Phases) -> Vec<Task> {
    let mut tasks: Vec<Task> = std::iter::repeat_with(Task::default).take(graph.package_count()).collect();
    let mut scheduled = vec![false; tasks.len()];
    graph.dependency_order().iter().for_each(|id| scheduled[id.index()] = true);
    for &id in graph.dependency_order() {
        for needed in phases.prerequisites(id).filter(|needed| scheduled.get(needed.index()) == Some(&true)) {
            tasks[needed.index()].dependents.push(id);
            *tasks[id.index()].waiting.get_mut() += 1;
        }
    }
    for &id in graph.dependency_order().iter().rev() {
        let heaviest = tasks[id.index()].dependents.iter().map(|dependent| tasks[dependent.index()].weight).max();
        tasks[id.index()].weight =
            heaviest.unwrap_or(0) + graph.package(id).files.iter().map(|file| file.size).sum::<u64>();
    }
    tasks
}

impl<P: Phases> Schedule<'_, P> {
    fn enqueue<'s>(&'s self, scope: &Scope<'s>, id: PackageId) {
        let ready = || self.ready.lock().unwrap_or_else(PoisonError::into_inner);
        ready().push((self.tasks[id.index()].weight, id));
        scope.spawn(move |scope| {
            let heaviest = ready().pop();
            if let Some((_, id)) = heaviest {
                self.start(scope, id);
            }
        });
    }

    fn start<'s>(&'s self, scope: &Scope<'s>, id: PackageId) {
        let declared = self.phases.declare(id);
        for &dependent in &self.tasks[id.index()].dependents {
            if self.tasks[dependent.index()].waiting.fetch_sub(1, Ordering::AcqRel) == 1 {
                self.enqueue(scope, dependent);
            }
        }
        let Some((package, batches)) = declared else { return };
        let package = Arc::new(package);
        for batch in (0..batches).rev() {
            let package = package.clone();
            scope.spawn(move |_| {
                self.phases.check_batch(&package, batch);
                self.finish_if_last(package);
            });
        }
        self.finish_if_last(package);
    }

    fn finish_if_last(&self, package: Arc<P::Underway>) {
        if let Some(package) = Arc::into_inner(package) {
            self.phases.finish(package);
        }
    }
}
