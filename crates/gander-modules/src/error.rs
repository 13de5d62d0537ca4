//! The two ways to fail: a load that cannot be carried out, and code that go would reject.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::Target;

/// The load could not be carried out. The text names the cause and, where there is one, the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    is_empty_match: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_empty_match: false }
    }

    pub(crate) fn empty_match(message: String) -> Self {
        Self { message, is_empty_match: true }
    }

    pub(crate) fn with_notes(self, notes: &[String]) -> Self {
        Self { message: notes.iter().fold(self.message, |message, note| message + "\n\t" + note), ..self }
    }

    /// Whether the patterns are sound, but match no package on this platform.
    pub fn is_empty_match(&self) -> bool {
        self.is_empty_match
    }

    pub fn unknown_target(target: &Target) -> Self {
        Self::new(format!("unsupported GOOS/GOARCH pair {target}; `go tool dist list` shows all"))
    }

    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::new(format!("cannot read {}: {error}", path.display()))
    }

    pub fn no_toolchain(needed_for: &str) -> Self {
        Self::new(format!(
            "{needed_for} needs a Go installation, and there is none on PATH; \
             install one from https://go.dev/dl or set GOROOT"
        ))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Something in the user's code or module files that makes the go command fail.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file at fault, if one is.
    pub file: Option<PathBuf>,
    /// A byte offset in `file`.
    pub offset: Option<u32>,
    pub kind: ProblemKind,
    /// In go's words. Further lines start with a tab.
    pub message: String,
}

/// What a [`Problem`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemKind {
    /// A malformed package clause or import declaration in a file that stays in its package.
    /// The compiler would object too, in its own words.
    HeaderSyntax,
    /// A file is beyond what gander reads.
    TooLarge,
    /// The files of a directory do not form a package.
    Package,
    /// A package named without a wildcard has only tests: `go build` refuses it, `go test` does not.
    OnlyTests,
    /// An import that cannot be resolved or is not allowed.
    Import,
    /// go.mod, go.work, go.sum or a vendor directory.
    Module,
    /// A `//go:embed` pattern.
    Embed,
    /// A test function.
    Test,
    /// What cgo or the C compiler said.
    Cgo,
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { file: None, offset: None, kind, message: message.into() }
    }

    pub(crate) fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub(crate) fn at(self, file: &Path, offset: u32) -> Self {
        Self { offset: Some(offset), ..self.in_file(file) }
    }
}

/// Why loading ended before it had any package.
pub(crate) enum Stop {
    Error(Error),
    Problems(Vec<Problem>),
    /// This module version has to be downloaded first.
    NotDownloaded(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Problems(vec![problem])
    }
}
