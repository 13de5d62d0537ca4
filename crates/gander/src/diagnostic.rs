//! Compile errors and the findings of rules, ready to be shown.

use std::any::Any;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use gander_modules::Target;
use gander_syntax::Span;
use gander_types::{Code, Explanation};
use rustc_hash::FxHashSet;

use crate::Fix;
use crate::analysis::Rule;

/// An error in the code under check, or a finding of a rule. It displays as the compiler prints it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// The rule that found it, if its code is [`Code::Finding`].
    pub rule: Option<&'static Rule>,
    /// The linter under whose name it is reported, if any: `govet`, `staticcheck`.
    pub linter: Option<&'static str>,
    /// In the words of the compiler or the go command. Further lines start with a tab.
    pub message: String,
    /// Absent if no file is to blame.
    pub location: Option<Location>,
    /// The lines that the compiler adds: related places, and what it has and wants.
    pub notes: Vec<Note>,
    pub help: Option<Help>,
    /// The declaration that the code does not fit: the function that is called, or its parameter.
    pub declaration: Option<Location>,
    /// Ways to mend it, the best first.
    pub fixes: Vec<Fix>,
    /// The import path of the package in which it was found, if any.
    pub package: Option<Arc<str>>,
    /// The platforms on which it occurs, if several were checked and those are not all.
    pub platforms: Vec<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The code does not compile.
    Error,
    /// A rule objects to it.
    Warning,
}

pub(crate) type Identity = (Option<(Arc<Path>, u32)>, &'static str, String);

impl Diagnostic {
    /// An error that has nothing but its words and its place.
    pub fn error(code: Code, message: String, location: Option<Location>) -> Diagnostic {
        let (rule, linter, notes, help, declaration, fixes, package, platforms) = Default::default();
        let severity = Severity::Error;
        Diagnostic {
            code,
            severity,
            rule,
            linter,
            message,
            location,
            notes,
            help,
            declaration,
            fixes,
            package,
            platforms,
        }
    }

    /// The name of its rule, or else of its code.
    pub fn name(&self) -> &'static str {
        self.rule.map_or(self.code.name(), Rule::name)
    }

    pub fn explanation(&self) -> Explanation {
        self.rule.map_or_else(|| self.code.explanation(), Rule::explanation)
    }

    /// Equal for the same diagnostic from another variant, platform or module.
    pub(crate) fn identity(&self) -> Identity {
        (self.place(), self.name(), self.to_string())
    }

    /// What errors are ordered by: the file, and the offset in it.
    pub fn place(&self) -> Option<(Arc<Path>, u32)> {
        self.location.as_ref().map(|location| (location.file.path.clone(), location.span.start))
    }
}

/// Orders by place, and keeps the first of those that have one identity.
pub(crate) fn sort_and_dedup(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by_cached_key(Diagnostic::place);
    // Repeats share a place, so only those of the current place need remembering.
    let (mut place, mut seen) = (None, FxHashSet::default());
    diagnostics.retain(|diagnostic| {
        if place != diagnostic.place() {
            (place, seen) = (diagnostic.place(), FxHashSet::default());
        }
        seen.insert(diagnostic.identity())
    });
}

#[derive(Clone, Debug)]
pub struct Note {
    pub message: String,
    pub location: Option<Location>,
}

/// A span of a file.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: Arc<SourceFile>,
    /// In bytes.
    pub span: Span,
    /// Where the span starts. Both count from one, and the column counts bytes.
    pub line: u32,
    pub column: u32,
    /// What the compiler calls that place.
    pub position: Position,
}

/// A file as it was checked, which may not be how it is on disk.
#[derive(Debug)]
pub struct SourceFile {
    /// Absolute.
    pub path: Arc<Path>,
    pub text: Vec<u8>,
}

/// A place as the compiler prints it: `//line` directives apply, and far columns are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// Relative to the working directory, where that is shorter.
    pub path: String,
    /// Absent if a whole file is meant.
    pub line: Option<u32>,
    pub column: Option<u32>,
}

/// A way to mend an error, offered only where it is certain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Help {
    /// The one visible name that is a slip away from the one written.
    NearName(String),
    /// The path of the one package nearby that has the name that was used.
    MissingImport(String),
    /// The methods that a type still needs, each with its signature.
    MissingMethods(Vec<String>),
    /// Two arguments that give a type parameter different types, each with the type that it gives.
    ConflictingArguments { parameter: String, arguments: Box<[(Location, String); 2]> },
    /// The feature needs Go 1.`minor`. What rules it out is the file's `//go:build` line, or else go.mod.
    NeedsVersion { minor: u32, set_by_file: bool },
}

/// A failure of gander itself.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The import path of the package that could not be checked.
    pub package: String,
    /// If only a rule failed, that rule. The package has then been checked, and the other rules have run.
    pub rule: Option<&'static Rule>,
    pub message: String,
}

impl Fault {
    pub(crate) fn of_panic(package: &str, rule: Option<&'static Rule>, panic: Box<dyn Any + Send>) -> Fault {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Fault { package: package.into(), rule, message: message.unwrap_or("unknown cause").into() }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        [self.line, self.column].into_iter().flatten().try_for_each(|number| write!(f, ":{number}"))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |f: &mut fmt::Formatter<'_>, location: &Option<Location>, message: &str| match location {
            Some(location) => write!(f, "{}: {message}", location.position),
            None => f.write_str(message),
        };
        line(f, &self.location, &self.message)?;
        self.notes.iter().try_for_each(|note| f.write_str("\n\t").and_then(|()| line(f, &note.location, &note.message)))
    }
}

impl Help {
    /// The places that the help refers to, each with a remark.
    pub fn places(&self) -> impl Iterator<Item = (&Location, String)> {
        let arguments = if let Help::ConflictingArguments { parameter, arguments } = self {
            Some(
                arguments.iter().map(move |(location, ty)| (location, format!("this argument makes {parameter} {ty}"))),
            )
        } else {
            None
        };
        arguments.into_iter().flatten()
    }
}

impl fmt::Display for Help {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Help::NearName(name) => write!(f, "did you mean {name}?"),
            Help::MissingImport(path) => write!(f, "add import \"{path}\""),
            Help::MissingMethods(methods) => write!(f, "the interface still needs:\n\t{}", methods.join("\n\t")),
            Help::ConflictingArguments { parameter, arguments } => {
                let [(_, first), (_, second)] = &**arguments;
                write!(f, "{parameter} cannot be both {first} and {second}")
            }
            Help::NeedsVersion { minor, set_by_file: true } => {
                write!(f, "raise the version in this file's //go:build line to go1.{minor}")
            }
            Help::NeedsVersion { minor, .. } => write!(f, "go.mod needs the line \"go 1.{minor}\", or a later version"),
        }
    }
}
