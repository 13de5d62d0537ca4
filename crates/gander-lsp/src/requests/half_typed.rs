//! Makes code that is being typed fit to be checked.
//!
//! What a name can mean depends only on the text before it and on the other declarations. So the
//! declaration at the cursor is cut off there, gets a stand-in for the word being typed, and is closed.

use gander::{Effort, Program, Span, Token, TokenKind};

use super::Cursor;
use crate::mend::{closers, starts_declaration, written_tokens};
use crate::protocol::Result;
use crate::workspace::Workspace;

pub const STAND_IN: &str = "_typed_";

pub struct Mended {
    pub program: Program,
    /// From the start of the word being typed to the cursor. The text before it is unchanged.
    pub word: Span,
    /// Whether the cursor is in a string or a number.
    pub in_literal: bool,
}

/// Gives nothing in a comment.
pub fn mend(cursor: &Cursor, workspace: &Workspace) -> Result<Option<Mended>> {
    let (text, offset) = (workspace.read(&cursor.path)?, cursor.offset);
    let tokens = written_tokens(&text);
    let (mut before, after) = tokens.split_at(tokens.partition_point(|token| token.span.start < offset));
    let touched = before.last().filter(|token| token.span.end >= offset);
    if touched.is_some_and(|token| token.kind == TokenKind::Comment) {
        return Ok(None);
    }
    let in_literal = touched.is_some_and(|token| token.kind.literal_kind().is_some());
    let typed = touched.filter(|token| in_literal || token.kind == TokenKind::Name || token.kind.is_keyword());
    let word = Span::new(typed.map_or(offset, |token| token.span.start), offset);
    let follows_operand =
        touched.is_some_and(|token| matches!(token.kind, TokenKind::RightParen | TokenKind::RightBrace));
    before = &before[..before.len() - usize::from(typed.is_some())];

    let starts_declaration = |token: &Token| starts_declaration(token, &text);
    let open = &before[before.iter().rposition(starts_declaration).unwrap_or(0)..];
    let rest =
        after.iter().find(|token| starts_declaration(token)).map_or(text.len(), |token| token.span.start as usize);
    let ending = format!("{}{}\n", if follows_operand { "" } else { STAND_IN }, closers(open));

    let mut session = workspace.home(&cursor.path).and_then(|view| workspace.session(&view))?;
    session.set_buffer(&cursor.path, [&text[..word.start as usize], ending.as_bytes(), &text[rest..]].concat());
    let program = workspace.check_part(&session.snapshot()?.without_cgo(), &cursor.path, word, Effort::Record)?;
    Ok(Some(Mended { program, word, in_literal }))
}
