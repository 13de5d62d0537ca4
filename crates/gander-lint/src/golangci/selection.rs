//! Which rules a configuration enables, with what settings, and what else it asks for that gander lacks.

use std::collections::BTreeSet;

use gander::analysis::{Rule, Settings};
use serde_json::Value;

use super::loose::List;
use super::schema::{Contents, Govet, Group};
use super::{ConfigFile, Error, Overrides};
use crate::{Linter, rules, vet_flags};

/// The linters of golangci-lint 2.12 that need no types.
pub(super) const FAST: &str = "asciicheck bidichk copyloopvar cyclop decorder depguard dogsled dupl dupword \
    embeddedstructfieldcheck funcorder funlen gocheckcompilerdirectives gochecknoinits gocognit gocyclo godoclint godot \
    godox goheader gomoddirectives gomodguard gomodguard_v2 goprintffuncname grouper inamedparam ineffassign \
    interfacebloat iotamixing lll maintidx misspell mnd nakedret nestif nlreturn nolintlint nosprintfhostport \
    predeclared promlinter tagalign testableexamples testpackage unqueryvet usestdlibvars whitespace wsl";

/// Its other linters.
pub(super) const SLOW: &str = "arangolint asasalint bodyclose canonicalheader clickhouselint containedctx contextcheck \
    durationcheck err113 errcheck errchkjson errname errorlint exhaustive exhaustruct exptostd fatcontext forbidigo \
    forcetypeassert ginkgolinter gochecknoglobals gochecksumtype goconst gocritic gosec gosmopolitan govet iface \
    importas intrange ireturn loggercheck makezero mirror modernize musttag nilerr nilnesserr nilnil noctx noinlineerr \
    nonamedreturns paralleltest perfsprint prealloc protogetter reassign recvcheck revive rowserrcheck sloglint \
    spancheck sqlclosecheck staticcheck tagliatelle testifylint thelper tparallel unconvert unparam unused usetesting \
    varnamelen wastedassign wrapcheck wsl_v5 zerologlint";

/// The analyzers of its govet that `go vet` does not run. Only the first is on by default.
pub(super) const EXTRA_ANALYZERS: &str = "inline atomicalign deepequalerrors fieldalignment findcall httpmux nilness \
    reflectvaluecompare shadow sortslice unusedwrite";

const DEFAULT_CHECKS: [&str; 7] = ["all", "-ST1000", "-ST1003", "-ST1016", "-ST1020", "-ST1021", "-ST1022"];

/// The settings of those analyzers, beside the flags of `go vet`.
const EXTRA_FLAGS: [&str; 2] = ["findcall.name", "shadow.strict"];

/// The sections that gander reads.
const SECTIONS: [&str; 5] = ["version", "run", "linters", "issues", "formatters"];

#[derive(Default)]
pub(super) struct Selection {
    pub rules: Vec<&'static Rule>,
    pub settings: Settings,
    lacking_linters: Vec<String>,
    lacking_settings: Vec<String>,
    formatters: Vec<String>,
}

impl Selection {
    pub fn new(file: &ConfigFile, overrides: &Overrides) -> Result<Selection, Error> {
        let mut selection = Selection::default();
        selection.settings.insert("golangci".into(), vec!["true".into()]);
        for name in enabled_linters(&file.contents, overrides)? {
            match Linter::from_name(&name) {
                Some(linter) => selection.add(linter, file),
                None => selection.lacking_linters.push(name),
            }
        }
        let Contents { run, issues, formatters, .. } = &file.contents;
        let others = [
            ("run.go", !run.go.is_null()),
            ("run.issues-exit-code", !run.issues_exit_code.is_null() && run.issues_exit_code != 1),
            ("issues.new-from-patch", issues.new_from_patch.as_ref().is_some_and(|path| !path.is_empty())),
            ("issues.fix", issues.fix.0),
        ];
        let others = others.into_iter().filter(|&(_, is_set)| is_set).map(|(name, _)| name);
        // golangci-lint also reads `Linters:` and `linters.enable:`. Any other key may just hold an anchor.
        let is_section = |key: &str| {
            let name = key.split('.').next().unwrap_or(key).to_lowercase();
            SECTIONS.contains(&name.as_str()) || matches!(name.as_str(), "output" | "severity")
        };
        let sections = entries(&file.whole).filter(|(key, _)| is_section(key) && !SECTIONS.contains(key));
        selection.lacking_settings.extend(others.chain(sections.map(|(name, _)| name)).map(String::from));
        if overrides.enable_only.is_empty() {
            selection.formatters = list(&formatters["enable"]);
        }
        Ok(selection)
    }

    fn add(&mut self, linter: Linter, file: &ConfigFile) {
        let settings = &file.contents.linters.settings;
        let own = rules().iter().filter(|it| it.linter() == linter).map(|it| it.rule);
        match linter {
            Linter::Govet => {
                let mut names = enabled_analyzers(&settings.govet);
                self.rules.extend(own.filter(|rule| names.remove(rule.name())));
                self.lacking_settings.extend(names.iter().map(|name| format!("govet's {name}")));
                self.set_flags(&settings.govet);
            }
            Linter::Staticcheck => {
                let checks = settings.staticcheck.checks.clone();
                let List(checks) = checks.unwrap_or_else(|| List(DEFAULT_CHECKS.map(String::from).into()));
                self.rules.extend(own.filter(|rule| is_check_enabled(rule.name(), &checks)));
            }
            _ => self.rules.extend(own),
        }

        let known = &serde_json::to_value(settings).expect("settings are plain data")[linter.name()];
        for (key, _) in entries(&file.whole["linters"]["settings"][linter.name()]) {
            let name = format!("{}.{key}", linter.name());
            match known.get(key) {
                None => self.lacking_settings.push(name),
                // These only choose rules.
                Some(_) if linter == Linter::Govet || key == "checks" => {}
                Some(Value::Null) => {}
                Some(value) => _ = self.settings.insert(name, list(value)),
            }
        }
    }

    fn set_flags(&mut self, govet: &Govet) {
        for (analyzer, flags) in &govet.settings {
            for (flag, List(value)) in flags.iter().flatten() {
                let name = format!("{analyzer}.{flag}");
                if vet_flags::flag(&name).is_some() || EXTRA_FLAGS.contains(&name.as_str()) {
                    self.settings.insert(name, value.clone());
                } else {
                    self.lacking_settings.push(name);
                }
            }
        }
    }

    pub fn lacking(&self) -> Option<String> {
        let Selection { lacking_linters: linters, lacking_settings: settings, formatters, .. } = self;
        let parts = [
            (
                linters,
                format!(
                    "these linters did not run: {}; for them, run `golangci-lint run --enable-only={}`",
                    linters.join(", "),
                    linters.join(",")
                ),
            ),
            (settings, format!("these settings had no effect: {}", settings.join(", "))),
            (formatters, format!("formatting ({}) is checked by `gander fmt --check`", formatters.join(", "))),
        ];
        let parts = parts.into_iter().filter(|(names, _)| !names.is_empty()).map(|(_, text)| text);
        Some(Vec::from_iter(parts).join("; ")).filter(|line| !line.is_empty())
    }
}

fn enabled_linters(contents: &Contents, overrides: &Overrides) -> Result<BTreeSet<String>, Error> {
    let (linters, Overrides { enable, disable, enable_only, .. }) = (&contents.linters, overrides);
    let custom = || linters.settings.custom.keys().map(String::as_str);
    let all = || FAST.split(' ').chain(SLOW.split(' ')).chain(custom());
    // A file may be meant for a later golangci-lint, but on the command line a strange name is a slip.
    let is_known = |name: &String| all().any(|known| known == name) || linters.enable.0.contains(name);
    if let Some(name) = enable.iter().chain(disable).chain(enable_only).find(|name| !is_known(name)) {
        return Err(Error(format!(
            "there is no linter {name:?}; gander has {}",
            Linter::ALL.map(Linter::name).join(", ")
        )));
    }
    if !enable_only.is_empty() {
        return Ok(enable_only.iter().cloned().collect());
    }
    let base: Vec<&str> = match linters.default {
        Group::Standard => Linter::ALL.map(Linter::name).into_iter().chain(custom()).collect(),
        Group::All => all().collect(),
        Group::Fast => FAST.split(' ').collect(),
        Group::None => Vec::new(),
    };
    let mut enabled: BTreeSet<String> = base.into_iter().map(String::from).collect();
    for (enable, disable) in [(&linters.enable.0, &linters.disable.0), (enable, disable)] {
        enabled.extend(enable.iter().cloned());
        enabled.retain(|name| !disable.contains(name));
    }
    if enabled.is_empty() && list(&contents.formatters["enable"]).is_empty() {
        return Err(Error("no linters are enabled".into()));
    }
    Ok(enabled)
}

fn enabled_analyzers(govet: &Govet) -> BTreeSet<&str> {
    let of_vet = rules().iter().filter(|it| it.is_in_go_vet()).map(|it| it.rule.name());
    let mut enabled: BTreeSet<&str> = match (govet.enable_all.0, govet.disable_all.0) {
        (true, _) => of_vet.chain(EXTRA_ANALYZERS.split(' ')).collect(),
        (_, true) => BTreeSet::new(),
        _ => of_vet.chain(EXTRA_ANALYZERS.split(' ').take(1)).collect(),
    };
    enabled.retain(|name| !govet.disable.0.iter().any(|disabled| disabled == name));
    enabled.extend(govet.enable.0.iter().map(String::as_str));
    enabled
}

/// The last entry that names the check decides. `S*` is the S checks and not the SA ones, but `S1*` is any prefix.
fn is_check_enabled(check: &str, entries: &[String]) -> bool {
    let category = check.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let names_it = |entry: &str| match entry.strip_suffix('*') {
        Some(prefix) if prefix.contains(|digit: char| digit.is_ascii_digit()) => check.starts_with(prefix),
        Some(prefix) => prefix.is_empty() || prefix == category,
        None => entry == "all" || entry == check,
    };
    entries.iter().rfind(|entry| names_it(entry.trim_start_matches('-'))).is_some_and(|entry| !entry.starts_with('-'))
}

fn entries(section: &Value) -> impl Iterator<Item = (&str, &Value)> {
    section.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn list(value: &Value) -> Vec<String> {
    List::try_from(value.clone()).unwrap_or_default().0
}
