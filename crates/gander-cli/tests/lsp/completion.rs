//! What completion puts first, and what it inserts.

use serde_json::{Value, json};

use crate::client::{Client, GO_MOD};

const HEAD: &str = "package a

import (
	\"net/http\"
	\"time\"
)

type Config struct {
	Name    string
	Timeout time.Duration
}

// Fresh makes one.
func Fresh(name string, tries int, more ...int) Config { return Config{} }

// Deprecated: Use Fresh.
func Frail() Config { return Config{} }

func f(w http.ResponseWriter, count int, title string) (Config, error) {
	t := time.Now()
	";

fn items(client: &mut Client, text: &str) -> Vec<Value> {
    client.open_as("a.go", &text.replace('|', ""));
    client.ask_at("completion", "a.go", text)["items"].as_array().cloned().unwrap_or_default()
}

fn in_function(client: &mut Client, statement: &str) -> Vec<Value> {
    items(client, &format!("{HEAD}{statement}\n}}\n"))
}

#[test]
fn the_likeliest_comes_first() {
    let mut client = Client::new(&[]);
    for (statement, first) in [
        ("w.WriteHeader(http.notf|", "StatusNotFound"),
        ("w.WriteHeader(|", "count"),
        ("w.wh|", "WriteHeader"),
        ("t.Add(time.M|", "Minute Millisecond Microsecond"),
        ("t.Add(time.|", "Nanosecond Microsecond Millisecond Second Minute Hour"),
        ("t.Add(2 * time.S|", "Second"),
        ("var x Co|", "Config"),
        ("_ = Config{|", "Name"),
        ("_ = Config{Name: t|", "title"),
        ("_ = Config{Name: title, |", "Timeout"),
        ("return Fr|", "Fresh"),
        ("return Config{}, |", "nil"),
        ("ret|", "return"),
        ("for { cont|", "continue"),
        ("for i := ra|", "range"),
        ("switch count {\n\tca|", "case"),
        ("if true {} el|", "else"),
        ("outer:\n\tfor { break |", "outer"),
        ("var m map[string]str|", "string"),
    ] {
        let items = in_function(&mut client, statement);
        let labels: Vec<_> = items.iter().take(5).map(|item| item["label"].as_str().unwrap()).collect();
        assert!(labels.first().is_some_and(|label| first.split(' ').any(|it| it == *label)), "{statement}: {labels:?}");
    }
}

#[test]
fn only_types_are_offered_where_a_type_has_to_be() {
    let mut client = Client::new(&[]);
    let items = in_function(&mut client, "var x |");
    let has = |label: &str| items.iter().any(|item| item["label"] == label);
    assert!(
        ["Config", "int", "time", "struct"].map(has) == [true; 4] && ["count", "Fresh", "nil"].map(has) == [false; 3]
    );
}

#[test]
fn a_package_that_is_not_imported_comes_with_its_import() {
    let mut client = Client::new(&[
        ("store/store.go", "package store\n\nfunc Open() {}\n"),
        ("stack/stack.go", "package stack\n\nimport _ \"m\"\n"),
        ("x/internal/stash/stash.go", "package stash\n"),
    ]);
    for (statement, label, path) in [
        ("strings.Sp|", "Split", "strings"),
        ("json.Marsh|", "Marshal", "encoding/json"),
        ("store.|", "Open", "m/store"),
        ("strco|", "strconv", "strconv"),
    ] {
        let item = in_function(&mut client, statement).remove(0);
        assert_eq!(item["label"], label);
        assert!(client.edited("a.go", &item["additionalTextEdits"]).contains(&format!("\t\"{path}\"\n")), "{item}");
    }
    // One would make a cycle, and the other is out of sight.
    assert!(in_function(&mut client, "sta|").iter().all(|item| item["label"] != "stack" && item["label"] != "stash"));
}

#[test]
fn outside_declarations() {
    let mut client = Client::new(&[("b.go", "package shop\n")]);
    for (text, first) in [
        ("|", "package shop"),
        ("package |", "shop"),
        ("package shop\n\nfu|", "func"),
        ("package shop\n\nimport \"net/ht|\"\n", "net/http"),
        ("package shop\n\nimport (\n\t\"json|\"\n)\n", "encoding/json"),
    ] {
        assert_eq!(items(&mut client, text)[0]["label"], first, "{text}");
    }
}

#[test]
fn items_have_documentation_marks_and_snippets() {
    let mut client = Client::start(&[GO_MOD]);
    client.initialize(&[""], json!({"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}}));
    let items = in_function(&mut client, "Fr|");
    assert_eq!(items[0]["textEdit"]["newText"], "Fresh(${1:name}, ${2:tries})");
    assert_eq!(items[0]["documentation"]["value"], "Fresh makes one.\n");
    assert_eq!((&items[1]["label"], &items[1]["tags"]), (&json!("Frail"), &json!([1])));
    assert_eq!(in_function(&mut client, "Fre|(title, 1)")[0]["textEdit"]["newText"], "Fresh");

    let mut client = Client::start(&[GO_MOD]);
    let lazily = json!({"resolveSupport": {"properties": ["documentation"]}});
    client.initialize(&[""], json!({"textDocument": {"completion": {"completionItem": lazily}}}));
    let item = in_function(&mut client, "time.Slee|").remove(0);
    assert_eq!((&item["textEdit"]["newText"], &item["documentation"]), (&json!("Sleep"), &Value::Null));
    let resolved = client.ask("completionItem/resolve", item);
    assert!(resolved["documentation"]["value"].as_str().unwrap().starts_with("Sleep pauses"));
}
