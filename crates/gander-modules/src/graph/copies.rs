//! The copies of packages that external tests need.
//!
//! ```go
//! package p_test
//!
//! import ("m/p"; "m/user") // user imports p
//! ```
//!
//! This test sees p together with its in-package tests. So must `user`, or their types would not agree, and so `user`
//! is copied. A chain of N such packages has N² copies, nearly all of which nobody looks into. Each is therefore made
//! only when it is first imported, and has its own imports looked up only when it is first asked for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::PackageTable;
use super::{Graph, ImportTarget, Package, PackageId, Variant};
use crate::memo::Memo;

#[derive(Default)]
pub(super) struct Copies {
    /// The variant with tests, for each plain package that has one.
    pub with_tests: FxHashMap<PackageId, PackageId>,
    /// A number for each of those packages.
    numbers: FxHashMap<PackageId, usize>,
    /// By id: a bit for the number of each that the package is, or imports at any remove.
    reached: Vec<Vec<u64>>,
    /// By tested and plain package.
    ids: Memo<(PackageId, PackageId), PackageId>,
}

impl Copies {
    /// `order` has the plain packages, each after its imports.
    pub fn new(table: &PackageTable, order: &[PackageId], has_own_tests: impl Fn(PackageId) -> bool) -> Self {
        let mut copies = Self { reached: vec![Vec::new(); table.len()], ..Self::default() };
        for &id in order {
            let mut bits = Vec::new();
            if has_own_tests(id) {
                let number = copies.numbers.len();
                copies.numbers.insert(id, number);
                bits.resize(number / 64, 0);
                bits.push(1 << (number % 64));
            }
            for imported in table.package(id).imports.packages().map(|id| &copies.reached[id.index()]) {
                bits.resize(bits.len().max(imported.len()), 0);
                bits.iter_mut().zip(imported).for_each(|(own, imported)| *own |= imported);
            }
            copies.reached[id.index()] = bits;
        }
        copies
    }

    /// Whether the plain package `id` is or leads to `tested`, which has in-package tests.
    pub fn leads_to(&self, id: PackageId, tested: PackageId) -> bool {
        let number = self.numbers[&tested];
        let word = self.reached.get(id.index()).and_then(|bits| bits.get(number / 64));
        word.is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    /// What stands for the plain package `id` in the external test of `tested`.
    fn seen_by_test(&self, table: &PackageTable, id: PackageId, tested: PackageId) -> PackageId {
        match id {
            _ if id == tested => self.with_tests[&tested],
            _ if self.leads_to(id, tested) => self.ids.get(&(tested, id), || table.add_copy(id, tested)),
            _ => id,
        }
    }

    /// Makes every way from `package` to `tested` end at its variant with tests.
    pub fn redirect(&self, table: &PackageTable, package: &mut Package, tested: PackageId) {
        for target in &mut package.imports.targets {
            if let ImportTarget::Package(id) = target {
                *id = self.seen_by_test(table, *id, tested);
            }
        }
    }

    pub fn make(&self, table: &PackageTable, plain: PackageId, tested: PackageId) -> Package {
        let variant = Variant::Intermediate { plain, tested };
        let mut copy = Package { variant, problems: Vec::new(), ..table.package(plain).clone() };
        self.redirect(table, &mut copy, tested);
        copy
    }
}

impl Graph {
    /// The variant of a plain package that has its in-package tests, if there are any.
    pub fn with_tests(&self, plain: PackageId) -> Option<PackageId> {
        self.loaded.copies.with_tests.get(&plain).copied()
    }

    /// If this is a [`Variant::Intermediate`], the two packages that it is made from: the plain one, and the tested one
    /// with its tests. Does not make it.
    pub fn originals(&self, id: PackageId) -> Option<[PackageId; 2]> {
        let (plain, tested) = self.loaded.table.slot(id).copy_of?;
        Some([plain, self.with_tests(tested)?])
    }

    /// The imports of a package, with each copy replaced by its [originals](Self::originals).
    pub fn prerequisites(&self, id: PackageId) -> impl Iterator<Item = PackageId> {
        let imports = self.package(id).imports.packages();
        imports.flat_map(|import| self.originals(import).map_or([Some(import), None], |pair| pair.map(Some))).flatten()
    }

    /// The copies that an external test leads to, each after those that it imports. Only those are made whose plain
    /// package `is_wanted`.
    pub fn copies_for(&self, test: PackageId, is_wanted: impl Fn(PackageId) -> bool) -> Vec<PackageId> {
        let (table, copies) = (&self.loaded.table, &self.loaded.copies);
        let direct = self.package(test).imports.packages().filter_map(|import| table.slot(import).copy_of);
        let mut pending: Vec<_> = direct.map(|(plain, tested)| (plain, tested, false)).collect();
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((plain, tested, has_its_imports)) = pending.pop() {
            if has_its_imports {
                found.extend(is_wanted(plain).then(|| copies.seen_by_test(table, plain, tested)));
            } else if seen.insert(plain) {
                pending.push((plain, tested, true));
                let between =
                    table.package(plain).imports.packages().filter(|&id| id != tested && copies.leads_to(id, tested));
                pending.extend(between.map(|id| (id, tested, false)));
            }
        }
        found
    }
}
