//! Just enough of Go's lexical grammar to find keywords, strings and comments.
//!
//! It accepts any bytes, and any prefix of a file: a token that reaches the end may be cut short.

use std::borrow::Cow;

use memchr::{memchr, memmem};

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lexeme {
    /// An identifier, a keyword or part of a number.
    Word,
    String,
    Comment,
    Newline,
    /// A comment or literal that lacks its end.
    Unterminated,
    /// A rune literal, or one byte of punctuation.
    Other,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Lexeme,
    pub text: &'a [u8],
    pub start: usize,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn breaks_line(&self) -> bool {
        self.kind == Lexeme::Newline || self.kind == Lexeme::Comment && memchr(b'\n', self.text).is_some()
    }
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    pub offset: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self::at(text, if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 })
    }

    pub fn at(text: &'a [u8], offset: usize) -> Self {
        Self { text, offset }
    }

    #[inline]
    pub fn token(&mut self) -> Token<'a> {
        let blanks = self.text[self.offset..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
        let start = self.offset + blanks;
        let rest = &self.text[start..];
        let closed = |kind, length: Option<usize>| length.map_or((Lexeme::Unterminated, rest.len()), |n| (kind, n));
        let (kind, length) = match rest {
            [] => (Lexeme::End, 0),
            [b'\n', ..] => (Lexeme::Newline, 1),
            [b'/', b'/', ..] => (Lexeme::Comment, memchr(b'\n', rest).unwrap_or(rest.len())),
            [b'/', b'*', body @ ..] => closed(Lexeme::Comment, memmem::find(body, b"*/").map(|end| end + 4)),
            [b'`', body @ ..] => closed(Lexeme::String, memchr(b'`', body).map(|end| end + 2)),
            [b'"', ..] => quoted(rest, Lexeme::String),
            [b'\'', ..] => quoted(rest, Lexeme::Other),
            [first, ..] if is_word_byte(*first) => {
                (Lexeme::Word, rest.iter().take_while(|&&b| is_word_byte(b)).count())
            }
            _ => (Lexeme::Other, 1),
        };
        self.offset = start + length;
        Token { kind, text: &rest[..length], start }
    }

    /// The next token that is neither a comment nor a line break.
    pub fn code(&mut self) -> Token<'a> {
        loop {
            let token = self.token();
            if !matches!(token.kind, Lexeme::Comment | Lexeme::Newline) {
                return token;
            }
        }
    }
}

/// The value of a string literal, unless it has a malformed escape.
pub(crate) fn string_value(literal: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut rest = if literal.starts_with(b"`") { &[] } else { literal };
    while let Some(backslash) = memchr(b'\\', rest) {
        rest = &rest[backslash + 1..];
        let (digits, radix) = match rest.split_off_first()? {
            b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'\\' | b'"' => continue,
            b'0'..=b'3' => (2, 8),
            b'x' => (2, 16),
            b'u' => (4, 16),
            b'U' => (8, 16),
            _ => return None,
        };
        rest.get(..digits).filter(|digits| digits.iter().all(|&digit| char::from(digit).is_digit(radix)))?;
    }
    Some(gander_syntax::unquote(literal))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Measures the literal that `text` opens, which has to end on its line.
fn quoted(text: &[u8], kind: Lexeme) -> (Lexeme, usize) {
    let mut end = 1;
    while let Some(&byte) = text.get(end).filter(|&&byte| byte != b'\n') {
        if byte == text[0] {
            return (kind, end + 1);
        }
        end += if byte == b'\\' { 2 } else { 1 };
    }
    (Lexeme::Unterminated, end.min(text.len()))
}
