//! What can be told from a text alone, without a package.

use gander_syntax::{Options, Span, Token, TokenKind, Tokens};

use crate::Location;

/// A token is looked for within so many bytes, so that many errors on one long line take linear time.
const LONGEST_MARK: usize = 256;

/// The tokens of Go source, with comments and with the semicolons that Go inserts.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    Tokens::new(text, &Options::default()).with_comments()
}

/// Whether a Go file says that a program wrote it. See <https://go.dev/s/generatedcode>.
pub fn is_generated(text: &[u8]) -> bool {
    let comments = tokens(text).take_while(|token| token.kind == TokenKind::Comment);
    let mut lines = comments.flat_map(|comment| text[comment.span.range()].split(|&byte| byte == b'\n'));
    lines.any(|line| {
        let rest = line.strip_suffix(b"\r").unwrap_or(line).strip_prefix(b"// Code generated ");
        rest.is_some_and(|rest| rest.ends_with(b" DO NOT EDIT."))
    })
}

impl Location {
    /// What to underline: the span, or if that is empty, the token or character that starts there.
    pub fn marked(&self) -> Span {
        if self.span.start < self.span.end {
            return self.span;
        }
        let line = self.file.text[self.span.start as usize..].iter().take(LONGEST_MARK);
        let line: Vec<u8> = line.copied().take_while(|byte| !matches!(byte, b'\r' | b'\n')).collect();
        let line = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let token = tokens(line.as_bytes()).next().filter(|token| token.span.start == 0);
        let length = token.map_or(line.chars().next().map_or(0, char::len_utf8) as u32, |token| token.span.end);
        Span::new(self.span.start, self.span.start + length)
    }
}
