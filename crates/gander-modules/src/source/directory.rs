//! The summary of one directory, the same for every platform.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::files::{Entry, EntryKind, Files};
use super::header::{Header, HeaderError};
use super::snapshot::{Remembered, Snapshot, Stamp};
use super::test_functions::{self, UnusualTest};
use crate::memo::Memo;
use crate::{Digest, digest};

/// By their spelling, which is quicker to hash and compare than a `Path`.
pub(super) type Directories = Memo<OsString, Result<Arc<Directory>, Arc<io::Error>>>;

/// Summaries of directories on disk, for several loads to share. Clones refer to the same cache.
///
/// It never looks at the disk a second time: a long-lived process says what changed.
/// Directories that an overlay alters are not kept here.
#[derive(Clone, Default)]
pub struct DirectoryCache {
    pub(super) listed: Arc<Directories>,
    pub(super) snapshot: Option<Arc<Snapshot>>,
}

impl DirectoryCache {
    /// Forgets what a change to the file or directory at the absolute `path` could have outdated.
    pub fn invalidate(&self, path: &Path) {
        self.listed.forget(|dir| Path::new(dir).starts_with(path) || path.starts_with(dir));
    }

    /// A cache that starts from what [`Self::save`] gave in an earlier process of this very build, or
    /// from no bytes. It uses only what the file system shows to be unchanged since.
    pub fn restore(saved: Vec<u8>) -> Self {
        Self { snapshot: Some(Arc::new(Snapshot::new(saved))), ..Self::default() }
    }

    /// What a [restored](Self::restore) cache knows now, if that is more than it started with.
    pub fn save(&self) -> Option<Vec<u8>> {
        self.snapshot.as_ref()?.update(|| self.listed.values().into_iter().flatten().collect())
    }
}

pub(crate) struct Directory {
    pub path: Arc<Path>,
    /// Sorted by name.
    pub sources: Vec<Source>,
    /// Sorted, and without symbolic links.
    pub subdirectories: Vec<OsString>,
    pub has_go_mod: bool,
    /// Whether it is the top of a git repository.
    pub has_git: bool,
    pub has_gitignore: bool,
    /// Present if the listing holds for as long as the directory has this stamp.
    pub(super) stamp: Option<Stamp>,
}

impl Directory {
    /// Summarizes the directory at `path`, given its entries. No file is opened yet.
    pub fn new(path: &Path, entries: Vec<Entry>, files: &Files) -> Self {
        let (sources, subdirectories, has_go_mod, has_git, has_gitignore) = Default::default();
        let mut directory =
            Self { path: path.into(), sources, subdirectories, has_go_mod, has_git, has_gitignore, stamp: None };
        directory.sources.reserve(entries.len());
        let (prefix, mut spelling) = (path.join(""), OsString::new());
        for Entry { name, kind } in entries {
            directory.has_git |= name == ".git";
            directory.has_gitignore |= name == ".gitignore";
            if kind == EntryKind::Directory {
                directory.subdirectories.push(name);
                continue;
            }
            directory.has_go_mod |= name == "go.mod" && (kind != EntryKind::Link || files.is_file(&path.join(&name)));
            let Some(language) = Language::of(&name) else { continue };
            spelling.clear();
            spelling.extend([prefix.as_os_str(), &name]);
            let path: Arc<Path> = Path::new(&spelling).into();
            let kind = if kind == EntryKind::Link { files.kind(&path).unwrap_or(EntryKind::File) } else { kind };
            if kind != EntryKind::Directory {
                directory.sources.push(Source::new(as_text(name), path, language, kind == EntryKind::File));
            }
        }
        directory.sources.shrink_to_fit();
        directory
    }

    /// Pretends that the directory at `path` holds just the files at `paths`, in that order.
    pub fn of_files(path: &Path, paths: &[PathBuf], files: &Files) -> Self {
        let names = paths.iter().filter_map(|path| path.file_name());
        Self::new(path, names.map(|name| Entry { name: name.into(), kind: EntryKind::File }).collect(), files)
    }

    pub fn go_sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| source.language == Language::Go)
    }

    pub fn source(&self, name: &str) -> Option<&Source> {
        self.sources.binary_search_by(|source| (*source.name).cmp(name)).ok().map(|index| &self.sources[index])
    }

    /// Whether the directory provides a package on some platform, as far as names tell.
    pub fn has_go_files(&self) -> bool {
        self.go_sources().any(|source| !source.is_hidden)
    }
}

fn as_text(name: OsString) -> Box<str> {
    name.into_string().unwrap_or_else(|name| name.to_string_lossy().into()).into()
}

/// What the go command takes a file for, by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Go,
    Assembly,
    /// Assembly that only a C compiler reads.
    CAssembly,
    C,
    Cxx,
    ObjectiveC,
    Fortran,
    Swig,
    CHeader,
    Object,
}

impl Language {
    fn of(name: &OsStr) -> Option<Self> {
        let name = name.as_encoded_bytes();
        Some(match &name[name.iter().rposition(|&byte| byte == b'.')? + 1..] {
            b"go" => Self::Go,
            b"s" => Self::Assembly,
            b"S" | b"sx" => Self::CAssembly,
            b"c" => Self::C,
            b"cc" | b"cpp" | b"cxx" => Self::Cxx,
            b"m" => Self::ObjectiveC,
            b"f" | b"F" | b"for" | b"f90" => Self::Fortran,
            b"swig" | b"swigcxx" => Self::Swig,
            b"h" | b"hh" | b"hpp" | b"hxx" => Self::CHeader,
            b"syso" => Self::Object,
            _ => return None,
        })
    }
}

/// A file that could be part of a package.
pub(crate) struct Source {
    pub name: Box<str>,
    pub path: Arc<Path>,
    pub language: Language,
    /// Whether its name starts with `_` or `.`.
    pub is_hidden: bool,
    pub is_test: bool,
    /// False for pipes and devices, where opening could wait for ever.
    pub is_regular: bool,
    pub(super) header: OnceLock<Box<Header>>,
    pub(super) tests: OnceLock<Box<[UnusualTest]>>,
    pub(super) digest: OnceLock<Option<[u8; size_of::<Digest>()]>>,
    pub(super) remembered: Option<Remembered>,
}

impl Source {
    fn new(name: Box<str>, path: Arc<Path>, language: Language, is_regular: bool) -> Self {
        let (is_hidden, is_test) = (name.starts_with(['_', '.']), name.ends_with("_test.go"));
        let (header, tests, digest, remembered) = Default::default();
        Self { name, path, language, is_hidden, is_test, is_regular, header, tests, digest, remembered }
    }

    pub fn header(&self, files: &Files) -> &Header {
        self.recalled::<Box<_>>(&self.header, files, || {
            let header = match self.language {
                // Objects have no text, and no verdict depends on which C headers are selected.
                Language::Object | Language::CHeader => Ok(Header::default()),
                _ if !self.is_regular => Err(io::Error::other("not a regular file")),
                language => files.header(&self.path, language == Language::Go),
            };
            Box::new(
                header.unwrap_or_else(|error| Header {
                    fault: Some(HeaderError::Unreadable(error)),
                    ..Header::default()
                }),
            )
        })
    }

    /// Absent if the file cannot be read.
    pub fn digest(&self, files: &Files) -> Option<Digest> {
        let read = || Some(digest(&self.is_regular.then(|| files.read(&self.path))?.ok()?).to_le_bytes());
        self.recalled(&self.digest, files, read).map(Digest::from_le_bytes)
    }

    /// One of the things known about the file: from a snapshot, or else by `read`.
    fn recalled<'s, T>(&'s self, known: &'s OnceLock<T>, files: &Files, read: impl FnOnce() -> T) -> &'s T {
        if let (None, Some(remembered), Some(snapshot)) = (known.get(), &self.remembered, files.snapshot()) {
            snapshot.recall(self, remembered, || known.get().is_some());
        }
        known.get_or_init(read)
    }

    /// Empty if the file is broken, which its header or the compiler will report.
    pub fn unusual_tests(&self, files: &Files) -> &[UnusualTest] {
        self.recalled::<Box<_>>(&self.tests, files, || {
            let header = self.header(files);
            let text = if header.fault.is_none() { files.read(&self.path).unwrap_or_default() } else { Vec::new() };
            test_functions::unusual_tests(&text, header.has_standard_testing).into()
        })
    }
}
