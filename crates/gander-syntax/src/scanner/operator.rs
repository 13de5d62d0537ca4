//! Operators and punctuation. Spec: <https://go.dev/ref/spec#Operators_and_punctuation>

use super::Scanner;
use crate::BinaryOp::{self, *};
use crate::TokenKind::{self, *};

/// The tokens of one byte that start no longer token, and `Eof` for other bytes.
pub(super) const SINGLES: [TokenKind; 256] = table!(|byte| match byte {
    b'(' => LeftParen,
    b'[' => LeftBracket,
    b'{' => LeftBrace,
    b')' => RightParen,
    b']' => RightBracket,
    b'}' => RightBrace,
    b',' => Comma,
    b';' => Semicolon,
    b'~' => Tilde,
    _ => Eof,
});

/// What an operator is by itself, and with `=` after it. The `BinaryOp` means nothing for `:`, `:=`, `=` and `!`.
type Forms = [(TokenKind, BinaryOp); 2];

const fn arithmetic(op: BinaryOp) -> Forms {
    [(Operator, op), (AssignOp, op)]
}

pub(super) const FORMS: [Option<Forms>; 256] = table!(|byte| match byte {
    b':' => Some([(Colon, Eq), (Define, Eq)]),
    b'=' => Some([(Assign, Eq), (Operator, Eq)]),
    b'!' => Some([(Not, Ne), (Operator, Ne)]),
    b'<' => Some([(Operator, Lt), (Operator, Le)]),
    b'>' => Some([(Operator, Gt), (Operator, Ge)]),
    b'*' => Some([(Star, Mul), (AssignOp, Mul)]),
    b'+' => Some(arithmetic(Add)),
    b'-' => Some(arithmetic(Sub)),
    b'/' => Some(arithmetic(Div)),
    b'%' => Some(arithmetic(Rem)),
    b'^' => Some(arithmetic(Xor)),
    b'&' => Some(arithmetic(And)),
    b'|' => Some(arithmetic(Or)),
    _ => None,
});

/// Whether an operator followed by `byte` might be something that [`FORMS`] does not have.
#[inline(always)]
pub(super) fn may_extend_operator(byte: u8) -> bool {
    const TABLE: [bool; 256] =
        table!(|byte| matches!(byte, b'+' | b'-' | b'&' | b'^' | b'|' | b'<' | b'>' | b'/' | b'*' | 0 | 0x80..));
    TABLE[usize::from(byte)]
}

impl Scanner<'_> {
    /// Scans the rest of an operator whose first byte has `forms`.
    #[inline(always)]
    pub(super) fn operator(&mut self, first: u8, forms: Forms) -> TokenKind {
        let token;
        (token, self.op) = match first {
            b'+' if self.eat(b'+') => (IncDec, Add),
            b'-' if self.eat(b'-') => (IncDec, Sub),
            b'&' if self.eat(b'&') => (Operator, AndAnd),
            b'|' if self.eat(b'|') => (Operator, OrOr),
            b'<' if self.eat(b'-') => (Arrow, Lt),
            b'&' if self.eat(b'^') => self.choose(arithmetic(AndNot)),
            b'<' if self.eat(b'<') => self.choose(arithmetic(Shl)),
            b'>' if self.eat(b'>') => self.choose(arithmetic(Shr)),
            _ => self.choose(forms),
        };
        token
    }

    #[inline(always)]
    fn choose(&mut self, forms: Forms) -> (TokenKind, BinaryOp) {
        forms[usize::from(self.eat(b'='))]
    }

    pub(super) fn after_dot(&mut self) -> TokenKind {
        if self.peek().is_ascii_digit() {
            self.number(b'.')
        } else if self.source[self.at..].starts_with(b"..") {
            self.at += 2;
            Ellipsis
        } else {
            Dot
        }
    }
}
