//! Answers to the client's questions.

mod actions;
mod builtins;
mod completion;
mod definition;
mod dispatch;
mod format;
mod half_typed;
mod hierarchy;
mod highlights;
mod hints;
mod hover;
mod implementation;
mod ranges;
mod references;
mod rename;
mod search;
mod signature;
mod symbols;
mod tokens;

use std::path::{Path, PathBuf};

pub use actions::KINDS as ACTION_KINDS;
pub use dispatch::handler;
use gander::{File, Kind, Node, NodeKind, Object, Program, Span};
use lsp_types::TextDocumentPositionParams;
pub use tokens::legend as token_legend;

use crate::protocol::{Failure, Result};
use crate::workspace::Workspace;

/// A span of a file.
type Place = (PathBuf, Span);

struct Cursor {
    path: PathBuf,
    offset: u32,
}

impl Cursor {
    fn new(place: &TextDocumentPositionParams, workspace: &Workspace) -> Result<Cursor> {
        let path = workspace.path(&place.text_document.uri)?;
        Ok(Cursor { offset: workspace.lines(&path)?.offset(place.position), path })
    }

    fn file<'p>(&self, program: &'p Program) -> Result<File<'p>> {
        recorded(&self.path, program)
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

fn recorded<'p>(path: &Path, program: &'p Program) -> Result<File<'p>> {
    program.file(path).ok_or_else(|| Failure::quiet(format!("{} could not be checked", path.display())))
}

/// What an identifier or import path stands for. In an embedded field, that is the type.
fn meaning(node: Node<'_>) -> Option<Object<'_>> {
    let of_type_switch = || {
        let guard = node.parent().filter(|it| it.tag() == Kind::TypeGuard && node.next_sibling().is_some())?;
        guard.parent()?.children().iter().find_map(Node::implicit)
    };
    node.referent().or_else(|| node.object()).or_else(of_type_switch)
}

/// Where an object is declared, unless it is predeclared.
fn place_of(object: Object<'_>) -> Option<Place> {
    Some((object.path()?.into(), object.span()?))
}
