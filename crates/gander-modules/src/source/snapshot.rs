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
    snapshot: Arc<Snapshot>,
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

    pub fn directory(self: &Arc<Self>, path: &Path, files: &Files) -> io::Result<Directory> {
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
        for source in &mut directory.sources {
            let known = listing.sources.binary_search_by(|(name, _)| name.cmp(&&*source.name)).ok();
            let record = known.map_or(0..0, |index| range_in(&self.bytes, listing.sources[index].1));
            source.remembered = Some(Box::new(Remembered { snapshot: self.clone(), record, stamp: OnceLock::new() }));
        }
        Ok(Directory { stamp, ..directory })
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
        visited.iter().for_each(|directory| add(key(&directory.path), &Listing::encode(directory)));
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
    fn encode(directory: &Directory) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.bytes(directory.stamp.as_slice().as_flattened());
        writer.number(directory.has_go_mod.into());
        writer.list(&directory.subdirectories, |writer, name| writer.text(name));
        writer.list(&directory.sources, |writer, source| {
            writer.text(&source.name);
            writer.bytes(&source.remembered.as_ref().map(|remembered| remembered.encode(source)).unwrap_or_default());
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

impl Remembered {
    /// The first time, takes the file's stamp, and fills in what is remembered under that.
    pub fn recall(&self, source: &Source) {
        self.stamp.get_or_init(|| self.snapshot.stamp(&source.path).inspect(|stamp| _ = self.decode(stamp, source)));
    }

    pub fn note_reading(&self) {
        self.snapshot.is_outdated.fetch_or(matches!(self.stamp.get(), Some(Some(_))), Ordering::Relaxed);
    }

    fn encode(&self, source: &Source) -> Vec<u8> {
        let mut writer = Writer::default();
        match self.stamp.get() {
            None => writer.0.extend(&self.snapshot.bytes[self.record.clone()]),
            Some(None) => {}
            Some(Some(stamp)) => {
                let header = source.header.get().filter(|header| header.fault.is_none());
                writer.bytes(stamp);
                writer.bytes(source.digest.get().copied().flatten().map(Digest::to_le_bytes).as_slice().as_flattened());
                writer.list(header.as_slice(), |writer, header| writer.header(header));
                writer
                    .list(header.and(source.tests.get()).as_slice(), |writer, tests| writer.list(tests, Writer::test));
            }
        }
        writer.0
    }

    fn decode(&self, stamp: &Stamp, source: &Source) -> Option<()> {
        let mut reader = Reader(&self.snapshot.bytes[self.record.clone()]);
        reader.bytes().filter(|remembered| remembered == stamp)?;
        if let Ok(digest) = reader.bytes()?.try_into() {
            _ = source.digest.set(Some(Digest::from_le_bytes(digest)));
        }
        if reader.number()? == 1 {
            _ = source.header.set(Box::new(reader.header()?));
        }
        if reader.number()? == 1 {
            _ = source.tests.set(reader.list(Reader::test)?.into());
        }
        Some(())
    }
}
