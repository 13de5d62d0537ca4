//! Errors follow edits, in buffers and on disk.

use serde_json::json;

use crate::client::{Client, GO_MOD, has_cgo};

const LIBRARY: (&str, &str) = ("lib/lib.go", "package lib\n\nfunc F() int { return 1 }\n");
const USER: (&str, &str) = ("main.go", "package main\n\nimport \"m/lib\"\n\nvar _ int = lib.F()\n\nfunc main() {}\n");

#[test]
fn an_unsaved_edit_gets_an_error_with_its_code_and_related_places() {
    let mut client = Client::new(&[LIBRARY]);
    client.open(LIBRARY.0);
    client.expect(LIBRARY.0, &[]);
    client.replace(LIBRARY.0, "}\n", "}\nvar F int\n");
    client.expect(LIBRARY.0, &["F redeclared"]);
    let error = &client.diagnostics[LIBRARY.0][0];
    assert_eq!(error["code"], "DuplicateDecl");
    assert_eq!(client.show(&json!([error["relatedInformation"][0]["location"]])), ["lib.go:3:F"]);
    client.close(LIBRARY.0);
    client.expect(LIBRARY.0, &[]);
}

#[test]
fn an_edit_breaks_and_mends_importers_and_tests() {
    let mut client = Client::new(&[LIBRARY, USER, ("lib/lib_test.go", "package lib\n\nvar _ = F()\n")]);
    client.open(LIBRARY.0);
    for _ in 0..2 {
        client.replace(LIBRARY.0, "F()", "G()");
        client.expect("main.go", &["undefined: lib.F"]);
        client.expect("lib/lib_test.go", &["undefined: F"]);
        client.replace(LIBRARY.0, "G()", "F()");
        client.expect("main.go", &[]);
        client.expect("lib/lib_test.go", &[]);
    }
}

#[test]
fn an_edit_reaches_the_other_modules_of_a_workspace() {
    let mut client = Client::new(&[
        LIBRARY,
        ("go.work", "go 1.22\n\nuse (\n\t.\n\t./app\n)\n"),
        ("app/go.mod", "module app\n\ngo 1.22\n"),
        ("app/main.go", USER.1),
        ("unlisted/go.mod", "module unlisted\n\ngo 1.22\n"),
        ("unlisted/u.go", "package u\n\nvar _ = bad\n"),
    ]);
    client.expect("unlisted/u.go", &["undefined: bad"]);
    client.open(LIBRARY.0);
    client.replace(LIBRARY.0, "F()", "G()");
    client.expect("app/main.go", &["undefined: lib.F"]);
}

#[test]
fn a_new_import_and_a_new_file_are_noticed() {
    let mut client = Client::new(&[LIBRARY]);
    client.open_as("new/new.go", "package fresh\n\nvar _ = lib.F()\n");
    client.expect("new/new.go", &["undefined: lib"]);
    client.replace("new/new.go", "var", "import \"m/lib\"\nvar");
    client.expect("new/new.go", &[]);
}

#[test]
fn a_file_is_checked_for_a_build_that_has_it() {
    let mut client = Client::new(&[
        ("a.go", "package a\n\nvar shared int\n"),
        ("a_plan9.go", "package a\n\nimport \"syscall\"\n\nvar _ string = shared\nvar _ syscall.Note\n"),
        ("tagged.go", "//go:build integration && !linux\n\npackage a\n\nvar _ bool = shared\n"),
        ("generate.go", "//go:build ignore\n\npackage main\n\nfunc main() { _ = shared }\n"),
    ]);
    for (name, error) in [("a_plan9.go", "as string"), ("tagged.go", "as bool"), ("generate.go", "undefined: shared")] {
        client.open(name);
        client.expect(name, &[error]);
        client.close(name);
        client.expect(name, &[]);
    }
}

#[test]
fn the_tags_that_a_file_needs_are_added_to_those_of_goflags() {
    let settings = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&settings, "GOFLAGS=-trimpath '-tags=other given'\n").unwrap();
    for variable in [("GOFLAGS", "-tags=other,given"), ("GOENV", settings.path().to_str().unwrap())] {
        let files = [
            GO_MOD,
            ("given.go", "//go:build given\n\npackage a\n\nvar shared int\n"),
            ("extra.go", "//go:build extra\n\npackage a\n\nvar _ bool = shared\n"),
        ];
        let mut client = Client::start_with(&[variable], &files);
        client.initialize(&[""], json!({}));
        client.open("extra.go");
        client.expect("extra.go", &["as bool"]);
    }
}

#[test]
fn files_outside_a_module_are_checked() {
    let program = "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(helper, bad) }\n";
    let helper = "package main\n\nvar helper int\n";
    let other = "package main\n\nfunc main() {}\n";
    let mut client =
        Client::start(&[("a/main.go", program), ("a/helper.go", helper), ("b/1.go", program), ("b/2.go", other)]);
    client.initialize(&[], json!({}));
    client.open("a/main.go");
    client.expect("a/main.go", &["undefined: bad"]);
    client.open("b/1.go");
    client.expect("b/1.go", &["undefined: helper", "undefined: bad"]);
}

#[test]
fn changes_on_disk_are_noticed() {
    let mut client =
        Client::new(&[LIBRARY, USER, ("loop.go", "package main\n\nfunc _() {\n\tfor range 3 {\n\t}\n}\n")]);
    client.ask_at("hover", "main.go", "lib.|F");
    for (name, text, broken, error) in [
        (LIBRARY.0, "package lib\n", "main.go", "undefined: lib.F"),
        ("go.mod", "module m\n\ngo 1.21.0\n", "loop.go", "requires go1.22"),
        ("go.mod", "module m\n\nnonsense\n", "go.mod", "unknown directive"),
    ] {
        let before = client.text(name);
        client.write(name, text);
        client.tell_of_disk();
        client.expect(broken, &[error]);
        client.write(name, &before);
        client.tell_of_disk();
        client.expect(broken, &[]);
    }
    client.remove(LIBRARY.0);
    client.tell_of_disk();
    client.expect("main.go", &["m/lib"]);
    client.remove("main.go");
    client.tell_of_disk();
    client.expect("main.go", &[]);
}

#[test]
fn embedded_files_and_assembly_are_noticed() {
    let embedding = "package a\n\nimport _ \"embed\"\n\n//go:embed testdata/.*/*.txt\nvar text string\n";
    let mut client = Client::new(&[("a/a.go", embedding), ("b/b.go", "package b\n\nfunc f()\n")]);
    for (added, name, error) in
        [("a/testdata/.x/1.txt", "a/a.go", "no matching files"), ("b/f.s", "b/b.go", "missing function body")]
    {
        client.expect(name, &[error]);
        client.write(added, "");
        client.tell_of_disk();
        client.expect(name, &[]);
        client.remove(added);
        client.tell_of_disk();
        client.expect(name, &[error]);
    }
}

#[test]
fn c_files_and_headers_are_noticed() {
    if !has_cgo() {
        return;
    }
    let user = "package a\n\n// #include \"a.h\"\nimport \"C\"\n\nvar _ C.int = C.one()\n";
    let mut client =
        Client::new(&[("a/a.go", user), ("a/a.h", "static long one() { return 1; }\n"), ("b/b.go", "package b\n")]);
    client.expect("a/a.go", &["cannot use"]);
    client.write("a/a.h", "static int one() { return 1; }\n");
    client.write("b/b.c", "");
    client.tell_of_disk();
    client.expect("a/a.go", &[]);
    client.expect("b/b.c", &["C source files not allowed"]);
    client.remove("b/b.c");
    client.tell_of_disk();
    client.expect("b/b.c", &[]);
}

#[test]
fn a_change_to_a_module_outside_the_folder_is_noticed() {
    let go_mod = "module app\n\ngo 1.22\n\nrequire m v0.0.0\n\nreplace m => ../m\n";
    let mut client = Client::start(&[
        ("app/go.mod", go_mod),
        ("app/main.go", USER.1),
        ("m/go.mod", GO_MOD.1),
        ("m/lib/lib.go", "package lib\n"),
    ]);
    client.initialize(&["app"], json!({}));
    client.expect("app/main.go", &["undefined: lib.F"]);
    client.write("m/lib/lib.go", LIBRARY.1);
    client.tell_of_disk();
    client.expect("app/main.go", &[]);
}

#[test]
fn an_unsaved_edit_makes_an_import_fail() {
    let mut client = Client::new(&[
        ("a/a.go", "package a\n\nfunc F() {}\n"),
        ("b/b.go", "package b\n\nimport \"m/a\"\n\nvar _ = a.F\n"),
        ("ready/ready.go", "package ready\n\nvar _ = bad\n"),
    ]);
    client.expect("ready/ready.go", &["undefined: bad"]);
    client.open("a/a.go");
    for (broken, error) in [
        ("package a; import _ \"m/b\"", "import cycle"),
        ("package main", "is a program"),
        ("//go:build never\n\npackage a", "build constraints exclude"),
    ] {
        client.replace("a/a.go", "package a", broken);
        client.expect("b/b.go", &[error]);
        client.replace("a/a.go", broken, "package a");
        client.expect("b/b.go", &[]);
    }
}

#[test]
fn the_error_of_a_cycle_moves_with_the_way_into_it() {
    let mut client = Client::new(&[
        ("a/a.go", "package a\n"),
        ("b/b.go", "package b\n\nimport _ \"m/c\"\n"),
        ("c/c.go", "package c\n\nimport _ \"m/b\"\n"),
    ]);
    client.expect("c/c.go", &["import cycle"]);
    client.open_as("a/a.go", "package a\n\nimport _ \"m/c\"\n");
    client.expect("b/b.go", &["import cycle"]);
    client.expect("c/c.go", &[]);
}

#[test]
fn a_new_module_takes_over_an_open_file() {
    for folders in [&[""][..], &[]] {
        let mut client = Client::start(&[LIBRARY, ("cmd/main.go", USER.1)]);
        client.initialize(folders, json!({}));
        client.open("cmd/main.go");
        client.expect("cmd/main.go", &["m/lib"]);
        // Until the first pause, the file is due to be checked anyway.
        std::thread::sleep(std::time::Duration::from_millis(600));
        client.write(GO_MOD.0, GO_MOD.1);
        client.tell_of_disk();
        client.expect("cmd/main.go", &[]);
    }
}

#[test]
fn an_announced_write_counts_though_size_and_time_are_the_same() {
    let mut client = Client::new(&[(LIBRARY.0, "package lib\n\nfunc A() int { return 1 }\n"), USER]);
    let (file, dir) = (client.uri(LIBRARY.0), client.uri("lib"));
    let time = client.path(LIBRARY.0).metadata().unwrap().modified().unwrap();
    for (method, params) in [
        ("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": file, "type": 2}]})),
        ("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": dir, "type": 1}]})),
        ("textDocument/didSave", json!({"textDocument": {"uri": file}})),
    ] {
        for (name, errors) in [("A", &["undefined: lib.F"][..]), ("F", &[])] {
            client.write(LIBRARY.0, &LIBRARY.1.replace('F', name));
            std::fs::File::options().write(true).open(client.path(LIBRARY.0)).unwrap().set_modified(time).unwrap();
            client.notify(method, params.clone());
            client.expect("main.go", errors);
        }
    }
}
