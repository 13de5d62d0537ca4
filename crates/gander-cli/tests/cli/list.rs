//! `gander list`.

use serde_json::json;

use crate::Module;

fn module() -> Module {
    Module::new(&[
        ("a/a.go", "package a\n\nimport _ \"m/b\"\n"),
        ("a/a_test.go", "package a\n"),
        ("a/x_test.go", "package a_test\n\nimport _ \"m/a\"\n"),
        ("a/tagged.go", "//go:build special\n\npackage a\n"),
        ("b/b.go", "package b\n"),
    ])
}

#[test]
fn says_why_a_file_is_left_out() {
    let outcome = module().run("list ./a");
    assert!(outcome.stdout.contains("\tleft out  tagged.go: it needs //go:build special\n"), "{}", outcome.stdout);
}

#[test]
fn lists_dependencies_first_and_names_test_variants_as_go_does() {
    let listed = module().run("list --json --deps ./a").json_lines();
    let rows: Vec<_> =
        listed.iter().map(|package| json!([package["id"], package["files"], package["imports"]])).collect();
    let expected = json!([
        ["m/b", ["b.go"], []],
        ["m/a", ["a.go"], ["m/b"]],
        ["m/a [m/a.test]", ["a.go", "a_test.go"], ["m/b"]],
        ["m/a_test [m/a.test]", ["x_test.go"], ["m/a [m/a.test]"]],
    ]);
    assert_eq!(json!(rows), expected);
}

#[test]
fn fails_where_a_package_cannot_be_loaded() {
    let outcome = Module::new(&[("a.go", "package a\n\nimport _ \"m/missing\"\n")]).run("list");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("m/missing"), "{}", outcome.stderr);
}
