//! One run for several platforms says what a run for each would.

use std::collections::BTreeMap;
use std::fs;

use gander::{Config, Options, Target, Verdict, check};

const FILES: [(&str, &str); 6] = [
    ("go.mod", "module m\n\ngo 1.24\n"),
    (
        "all.go",
        "package m\nimport \"syscall\"\nvar _ int = 1 << 40\nvar _ = syscall.SIGUSR1\nvar _ = everywhere\nvar _ int = special\n",
    ),
    ("special_unix.go", "//go:build unix\n\npackage m\nconst special = 1\n"),
    ("special_windows.go", "package m\nconst special = \"\"\n"),
    ("native/c.go", "package native\nimport \"C\"\n"),
    ("native/go.go", "package native\n"),
];

fn run(config: &Config, targets: Option<&str>) -> Result<Verdict, gander::Error> {
    check(config, &["./..."], &Options { targets: targets.map(|text| text.parse().unwrap()), ..Options::default() })
}

fn module(files: &[(&str, &str)]) -> (tempfile::TempDir, Config) {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(dir.path().join(name).parent().unwrap()).unwrap();
        fs::write(dir.path().join(name), text).unwrap();
    }
    let config = Config { env: vec![("CGO_ENABLED".into(), "0".into())], ..Config::new(dir.path()) };
    (dir, config)
}

#[test]
fn each_error_comes_once_with_its_platforms() {
    let (_dir, config) = module(&FILES);
    let names = ["darwin/arm64", "linux/386", "linux/amd64", "windows/386", "windows/arm64"];
    let mut expected: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for name in names {
        let (goos, goarch) = name.split_once('/').unwrap();
        let alone = Config { target: Some(Target { goos: goos.into(), goarch: goarch.into() }), ..config.clone() };
        run(&alone, None)
            .unwrap()
            .diagnostics
            .iter()
            .for_each(|error| expected.entry(error.to_string()).or_default().push(name));
    }
    let verdict = run(&config, Some(&names.join(","))).unwrap();
    assert_eq!((verdict.diagnostics.len(), expected.len()), (4, 4));
    for error in &verdict.diagnostics {
        let platforms: Vec<_> = error.platforms.iter().map(Target::to_string).collect();
        let alone = &expected[&error.to_string()];
        assert_eq!(platforms, if alone.len() == names.len() { &[] } else { &alone[..] }, "{error}");
    }
    assert_eq!(verdict.warnings, ["cgo is off, so files of m/native were not checked"]);
}

#[test]
fn a_platform_without_packages_is_mentioned() {
    let (_dir, config) = module(&[FILES[0], ("only_linux.go", "package m\n")]);
    let verdict = run(&config, Some("first-class")).unwrap();
    assert!(verdict.diagnostics.is_empty() && verdict.packages == 1);
    assert!(matches!(&verdict.warnings[..], [warning] if warning.contains("windows/amd64: nothing was checked")));
    assert!(run(&config, Some("windows/amd64")).unwrap_err().to_string().contains("matched no packages"));
    assert!(run(&config, Some("linux/z80")).unwrap_err().to_string().contains("go tool dist list"));
}
