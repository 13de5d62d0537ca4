//! Runs the type checker alone on two packages. The `checker` fuzz target uses this too.

use std::path::Path;
use std::sync::Arc;

use gander_syntax::{Options, Symbol};
use gander_types::{
    Architecture, Build, Code, Depth, Diagnostic, Imported, Loader, PackageCheck, PackageInfo, ParsedFile, Plan,
    Sharing, World,
};

const NAMES: [&str; 2] = ["dep", "p"];

/// Package `dep`, and package `p`, which may import it. In their sources, a form feed starts another file.
#[derive(Clone)]
pub struct Pair {
    pub sources: [Vec<u8>; 2],
    pub release: u32,
    pub recording: bool,
}

pub type Errors = Vec<(Code, u32, String)>;

impl Pair {
    /// The errors of both packages.
    pub fn check_in_full(&self) -> [Errors; 2] {
        let world = self.world();
        [0, 1].map(|key| self.check(&world, key))
    }

    /// The errors of `p`, with `dep` resolved only as far as that needs it.
    pub fn check_on_demand(&self) -> Errors {
        self.check(&self.world(), 1)
    }

    fn world(&self) -> World {
        World::new(Architecture::named("amd64"), self.release, Arc::new(self.clone()))
    }

    fn check(&self, world: &World, key: u32) -> Errors {
        let depth = if self.recording { Depth::Facts } else { Depth::Bodies };
        let plan = Plan { depth: &|_| depth, sharing: Sharing::None };
        let check = PackageCheck::declare(world, world.package_for(key), self.files(key), plan);
        let findings: Vec<_> =
            check.batches(1000).into_iter().map(|batch| check.check_bodies(world, &batch).0).collect();
        let report = check.finish(world, findings, Build { complete: true, links: true });
        let describe = |error: &Diagnostic| {
            let lines = std::iter::once(&error.message).chain(error.notes.iter().map(|note| &note.text));
            (error.code, error.span.start, lines.map(|line| line.render(|place| place.offset.to_string())).collect())
        };
        let follow_on = report.follow_on.filter(|_| report.diagnostics.is_empty() && report.echoes.is_empty());
        report.diagnostics.iter().chain(&report.echoes).chain(&follow_on).map(describe).collect()
    }
}

impl Loader for Pair {
    fn describe(&self, key: u32) -> PackageInfo {
        let name = NAMES[key as usize];
        PackageInfo { path: format!("m/{name}"), name: Symbol::intern(name) }
    }

    fn files(&self, key: u32) -> Vec<Arc<ParsedFile>> {
        let options = Options { skip_bodies: true, release: self.release, ..Options::default() };
        let file = |(text, index): (&[u8], u32)| {
            let path = Path::new(&format!("{}{index}", NAMES[key as usize])).into();
            Arc::new(ParsedFile::parse(path, text.to_vec(), options, self.release))
        };
        self.sources[key as usize].split(|&byte| byte == b'\x0c').zip(0..).map(file).collect()
    }

    fn import(&self, key: u32, path: &str) -> Imported {
        match (key, path) {
            (_, "unsafe") => Imported::Unsafe,
            (1, "m/dep") => Imported::Package(0),
            _ => Imported::Failed,
        }
    }

    fn imports(&self, key: u32) -> Vec<u32> {
        (0..key).collect()
    }

    fn embedded_files(&self, _: u32, _: &[String]) -> usize {
        1
    }
}
