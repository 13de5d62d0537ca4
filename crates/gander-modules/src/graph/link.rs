//! Turns drafts into an acyclic graph with the variants that tests need.
//!
//! An external test sees its package together with the in-package tests, and so must every
//! package in between, or their types would not agree. Those packages are copied. A package can
//! only lead to one of lesser height, so the search for them passes over most of the graph.
//!
//! No search here recurses: a chain of imports may be arbitrarily long.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::draft::{Draft, Part};
use super::table::Table;
use super::traversal::Drafts;
use super::{ImportTarget, Package, PackageId, Variant};
use crate::{Problem, ProblemKind};

/// Moves the drafts into `table`. Returns the roots with their tests, and all packages in
/// dependency order.
pub(super) fn link(table: &Table, mut drafts: Drafts, roots: &[PackageId]) -> (Vec<PackageId>, Vec<PackageId>) {
    let mut sorter = Sorter {
        table,
        drafts: &mut drafts,
        heights: vec![UNSEEN; table.len()],
        depths: vec![0; table.len()],
        order: Vec::new(),
    };
    for &root in roots {
        sorter.visit(root);
    }
    // What is left is reached only by tests, or by imports that are not allowed.
    let mut others: Vec<_> = sorter.drafts.keys().copied().filter(|id| sorter.heights[id.index()] == UNSEEN).collect();
    others.sort_unstable_by_key(|&id| &table.slot(id).import_path);
    for id in others {
        sorter.visit(id);
    }
    let Sorter { heights, mut order, .. } = sorter;

    let mut tests = FxHashMap::default();
    for (id, Draft { plain, with_tests, external_test }) in drafts {
        _ = table.slot(id).package.set(plain.package);
        if with_tests.is_some() || external_test.is_some() {
            tests.insert(id, (with_tests, external_test));
        }
    }
    if tests.is_empty() {
        return (roots.into(), order);
    }
    let tests: Vec<_> = roots.iter().map(|&root| (root, tests.remove(&root).unwrap_or_default())).collect();
    let link_tests = |(tested, (with_tests, external_test))| {
        let mut linker =
            TestLinker { table, heights: &heights, tested, routes: FxHashMap::default(), added: Vec::new() };
        let ids = linker.link(with_tests, external_test);
        ([Some(tested)].into_iter().chain(ids).flatten().collect(), linker.added)
    };
    let (roots, added): (Vec<Vec<_>>, Vec<Vec<_>>) = tests.into_par_iter().map(link_tests).unzip();
    order.extend(added.into_iter().flatten());
    (roots.concat(), order)
}

/// The height of a package that the search has not reached, or that is read only on demand.
const UNSEEN: u32 = 0;
/// The height of a package whose imports are being searched.
const OPEN: u32 = u32::MAX;

/// A depth-first search that cuts each import which closes a cycle.
struct Sorter<'a> {
    table: &'a Table,
    drafts: &'a mut Drafts,
    /// By id: one more than the greatest height among the package's imports.
    heights: Vec<u32>,
    /// By id: where an open package is on the stack.
    depths: Vec<usize>,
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
                Some(&ImportTarget::Package(imported)) if self.heights[imported.index()] == OPEN => {
                    let cycle = stack[self.depths[imported.index()]..].iter().map(|&(id, _)| id).chain([imported]);
                    let problem = cycle_problem(self.table, "import cycle not allowed", cycle);
                    self.drafts.entry(id).and_modify(|draft| draft.plain.fail_import(index, problem));
                }
                Some(&ImportTarget::Package(imported)) => self.open(imported, &mut stack),
                Some(_) => {}
                None => {
                    let highest = imports.packages().map(|imported| self.heights[imported.index()]).max();
                    self.heights[id.index()] = highest.unwrap_or(UNSEEN) + 1;
                    self.order.push(id);
                    stack.pop();
                }
            }
        }
    }

    fn open(&mut self, id: PackageId, stack: &mut Vec<(PackageId, usize)>) {
        if self.heights[id.index()] == UNSEEN && self.drafts.contains_key(&id) {
            self.heights[id.index()] = OPEN;
            self.depths[id.index()] = stack.len();
            stack.push((id, 0));
        }
    }
}

/// Of a longer cycle only the ends are shown: N overlapping cycles would otherwise take N² words.
const LONGEST_CYCLE_SHOWN: usize = 24;

fn cycle_problem(table: &Table, title: &str, mut cycle: impl DoubleEndedIterator<Item = PackageId>) -> Problem {
    let path = |id| &*table.slot(id).import_path;
    let mut paths: Vec<_> = cycle.by_ref().take(LONGEST_CYCLE_SHOWN / 2).map(path).collect();
    let end: Vec<_> = cycle.by_ref().rev().take(LONGEST_CYCLE_SHOWN / 2).map(path).collect();
    paths.extend(cycle.next().map(|_| "...").into_iter().chain(end.into_iter().rev()));
    Problem::new(ProblemKind::Import, format!("{title}: {}", paths.join(" imports ")))
}

/// Adds the test variants of one package.
struct TestLinker<'a> {
    table: &'a Table,
    heights: &'a [u32],
    tested: PackageId,
    /// For each package searched so far, one of its imports that leads to `tested`.
    routes: FxHashMap<PackageId, Option<PackageId>>,
    /// In dependency order.
    added: Vec<PackageId>,
}

impl<'a> TestLinker<'a> {
    fn link(&mut self, with_tests: Option<Box<Part>>, external_test: Option<Box<Part>>) -> [Option<PackageId>; 2] {
        let plain = self.tested;
        let with_tests = with_tests.map(|mut part| {
            self.cut_cycles(&mut part);
            self.add(plain, Package { variant: Variant::WithTests { plain }, ..part.package })
        });
        let external_test = external_test.map(|mut part| {
            match with_tests {
                Some(with_tests) => self.redirect(&mut part.package, with_tests),
                None => self.refuse_empty(&mut part),
            }
            self.add(plain, Package { variant: Variant::ExternalTest { plain }, ..part.package })
        });
        [with_tests, external_test]
    }

    fn add(&mut self, plain: PackageId, package: Package) -> PackageId {
        let id = self.table.add_variant(plain, package);
        self.added.push(id);
        id
    }

    /// A package that is read already.
    fn package(&self, id: PackageId) -> &'a Package {
        self.table.slot(id).package.get().expect("packages with a height come from drafts")
    }

    fn cut_cycles(&mut self, part: &mut Part) {
        let plain = &self.package(self.tested).imports;
        for index in 0..part.sites.len() {
            let imports = &mut part.package.imports;
            if let Some(target) = plain.get(imports.paths[index]) {
                imports.targets[index] = target;
            } else if let Some(imported) = imports.targets[index].package().filter(|&id| self.search(id)) {
                let route = std::iter::successors(Some(imported), |id| self.routes.get(id).copied().flatten());
                let cycle = Vec::from_iter([self.tested].into_iter().chain(route)).into_iter();
                part.fail_import(index, cycle_problem(self.table, "import cycle not allowed in test", cycle));
            }
        }
    }

    /// Refuses an external test's import of its package, if that has no files at all.
    fn refuse_empty(&self, part: &mut Part) {
        let tested = self.package(self.tested);
        let index = part.package.imports.targets.iter().position(|target| target.package() == Some(self.tested));
        if let Some(index) = index.filter(|_| tested.files.is_empty()) {
            let message = format!("no non-test Go files in {}", tested.dir.display());
            part.fail_import(index, Problem::new(ProblemKind::Import, message));
        }
    }

    /// Makes every way from `test` to the tested package end at `with_tests`.
    fn redirect(&mut self, test: &mut Package, with_tests: PackageId) {
        for imported in test.imports.packages() {
            self.search(imported);
        }
        let mut copies = FxHashMap::from_iter([(self.tested, with_tests)]);
        let retarget = |package: &mut Package, copies: &FxHashMap<PackageId, PackageId>| {
            for target in &mut package.imports.targets {
                *target =
                    target.package().and_then(|id| copies.get(&id)).map_or(*target, |&id| ImportTarget::Package(id));
            }
        };
        let mut between: Vec<_> = self.routes.iter().filter(|(_, route)| route.is_some()).map(|(&id, _)| id).collect();
        between.sort_unstable_by_key(|&id| (self.heights[id.index()], &self.table.slot(id).import_path));
        for plain in between {
            let variant = Variant::Intermediate { plain, tested: self.tested };
            let mut copy = Package { variant, problems: Vec::new(), ..self.package(plain).clone() };
            retarget(&mut copy, &copies);
            copies.insert(plain, self.add(plain, copy));
        }
        retarget(test, &copies);
    }

    /// Whether `start` is or leads to the tested package. Notes the routes of all that it passes.
    fn search(&mut self, start: PackageId) -> bool {
        let (heights, floor) = (self.heights, self.heights[self.tested.index()]);
        let may_lead = |id: &PackageId| heights[id.index()] > floor;
        let mut stack = Vec::from_iter(Some((start, false)).filter(|(id, _)| may_lead(id)));
        while let Some((id, are_imports_done)) = stack.pop() {
            let mut imports = self.package(id).imports.packages();
            if are_imports_done {
                self.routes.insert(id, imports.find(|&imported| self.leads_to_tested(imported)));
            } else if !self.routes.contains_key(&id) {
                stack.push((id, true));
                stack.extend(imports.filter(|id| may_lead(id) && !self.routes.contains_key(id)).map(|id| (id, false)));
            }
        }
        self.leads_to_tested(start)
    }

    fn leads_to_tested(&self, id: PackageId) -> bool {
        id == self.tested || self.routes.get(&id).is_some_and(Option::is_some)
    }
}
