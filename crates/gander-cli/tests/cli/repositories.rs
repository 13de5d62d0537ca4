//! What a command line selects: whole repositories, directories of other modules, and files.

use std::fs;
use std::process::Command;

use crate::{Module, Outcome};

const CLEAN: &str = "package p\n";
const BROKEN: &str = "package p\n\nvar _ = missing\n";
const MAIN: &str = "package main\n\nfunc main() {}\n";

fn go_mod(path: &str) -> String {
    format!("module {path}\n\ngo 1.22\n")
}

/// The files that have errors, once for each.
fn blamed(outcome: &Outcome) -> Vec<String> {
    let errors = outcome.stdout.lines().filter(|line| !line.starts_with('\t'));
    errors.map(|line| line.split(':').next().unwrap().replace('\\', "/")).collect()
}

fn with_nested_modules() -> Module {
    let module = Module::new(&[("p.go", CLEAN), ("api/p.go", BROKEN), ("api/v2/deep/p.go", BROKEN)]);
    module.write("api/go.mod", go_mod("m/api"));
    module.write("api/v2/go.mod", go_mod("m/api/v2"));
    module
}

#[test]
fn every_module_is_checked_whatever_the_root_has() {
    let module = with_nested_modules();
    for skipped in ["testdata/x", "_x", ".x", "vendor/x"] {
        module.write(&format!("api/v2/deep/{skipped}/go.mod"), go_mod("x"));
        module.write(&format!("api/v2/deep/{skipped}/p.go"), BROKEN);
    }
    let check = || {
        for arguments in ["check", "check --no-cache", "check --target linux/amd64,windows/amd64"] {
            let outcome = module.run(arguments);
            assert_eq!((outcome.status, &*outcome.stderr), (1, ""), "{arguments}");
            assert_eq!(blamed(&outcome), ["api/p.go", "api/v2/deep/p.go"], "{arguments}");
        }
    };
    check();
    module.write("go.work", "go 1.22\nuse (\n.\n./api\n)\n");
    check();
    ["go.mod", "p.go"].iter().for_each(|name| fs::remove_file(module.path(name)).unwrap());
    module.write("go.work", "go 1.22\nuse ./api/v2\n");
    check();
    fs::remove_file(module.path("go.work")).unwrap();
    check();
    assert_eq!(module.run("list --json").json_lines().len(), 2);
}

#[test]
fn each_module_has_its_own_language_version_and_an_error_comes_once() {
    let loops = "package p\n\nfunc _() {\n\tfor range 3 {\n\t}\n}\n";
    let module = Module::new(&[("p.go", loops), ("q.go", "package p\nimport _ \"old\"\n"), ("old/p.go", loops)]);
    module.write("go.mod", go_mod("m") + "require old v0.0.0\nreplace old => ./old\n");
    module.write("old/go.mod", "module old\n\ngo 1.21\n");
    for arguments in ["check", "check --no-cache", "check old/p.go", "check ./old/...", "check p.go old/p.go"] {
        assert_eq!(blamed(&module.run(arguments)), ["old/p.go"], "{arguments}");
    }
    assert!(module.run("check --format terminal").stdout.contains("Checked 2 packages"));
}

#[test]
fn a_module_that_cannot_be_checked_stops_no_other() {
    let module = with_nested_modules();
    module.write("go.mod", "module m\n\ngo 1.999.0\n");
    let outcome = Outcome::of(module.command("check").env("GOTOOLCHAIN", "path"));
    assert_eq!((outcome.status, blamed(&outcome).len()), (2, 2));
    assert!(outcome.stderr.contains(". was not checked: cannot find \"go1.999.0\""), "{}", outcome.stderr);
}

#[test]
fn a_wildcard_keeps_its_meaning_and_says_what_it_leaves_out() {
    let module = with_nested_modules();
    let outcome = module.run("check ./...");
    assert_eq!(outcome.status, 0);
    assert!(outcome.stderr.contains("./... leaves out 2 nested modules"), "{}", outcome.stderr);

    let outcome = module.run("check ./api/...");
    assert_eq!(blamed(&outcome), ["api/p.go"]);
    assert!(outcome.stderr.contains("1 nested module;"), "{}", outcome.stderr);
    assert_eq!(blamed(&module.run("check . ./api/v2/deep")), ["api/v2/deep/p.go"]);
}

#[test]
fn what_git_ignores_is_skipped_unless_it_is_tracked() {
    let module =
        Module::new(&[("p.go", CLEAN), ("cmd/tool/p.go", BROKEN), ("out/p.go", BROKEN), ("out/m/p.go", BROKEN)]);
    module.write("out/m/go.mod", go_mod("x"));
    module.write(".gitignore", "tool\n/out/\n");
    assert_eq!(blamed(&module.run("check")).len(), 3, "outside a repository, git ignores nothing");
    let git = |arguments: &[&str]| {
        assert!(Command::new("git").args(arguments).current_dir(module.path("")).output().unwrap().status.success());
    };
    git(&["init"]);
    assert_eq!(module.run("check").status, 0);
    git(&["add", "--force", "cmd"]);
    assert_eq!(blamed(&module.run("check")), ["cmd/tool/p.go"]);
    assert_eq!(blamed(&module.run("check ./...")), ["cmd/tool/p.go", "out/p.go"]);
    assert_eq!(blamed(&module.run("check -C out")).len(), 2);
}

#[test]
fn a_file_means_its_package() {
    let user = "package p\nvar _ = Shared\n";
    let module = Module::new(&[("a/x.go", user), ("a/y.go", "package p\nvar Shared int\n"), ("b/y_test.go", CLEAN)]);
    module.write("c/p.go", BROKEN);
    let outcome = module.run("check a/x.go b/y_test.go a/x.go");
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, "", ""));
    module.write("a/z.go", BROKEN);
    assert_eq!(blamed(&module.run("check a/x.go ./c")), ["a/z.go", "c/p.go"]);
}

#[test]
fn a_file_is_checked_in_a_build_that_has_it() {
    let user = "package p\nvar _ string = Shared\n";
    let module = Module::new(&[("p.go", "package p\nvar Shared int\n"), ("x_plan9.go", user)]);
    module.write("tagged.go", format!("//go:build slow && !fast\n\n{user}"));
    module.write("never.go", format!("//go:build linux && !linux\n\n{user}"));
    for file in ["x_plan9.go", "tagged.go"] {
        let outcome = module.run(&format!("check {file}"));
        assert_eq!(blamed(&outcome), [format!("./{file}")]);
        assert!(outcome.stdout.contains("cannot use Shared"), "{}", outcome.stdout);
    }
    let outcome = module.run("check never.go");
    assert!(outcome.status == 2 && outcome.stderr.contains("no build has it"), "{}", outcome.stderr);
}

#[test]
fn files_that_belong_to_no_package_stand_alone() {
    let generator = format!("//go:build ignore\n\n{MAIN}");
    let module = Module::new(&[("p.go", BROKEN), ("gen1.go", &generator), ("gen2.go", &generator)]);
    ["heap/a.go", "heap/b.go", "one/main_plan9.go"].iter().for_each(|name| module.write(name, MAIN));
    module.write("one/main.go", "//go:build !plan9\n\npackage main\nfunc main() { help() }\n");
    module.write("one/help.go", "package main\nfunc help() {}\n");
    for arguments in ["check gen1.go gen2.go", "check heap/a.go", "check one/main.go"] {
        assert_eq!(module.run(arguments).status, 0, "{arguments}");
    }
    assert_eq!(module.run("check heap/a.go heap/b.go").status, 1);
    fs::remove_file(module.path("go.mod")).unwrap();
    assert_eq!(module.run("check one/main.go").status, 1);
}
