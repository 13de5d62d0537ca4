//! Makes the code at the cursor fit to be checked.
//!
//! What a name can mean depends only on the text before it and on the other declarations. So the
//! declaration at the cursor is cut off there, gets a stand-in for the word being typed, and is closed.

use std::sync::Arc;

use gander::{Effort, Program, Span, Token, TokenKind};

use super::Cursor;
use crate::mend::{closers, starts_declaration, written_tokens};
use crate::protocol::Result;
use crate::workspace::Workspace;

pub const STAND_IN: &str = "_typed_";

/// A text as tokens, parted at the word being typed.
pub struct Typing {
    pub text: Arc<[u8]>,
    /// Neither has comments, or the word.
    pub before: Vec<Token>,
    pub after: Vec<Token>,
    /// From the start of the word to the cursor.
    pub word: Span,
    /// The string or number that the cursor is in.
    pub literal: Option<Token>,
}

impl Typing {
    /// Gives nothing in a comment.
    pub fn at(cursor: &Cursor, workspace: &Workspace) -> Result<Option<Typing>> {
        let (text, offset) = (workspace.read(&cursor.path)?, cursor.offset);
        let mut before = written_tokens(&text);
        let mut after = before.split_off(before.partition_point(|token| token.span.start < offset));
        let touched = before.last().copied().filter(|token| token.span.end >= offset);
        if touched.is_some_and(|token| token.kind == TokenKind::Comment) {
            return Ok(None);
        }
        let literal = touched.filter(|token| token.kind.literal_kind().is_some());
        let typed =
            touched.filter(|token| literal.is_some() || token.kind == TokenKind::Name || token.kind.is_keyword());
        before.truncate(before.len() - usize::from(typed.is_some()));
        for tokens in [&mut before, &mut after] {
            tokens.retain(|token| token.kind != TokenKind::Comment);
        }
        let word = Span::new(typed.map_or(offset, |token| token.span.start), offset);
        Ok(Some(Typing { text, before, after, word, literal }))
    }

    pub fn text_of(&self, span: Span) -> &str {
        str::from_utf8(&self.text[span.range()]).unwrap_or_default()
    }

    /// The token before the word, if that is on the same line.
    pub fn previous(&self) -> Option<Token> {
        self.before.last().copied().filter(|token| !self.breaks_line(token.span.end, self.word.start))
    }

    pub fn next(&self) -> Option<Token> {
        self.after.first().copied().filter(|token| !self.breaks_line(self.word.end, token.span.start))
    }

    fn breaks_line(&self, start: u32, end: u32) -> bool {
        self.text.get(start as usize..end as usize).is_some_and(|gap| gap.contains(&b'\n'))
    }

    /// Whether the word would be glued to the end of an operand.
    pub fn follows_operand(&self) -> bool {
        let closes = |token: &Token| matches!(token.kind, TokenKind::RightParen | TokenKind::RightBrace);
        self.before.last().is_some_and(|token| closes(token) && token.span.end == self.word.end)
    }

    /// The tokens of the declaration at the cursor, up to the word.
    pub fn declaration(&self) -> &[Token] {
        &self.before[self.before.iter().rposition(|token| starts_declaration(token, &self.text)).unwrap_or(0)..]
    }

    /// Records the declaration at the cursor. The text before the word is unchanged.
    pub fn check(&self, cursor: &Cursor, workspace: &Workspace) -> Result<Program> {
        let next = self.after.iter().find(|token| starts_declaration(token, &self.text));
        let rest = &self.text[next.map_or(self.text.len(), |token| token.span.start as usize)..];
        let stand_in = if self.follows_operand() { "" } else { STAND_IN };
        let ending = format!("{stand_in}{}\n", closers(self.declaration()));
        let mut session = workspace.session(&workspace.home(&cursor.path)?)?;
        session.set_buffer(&cursor.path, [&self.text[..self.word.start as usize], ending.as_bytes(), rest].concat());
        let snapshot = session.snapshot()?.without_cgo();
        let at = Span::at(self.word.start);
        let alone = snapshot.record_function(&cursor.path, at);
        alone.map_or_else(|| workspace.check_part(&snapshot, &cursor.path, at, Effort::Record), Ok)
    }
}
