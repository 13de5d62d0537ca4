//! Where the typed files of recorded packages go.

use gander_modules::PackageId;
use gander_types::facts::PackageFacts;

use crate::analysis::Found;
use crate::program::{Contents, Source};

/// Is given each recorded file as soon as it has been checked, and then each recorded package. Calls come from any
/// thread. `is_valid` says that no error has been found in the file or package.
pub(crate) trait Reader: Sync {
    fn grain(&self) -> Grain;
    fn file(&self, id: PackageId, file: Source, is_valid: bool) -> Reading;
    /// `reading` joins what [`Self::file`] made of the package's files.
    fn package(&self, id: PackageId, reading: Reading, is_valid: bool) -> Reading;
}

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

    pub fn into_contents(self, id: gander_types::PackageId) -> Contents {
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
