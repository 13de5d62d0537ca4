//! Where the typed files of recorded packages go.

use gander_modules::{Digest, PackageId};
use gander_types::facts::PackageFacts;

use crate::analysis::{Finding, Found};
use crate::program::{Contents, Source};

/// Is given each recorded file as soon as it has been checked, and then each recorded package. Calls come from any
/// thread. `is_valid` says that no error has been found in the file or package.
pub(crate) trait Reader: Sync {
    fn grain(&self) -> Grain;
    fn file(&self, id: PackageId, file: Source, is_valid: bool) -> Reading;
    /// `reading` joins what [`Self::file`] made of the package's files.
    fn package(&self, id: PackageId, reading: Reading, is_valid: bool) -> Reading;
    /// Present if all that it makes of a package is findings, which the cache can keep.
    fn memory(&self) -> Option<&dyn Memory> {
        None
    }
}

/// Turns the findings in a package into bytes for its entry in the cache, and back.
pub(crate) trait Memory {
    /// What the findings depend on, apart from all that the package's verdict does.
    fn key(&self, id: PackageId) -> Digest;
    /// Absent if they must not be kept.
    fn store(&self, id: PackageId, found: &Found, sources: SourceDigests<'_>) -> Option<Vec<u8>>;
    /// Absent if they no longer hold.
    fn restore(&self, id: PackageId, bytes: &[u8], sources: SourceDigests<'_>) -> Option<Vec<Finding>>;
}

/// For a package that has had its turn, a digest of all its source and of all that it imports.
pub(crate) type SourceDigests<'a> = &'a dyn Fn(PackageId) -> u64;

/// Which files of a package with tests are recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    /// Only its test files. The others are recorded with the plain package.
    Files,
    /// All of them.
    Packages,
}

/// What a [`Reader`] made of a file or a package.
#[derive(Default)]
pub(crate) struct Reading {
    /// The files that it keeps.
    pub files: Vec<Source>,
    pub facts: Option<PackageFacts>,
    pub found: Found,
}

impl Reading {
    pub fn keeping(file: Source) -> Reading {
        Reading { files: vec![file], ..Reading::default() }
    }

    pub(super) fn append(&mut self, mut later: Reading) {
        self.files.append(&mut later.files);
        self.found.append(later.found);
    }

    pub fn into_contents(self, id: gander_types::WorldPackageId) -> Contents {
        Contents { id, files: self.files, facts: self.facts }
    }
}

/// Keeps everything that is recorded.
pub(crate) struct Keep;

impl Reader for Keep {
    fn grain(&self) -> Grain {
        Grain::Packages
    }

    fn file(&self, _: PackageId, mut file: Source, _: bool) -> Reading {
        file.shrink_to_fit();
        Reading::keeping(file)
    }

    fn package(&self, _: PackageId, reading: Reading, _: bool) -> Reading {
        reading
    }
}
