//! Remembers that a package was free of errors, and what that rested on.
//!
//! The key of a verdict is everything about the package itself: its files and circumstances. The
//! entry lists what it read from each import: names, with the fingerprints that they had. It holds
//! for as long as those are the same, whatever else changes. The entry also has the package's own
//! [`Table`] of fingerprints, so that its importers can be confirmed without reading a line of it.
//!
//! What cgo gave rests on C headers anywhere, which go looks at again only when its own key changes. So the key of a
//! package that uses cgo covers all that go's does, and its verdict holds only while go's cache has that output.
//!
//! Errors are never remembered.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use gander_modules::{ImportTarget, PackageId, digest, digest_of};
use gander_syntax::Symbol;
use gander_types::{Model, Report};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Engine, Memory};
use crate::Cache;
use crate::analysis::{Finding, Found};

pub(super) struct Verdicts<'a> {
    engine: &'a Engine,
    cache: &'a Cache,
    tables: Mutex<FxHashMap<PackageId, Arc<Table>>>,
    source_digests: Mutex<FxHashMap<PackageId, u64>>,
}

/// What the cache holds for a package without errors.
#[derive(Serialize, Deserialize)]
struct Entry {
    /// Cgo's output, in go's cache.
    generated: Vec<PathBuf>,
    /// One for each imported package, in the order of the imports.
    imports: Vec<NamesRead>,
    table: Table,
    affects_copies: bool,
    /// What rules found, if any ran.
    findings: Vec<u8>,
}

/// What a package read from one of its imports.
#[derive(Serialize, Deserialize)]
struct NamesRead {
    /// That of the import's table at the time.
    whole: Hash,
    /// Absent if any name could matter, as after `import . "p"`.
    names: Option<Vec<Fingerprint>>,
}

/// What importers can learn from a package.
#[derive(Clone, Serialize, Deserialize)]
struct Table {
    /// Changes whenever one of the entries does.
    whole: Hash,
    /// Sorted. A package that was not checked has none, and each of its names is taken to change with any of its
    /// files or imports.
    entries: Option<Vec<Fingerprint>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Fingerprint {
    name: Hash,
    meaning: Hash,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Hash(#[serde(with = "postcard::fixint::le")] u64);

pub(super) struct Key([u8; 16]);

impl Hash {
    fn of(value: &impl std::hash::Hash) -> Hash {
        Hash(digest_of(value) as u64)
    }

    fn of_name(name: Symbol) -> Hash {
        Hash(digest(name.as_str().as_bytes()) as u64)
    }
}

impl Table {
    fn meaning(&self, name: Hash) -> Option<Hash> {
        let Some(entries) = &self.entries else { return Some(self.whole) };
        entries.binary_search_by_key(&name, |entry| entry.name).ok().map(|index| entries[index].meaning)
    }
}

impl NamesRead {
    fn holds_for(&self, table: &Table) -> bool {
        let is_unchanged = |read: &Fingerprint| table.meaning(read.name) == Some(read.meaning);
        self.whole == table.whole || self.names.as_ref().is_some_and(|names| names.iter().all(is_unchanged))
    }
}

impl<'a> Verdicts<'a> {
    pub fn new(engine: &'a Engine, cache: &'a Cache) -> Self {
        engine.sources.watch_for_changes();
        Verdicts { engine, cache, tables: Mutex::default(), source_digests: Mutex::default() }
    }

    /// With a `memory`, the entry also has findings. Absent if a file cannot be read.
    pub fn key(&self, id: PackageId, memory: Option<&dyn Memory>) -> Option<Key> {
        let (engine, graph) = (self.engine, &self.engine.graph);
        let (package, files) = (graph.package(id), graph.digests(id)?);
        let cgo = if package.uses_cgo && !graph.is_trusted(id) { graph.cgo_digest(id)? } else { 0 };
        let circumstances =
            (graph.target(), engine.world.release, engine.sources.options(id, package), package.go.minor());
        let nature = (std::mem::discriminant(&package.variant), package.is_complete, cgo);
        let names: Vec<_> = package.files.iter().map(|file| file.path.file_name()).collect();
        let describe = |(written, target)| match target {
            ImportTarget::Package(id) if graph.is_trusted(id) => (written, graph.import_path(id), ""),
            ImportTarget::Package(id) => (written, graph.import_path(id), &*graph.package(id).name),
            _ => (written, "", ""),
        };
        let imports: Vec<_> = package.imports.iter().map(describe).collect();
        let inputs = (&package.import_path, circumstances, nature, &package.embeds, names, files, imports);
        Some(Key(digest_of(&(inputs, memory.map(|memory| memory.key(id)))).to_le_bytes()))
    }

    /// Whether there is an entry, which may turn out not to hold.
    pub fn has(&self, id: PackageId, memory: Option<&dyn Memory>) -> bool {
        self.key(id, memory).is_some_and(|key| self.entry(&key).is_some())
    }

    fn entry(&self, key: &Key) -> Option<Entry> {
        let entry: Entry = postcard::from_bytes(&self.cache.get(&key.0)?).ok()?;
        entry.generated.iter().all(|path| path.exists()).then_some(entry)
    }

    /// If the package is known to be free of errors: whether it affects its copies, and what rules found in it.
    pub fn recall(&self, id: PackageId, key: &Key, memory: Option<&dyn Memory>) -> Option<(bool, Vec<Finding>)> {
        let entry = self.entry(key)?;
        let mut imports = self.engine.graph.package(id).imports.packages().zip(&entry.imports);
        imports.all(|(import, read)| read.holds_for(&self.table(import))).then_some(())?;
        let restore = |memory: &dyn Memory| memory.restore(id, &entry.findings, &|id| self.source_digest(id));
        let findings = memory.map_or(Some(Vec::new()), restore)?;
        self.set_table(id, entry.table);
        Some((entry.affects_copies, findings))
    }

    /// Works out the table of a package whose declarations were just found to be in order.
    pub fn declared(&self, id: PackageId) {
        let world = &self.engine.world;
        let foreign = |package, name| self.fingerprint(package, name).unwrap_or_default();
        let fingerprints = Model::new(world).fingerprints(self.engine.package_id(id), &foreign);
        let entry = |(name, meaning)| Fingerprint { name: Hash::of_name(name), meaning: Hash(meaning) };
        let mut entries: Vec<_> = fingerprints.into_iter().map(entry).collect();
        entries.sort_unstable();
        self.set_table(id, Table { whole: Hash::of(&entries), entries: Some(entries) });
    }

    /// Remembers that a package has no errors, along with what [`Self::recall`] returns.
    pub fn remember(
        &self,
        id: PackageId,
        key: &Key,
        report: &Report,
        affects_copies: bool,
        found: Option<(&dyn Memory, &Found)>,
    ) {
        let table = self.table(id);
        if table.entries.is_none() || self.engine.sources.saw_change() {
            return;
        }
        let Some(imports) = self.readings(id, report) else { return };
        let store = |(memory, found): (&dyn Memory, _)| memory.store(id, found, &|id| self.source_digest(id));
        let Some(findings) = found.map_or(Some(Vec::new()), store) else { return };
        let generated = report.files.iter().filter(|(_, file)| file.options.cgo_generated);
        let generated = generated.map(|(_, file)| file.path.to_path_buf()).collect();
        if let Ok(bytes) =
            postcard::to_stdvec(&Entry { generated, imports, table: Table::clone(&table), affects_copies, findings })
        {
            self.cache.put(&key.0, &bytes);
        }
    }

    /// Absent if a name that was read has no fingerprint.
    fn readings(&self, id: PackageId, report: &Report) -> Option<Vec<NamesRead>> {
        let mut read: FxHashMap<_, FxHashSet<Symbol>> = FxHashMap::default();
        report.imported.iter().for_each(|&(package, name)| _ = read.entry(package).or_default().insert(name));
        let reading = |import| {
            let (table, package) = (self.table(import), self.engine.package_id(import));
            if report.dot_imports.contains(&package) || table.entries.is_none() {
                return Some(NamesRead { whole: table.whole, names: None });
            }
            let names = read.remove(&package).unwrap_or_default().into_iter().map(Hash::of_name);
            let names = names.map(|name| Some(Fingerprint { name, meaning: table.meaning(name)? }));
            Some(NamesRead { whole: table.whole, names: Some(names.collect::<Option<_>>()?) })
        };
        self.engine.graph.package(id).imports.packages().map(reading).collect()
    }

    fn fingerprint(&self, package: gander_types::WorldPackageId, name: Symbol) -> Option<u64> {
        let key = self.engine.world.package(package).key?;
        Some(self.table(PackageId::from_index(key as usize)).meaning(Hash::of_name(name))?.0)
    }

    fn set_table(&self, id: PackageId, table: Table) -> Arc<Table> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_insert(Arc::new(table)).clone()
    }

    /// To be called once a package has had its turn, so that long chains of imports need no recursion.
    pub fn settle(&self, id: PackageId, has_findings: bool) {
        self.table(id);
        if has_findings {
            self.source_digest(id);
        }
    }

    /// Changes with any byte of the package or of what it imports, as a [`Table`] does not.
    pub fn source_digest(&self, id: PackageId) -> u64 {
        let known = || self.source_digests.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&digest) = known().get(&id) {
            return digest;
        }
        if self.engine.graph.is_trusted(id) {
            return self.table(id).whole.0;
        }
        if let Some(originals) = self.engine.graph.originals(id) {
            return Hash::of(&originals.map(|original| self.source_digest(original))).0;
        }
        let imports = self.engine.graph.package(id).imports.packages().map(|import| self.source_digest(import));
        let digest = Hash::of(&(self.own_digest(id), Vec::from_iter(imports))).0;
        *known().entry(id).or_insert(digest)
    }

    /// A package that cannot be read must match nothing that is remembered.
    fn own_digest(&self, id: PackageId) -> Result<[u8; 16], SystemTime> {
        self.key(id, None).map(|key| key.0).ok_or_else(SystemTime::now)
    }

    fn table(&self, id: PackageId) -> Arc<Table> {
        if let Some(table) = self.tables.lock().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return table.clone();
        }
        // A copy that needed no check means what its originals do.
        if let Some(originals) = self.engine.graph.originals(id) {
            let whole = Hash::of(&originals.map(|original| self.table(original).whole));
            return self.set_table(id, Table { whole, entries: None });
        }
        let imports = self.engine.graph.package(id).imports.packages();
        let imports: Vec<_> = imports.map(|import| self.table(import).whole).collect();
        self.set_table(id, Table { whole: Hash::of(&(self.own_digest(id), imports)), entries: None })
    }
}
