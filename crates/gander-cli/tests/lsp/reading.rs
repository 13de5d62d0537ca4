//! Highlights, hints, semantic tokens, ranges and hierarchies.

use serde_json::{Value, json};

use crate::client::{Client, GO_MOD, span};

const TEXT: &str = "package a

import (
	\"fmt\"
)

// Named things
// have a name.
type Named interface{ Name() string }

type Both interface {
	Named
	fmt.Stringer
}

type Dog struct{}

func (Dog) Name() string { return \"\" }

const (
	A = iota + 1
	B
)

func Pair[K, V any](key K, value V) V { return value }

func run(ok bool) int {
	sum := Pair(\"a\", 1)
	switch {
	case ok:
		sum++
		return sum
	}
	return Pair[bool](ok, sum)
}
";

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn texts<'a>(ranges: impl IntoIterator<Item = &'a Value>) -> Vec<&'static str> {
    ranges.into_iter().map(|range| &TEXT[span(TEXT, range)]).collect()
}

#[test]
fn highlights_tell_reads_from_writes() {
    let mut client = Client::new(&[("a.go", TEXT)]);
    let marks = client.ask_at("documentHighlight", "a.go", "return |sum");
    assert_eq!(json!(Vec::from_iter(list(&marks).iter().map(|mark| &mark["kind"]))), json!([3, 3, 2, 2]));
    let exits = client.ask_at("documentHighlight", "a.go", "re|turn sum");
    assert_eq!(texts(list(&exits).iter().map(|mark| &mark["range"])), ["func", "return", "return"]);
}

#[test]
fn hints_show_what_is_inferred() {
    let mut client = Client::new(&[("a.go", TEXT)]);
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints =
        client.ask("textDocument/inlayHint", json!({"textDocument": {"uri": client.uri("a.go")}, "range": range}));
    let edit = |hint: &Value| {
        let label = format!("«{}»", hint["label"].as_str().unwrap());
        json!({"range": {"start": hint["position"], "end": hint["position"]}, "newText": label})
    };
    let shown = client.edited("a.go", &list(&hints).iter().map(edit).collect());
    for part in ["sum«int» := Pair«[string, int]»(«key:»\"a\", «value:»1)", "Pair[bool«, int»](ok, sum)", "\tB«= 2»"]
    {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn semantic_tokens_tell_what_names_are() {
    let text = "package a\n\nfunc \u{1d4b3}[T any](p T) { const c = 1; _ = len([c]T{p}) }\n";
    let mut client = Client::start(&[GO_MOD, ("a.go", text)]);
    let legend = client.initialize(&[""], json!({}))["capabilities"]["semanticTokensProvider"]["legend"].take();
    let data: Vec<usize> =
        serde_json::from_value(client.ask_at("semanticTokens/full", "a.go", "|")["data"].take()).unwrap();
    let (mut line, mut start) = (0, 0);
    let describe = |token: &[usize]| {
        (line, start) = (line + token[0], token[1] + if token[0] == 0 { start } else { 0 });
        let range =
            json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": start + token[2]}});
        format!("{}:{}:{}", &text[span(text, &range)], legend["tokenTypes"][token[3]].as_str().unwrap(), token[4])
    };
    let tokens = data.chunks(5).map(describe).collect::<Vec<_>>().join(" ");
    let head = "a:namespace:0 \u{1d4b3}:function:1 T:typeParameter:1 any:interface:4 p:parameter:1 T:typeParameter:0 c:variable:3";
    assert!(
        tokens.starts_with(head) && tokens.ends_with("len:function:4 c:variable:2 T:typeParameter:0 p:parameter:0"),
        "{tokens}"
    );
}

#[test]
fn folds_leave_the_closing_line_in_sight() {
    let mut client = Client::start(&[GO_MOD, ("a.go", TEXT)]);
    client.initialize(&[""], json!({"textDocument": {"foldingRange": {"lineFoldingOnly": true}}}));
    let folds = client.ask_at("foldingRange", "a.go", "|");
    let folds = list(&folds)
        .iter()
        .map(|it| format!("{}-{}{}", it["startLine"], it["endLine"], it["kind"].as_str().unwrap_or("")));
    assert_eq!(folds.collect::<Vec<_>>(), ["2-3imports", "6-7comment", "10-12", "19-21", "26-33", "28-31", "29-31"]);
}

#[test]
fn a_selection_grows_by_nodes() {
    let mut client = Client::new(&[("a.go", TEXT)]);
    let mut params = client.at("a.go", "(o|k, sum");
    params["positions"] = json!([params["position"]]);
    let selections = client.ask("textDocument/selectionRange", params);
    let chain = std::iter::successors(Some(&selections[0]), |selection| selection.get("parent"));
    assert_eq!(
        texts(chain.take(3).map(|it| &it["range"])),
        ["ok", "Pair[bool](ok, sum)", "return Pair[bool](ok, sum)"]
    );
}

#[test]
fn hierarchies_lead_both_ways() {
    let user = "package b\n\nimport \"m\"\n\nvar V = a.Pair(1, 2)\n";
    let mut client = Client::new(&[("a.go", TEXT), ("b/b.go", user)]);
    for (prepare, place, method, expected) in [
        ("prepareCallHierarchy", "func |Pair", "callHierarchy/incomingCalls", "run V"),
        ("prepareCallHierarchy", "func |run", "callHierarchy/outgoingCalls", "Pair"),
        ("prepareTypeHierarchy", "type |Named", "typeHierarchy/subtypes", "Both Dog"),
        ("prepareTypeHierarchy", "type |Dog", "typeHierarchy/supertypes", "Named"),
    ] {
        let item = client.ask_at(prepare, "a.go", place)[0].take();
        let found = client.ask(method, json!({"item": item}));
        let names =
            list(&found).iter().map(|it| it.get("from").or(it.get("to")).unwrap_or(it)["name"].as_str().unwrap());
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected, "{method}");
    }
}
