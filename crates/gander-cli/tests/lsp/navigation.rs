//! Hover, definitions, references, implementations and symbols.

use serde_json::json;

use crate::client::{Client, GO_MOD, has_cgo};

const SHAPES: &str = "package shapes

// Sides of a *square*.
const Sides = 2 * 2

type Shape interface{ Area() int }

type Square struct{ Side int }

func (s *Square) Area() int { return s.Side * s.Side }

func (Square) String() string { return \"\" }

func First[E any](list []E) E { return list[0] }
";

const MAIN: &str = "package main

import (
	\"fmt\"

	\"m/shapes\"
)

type Tile struct{ shapes.Square }

func main() {
	tiles := []*Tile{{}}
	var shape shapes.Shape = shapes.First(tiles)
	fmt.Println(shape.Area(), tiles[0].Area(), len(tiles), shapes.Sides)
	switch v := shape.(type) {
	case *Tile:
		_ = v.Side
	}
}
";

const TEST: &str = "package shapes_test\n\nimport \"m/shapes\"\n\nvar _ = shapes.Square{Side: 1}\n";

fn client() -> Client {
    Client::new(&[("shapes/shapes.go", SHAPES), ("shapes/x_test.go", TEST), ("main.go", MAIN)])
}

#[track_caller]
fn check(request: &str, cases: &[(&str, &[&str])]) {
    let mut client = client();
    for (place, expected) in cases {
        let name = if MAIN.contains(&place.replace('|', "")) { "main.go" } else { "shapes/shapes.go" };
        let locations = client.ask_at(request, name, place);
        assert_eq!(client.show(&locations), *expected, "{place}");
    }
}

#[test]
fn hover_has_types_values_documentation_and_type_arguments() {
    let mut client = client();
    for (place, expected) in [
        ("shapes.|Sides", "```go\nconst shapes.Sides untyped int = 4\n```\n\nSides of a \\*square\\*."),
        ("shapes.First|(", "func shapes.First[E any](list []E) E\n// E = *Tile"),
        ("|tiles :=", "var tiles []*Tile"),
        ("|len(", "The len built-in function"),
        ("|fmt.", "Package fmt implements"),
    ] {
        let hover = client.ask_at("hover", "main.go", place);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
    }
}

#[test]
fn definition() {
    check(
        "definition",
        &[
            ("[0].|Area", &["shapes.go:10:Area"]),
            ("{ shapes.|Square", &["shapes.go:8:Square"]),
            ("fmt.|Println", &["print.go:Println"]),
            ("|fmt.Println", &["main.go:4:\"fmt\""]),
            ("\"m/sh|apes", &["shapes.go:1:shapes"]),
            ("|len(", &["builtin.go:len"]),
            ("|v.Side", &["main.go:15:v"]),
            ("|func main", &[]),
        ],
    );
}

#[test]
fn definition_goes_on_inside_the_standard_library() {
    let mut client = client();
    let location = client.ask_at("definition", "main.go", "fmt.|Println");
    let name = client.name(location[0]["uri"].as_str().unwrap());
    client.open(&name);
    client.expect(&name, &[]);
    let location = client.ask_at("definition", &name, "os.|Stdout");
    assert_eq!(client.show(&location), ["file.go:Stdout"]);
}

#[test]
fn type_definition() {
    check("typeDefinition", &[("|tiles :=", &["main.go:9:Tile"]), ("|shape.Area", &["shapes.go:6:Shape"])]);
}

#[test]
fn references() {
    check(
        "references",
        &[
            (
                "v.|Side",
                &["shapes.go:8:Side", "main.go:17:Side", "shapes.go:10:Side", "shapes.go:10:Side", "x_test.go:5:Side"],
            ),
            ("Square) |Area", &["shapes.go:10:Area", "main.go:14:Area", "main.go:14:Area"]),
            ("package |shapes", &["shapes.go:1:shapes", "main.go:6:\"m/shapes\"", "x_test.go:3:\"m/shapes\""]),
            ("|v :=", &["main.go:15:v", "main.go:17:v"]),
        ],
    );
}

#[test]
fn references_cover_a_nested_module_once_it_is_in_use() {
    let go_mod = "module nested\n\ngo 1.22\n\nrequire m v0.0.0\n\nreplace m => ../\n";
    let user = "package nested\n\nimport \"m\"\n\nvar _ = a.V\n";
    let mut client =
        Client::new(&[("a.go", "package a\n\nvar V int\n"), ("nested/go.mod", go_mod), ("nested/n.go", user)]);
    let count = |client: &mut Client| {
        ["|V", "package |a"].map(|place| client.ask_at("references", "a.go", place).as_array().unwrap().len())
    };
    assert_eq!(count(&mut client), [1, 1]);
    client.open("nested/n.go");
    assert_eq!(count(&mut client), [2, 2]);
    client.close("nested/n.go");
    client.write("go.work", "go 1.22\n\nuse .\nuse ./nested\n");
    assert_eq!(count(&mut client), [2, 2]);
}

#[test]
fn implementation() {
    check(
        "implementation",
        &[
            ("type |Shape", &["main.go:9:Tile", "shapes.go:8:Square"]),
            ("shape.|Area", &["shapes.go:10:Area"]),
            ("Square) |Area", &["shapes.go:6:Area"]),
        ],
    );
    let mut client = client();
    let locations = client.ask_at("implementation", "shapes/shapes.go", "type |Square");
    let shown = client.show(&locations);
    assert!(["shapes.go:6:Shape", "print.go:Stringer"].iter().all(|it| shown.contains(&it.to_string())), "{shown:?}");
}

#[test]
fn symbols() {
    let mut client = Client::start(&[GO_MOD, ("shapes.go", SHAPES)]);
    client.initialize(&[""], json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}));
    let names = |symbols: &serde_json::Value| {
        json!(symbols.as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>())
    };
    let symbols = client.ask_at("documentSymbol", "shapes.go", "|");
    assert_eq!(names(&symbols), json!(["Sides", "Shape", "Square", "Square.Area", "Square.String", "First"]));
    assert_eq!(names(&symbols[2]["children"]), json!(["Side"]));
    assert_eq!(names(&client.ask("workspace/symbol", json!({"query": "side"}))), json!(["Square.Side", "Sides"]));
}

#[test]
fn a_file_that_imports_c_keeps_its_own_places() {
    let text = "package a\n\n// int one() { return 1; }\nimport \"C\"\n\nfunc One() int { return int(C.one()) }\n\nvar _ = One()\n";
    let mut client = Client::new(&[("a.go", text)]);
    // Without a C compiler, the file is in no build.
    if has_cgo() {
        let locations = client.ask("textDocument/definition", client.at("a.go", "= |One"));
        assert_eq!(client.show(&locations), ["a.go:6:One"]);
        let mut params = client.at("a.go", "= |One");
        params["newName"] = "one".into();
        client.ask("textDocument/rename", params);
        client.open_as("a.go", &text.replace("int(C.one())", "C.one()"));
        client.expect("a.go", &["cannot use"]);
    }
}

#[test]
fn hover_lays_out_a_type_with_its_methods() {
    let text = "package a

import web \"net/http\"

type (
	// List is a list.
	List[T any] struct {
		items []T // In order.
	}
)

func (l *List[T]) Push(item T) {}

type Outer struct{ List[int] }

var server web.Server
var _ = server.ReadTimeout
var _ = new(Outer).Push
";
    let mut client = Client::new(&[("a.go", text)]);
    for (place, expected) in [
        ("|List[T any]", "type List[T any] struct {\n\titems []T // In order.\n}\n```\n\nList is a list."),
        ("{ |List[int]", "func (l *List[T]) Push(item T)"),
        ("Outer).|Push", "func (l *List[int]) Push(item int)"),
        ("web.|Server", "\n\tReadTimeout time.Duration\n"),
        ("server.|ReadTimeout", "field ReadTimeout time.Duration"),
        ("var |server", "var server web.Server"),
    ] {
        let hover = client.ask_at("hover", "a.go", place);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
    }
}

#[test]
fn no_symbol_has_an_empty_name() {
    let mut client = Client::start(&[GO_MOD]);
    client.initialize(&[""], json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}));
    let text = "package a\n\ntype T struct {\n\t*\n\t(\n}\n\ntype I interface{ ~ }\nfunc (t T) () {}\nvar , x int\n";
    for end in "package a\n".len()..text.len() {
        client.open_as("a.go", &text[..end]);
        assert!(
            !client.ask_at("documentSymbol", "a.go", "|").to_string().contains("\"name\":\"\""),
            "{}",
            &text[..end]
        );
    }
}
