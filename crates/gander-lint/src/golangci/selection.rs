//! Which rules a configuration enables, with what settings, and what else it asks for that gander lacks.

use std::collections::BTreeSet;

use gander::analysis::{Rule, Settings};
use serde_json::Value;

use super::Overrides;
use super::schema::{Contents, Group, List};
use crate::{Linter, Registered, rules};

/// The linters of golangci-lint 2.12 that need no types.
const FAST: &str = "asciicheck bidichk copyloopvar cyclop decorder depguard dogsled dupl dupword \
    embeddedstructfieldcheck funcorder funlen gocheckcompilerdirectives gochecknoinits gocognit gocyclo godoclint godot \
    godox goheader gomoddirectives gomodguard gomodguard_v2 goprintffuncname grouper inamedparam ineffassign \
    interfacebloat iotamixing lll maintidx misspell mnd nakedret nestif nlreturn nolintlint nosprintfhostport \
    predeclared promlinter tagalign testableexamples testpackage unqueryvet usestdlibvars whitespace wsl";

/// Its other linters.
const SLOW: &str = "arangolint asasalint bodyclose canonicalheader clickhouselint containedctx contextcheck \
    durationcheck err113 errcheck errchkjson errname errorlint exhaustive exhaustruct exptostd fatcontext forbidigo \
    forcetypeassert ginkgolinter gochecknoglobals gochecksumtype goconst gocritic gosec gosmopolitan govet iface \
    importas intrange ireturn loggercheck makezero mirror modernize musttag nilerr nilnesserr nilnil noctx noinlineerr \
    nonamedreturns paralleltest perfsprint prealloc protogetter reassign recvcheck revive rowserrcheck sloglint \
    spancheck sqlclosecheck staticcheck tagliatelle testifylint thelper tparallel unconvert unparam unused usetesting \
    varnamelen wastedassign wrapcheck wsl_v5 zerologlint";

/// The analyzers of its govet that `go vet` does not run. Only the first is on by default.
const EXTRA_ANALYZERS: &str = "inline atomicalign deepequalerrors fieldalignment findcall httpmux nilness \
    reflectvaluecompare shadow sortslice unusedwrite";

const DEFAULT_CHECKS: [&str; 7] = ["all", "-ST1000", "-ST1003", "-ST1016", "-ST1020", "-ST1021", "-ST1022"];

/// The settings that the rules read. Those of an analyzer of govet start with its name.
const KNOWN_SETTINGS: &str = "errcheck.check-blank errcheck.check-type-assertions errcheck.disable-default-exclusions \
    errcheck.exclude-functions errcheck.verbose ineffassign.check-escaping-errors staticcheck.dot-import-whitelist \
    staticcheck.http-status-code-whitelist staticcheck.initialisms unused.exported-fields-are-used \
    unused.field-writes-are-uses unused.generated-is-used unused.local-variables-are-used unused.parameters-are-used \
    unused.post-statements-are-reads composites.whitelist findcall.name printf.funcs shadow.strict unusedresult.funcs \
    unusedresult.stringmethods";

#[derive(Default)]
pub(super) struct Selection {
    pub rules: Vec<&'static Rule>,
    pub settings: Settings,
    lacking_linters: Vec<String>,
    lacking_settings: Vec<String>,
    formatters: Vec<String>,
}

impl Selection {
    pub fn new(contents: &Contents, overrides: &Overrides) -> Selection {
        let mut selection = Selection::default();
        selection.settings.insert("golangci".into(), vec!["true".into()]);
        for name in enabled_linters(contents, overrides) {
            match Linter::from_name(&name) {
                Some(linter) => selection.add(linter, contents.linters.settings.get(&name).unwrap_or(&Value::Null)),
                None => selection.lacking_linters.push(name),
            }
        }
        let Contents { run, issues, .. } = contents;
        let others = [
            ("run.go", !run.go.is_null()),
            ("run.issues-exit-code", run.issues_exit_code.is_some_and(|code| code != 1)),
            ("issues.new-from-patch", issues.new_from_patch.as_ref().is_some_and(|path| !path.is_empty())),
            ("issues.fix", issues.fix),
            ("severity", !contents.severity.is_null()),
        ];
        selection
            .lacking_settings
            .extend(others.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.to_string()));
        if overrides.enable_only.is_empty() {
            selection.formatters = list(&contents.formatters["enable"]);
        }
        selection
    }

    fn add(&mut self, linter: Linter, settings: &Value) {
        let own = rules().iter().filter(|it| it.linter() == linter);
        match linter {
            Linter::Govet => {
                let mut names = enabled_analyzers(settings);
                self.rules.extend(own.map(|it| it.rule).filter(|rule| names.remove(rule.name())));
                self.lacking_settings.extend(names.iter().map(|name| format!("govet's {name}")));
                entries(&settings["settings"]).for_each(|(analyzer, settings)| self.set(analyzer, settings, &[]));
                self.set("govet", settings, &["enable", "disable", "enable-all", "disable-all", "settings"]);
            }
            Linter::Staticcheck => {
                let checks = Some(list(&settings["checks"])).filter(|checks| !checks.is_empty());
                let checks = checks.unwrap_or_else(|| DEFAULT_CHECKS.map(String::from).into());
                self.rules.extend(own.map(|it| it.rule).filter(|rule| is_check_enabled(rule.name(), &checks)));
                self.set(linter.name(), settings, &["checks"]);
            }
            _ => {
                self.rules.extend(own.map(|it| it.rule));
                self.set(linter.name(), settings, &[]);
            }
        }
    }

    /// Hands the rules the settings of one linter or analyzer, but for those that have been `used` up.
    fn set(&mut self, owner: &str, settings: &Value, used: &[&str]) {
        for (key, value) in entries(settings).filter(|(key, value)| !used.contains(&key.as_str()) && !value.is_null()) {
            match format!("{owner}.{key}") {
                name if KNOWN_SETTINGS.split(' ').any(|known| known == name) => {
                    _ = self.settings.insert(name, list(value))
                }
                name => self.lacking_settings.push(name),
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

fn enabled_linters(contents: &Contents, overrides: &Overrides) -> BTreeSet<String> {
    let lower = |names: &[String]| Vec::from_iter(names.iter().map(|name| name.to_lowercase()));
    if !overrides.enable_only.is_empty() {
        return lower(&overrides.enable_only).into_iter().collect();
    }
    let linters = &contents.linters;
    let custom = || linters.settings.get("custom").into_iter().flat_map(entries).map(|(name, _)| name.as_str());
    let base: Vec<&str> = match linters.default {
        Group::Standard => Linter::ALL.map(Linter::name).into_iter().chain(custom()).collect(),
        Group::All => FAST.split(' ').chain(SLOW.split(' ')).chain(custom()).collect(),
        Group::Fast => FAST.split(' ').collect(),
        Group::None => Vec::new(),
    };
    let mut enabled: BTreeSet<String> = base.into_iter().map(String::from).collect();
    for (enable, disable) in [(&linters.enable.0, &linters.disable.0), (&overrides.enable, &overrides.disable)] {
        enabled.extend(lower(enable));
        lower(disable).iter().for_each(|name| _ = enabled.remove(name));
    }
    enabled
}

fn enabled_analyzers(settings: &Value) -> BTreeSet<String> {
    let of_vet = rules().iter().copied().filter(|it| it.is_in_go_vet()).map(|it: Registered| it.rule.name());
    let (enable, disable) = (list(&settings["enable"]), list(&settings["disable"]));
    let base: Vec<&str> = match (settings["enable-all"] == true, settings["disable-all"] == true) {
        (true, _) => of_vet.chain(EXTRA_ANALYZERS.split(' ')).collect(),
        (_, true) => Vec::new(),
        _ => of_vet.chain(EXTRA_ANALYZERS.split(' ').take(1)).collect(),
    };
    base.into_iter().map(String::from).filter(|name| !disable.contains(name)).chain(enable).collect()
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

fn entries(section: &Value) -> impl Iterator<Item = (&String, &Value)> {
    section.as_object().into_iter().flatten()
}

fn list(value: &Value) -> Vec<String> {
    List::try_from(value.clone()).unwrap_or_default().0
}
