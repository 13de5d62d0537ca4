//! Checking for a verdict alone, which keeps nothing of a package once it is done.

use std::sync::Arc;

use gander_modules::{Config, Error};

use crate::engine::{Action, Engine};
use crate::{Diagnostic, Fault};

/// How [`check`] goes about its work.
#[derive(Clone, Default)]
pub struct Options {
    /// Called from any thread, with how many packages are done and how many there are.
    pub progress: Option<Arc<dyn Fn(usize, usize) + Send + Sync>>,
}

/// What [`check`] found.
#[derive(Debug, Default)]
pub struct Verdict {
    /// Each error once, ordered by file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// Packages that are unchecked, because gander itself failed.
    pub faults: Vec<Fault>,
    /// Remarks that are no errors.
    pub warnings: Vec<String>,
    /// How many packages the verdict covers, with dependencies outside `GOROOT` and without test variants.
    pub packages: usize,
}

/// Checks the packages that `patterns` name, as `go build` and compiling their tests would.
pub fn check(config: &Config, patterns: &[impl AsRef<str>], options: &Options) -> Result<Verdict, Error> {
    let engine = Engine::load(config, patterns, None)?;
    Ok(engine.run(&|_| Action::Check, options)?.0)
}
