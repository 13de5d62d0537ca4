//! Linting as golangci-lint would, under a project's own configuration.
//!
//! Reference: <https://golangci-lint.run/docs/configuration/file/>

mod changes;
mod exclusions;
mod file;
mod formatting;
mod loose;
#[cfg(test)]
mod manual;
mod nolint;
mod pattern;
mod places;
mod project;
mod schema;
mod selection;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::Hash;
use std::path::{Path, PathBuf};

pub use changes::Base;
use changes::Changes;
use exclusions::Exclusions;
pub use exclusions::Generated;
pub use file::ConfigFile;
pub use formatting::Formatting;
use gander::analysis::Analysis;
use gander::{Config, Diagnostic};
pub use pattern::Pattern;
pub use project::{Choice, Project};
use selection::Selection;

use crate::Linter;

/// Why linting cannot start. It names the file and the line, where there are any.
#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<gander::Error> for Error {
    fn from(error: gander::Error) -> Error {
        Error(error.to_string())
    }
}

/// What a command line says over the configuration.
#[derive(Clone, Default)]
pub struct Overrides {
    pub enable: Vec<String>,
    pub disable: Vec<String>,
    pub enable_only: Vec<String>,
    /// Only findings on lines that have changed since then are wanted.
    pub new_from: Option<Base>,
}

/// The rules that a configuration enables, and what it does with their findings.
pub struct Lint {
    file: ConfigFile,
    selection: Selection,
    exclusions: Exclusions,
    new_from: Option<Base>,
    dir: PathBuf,
}

impl Lint {
    /// `dir` is the absolute working directory. Without a file, it is golangci-lint's defaults.
    pub fn new(file: Option<ConfigFile>, overrides: &Overrides, dir: &Path) -> Result<Lint, Error> {
        let file = file.unwrap_or_default();
        Ok(Lint {
            selection: Selection::new(&file, overrides)?,
            exclusions: Exclusions::new(&file.contents.linters.exclusions),
            new_from: overrides.new_from.clone().or_else(|| Base::of(&file.contents.issues)),
            dir: dir.into(),
            file,
        })
    }

    pub fn analysis(&self) -> Analysis {
        let Selection { rules, settings, .. } = &self.selection;
        crate::analysis(rules.iter().copied(), settings.clone()).with_silencing(nolint::is_silenced)
    }

    /// Adds the configuration's build tags and the like to the build options. Those that are set already win.
    pub fn adjust(&self, config: &mut Config) {
        let run = &self.file.contents.run;
        config.tests &= run.tests.is_none_or(|tests| tests.0);
        if !run.build_tags.0.is_empty() {
            let tags: Vec<_> = run.build_tags.0.iter().chain(&config.flags.tags).map(String::as_str).collect();
            config.flags.tags = Some(tags.join(","));
        }
        let mode = run.modules_download_mode.clone().filter(|mode| !mode.is_empty());
        config.flags.mod_mode = config.flags.mod_mode.take().or(mode);
    }

    /// One line on all that the configuration asks for and gander does not do, if there is any such.
    pub fn lacking(&self) -> Option<String> {
        self.selection.lacking()
    }

    /// Gives findings the words of golangci-lint, and drops those that the configuration excludes.
    /// Compile errors stay as they are.
    pub fn revise(&self, diagnostics: &mut Vec<Diagnostic>) -> Result<(), Error> {
        diagnostics.retain_mut(|finding| self.reword(finding));
        let mut seen = HashSet::new();
        retain_findings(diagnostics, |it| seen.insert((position(it), it.linter, it.message.clone())));
        self.exclusions.apply(diagnostics, &self.dir, |path| self.file.base_of(path, &self.dir));
        if let Some(base) = self.new_from.as_ref().filter(|_| diagnostics.iter().any(|it| it.linter.is_some())) {
            let (changes, whole_files) = (Changes::since(base, &self.dir)?, self.file.contents.issues.whole_files.0);
            retain_findings(diagnostics, |finding| {
                finding.location.as_ref().is_some_and(|at| changes.has(at, whole_files))
            });
        }
        self.cap(diagnostics);
        Ok(())
    }

    /// Gives a finding the linter, words and places of golangci-lint. False if that would not report it.
    fn reword(&self, finding: &mut Diagnostic) -> bool {
        finding.linter = finding.rule.and_then(crate::linter_of).map(Linter::name);
        let Some(linter) = finding.linter else { return true };
        if matches!(linter, "govet" | "staticcheck") {
            finding.message = format!("{}: {}", finding.name(), finding.message);
        }
        let related = finding.notes.iter_mut().map(|note| &mut note.location);
        std::iter::once(&mut finding.location).chain(related).flatten().all(|at| places::settle(at, linter, &self.dir))
    }

    /// golangci-lint has caps by default. Here only those count that the configuration sets.
    fn cap(&self, diagnostics: &mut Vec<Diagnostic>) {
        fn at_most<K: Eq + Hash>(limit: Option<usize>, all: &mut Vec<Diagnostic>, key: impl Fn(&Diagnostic) -> K) {
            let (Some(limit), mut counts) = (limit, HashMap::new()) else { return };
            retain_findings(all, |it| *counts.entry(key(it)).and_modify(|count| *count += 1).or_insert(1) <= limit);
        }
        let issues = &self.file.contents.issues;
        if issues.uniq_by_line.0 {
            // On each line the linter wins that comes first by name, and a quick fix yields to any other check.
            diagnostics.sort_by_key(|it| (it.linter, it.name().starts_with("QF")));
            at_most(Some(1), diagnostics, |it| position(it).map(|(path, line, _)| (path, line)));
            diagnostics.sort_by_cached_key(Diagnostic::place);
        }
        at_most(issues.max_same_issues.0, diagnostics, |finding| finding.message.clone());
        at_most(issues.max_issues_per_linter.0, diagnostics, |finding| finding.linter);
    }
}

fn position(finding: &Diagnostic) -> Option<(String, Option<u32>, Option<u32>)> {
    finding.location.as_ref().map(|at| (at.position.path.clone(), at.position.line, at.position.column))
}

fn retain_findings(diagnostics: &mut Vec<Diagnostic>, mut keep: impl FnMut(&Diagnostic) -> bool) {
    diagnostics.retain(|diagnostic| diagnostic.linter.is_none() || keep(diagnostic));
}
