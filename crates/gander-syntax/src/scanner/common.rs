//! The quick way through the commonest tokens.
//!
//! With a window of bytes in hand there are no bounds to check, and with no loops or calls there is no stack frame.
//! Anything else, and anything near the end of the file, goes to [`Scanner::any_token`].

use super::chunk::{Chunk, WIDTH};
use super::operator::{FORMS, SINGLES, may_extend_operator};
use super::{Scanner, is_unusual};
use crate::TokenKind;

/// A token of up to a chunk, and two more bytes to look ahead at.
pub(super) type Window = [u8; WIDTH + 2];

/// What the first byte of a token says about it.
#[derive(Clone, Copy)]
pub(super) enum Class {
    Other = 0,
    Letter = 1,
    /// A bracket, a comma, a semicolon or a tilde, which no longer token starts with.
    Single = 2,
    LineFeed = 4,
    Operator = 8,
    Dot = 16,
    Digit = 32,
}

impl Class {
    /// Comparisons would be merged into a jump table, whose one jump is predicted much worse than a few branches.
    #[inline(always)]
    fn is(self, other: Class) -> bool {
        self as u8 & other as u8 != 0
    }
}

pub(super) const CLASSES: [Class; 256] = table!(|byte| match byte {
    b'a'..=b'z' | b'A'..=b'Z' | b'_' => Class::Letter,
    b'.' => Class::Dot,
    b'\n' => Class::LineFeed,
    b'0'..=b'9' => Class::Digit,
    _ if !matches!(SINGLES[byte as usize], TokenKind::Eof) => Class::Single,
    _ if FORMS[byte as usize].is_some() => Class::Operator,
    _ => Class::Other,
});

/// What follows the token and at most one space.
#[derive(Clone, Copy)]
pub(super) struct Ahead {
    pub start: u32,
    pub class: Class,
}

impl Ahead {
    /// `first` and `second` are the bytes from `at`.
    #[inline(always)]
    pub fn new(at: usize, first: u8, second: u8) -> Ahead {
        // Whether there is a space is hard to predict, so this does not branch on it.
        let is_space = first == b' ';
        let byte = std::hint::select_unpredictable(is_space, second, first);
        Ahead { start: at as u32 + u32::from(is_space), class: CLASSES[usize::from(byte)] }
    }
}

impl Scanner<'_> {
    /// Moves to the next token.
    #[inline(never)]
    pub fn next(&mut self) {
        self.previous_end = self.at as u32;
        let Ahead { start, class } = self.ahead;
        self.start = start;
        let start = start as usize;
        let Some(window) = self.source.get(start..start + size_of::<Window>()).and_then(<[u8]>::first_chunk) else {
            return self.any_token();
        };
        if class.is(Class::Letter) {
            self.common_word(window)
        } else if class.is(Class::Single) {
            self.common_single(window)
        } else if class.is(Class::LineFeed) {
            self.common_line_end(window)
        } else if class.is(Class::Operator) {
            self.common_operator(window)
        } else if class.is(Class::Dot) && CLASSES[usize::from(window[1])].is(Class::Letter) {
            self.take(TokenKind::Dot, window, 1)
        } else if class.is(Class::Digit) {
            self.common_integer(window)
        } else {
            self.any_token()
        }
    }

    /// Classifying the next byte now overlaps with the parser's work, and lets the processor notice sooner when it
    /// has guessed the next token wrong.
    #[inline(always)]
    fn pass(&mut self, window: &Window, len: usize) {
        self.at = self.start as usize + len;
        self.ahead = Ahead::new(self.at, window[len], window[len + 1]);
    }

    #[inline(always)]
    fn take(&mut self, token: TokenKind, window: &Window, len: usize) {
        self.token = token;
        self.pass(window, len);
    }

    #[inline(always)]
    fn common_word(&mut self, window: &Window) {
        let len = Chunk::starting(window).name_bytes().run();
        if len >= WIDTH || is_unusual(window[len]) {
            return self.any_token();
        }
        self.pass(window, len);
        self.short_word(window, len);
    }

    #[inline(always)]
    fn common_single(&mut self, window: &Window) {
        self.take(SINGLES[usize::from(window[0])], window, 1);
    }

    #[inline(always)]
    fn common_line_end(&mut self, window: &Window) {
        let len = Chunk::starting(window).any_of(*b"\n\t").run();
        self.pass(window, len);
        if self.token.can_end_statement() { self.token = TokenKind::Semicolon } else { self.after_line_end() }
    }

    /// Goes on to the token after a line end that is no semicolon. Further line feeds take the loop, to bound recursion.
    #[inline(never)]
    fn after_line_end(&mut self) {
        if self.ahead.class.is(Class::LineFeed) {
            return self.any_token();
        }
        self.at = self.previous_end as usize;
        self.next();
    }

    #[inline(always)]
    fn common_operator(&mut self, window: &Window) {
        let Some(forms) = &FORMS[usize::from(window[0])] else { return self.any_token() };
        if may_extend_operator(window[1]) {
            return self.any_token();
        }
        let has_equals = usize::from(window[1] == b'=');
        let token;
        (token, self.op) = forms[has_equals];
        self.take(token, window, 1 + has_equals);
    }

    /// Decimal or hexadecimal digits and nothing else.
    #[inline(always)]
    fn common_integer(&mut self, window: &Window) {
        let chunk = Chunk::starting(window);
        let len = match window {
            [b'0', b'x', first, ..] if first.is_ascii_hexdigit() => {
                (chunk.hex_digits().bits() | 0b11).trailing_ones() as usize
            }
            [b'0', ..] => 1,
            _ => chunk.digits().run(),
        };
        if !matches!(window[len], b'\t'..=b'-' | b':' | b';' | b']' | b'}') {
            return self.any_token();
        }
        self.malformed = false;
        self.take(TokenKind::Int, window, len);
    }
}
