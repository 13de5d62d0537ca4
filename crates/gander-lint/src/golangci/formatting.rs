//! The `formatters` section of a configuration: which style a project has, and which files are exempt.

use std::path::{Path, PathBuf};

use gander::format::Style;
use serde::Deserialize;

use super::exclusions::relative;
use super::loose::{Flag, List, one_or_many, or_default};
use super::{ConfigFile, Error, Generated, Pattern};

/// How a project wants its files formatted.
pub struct Formatting {
    pub style: Style,
    /// The formatters and settings that it asks for and gander does not have.
    pub lacking: Vec<String>,
    exclusions: Exclusions,
    base: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Section {
    enable: List,
    #[serde(deserialize_with = "or_default")]
    settings: Settings,
    #[serde(deserialize_with = "or_default")]
    exclusions: Exclusions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    #[serde(deserialize_with = "or_default")]
    gofmt: Gofmt,
    #[serde(deserialize_with = "or_default")]
    gofumpt: Gofumpt,
    #[serde(deserialize_with = "or_default")]
    goimports: Goimports,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Gofmt {
    simplify: Option<Flag>,
    rewrite_rules: Option<Vec<serde_json::Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Gofumpt {
    module_path: Option<String>,
    extra_rules: Flag,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Goimports {
    local_prefixes: List,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Exclusions {
    generated: Option<Generated>,
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<Pattern>,
}

impl Formatting {
    /// What the configuration for the absolute directory `dir` says, if there is one and it has the section.
    pub fn find(dir: &Path) -> Result<Option<Formatting>, Error> {
        // A configuration of version 1 has no such section, and is no reason to refuse formatting.
        let may_have_section = |path: &PathBuf| {
            let text = std::fs::read_to_string(path).unwrap_or_default();
            text.lines().any(|line| line.split('#').next().is_some_and(|code| code.contains("formatters")))
        };
        let Some(path) = ConfigFile::locate(dir).filter(may_have_section) else { return Ok(None) };
        let file = ConfigFile::read(&path)?;
        let section = Option::<Section>::deserialize(file.formatters());
        let section = section.map_err(|error| Error(format!("{}: formatters: {error}", path.display())))?;
        Ok(section.map(|section| Formatting::new(section, file.base(dir))))
    }

    fn new(Section { enable: List(mut names), settings, exclusions }: Section, base: PathBuf) -> Formatting {
        let mut take = |name: &str| names.extract_if(.., |enabled| enabled == name).count() > 0;
        let (gofmt, imports, gofumpt) = (take("gofmt"), take("goimports"), take("gofumpt"));
        let prefixes = settings.goimports.local_prefixes.0.iter().flat_map(|prefixes| prefixes.split(','));
        let style = Style {
            simplify: gofmt && settings.gofmt.simplify.is_none_or(|simplify| simplify.0),
            imports,
            local_prefixes: prefixes.filter(|prefix| !prefix.is_empty()).map(String::from).collect(),
            gofumpt,
            extra_rules: settings.gofumpt.extra_rules.0,
            module_path: settings.gofumpt.module_path.filter(|path| !path.is_empty()),
        };
        if gofmt && settings.gofmt.rewrite_rules.is_some_and(|rules| !rules.is_empty()) {
            names.push("gofmt's rewrite-rules".into());
        }
        Formatting { style, lacking: names, exclusions, base }
    }

    /// Whether the file at the absolute `path`, which has `text`, is to be left as it is.
    pub fn excludes(&self, path: &Path, text: &[u8]) -> bool {
        let matches = |pattern: &Pattern| !pattern.is_empty() && pattern.is_match(&relative(path, &self.base));
        self.exclusions.paths.iter().any(matches) || self.exclusions.generated.unwrap_or(Generated::Lax).covers(text)
    }
}
