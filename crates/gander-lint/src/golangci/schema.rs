//! The parts of a configuration file that bear on findings. Other keys are passed over.
//!
//! The types are those of [`loose`](super::loose), since golangci-lint converts what it can.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::loose::{Flag, Limit, List, one_or_many, or_default};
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
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Run {
    pub tests: Option<Flag>,
    pub build_tags: List,
    pub modules_download_mode: Option<String>,
    pub relative_path_mode: Option<PathMode>,
    pub issues_exit_code: Value,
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
    #[serde(deserialize_with = "or_default")]
    pub settings: LinterSettings,
    #[serde(deserialize_with = "or_default")]
    pub exclusions: Exclusions,
}

/// The settings that gander has. The rules read one as `errcheck.check-blank`.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct LinterSettings {
    #[serde(deserialize_with = "or_default")]
    errcheck: Errcheck,
    #[serde(deserialize_with = "or_default")]
    pub govet: Govet,
    #[serde(deserialize_with = "or_default")]
    ineffassign: Ineffassign,
    #[serde(deserialize_with = "or_default")]
    pub staticcheck: Staticcheck,
    #[serde(deserialize_with = "or_default")]
    unused: Unused,
    /// The project's own linters, by name.
    #[serde(deserialize_with = "or_default", skip_serializing)]
    pub custom: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
struct Errcheck {
    check_blank: Option<Flag>,
    check_type_assertions: Option<Flag>,
    disable_default_exclusions: Option<Flag>,
    exclude_functions: Option<List>,
    verbose: Option<Flag>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Govet {
    pub enable: List,
    pub disable: List,
    pub enable_all: Flag,
    pub disable_all: Flag,
    /// By analyzer.
    #[serde(deserialize_with = "or_default")]
    pub settings: BTreeMap<String, Option<BTreeMap<String, List>>>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
struct Ineffassign {
    check_escaping_errors: Option<Flag>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Staticcheck {
    pub checks: Option<List>,
    dot_import_whitelist: Option<List>,
    http_status_code_whitelist: Option<List>,
    initialisms: Option<List>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
struct Unused {
    exported_fields_are_used: Option<Flag>,
    field_writes_are_uses: Option<Flag>,
    generated_is_used: Option<Flag>,
    local_variables_are_used: Option<Flag>,
    parameters_are_used: Option<Flag>,
    post_statements_are_reads: Option<Flag>,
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
    #[serde(deserialize_with = "one_or_many")]
    pub presets: Vec<Preset>,
    #[serde(deserialize_with = "one_or_many")]
    pub rules: Vec<Checked>,
    #[serde(deserialize_with = "one_or_many")]
    pub paths: Vec<Pattern>,
    #[serde(deserialize_with = "one_or_many")]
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

/// An [`Exclusion`] that golangci-lint accepts, with no empty patterns.
#[derive(Deserialize)]
#[serde(try_from = "Exclusion")]
pub(super) struct Checked(pub Exclusion);

impl TryFrom<Exclusion> for Checked {
    type Error = &'static str;

    fn try_from(mut rule: Exclusion) -> Result<Checked, Self::Error> {
        let patterns = [&mut rule.path, &mut rule.path_except, &mut rule.text, &mut rule.source];
        let [path, except, text, source] = patterns.map(|pattern| {
            pattern.take_if(|pattern| pattern.is_empty());
            pattern.is_some()
        });
        match [path || except, text, source, !rule.linters.0.is_empty()].iter().filter(|&&is_set| is_set).count() {
            _ if path && except => Err("an exclusion rule cannot have both path and path-except"),
            0 | 1 => Err("an exclusion rule needs at least two of linters, path or path-except, text and source"),
            _ => Ok(Checked(rule)),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Issues {
    pub max_issues_per_linter: Limit,
    pub max_same_issues: Limit,
    pub uniq_by_line: Flag,
    pub new: Flag,
    pub new_from_rev: Option<String>,
    pub new_from_merge_base: Option<String>,
    pub new_from_patch: Option<String>,
    pub whole_files: Flag,
    pub fix: Flag,
}
