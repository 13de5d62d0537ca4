//! What the compiler would be told about one package.

use std::path::Path;
use std::sync::Arc;

use crate::{GoVersion, Module, Problem};

/// A package of one [`Graph`](crate::Graph).
///
/// Ids are dense, but which package has which differs from run to run: never sort output by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackageId(pub(super) u32);

impl PackageId {
    /// A position in a table of [`Graph::package_count`](crate::Graph::package_count) entries.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The inverse of [`Self::index`].
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

/// The files that one run of the compiler would get, with their circumstances.
#[derive(Clone, Debug)]
pub struct Package {
    /// As the compiler knows it: `vendor/golang.org/x/net/idna`, `fmt_test`, `command-line-arguments`.
    pub import_path: Arc<str>,
    /// From the package clauses. Empty if there is no well-formed one.
    pub name: Arc<str>,
    pub dir: Arc<Path>,
    /// In the compiler's order, with those that import `"C"` last. There are none if the directory
    /// has only tests, or if `problems` says why.
    pub files: Arc<[GoFile]>,
    pub imports: Imports,
    /// `None` in GOROOT, and for files named on the command line.
    pub module: Option<Arc<Module>>,
    /// The module's `go` line or its default. Its [`GoVersion::minor`] is the language version.
    pub go: GoVersion,
    /// Whether it is in GOROOT: the compiler's `-std`.
    pub is_std: bool,
    /// Whether the compiler treats it as part of the runtime.
    pub is_runtime: bool,
    /// The compiler's `-complete`: no other language could supply a function's missing body.
    pub is_complete: bool,
    /// Whether [`Graph::cgo`](crate::Graph::cgo) has files to add.
    pub uses_cgo: bool,
    /// Sorted by pattern. A pattern that has a problem is left out.
    pub embeds: Arc<[Embed]>,
    /// Test functions whose parameter type is left for the type checker to confirm.
    pub unverified_tests: Vec<TestFunction>,
    pub variant: Variant,
    /// Each is in one package only: a variant does not repeat those of the plain package.
    pub problems: Vec<Problem>,
}

/// Tests make further packages out of a directory, each with types of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Plain,
    /// The files of `plain` and the test files that are in the same package.
    WithTests {
        plain: PackageId,
    },
    /// The files of `package p_test` that sit beside `plain`.
    ExternalTest {
        plain: PackageId,
    },
    /// The files of `plain` once more, because the external test of `tested` reaches that
    /// package through them, and has to find it with its tests.
    Intermediate {
        plain: PackageId,
        tested: PackageId,
    },
}

#[derive(Clone, Debug)]
pub struct GoFile {
    /// Absolute. Read it with [`Graph::read`](crate::Graph::read).
    pub path: Arc<Path>,
    /// In bytes, when its header was read.
    pub size: u64,
    pub imports_c: bool,
    /// Whether it imports `embed` and has a `//go:embed` pattern.
    pub has_embed: bool,
}

/// What an import path stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportTarget {
    Package(PackageId),
    Unsafe,
    C,
    /// One of the package's problems says why.
    Failed,
}

/// The imports of all files of a package, and those that cgo's output adds.
#[derive(Clone, Debug)]
pub struct Imports {
    /// Sorted.
    pub(super) paths: Arc<[&'static str]>,
    pub(super) targets: Box<[ImportTarget]>,
}

impl Imports {
    /// Looks up a path as the source has it, without its quotes. `None` is possible only in a
    /// file with a syntax error, where an import may lie beyond the header.
    pub fn get(&self, path: &str) -> Option<ImportTarget> {
        self.paths.binary_search_by(|known| (**known).cmp(path)).ok().map(|index| self.targets[index])
    }

    /// Sorted by path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, ImportTarget)> {
        self.paths.iter().copied().zip(self.targets.iter().copied())
    }

    /// The targets that are packages, sorted by path.
    pub fn packages(&self) -> impl Iterator<Item = PackageId> {
        self.targets.iter().filter_map(|target| target.package())
    }
}

impl ImportTarget {
    pub fn package(self) -> Option<PackageId> {
        if let Self::Package(id) = self { Some(id) } else { None }
    }
}

/// A `//go:embed` pattern and what it matches.
#[derive(Clone, Debug, Hash)]
pub struct Embed {
    /// Without quotes, but with any `all:`.
    pub pattern: Box<str>,
    /// Sorted, slash-separated, and relative to the package's directory.
    pub files: Vec<String>,
}

/// A function that `go test` would call. It takes `*X` or `*p.X`, where that might not be testing's.
#[derive(Clone, Debug)]
pub struct TestFunction {
    pub name: Box<str>,
    pub file: Arc<Path>,
    /// Of the keyword `func`.
    pub offset: u32,
    /// The parameter has to be a pointer to this type of package testing: `T`, `B`, `F` or `M`.
    pub parameter: char,
}
