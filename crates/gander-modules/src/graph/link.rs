//! Turns drafts into an acyclic graph with the variants that tests need.
//!
//! No search here recurses: a chain of imports may be arbitrarily long.

use rustc_hash::FxHashMap;

use super::copies::Copies;
use super::draft::{Draft, Part};
use super::table::PackageTable;
use super::traversal::Drafts;
use super::{ImportTarget, Package, PackageId, Variant};
use crate::{Problem, ProblemKind};

pub(super) struct Linked {
    /// Each followed by its test variants.
    pub roots: Vec<PackageId>,
    /// All packages but the copies, each after its imports.
    pub order: Vec<PackageId>,
    pub copies: Copies,
}

/// Moves the drafts into `table`.
pub(super) fn link(table: &PackageTable, mut drafts: Drafts, roots: &[PackageId]) -> Linked {
    let mut sorter = Sorter { table, drafts: &mut drafts, marks: vec![Mark::Unseen; table.len()], order: Vec::new() };
    for &root in roots {
        sorter.visit(root);
    }
    // What is left is reached only by tests, or by imports that are not allowed.
    let mut others: Vec<_> =
        sorter.drafts.keys().copied().filter(|id| sorter.marks[id.index()] == Mark::Unseen).collect();
    others.sort_unstable_by_key(|&id| &table.slot(id).import_path);
    for id in others {
        sorter.visit(id);
    }
    let mut order = sorter.order;

    let mut tests = FxHashMap::default();
    for (id, Draft { plain, with_tests, external_test }) in drafts {
        _ = table.slot(id).package.set(plain.package);
        if with_tests.is_some() || external_test.is_some() {
            tests.insert(id, (with_tests, external_test));
        }
    }
    let mut copies =
        Copies::new(table, &order, |id| tests.get(&id).is_some_and(|(with_tests, _)| with_tests.is_some()));
    let mut all_roots = Vec::new();
    for &plain in roots {
        let (with_tests, external_test) = tests.remove(&plain).unwrap_or_default();
        let with_tests = with_tests.map(|mut part| {
            cut_test_cycles(table, &copies, plain, &mut part);
            table.add_variant(plain, Package { variant: Variant::WithTests { plain }, ..part.package })
        });
        copies.with_tests.extend(with_tests.map(|id| (plain, id)));
        let external_test = external_test.map(|mut part| {
            match with_tests {
                Some(_) => copies.redirect(table, &mut part.package, plain),
                None => refuse_empty(table, plain, &mut part),
            }
            table.add_variant(plain, Package { variant: Variant::ExternalTest { plain }, ..part.package })
        });
        all_roots.extend([Some(plain), with_tests, external_test].into_iter().flatten());
        order.extend(with_tests.into_iter().chain(external_test));
    }
    Linked { roots: all_roots, order, copies }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// The search has not reached the package, or it is read only on demand.
    Unseen,
    /// Its imports are being searched, and it has this place on the stack.
    Open(usize),
    Done,
}

/// A depth-first search that cuts each import which closes a cycle.
struct Sorter<'a> {
    table: &'a PackageTable,
    drafts: &'a mut Drafts,
    /// By id.
    marks: Vec<Mark>,
    order: Vec<PackageId>,
}

impl Sorter<'_> {
    fn visit(&mut self, start: PackageId) {
        let mut stack = Vec::new();
        self.open(start, &mut stack);
        while let Some((id, next)) = stack.last_mut() {
            let (id, index) = (*id, std::mem::replace(next, *next + 1));
            let imports = &self.drafts[&id].plain.package.imports;
            match imports.targets.get(index) {
                Some(&ImportTarget::Package(imported)) => match self.marks[imported.index()] {
                    Mark::Open(depth) => {
                        let cycle = stack[depth..].iter().map(|&(id, _)| id).chain([imported]);
                        let problem = cycle_problem(self.table, "import cycle not allowed", cycle);
                        self.drafts.entry(id).and_modify(|draft| draft.plain.fail_import(index, problem));
                    }
                    _ => self.open(imported, &mut stack),
                },
                Some(_) => {}
                None => {
                    self.marks[id.index()] = Mark::Done;
                    self.order.push(id);
                    stack.pop();
                }
            }
        }
    }

    fn open(&mut self, id: PackageId, stack: &mut Vec<(PackageId, usize)>) {
        if self.marks[id.index()] == Mark::Unseen && self.drafts.contains_key(&id) {
            self.marks[id.index()] = Mark::Open(stack.len());
            stack.push((id, 0));
        }
    }
}

/// Of a longer cycle only the ends are shown: N overlapping cycles would otherwise take N² words.
const LONGEST_CYCLE_SHOWN: usize = 24;

fn cycle_problem(table: &PackageTable, title: &str, mut cycle: impl DoubleEndedIterator<Item = PackageId>) -> Problem {
    let path = |id| &*table.slot(id).import_path;
    let mut paths: Vec<_> = cycle.by_ref().take(LONGEST_CYCLE_SHOWN / 2).map(path).collect();
    let end: Vec<_> = cycle.by_ref().rev().take(LONGEST_CYCLE_SHOWN / 2).map(path).collect();
    paths.extend(cycle.next().map(|_| "...").into_iter().chain(end.into_iter().rev()));
    Problem::new(ProblemKind::Import, format!("{title}: {}", paths.join(" imports ")))
}

/// Cuts each import of the in-package tests of `tested` that leads back to it.
fn cut_test_cycles(table: &PackageTable, copies: &Copies, tested: PackageId, part: &mut Part) {
    let (plain, leads_back) = (&table.package(tested).imports, |&id: &PackageId| copies.leads_to(id, tested));
    for index in 0..part.sites.len() {
        let imports = &mut part.package.imports;
        if let Some(target) = plain.get(imports.paths[index]) {
            imports.targets[index] = target;
        } else if let Some(imported) = imports.targets[index].package().filter(leads_back) {
            let route =
                std::iter::successors(Some(imported), |&id| table.package(id).imports.packages().find(leads_back));
            let cycle = Vec::from_iter([tested].into_iter().chain(route));
            part.fail_import(index, cycle_problem(table, "import cycle not allowed in test", cycle.into_iter()));
        }
    }
}

/// Refuses an external test's import of its package, if that has no files at all.
fn refuse_empty(table: &PackageTable, tested: PackageId, part: &mut Part) {
    let index = part.package.imports.targets.iter().position(|target| target.package() == Some(tested));
    if let Some(index) = index.filter(|_| table.package(tested).files.is_empty()) {
        let message = format!("no non-test Go files in {}", table.package(tested).dir.display());
        part.fail_import(index, Problem::new(ProblemKind::Import, message));
    }
}
