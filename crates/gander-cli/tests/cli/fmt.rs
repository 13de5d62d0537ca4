//! `gander fmt`, and the imports that it chooses.

use std::fs::{self, File};
use std::process::Command;

use crate::{Module, Outcome};

const UNTIDY: &str = "package p\nvar  x = []T{T{}}\n";
const TIDY: &str = "package p\n\nvar x = []T{T{}}\n";

impl Module {
    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn pipe(&self, arguments: &str, text: &str) -> Outcome {
        self.write("input.txt", text);
        Outcome::of(self.command(arguments).stdin(File::open(self.path("input.txt")).unwrap()))
    }

    /// The import lines that `a/new.go` gets for some code.
    fn imports_for(&self, code: &str) -> String {
        let formatted = self.pipe("fmt --imports --stdin-path a/new.go", &format!("package a\n{code}\n")).stdout;
        let lines = formatted.lines().filter(|line| line.ends_with('"'));
        lines.map(|line| line.trim_start_matches("import").trim()).collect::<Vec<_>>().join("; ")
    }
}

#[test]
fn a_broken_file_is_left_and_the_others_are_formatted() {
    let skipped = ["testdata/a.go", "vendor/v/a.go", "_old/a.go", ".hidden/a.go"];
    let module = Module::new(&[("a_plan9.go", UNTIDY), ("sub/tidy.go", TIDY), ("broken.go", "package p\nfunc  f( {")]);
    skipped.iter().for_each(|name| module.write(name, UNTIDY));
    let modified = || fs::metadata(module.path("sub/tidy.go")).unwrap().modified().unwrap();
    let before = modified();

    let outcome = module.run("fmt ./...");
    assert_eq!((outcome.status, &*outcome.stdout), (1, ""));
    assert_eq!(outcome.stderr, "broken.go:2:10: syntax error: unexpected {, expected )\n");
    assert_eq!([module.text("a_plan9.go"), module.text("broken.go")], [TIDY, "package p\nfunc  f( {"]);
    assert_eq!(skipped.map(|name| module.text(name)), [UNTIDY; 4]);
    assert_eq!(modified(), before);

    assert_eq!(module.run("fmt testdata/a.go").status, 0);
    assert_eq!(module.text("testdata/a.go"), TIDY);
    assert_eq!(module.run("fmt missing.go").status, 2);
}

#[test]
fn check_and_diff_write_nothing() {
    let module = Module::new(&[("a b.go", "package p\r\nvar x int"), ("tidy.go", TIDY)]);
    let listed = module.run("fmt --check");
    assert_eq!((listed.status, &*listed.stdout), (1, "a b.go\n"));
    let diff = module.run("fmt --diff");
    assert_eq!((diff.status, &*module.text("a b.go")), (1, "package p\r\nvar x int"));

    module.write("fmt.patch", diff.stdout);
    let mut apply = Command::new("git");
    assert!(
        apply
            .args(["-c", "core.autocrlf=false", "apply", "fmt.patch"])
            .current_dir(module.path(""))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(module.run("fmt --check").status, 0);
}

#[test]
fn standard_input_needs_no_go() {
    let module = Module::new(&[("input.txt", UNTIDY)]);
    let mut command = module.command("fmt --simplify -");
    command.env("PATH", "").env_remove("GOROOT").stdin(File::open(module.path("input.txt")).unwrap());
    assert_eq!(Outcome::of(&mut command).stdout, "package p\n\nvar x = []T{{}}\n");
    let broken = module.pipe("fmt -", "package");
    assert_eq!((broken.status, &*broken.stdout), (1, ""));
}

#[test]
fn the_configuration_decides_unless_an_option_does() {
    let generated = format!("// Do not edit.\n{UNTIDY}");
    let module = Module::new(&[("a.go", UNTIDY), ("old/a.go", UNTIDY), ("generated.go", &generated)]);
    module.write(
        ".golangci.yml",
        "version: '2'\nformatters:\n  enable: [gofmt, golines]\n  exclusions: {paths: [old/]}\n",
    );
    let outcome = module.run("fmt");
    assert_eq!((outcome.status, &*outcome.stderr), (0, "gander: formatters that gander lacks: golines\n"));
    assert_eq!(module.text("a.go"), "package p\n\nvar x = []T{{}}\n");
    assert_eq!([module.text("old/a.go"), module.text("generated.go")], [UNTIDY, &generated]);
    assert_eq!(module.run("fmt --check --simplify").stdout.lines().count(), 2);

    module.write(".golangci.yml", "linters:\n  enable: [gofumpt]\n");
    assert_eq!(module.pipe("fmt -", UNTIDY).stdout, TIDY);
}

#[test]
fn an_import_has_what_is_used_and_may_be_imported() {
    let module = Module::new(&[
        ("a/a.go", "package a\nimport (\"text/template\"; short \"m/b/log\")\nvar first, local struct{ X int }"),
        ("b/log/log.go", "package log\nfunc Trace() {}"),
        ("b/internal/secret/s.go", "package secret\nfunc F() {}"),
        ("cycle/c.go", "package cycle\nimport _ \"m/through\"\nfunc F() {}"),
        ("through/t.go", "package through\nimport _ \"m/a\""),
        ("go-odd/o.go", "package other\nfunc F() {}"),
        ("dep/go.mod", "module example.com/dep/v2\n"),
        ("dep/d.go", "package dep\nfunc F() {}"),
    ]);
    module
        .write("go.mod", "module m\ngo 1.22\nrequire example.com/dep/v2 v2.0.0\nreplace example.com/dep/v2 => ./dep\n");
    for (code, imports) in [
        ("var _ = log.Print", r#""log""#),
        ("var _ = log.Trace", r#""m/b/log""#),
        ("var _ = short.Trace", r#"short "m/b/log""#),
        ("var _ = template.New", r#""text/template""#),
        ("var _ = rand.Read", r#""crypto/rand""#),
        ("var _ = rand.Int()", r#""math/rand/v2""#),
        ("func f(r *rand.Rand) { r.Intn(6) }", r#""math/rand""#),
        ("var _ = dep.F", r#""example.com/dep/v2""#),
        ("var _, _, _, _ = secret.F, cycle.F, local.X, os.Nothing", ""),
        ("import \"os\"\nimport \"m/go-odd\"\nvar _ = other.F", r#"other "m/go-odd""#),
        ("import \"example.com/absent\"\nvar _ = unknown.F", r#""example.com/absent""#),
        ("import \"embed\"\n//go:embed a.go\nvar s string", r#"_ "embed""#),
    ] {
        assert_eq!(module.imports_for(code), imports, "{code}");
    }
}

#[test]
fn the_help_of_check_knows_the_projects_packages() {
    let module =
        Module::new(&[("a.go", "package a\nvar _ = store.Open"), ("store/s.go", "package store\nfunc Open() {}")]);
    assert!(module.run("check --format=terminal").stdout.contains(r#"add import "m/store""#));
}
