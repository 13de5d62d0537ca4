//! Odd buffers, odd files and busy disks leave the rest of the workspace working.

use serde_json::json;

use crate::client::{Client, frame};

const LIBRARY: (&str, &str) = ("lib/lib.go", "package lib\n\nfunc F() int { return 1 }\n");
const USER: (&str, &str) = ("main.go", "package main\n\nimport \"m/lib\"\n\nvar _ int = lib.F()\n\nfunc main() {}\n");

/// Whether diagnostics and references both reach from the library to its user.
fn assert_whole_workspace_works(client: &mut Client) {
    let references = client.ask_at("references", LIBRARY.0, "|F()");
    assert_eq!(client.show(&references), ["lib.go:3:F", "main.go:5:F"]);
    client.open(LIBRARY.0);
    client.replace(LIBRARY.0, "F()", "G()");
    client.expect(USER.0, &["undefined: lib.F"]);
}

#[test]
fn a_buffer_without_a_file_is_passed_over() {
    let mut client = Client::new(&[LIBRARY, USER]);
    for uri in ["file://".into(), "file:///".into(), "untitled:Untitled-1".into(), client.uri("lib")] {
        client.notify("textDocument/didOpen", json!({"textDocument": {"uri": uri, "version": 1, "text": "package x"}}));
    }
    let unnamed = json!({"textDocument": {"uri": "file://"}, "position": {"line": 0, "character": 0}});
    assert!(client.ask("textDocument/hover", unnamed).is_null());
    assert_whole_workspace_works(&mut client);
}

#[cfg(unix)]
#[test]
fn an_unreadable_directory_and_a_pipe_are_passed_over() {
    use std::os::unix::fs::PermissionsExt;
    let mut client = Client::start(&[crate::client::GO_MOD, LIBRARY, USER, ("volume/data", "")]);
    let set_mode = |client: &Client, mode| {
        std::fs::set_permissions(client.path("volume"), std::fs::Permissions::from_mode(mode)).unwrap();
    };
    set_mode(&client, 0);
    assert!(std::process::Command::new("mkfifo").arg(client.path("lib/x.go")).status().unwrap().success());
    client.initialize(&[""], json!({}));
    let symbols = client.ask("workspace/symbol", json!({"query": "main"}));
    assert_eq!(symbols[0]["name"], "main");
    assert_whole_workspace_works(&mut client);
    set_mode(&client, 0o700);
}

#[test]
fn a_half_typed_go_mod_has_its_error_and_hides_nothing() {
    let mut client = Client::new(&[LIBRARY, USER, ("page.tmpl", "{{.}}")]);
    client.open_as("go.mod", "module m\n\ngo 1.22\n\nrequi\n");
    client.expect("go.mod", &["unknown directive"]);
    client.open("page.tmpl");
    assert!(client.ask_at("hover", USER.0, "lib.|F").is_object());
    for (name, request) in
        ["go.mod", "page.tmpl"].into_iter().flat_map(|name| [(name, "hover"), (name, "documentSymbol")])
    {
        assert!(client.ask_at(request, name, "|").is_null());
    }
    assert_whole_workspace_works(&mut client);
    client.replace("go.mod", "requi", "");
    client.expect("go.mod", &[]);
}

#[test]
fn an_unsaved_go_mod_counts_once_it_can_be_loaded() {
    let mut client = Client::new(&[("a.go", "package a\n\nfunc _() {\n\tfor range 3 {\n\t}\n}\n")]);
    client.open_as("go.mod", "module m\n\ngo 1.21\n");
    client.expect("a.go", &["requires go1.22"]);
    client.close("go.mod");
    client.expect("a.go", &[]);
}

#[test]
fn an_unclosed_brace_leaves_the_other_files_their_errors() {
    let broken = "package a\n\nfunc f() {\n\tif true {\n}\n\ntype T struct {\n\tx int\n\nfunc g() int { return 1 }\n";
    let mut client =
        Client::new(&[("a.go", broken), ("b.go", "package a\n\nvar _ string = g()\nvar _ = T{}.x + bad\n")]);
    client.expect("b.go", &["as string", "undefined: bad"]);
    assert_eq!(client.diagnostics["a.go"][0]["code"], "Syntax");
    client.open("b.go");
    client.replace("b.go", "bad", "worse");
    client.expect("b.go", &["as string", "undefined: worse"]);
}

#[test]
fn a_stream_of_unrelated_events_holds_nothing_back() {
    let mut client = Client::new(&[LIBRARY, USER]);
    client.open(LIBRARY.0);
    client.replace(LIBRARY.0, "F()", "G()");
    for _ in 0..1000 {
        let changes = json!([{"uri": client.uri("build.log"), "type": 1}]);
        client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
        // The answer comes after any diagnostics that have been sent.
        client.request("gander/unknown", json!(null));
        if client.diagnostics.contains_key(USER.0) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("the importer's error never came");
}

#[test]
fn a_lone_surrogate_does_not_drop_an_edit() {
    let mut client = Client::new(&[("a.go", "package a\n")]);
    client.open("a.go");
    let change = json!({"text": "package a\n\nvar _ = \"HALF \\\\ud800 \u{1f600}\" + bad\n"});
    let params = json!({"textDocument": {"uri": client.uri("a.go"), "version": 2}, "contentChanges": [change]});
    let message = json!({"method": "textDocument/didChange", "params": params}).to_string();
    client.send_raw(&frame(&message.replace("HALF", "\\ud83d").replace('\u{1f600}', "\\ud83d\\ude00")));
    client.expect("a.go", &["undefined: bad"]);
    assert_eq!(client.diagnostics["a.go"][0]["range"]["start"]["character"], 25);
}

/// What is published at once, when one body is checked alone, is what a check of the whole file gives.
#[test]
fn each_key_in_a_function_gets_all_errors_of_the_file() {
    let text = "package a

import (
	\"os\"
	\"strings\"
)

type List[T any] []T

var before int = \"\"

func (l List[T]) First(n int) T {
	HERE
	return l[0]
}

func g() { _ = last }
";
    let typed =
        "x := strings.Repeat(\"}\", n); for range x { var y T = 1; os.Exit(len(l)); break }; return l[1] }\nfunc h() {";
    let [mut typist, mut fresh] = [(); 2].map(|()| Client::new(&[]));
    // A sweep may publish in between, so each text has a version of its own.
    let answer = |client: &mut Client, version: usize, text: &str| {
        let document = json!({"uri": client.uri("a.go"), "version": version, "text": text});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        client.notify(
            if client.diagnostics.is_empty() { "textDocument/didOpen" } else { "textDocument/didChange" },
            params,
        );
        let mut messages = std::iter::repeat_with(|| client.receive());
        let errors =
            messages.find(|message| message["params"]["version"] == version).unwrap()["params"]["diagnostics"].take();
        let mut errors = errors.as_array().unwrap().clone();
        // Errors in the imports stay in sight beside a syntax error.
        if errors.iter().any(|error| error["code"] == "Syntax") {
            errors.retain(|error| error["code"] != "UnusedImport");
        }
        Vec::from_iter(errors.into_iter().map(|mut error| (error["range"].take(), error["message"].take())))
    };
    for end in 0..=typed.len() {
        let text = text.replace("HERE", &typed[..end]);
        fresh.close("a.go");
        fresh.diagnostics.clear();
        assert_eq!(answer(&mut typist, end, &text), answer(&mut fresh, end, &text), "{text}");
    }
}
