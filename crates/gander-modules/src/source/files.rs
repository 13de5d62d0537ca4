//! The file system, as seen through an overlay.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gander_syntax::MAX_FILE_SIZE;
use rustc_hash::FxHashSet;

use super::directory::{Directories, Directory, DirectoryCache};
use super::header::Header;
use super::snapshot::Snapshot;
use crate::{Config, Error, paths};

/// What an overlay puts at a path.
#[derive(Clone)]
pub(crate) enum OverlayEntry {
    Deleted,
    File(PathBuf),
    Memory(Arc<[u8]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Directory,
    Link,
    Special,
}

impl From<FileType> for EntryKind {
    fn from(file_type: FileType) -> Self {
        match file_type {
            _ if file_type.is_file() => Self::File,
            _ if file_type.is_dir() => Self::Directory,
            _ if file_type.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

pub(crate) struct Entry {
    pub name: OsString,
    pub kind: EntryKind,
}

/// All paths given to it are absolute and clean.
pub(crate) struct Files {
    pub overlay: BTreeMap<PathBuf, OverlayEntry>,
    /// The directories whose own entries the overlay changes.
    altered: FxHashSet<PathBuf>,
    /// Whether the overlay puts something in the place of a directory, and so hides what is in that.
    hides: bool,
    on_disk: DirectoryCache,
    overlaid: Directories,
}

impl Files {
    /// The overlay of `overlay_file`, under that of `config`. Relative paths start at `dir`.
    pub fn new(config: &Config, dir: &Path, overlay_file: Option<&Path>) -> Result<Self, Error> {
        let mut overlay = overlay_file.map(|file| read_overlay(&dir.join(file), dir)).transpose()?.unwrap_or_default();
        for (path, contents) in &config.overlay {
            overlay.insert(paths::absolute(dir, path), OverlayEntry::Memory(contents.clone()));
        }
        let mut altered = FxHashSet::default();
        for path in overlay.keys() {
            // A directory that only the overlay has is a new entry of the one above.
            for dir in path.ancestors().skip(1) {
                if !altered.insert(dir.into()) || dir.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                    break;
                }
            }
        }
        let hides = overlay.keys().any(|path| path.is_dir());
        Ok(Self { overlay, altered, hides, on_disk: config.directories.clone(), overlaid: Directories::default() })
    }

    pub(super) fn snapshot(&self) -> Option<&Snapshot> {
        self.on_disk.snapshot.as_deref()
    }

    pub fn directory(&self, path: &Path) -> Result<Arc<Directory>, Arc<io::Error>> {
        if self.is_overlaid(path) {
            return self.overlaid.get(path.as_os_str(), || self.list(path));
        }
        self.on_disk.listed.get(path.as_os_str(), || match self.snapshot() {
            Some(snapshot) => Ok(Arc::new(snapshot.directory(path, self)?)),
            None => self.list(path),
        })
    }

    fn list(&self, path: &Path) -> Result<Arc<Directory>, Arc<io::Error>> {
        Ok(Arc::new(Directory::new(path, self.entries(path)?, self)))
    }

    fn is_overlaid(&self, dir: &Path) -> bool {
        !self.overlay.is_empty() && (self.altered.contains(dir) || self.replacement(dir).is_some())
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.replacement(path) {
            None => read_file(path),
            Some(OverlayEntry::File(actual)) => read_file(actual),
            Some(OverlayEntry::Memory(contents)) => Ok(contents.to_vec()),
            Some(OverlayEntry::Deleted) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// The size of a file, provided that it can be opened.
    pub fn size(&self, path: &Path) -> io::Result<u64> {
        match self.replacement(path) {
            None => Ok(File::open(path)?.metadata()?.len()),
            Some(OverlayEntry::File(actual)) => Ok(File::open(actual)?.metadata()?.len()),
            Some(_) => Ok(self.read(path)?.len() as u64),
        }
    }

    pub fn read_text(&self, path: &Path) -> io::Result<String> {
        let text = String::from_utf8(self.read(path)?);
        Ok(text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
    }

    pub(super) fn header(&self, path: &Path, is_go: bool) -> io::Result<Header> {
        match self.replacement(path) {
            None => Header::read(File::open(path)?, is_go),
            Some(OverlayEntry::File(actual)) => Header::read(File::open(actual)?, is_go),
            Some(_) => Header::read(io::Cursor::new(self.read(path)?), is_go),
        }
    }

    /// What is at `path`, following symbolic links.
    pub fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.kind_by(path, Path::metadata)
    }

    /// What is at `path`, which may be a symbolic link.
    pub fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        self.kind_by(path, Path::symlink_metadata)
    }

    fn kind_by(&self, path: &Path, metadata: fn(&Path) -> io::Result<fs::Metadata>) -> Option<EntryKind> {
        match self.replacement(path) {
            _ if self.overlay_below(path).any(|(_, entry)| !matches!(entry, OverlayEntry::Deleted)) => {
                Some(EntryKind::Directory)
            }
            Some(OverlayEntry::Deleted) => None,
            Some(_) => Some(EntryKind::File),
            None => Some(metadata(path).ok()?.file_type().into()),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::File)
    }

    pub fn is_dir(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::Directory)
    }

    /// The entries of a directory, sorted by name.
    pub fn entries(&self, dir: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = match self.replacement(dir) {
            None => entries_on_disk(dir),
            Some(_) => Err(io::ErrorKind::NotFound.into()),
        };
        for (path, replacement) in self.overlay_below(dir) {
            let mut elements = path.iter().skip(dir.iter().count());
            let Some(name) = elements.next() else { continue };
            let kind = if elements.next().is_some() { EntryKind::Directory } else { EntryKind::File };
            let is_deleted = matches!(replacement, OverlayEntry::Deleted);
            if is_deleted && (kind == EntryKind::Directory || entries.is_err()) {
                continue;
            }
            let mut list = entries.unwrap_or_default();
            list.retain(|entry| entry.name != name);
            list.extend((!is_deleted).then(|| Entry { name: name.into(), kind }));
            entries = Ok(list);
        }
        let mut entries = entries?;
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    /// Whether the overlay adds, replaces or deletes a file of `dir` itself.
    pub fn has_overlay_in(&self, dir: &Path) -> bool {
        self.overlay_below(dir).any(|(path, _)| path.parent() == Some(dir))
    }

    /// The overlay's entries at any depth below `dir`.
    pub fn overlay_below(&self, dir: &Path) -> impl Iterator<Item = (&PathBuf, &OverlayEntry)> {
        let from_dir = (Bound::Excluded(dir), Bound::Unbounded);
        self.overlay.range::<Path, _>(from_dir).take_while(move |(path, _)| path.starts_with(dir))
    }

    fn replacement(&self, path: &Path) -> Option<&OverlayEntry> {
        if self.overlay.is_empty() {
            return None;
        }
        let is_hidden = || self.hides && path.ancestors().any(|parent| self.overlay.contains_key(parent));
        self.overlay.get(path).or_else(|| is_hidden().then_some(&OverlayEntry::Deleted))
    }
}

/// Refuses a file that is too large before it takes any memory.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_SIZE as u64 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut contents = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut contents)?;
    Ok(contents)
}

fn entries_on_disk(dir: &Path) -> io::Result<Vec<Entry>> {
    let entry = |entry: fs::DirEntry| Ok(Entry { name: entry.file_name(), kind: entry.file_type()?.into() });
    fs::read_dir(dir)?.map(|result| result.and_then(entry)).collect()
}

/// See `-overlay` in <https://pkg.go.dev/cmd/go#hdr-Compile_packages_and_dependencies>.
fn read_overlay(file: &Path, dir: &Path) -> Result<BTreeMap<PathBuf, OverlayEntry>, Error> {
    let malformed = |why: &dyn std::fmt::Display| {
        let form = r#"{"Replace": {"PATH": "REPLACEMENT"}}"#;
        Error::new(format!("parsing overlay {}: {why}; its form is {form}", file.display()))
    };
    let text = fs::read(file).map_err(|error| Error::unreadable(file, &error))?;
    let fields: BTreeMap<String, serde_json::Value> = serde_json::from_slice(&text).map_err(|why| malformed(&why))?;
    // Go's JSON decoder ignores the case of field names, and takes null for the empty value.
    let field = fields.into_iter().find(|(name, _)| name.eq_ignore_ascii_case("Replace")).unwrap_or_default().1;
    let pairs: Option<BTreeMap<String, Option<String>>> =
        serde_json::from_value(field).map_err(|why| malformed(&why))?;

    let mut overlay = BTreeMap::new();
    for (path, actual) in pairs.unwrap_or_default() {
        let actual = actual.filter(|actual| !actual.is_empty()).map(|actual| paths::absolute(dir, actual));
        let replacement = actual.map_or(OverlayEntry::Deleted, OverlayEntry::File);
        if path.is_empty() || overlay.insert(paths::absolute(dir, &path), replacement).is_some() {
            return Err(malformed(&format_args!("the path {path:?} is empty or repeated")));
        }
    }
    Ok(overlay)
}
