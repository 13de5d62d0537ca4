//! String and rune literals. Spec: <https://go.dev/ref/spec#Rune_literals>

use super::Scanner;
use super::number::radix_name;
use crate::quote::quote_rune;
use crate::{TokenKind, unicode};

impl Scanner<'_> {
    #[inline(never)]
    pub(super) fn interpreted_string(&mut self) -> TokenKind {
        self.malformed = false;
        loop {
            match self.advance_to(*b"\"\\\n") {
                b'"' => break self.at += 1,
                // Binary data is one escape after another.
                b'\\' => {
                    while self.byte(self.at) == b'\\' {
                        self.escape(b'"');
                    }
                }
                b'\n' => break self.literal_error("newline in string"),
                _ => break self.unterminated_string(),
            }
        }
        TokenKind::String
    }

    #[inline(never)]
    pub(super) fn raw_string(&mut self) -> TokenKind {
        self.malformed = false;
        match self.advance_to(*b"`") {
            b'`' => self.at += 1,
            _ => self.unterminated_string(),
        }
        TokenKind::String
    }

    #[inline(never)]
    pub(super) fn rune(&mut self) -> TokenKind {
        self.malformed = false;
        let start = self.start as usize;
        for characters in 0.. {
            match self.peek() {
                b'\\' => self.escape(b'\''),
                b'\'' => {
                    match characters {
                        0 => self.reject_literal(self.at, 1, "empty rune literal or unescaped '"),
                        1 => {}
                        _ => self.reject_literal(start, self.at + 1 - start, "more than one character in rune literal"),
                    }
                    self.at += 1;
                    break;
                }
                b'\n' => {
                    self.reject_literal(self.at, 0, "newline in rune literal");
                    break;
                }
                0 => {
                    self.reject_literal(start, self.at - start, "rune literal not terminated");
                    break;
                }
                first => self.at += first.leading_ones().max(1) as usize,
            }
        }
        TokenKind::Rune
    }

    /// Reads a backslash and as much after it as is valid. The end of the file is for the caller to report.
    #[inline(always)]
    fn escape(&mut self, quote: u8) {
        self.at += 1;
        let (count, radix) = match self.peek() {
            b'0'..=b'7' => return self.numeric_escape(3, 8),
            b'x' => (2, 16),
            b'u' => (4, 16),
            b'U' => (8, 16),
            b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'\\' => return self.at += 1,
            byte if byte == quote => return self.at += 1,
            0 => return,
            _ => return self.literal_error("unknown escape"),
        };
        self.at += 1;
        self.numeric_escape(count, radix);
    }

    #[inline(always)]
    fn numeric_escape(&mut self, count: usize, radix: u32) {
        let mut value = 0;
        for _ in 0..count {
            let Some(digit) = char::from(self.peek()).to_digit(radix) else { return self.invalid_escape_digit(radix) };
            value = value * radix + digit;
            self.at += 1;
        }
        if radix == 8 && value > 255 {
            self.literal_error(format!("octal escape value {value} > 255"));
        } else if char::from_u32(value).is_none() {
            let code_point = unicode::describe(value, self.options.release);
            self.literal_error(format!("escape is invalid Unicode code point {code_point}"));
        }
    }

    #[cold]
    fn invalid_escape_digit(&mut self, radix: u32) {
        if let Some(c) = self.peek_char() {
            self.literal_error(format!("invalid character {} in {} escape", quote_rune(c), radix_name(radix)));
        }
    }

    #[cold]
    fn unterminated_string(&mut self) {
        self.malformed = true;
        self.error_in_token("string not terminated");
    }

    #[cold]
    fn literal_error(&mut self, message: impl Into<String>) {
        self.malformed = true;
        self.error_here(0, message);
    }
}
