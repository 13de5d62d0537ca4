//! The main loop. It applies edits, and leaves all that takes time to other threads, so nothing blocks typing.

use std::path::PathBuf;
use std::process::ExitCode;

use gander::Config;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidSaveTextDocumentParams,
    FileChangeType, InitializeResult, LspNotificationMethod as Notice, LspRequestMethod as Method, RegistrationRequest,
    ServerInfo, TextDocumentIdentifier, Uri,
};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, from_value};

use crate::capabilities::{Client, file_watchers};
use crate::diagnostics::{Diagnostics, Event};
use crate::protocol::{Failure, Result};
use crate::uri::path_of;
use crate::workers::Workers;
use crate::workspace::{Cancel, Pace, Workspace};
use crate::{requests, transport};

/// Serves one client on standard input and output. Of `config`, all but the directory applies to every module.
pub fn serve(config: Config) -> ExitCode {
    let mut phase = Phase::Starting;
    for incoming in transport::listen() {
        match (incoming, &mut phase) {
            (Ok(Message::Notification(notice)), _) if Notice::from(&*notice.method) == Notice::Exit => break,
            (Ok(Message::Notification(notice)), Phase::Serving(server)) => {
                server.note(notice).unwrap_or_else(transport::log)
            }
            (Ok(Message::Request(request)), _) => phase = phase.answer(request, &config),
            (Ok(_), _) => {}
            (Err((id, failure)), _) => transport::refuse(id, failure),
        }
    }
    match phase {
        Phase::ShutDown => return ExitCode::SUCCESS,
        Phase::Serving(server) => server.finish(),
        Phase::Starting => {}
    }
    ExitCode::FAILURE
}

enum Phase {
    Starting,
    Serving(Box<Server>),
    ShutDown,
}

impl Phase {
    fn answer(mut self, request: Request, config: &Config) -> Phase {
        let refuse = |code, message: &str| transport::refuse(&request.id, Failure::with_code(code, message));
        match (&mut self, Method::from(&*request.method)) {
            (Phase::Starting, Method::Initialize) => match Server::start(&request, config) {
                Ok(server) => return Phase::Serving(Box::new(server)),
                Err(failure) => transport::refuse(&request.id, failure),
            },
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "initialize has to come first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
            (_, Method::Initialize) => refuse(ErrorCode::InvalidRequest, "the server is initialized already"),
            (_, Method::Shutdown) => {
                if let Phase::Serving(server) = self {
                    server.finish();
                }
                transport::reply(request.id, Ok(()));
                return Phase::ShutDown;
            }
            (Phase::Serving(server), _) => server.hand_out(request),
        }
        self
    }
}

struct Server {
    /// The latest revision.
    workspace: Workspace,
    diagnostics: Diagnostics,
    /// For questions about one file.
    quick: Workers,
    /// For searches of the workspace. One at a time bounds the memory.
    slow: Workers,
    unanswered: FxHashMap<RequestId, Cancel>,
}

/// The parameters of `initialize` that matter here. Small clients leave out others that the protocol requires.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Start {
    #[serde(default)]
    capabilities: Value,
    root_uri: Option<Uri>,
    workspace_folders: Option<Vec<TextDocumentIdentifier>>,
}

/// Likewise for the document of `didOpen`.
#[derive(Deserialize)]
struct Opened {
    uri: Uri,
    version: i32,
    text: String,
}

impl Server {
    fn start(request: &Request, config: &Config) -> Result<Server> {
        let Start { capabilities, root_uri, workspace_folders } = Start::deserialize(&request.params)?;
        let client = Client::new(&capabilities);
        let server_info = Some(ServerInfo { name: "gander".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        transport::reply(&request.id, Ok(InitializeResult { capabilities: client.offer(), server_info }));

        let workspace = Workspace::new(config.clone(), client);
        let diagnostics = Diagnostics::start(&workspace);
        let (quick, slow, unanswered) = (Workers::new(2), Workers::new(1), FxHashMap::default());
        let mut server = Server { workspace, diagnostics, quick, slow, unanswered };
        let folders = workspace_folders.map(|folders| folders.into_iter().map(|folder| folder.uri).collect());
        server.change_folders(folders.unwrap_or(Vec::from_iter(root_uri)), Vec::new());
        Ok(server)
    }

    fn finish(self) {
        self.diagnostics.stop();
        self.quick.finish();
        self.slow.finish();
    }

    /// The request sees the documents as they are now, whatever is typed while it waits or runs.
    fn hand_out(&mut self, Request { id, method, params }: Request) {
        let Some(handler) = requests::handler(Method::from(&*method)) else {
            let message = format!("gander does not support {method}");
            return transport::refuse(id, Failure::with_code(ErrorCode::MethodNotFound, message));
        };
        let cancel = Cancel::default();
        self.unanswered.retain(|_, cancel| cancel.is_shared());
        self.unanswered.insert(id.clone(), cancel.clone());
        let workspace = self.workspace.for_work(handler.pace, cancel);
        let workers = if handler.pace == Pace::Quick { &self.quick } else { &self.slow };
        workers.run(move || transport::reply(id, workspace.guarded(|| handler.answer(params, &workspace))));
    }

    fn note(&mut self, Notification { method, mut params }: Notification) -> Result<()> {
        let mut take = |name: &str| params.get_mut(name).map(Value::take).unwrap_or_default();
        let workspace = &mut self.workspace;
        let event = match Notice::from(&*method) {
            Notice::CancelRequest => {
                self.unanswered.remove(&from_value(take("id"))?).iter().for_each(Cancel::cancel);
                None
            }
            Notice::Initialized if workspace.client.watches_files => {
                transport::request::<RegistrationRequest>(file_watchers());
                None
            }
            Notice::TextDocumentDidOpen => {
                let Opened { uri, version, text } = from_value(take("textDocument"))?;
                workspace.open(uri, version, text).map(Event::Edited)
            }
            Notice::TextDocumentDidChange => {
                let DidChangeTextDocumentParams { text_document: document, content_changes } = from_value(params)?;
                let uri = &document.text_document_identifier.uri;
                workspace.edit(uri, document.version, content_changes).map(Event::Edited)
            }
            Notice::TextDocumentDidSave => {
                let DidSaveTextDocumentParams { text_document, .. } = from_value(params)?;
                path_of(&text_document.uri).into_iter().for_each(|path| workspace.written(path));
                Some(Event::Saved)
            }
            Notice::TextDocumentDidClose => {
                let DidCloseTextDocumentParams { text_document } = from_value(params)?;
                workspace.close(&text_document.uri).map(Event::Closed)
            }
            Notice::WorkspaceDidChangeWatchedFiles => {
                let DidChangeWatchedFilesParams { changes } = from_value(params)?;
                let has_configuration = changes.iter().any(|event| event.uri.0.contains("/.golangci."));
                for event in changes {
                    // A directory changes with each of its entries, which says nothing of the others.
                    let is_telling = |path: &PathBuf| event.kind != FileChangeType::Changed || !path.is_dir();
                    path_of(&event.uri).filter(is_telling).into_iter().for_each(|path| workspace.written(path));
                }
                Some(if has_configuration { Event::Saved } else { Event::DiskChanged })
            }
            Notice::WorkspaceDidChangeWorkspaceFolders => {
                #[derive(Deserialize)]
                struct Folders {
                    added: Vec<TextDocumentIdentifier>,
                    removed: Vec<TextDocumentIdentifier>,
                }
                let Folders { added, removed } = from_value(take("event"))?;
                let [added, removed] = [added, removed].map(|folders| folders.into_iter().map(|it| it.uri).collect());
                self.change_folders(added, removed);
                None
            }
            _ => None,
        };
        event.into_iter().for_each(|event| self.diagnostics.tell(event, &self.workspace));
        Ok(())
    }

    /// Passes over folders that are not on disk.
    fn change_folders(&mut self, added: Vec<Uri>, removed: Vec<Uri>) {
        let [added, removed] = [added, removed].map(|folders| folders.iter().filter_map(path_of).collect());
        self.workspace.change_folders(added, removed);
        self.diagnostics.tell(Event::DiskChanged, &self.workspace);
    }
}
