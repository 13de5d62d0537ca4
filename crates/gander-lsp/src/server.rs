//! The main loop. Messages come first; diagnostics are worked out when none is waiting.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::mpsc::RecvTimeoutError;

use gander::Config;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::diagnostics::Diagnostics;
use crate::protocol::{Failure, Range, Resource, Result, Uri};
use crate::requests;
use crate::text::Encoding;
use crate::transport::{self, Cancelled, Incoming};
use crate::workspace::{MODULE_FILES, SOURCE_EXTENSIONS, Workspace};

/// Serves one client on standard input and output. Of `config`, all but the directory applies to every module.
pub fn serve(config: Config) -> ExitCode {
    let cancelled = Cancelled::default();
    let inbox = transport::listen(cancelled.clone());
    let workspace = Workspace::new(config, cancelled);
    let mut server = Server { workspace, diagnostics: Diagnostics::default(), phase: Phase::Starting, watches: false };
    loop {
        let incoming = match server.diagnostics.due_in().filter(|_| server.phase == Phase::Serving) {
            Some(wait) => inbox.recv_timeout(wait),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match incoming {
            Ok(Incoming::Message(Message::Notification(notice))) if notice.method == "exit" => break,
            Ok(Incoming::Message(Message::Notification(notice))) => server.unasked(|server| server.note(notice)),
            Ok(Incoming::Message(Message::Request(request))) => {
                transport::reply(json!(request.id), server.guarded(|server| server.answer(request)));
            }
            Ok(Incoming::Message(Message::Response(_))) => {}
            Ok(Incoming::Malformed { id, failure }) => transport::reply(id, Err(failure)),
            Err(RecvTimeoutError::Timeout) => server.unasked(|server| server.diagnostics.work(&mut server.workspace)),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if server.phase == Phase::ShutDown { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

struct Server {
    workspace: Workspace,
    diagnostics: Diagnostics,
    phase: Phase,
    /// Whether the client can be asked to watch files.
    watches: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

#[derive(Deserialize)]
struct Opened {
    uri: Uri,
    version: i64,
    text: String,
}

#[derive(Deserialize)]
struct Change {
    range: Option<Range>,
    text: String,
}

impl Server {
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| {
            self.workspace.forget_views();
            Err(Failure { code: ErrorCode::InternalError, message: "a fault in gander; its log has the cause".into() })
        })
    }

    /// Does work that has no request to fail.
    fn unasked(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(failure) = self.guarded(work) {
            transport::notify("window/logMessage", json!({"type": 1, "message": failure.message}));
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<Value> {
        let refusal = |code, message: &str| Err(Failure { code, message: message.into() });
        match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => refusal(ErrorCode::ServerNotInitialized, "initialize has to come first"),
            (Phase::Serving, "initialize") => refusal(ErrorCode::InvalidRequest, "the server is initialized already"),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => self.workspace.serving(id, |workspace| requests::answer(workspace, &method, params)),
            (Phase::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has been shut down"),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let client = &params["capabilities"];
        let takes_utf8 = list(&client["general"]["positionEncodings"]).iter().any(|name| name == "utf-8");
        self.workspace.encoding = if takes_utf8 { Encoding::Utf8 } else { Encoding::Utf16 };
        self.workspace.nests_symbols =
            client["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true;
        self.watches = client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.phase = Phase::Serving;

        let root = json!([{"uri": params["rootUri"]}]);
        let folders = if params["workspaceFolders"].is_array() { &params["workspaceFolders"] } else { &root };
        self.change_folders(folders, &Value::Null);
        json!({
            "serverInfo": {"name": "gander", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": if takes_utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": {"openClose": true, "change": 2, "save": true},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
                "hoverProvider": true,
                "definitionProvider": true,
                "typeDefinitionProvider": true,
                "referencesProvider": true,
                "implementationProvider": true,
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "completionProvider": {"triggerCharacters": ["."]},
                "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
                "renameProvider": match client["textDocument"]["rename"]["prepareSupport"] == true {
                    true => json!({"prepareProvider": true}),
                    false => json!(true),
                },
            },
        })
    }

    fn note(&mut self, Notification { method, mut params }: Notification) -> Result<()> {
        let mut take = |name: &str| params.get_mut(name).map(Value::take).unwrap_or_default();
        match method.as_str() {
            // The request has had its answer by now.
            "$/cancelRequest" => _ = self.workspace.cancelled.ids().remove(&from_value::<RequestId>(take("id"))?),
            _ if self.phase != Phase::Serving => {}
            "initialized" if self.watches => watch_files(),
            "textDocument/didOpen" => {
                let Opened { uri, version, text } = from_value(take("textDocument"))?;
                self.diagnostics.edited(&uri.path);
                self.workspace.open(uri, version, text);
            }
            "textDocument/didChange" => self.change(take("textDocument"), from_value(take("contentChanges"))?)?,
            "textDocument/didSave" => {
                self.diagnostics.saved(&mut self.workspace);
                let Resource { uri } = from_value(take("textDocument"))?;
                self.workspace.written(&uri.path);
            }
            "textDocument/didClose" => {
                let Resource { uri } = from_value(take("textDocument"))?;
                self.workspace.close(&uri.path);
                self.diagnostics.closed(&uri.path);
            }
            "workspace/didChangeWatchedFiles" => self.change_files(&take("changes")),
            "workspace/didChangeWorkspaceFolders" => {
                let event = take("event");
                self.change_folders(&event["added"], &event["removed"]);
            }
            _ => {}
        }
        Ok(())
    }

    fn change(&mut self, document: Value, changes: Vec<Change>) -> Result<()> {
        let Resource { uri } = Resource::deserialize(&document)?;
        let changes = changes.iter().map(|change| (change.range, change.text.as_str()));
        self.workspace.edit(&uri.path, document["version"].as_i64().unwrap_or_default(), changes)?;
        self.diagnostics.edited(&uri.path);
        Ok(())
    }

    fn change_files(&mut self, events: &Value) {
        const CHANGED: u8 = 2;
        for event in list(events) {
            let Ok(Resource { uri }) = Resource::deserialize(event) else { continue };
            // A directory changes with each of its entries, which says nothing of the others.
            if event["type"] != CHANGED || !uri.path.is_dir() {
                self.workspace.written(&uri.path);
            }
        }
        self.workspace.rescan();
        self.diagnostics.disk_changed();
    }

    /// Passes over folders that are not on disk.
    fn change_folders(&mut self, added: &Value, removed: &Value) {
        let paths =
            |folders| list(folders).iter().flat_map(Resource::deserialize).map(|folder| folder.uri.path).collect();
        self.workspace.change_folders(paths(added), paths(removed));
        self.diagnostics.postpone();
    }
}

fn watch_files() {
    const CREATED_OR_DELETED: u8 = 1 | 4;
    let watchers = json!([
        {"globPattern": format!("**/*.{{{SOURCE_EXTENSIONS}}}")},
        {"globPattern": format!("**/{{{MODULE_FILES}}}")},
        // Any file can be embedded, but what it holds makes no difference.
        {"globPattern": "**/*", "kind": CREATED_OR_DELETED},
    ]);
    let registration =
        json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": watchers}});
    transport::send(
        json!({"id": 0, "method": "client/registerCapability", "params": {"registrations": [registration]}}),
    );
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
