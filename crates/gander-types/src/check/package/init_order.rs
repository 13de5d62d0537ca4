//! The order in which package-level variables are initialized, and cycles that leave none.
//!
//! Spec: <https://go.dev/ref/spec#Package_initialization>

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use super::WholePackage;
use super::outline::{Declared, Outline};

use crate::facts::{Initializer, PackageFacts};
use crate::graph::Graph;
use crate::model::{Object, ObjectKind};

struct Dependencies<'a> {
    package: WholePackage<'a>,
    objects: &'a [Object],
    graph: Graph,
    components: Vec<u32>,
}

/// Reports cycles. While facts are recorded, also works out the order.
pub fn order(package: WholePackage) -> Option<PackageFacts> {
    let objects = &package.members().objects;
    let mut references = std::mem::take(&mut package.findings.borrow_mut().references);
    share_references(package.outline, &mut references);
    let graph = Graph::new(objects.len(), references.iter().copied());
    let values =
        || graph.nodes().filter(|&node| is_value(&objects[node as usize]) && !graph.successors(node).is_empty());
    let components = graph.components(values());
    let cyclic: Vec<u32> = values().filter(|&node| graph.is_on_cycle(node, &components)).collect();
    let dependencies = Dependencies { package, objects, graph, components };
    if !cyclic.is_empty() {
        dependencies.report_cycles(cyclic);
    }
    package.outline.files.iter().any(|file| file.recorded).then(|| PackageFacts {
        init_order: dependencies.initializers(&references),
        references: dependencies.graph.nodes().map(|node| dependencies.sorted_successors(node)).collect(),
    })
}

fn is_value(object: &Object) -> bool {
    matches!(object.kind, ObjectKind::Var | ObjectKind::Const)
}

/// In `var a, b = f()`, what `f()` refers to was noted for `a` alone, so `b` gets a copy. In a very long list that would
/// be too many copies, and `b` refers to `a` instead. That only adds a step to the report of a cycle.
fn share_references(outline: &Outline, references: &mut Vec<(u32, u32)>) {
    const MAX_COPIES: u32 = 100;
    let mut linked = FxHashSet::default();
    for position in 0..references.len() {
        let (from, to) = references[position];
        if let Declared::Var { first, count, .. } = outline.declarations[from as usize].syntax
            && (count <= MAX_COPIES || linked.insert(first))
        {
            let awaited = if count <= MAX_COPIES { to } else { first };
            references.extend((first + 1..first + count).map(|sibling| (sibling, awaited)));
        }
    }
}

impl Dependencies<'_> {
    fn sorted_successors(&self, node: u32) -> Vec<u32> {
        BTreeSet::from_iter(self.graph.successors(node).iter().copied()).into_iter().collect()
    }

    /// The next variable is always the first in the source that waits for nothing. Functions take no
    /// time, and those that call each other count as one.
    fn initializers(&self, references: &[(u32, u32)]) -> Vec<Initializer> {
        let component = |node: u32| self.components[node as usize];
        let edges =
            references.iter().map(|&(from, to)| (component(to), component(from))).filter(|(to, from)| to != from);
        let waiters = Graph::new(self.objects.len(), edges.clone());
        let mut waiting = vec![0u32; self.objects.len()];
        edges.for_each(|(_, from)| waiting[from as usize] += 1);

        let turn = |node: u32| Reverse((self.objects[node as usize].kind == ObjectKind::Var, node));
        let mut ready: BinaryHeap<_> = waiters.nodes().filter(|&node| waiting[node as usize] == 0).map(turn).collect();
        let mut order = Vec::new();
        while let Some(Reverse((_, node))) = ready.pop() {
            for &waiter in waiters.successors(node) {
                waiting[waiter as usize] -= 1;
                ready.extend((waiting[waiter as usize] == 0).then(|| turn(waiter)));
            }
            if let (file, Declared::Var { value: Some(value), first, count, .. }) =
                self.package.outline.declaration(node)
                && node == first
            {
                order.push(Initializer {
                    vars: (first..first + count).collect(),
                    file: file.id,
                    span: file.parsed.syntax.tree[value].span,
                });
            }
        }
        order
    }

    /// The variables and constants that `value` refers to, directly or through functions.
    fn awaited_values(&self, value: u32) -> Vec<u32> {
        let (mut seen, mut pending, mut values) = (FxHashSet::default(), vec![value], Vec::new());
        while let Some(node) = pending.pop() {
            for &next in self.graph.successors(node).iter().filter(|&&next| seen.insert(next)) {
                if is_value(&self.objects[next as usize]) { values.push(next) } else { pending.push(next) }
            }
        }
        values
    }

    /// Reports the same cycles as the compiler. When every value that is left waits for another, that takes the one which
    /// waits for the fewest, constants first, reports the cycle that it is on, and goes on.
    fn report_cycles(&self, mut pending: Vec<u32>) {
        // Only what a value on a cycle waits for has a bearing on that.
        let mut relevant = vec![false; self.objects.len()];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut relevant[node as usize], true) {
                pending.extend(self.graph.successors(node));
            }
        }
        let values =
            self.graph.nodes().filter(|&node| relevant[node as usize] && is_value(&self.objects[node as usize]));
        let edges: Vec<_> = values
            .clone()
            .flat_map(|value| self.awaited_values(value).into_iter().map(move |awaited| (awaited, value)))
            .collect();
        let waiters = Graph::new(self.objects.len(), edges.iter().copied());
        let mut waiting = vec![0u32; self.objects.len()];
        edges.iter().for_each(|&(_, value)| waiting[value as usize] += 1);

        let rank = |value: u32, waiting: &[u32]| {
            (self.objects[value as usize].kind == ObjectKind::Var, waiting[value as usize], value)
        };
        let mut queue: BTreeSet<_> = values.map(|value| rank(value, &waiting)).collect();
        while let Some((_, unmet, value)) = queue.pop_first() {
            if unmet > 0
                && let Some(cycle) = self.cycle_through(value)
            {
                self.report(&cycle);
            }
            for &waiter in waiters.successors(value) {
                if queue.remove(&rank(waiter, &waiting)) {
                    waiting[waiter as usize] -= 1;
                    queue.insert(rank(waiter, &waiting));
                }
            }
        }
    }

    /// The first way from `start` back to it, taking references in source order.
    fn cycle_through(&self, start: u32) -> Option<Vec<u32>> {
        let onward = |node| self.sorted_successors(node).into_iter();
        let (mut way, mut seen) = (vec![(start, onward(start))], FxHashSet::default());
        loop {
            match way.last_mut()?.1.find(|&next| self.components[next as usize] == self.components[start as usize]) {
                Some(next) if next == start => return Some(way.into_iter().map(|(node, _)| node).collect()),
                Some(next) if seen.insert(next) => way.push((next, onward(next))),
                Some(_) => {}
                None => _ = way.pop(),
            }
        }
    }

    fn report(&self, cycle: &[u32]) {
        let cx = self.package.reporter_for(cycle[0]);
        let object = |position: usize| &self.objects[cycle[position % cycle.len()] as usize];
        let at = |position| (object(position).place, object(position).name);
        if cycle.len() == 1 {
            report!(cx, at(0), InvalidInitCycle, "initialization cycle: {} refers to itself", object(0).name);
            return;
        }
        let mut error = error!(cx, at(0), InvalidInitCycle, "initialization cycle for {}", object(0).name);
        for position in 0..cycle.len() {
            error = error
                .note_at(at(position), message!("{} refers to {}", object(position).name, object(position + 1).name));
        }
        error.report();
    }
}
