//! A client with a workspace of its own. A place is written as some text of a file, with `|` for the cursor.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const GO_MOD: (&str, &str) = ("go.mod", "module m\n\ngo 1.22\n");

pub struct Client {
    root: TempDir,
    pub server: Child,
    inbox: Receiver<Value>,
    buffers: BTreeMap<String, String>,
    /// The latest for each file.
    pub diagnostics: BTreeMap<String, Value>,
}

impl Client {
    /// Works on the module `m` with these files.
    pub fn new(files: &[(&str, &str)]) -> Client {
        let mut client = Client::start(&[&[GO_MOD], files].concat());
        client.initialize(&[""], json!({}));
        client
    }

    pub fn start(files: &[(&str, &str)]) -> Client {
        Client::start_with(&[], files)
    }

    pub fn start_with(variables: &[(&str, &str)], files: &[(&str, &str)]) -> Client {
        Client::start_as(&["lsp"], variables, files)
    }

    pub fn start_as(arguments: &[&str], variables: &[(&str, &str)], files: &[(&str, &str)]) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gander"));
        let command = command.args(arguments).env_remove("GOFLAGS").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.envs(variables.iter().copied()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 && output.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let root = TempDir::with_prefix("a b\u{e9}").unwrap();
        let client = Client { root, server, inbox, buffers: BTreeMap::new(), diagnostics: BTreeMap::new() };
        files.iter().for_each(|(name, text)| client.write(name, text));
        client
    }

    pub fn initialize(&mut self, folders: &[&str], capabilities: Value) -> Value {
        let folders: Value = folders.iter().map(|name| json!({"uri": self.uri(name), "name": name})).collect();
        let result = self.ask("initialize", json!({"workspaceFolders": folders, "capabilities": capabilities}));
        self.notify("initialized", json!({}));
        result
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.root.path().join(name)).unwrap();
    }

    pub fn tell_of_disk(&mut self) {
        self.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers.get(name).cloned().unwrap_or_else(|| fs::read_to_string(self.root.path().join(name)).unwrap())
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.root.path().join(name).to_string_lossy().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20").replace('\u{e9}', "%c3%a9"))
    }

    /// Relative to the workspace, or else absolute.
    pub fn name(&self, uri: &str) -> String {
        let [uri, root] = [uri, &self.uri("")].map(|uri| percent_decode_str(uri).decode_utf8().unwrap().into_owned());
        let outside = uri.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" });
        uri.strip_prefix(&root).or(outside).unwrap().into()
    }

    pub fn send_raw(&mut self, bytes: &str) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    pub fn send(&mut self, message: Value) {
        self.send_raw(&frame(&message.to_string()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn receive(&mut self) -> Value {
        let message = self.inbox.recv_timeout(Duration::from_secs(60));
        let message = message.unwrap_or_else(|_| panic!("the server is silent; it shows {:?}", self.diagnostics));
        if message["method"] == "textDocument/publishDiagnostics" {
            let name = self.name(message["params"]["uri"].as_str().unwrap());
            self.diagnostics.insert(name, message["params"]["diagnostics"].clone());
        }
        message
    }

    pub fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|message| message.get("method").is_none()).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        self.response()
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    #[track_caller]
    pub fn ask_at(&mut self, request: &str, name: &str, place: &str) -> Value {
        self.ask(&format!("textDocument/{request}"), self.at(name, place))
    }

    pub fn at(&self, name: &str, place: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&place.replace('|', "")).unwrap_or_else(|| panic!("{name} lacks {place}"));
        let position = position(&text, start + place.find('|').unwrap());
        json!({"textDocument": {"uri": self.uri(name)}, "position": position, "context": {"includeDeclaration": true}})
    }

    pub fn open(&mut self, name: &str) {
        self.open_as(name, &self.text(name));
    }

    pub fn open_as(&mut self, name: &str, text: &str) {
        self.buffers.insert(name.into(), text.into());
        self.diagnostics.remove(name);
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(name), "version": 1, "text": text}}),
        );
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap();
        let range = json!({"start": position(&text, start), "end": position(&text, start + old.len())});
        self.buffers.insert(name.into(), text.replacen(old, new, 1));
        let document = json!({"uri": self.uri(name), "version": 2});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": range, "text": new}]}),
        );
    }

    /// The text of a file after edits, which are not sent to the server.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.text(name);
        let mut edits: Vec<_> = edits.as_array().unwrap().iter().map(|it| (span(&text, &it["range"]), it)).collect();
        edits.sort_by_key(|(span, _)| span.start);
        for (span, edit) in edits.into_iter().rev() {
            text.replace_range(span, edit["newText"].as_str().unwrap());
        }
        text
    }

    /// Waits until the file shows one error for each of `parts`, which its message contains.
    pub fn expect(&mut self, name: &str, parts: &[&str]) {
        let matches = |errors: &Vec<Value>| {
            let has = |(error, part): (&Value, &&str)| error["message"].as_str().unwrap().contains(part);
            errors.len() == parts.len() && errors.iter().zip(parts).all(has)
        };
        while !self.diagnostics.get(name).and_then(Value::as_array).is_some_and(matches) {
            self.receive();
        }
    }

    /// Each location as `file:line:text`, where the file is without its directory.
    pub fn show(&self, locations: &Value) -> Vec<String> {
        let show = |location: &Value| {
            let name = self.name(location["uri"].as_str().unwrap());
            let (text, line) = (self.text(&name), location["range"]["start"]["line"].as_u64().unwrap() + 1);
            let place = if self.root.path().join(&name).starts_with(self.root.path()) {
                format!(":{line}")
            } else {
                String::new()
            };
            format!("{}{place}:{}", name.rsplit('/').next().unwrap(), &text[span(&text, &location["range"])])
        };
        locations.as_array().unwrap().iter().map(show).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}

pub fn has_cgo() -> bool {
    Command::new("go").args(["env", "CGO_ENABLED"]).output().is_ok_and(|output| output.stdout.trim_ascii() == b"1")
}

pub fn frame(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

pub fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    let start_of_line = |line: u64| text.split_inclusive('\n').take(line as usize).map(str::len).sum();
    let offset = |wanted: &Value| {
        let from: usize = start_of_line(wanted["line"].as_u64().unwrap());
        (from..=text.len()).find(|&at| text.is_char_boundary(at) && position(text, at) == *wanted).unwrap()
    };
    offset(&range["start"])..offset(&range["end"])
}
