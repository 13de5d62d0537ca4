//! Arguments and exit statuses.

use std::process::Stdio;

use crate::Module;

const CLEAN: &str = "package p\n";
const BROKEN: &str = "package p\n\nvar _ = missing\n";

#[test]
fn checks_every_package_with_its_tests_by_default() {
    let module = Module::new(&[("p/p.go", CLEAN), ("p/p_test.go", BROKEN)]);
    let outcome = module.run("check");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.ends_with("p_test.go:3:9: undefined: missing\n"), "{}", outcome.stdout);

    let outcome = module.run("check --no-tests --no-cache");
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, "", ""));
}

#[test]
fn flags_may_be_spelled_as_for_go() {
    let tagged = |tag| format!("//go:build {tag}\n\n{BROKEN}");
    let module = Module::new(&[("p/p.go", CLEAN), ("p/a.go", &tagged("a")), ("p/race.go", &tagged("race"))]);
    module.write("broken.txt", BROKEN);
    module.write("overlay.json", r#"{"Replace": {"p/p.go": "broken.txt"}}"#);
    module.write("old.mod", "module m\n\ngo 1.21\n");
    module.write("q/q.go", "package q\n\nfunc _() {\n\tfor range 3 {\n\t}\n}\n");
    let failing = [
        "check -tags a",
        "check -tags=b,a",
        "check --tags a",
        "--tags=a check",
        "check -tags=b -tags=a",
        "check -race ./p",
        "check -overlay overlay.json",
        "check -modfile=old.mod",
        "check --lang=go1.21",
        "-C p check -tags a .",
        "check --C=p -tags a .",
    ];
    for arguments in failing {
        // The race detector needs cgo, which is off where there is no C compiler.
        let outcome = crate::Outcome::of(module.command(arguments).env("CGO_ENABLED", "1"));
        assert_eq!(outcome.status, 1, "{arguments}: {}", outcome.stderr);
    }
    for arguments in ["check", "check -tags=b", "check -race=false", "check -mod=readonly", "check -C q -tags a"] {
        assert_eq!(module.run(arguments).status, 0, "{arguments}");
    }
}

#[test]
fn a_mistake_of_use_names_its_cause() {
    let module = Module::new(&[("p.go", CLEAN), ("modules/x/p.go", CLEAN)]);
    for (arguments, cause) in [
        ("check -ldflags=-s", "--ldflags"),
        ("check --lang=1.22", "such as go1.22"),
        ("check --format=xml", "sarif"),
        ("check -race=maybe", "true or false"),
        ("check -C nowhere", "nowhere"),
        ("check missing.go", "missing.go"),
        ("./...", "gander check ./..."),
        ("check modules/x", "write ./modules/x"),
        ("check modules/...", "write ./modules/..."),
        ("-C .", "requires a subcommand"),
    ] {
        let outcome = module.run(arguments);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{arguments}");
        assert!(outcome.stderr.contains(cause), "{arguments}: {}", outcome.stderr);
    }
}

#[test]
fn warnings_go_to_standard_error() {
    let outcome = Module::new(&[("p.go", CLEAN), ("docs/notes.txt", "")]).run("check . ./docs/...");
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
    assert!(outcome.stderr.contains("matched no packages"), "{}", outcome.stderr);
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_verdict() {
    let module = Module::new(&[("p.go", BROKEN)]);
    for (arguments, status) in [("check", 1), ("list --json", 0), ("completions bash", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = module.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &b""[..]), "{arguments}");
    }
}

#[test]
fn prints_its_version_and_completions() {
    let module = Module::new(&[]);
    assert_eq!(module.run("--version").stdout, format!("gander {}\n", env!("CARGO_PKG_VERSION")));
    assert_eq!(module.run("version").stdout, module.run("--version").stdout);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(module.run(&format!("completions {shell}")).stdout.contains("no-tests"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_that_a_package_cannot_be_listed() {
    let module = Module::new(&[("p.go", "package p\nimport _ \"m/missing\"\n")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(module.command("list --json").stdout(writer).output().unwrap().status.code(), Some(1));
}

#[test]
fn json_is_short_for_its_format_and_a_dash_is_standard_input() {
    let module = Module::new(&[("p.go", BROKEN)]);
    assert_eq!(module.run("check --json").json_lines()[0]["code"], "UndeclaredName");
    let input = std::fs::File::open(module.path("p.go")).unwrap();
    assert_eq!(crate::Outcome::of(module.command("ast -").stdin(input)).stdout, module.run("ast p.go").stdout);
}

#[test]
fn a_terminal_shows_causes_first_and_folds_repeats() {
    let calls = format!("package a\nfunc F(int) {{}}\nfunc _() {{\n{}}}\n", "\tF()\n".repeat(50));
    let module = Module::new(&[("a/a.go", &calls), ("z/z.go", "package z\nimport _ \"m/z\"\n")]);
    let shown = |arguments| module.run(arguments).stdout.matches("not enough arguments").count();
    assert_eq!(["check --format terminal", "check --format terminal --all", "check"].map(shown), [3, 50, 50]);

    let report = module.run("check --format terminal").stdout;
    assert!(report.starts_with("error[BrokenImport]: import cycle"), "{report}");
    assert!(report.contains("... and 47 more like this in 1 file; --all shows them"), "{report}");
    assert!(report.contains("    50  WrongArgCount\n     1  BrokenImport\n"), "{report}");
}

#[test]
fn a_terminal_points_once_at_a_signature_that_calls_do_not_fit() {
    let lib = "package lib\ntype T int\nfunc (T) M(count int) {}\nfunc None() {}\n";
    let calls: String =
        (0..9).map(|n| format!("func _(v{n} lib.T) {{ v{n}.M(); v{n}.M(\"{n}\"); lib.None({n}) }}\n")).collect();
    let module = Module::new(&[("lib/lib.go", lib), ("p.go", &format!("package p\nimport \"m/lib\"\n{calls}"))]);
    let report = module.run("check --format terminal").stdout;
    assert_eq!(report.matches("... and 6 more like this").count(), 3, "{report}");
    assert_eq!(["lib.go:3:12", "lib.go:4:6"].map(|place| report.matches(place).count()), [1, 1], "{report}");
}
