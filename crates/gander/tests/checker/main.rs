//! Tests of the type checker.

mod codes;
mod generated;
mod help;
mod in_memory;
mod properties;
mod releases;
mod rules;
mod shapes;

use std::fs;
use std::path::Path;

use gander::{Config, Diagnostic, Options};
use tempfile::TempDir;

/// A module `m` for this version of Go, with these files.
fn module(go: &str, files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("go.mod"), format!("module m\n\ngo {go}\n")).unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

fn errors(config: &Config, pattern: &str) -> Vec<Diagnostic> {
    let verdict = gander::check(config, &[pattern], &Options::default()).unwrap();
    assert!(verdict.faults.is_empty(), "{:?}", verdict.faults);
    verdict.diagnostics
}
