//! Completion and signature help, in code that is not finished.

use serde_json::Value;

use crate::client::Client;

const LIBRARY: &str = "package lib

type Point struct{ X, Y, hidden int }

func (p *Point) Move(dx, dy int) {}

func Join(sep string, parts ...string) (string, error) { return sep, nil }
";

/// Asks at the `|` of a statement, in a function that has a local `point`.
fn ask(client: &mut Client, request: &str, statement: &str) -> Value {
    let text = format!(
        "package a\n\nimport \"m/lib\"\n\nfunc f(point lib.Point) {{\n\t{statement}\n\tlater := 1\n}}\n\nvar pointless int\n"
    );
    client.open_as("a.go", &text.replace('|', ""));
    client.ask_at(request, "a.go", &text)
}

#[test]
fn completion() {
    let mut client = Client::new(&[("lib/lib.go", LIBRARY)]);
    for (statement, expected) in [
        ("point.|", "Move X Y"),
        ("point.m|", "Move"),
        ("poi|", "point pointless"),
        ("late|", ""),
        ("lib.|", "Join Point"),
        ("var p lib.P|", "Point"),
        ("if x := &point; x.|", "Move X Y"),
        ("for _, each := range []lib.Point{} { println(1 + each.|", "Move X Y"),
        ("switch { case point.|", "Move X Y"),
        ("defer point.|", "Move X Y"),
        ("go func() { (*lib.Point).|", "Move"),
        ("_ = []*lib.Point{{X: 1, |", "Y"),
        ("_ = lib.Point{Y|}", "Y any byte copy"),
        ("_ = lib.Point{X: pointl|}", "pointless"),
        ("// point.|", ""),
        ("_ = \"point.|\"", ""),
    ] {
        let list = ask(&mut client, "completion", statement);
        let mut labels: Vec<_> =
            list["items"].as_array().into_iter().flatten().map(|it| it["label"].as_str().unwrap()).collect();
        labels.sort_unstable();
        assert_eq!(labels.join(" "), expected, "{statement}");
    }
}

#[test]
fn signature_help() {
    let mut client = Client::new(&[("lib/lib.go", LIBRARY)]);
    let join = "Join(sep string, parts ...string) (string, error)";
    for (statement, label, active) in [
        ("point.Move(|", "Move(dx int, dy int)", 0),
        ("point.Move(1, |)", "Move(dx int, dy int)", 1),
        ("point.Move(len(\"\"), int(point.|", "Move(dx int, dy int)", 1),
        ("point.Move(len(\"\")|", "Move(dx int, dy int)", 0),
        ("if s, _ := lib.Join(\"a, b|", join, 0),
        ("lib.Join(\"\", \"a\",\n\t\t\"b\", |", join, 1),
        ("_ = append(nil, |", "append(slice []Type, elems ...Type) []Type", 1),
    ] {
        let help = ask(&mut client, "signatureHelp", statement);
        assert_eq!(
            (&help["signatures"][0]["label"], &help["activeParameter"]),
            (&label.into(), &active.into()),
            "{statement}"
        );
    }
    assert!(ask(&mut client, "signatureHelp", "point.Move(1, 2)|").is_null());
}

#[test]
fn signature_help_tells_alike_parameters_apart() {
    let mut client = Client::new(&[("lib/lib.go", LIBRARY)]);
    let help = ask(&mut client, "signatureHelp", "var g func(int, int)\n\tg(1, |");
    assert_eq!(help["signatures"][0]["parameters"], serde_json::json!([{"label": [2, 5]}, {"label": [7, 10]}]));
}
