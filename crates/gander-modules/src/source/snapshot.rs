//! What earlier processes learned about directories and files, for as long as those are unchanged.
//!
//! A file counts as unchanged if its [`Stamp`] is. That includes the time of the last change to its
//! inode, which no program can set, so restoring a modification time hides nothing. A stamp is taken
//! before the file is read, and kept only if it is well in the past: a second write in the same tick
//! of the clock would leave it as it is.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::directory::{Directory, Source};
use super::files::{Entry, EntryKind, Files};
use super::header::Header;
use super::test_functions::UnusualTest;
use crate::{Digest, digest};

/// Above the coarsest tick of a file system's clock.
const SETTLED: Duration = Duration::from_secs(3);
/// Beyond this many bytes, directories that a run did not visit are forgotten.
const MAX_UNVISITED: usize = 4 << 20;

pub(super) type Stamp = [u8; 16];

pub(super) struct Snapshot {
    bytes: Vec<u8>,
    /// Each directory's record, by the digest of its path.
    records: FxHashMap<Digest, Range<usize>>,
    /// What changed after this gets no stamp.
    settled: SystemTime,
    is_outdated: AtomicBool,
}

/// A file's link to a snapshot.
pub(super) struct Remembered {
    /// Empty if the snapshot does not have the file.
    record: Range<usize>,
    stamp: OnceLock<Option<Stamp>>,
}

fn key(path: &Path) -> Digest {
    digest(path.as_os_str().as_encoded_bytes())
}

#[cfg(unix)]
fn stamp(metadata: &fs::Metadata, settled: SystemTime) -> Option<Stamp> {
    use std::os::unix::fs::MetadataExt;
    let latest = u64::try_from(metadata.ctime().max(metadata.mtime())).ok()?;
    let times =
        [metadata.ctime(), metadata.ctime_nsec(), metadata.mtime(), metadata.mtime_nsec()].map(i64::cast_unsigned);
    let identity = [metadata.dev(), metadata.ino(), metadata.size(), metadata.mode().into()];
    let fields = [times, identity].map(|numbers| numbers.map(u64::to_le_bytes));
    let is_settled = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(latest))? < settled;
    is_settled.then(|| digest(fields.as_flattened().as_flattened()).to_le_bytes())
}

/// Every time that the standard library offers here can be set by programs, so files are always read.
#[cfg(not(unix))]
fn stamp(_: &fs::Metadata, _: SystemTime) -> Option<Stamp> {
    None
}

impl Snapshot {
    pub fn new(bytes: Vec<u8>) -> Self {
        let records: Vec<(Digest, &[u8])> = postcard::from_bytes(&bytes).unwrap_or_default();
        let records = records.into_iter().map(|(key, record)| (key, range_in(&bytes, record))).collect();
        Snapshot { bytes, records, settled: SystemTime::now() - SETTLED, is_outdated: AtomicBool::new(false) }
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        stamp(&fs::metadata(path).ok()?, self.settled)
    }

    pub fn directory(&self, path: &Path, files: &Files) -> io::Result<Directory> {
        let record =
            self.records.get(&key(path)).and_then(|range| postcard::from_bytes(&self.bytes[range.clone()]).ok());
        let (listing, mut stamp): (Listing<'_>, _) = (record.unwrap_or_default(), self.stamp(path));
        let mut directory = if stamp.is_some() && stamp == listing.stamp {
            let entries = listing.sources.iter().map(|&(name, _)| Entry { name: name.into(), kind: EntryKind::File });
            let subdirectories = listing.subdirectories.iter().map(|&name| name.into()).collect();
            Directory {
                subdirectories,
                has_go_mod: listing.has_go_mod,
                has_git: listing.has_git,
                has_gitignore: listing.has_gitignore,
                ..Directory::new(path, entries.collect(), files)
            }
        } else {
            let entries = files.entries(path)?;
            // What a link leads to can change, and the directory be none the wiser.
            let is_plain = |entry: &Entry| {
                matches!(entry.kind, EntryKind::File | EntryKind::Directory) && entry.name.to_str().is_some()
            };
            stamp = stamp.filter(|_| entries.iter().all(is_plain));
            self.is_outdated.fetch_or(stamp.is_some(), Ordering::Relaxed);
            Directory::new(path, entries, files)
        };
        let mut known = listing.sources.iter().peekable();
        for source in &mut directory.sources {
            // Both lists are sorted.
            let known = std::iter::from_fn(|| known.next_if(|(name, _)| **name <= *source.name)).last();
            let known = known.filter(|(name, _)| **name == *source.name);
            let record = known.map_or(0..0, |(_, record)| range_in(&self.bytes, record));
            source.remembered = Some(Remembered { record, stamp: OnceLock::new() });
        }
        Ok(Directory { stamp, ..directory })
    }

    /// The first time, takes the file's stamp, and fills in what is remembered under that.
    /// Unless that `suffices`, the file is about to be read.
    pub fn recall(&self, source: &Source, remembered: &Remembered, suffices: impl FnOnce() -> bool) {
        let stamp = remembered.stamp.get_or_init(|| {
            let stamp = self.stamp(&source.path)?;
            decode_file(&self.bytes[remembered.record.clone()], &stamp, source);
            Some(stamp)
        });
        if stamp.is_some() && !suffices() {
            self.is_outdated.store(true, Ordering::Relaxed);
        }
    }

    /// The bytes of a snapshot that has the `visited` directories as they are known now.
    pub fn update(&self, visited: impl FnOnce() -> Vec<Arc<Directory>>) -> Option<Vec<u8>> {
        let visited = self.is_outdated.load(Ordering::Relaxed).then(visited)?;
        let encode =
            |directory: &Arc<Directory>| Some((key(&directory.path), encode_directory(directory, &self.bytes)?));
        let fresh: Vec<_> = visited.iter().filter_map(encode).collect();
        let mut records: Vec<_> = fresh.iter().map(|(key, record)| (*key, record.as_slice())).collect();
        if self.bytes.len() < MAX_UNVISITED {
            let visited: FxHashSet<_> = fresh.iter().map(|&(key, _)| key).collect();
            let unvisited = self.records.iter().filter(|(key, _)| !visited.contains(key));
            records.extend(unvisited.map(|(&key, range)| (key, &self.bytes[range.clone()])));
        }
        postcard::to_stdvec(&records).ok()
    }
}

fn range_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// A directory's record.
#[derive(Default, Serialize, Deserialize)]
struct Listing<'a> {
    stamp: Option<Stamp>,
    has_go_mod: bool,
    has_git: bool,
    has_gitignore: bool,
    #[serde(borrow)]
    subdirectories: Vec<&'a str>,
    /// Names, with the records of their files, which are decoded only when they are needed.
    #[serde(borrow)]
    sources: Vec<(&'a str, &'a [u8])>,
}

/// A file's record. It is written from references, and read into values of its own.
#[derive(Serialize, Deserialize)]
struct FileRecord<H, T> {
    stamp: Stamp,
    digest: Option<[u8; size_of::<Digest>()]>,
    header: Option<H>,
    tests: Option<T>,
}

fn encode_directory(directory: &Directory, old: &[u8]) -> Option<Vec<u8>> {
    let &Directory { stamp, has_go_mod, has_git, has_gitignore, .. } = directory;
    let records: Vec<_> = directory.sources.iter().map(|source| encode_file(source, old).unwrap_or_default()).collect();
    let sources = directory.sources.iter().zip(&records).map(|(source, record)| (&*source.name, &**record)).collect();
    // A directory with any other name in it has no stamp.
    let subdirectories = directory.subdirectories.iter().filter_map(|name| name.to_str()).collect();
    postcard::to_stdvec(&Listing { stamp, has_go_mod, has_git, has_gitignore, subdirectories, sources }).ok()
}

/// A file that this run did not look at keeps the record that it has in the `old` snapshot.
fn encode_file(source: &Source, old: &[u8]) -> Option<Vec<u8>> {
    let Remembered { record, stamp } = source.remembered.as_ref()?;
    let Some(&stamp) = stamp.get() else { return Some(old[record.clone()].into()) };
    let header = source.header.get().filter(|header| header.fault.is_none());
    let digest = source.digest.get().copied().flatten();
    postcard::to_stdvec(&FileRecord { stamp: stamp?, digest, header, tests: header.and(source.tests.get()) }).ok()
}

/// Fills in `source` from a record, if that has the file's present `stamp`.
fn decode_file(record: &[u8], stamp: &Stamp, source: &Source) {
    let record = postcard::from_bytes::<FileRecord<Box<Header>, Box<[UnusualTest]>>>(record).ok();
    let Some(record) = record.filter(|record| record.stamp == *stamp) else { return };
    if let Some(digest) = record.digest {
        _ = source.digest.set(Some(digest));
    }
    if let Some(header) = record.header {
        _ = source.header.set(header);
    }
    if let Some(tests) = record.tests {
        _ = source.tests.set(tests);
    }
}
