//! Which function answers which request, and at what pace.

use std::path::Path;

use lsp_types::{self as lsp, LspRequestMethod, Request, TextDocumentIdentifier, TextDocumentPositionParams};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::*;
use crate::workspace::Pace::{self, Quick, Slow};

pub fn handler(method: LspRequestMethod<'_>) -> Option<Handler> {
    let handlers = [
        at::<lsp::HoverRequest>(Quick, hover::hover),
        at::<lsp::DefinitionRequest>(Quick, definition::definition),
        at::<lsp::TypeDefinitionRequest>(Quick, definition::type_definition),
        at::<lsp::CompletionRequest>(Quick, completion::completion),
        on::<lsp::CompletionResolveRequest>(Quick, completion::resolve),
        on::<lsp::CodeActionRequest>(Quick, actions::actions),
        of::<lsp::DocumentFormattingRequest>(Quick, format::format),
        at::<lsp::SignatureHelpRequest>(Quick, signature::signature_help),
        of::<lsp::DocumentSymbolRequest>(Quick, symbols::of_document),
        at::<lsp::DocumentHighlightRequest>(Quick, highlights::highlights),
        on::<lsp::InlayHintRequest>(Quick, hints::hints),
        of::<lsp::SemanticTokensRequest>(Quick, tokens::of_document),
        on::<lsp::SemanticTokensRangeRequest>(Quick, tokens::of_range),
        of::<lsp::FoldingRangeRequest>(Quick, ranges::folds),
        on::<lsp::SelectionRangeRequest>(Quick, ranges::selections),
        at::<lsp::CallHierarchyPrepareRequest>(Quick, hierarchy::prepare_calls),
        on::<lsp::CallHierarchyOutgoingCallsRequest>(Quick, hierarchy::outgoing),
        on::<lsp::CallHierarchyIncomingCallsRequest>(Slow, hierarchy::incoming),
        at::<lsp::TypeHierarchyPrepareRequest>(Quick, hierarchy::prepare_types),
        on::<lsp::TypeHierarchySupertypesRequest>(Slow, hierarchy::supertypes),
        on::<lsp::TypeHierarchySubtypesRequest>(Slow, hierarchy::subtypes),
        on::<lsp::WorkspaceSymbolRequest>(Slow, symbols::of_workspace),
        on::<lsp::ReferencesRequest>(Slow, references::references),
        at::<lsp::ImplementationRequest>(Slow, implementation::implementation),
        at::<lsp::PrepareRenameRequest>(Slow, rename::prepare),
        on::<lsp::RenameRequest>(Slow, rename::rename),
    ];
    handlers.into_iter().find(|handler| handler.method == method)
}

type Answer = dyn Fn(Value, &Workspace) -> Result<Value> + Send;

pub struct Handler {
    method: LspRequestMethod<'static>,
    pub pace: Pace,
    answer: Box<Answer>,
}

impl Handler {
    pub fn answer(&self, params: Value, workspace: &Workspace) -> Result<Value> {
        let is_deliberate = [lsp::PrepareRenameRequest::METHOD, lsp::RenameRequest::METHOD].contains(&self.method);
        match (self.answer)(params, workspace) {
            Err(failure) if failure.is_quiet && !is_deliberate => Ok(Value::Null),
            outcome => outcome,
        }
    }

    /// `P` is the part of the request's parameters that `answer` needs.
    fn new<R: Request, P: DeserializeOwned>(
        pace: Pace,
        answer: impl Fn(P, &Workspace) -> Result<R::Result> + Send + 'static,
    ) -> Handler {
        let answer = move |params, workspace: &Workspace| {
            Ok(serde_json::to_value(answer(serde_json::from_value(params)?, workspace)?)?)
        };
        Handler { method: R::METHOD, pace, answer: Box::new(answer) }
    }
}

fn on<R: Request>(pace: Pace, answer: fn(R::Params, &Workspace) -> Result<R::Result>) -> Handler {
    Handler::new::<R, _>(pace, answer)
}

/// For a question about a position.
fn at<R: Request>(pace: Pace, answer: fn(&Cursor, &Workspace) -> Result<R::Result>) -> Handler {
    Handler::new::<R, TextDocumentPositionParams>(pace, move |place, workspace| {
        answer(&Cursor::new(&place, workspace)?, workspace)
    })
}

/// For a question about a whole document.
fn of<R: Request>(pace: Pace, answer: fn(&Path, &Workspace) -> Result<R::Result>) -> Handler {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Params {
        text_document: TextDocumentIdentifier,
    }
    Handler::new::<R, Params>(pace, move |params, workspace| {
        answer(&workspace.path(&params.text_document.uri)?, workspace)
    })
}
