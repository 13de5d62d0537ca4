//! Reporting errors and finding a place to go on from.

use std::borrow::Cow;

use super::Parser;
use crate::ast::{ExprId, Ident};
use crate::token::TokenSet;
use crate::{Span, TokenKind};

/// Inside a function, recovery never skips these.
const STATEMENT_KEYWORDS: TokenSet = {
    use TokenKind::*;
    TokenSet::of(&[Break, Const, Continue, Defer, Fallthrough, For, Go, Goto, If, Return, Select, Switch, Type, Var])
};

pub(super) const CLOSING_BRACKETS: &[TokenKind] =
    &[TokenKind::RightParen, TokenKind::RightBracket, TokenKind::RightBrace];

impl Parser<'_> {
    /// An error that the compiler does not call a syntax error, at the token.
    #[cold]
    pub(super) fn error(&mut self, message: impl Into<String>) {
        self.error_at(self.scanner.span(), message);
    }

    #[cold]
    pub(super) fn error_at(&mut self, span: Span, message: impl Into<String>) {
        self.scanner.errors.malformed(span, message);
    }

    #[cold]
    pub(super) fn syntax_error(&mut self, message: &str) {
        self.syntax_error_at(self.scanner.span(), message);
    }

    #[cold]
    pub(super) fn syntax_error_at(&mut self, span: Span, message: &str) {
        // What is missing at the end of the file most likely went in recovering from an earlier error.
        if !self.at(TokenKind::Eof) || self.scanner.errors.in_text == 0 {
            self.scanner.errors.ungrammatical(span, message);
        }
    }

    /// Says that the token is out of place, with a phrase such as "at end of statement".
    #[cold]
    pub(super) fn unexpected(&mut self, place: &str) {
        self.syntax_error(&format!("unexpected {} {place}", self.describe_token()));
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) {
        self.syntax_error(&format!("unexpected {}, expected {what}", self.describe_token()));
    }

    pub(super) fn describe_token(&self) -> Cow<'static, str> {
        let text = String::from_utf8_lossy(&self.scanner.source[self.scanner.span().range()]);
        match self.token() {
            TokenKind::Name => format!("name {text}").into(),
            TokenKind::Semicolon if !text.is_empty() => "semicolon".into(),
            TokenKind::Semicolon if self.start() as usize == self.scanner.source.len() => "EOF".into(),
            TokenKind::Semicolon => "newline".into(),
            TokenKind::Operator => self.scanner.op.as_str().into(),
            TokenKind::AssignOp => format!("{}=", self.scanner.op).into(),
            TokenKind::IncDec => self.scanner.op.as_str().repeat(2).into(),
            token if token.literal_kind().is_some() => format!("literal {text}").into(),
            token => describe(token),
        }
    }

    /// Passes tokens up to one of `stops`.
    #[cold]
    pub(super) fn skip_to(&mut self, stops: &[TokenKind]) {
        let mut stops = TokenSet::of(stops);
        if self.function.is_some() {
            stops = stops.union(STATEMENT_KEYWORDS);
        }
        while !stops.contains(self.token()) && !self.at(TokenKind::Eof) {
            self.bump();
        }
    }

    #[cold]
    pub(super) fn missing_token(&mut self, token: TokenKind) {
        self.expected(&describe(token));
        self.bump();
    }

    #[cold]
    pub(super) fn missing_ident(&mut self) -> Ident {
        self.expected("name");
        let offset = self.bump();
        self.blank_ident(offset)
    }

    /// Reports that `what` should be here, skips to one of `stops`, and returns a stand-in.
    #[cold]
    pub(super) fn missing_expr(&mut self, what: &str, stops: &[TokenKind]) -> ExprId {
        let bad = self.add_bad(self.start());
        self.expected(what);
        self.skip_to(stops);
        bad
    }

    /// Returns whether the end of the list was found.
    #[cold]
    pub(super) fn missing_separator(&mut self, list: &str, separator: TokenKind, close: TokenKind) -> bool {
        self.unexpected(&format!("in {list}; possibly missing {} or {}", describe(separator), describe(close)));
        self.skip_to(CLOSING_BRACKETS);
        self.at(close)
    }
}

fn describe(token: TokenKind) -> Cow<'static, str> {
    match token {
        TokenKind::Comma => "comma".into(),
        TokenKind::Semicolon => "semicolon or newline".into(),
        _ if token.is_keyword() => format!("keyword {}", token.as_str()).into(),
        _ => token.as_str().into(),
    }
}

/// The one byte of a bracket or a colon.
pub(super) fn punctuation_at(offset: u32) -> Span {
    Span::new(offset, offset + 1)
}
