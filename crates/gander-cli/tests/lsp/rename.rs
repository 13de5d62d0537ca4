//! In these files, `§` marks each name that a rename has to change, and no other may change.

use serde_json::Value;

use crate::client::{Client, span};

fn request(client: &mut Client, name: &str, place: &str, new: &str) -> Value {
    let mut params = client.at(name, place);
    params["newName"] = new.into();
    client.request("textDocument/rename", params)
}

/// Renames from each marked place in turn.
#[track_caller]
fn renames(old: &str, new: &str, files: &[(&str, &str)]) {
    let mut client = Client::new(&[]);
    files.iter().for_each(|(name, text)| client.write(name, &text.replace('§', "")));
    for (name, text) in files {
        for (at, _) in text.match_indices('§').filter(|&(at, _)| !text[..at].contains("func Example")) {
            let response = request(&mut client, name, &format!("{}|", text[..at].replace('§', "")), new);
            for (name, marked) in files {
                let expected = marked.replace(&format!("§{old}"), new);
                assert_eq!(applied(&client, name, &response), expected, "from {:?}", &text[..at]);
            }
        }
    }
}

#[track_caller]
fn applied(client: &Client, name: &str, response: &Value) -> String {
    let changes = response["result"]["changes"].as_object().unwrap_or_else(|| panic!("{response}"));
    let (original, mut text) = (client.text(name), client.text(name));
    for edit in
        changes.iter().filter(|(uri, _)| client.name(uri) == name).flat_map(|(_, it)| it.as_array().unwrap()).rev()
    {
        text.replace_range(span(&original, &edit["range"]), edit["newText"].as_str().unwrap());
    }
    text
}

#[test]
fn across_packages_and_tests() {
    renames(
        "F",
        "Better",
        &[
            ("a/a.go", "package a\nfunc §F() {}\ntype T struct{ F int }\n"),
            ("a/a_test.go", "package a\nvar _ = §F\n"),
            (
                "a/x_test.go",
                "package a_test\nimport . \"m/a\"\nvar _ = §F\nfunc Example§F_twice() {}\nfunc ExampleFar() {}\n",
            ),
            ("b/b.go", "package b\nimport \"m/a\"\nvar F = a.§F // F\n"),
        ],
    );
}

#[test]
fn a_type_with_the_fields_that_embed_it() {
    renames(
        "Base",
        "Root",
        &[
            ("a/a.go", "package a\ntype §Base[T any] struct{}\ntype Outer struct{ *§Base[int] }\n"),
            ("b/b.go", "package b\nimport \"m/a\"\nvar _ = a.Outer{§Base: nil}.§Base\n"),
        ],
    );
}

#[test]
fn a_method_with_its_interfaces() {
    renames(
        "Run",
        "Start",
        &[
            (
                "a/a.go",
                "package a\ntype Job interface{ §Run(); Stop() }\ntype Other struct{}\nfunc (Other) Run(int) {}\n",
            ),
            ("b/b.go", "package b\ntype Half struct{}\nfunc (*Half) §Run() {}\nfunc _(h Half) { h.§Run() }\n"),
            (
                "c/c.go",
                "package c\nimport (\"m/a\"; \"m/b\")\ntype T struct{ b.Half }\nfunc (T) Stop() {}\nvar _ a.Job = &T{}\n",
            ),
            (
                "d/d.go",
                "package d\nimport \"m/a\"\ntype G[P any] struct{}\nfunc (G[P]) §Run() {}\nfunc (G[P]) Stop() {}\nvar _ a.Job = G[int]{}\n",
            ),
        ],
    );
}

#[test]
fn on_every_platform() {
    renames(
        "Open",
        "Dial",
        &[
            ("a/a.go", "package a\n"),
            ("a/a_plan9.go", "package a\nfunc §Open() {}\ntype T struct{}\nfunc (T) Open() {}\n"),
            ("a/other.go", "//go:build !plan9\n\npackage a\nfunc §Open() {}\n"),
            ("a/slow_test.go", "//go:build slow\n\npackage a\nvar _ = §Open\n"),
            ("b/b_windows.go", "package b\nimport \"m/a\"\nvar _ = a.§Open\n"),
            (
                "b/gen.go",
                "//go:build ignore\n\npackage main\nimport \"m/a\"\nfunc Open() {}\nfunc main() { a.§Open() }\n",
            ),
        ],
    );
}

#[test]
fn locals() {
    let text = "package a\nfunc f(x any) {\n\tswitch §x := x.(type) {\n\tcase int:\n\t\t_ = §x\n\tdefault:\n\t\t_ = §x\n\t}\n}\n";
    renames("x", "value", &[("a.go", text)]);
    renames("L", "M", &[("a.go", "package a\nfunc f() {\n§L:\n\tfor {\n\t\tbreak §L\n\t}\n}\n")]);
}

#[test]
fn an_import_gains_a_name() {
    let mut client = Client::new(&[("a.go", "package a\nimport \"fmt\"\nvar _ = fmt.Sprint\n")]);
    let response = request(&mut client, "a.go", "|fmt.", "format");
    assert_eq!(applied(&client, "a.go", &response), "package a\nimport format \"fmt\"\nvar _ = format.Sprint\n");
}

#[test]
fn refusals_give_the_reason() {
    let text = "package a
import \"io\"
var outer, Public int
type T struct{ io.Reader; Inner }
type Inner struct{ deep int }
type W struct{ Inner; shallow int }
func (W) Close() error { return nil }
var _ io.Closer = W{}
var _ = W{}.deep
func f(param int) int { return param + outer + len(\"\") }
func inAssembly()
";
    let mut client = Client::new(&[
        ("a.go", text),
        ("a.s", ""),
        ("a_plan9.go", "package a\nvar elsewhere int\n"),
        ("b/b.go", "package b\nimport \"m\"\nvar _ = a.Public\n"),
    ]);
    for (place, new, reason) in [
        ("|param", "outer", "would refer to something else"),
        ("|shallow", "deep", "would refer to something else"),
        ("|outer", "f", "f redeclared"),
        ("|outer", "elsewhere", "elsewhere redeclared"),
        ("|Public", "private", "would break"),
        ("W) |Close", "Shut", "does not implement io.Closer"),
        ("|outer", "func", "not a name"),
        ("func |f", "init", "not a name"),
        ("|outer", "_", "not a name"),
        ("io.|Reader", "R", "outside the workspace"),
        ("|len", "size", "built in"),
        ("|inAssembly", "g", "another language"),
        ("package |a", "b", "does not rename packages"),
    ] {
        let response = request(&mut client, "a.go", place, new);
        assert!(response["error"]["message"].as_str().is_some_and(|it| it.contains(reason)), "{place}: {response}");
    }
}

#[test]
fn an_error_stands_in_the_way_only_if_it_hides_the_name() {
    let text = "package a\ntype T struct{ x, y int }\nvar _ = unknown.x\n";
    let mut client = Client::new(&[("a.go", text), ("b.go", "package a\nimport \"m/gone\"\nvar _ = gone.y\n")]);
    assert!(request(&mut client, "a.go", "|y int", "z")["result"].is_object());
    assert!(request(&mut client, "a.go", "|x,", "z")["error"]["message"].as_str().unwrap().contains("a.go:3:17"));
}
