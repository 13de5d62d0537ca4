//! Rules that find mistakes in code that compiles.
//!
//! A [`Rule`] names what it wants to see: kinds of node, calls of certain functions, files or packages. An
//! [`Analysis`] is a set of rules with their settings. Give it to [`check`](crate::check) in
//! [`Options::analysis`](crate::Options::analysis), and the findings come back among the diagnostics.
//!
//! Each file of a matched package is shown to the rules as soon as it is checked, in one walk, and is then dropped.
//! So a rule sees one file at a time. What it needs to know about a function elsewhere is a [`Summary`].
//!
//! Findings are cached. A rule must therefore be a function of what its [`Cx`] and its nodes tell it.

mod analyzer;
mod context;
mod deprecation;
mod dispatch;
mod finding;
mod rule;
mod stored;
mod summary;
pub mod testing;

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use analyzer::Analyzer;
#[doc(hidden)]
pub use better_any;
pub use context::Cx;
use dispatch::Dispatch;
pub use finding::{At, Report};
pub(crate) use finding::{Finding, Found, Spot};
pub use gander_modules::Companion;
pub use rule::{Rule, Trigger, calls_of, declarations, files, nodes, packages};
pub use summary::{PackageSummary, Summary};

use deprecation::Deprecations;
use summary::hash_of;

use crate::{File, Object, Span, Verdict};

/// Settings for rules, by name. A switch is `["true"]` or `["false"]`.
pub type Settings = BTreeMap<String, Vec<String>>;

/// Rules to run, and their settings. It is cheap to clone.
#[derive(Clone)]
pub struct Analysis {
    rules: Arc<[&'static Rule]>,
    settings: Arc<Settings>,
    dispatch: Arc<Dispatch>,
    /// What the cache knows it by.
    identity: u64,
    /// By the name of its type, how to ask for a summary again.
    summaries: Vec<(&'static str, Ask)>,
    is_silenced: Option<IsSilenced>,
}

/// Gives the hash of a summary of the function, or else of the context's package.
type Ask = for<'p> fn(&Cx<'p>, Option<Object<'p>>) -> Option<u64>;

/// Says whether a file asks not to hear from a rule at a place.
pub type IsSilenced = for<'p> fn(&Cx<'p>, File<'p>, &'static Rule, Span) -> bool;

impl Analysis {
    pub fn new(rules: impl IntoIterator<Item = &'static Rule>, settings: Settings) -> Analysis {
        let rules: Arc<[_]> = rules.into_iter().collect();
        Analysis {
            identity: hash_of(&(Vec::from_iter(rules.iter().map(|rule| rule.name())), &settings)),
            dispatch: Arc::new(Dispatch::new(&rules)),
            rules,
            settings: Arc::new(settings),
            summaries: vec![(type_name::<Deprecations>(), |cx, _| Some(hash_of(&cx.deprecations(cx.package())?)))],
            is_silenced: None,
        }
    }

    /// Names a summary that the rules use, which lets the cache compute it by itself. Findings that rest on it then
    /// outlast an edit to a dependency that leaves its answers alone. Without this they are just found again.
    pub fn with_summary<T: Summary + Clone>(mut self) -> Analysis {
        self.summaries.push((type_name::<T>(), |cx, function| Some(hash_of(&cx.summary::<T>(function?)))));
        self
    }

    /// The same for a summary of packages.
    pub fn with_package_summary<T: PackageSummary>(mut self) -> Analysis {
        self.summaries.push((type_name::<T>(), |cx, _| Some(hash_of(&cx.package_summary::<T>(cx.package())))));
        self
    }

    /// Drops the findings that comments such as `//nolint` rule out. The answer may depend only on the file.
    pub fn with_silencing(self, is_silenced: IsSilenced) -> Analysis {
        Analysis { identity: hash_of(&self.identity), is_silenced: Some(is_silenced), ..self }
    }

    pub fn rules(&self) -> &[&'static Rule] {
        &self.rules
    }

    /// Whether some rule needs all the files of a package to be recorded.
    pub fn sees_whole_packages(&self) -> bool {
        !self.dispatch.packages.is_empty()
    }

    /// Runs the rules over files of one package that a [`Program`](crate::Program) has recorded, as an editor does.
    /// Rules about whole packages run too, and see all its files. The package should be free of errors.
    pub fn run(&self, files: &[File<'_>]) -> Verdict {
        files.first().map_or_else(Verdict::default, |file| {
            Analyzer::new(self, file.package().program().engine()).run_on_program(file.package(), files)
        })
    }
}
