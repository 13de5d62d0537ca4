//! The cache never changes a finding, and spares the packages whose findings cannot have changed.

use std::fs;
use std::path::Path;

use gander::{Cache, Config, Options};
use gander_lint::golangci::{ConfigFile, Lint, Overrides};

/// Each file with the texts that it can have. `top` reaches `base` only through `mid`.
const VERSIONS: &[(&str, &[&str])] = &[
    (
        "base/log.go",
        &[
            "package base\nfunc Logf(format string, args ...any) {}\n",
            "package base\nimport \"fmt\"\nfunc Logf(format string, args ...any) { fmt.Printf(format, args...) }\n",
            "package base\nimport \"fmt\"\n\n// Logf logs.\nfunc Logf(format string, args ...any) { fmt.Printf(format, args...) }\n",
        ],
    ),
    (
        "base/stop.go",
        &[
            "package base\nfunc Stop() {}\n",
            "package base\nfunc Stop() { panic(0) }\n",
            "package base\nfunc Stop() { halt() }\nfunc halt() { select {} }\n",
        ],
    ),
    (
        "base/old.go",
        &[
            "package base\ntype T struct {\nOld int\n}\nfunc (T) Twice(n int) int { return 2 * n }\n",
            "package base\ntype T struct {\n// Deprecated: use New.\nOld int\n}\nfunc (T) Twice(n int) int { return 2 * n }\n",
            "package base\ntype T struct {\n// Deprecated: gone.\nOld int\n}\nfunc (T) Twice(n int) int { println(); return n }\n",
        ],
    ),
    (
        "mid/mid.go",
        &[
            "package mid\nimport \"example.com/m/base\"\nvar V base.T\nfunc Logf(f string, a ...any) { base.Logf(f, a...) }\nfunc Stop() { base.Stop() }\n",
            "package mid\nimport \"example.com/m/base\"\nvar V base.T\nfunc Logf(f string, a ...any) {}\nfunc Stop() { base.Stop() }\n",
            "package mid\nimport \"example.com/m/base\"\nvar V base.T\nfunc Logf(f string, a ...any) { base.Logf(f, a...) }\nfunc Stop() { missing() }\n",
        ],
    ),
    (
        "top/top.go",
        &[
            TOP,
            "package top\nimport \"example.com/m/mid\"\nfunc logf(f string, a ...any) { mid.Logf(f, a...) }\nfunc F() { logf(\"%d\") }\nfunc spare() {}\n",
        ],
    ),
    (
        "top/top_test.go",
        &["package top\n", "package top\nvar _ = spare\n", "package top_test\nfunc G(x int) { x = x }\n"],
    ),
    ("top/other_plan9.go", &["package top\n", "// +build a,,b\n\npackage top\n"]),
    (
        ".golangci.yml",
        &[
            "version: '2'\n",
            "version: '2'\nlinters:\n  exclusions:\n    rules:\n    - {path: top/, text: SA1019}\n",
            "version: '2'\nlinters:\n  disable: [unused]\n",
            "version: '2'\nlinters:\n  settings:\n    govet:\n      settings:\n        printf: {funcs: [example.com/m/mid.Logf]}\n",
        ],
    ),
];

const TOP: &str = r#"package top
import ("context"; "example.com/m/mid")
func F(ctx context.Context, done bool) {
	mid.Logf("%d", "text")
	mid.V.Twice(mid.V.Old)
	_, cancel := context.WithCancel(ctx)
	if done { cancel(); return }
	mid.Stop()
}
func spare() {}
"#;

fn write(root: &Path, name: &str, text: &str) {
    fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    fs::write(root.join(name), text).unwrap();
}

fn checkout(root: &Path) {
    write(root, "go.mod", "module example.com/m\ngo 1.24\n");
    VERSIONS.iter().for_each(|(name, texts)| write(root, name, texts[0]));
}

/// The diagnostics with their files and fixes, and how many packages were not taken from the cache.
fn lint(root: &Path, cache: Option<&Path>) -> (Vec<String>, usize) {
    let lint = Lint::new(ConfigFile::find(root).unwrap(), &Overrides::default(), root).unwrap();
    let options = Options { cache: cache.map(Cache::at), analysis: Some(lint.analysis()), ..Options::default() };
    let mut verdict = gander::check(&Config::new(root), &["./..."], &options).unwrap();
    assert!(verdict.faults.is_empty(), "{:?}", verdict.faults);
    lint.revise(&mut verdict.diagnostics).unwrap();
    let describe =
        |it: &gander::Diagnostic| format!("{:?} {it} {:?}", it.location.as_ref().map(|at| &at.file.path), it.fixes);
    (verdict.diagnostics.iter().map(describe).collect(), verdict.packages - verdict.remembered)
}

#[test]
fn random_edits_in_two_checkouts_give_the_findings_of_a_fresh_run() {
    let (dir, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(13));
    let (roots, cache) = (["one", "two"].map(|name| dir.path().join(name)), dir.path().join("cache"));
    roots.iter().for_each(|root| checkout(root));
    let mut seen = String::new();
    for step in 0..80 {
        let (root, (name, texts)) = (&roots[random.usize(..2)], VERSIONS[random.usize(..VERSIONS.len())]);
        write(root, name, texts[random.usize(..texts.len())]);
        let (fresh, _) = lint(root, None);
        assert_eq!(lint(root, Some(&cache)).0, fresh, "step {step}, after an edit to {name}");
        seen += &fresh.concat();
    }
    for rule in ["printf:", "lostcancel:", "SA1019:", "SA4017:", "is unused"] {
        assert!(seen.contains(rule), "{rule} never fired");
    }
}

#[test]
fn importers_are_linted_again_only_if_an_answer_changes() {
    let dir = tempfile::tempdir().unwrap();
    let (root, cache) = (dir.path().join("module"), dir.path().join("cache"));
    checkout(&root);
    // Only plain packages are counted, and with tests the rules would see another variant.
    fs::remove_file(root.join("top/top_test.go")).unwrap();
    let after = |file: usize, version: usize| {
        write(&root, VERSIONS[file].0, VERSIONS[file].1[version]);
        lint(&root, Some(&cache)).1
    };
    assert_eq!([after(0, 0), after(0, 0)], [3, 0]);
    assert!(after(0, 1) > 1, "Logf has become a wrapper");
    assert_eq!(after(0, 2), 1, "only a comment has changed");
    assert_eq!(after(7, 1), 0, "exclusions come after the cache");

    let other = dir.path().join("other");
    checkout(&other);
    fs::remove_file(other.join("top/top_test.go")).unwrap();
    write(&other, VERSIONS[0].0, VERSIONS[0].1[2]);
    assert_eq!(lint(&other, Some(&cache)), (lint(&other, None).0, 0));
}
