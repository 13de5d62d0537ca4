//! A folder of results that earlier runs left.
//!
//! Each entry is a file, named by the digest of its key and of the running program, so that no build
//! trusts what another left. It is moved into place whole, and ends in a checksum. Whatever goes wrong in
//! reading or writing one, it counts as absent: that costs time, and nothing else.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use gander_modules::{Digest, digest, digest_of};
use rustc_hash::FxHashMap;

/// The entries are spread over this many folders, each of which is kept within its share of the limit.
const SHARDS: Digest = 64;
const MAX_BYTES: u64 = 512 << 20;
/// What a small file takes on disk.
const BLOCK: u64 = 4096;
/// An entry's time says when it was last used, give or take this much.
const USE_INTERVAL: Duration = Duration::from_secs(3600);
const PARTIAL_PREFIX: &str = "partial-entry-";

/// Where [`check`](crate::check) remembers which packages were free of errors.
#[derive(Clone, Debug)]
pub struct Cache {
    dir: PathBuf,
    /// If present, it has the entries, and the folder is not used.
    memory: Option<Arc<Mutex<EntriesInMemory>>>,
}

type EntriesInMemory = FxHashMap<Vec<u8>, Vec<u8>>;

impl Cache {
    /// The folder that `GANDER_CACHE` names, or else `gander` in the user's cache folder.
    pub fn of_user() -> Option<Cache> {
        let named = std::env::var_os("GANDER_CACHE").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        Some(Cache::at(named.or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("gander")))?))
    }

    /// The folder is made when there is something to put in it.
    pub fn at(dir: impl Into<PathBuf>) -> Cache {
        Cache { dir: dir.into(), memory: None }
    }

    /// Lets the modules of one run share their work, and leaves nothing behind.
    pub(crate) fn in_memory() -> Cache {
        Cache { dir: PathBuf::new(), memory: Some(Arc::default()) }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Removes all entries, and nothing else that the folder may hold.
    pub fn clean(&self) -> io::Result<()> {
        for shard in (0..SHARDS).map(|number| self.shard(number)).filter(|shard| shard.exists()) {
            entries(&shard)?.iter().try_for_each(|entry| remove(&entry.path()))?;
            _ = fs::remove_dir(shard);
        }
        Ok(())
    }

    fn shard(&self, name: Digest) -> PathBuf {
        self.dir.join(format!("{:02x}", name % SHARDS))
    }

    fn path(&self, name: Digest) -> PathBuf {
        self.shard(name).join(format!("{name:032x}"))
    }

    /// Absent if the running program cannot be read.
    fn name(&self, key: &[u8]) -> Option<Digest> {
        static PROGRAM: OnceLock<Option<Digest>> = OnceLock::new();
        let program = (*PROGRAM.get_or_init(|| self.digest_of_program()))?;
        Some(digest_of(&(program, env!("CARGO_PKG_VERSION"), key)))
    }

    /// Its contents count, so that a copy on another machine can use the same entries. Only its first run reads them.
    fn digest_of_program(&self) -> Option<Digest> {
        // Linux does not know the path where /proc is not mounted.
        let as_started = || std::env::args_os().next().map(PathBuf::from).filter(|path| path.is_absolute());
        let path = std::env::current_exe().ok().or_else(as_started)?;
        let metadata = path.metadata().ok()?;
        let name = digest_of(&(path.as_os_str(), metadata.len(), metadata.modified().ok()?, metadata.created().ok()));
        self.read(name).and_then(|known| Some(Digest::from_le_bytes(known.try_into().ok()?))).or_else(|| {
            let found = digest(&fs::read(&path).ok()?);
            _ = self.write(name, &found.to_le_bytes());
            Some(found)
        })
    }

    pub(crate) fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        match &self.memory {
            Some(memory) => memory.lock().unwrap_or_else(PoisonError::into_inner).get(key).cloned(),
            None => self.read(self.name(key)?),
        }
    }

    pub(crate) fn put(&self, key: &[u8], bytes: &[u8]) {
        match &self.memory {
            Some(memory) => _ = memory.lock().unwrap_or_else(PoisonError::into_inner).insert(key.into(), bytes.into()),
            None => _ = self.name(key).map(|name| self.write(name, bytes)),
        }
    }

    fn read(&self, name: Digest) -> Option<Vec<u8>> {
        let path = self.path(name);
        let file = File::open(&path).ok()?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.len() <= MAX_BYTES)?;
        let mut bytes = vec![0; metadata.len() as usize];
        (&file).read_exact(&mut bytes).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(size_of::<Digest>())?);
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > USE_INTERVAL) {
            _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        (checksum == (digest(&bytes) ^ name).to_le_bytes()).then_some(bytes)
    }

    fn write(&self, name: Digest, bytes: &[u8]) -> io::Result<()> {
        let (shard, checksum) = (self.shard(name), digest(bytes));
        let create = || tempfile::Builder::new().prefix(PARTIAL_PREFIX).tempfile_in(&shard);
        let mut file = create().or_else(|_| fs::create_dir_all(&shard).and_then(|()| create()))?;
        file.write_all(&[bytes, &(checksum ^ name).to_le_bytes()].concat())?;
        file.persist(self.path(name))?;
        // Looking through a shard takes time, so it is done about once for every 64 blocks written to it.
        if (checksum ^ name >> 64) as u64 % 64 <= bytes.len() as u64 / BLOCK {
            trim(&shard, MAX_BYTES / SHARDS as u64)?;
        }
        Ok(())
    }
}

fn entries(shard: &Path) -> io::Result<Vec<fs::DirEntry>> {
    let is_ours = |name: &str| {
        name.starts_with(PARTIAL_PREFIX) || name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    Ok(fs::read_dir(shard)?.flatten().filter(|entry| entry.file_name().to_str().is_some_and(is_ours)).collect())
}

/// Another process may have been quicker.
fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Keeps the entries that were used last, as far as `limit` allows, and at least one.
fn trim(shard: &Path, limit: u64) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK), entry.path()))
    };
    let mut files: Vec<_> = entries(shard)?.into_iter().filter_map(describe).collect();
    files.sort_unstable();
    let mut total: u64 = files.iter().map(|(_, size, _)| size).sum();
    for (_, size, path) in files.iter().take(files.len().saturating_sub(1)) {
        if total > limit {
            remove(path)?;
            total -= size;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entries_used_longest_ago_go_first() {
        let dir = tempfile::tempdir().unwrap();
        let path = |number: u64| dir.path().join(format!("{number:032x}"));
        for number in 0..5 {
            let file = File::create(path(number)).unwrap();
            file.set_len(10)
                .and_then(|()| file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(number)))
                .unwrap();
        }
        trim(dir.path(), 2 * BLOCK).unwrap();
        assert_eq!((0..5).map(|number| path(number).exists()).collect::<Vec<_>>(), [false, false, false, true, true]);
    }

    #[test]
    fn a_damaged_entry_is_absent() {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::at(dir.path());
        cache.put(b"key", b"value");
        assert_eq!(cache.get(b"key").unwrap(), b"value");
        let path = cache.path(cache.name(b"key").unwrap());
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            for damaged in [whole[..at].to_vec(), [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat()] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.get(b"key"), None);
            }
        }
    }

    #[test]
    fn cleaning_spares_other_files() {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::at(dir.path());
        cache.put(b"key", b"value");
        let other = cache.path(cache.name(b"key").unwrap()).with_file_name("notes.txt");
        fs::write(&other, "mine").unwrap();
        cache.clean().unwrap();
        assert!(cache.get(b"key").is_none() && other.exists());
    }
}
