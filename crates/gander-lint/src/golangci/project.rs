//! Linting all that a command line selects, each part under its own configuration, for one verdict.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use gander::{Config, Diagnostic, Options, Unchecked, Verdict};

use super::places::absolute;
use super::{ConfigFile, Error, Lint, Overrides, retain_findings};

/// Which configuration holds.
pub enum Choice {
    /// For each module, or each pattern if there are any, the nearest file.
    Nearest,
    /// This file, whose path starts at the working directory.
    File(PathBuf),
    /// None, and so golangci-lint's defaults.
    Defaults,
}

/// Some code, shared out among the configurations that hold for it.
pub struct Project {
    parts: Vec<Part>,
}

struct Part {
    /// The path of its configuration, to tell it from other parts.
    name: String,
    lint: Lint,
    code: Code,
}

#[derive(Default)]
struct Code {
    patterns: Vec<String>,
    /// Present if there are no patterns, and other parts have the other modules.
    modules: Option<Vec<PathBuf>>,
}

impl Project {
    /// The patterns are those of [`gander::check`].
    pub fn new(config: &Config, patterns: &[String], choice: Choice, overrides: &Overrides) -> Result<Project, Error> {
        let dir = config.working_directory()?;
        let whole = |file| BTreeMap::from([(file, Code { patterns: patterns.to_vec(), modules: None })]);
        let shares = match choice {
            Choice::Nearest => Some(share_out(config, patterns, &dir)?).filter(|shares| !shares.is_empty()),
            Choice::File(path) => Some(whole(Some(absolute(&dir, &path)))),
            Choice::Defaults => None,
        };
        let part = |(path, code): (Option<PathBuf>, Code)| {
            let name = path.as_ref().map_or("the defaults".into(), |path| super::exclusions::relative(path, &dir));
            let file = path.as_deref().map(ConfigFile::read).transpose()?;
            Ok(Part { name, lint: Lint::new(file, overrides, &dir)?, code })
        };
        Ok(Project {
            parts: shares.unwrap_or_else(|| whole(None)).into_iter().map(part).collect::<Result<_, Error>>()?,
        })
    }

    /// For each configuration that asks for more than gander does, [a line](Lint::lacking) that says what.
    pub fn lacking(&self) -> impl Iterator<Item = String> {
        let named =
            |part: &Part, line| if self.parts.len() > 1 { format!("under {}, {line}", part.name) } else { line };
        self.parts.iter().filter_map(move |part| Some(named(part, part.lint.lacking()?)))
    }

    /// As [`gander::check`], with each part's linters in place of [`Options::analysis`].
    pub fn check(&self, config: &Config, options: &Options) -> Result<Verdict, Error> {
        let mut whole = Verdict::default();
        for Part { name, lint, code } in &self.parts {
            let mut config = Config { modules: code.modules.clone(), ..config.clone() };
            lint.adjust(&mut config);
            let options = Options { analysis: Some(lint.analysis()), ..options.clone() };
            match gander::check(&config, &code.patterns, &options) {
                Ok(mut verdict) => {
                    lint.revise(&mut verdict.diagnostics)?;
                    retain_findings(&mut verdict.diagnostics, |finding| code.owns(finding));
                    add(&mut whole, verdict);
                }
                Err(error) if self.parts.len() == 1 => return Err(error.into()),
                Err(error) if error.is_empty_match() && code.patterns.is_empty() => {}
                Err(error) => whole.unchecked.push(Unchecked { name: format!("the code under {name}"), error }),
            }
        }
        if self.parts.len() > 1 {
            // A module that another one requires has its errors found from both.
            let mut seen = HashSet::new();
            whole.diagnostics.sort_by_cached_key(Diagnostic::place);
            whole.diagnostics.retain(|diagnostic| seen.insert((diagnostic.place(), diagnostic.message.clone())));
        }
        Ok(whole)
    }
}

impl Code {
    /// In a workspace, the wildcard for one module also matches the modules inside it.
    fn owns(&self, finding: &Diagnostic) -> bool {
        let module = || module_of(&finding.location.as_ref()?.file.path);
        self.modules.as_ref().is_none_or(|own| module().is_none_or(|module| own.iter().any(|it| it == module)))
    }
}

/// The code that each configuration file holds for.
fn share_out(config: &Config, patterns: &[String], dir: &Path) -> Result<BTreeMap<Option<PathBuf>, Code>, Error> {
    let mut shares = BTreeMap::<_, Code>::new();
    for pattern in patterns {
        let named = absolute(dir, Path::new(pattern.split("...").next().unwrap_or_default()));
        let is_path = pattern.starts_with('.') || pattern.ends_with(".go") || Path::new(pattern).is_absolute();
        // Within its own module, golangci-lint prefers the working directory's file to a nearer one.
        let preferred = ConfigFile::directly_in(dir).filter(|_| module_of(&named) == module_of(dir));
        let file = preferred.or_else(|| ConfigFile::locate(if is_path { &named } else { dir }));
        shares.entry(file).or_default().patterns.push(pattern.clone());
    }
    if patterns.is_empty() {
        for module in gander::module_dirs(config)? {
            let file = ConfigFile::locate(if dir.starts_with(&module) { dir } else { &module });
            shares.entry(file).or_default().modules.get_or_insert_default().push(module);
        }
    }
    if shares.len() == 1 {
        shares.values_mut().for_each(|code| code.modules = None);
    }
    Ok(shares)
}

fn module_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|dir| dir.join("go.mod").is_file())
}

fn add(whole: &mut Verdict, mut part: Verdict) {
    whole.diagnostics.append(&mut part.diagnostics);
    whole.faults.append(&mut part.faults);
    whole.unchecked.append(&mut part.unchecked);
    whole.warnings.append(&mut part.warnings);
    whole.packages += part.packages;
    whole.remembered += part.remembered;
}
