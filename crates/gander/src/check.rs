//! Checking for a verdict alone, which keeps nothing of a package once it is done.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gander_modules::{Config, DirectoryCache, Error, Graph, Unchecked};

use crate::analysis::{Analysis, Analyzer};
use crate::engine::{Effort, Engine, Keep};
use crate::{Cache, Diagnostic, Fault, Targets, repository};

/// How [`check`] goes about its work.
#[derive(Clone, Default)]
pub struct Options {
    /// Spares the packages that cannot have changed since they were found free of errors.
    pub cache: Option<Cache>,
    /// Platforms in place of the one that the settings select. All but the host have cgo off.
    pub targets: Option<Targets>,
    /// Called from any thread, with how many packages are done and how many there are.
    pub progress: Option<Progress>,
    /// Rules to run over the matched packages that compile. Their findings are among the diagnostics.
    pub analysis: Option<Analysis>,
}

pub(crate) type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// What [`check`] found.
#[derive(Debug, Default)]
pub struct Verdict {
    /// Each error and finding once, ordered by file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// Packages that are unchecked, because gander itself failed.
    pub faults: Vec<Fault>,
    /// In a run over several modules, those that could not be checked.
    pub unchecked: Vec<Unchecked>,
    /// Remarks that are no errors.
    pub warnings: Vec<String>,
    /// How many packages the verdict covers, with dependencies outside `GOROOT` and without test variants.
    pub packages: usize,
    /// How many of those needed no check, thanks to the cache. Of several platforms, the least.
    pub remembered: usize,
}

/// Checks the packages that `patterns` name, as `go build` and compiling their tests would.
///
/// No patterns stand for every module in and below [`Config::dir`]. A directory is checked in its own module, and a
/// file stands for the package that holds it.
pub fn check(config: &Config, patterns: &[impl AsRef<str>], options: &Options) -> Result<Verdict, Error> {
    with_remembered_directories(config, options.cache.as_ref(), |config| repository::check(config, patterns, options))
}

/// Counts the packages of several graphs together.
pub(crate) fn overall<'g>(progress: Progress, graphs: impl IntoIterator<Item = &'g Arc<Graph>>) -> Progress {
    let (done, total) = (AtomicUsize::new(0), graphs.into_iter().map(|graph| graph.dependency_order().len()).sum());
    Arc::new(move |_, _| progress(done.fetch_add(1, Ordering::Relaxed) + 1, total))
}

pub(crate) fn verdict_of(engine: Engine, options: &Options) -> Result<Verdict, Error> {
    let engine = Arc::new(engine);
    let verdict = match options.analysis.as_ref().map(|analysis| Analyzer::new(analysis, &engine)) {
        Some(analyzer) => engine.run(&analyzer.plan(), &analyzer, options),
        None => engine.run(&|_| Effort::Check, &Keep, options),
    };
    // Freeing every type takes a while, and the caller need not wait for it.
    rayon::spawn(move || drop(engine));
    Ok(verdict?.0)
}

/// Lets `work` start from what earlier runs in the same folder learned about directories and files.
pub fn with_remembered_directories<T>(config: &Config, cache: Option<&Cache>, work: impl FnOnce(&Config) -> T) -> T {
    let (Some(cache), Ok(dir)) = (cache, std::path::absolute(&config.dir)) else { return work(config) };
    let key = [b"directories ", dir.as_os_str().as_encoded_bytes()].concat();
    let config = Config { directories: DirectoryCache::restore(cache.get(&key).unwrap_or_default()), ..config.clone() };
    let result = work(&config);
    if let Some(snapshot) = config.directories.save() {
        cache.put(&key, &snapshot);
    }
    // The caller need not wait for these to be freed either.
    rayon::spawn(move || drop(config));
    result
}
