//! Linting as golangci-lint would, under a project's own configuration.
//!
//! Reference: <https://golangci-lint.run/docs/configuration/file/>

mod changes;
mod exclusions;
mod file;
mod nolint;
mod pattern;
mod schema;
mod selection;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

pub use changes::Base;
use changes::Changes;
use exclusions::Exclusions;
pub use exclusions::Generated;
pub use file::ConfigFile;
use gander::analysis::Analysis;
use gander::{Config, Diagnostic};
pub use pattern::Pattern;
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
            selection: Selection::new(&file.contents, overrides),
            exclusions: Exclusions::new(&file.contents.linters.exclusions, file.base(dir)),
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
        config.tests &= run.tests != Some(false);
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
        for finding in diagnostics.iter_mut() {
            finding.linter = finding.rule.and_then(crate::linter_of).map(Linter::name);
            if matches!(finding.linter, Some("govet" | "staticcheck")) {
                finding.message = format!("{}: {}", finding.name(), finding.message);
            }
        }
        self.exclusions.apply(diagnostics);
        if let Some(base) = self.new_from.as_ref().filter(|_| diagnostics.iter().any(|it| it.linter.is_some())) {
            let (changes, whole_files) = (Changes::since(base, &self.dir)?, self.file.contents.issues.whole_files);
            retain_findings(diagnostics, |finding| {
                finding.location.as_ref().is_some_and(|at| changes.has(at, whole_files))
            });
        }
        self.cap(diagnostics);
        Ok(())
    }

    /// golangci-lint has caps by default. Here only those count that the configuration sets.
    fn cap(&self, diagnostics: &mut Vec<Diagnostic>) {
        fn at_most<K: Eq + std::hash::Hash>(limit: usize, all: &mut Vec<Diagnostic>, key: impl Fn(&Diagnostic) -> K) {
            let mut counts = HashMap::new();
            let mut count =
                |finding: &Diagnostic| *counts.entry(key(finding)).and_modify(|count| *count += 1).or_insert(1);
            retain_findings(all, |finding| limit == 0 || count(finding) <= limit);
        }
        let issues = &self.file.contents.issues;
        let line = |finding: &Diagnostic| finding.location.as_ref().map(|at| (at.file.path.clone(), at.line));
        at_most(issues.uniq_by_line.into(), diagnostics, line);
        at_most(issues.max_same_issues, diagnostics, |finding| finding.message.clone());
        at_most(issues.max_issues_per_linter, diagnostics, |finding| finding.linter);
    }
}

fn retain_findings(diagnostics: &mut Vec<Diagnostic>, mut keep: impl FnMut(&Diagnostic) -> bool) {
    diagnostics.retain(|diagnostic| diagnostic.linter.is_none() || keep(diagnostic));
}
