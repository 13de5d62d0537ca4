//! Errors follow edits, in buffers and on disk.

use serde_json::json;

use crate::client::Client;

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
    let changed = |client: &mut Client| client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    client.ask_at("hover", "main.go", "lib.|F");
    for (name, text, broken, error) in [
        (LIBRARY.0, "package lib\n", "main.go", "undefined: lib.F"),
        ("go.mod", "module m\n\ngo 1.21.0\n", "loop.go", "requires go1.22"),
        ("go.mod", "module m\n\nnonsense\n", "go.mod", "unknown directive"),
    ] {
        let before = client.text(name);
        client.write(name, text);
        changed(&mut client);
        client.expect(broken, &[error]);
        client.write(name, &before);
        changed(&mut client);
        client.expect(broken, &[]);
    }
    client.remove(LIBRARY.0);
    changed(&mut client);
    client.expect("main.go", &["m/lib"]);
    client.remove("main.go");
    changed(&mut client);
    client.expect("main.go", &[]);
}
