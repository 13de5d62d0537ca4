//! Remembers that a package was free of errors, and what that rested on.
//!
//! The key of a verdict is everything about the package itself: its files and circumstances. The
//! entry lists what it read from each import: names, with the fingerprints that they had. It holds
//! for as long as those are the same, whatever else changes. The entry also has the package's own
//! [`Table`] of fingerprints, so that its importers can be confirmed without reading a line of it.
//!
//! What cgo gave rests on C headers anywhere. So a verdict on its output holds only while go's cache has that output.
//!
//! Errors are never remembered.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use gander_modules::{ImportTarget, PackageId, digest};
use gander_syntax::Symbol;
use gander_types::{Model, Report};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Engine;
use crate::Cache;

/// In place of a number of names: all of them were read.
const EVERYTHING: u64 = u64::MAX;

pub(super) struct Verdicts<'a> {
    engine: &'a Engine,
    cache: &'a Cache,
    tables: Mutex<FxHashMap<PackageId, Arc<Table>>>,
}

/// What importers can learn from a package.
struct Table {
    /// Changes whenever one of the entries does.
    whole: u64,
    /// Hashed names with their fingerprints, sorted. A package that was not checked has none, and
    /// each of its names is taken to change with any of its files or imports.
    entries: Option<Vec<[u64; 2]>>,
}

pub(super) struct Key(Vec<u8>);

fn hash(bytes: &[u8]) -> u64 {
    digest(bytes) as u64
}

fn to_bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

impl Table {
    fn get(&self, name: u64) -> Option<u64> {
        let Some(entries) = &self.entries else { return Some(self.whole) };
        entries.binary_search_by_key(&name, |&[name, _]| name).ok().map(|index| entries[index][1])
    }
}

/// Reads an entry, which is made of 64-bit words.
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    fn next(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    fn pairs(&mut self, count: u64) -> Option<impl Iterator<Item = [u64; 2]>> {
        let (words, _) = self.0.split_off(..usize::try_from(count).ok()?.checked_mul(16)?)?.as_chunks();
        Some(words.as_chunks().0.iter().map(|pair: &[[u8; 8]; 2]| pair.map(u64::from_le_bytes)))
    }
}

impl<'a> Verdicts<'a> {
    pub fn new(engine: &'a Engine, cache: &'a Cache) -> Self {
        engine.sources.watch_for_changes();
        Verdicts { engine, cache, tables: Mutex::default() }
    }

    /// Absent if a file cannot be read.
    pub fn key(&self, id: PackageId) -> Option<Key> {
        let (engine, graph) = (self.engine, &self.engine.graph);
        let (package, files) = (graph.package(id), graph.digests(id)?);
        let cgo = if package.uses_cgo && !graph.is_trusted(id) { graph.cgo_digest(id)? } else { 0 };
        let circumstances =
            (graph.target(), engine.world.release, engine.sources.options(id, package), package.go.minor());
        let nature = (std::mem::discriminant(&package.variant), package.is_complete, cgo);
        let mut bytes = format!("{:?}", (&package.import_path, circumstances, nature, &package.embeds)).into_bytes();
        for (file, digest) in package.files.iter().zip(&files) {
            bytes
                .extend([file.path.file_name()?.as_encoded_bytes(), &[0], &digest.to_le_bytes()].into_iter().flatten());
        }
        for (written, target) in package.imports.iter() {
            let (path, name) = match target {
                ImportTarget::Package(id) if graph.is_trusted(id) => (graph.import_path(id), ""),
                ImportTarget::Package(id) => (graph.import_path(id), &*graph.package(id).name),
                _ => ("", ""),
            };
            [written, "\0", path, "\0", name, "\0"].iter().for_each(|part| bytes.extend(part.as_bytes()));
        }
        Some(Key(bytes))
    }

    /// Whether there is an entry, which may turn out not to hold.
    pub fn has(&self, id: PackageId) -> bool {
        self.key(id).is_some_and(|key| self.entry(&key).is_some())
    }

    /// An entry starts with the paths of cgo's output, a line for each, and then an empty line.
    fn entry(&self, key: &Key) -> Option<Vec<u8>> {
        let (mut entry, mut start) = (self.cache.get(&key.0)?, 0);
        while let length @ 1.. = memchr::memchr(b'\n', &entry[start..])? {
            Path::new(str::from_utf8(&entry[start..][..length]).ok()?).metadata().ok()?;
            start += length + 1;
        }
        entry.drain(..=start);
        Some(entry)
    }

    /// If the package is known to be free of errors, returns the flag that was remembered with that.
    pub fn recall(&self, id: PackageId, key: &Key) -> Option<bool> {
        let entry = self.entry(key)?;
        let mut words = Words(&entry);
        for import in self.engine.graph.package(id).imports.packages() {
            let (table, whole, count) = (self.table(import), words.next()?, words.next()?);
            let mut read = words.pairs(if count == EVERYTHING { 0 } else { count })?;
            if table.whole != whole
                && (count == EVERYTHING || !read.all(|[name, fingerprint]| table.get(name) == Some(fingerprint)))
            {
                return None;
            }
        }
        let (whole, count) = (words.next()?, words.next()?);
        let entries = Some(words.pairs(count)?.collect());
        let flag = words.next()? != 0;
        self.set_table(id, Table { whole, entries });
        Some(flag)
    }

    /// Works out the table of a package whose declarations were just found to be in order.
    pub fn declared(&self, id: PackageId) {
        let world = &self.engine.world;
        let foreign = |package, name| self.fingerprint(package, name).unwrap_or_default();
        let fingerprints = Model::new(world).fingerprints(self.engine.package_id(id), &foreign);
        let mut entries: Vec<_> =
            fingerprints.into_iter().map(|(name, fingerprint)| [hash(name.as_str().as_bytes()), fingerprint]).collect();
        entries.sort_unstable();
        self.set_table(id, Table { whole: hash(&to_bytes(entries.as_flattened())), entries: Some(entries) });
    }

    /// Remembers that a package has no errors, along with a `flag`.
    pub fn remember(&self, id: PackageId, key: &Key, report: &Report, flag: bool) {
        let (engine, own) = (self.engine, self.table(id));
        let Some(entries) = own.entries.as_ref().filter(|_| !engine.sources.saw_change()) else { return };
        let mut read: FxHashMap<_, FxHashSet<Symbol>> = FxHashMap::default();
        report.imported.iter().for_each(|&(package, name)| _ = read.entry(package).or_default().insert(name));
        let mut words = Vec::new();
        for import in engine.graph.package(id).imports.packages() {
            let (table, package) = (self.table(import), engine.package_id(import));
            if report.dot_imports.contains(&package) || table.entries.is_none() {
                words.extend([table.whole, EVERYTHING]);
                continue;
            }
            let names = read.remove(&package).unwrap_or_default();
            words.extend([table.whole, names.len() as u64]);
            for name in names {
                let name = hash(name.as_str().as_bytes());
                let Some(fingerprint) = table.get(name) else { return };
                words.extend([name, fingerprint]);
            }
        }
        words.extend([own.whole, entries.len() as u64]);
        words.extend(entries.as_flattened());
        words.push(flag.into());
        let generated = report.files.iter().filter(|(_, file)| file.options.cgo_generated);
        let paths: String = generated.map(|(_, file)| format!("{}\n", file.path.display())).collect();
        self.cache.put(&key.0, &[paths.as_bytes(), b"\n", &to_bytes(&words)].concat());
    }

    fn fingerprint(&self, package: gander_types::PackageId, name: Symbol) -> Option<u64> {
        let key = self.engine.world.package(package).key?;
        self.table(PackageId::from_index(key as usize)).get(hash(name.as_str().as_bytes()))
    }

    fn set_table(&self, id: PackageId, table: Table) -> Arc<Table> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_insert(Arc::new(table)).clone()
    }

    /// To be called once a package has had its turn, so that long chains of imports need no recursion.
    pub fn settle(&self, id: PackageId) {
        self.table(id);
    }

    fn table(&self, id: PackageId) -> Arc<Table> {
        if let Some(table) = self.tables.lock().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return table.clone();
        }
        let mut bytes =
            self.key(id).map_or_else(|| format!("{:?}", std::time::SystemTime::now()).into_bytes(), |key| key.0);
        self.engine
            .graph
            .package(id)
            .imports
            .packages()
            .for_each(|import| bytes.extend(self.table(import).whole.to_le_bytes()));
        self.set_table(id, Table { whole: hash(&bytes), entries: None })
    }
}
