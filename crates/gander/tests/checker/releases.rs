//! Rules in which older toolchains differ.

use std::fs;

use gander::Config;

use crate::{errors, module};

/// The errors in a module for Go `1.minor`, with a stand-in for that toolchain.
fn errors_with(minor: u32, experiment: &str, files: &[(&str, &str)]) -> Vec<String> {
    let (dir, cache) = (module(&format!("1.{minor}"), files), tempfile::tempdir().unwrap());
    let mut config = Config::new(dir.path());
    let installed = gander_modules::load(&config, &["errors"]).unwrap();
    let gander_modules::Target { goos, goarch } = installed.target();
    let name = format!("go1.{minor}.0");
    let root = cache.path().join(format!("golang.org/toolchain@v0.0.1-{name}.{goos}-{goarch}"));
    let ports = "src/internal/platform/zosarch.go";
    fs::create_dir_all(root.join(ports).parent().unwrap()).unwrap();
    fs::copy(installed.toolchain().root().unwrap().join(ports), root.join(ports)).unwrap();
    fs::write(root.join("VERSION"), &name).unwrap();
    config.env = vec![
        ("GOMODCACHE".into(), cache.path().into()),
        ("GOTOOLCHAIN".into(), name.into()),
        ("GOEXPERIMENT".into(), experiment.into()),
    ];
    errors(&config, ".").into_iter().map(|error| error.message).collect()
}

#[test]
fn experiments_gate_new_features() {
    let alias = [("a.go", "package a\ntype List[T any] = []T\n")];
    assert_eq!(errors_with(23, "", &alias), ["generic type alias requires GOEXPERIMENT=aliastypeparams"]);
    assert!(errors_with(23, "aliastypeparams", &alias).is_empty() && errors_with(24, "", &alias).is_empty());

    let range = [("a.go", "package a\nfunc f(g func(func() bool)) { for range g {} }\n")];
    assert_eq!(["", "rangefunc"].map(|experiment| errors_with(22, experiment, &range).len()), [1, 0]);
}

#[test]
fn a_constraint_lowers_the_language_below_go_1_21_only_in_go_1_22() {
    let files = [("a.go", "//go:build go1.18\n\npackage a\nvar _ = min(1, 2)\n")];
    assert_eq!([22, 23].map(|minor| errors_with(minor, "", &files).len()), [1, 0]);
}
