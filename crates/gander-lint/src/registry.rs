//! The list of rules, which each rule joins by being declared.

use std::sync::LazyLock;

use gander::analysis::{Analysis, Rule, Settings};
use rustc_hash::FxHashMap;

/// As [`gander::rule!`], and also registers the rule and tests its examples.
macro_rules! rule {
    ($($declaration:tt)*) => {
        gander::rule! { $($declaration)* }

        inventory::submit!($crate::registry::Registered { rule: &RULE, module: module_path!() });

        #[test]
        fn examples() {
            gander::analysis::testing::examples(&RULE);
        }
    };
}

/// Names a summary to the cache, so that findings which rest on it outlast edits to dependencies.
macro_rules! summary {
    (of packages: $summary:ty) => {
        inventory::submit!($crate::registry::KnownSummary(
            gander::analysis::Analysis::with_package_summary::<$summary>
        ));
    };
    ($summary:ty) => {
        inventory::submit!($crate::registry::KnownSummary(gander::analysis::Analysis::with_summary::<$summary>));
    };
}

pub(crate) struct KnownSummary(pub fn(Analysis) -> Analysis);

inventory::collect!(KnownSummary);

/// A built-in rule.
#[derive(Clone, Copy, Debug)]
pub struct Registered {
    pub rule: &'static Rule,
    pub(crate) module: &'static str,
}

inventory::collect!(Registered);

/// The tools whose rules gander has, by the names that golangci-lint gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Linter {
    Errcheck,
    Govet,
    Ineffassign,
    Staticcheck,
    Unused,
}

impl Linter {
    pub const ALL: [Linter; 5] =
        [Linter::Errcheck, Linter::Govet, Linter::Ineffassign, Linter::Staticcheck, Linter::Unused];

    pub fn name(self) -> &'static str {
        match self {
            Linter::Errcheck => "errcheck",
            Linter::Govet => "govet",
            Linter::Ineffassign => "ineffassign",
            Linter::Staticcheck => "staticcheck",
            Linter::Unused => "unused",
        }
    }

    pub fn from_name(name: &str) -> Option<Linter> {
        Linter::ALL.into_iter().find(|linter| linter.name() == name)
    }
}

impl Registered {
    /// That of the folder which the rule is in.
    pub fn linter(self) -> Linter {
        let folder = self.module.split("::").nth(1).unwrap_or_default();
        Linter::from_name(if folder == "vet" { "govet" } else { folder }).expect("each rule is in a linter's folder")
    }

    /// Whether `go vet` runs it. Those in `vet/extra` run only when golangci-lint's configuration asks for them.
    pub fn is_in_go_vet(self) -> bool {
        self.linter() == Linter::Govet && !self.module.contains("::extra::")
    }
}

/// All rules, by linter and then by name.
pub fn rules() -> &'static [Registered] {
    static SORTED: LazyLock<Vec<Registered>> = LazyLock::new(|| {
        let mut rules: Vec<_> = inventory::iter::<Registered>.into_iter().copied().collect();
        rules.sort_by_cached_key(|it| (it.linter(), it.rule.name()));
        rules
    });
    &SORTED
}

/// The rule with this name, whatever its case.
pub fn find(name: &str) -> Option<Registered> {
    rules().iter().copied().find(|it| it.rule.name().eq_ignore_ascii_case(name))
}

/// Absent for a rule that is not built in.
pub fn linter_of(rule: &'static Rule) -> Option<Linter> {
    static BY_NAME: LazyLock<FxHashMap<&str, Linter>> =
        LazyLock::new(|| rules().iter().map(|it| (it.rule.name(), it.linter())).collect());
    BY_NAME.get(rule.name()).copied()
}

/// An analysis of built-in rules, which knows the summaries that they use.
pub fn analysis(rules: impl IntoIterator<Item = &'static Rule>, settings: Settings) -> Analysis {
    inventory::iter::<KnownSummary>.into_iter().fold(Analysis::new(rules, settings), |analysis, it| it.0(analysis))
}
