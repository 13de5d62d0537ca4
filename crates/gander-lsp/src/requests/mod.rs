//! Answers to the client's questions.

mod builtins;
mod completion;
mod definition;
mod half_typed;
mod hover;
mod implementation;
mod references;
mod rename;
mod search;
mod signature;
mod symbols;

use std::path::PathBuf;

use gander::{File, Node, NodeKind, Object, Program, Span};
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::Value;

use crate::protocol::{Failure, Position, Resource, Result};
use crate::workspace::Workspace;

pub fn answer(workspace: &mut Workspace, method: &str, params: Value) -> Result<Value> {
    let text = |name: &str| String::deserialize(&params[name]);
    let document = || Resource::deserialize(&params["textDocument"]).map(|document| document.uri.path);
    let cursor = |workspace: &Workspace| -> Result<Cursor> {
        let (path, position) = (document()?, Position::deserialize(&params["position"])?);
        Ok(Cursor { offset: workspace.lines(&path)?.offset(position), path })
    };
    match method {
        "textDocument/hover" => hover::hover(&cursor(workspace)?, workspace),
        "textDocument/definition" => definition::definition(&cursor(workspace)?, workspace),
        "textDocument/typeDefinition" => definition::type_definition(&cursor(workspace)?, workspace),
        "textDocument/references" => {
            references::references(&cursor(workspace)?, params["context"]["includeDeclaration"] == true, workspace)
        }
        "textDocument/implementation" => implementation::implementation(&cursor(workspace)?, workspace),
        "textDocument/completion" => completion::completion(&cursor(workspace)?, workspace),
        "textDocument/signatureHelp" => signature::signature_help(&cursor(workspace)?, workspace),
        "textDocument/prepareRename" => rename::prepare(&cursor(workspace)?, workspace),
        "textDocument/rename" => rename::rename(&cursor(workspace)?, &text("newName")?, workspace),
        "textDocument/documentSymbol" => symbols::of_document(&document()?, workspace),
        "workspace/symbol" => symbols::of_workspace(&text("query")?, workspace),
        _ => Err(Failure { code: ErrorCode::MethodNotFound, message: format!("gander does not support {method}") }),
    }
}

/// A span of a file.
type Place = (PathBuf, Span);

struct Cursor {
    path: PathBuf,
    offset: u32,
}

impl Cursor {
    fn file<'p>(&self, program: &'p Program) -> Result<File<'p>> {
        let unchecked = || Failure::new(format!("{} could not be checked", self.path.display()));
        program.file(&self.path).ok_or_else(unchecked)
    }

    /// The innermost node, where an identifier wins over what starts right after it.
    fn node<'p>(&self, program: &'p Program) -> Result<Option<Node<'p>>> {
        let file = self.file(program)?;
        let [here, before] = [self.offset, self.offset.saturating_sub(1)].map(|offset| file.node_at(offset));
        let touches = |node: &Node| node.name().is_some() && node.span().end >= self.offset;
        Ok(here.filter(touches).or(before.filter(touches)).or(here))
    }

    /// The identifier or import path at the cursor, and what it stands for.
    fn object<'p>(&self, program: &'p Program) -> Result<Option<(Node<'p>, Object<'p>)>> {
        let node = self.node(program)?.filter(|node| matches!(node.kind(), NodeKind::Name(_) | NodeKind::Literal(_)));
        Ok(node.and_then(|node| Some((node, meaning(node)?))))
    }
}

/// What an identifier or import path stands for. In an embedded field, that is the type.
fn meaning(node: Node<'_>) -> Option<Object<'_>> {
    let of_type_switch = || {
        let mut implicits = node.file().implicits().map(|(_, object)| object);
        implicits.find(|object| object.offset() == Some(node.span().start))
    };
    node.referent().or_else(|| node.object()).or_else(of_type_switch)
}

/// Where an object is declared, unless it is predeclared.
fn place_of(object: Object<'_>) -> Option<Place> {
    Some((object.path()?.into(), object.span()?))
}
