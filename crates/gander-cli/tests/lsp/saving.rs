//! Findings and their fixes, and what editors ask for on saving.

use serde_json::{Value, json};

use crate::client::Client;

const SLOPPY: &str = "package a

import (
	\"fmt\"
	\"strings\"
)

func F(s string) bool {
	fmt.Printf(\"%d\\n\", s)
	return strings.Index(s, \"a\") != -1 //nolint:govet
}

func unneeded() {}
";

fn actions(client: &mut Client, kind: &str, diagnostics: Value) -> Value {
    let start = json!({"line": 0, "character": 0});
    let context = json!({"diagnostics": diagnostics, "only": [kind]});
    let params = json!({"textDocument": {"uri": client.uri("a.go")}, "range": {"start": start, "end": start}, "context": context});
    client.ask("textDocument/codeAction", params)
}

fn after(client: &Client, action: &Value) -> String {
    client.edited("a.go", &action["edit"]["changes"][client.uri("a.go")])
}

#[test]
fn findings_are_those_of_vet_until_the_project_has_a_configuration() {
    let mut client = Client::new(&[("a.go", SLOPPY)]);
    client.open("a.go");
    client.expect("a.go", &["format %d has arg s"]);
    assert_eq!(
        (&client.diagnostics["a.go"][0]["severity"], &client.diagnostics["a.go"][0]["code"]),
        (&json!(2), &json!("printf"))
    );

    client.write(".golangci.yml", "version: \"2\"\nlinters:\n  disable: [govet]\n");
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": client.uri(".golangci.yml"), "type": 1}]}),
    );
    client.expect("a.go", &["SA5009", "S1003", "unneeded is unused"]);
}

#[test]
fn a_finding_moves_with_the_text_while_errors_come_first() {
    let mut client = Client::new(&[("a.go", SLOPPY)]);
    client.open("a.go");
    client.expect("a.go", &["format %d"]);
    client.replace("a.go", "func F", "var _ = bad\n\nfunc F");
    client.expect("a.go", &["undefined: bad", "format %d"]);
    assert_eq!(client.diagnostics["a.go"][1]["range"]["start"]["line"], 10);
}

#[test]
fn findings_are_fixed_one_by_one_or_all_at_once() {
    let text = "package a\n\nimport (\n\t\"fmt\"\n\t\"time\"\n)\n\nvar A = fmt.Sprintf(\"a\")\nvar B = time.Now().Sub(time.Time{})\n";
    let mut client = Client::new(&[("a.go", text), (".golangci.yml", "version: \"2\"\n")]);
    client.open("a.go");
    client.expect("a.go", &["S1039", "S1012"]);
    let second = json!([client.diagnostics["a.go"][1]]);
    let fix = actions(&mut client, "quickfix", second)[0].take();
    assert_eq!(after(&client, &fix), text.replace("Now().Sub", "Since"));
    let all = actions(&mut client, "source.fixAll", json!([]))[0].take();
    assert_eq!(
        after(&client, &all),
        "package a\n\nimport (\n\t\"time\"\n)\n\nvar A = \"a\"\nvar B = time.Since(time.Time{})\n"
    );
}

#[test]
fn formatting_makes_small_edits() {
    let mut client = Client::new(&[]);
    for end in ["\n", "\r\n"] {
        client.open_as("a.go", &"package a\nfunc f() {\n  _ = 1+2\n\n\n}".replace('\n', end));
        let edits = client.ask_at("formatting", "a.go", "|");
        assert_eq!(client.edited("a.go", &edits), "package a\n\nfunc f() {\n\t_ = 1 + 2\n\n}\n".replace('\n', end));
        assert!(!edits.to_string().contains("func"), "{edits}");
    }
    client.open_as("a.go", "package a\nfunc f( {");
    assert!(client.ask_at("formatting", "a.go", "|").is_null());
}

#[test]
fn imports_are_organized_and_nothing_else_changes() {
    let configuration = "version: \"2\"\nformatters:\n  enable: [gofumpt, goimports]\n  settings:\n    goimports:\n      local-prefixes: [m/]\n";
    let mut client = Client::new(&[(".golangci.yml", configuration), ("lib/lib.go", "package lib\n\nvar V int\n")]);
    let code = "\nvar _,_ = lib.V, strings.Split\nvar _ = 017\n";
    client.open_as("a.go", &format!("package a\n\nimport \"os\"\n{code}"));
    let action = actions(&mut client, "source.organizeImports", json!([]))[0].take();
    assert_eq!(after(&client, &action), format!("package a\n\nimport (\n\t\"strings\"\n\n\t\"m/lib\"\n)\n{code}"));
    let edits = client.ask_at("formatting", "a.go", "|");
    assert!(client.edited("a.go", &edits).contains("0o17"), "{edits}");

    client.open_as("a.go", "package a\n\nimport \"os\"\n\nfunc f( { os.Exit(1) }\n");
    assert_eq!(actions(&mut client, "source.organizeImports", json!([])), json!([]));
}
