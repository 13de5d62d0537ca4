//! Bytes to tokens, one at a time, as the parser asks for them.
//!
//! The current token lives in the scanner's fields, and nothing is allocated for it. Names, blanks, strings and
//! comments are measured sixteen bytes at a time. [`Scanner::any_token`] defines the language of tokens, and the
//! `common` module is a shortcut in front of it.
//!
//! There is no separate pass over the encoding. NUL, invalid UTF-8 and stray byte order marks are reported where they
//! are met and then count as absent, as in the compiler. Reading past the end gives zero bytes, so one test on a byte
//! finds all the unusual cases: the end, NUL and anything beyond ASCII.

/// An array with a value for each byte, computed at compile time.
macro_rules! table {
    (|$byte:ident| $value:expr) => {{
        let $byte = 0u8;
        let mut table = [$value; 256];
        let mut $byte = 0u8;
        while $byte < u8::MAX {
            $byte += 1;
            table[$byte as usize] = $value;
        }
        table
    }};
}

mod chunk;
mod comment;
mod common;
mod name;
mod number;
mod operator;
mod skip;
mod string;

use std::collections::VecDeque;
use std::rc::Rc;

use self::chunk::{Chunk, find};
use self::common::{Ahead, Class};
use self::name::NameCache;
use self::operator::{FORMS, SINGLES};
use crate::directive::Directives;
use crate::error::Errors;
use crate::{BinaryOp, Comment, LineDirective, Options, Span, Symbol, TokenKind, unicode};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// In this order, no two fields that are written apart get read together, which would stall the processor.
#[repr(C)]
pub(crate) struct Scanner<'a> {
    pub source: &'a [u8],
    /// The next byte to read.
    at: usize,
    ahead: Ahead,
    pub start: u32,
    pub token: TokenKind,
    /// Where the token before this one ended.
    pub previous_end: u32,
    /// Of an `Operator`, `Star`, `AssignOp` or `IncDec`.
    pub op: BinaryOp,
    /// Of a `Name`.
    pub name: Symbol,
    /// Of a literal.
    pub malformed: bool,
    names: Rc<NameCache>,
    pub options: Options,
    pub errors: Errors,
    pub directives: Directives,
    pub line_directives: Vec<LineDirective>,
    /// Collects comments, if present.
    pub comments: Option<VecDeque<Comment>>,
}

impl<'a> Scanner<'a> {
    /// There is no token until the first call of [`Scanner::next`].
    pub fn new(source: &'a [u8], start: u32, options: &Options) -> Scanner<'a> {
        Scanner {
            source,
            at: start as usize,
            ahead: Ahead { start, class: Class::Other },
            token: TokenKind::Eof,
            start,
            previous_end: start,
            name: Symbol::BLANK,
            op: BinaryOp::Add,
            malformed: false,
            names: NameCache::of_this_thread(),
            options: *options,
            errors: Errors::default(),
            directives: Directives::default(),
            line_directives: Vec::new(),
            comments: options.layout.then(VecDeque::new),
        }
    }

    /// The bytes of the token. An inserted semicolon has none.
    #[inline]
    pub fn span(&self) -> Span {
        let inserted = self.token == TokenKind::Semicolon && self.byte(self.start as usize) != b';';
        Span::new(self.start, if inserted { self.start } else { self.at as u32 })
    }

    /// Drops the rest of the file.
    pub fn jump_to_end(&mut self) {
        self.finish(TokenKind::Eof, self.source.len());
    }

    /// Scans any token at all, and passes the blanks and comments before it.
    #[inline(never)]
    fn any_token(&mut self) {
        self.at = self.ahead.start as usize;
        loop {
            self.start = self.at as u32;
            let first = self.byte(self.at);
            self.at += 1;
            if let Some(token) = self.token_starting_with(first) {
                return self.finish(token, self.at);
            }
        }
    }

    #[inline(always)]
    fn finish(&mut self, token: TokenKind, end: usize) {
        self.token = token;
        self.at = end;
        self.ahead = Ahead::new(end, self.byte(end), self.byte(end + 1));
    }

    /// `first` has been read. Blanks, comments and stray characters give no token.
    #[inline(always)]
    fn token_starting_with(&mut self, first: u8) -> Option<TokenKind> {
        match first {
            b'\n' => {
                self.at = find(self.source, self.at, |chunk| !chunk.any_of(*b" \t\r\n"));
                self.token.can_end_statement().then_some(TokenKind::Semicolon)
            }
            b' ' | b'\t' | b'\r' => {
                self.at = find(self.source, self.at, |chunk| !chunk.any_of(*b" \t\r"));
                None
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Some(self.word()),
            b'0'..=b'9' => Some(self.number(first)),
            b'"' => Some(self.interpreted_string()),
            b'`' => Some(self.raw_string()),
            b'\'' => Some(self.rune()),
            b'.' => Some(self.after_dot()),
            b'/' if self.eat(b'/') => self.line_comment(),
            b'/' if self.eat(b'*') => self.general_comment(),
            _ => match (SINGLES[usize::from(first)], FORMS[usize::from(first)]) {
                (_, Some(forms)) => Some(self.operator(first, forms)),
                (TokenKind::Eof, None) => self.unusual_token(),
                (single, None) => Some(single),
            },
        }
    }

    /// The end of the file, a name that starts beyond ASCII, or a character that Go has no use for.
    #[cold]
    fn unusual_token(&mut self) -> Option<TokenKind> {
        self.at = self.start as usize;
        let next = self.peek_char();
        if self.at > self.start as usize {
            return None;
        }
        match next {
            None if self.token.can_end_statement() => Some(TokenKind::Semicolon),
            None => Some(TokenKind::Eof),
            Some(c) if c.is_ascii() => {
                self.error_here(1, format!("invalid character {}", unicode::describe(c.into(), self.options.release)));
                self.at += 1;
                None
            }
            Some(_) => Some(self.unicode_name()),
        }
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.source.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    /// The first byte of the next character, or zero at the end.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        if is_unusual(self.byte(self.at)) {
            self.peek_char();
        }
        self.byte(self.at)
    }

    /// The next character, after reporting and passing any that no source may contain.
    #[cold]
    fn peek_char(&mut self) -> Option<char> {
        loop {
            let bytes = &self.source[self.at..self.source.len().min(self.at + 4)];
            let (width, message) = match bytes.utf8_chunks().next()?.valid().chars().next() {
                None => (1, "invalid UTF-8 encoding"),
                Some('\0') => (1, "invalid NUL character"),
                Some('\u{feff}') if self.at == 0 => {
                    self.at = BYTE_ORDER_MARK.len();
                    continue;
                }
                Some('\u{feff}') => (BYTE_ORDER_MARK.len(), "invalid BOM in the middle of the file"),
                Some(c) => return Some(c),
            };
            self.errors.malformed_character(self.source, Span::new(self.at as u32, (self.at + width) as u32), message);
            self.at += width;
        }
    }

    /// Moves up to the first of the ASCII bytes `stops`, and returns it, or zero at the end.
    #[inline(always)]
    fn advance_to<const N: usize>(&mut self, stops: [u8; N]) -> u8 {
        loop {
            self.at = find(self.source, self.at, |chunk: Chunk| chunk.any_of(stops) | chunk.unusual());
            let byte = self.byte(self.at);
            if !is_unusual(byte) {
                return byte;
            }
            match self.peek_char() {
                None => return 0,
                Some(c) if c.is_ascii() => {}
                Some(c) => self.at += c.len_utf8(),
            }
        }
    }

    #[cold]
    fn error_here(&mut self, width: usize, message: impl Into<String>) {
        self.error_at(self.at, width, message);
    }

    #[cold]
    fn error_at(&mut self, at: usize, width: usize, message: impl Into<String>) {
        self.errors.malformed(Span::new(at as u32, (at + width) as u32), message);
    }

    /// Reports all that has been read of the token.
    #[cold]
    fn error_in_token(&mut self, message: &str) {
        self.errors.malformed(Span::new(self.start, self.at as u32), message);
    }
}

/// Zero, or not ASCII.
#[inline(always)]
fn is_unusual(byte: u8) -> bool {
    byte as i8 <= 0
}

/// Whether `text` starts with a well-formed string literal.
pub(crate) fn is_string_literal(text: &str) -> bool {
    let mut scanner = Scanner::new(text.as_bytes(), 0, &Options::default());
    scanner.next();
    scanner.token == TokenKind::String && !scanner.malformed
}
