//! What the client can do, and what the server offers it.

use lsp_types::{
    ClientCompletionItemOptions, CodeActionOptions, CompletionOptions, DidChangeWatchedFilesClientCapabilities,
    DidChangeWatchedFilesNotification, DidChangeWatchedFilesRegistrationOptions, DocumentSymbolClientCapabilities,
    FileSystemWatcher, FoldingRangeClientCapabilities, GeneralClientCapabilities, Notification, PositionEncodingKind,
    Registration, RegistrationParams, RenameClientCapabilities, RenameOptions, SemanticTokensOptions,
    ServerCapabilities, SignatureHelpClientCapabilities, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions, WatchKind, WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::requests;
use crate::text::Encoding;
use crate::workspace::{MODULE_FILES, SOURCE_EXTENSIONS};

#[derive(Default)]
pub struct Client {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub prepares_renames: bool,
    /// Whether it takes a document's symbols as a tree.
    pub nests_symbols: bool,
    pub folds_whole_lines: bool,
    /// Whether a parameter can be given by its offsets in a signature.
    pub takes_label_offsets: bool,
    pub takes_snippets: bool,
    /// Whether it asks for a completion's documentation once that is shown.
    pub resolves_documentation: bool,
}

impl Client {
    /// Each part is read by itself, so that one which a client gets wrong does not cost it the others.
    pub fn new(capabilities: &Value) -> Client {
        fn part<T: DeserializeOwned + Default>(capabilities: &Value, path: &str) -> T {
            capabilities.pointer(path).and_then(|part| T::deserialize(part).ok()).unwrap_or_default()
        }
        let general: GeneralClientCapabilities = part(capabilities, "/general");
        let watching: DidChangeWatchedFilesClientCapabilities = part(capabilities, "/workspace/didChangeWatchedFiles");
        let rename: RenameClientCapabilities = part(capabilities, "/textDocument/rename");
        let symbols: DocumentSymbolClientCapabilities = part(capabilities, "/textDocument/documentSymbol");
        let folding: FoldingRangeClientCapabilities = part(capabilities, "/textDocument/foldingRange");
        let signatures: SignatureHelpClientCapabilities = part(capabilities, "/textDocument/signatureHelp");
        let items: ClientCompletionItemOptions = part(capabilities, "/textDocument/completion/completionItem");

        let takes_utf8 = general.position_encodings.is_some_and(|all| all.contains(&PositionEncodingKind::UTF8));
        let parameters = signatures.signature_information.and_then(|signature| signature.parameter_information);
        let resolved = items.resolve_support.map(|support| support.properties).unwrap_or_default();
        Client {
            encoding: if takes_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            watches_files: watching.dynamic_registration == Some(true),
            prepares_renames: rename.prepare_support == Some(true),
            nests_symbols: symbols.hierarchical_document_symbol_support == Some(true),
            folds_whole_lines: folding.line_folding_only == Some(true),
            takes_label_offsets: parameters.is_some_and(|it| it.label_offset_support == Some(true)),
            takes_snippets: items.snippet_support == Some(true),
            resolves_documentation: resolved.iter().any(|property| property == "documentation"),
        }
    }

    pub fn offer(&self) -> ServerCapabilities {
        let characters = |all: &str| Some(all.chars().map(String::from).collect());
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Incremental),
            save: Some(true.into()),
            ..Default::default()
        };
        let folders =
            WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(true.into()) };
        let prepared = RenameOptions { prepare_provider: Some(true), ..Default::default() };
        let actions =
            CodeActionOptions { code_action_kinds: Some(requests::ACTION_KINDS.into()), ..Default::default() };
        let tokens = SemanticTokensOptions {
            legend: requests::token_legend(),
            range: Some(true.into()),
            full: Some(true.into()),
            ..Default::default()
        };
        ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => PositionEncodingKind::UTF8,
                Encoding::Utf16 => PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(sync.into()),
            workspace: Some(WorkspaceOptions { workspace_folders: Some(folders), ..Default::default() }),
            completion_provider: Some(CompletionOptions {
                trigger_characters: characters("."),
                resolve_provider: Some(true),
                ..Default::default()
            }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: characters("(,"),
                ..Default::default()
            }),
            rename_provider: Some(if self.prepares_renames { prepared.into() } else { true.into() }),
            code_action_provider: Some(actions.into()),
            semantic_tokens_provider: Some(tokens.into()),
            document_formatting_provider: Some(true.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            type_definition_provider: Some(true.into()),
            references_provider: Some(true.into()),
            implementation_provider: Some(true.into()),
            document_symbol_provider: Some(true.into()),
            workspace_symbol_provider: Some(true.into()),
            document_highlight_provider: Some(true.into()),
            inlay_hint_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            call_hierarchy_provider: Some(true.into()),
            type_hierarchy_provider: Some(true.into()),
            ..Default::default()
        }
    }
}

/// Asks the client to tell of the changes on disk that can bear on a build.
pub fn file_watchers() -> RegistrationParams {
    let watcher = |pattern: String, kind| FileSystemWatcher { glob_pattern: pattern.into(), kind };
    let watchers = vec![
        watcher(format!("**/*.{{{SOURCE_EXTENSIONS}}}"), None),
        watcher(format!("**/{{{MODULE_FILES}}}"), None),
        watcher("**/.golangci.*".into(), None),
        // Any file can be embedded, but what it holds makes no difference.
        watcher("**/*".into(), Some(WatchKind::Create | WatchKind::Delete)),
    ];
    let registration = Registration {
        id: "files".into(),
        method: DidChangeWatchedFilesNotification::METHOD.as_str().into(),
        register_options: serde_json::to_value(DidChangeWatchedFilesRegistrationOptions { watchers }).ok(),
    };
    RegistrationParams { registrations: vec![registration] }
}
