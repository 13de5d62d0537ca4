//! The life cycle, positions, and messages that are wrong.

use serde_json::json;

use crate::client::{Client, GO_MOD, frame};

#[test]
fn follows_the_life_cycle() {
    let mut client = Client::start(&[GO_MOD]);
    assert_eq!(client.request("workspace/symbol", json!({"query": ""}))["error"]["code"], -32002);
    assert_eq!(client.initialize(&[""], json!({}))["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(client.ask("shutdown", json!(null)), json!(null));
    assert_eq!(client.request("workspace/symbol", json!({"query": ""}))["error"]["code"], -32600);
    client.notify("exit", json!(null));
    assert!(client.server.wait().unwrap().success());
}

#[test]
fn goes_on_after_a_malformed_message() {
    let mut client = Client::new(&[("a.go", "package a\n\nvar x int\n")]);
    for (bytes, id, code) in [
        (frame("{not json"), json!(null), -32700),
        (frame(r#"{"id": 7, "method": 3}"#), json!(7), -32600),
        (frame("[]"), json!(null), -32600),
        ("Content-Length: many\r\n\r\n{}".into(), json!(null), -32700),
        (frame(r#"{"id": "x", "method": "textDocument/moniker"}"#), json!("x"), -32601),
        (frame(r#"{"id": 8, "method": "textDocument/hover", "params": [1]}"#), json!(8), -32602),
    ] {
        client.send_raw(&bytes);
        let response = client.response();
        assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{bytes}");
    }
    client.notify("textDocument/didChange", json!({"textDocument": 5}));
    let mut params = client.at("a.go", "var |x");
    params["textDocument"]["uri"] = client.uri("missing.go").into();
    assert!(client.request("textDocument/hover", params)["error"]["message"].as_str().unwrap().contains("missing.go"));
    assert!(client.ask_at("hover", "a.go", "var |x").is_object());
}

#[test]
fn answers_a_cancelled_request_with_an_error() {
    let mut client = Client::new(&[("a.go", "package a\n\nimport \"net/http\"\n\nvar x http.Handler\n")]);
    // The first request keeps the server busy while the others arrive.
    let request =
        |id| json!({"id": id, "method": "textDocument/implementation", "params": client.at("a.go", "|Handler")});
    let messages = [request(1), request(2), json!({"method": "$/cancelRequest", "params": {"id": 2}})];
    client.send_raw(&messages.map(|message| frame(&message.to_string())).concat());
    assert!(client.response()["result"].is_array());
    assert_eq!(client.response()["error"]["code"], -32800);
}

#[test]
fn counts_characters_as_the_client_does() {
    let text = "package a\r\n\r\nvar _ = \"\u{1f600}\u{e9}\" + bad\r\n";
    for (encodings, column) in [(json!(["utf-16"]), 16), (json!(["utf-8", "utf-16"]), 19)] {
        let mut client = Client::start(&[GO_MOD, ("a.go", text)]);
        client.initialize(&[""], json!({"general": {"positionEncodings": encodings}}));
        client.open("a.go");
        client.expect("a.go", &["undefined: bad"]);
        let range = json!({"start": {"line": 2, "character": column}, "end": {"line": 2, "character": column + 3}});
        assert_eq!(client.diagnostics["a.go"][0]["range"], range);

        let document = json!({"uri": client.uri("a.go"), "version": 2});
        let changes = json!([{"range": range, "text": "xyz"}, {"range": range, "text": "worse"}]);
        client.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        client.expect("a.go", &["undefined: worse"]);
    }
}

#[test]
fn serves_several_folders_that_come_and_go() {
    let broken = "package p\n\nvar _ = bad\n";
    let mut client =
        Client::start(&[("a/go.mod", GO_MOD.1), ("a/a.go", broken), ("b/go.mod", GO_MOD.1), ("b/b.go", broken)]);
    client.initialize(&["a"], json!({}));
    client.expect("a/a.go", &["undefined"]);
    let event = json!({"added": [{"uri": client.uri("b")}], "removed": [{"uri": client.uri("a")}]});
    client.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    client.expect("b/b.go", &["undefined"]);
    client.expect("a/a.go", &[]);
}

#[test]
fn no_request_fails_at_any_offset_of_a_broken_file() {
    let text = "package a\ntype T[P any] struct{ *T[P]; f }\nfunc (t T[\nfunc f(a, ...) { x := T{f: 1}.; for \"é\n";
    let mut client = Client::new(&[("a.go", text)]);
    for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
        let place = format!("{}|", &text[..offset]);
        let mut params = client.at("a.go", &place);
        params["range"] = json!({"start": params["position"], "end": {"line": 3, "character": 25}});
        params["positions"] = json!([params["position"]]);
        params["context"]["diagnostics"] = json!([]);
        let requests = "hover definition typeDefinition references implementation completion signatureHelp codeAction \
            documentHighlight inlayHint semanticTokens/range selectionRange prepareCallHierarchy prepareTypeHierarchy";
        for request in requests.split_whitespace() {
            client.ask(&format!("textDocument/{request}"), params.clone());
        }
    }
    assert!(client.ask_at("documentSymbol", "a.go", "|").is_array());
}

#[test]
fn starts_as_gopls_does() {
    for arguments in ["", "serve", "-mode=stdio", "--stdio", "-mode stdio -rpc.trace serve", "lsp --stdio -tags x"] {
        let mut client = Client::start_as(&Vec::from_iter(arguments.split_whitespace()), &[], &[GO_MOD]);
        assert_eq!(client.initialize(&[""], json!({}))["serverInfo"]["name"], "gander", "{arguments}");
    }
    let version = std::process::Command::new(env!("CARGO_BIN_EXE_gander")).args(["version", "-json"]).output().unwrap();
    assert!(serde_json::from_slice::<serde_json::Value>(&version.stdout).unwrap()["Main"]["Version"].is_string());
}
