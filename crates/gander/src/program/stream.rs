//! Hands a caller each typed file or package, and drops it afterwards.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use gander_modules::{Config, Error, PackageId};

use super::{Contents, File, Package, Program, Source};
use crate::engine::{Effort, Engine, Grain, Reader, Reading};
use crate::{Options, Verdict};

/// Checks the packages that `patterns` name, and calls `visit` with each of their files, once, from any thread.
///
/// The file is dropped afterwards, so memory follows the largest files and not the program. Its package has all its
/// objects and types, but no other file. Errors in the code are in the verdict.
pub fn for_each_file(
    config: &Config,
    patterns: &[impl AsRef<str>],
    visit: impl Fn(File<'_>) + Sync,
) -> Result<Verdict, Error> {
    stream(config, patterns, Grain::Files, &|package| package.files().for_each(&visit))
}

/// Checks the packages that `patterns` name, and calls `visit` with each, from any thread.
///
/// They are those of [`Program::packages`], but each is dropped afterwards. Errors in the code are in the verdict.
pub fn for_each_package(
    config: &Config,
    patterns: &[impl AsRef<str>],
    visit: impl Fn(Package<'_>) + Sync,
) -> Result<Verdict, Error> {
    stream(config, patterns, Grain::Packages, &visit)
}

fn stream(
    config: &Config,
    patterns: &[impl AsRef<str>],
    grain: Grain,
    visit: &(dyn Fn(Package<'_>) + Sync),
) -> Result<Verdict, Error> {
    let engine = Arc::new(Engine::load(config, patterns)?);
    let stream = Stream { engine: &engine, grain, visit, panic: Mutex::default() };
    let verdict = engine.run(&engine.for_matched(Effort::Record, Effort::Trust), &stream, &Options::default());
    if let Some(panic) = stream.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
        resume_unwind(panic);
    }
    // Freeing every type takes a while, and the caller need not wait for it.
    rayon::spawn(move || drop(engine));
    Ok(verdict?.0)
}

struct Stream<'a> {
    engine: &'a Arc<Engine>,
    grain: Grain,
    visit: &'a (dyn Fn(Package<'_>) + Sync),
    /// The caller's own, which must not pass for a fault of gander's.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Stream<'_> {
    fn show(&self, contents: Contents) -> Reading {
        let program = Program::view(self.engine, contents);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| program.packages().for_each(self.visit))) {
            self.panic.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(panic);
        }
        Reading::default()
    }
}

impl Reader for Stream<'_> {
    fn grain(&self) -> Grain {
        self.grain
    }

    fn file(&self, _: PackageId, file: Source, _: bool) -> Reading {
        match self.grain {
            Grain::Files => self.show(Contents::of_file(file)),
            Grain::Packages => Reading::keeping(file),
        }
    }

    fn package(&self, id: PackageId, reading: Reading, _: bool) -> Reading {
        match self.grain {
            Grain::Files => reading,
            Grain::Packages => self.show(reading.into_contents(self.engine.package_id(id))),
        }
    }
}
