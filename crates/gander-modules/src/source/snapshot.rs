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

use super::directory::{Digest, Directory, Source, digest};
use super::encoding::{Reader, Writer};
use super::files::{Entry, EntryKind, Files};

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
        let mut reader = Reader(&bytes);
        let next =
            || Some((Digest::from_le_bytes(reader.bytes()?.try_into().ok()?), range_in(&bytes, reader.bytes()?)));
        let records = std::iter::from_fn(next).collect();
        Snapshot { bytes, records, settled: SystemTime::now() - SETTLED, is_outdated: AtomicBool::new(false) }
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        stamp(&fs::metadata(path).ok()?, self.settled)
    }

    pub fn directory(&self, path: &Path, files: &Files) -> io::Result<Directory> {
        let record = self.records.get(&key(path)).and_then(|range| Listing::decode(&self.bytes[range.clone()]));
        let (listing, mut stamp) = (record.unwrap_or_default(), self.stamp(path));
        let mut directory = if stamp.is_some_and(|stamp| stamp == listing.stamp) {
            let entries = listing.sources.iter().map(|&(name, _)| Entry { name: name.into(), kind: EntryKind::File });
            let subdirectories = listing.subdirectories.iter().map(|&name| name.into()).collect();
            Directory {
                subdirectories,
                has_go_mod: listing.has_go_mod,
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
        let (mut writer, mut written) = (Writer::default(), FxHashSet::default());
        let mut add = |key: Digest, record: &[u8]| {
            if written.insert(key) {
                writer.bytes(&key.to_le_bytes());
                writer.bytes(record);
            }
        };
        visited.iter().for_each(|directory| add(key(&directory.path), &Listing::encode(directory, &self.bytes)));
        if self.bytes.len() < MAX_UNVISITED {
            self.records.iter().for_each(|(&key, range)| add(key, &self.bytes[range.clone()]));
        }
        Some(writer.0)
    }
}

fn range_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// A directory's record.
#[derive(Default)]
struct Listing<'a> {
    stamp: &'a [u8],
    has_go_mod: bool,
    subdirectories: Vec<&'a str>,
    /// Names, with the records of their files.
    sources: Vec<(&'a str, &'a [u8])>,
}

impl<'a> Listing<'a> {
    fn encode(directory: &Directory, old: &[u8]) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.bytes(directory.stamp.as_slice().as_flattened());
        writer.number(directory.has_go_mod.into());
        writer.list(&directory.subdirectories, |writer, name| writer.text(name));
        writer.list(&directory.sources, |writer, source| {
            writer.text(&source.name);
            writer.bytes(&encode_file(source, old));
        });
        writer.0
    }

    fn decode(record: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(record);
        Some(Listing {
            stamp: reader.bytes()?,
            has_go_mod: reader.number()? != 0,
            subdirectories: reader.list(Reader::text)?,
            sources: reader.list(|reader| Some((reader.text()?, reader.bytes()?)))?,
        })
    }
}

/// A file's record. One that this run did not look at keeps what it has in the `old` snapshot.
fn encode_file(source: &Source, old: &[u8]) -> Vec<u8> {
    let Some(Remembered { record, stamp }) = &source.remembered else { return Vec::new() };
    let Some(stamp) = stamp.get() else { return old[record.clone()].into() };
    let Some(stamp) = stamp else { return Vec::new() };
    let (mut writer, header) = (Writer::default(), source.header.get().filter(|header| header.fault.is_none()));
    writer.bytes(stamp);
    writer.bytes(source.digest.get().copied().flatten().as_slice().as_flattened());
    writer.list(header.as_slice(), |writer, header| writer.header(header));
    writer.list(header.and(source.tests.get()).as_slice(), |writer, tests| writer.list(tests, Writer::test));
    writer.0
}

/// Fills in `source` from a record, if that has the file's present `stamp`.
fn decode_file(record: &[u8], stamp: &Stamp, source: &Source) -> Option<()> {
    let mut reader = Reader(record);
    reader.bytes().filter(|remembered| remembered == stamp)?;
    if let Ok(digest) = reader.bytes()?.try_into() {
        _ = source.digest.set(Some(digest));
    }
    if let Some(header) = reader.option(Reader::header)? {
        _ = source.header.set(Box::new(header));
    }
    if let Some(tests) = reader.option(|reader| reader.list(Reader::test))? {
        _ = source.tests.set(tests.into());
    }
    Some(())
}
