//! The tokens of a file, for tools.

use std::collections::VecDeque;

use crate::scanner::Scanner;
use crate::{Comment, MAX_FILE_SIZE, Options, Span, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// A semicolon that is not in the source. Its span is empty.
    pub inserted: bool,
}

/// Iterates over the tokens of a file, without the final `Eof`.
///
/// Characters that belong to no token are passed over, and a file above [`MAX_FILE_SIZE`] has no tokens;
/// [`parse_file`](crate::parse_file) reports both.
pub struct Tokens<'a> {
    scanner: Scanner<'a>,
    /// Scanned, but not yet returned because comments may come before it.
    ahead: Option<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a [u8], options: &Options) -> Tokens<'a> {
        let mut scanner = Scanner::new(if source.len() > MAX_FILE_SIZE { &[] } else { source }, 0, options);
        scanner.comments = None;
        scanner.errors.closed = true;
        Tokens { scanner, ahead: None }
    }

    /// Includes comments. A line comment ends before its line feed.
    pub fn with_comments(mut self) -> Tokens<'a> {
        self.scanner.comments = Some(VecDeque::new());
        self
    }

    fn scan(&mut self) -> Token {
        self.scanner.next();
        let (kind, span) = (self.scanner.token, self.scanner.span());
        Token { kind, span, inserted: kind == TokenKind::Semicolon && span.start == span.end }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let token = self.ahead.take().unwrap_or_else(|| self.scan());
        if let Some(comments) = &mut self.scanner.comments
            && comments.front().is_some_and(|comment| comment.span.start < token.span.start)
        {
            self.ahead = Some(token);
            return comments.pop_front().map(|Comment { span, .. }| Token {
                kind: TokenKind::Comment,
                span,
                inserted: false,
            });
        }
        (token.kind != TokenKind::Eof).then_some(token)
    }
}

/// The comments of a file, in order and with their delimiters.
pub fn comments(source: &[u8]) -> impl Iterator<Item = Span> {
    let tokens = Tokens::new(source, &Options::default()).with_comments();
    tokens.filter(|token| token.kind == TokenKind::Comment).map(|token| token.span)
}
