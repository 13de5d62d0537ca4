//! Files and directories that are huge, malformed or out of reach, and errors in what cgo rewrites.

use crate::Module;

const CLEAN: &str = "package p\n";

#[test]
fn a_run_of_malformed_bytes_is_one_error() {
    for (start, byte, end) in [("var _ int\n", 0, ""), ("var _ = \"", 0xe9, "\"\n")] {
        let module = Module::new(&[]);
        module.write("p.go", [CLEAN.as_bytes(), start.as_bytes(), &vec![byte; 1 << 20], end.as_bytes()].concat());
        let outcome = module.run("check");
        assert_eq!((outcome.status, outcome.stdout.lines().count()), (1, 1), "{}", outcome.stdout);
    }
}

/// The files are sparse.
#[test]
#[cfg(unix)]
fn files_beyond_a_limit_are_refused_unread() {
    let module = Module::new(&[("big/a.go", "package p\nvar _ = InB\n"), ("big/b.go", CLEAN), ("e/data", "")]);
    module.write("e/e.go", "package p\nimport _ \"embed\"\n//go:embed data\nvar s string\n");
    for name in ["big/b.go", "e/data"] {
        std::fs::File::options().write(true).open(module.path(name)).unwrap().set_len(2_000_000_001).unwrap();
    }
    let errors = module.run("check --format json").json_lines();
    assert_eq!(Vec::from_iter(errors.iter().map(|error| &error["code"])), ["LimitExceeded", "InvalidEmbed"]);
}

#[test]
fn a_line_break_of_two_bytes_is_not_shown() {
    let outcome = Module::new(&[("p.go", "package p\r\nvar _ = []int{1\r\n}\r\n")]).run("check --format terminal");
    assert!(outcome.stdout.contains("unexpected newline") && !outcome.stdout.contains("x0d"), "{}", outcome.stdout);
}

#[test]
fn a_related_place_keeps_a_far_column() {
    let source = format!("package p\nvar{}x int\nvar x int\n", " ".repeat(300));
    let outcome = Module::new(&[("p.go", &source)]).run("check");
    assert!(outcome.stdout.contains("p.go:2:304: other declaration"), "{}", outcome.stdout);
}

#[test]
fn every_sarif_result_has_a_location() {
    let log = &Module::new(&[("p/p_plan9.go", CLEAN)]).run("check --format sarif ./p").json_lines()[0]["runs"][0];
    assert_eq!(log["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "go.mod");
    assert!(log["tool"]["driver"]["rules"][0]["fullDescription"]["text"].is_string());
}

#[test]
#[cfg(target_os = "linux")]
fn names_and_links_that_go_takes_in_its_stride() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let module = Module::new(&[("real/app/p.go", "package p\nimport _ \"lib\"\n"), ("real/lib/p.go", CLEAN)]);
    module.write("real/app/go.mod", "module app\ngo 1.22\nrequire lib v0.0.0\nreplace lib => ../lib\n");
    module.write("real/lib/go.mod", "module lib\n");
    std::fs::create_dir(module.path("real/app").join(std::ffi::OsStr::from_bytes(b"caf\xe9"))).unwrap();
    // Even root cannot read a link to itself.
    symlink("b_windows.go", module.path("real/app/b_windows.go")).unwrap();
    symlink("real/app", module.path("link")).unwrap();
    for arguments in ["check -C link", "check -C link ./...", "check"] {
        let outcome = module.run(arguments);
        assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, "", ""), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn errors_in_cgo_files_are_in_the_users_terms() {
    let call = "package p\n// #include <stdlib.h>\nimport \"C\"\nimport \"m/lib\"\n\
        func F(s string, n C.int) {\n\tdefer C.free(C.CString(s))\n\t// 日本語\n\tlib.Take(n)\n}\n";
    let module = Module::new(&[("p.go", call), ("lib/l.go", "package lib\nimport \"C\"\nfunc Take(C.int) {}\n")]);
    module.write("z/z.go", "package z\nimport \"C\"\nvar _ = []C.int{1\n}\n");
    let errors = crate::Outcome::of(module.command("check --format json").env("CGO_ENABLED", "1")).json_lines();
    let [argument, foreign, syntax] = &errors[..] else { panic!("{errors:?}") };
    assert_eq!([&argument["location"]["line"], &argument["location"]["column"]], [6, 15]);
    assert!(argument["message"].as_str().unwrap().starts_with("cannot use C.CString(s) ("), "{argument}");
    assert!(foreign["message"].as_str().unwrap().contains("C.int) as lib._Ctype_int"), "{foreign}");
    assert_eq!(syntax["code"], "Syntax");
}
