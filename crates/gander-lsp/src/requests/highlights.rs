//! The places in a file that belong with what is at the cursor.

use gander::{Kind, Node, NodeKind, Span};
use lsp_types::{DocumentHighlight, DocumentHighlightKind};

use super::{Cursor, meaning};
use crate::protocol::Result;
use crate::workspace::Workspace;

/// For a name, its other occurrences. For `return` or `func`, the ways out of the function.
pub fn highlights(cursor: &Cursor, workspace: &Workspace) -> Result<Option<Vec<DocumentHighlight>>> {
    let program = workspace.record(&cursor.path)?;
    let marks = match cursor.object(&program)? {
        Some((node, object)) => {
            let is_same = |other: &Node| {
                (other.name() == Some(object.name()) || other.tag() == Kind::Literal)
                    && (meaning(*other) == Some(object) || other.definition() == Some(object))
            };
            node.file().walk().filter(is_same).map(|node| (node.span(), access(node))).collect()
        }
        None => cursor.node(&program)?.and_then(|node| exits(node, cursor.offset)).unwrap_or_default(),
    };
    let lines = workspace.lines(&cursor.path)?;
    Ok(Some(
        marks
            .into_iter()
            .map(|(span, kind)| DocumentHighlight { range: lines.range(span), kind: Some(kind) })
            .collect(),
    ))
}

fn access(name: Node<'_>) -> DocumentHighlightKind {
    let is_member = |parent: &Node| matches!(parent.kind(), NodeKind::Selector { member, .. } if member == name);
    let operand = name.parent().filter(is_member).unwrap_or(name);
    let is_assigned = match operand.parent().map(Node::kind) {
        Some(NodeKind::Assign { left, .. } | NodeKind::Define { left, .. } | NodeKind::Range { left, .. }) => {
            left.index_of(operand).is_some()
        }
        Some(NodeKind::Compound { left, .. } | NodeKind::IncDec { operand: left, .. }) => left == operand,
        _ => false,
    };
    if is_assigned || name.definition().is_some() { DocumentHighlightKind::Write } else { DocumentHighlightKind::Read }
}

fn exits(node: Node<'_>, offset: u32) -> Option<Vec<(Span, DocumentHighlightKind)>> {
    let is_function = |node: &Node| matches!(node.tag(), Kind::FuncDecl | Kind::FuncLit);
    let keyword = |node: Node, word: &str| Span::new(node.span().start, node.span().start + word.len() as u32);
    let function = [node].into_iter().chain(node.ancestors()).find(is_function)?;
    let head = keyword(function, "func");
    if node.tag() != Kind::Return && !(head.start..=head.end).contains(&offset) {
        return None;
    }
    let (mut spans, mut walk) = (vec![head], function.children().walk());
    while let Some(inner) = walk.next() {
        match inner.tag() {
            Kind::FuncLit => walk.skip_children(),
            Kind::Return => spans.push(keyword(inner, "return")),
            _ => {
                spans.extend(inner.as_call_of("panic").filter(|call| call.node == inner).map(|call| call.callee.span()))
            }
        }
    }
    Some(spans.into_iter().map(|span| (span, DocumentHighlightKind::Text)).collect())
}
