//! The parts of a configuration file that bear on findings. Other keys are passed over.
//!
//! Like golangci-lint, this takes a lone string for a list, and nothing at all for an empty section.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Generated, Pattern};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Contents {
    #[serde(deserialize_with = "or_default")]
    pub run: Run,
    #[serde(deserialize_with = "or_default")]
    pub linters: Linters,
    #[serde(deserialize_with = "or_default")]
    pub issues: Issues,
    pub formatters: Value,
    pub severity: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Run {
    pub tests: Option<bool>,
    pub build_tags: List,
    pub modules_download_mode: Option<String>,
    pub relative_path_mode: Option<PathMode>,
    pub issues_exit_code: Option<i32>,
    pub go: Value,
}

/// What the paths in a configuration are relative to.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PathMode {
    #[serde(alias = "")]
    Cfg,
    Gomod,
    Gitroot,
    Wd,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Linters {
    #[serde(deserialize_with = "or_default")]
    pub default: Group,
    pub enable: List,
    pub disable: List,
    /// By linter.
    #[serde(deserialize_with = "or_default")]
    pub settings: BTreeMap<String, Value>,
    #[serde(deserialize_with = "or_default")]
    pub exclusions: Exclusions,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Group {
    #[default]
    Standard,
    All,
    Fast,
    None,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Exclusions {
    #[serde(deserialize_with = "or_default")]
    pub generated: Generated,
    #[serde(deserialize_with = "or_default")]
    pub presets: Vec<Preset>,
    #[serde(deserialize_with = "or_default")]
    pub rules: Vec<Exclusion>,
    #[serde(deserialize_with = "or_default")]
    pub paths: Vec<Pattern>,
    #[serde(deserialize_with = "or_default")]
    pub paths_except: Vec<Pattern>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Preset {
    Comments,
    CommonFalsePositives,
    Legacy,
    StdErrorHandling,
}

/// It excludes the findings that meet all its conditions.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Exclusion {
    pub linters: List,
    pub path: Option<Pattern>,
    pub path_except: Option<Pattern>,
    pub text: Option<Pattern>,
    pub source: Option<Pattern>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Issues {
    /// Zero is no limit.
    pub max_issues_per_linter: usize,
    pub max_same_issues: usize,
    pub uniq_by_line: bool,
    pub new: bool,
    pub new_from_rev: Option<String>,
    pub new_from_merge_base: Option<String>,
    pub new_from_patch: Option<String>,
    pub whole_files: bool,
    pub fix: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct List(pub Vec<String>);

impl TryFrom<Value> for List {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<List, Self::Error> {
        let item = |value: Value| match value {
            Value::String(text) => Ok(text),
            Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
            _ => Err("expected a list of names"),
        };
        Ok(List(match value {
            Value::Null => Vec::new(),
            Value::Array(items) => items.into_iter().map(item).collect::<Result<_, _>>()?,
            lone => item(lone)?.split(',').map(|part| part.trim().to_owned()).filter(|part| !part.is_empty()).collect(),
        }))
    }
}

fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}
