//! Chooses the files of a directory that belong to its package on the target.
//!
//! See <https://pkg.go.dev/go/build#Context.Import>.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use gander_syntax::MAX_FILE_SIZE;

use super::Embed;
use crate::environment::{Build, Tags};
use crate::paths::{self, quoted};
use crate::source::{Directory, Files, Header, HeaderError, Language, Source};
use crate::{Problem, ProblemKind};

/// A Go file that is not part of its directory's package.
#[derive(Clone, Debug)]
pub struct LeftOut {
    pub path: Arc<Path>,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Its name starts with `_` or `.`.
    Hidden,
    /// Its name ends in another GOOS or GOARCH.
    OtherPlatform,
    /// This build constraint, in the syntax of `//go:build`, does not hold.
    Constraint(String),
    /// It imports `"C"`, and cgo is off.
    NeedsCgo,
    /// It says `package documentation`.
    Documentation,
    /// It is a test, and this package's tests are not wanted.
    Test,
    /// It cannot be read, or its constraint is malformed.
    Broken,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hidden => "its name starts with _ or .",
            Self::OtherPlatform => "its name is for another platform",
            Self::Constraint(constraint) => return write!(f, "it needs //go:build {constraint}"),
            Self::NeedsCgo => "it imports \"C\" and cgo is off",
            Self::Documentation => "it is in package documentation",
            Self::Test => "it is a test",
            Self::Broken => "its build constraint cannot be read",
        })
    }
}

/// Which files are held to account, though they are not compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strictness {
    /// No test is opened: GOROOT's are known to be sound.
    WithoutTests,
    /// The tests for this platform.
    Tests,
    /// Every Go file, as when go puts a directory in its index.
    All,
    /// The files were named on the command line, so constraints do not apply.
    NamedFiles,
}

/// A file and its header.
pub(super) type Chosen<'a> = (&'a Source, &'a Header);

#[derive(Default)]
pub(super) struct ChosenFiles<'a> {
    /// Without any `_test` that only external tests add.
    pub name: &'a str,
    pub go: Vec<Chosen<'a>>,
    pub internal_tests: Vec<Chosen<'a>>,
    pub external_tests: Vec<Chosen<'a>>,
    /// In languages other than Go.
    pub others: Vec<&'a Source>,
    pub problems: Vec<Problem>,
    /// The file that gave `name`.
    named_by: &'a str,
}

/// Why a file is not selected: a [`Reason`] without its text.
enum Exclusion {
    Hidden,
    OtherPlatform,
    Constraint,
    NeedsCgo,
    Documentation,
    Broken,
}

/// Reads the header of `source` unless its name already rules it out.
fn judge<'a>(build: &Build, source: &'a Source, is_named: bool) -> Result<&'a Header, Exclusion> {
    judge_by(&build.tags, &build.files, source, is_named)
}

fn judge_by<'a>(tags: &Tags, files: &Files, source: &'a Source, is_named: bool) -> Result<&'a Header, Exclusion> {
    if source.is_hidden {
        return Err(Exclusion::Hidden);
    }
    if !is_named && !tags.allow_file_name(&source.name) {
        return Err(Exclusion::OtherPlatform);
    }
    let header = source.header(files);
    let holds = || header.constraint.as_ref().is_none_or(|constraint| constraint.holds(&|tag| tags.is_set(tag)));
    match &header.fault {
        Some(HeaderError::Unreadable(_) | HeaderError::RepeatedConstraint(_) | HeaderError::MalformedConstraint(_)) => {
            Err(Exclusion::Broken)
        }
        _ if !is_named && !holds() => Err(Exclusion::Constraint),
        Some(HeaderError::TooLarge) => Err(Exclusion::Broken),
        _ if package_name(header) == "documentation" => Err(Exclusion::Documentation),
        _ if !tags.cgo && !source.is_test && header.c_import().is_some() => Err(Exclusion::NeedsCgo),
        _ => Ok(header),
    }
}

pub(crate) fn package_name(header: &Header) -> &str {
    header.package.as_ref().map_or("", |name| name.text.as_str())
}

/// The package name in the first file that is selected, or broken, among the tests or the others.
/// It reads as few headers as it can.
pub(crate) fn first_name<'a>(build: &Build, directory: &'a Directory, among_tests: bool) -> Option<&'a str> {
    let mut candidates = directory.go_sources().filter(|source| source.is_test == among_tests);
    candidates.find_map(|source| match judge(build, source, false) {
        Ok(header) => Some(package_name(header)),
        Err(Exclusion::Broken) => Some(""),
        Err(_) => None,
    })
}

/// Whether a wildcard matches the directory.
pub(super) fn has_package(build: &Build, directory: &Directory) -> bool {
    first_name(build, directory, false).or_else(|| first_name(build, directory, true)).is_some()
}

pub(crate) fn is_selected(build: &Build, source: &Source) -> bool {
    source.language == Language::Go && suits_build(build, source)
}

pub(super) fn suits_build(build: &Build, source: &Source) -> bool {
    judge(build, source, false).is_ok()
}

/// Says why the directory has no files to compile.
pub(super) fn why_empty(build: &Build, directory: &Directory) -> String {
    let what = match directory.has_go_files() {
        true if first_name(build, directory, true).is_some() => "no non-test Go files",
        true => "build constraints exclude all Go files",
        false => "no Go files",
    };
    format!("{what} in {}", directory.path.display())
}

pub(super) fn left_out(build: &Build, dir: &Path, with_tests: bool) -> Vec<LeftOut> {
    let Ok(directory) = build.files.directory(dir) else { return Vec::new() };
    let explain = |source: &Source| {
        // A test that is not wanted need not be opened.
        let is_unwanted = source.is_test && !with_tests;
        let reason = if is_unwanted { Reason::Test } else { why_left_out(&build.tags, &build.files, source)? };
        Some(LeftOut { path: source.path.clone(), reason })
    };
    directory.go_sources().filter_map(explain).collect()
}

/// Absent if the file is selected under these tags.
pub(crate) fn why_left_out(tags: &Tags, files: &Files, source: &Source) -> Option<Reason> {
    Some(match judge_by(tags, files, source, false).err()? {
        Exclusion::Hidden => Reason::Hidden,
        Exclusion::OtherPlatform => Reason::OtherPlatform,
        Exclusion::Constraint => Reason::Constraint(source.header(files).constraint.as_ref()?.to_string()),
        Exclusion::NeedsCgo => Reason::NeedsCgo,
        Exclusion::Documentation => Reason::Documentation,
        Exclusion::Broken => Reason::Broken,
    })
}

impl<'a> ChosenFiles<'a> {
    pub fn new(build: &Build, directory: &'a Directory, strictness: Strictness) -> Self {
        let mut selection = Self::default();
        for source in &directory.sources {
            if strictness != Strictness::WithoutTests || !source.is_test {
                selection.consider(build, source, strictness);
            }
        }
        // Without that file, the others would only have errors that mislead.
        if selection.problems.iter().any(|problem| problem.kind == ProblemKind::TooLarge) {
            return Self { problems: selection.problems, ..Self::default() };
        }
        if build.tags.cgo {
            selection.go.sort_by_key(|(_, header)| header.c_import().is_some());
        }
        let has_cgo_file = selection.has_cgo_file();
        selection.others.retain(|source| match source.language {
            Language::C | Language::Cxx | Language::ObjectiveC | Language::Swig => build.tags.cgo,
            Language::CAssembly => has_cgo_file,
            _ => true,
        });
        selection.check_foreign_sources(directory);
        selection
    }

    pub fn has_cgo_file(&self) -> bool {
        self.go.last().is_some_and(|(_, header)| header.c_import().is_some())
    }

    pub fn has(&self, language: Language) -> bool {
        self.others.iter().any(|source| source.language == language)
    }

    fn consider(&mut self, build: &Build, source: &'a Source, strictness: Strictness) {
        let verdict = judge(build, source, strictness == Strictness::NamedFiles);
        let is_go = source.language == Language::Go;
        let is_reported = |fault: &HeaderError| match (&verdict, fault) {
            (_, HeaderError::MalformedConstraint(_)) => !matches!(verdict, Err(Exclusion::OtherPlatform)),
            (Err(Exclusion::OtherPlatform), HeaderError::Unreadable(_)) => false,
            (_, HeaderError::TooLarge) => matches!(verdict, Err(Exclusion::Broken)),
            (Err(Exclusion::Constraint), _) => strictness == Strictness::All,
            _ => is_go,
        };
        let is_read = match verdict {
            Err(Exclusion::Hidden) => false,
            Err(Exclusion::OtherPlatform) => is_go && strictness == Strictness::All,
            _ => true,
        };
        if is_read && let Some(fault) = source.header(&build.files).fault.as_ref().filter(|fault| is_reported(fault)) {
            self.problems.push(describe(fault, &source.path, verdict.is_ok()));
        }
        match verdict {
            Ok(header) if is_go => self.add_go_file(source, header),
            Ok(_) => self.others.push(source),
            Err(Exclusion::NeedsCgo) => _ = self.agree_on_name(source, source.header(&build.files), false),
            Err(_) => {}
        }
    }

    fn add_go_file(&mut self, source: &'a Source, header: &'a Header) {
        let name = package_name(header);
        let is_external = source.is_test && name.ends_with("_test") && name != self.name;
        if !self.agree_on_name(source, header, is_external) {
            return;
        }
        let mut refuse = |message: String, offset| {
            self.problems.push(Problem::new(ProblemKind::Package, message).at(&source.path, offset));
        };
        if !source.is_test {
            if header.is_binary_only {
                refuse("binary-only packages are no longer supported".into(), 0);
            }
            self.go.push((source, header));
        } else if let Some(offset) = header.c_import() {
            refuse(format!("use of cgo in test {} not supported", source.name), offset);
        } else {
            if is_external { &mut self.external_tests } else { &mut self.internal_tests }.push((source, header));
        }
    }

    /// Whether the file is of the same package as those before it.
    fn agree_on_name(&mut self, source: &'a Source, header: &'a Header, is_external: bool) -> bool {
        let Some(clause) = &header.package else { return true };
        let name = clause.text.as_str();
        let name = if is_external { &name[..name.len() - "_test".len()] } else { name };
        if self.name.is_empty() {
            (self.name, self.named_by) = (name, &source.name);
        } else if name != self.name {
            let dir = source.path.parent().unwrap_or(&source.path).display();
            let message =
                format!("found packages {} ({}) and {name} ({}) in {dir}", self.name, self.named_by, source.name);
            self.problems.push(Problem::new(ProblemKind::Package, message).at(&source.path, clause.offset));
        }
        name == self.name
    }

    fn check_foreign_sources(&mut self, directory: &Directory) {
        if self.others.is_empty() || self.has_cgo_file() || self.has(Language::Swig) {
            return;
        }
        let needing_cgo = [
            (Language::C, "C"),
            (Language::Cxx, "C++"),
            (Language::ObjectiveC, "Objective-C"),
            (Language::Fortran, "Fortran"),
        ];
        for (language, title) in needing_cgo {
            let names: Vec<_> =
                self.others.iter().filter(|file| file.language == language).map(|file| &*file.name).collect();
            if let Some(first) = names.first() {
                let message =
                    format!("{title} source files not allowed when not using cgo or SWIG: {}", names.join(" "));
                self.problems.push(Problem::new(ProblemKind::Package, message).in_file(&directory.path.join(first)));
            }
        }
    }
}

/// Checks the names of a package's inputs, which include the files of other platforms.
pub(super) fn check_file_names(directory: &Directory, embeds: &[Embed]) -> Option<Problem> {
    let sources = directory.sources.iter().filter(|source| !source.is_hidden).map(|source| &*source.name);
    let mut names = sources.chain(embeds.iter().flat_map(|embed| &embed.files).map(String::as_str));
    let (name, message) = match paths::case_collision(names.clone()) {
        Some((one, other)) => {
            (other, format!("case-insensitive file name collision: {} and {}", quoted(one), quoted(other)))
        }
        None => {
            let name = names.find(|name| !paths::is_safe_argument(name) || name.starts_with("_cgo_"))?;
            (name, format!("invalid input file name {}", quoted(name)))
        }
    };
    Some(Problem::new(ProblemKind::Package, message).in_file(&paths::below(&directory.path, name)))
}

fn describe(fault: &HeaderError, path: &Path, is_selected: bool) -> Problem {
    let problem = |message: String| Problem::new(ProblemKind::Package, message);
    match fault {
        HeaderError::Unreadable(error) => problem(format!("cannot read the file: {error}")).in_file(path),
        HeaderError::TooLarge => {
            let message = format!("file is too large: the limit is {} MiB", MAX_FILE_SIZE >> 20);
            Problem::new(ProblemKind::TooLarge, message).at(path, 0)
        }
        HeaderError::RepeatedConstraint(offset) => problem("multiple //go:build comments".into()).at(path, *offset),
        HeaderError::MalformedConstraint(why) => {
            problem(format!("parsing //go:build line: {}", why.text)).at(path, why.offset)
        }
        HeaderError::Syntax(why) if is_selected => {
            Problem::new(ProblemKind::HeaderSyntax, &*why.text).at(path, why.offset)
        }
        HeaderError::Syntax(why) => problem(why.text.to_string()).at(path, why.offset),
    }
}
