//! Bytes to tokens, one at a time, as the parser asks for them.
//!
//! The current token lives in the scanner's fields, and nothing is allocated for it. Names, blanks, strings and
//! comments are measured sixteen bytes at a time.
//!
//! There is no separate pass over the encoding. NUL, invalid UTF-8 and stray byte order marks are reported where they
//! are met and then count as absent, as in the compiler. Reading past the end gives zero bytes, so one test on a byte
//! finds all the unusual cases: the end, NUL and anything beyond ASCII.

mod chunk;
mod comment;
mod name;
mod number;
mod skip;
mod string;

use std::collections::VecDeque;
use std::rc::Rc;

use self::chunk::{Chunk, find};
use self::name::NameCache;
use crate::directive::Directives;
use crate::error::Errors;
use crate::{BinaryOp, LineDirective, Options, Span, Symbol, TokenKind, unicode};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// For each byte, the token that it is by itself, `Name` if it starts one, or else `Eof`.
const SIMPLE_TOKENS: [TokenKind; 256] = {
    let mut table = [TokenKind::Eof; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => TokenKind::Name,
            b'(' => TokenKind::LeftParen,
            b'[' => TokenKind::LeftBracket,
            b'{' => TokenKind::LeftBrace,
            b')' => TokenKind::RightParen,
            b']' => TokenKind::RightBracket,
            b'}' => TokenKind::RightBrace,
            b',' => TokenKind::Comma,
            b';' => TokenKind::Semicolon,
            b'~' => TokenKind::Tilde,
            _ => TokenKind::Eof,
        };
        byte += 1;
    }
    table
};

pub(crate) struct Scanner<'a> {
    pub source: &'a [u8],
    /// The next byte to read.
    at: usize,
    pub token: TokenKind,
    pub start: u32,
    /// Where the token before this one ended.
    pub previous_end: u32,
    /// Of a `Name`.
    pub name: Symbol,
    /// Of an `Operator`, `Star`, `AssignOp` or `IncDec`.
    pub op: BinaryOp,
    /// Of a literal.
    pub malformed: bool,
    names: Rc<NameCache>,
    pub options: Options,
    pub errors: Errors,
    pub directives: Directives,
    pub line_directives: Vec<LineDirective>,
    /// Collects comments, if present.
    pub comments: Option<VecDeque<Span>>,
}

impl<'a> Scanner<'a> {
    /// There is no token until the first call of [`Scanner::next`].
    pub fn new(source: &'a [u8], start: u32, options: &Options) -> Scanner<'a> {
        Scanner {
            source,
            at: start as usize,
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
            comments: None,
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
        self.at = self.source.len();
        self.token = TokenKind::Eof;
    }

    /// Moves to the next token.
    pub fn next(&mut self) {
        let mut at = self.at;
        self.previous_end = at as u32;
        loop {
            // Whether there is one space is hard to predict, so this does not branch on it.
            at += usize::from(self.byte(at) == b' ');
            let byte = self.byte(at);
            self.start = at as u32;
            match SIMPLE_TOKENS[usize::from(byte)] {
                TokenKind::Name => return self.name(at),
                TokenKind::Eof => {}
                token => return self.finish(token, at + 1),
            }
            if byte == b'\n' {
                at = self.after_white_space(at + 1);
                if self.token.can_end_statement() {
                    return self.finish(TokenKind::Semicolon, at);
                }
            } else if byte == b'.' && SIMPLE_TOKENS[usize::from(self.byte(at + 1))] == TokenKind::Name {
                return self.finish(TokenKind::Dot, at + 1);
            } else {
                self.at = at + 1;
                match self.other_token(byte) {
                    Some(token) => return self.token = token,
                    None => at = self.at,
                }
            }
        }
    }

    #[inline(always)]
    fn finish(&mut self, token: TokenKind, end: usize) {
        self.token = token;
        self.at = end;
    }

    #[inline(always)]
    fn after_white_space(&self, at: usize) -> usize {
        find(self.source, at, |chunk| !chunk.any_of(*b" \t\n\r"))
    }

    /// Scans what starts with `byte`, which has been read. Blanks, comments and stray characters give no token.
    #[inline(never)]
    fn other_token(&mut self, byte: u8) -> Option<TokenKind> {
        use BinaryOp::*;
        Some(match byte {
            b' ' | b'\t' | b'\r' => {
                self.at = find(self.source, self.at, |chunk| !chunk.any_of(*b" \t\r"));
                return None;
            }
            b'0'..=b'9' => self.number(byte),
            b'"' => self.interpreted_string(),
            b'`' => self.raw_string(),
            b'\'' => self.rune(),
            b'.' => self.after_dot(),
            b':' if self.eat(b'=') => TokenKind::Define,
            b':' => TokenKind::Colon,
            b'=' if self.eat(b'=') => self.operator(Eq, TokenKind::Operator),
            b'=' => TokenKind::Assign,
            b'!' if self.eat(b'=') => self.operator(Ne, TokenKind::Operator),
            b'!' => TokenKind::Not,
            b'+' if self.eat(b'+') => self.operator(Add, TokenKind::IncDec),
            b'+' => self.arithmetic(Add),
            b'-' if self.eat(b'-') => self.operator(Sub, TokenKind::IncDec),
            b'-' => self.arithmetic(Sub),
            b'*' if self.eat(b'=') => self.operator(Mul, TokenKind::AssignOp),
            b'*' => self.operator(Mul, TokenKind::Star),
            b'/' if self.eat(b'/') => return self.line_comment(),
            b'/' if self.eat(b'*') => return self.general_comment(),
            b'/' => self.arithmetic(Div),
            b'%' => self.arithmetic(Rem),
            b'^' => self.arithmetic(Xor),
            b'&' if self.eat(b'&') => self.operator(AndAnd, TokenKind::Operator),
            b'&' if self.eat(b'^') => self.arithmetic(AndNot),
            b'&' => self.arithmetic(And),
            b'|' if self.eat(b'|') => self.operator(OrOr, TokenKind::Operator),
            b'|' => self.arithmetic(Or),
            b'<' if self.eat(b'=') => self.operator(Le, TokenKind::Operator),
            b'<' if self.eat(b'<') => self.arithmetic(Shl),
            b'<' if self.eat(b'-') => TokenKind::Arrow,
            b'<' => self.operator(Lt, TokenKind::Operator),
            b'>' if self.eat(b'=') => self.operator(Ge, TokenKind::Operator),
            b'>' if self.eat(b'>') => self.arithmetic(Shr),
            b'>' => self.operator(Gt, TokenKind::Operator),
            _ => return self.unusual_token(),
        })
    }

    #[inline(always)]
    fn operator(&mut self, op: BinaryOp, token: TokenKind) -> TokenKind {
        self.op = op;
        token
    }

    /// An operator that has an assigning form.
    #[inline(always)]
    fn arithmetic(&mut self, op: BinaryOp) -> TokenKind {
        self.op = op;
        if self.eat(b'=') { TokenKind::AssignOp } else { TokenKind::Operator }
    }

    fn after_dot(&mut self) -> TokenKind {
        if self.peek().is_ascii_digit() {
            self.number(b'.')
        } else if self.source[self.at..].starts_with(b"..") {
            self.at += 2;
            TokenKind::Ellipsis
        } else {
            TokenKind::Dot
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
            self.error_here(width, message);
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
