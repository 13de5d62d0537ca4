//! Integer, floating-point and imaginary literals. Spec: <https://go.dev/ref/spec#Integer_literals>
//!
//! A literal takes all that looks like part of a number, and gets one error at most.

use super::Scanner;
use crate::TokenKind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefix {
    None,
    /// A leading zero, which makes an integer octal but leaves other numbers decimal.
    Zero,
    Binary,
    Octal,
    Hexadecimal,
}

impl Prefix {
    fn radix(self) -> u32 {
        match self {
            Prefix::Binary => 2,
            Prefix::Zero | Prefix::Octal => 8,
            Prefix::None => 10,
            Prefix::Hexadecimal => 16,
        }
    }

    fn is_digit(self, byte: u8) -> bool {
        if self == Prefix::Hexadecimal { byte.is_ascii_hexdigit() } else { byte.is_ascii_digit() }
    }
}

pub(super) fn radix_name(radix: u32) -> &'static str {
    match radix {
        2 => "binary",
        8 => "octal",
        16 => "hexadecimal",
        _ => "decimal",
    }
}

impl Scanner<'_> {
    /// `first` has been read: a digit, or a dot with a digit after it.
    #[inline(never)]
    pub(super) fn number(&mut self, first: u8) -> TokenKind {
        self.malformed = false;
        let prefix = if first == b'0' { self.prefix() } else { Prefix::None };
        let has_fraction = self.mantissa(first, prefix);
        let has_exponent = self.exponent(prefix);
        if prefix == Prefix::Hexadecimal && has_fraction && !has_exponent {
            self.reject_literal(self.at, 0, "hexadecimal mantissa requires a 'p' exponent");
        }
        let kind = if self.eat(b'i') {
            TokenKind::Imaginary
        } else if has_fraction || has_exponent {
            TokenKind::Float
        } else {
            self.check_digits(prefix.radix());
            TokenKind::Int
        };
        self.check_separators(prefix);
        kind
    }

    fn prefix(&mut self) -> Prefix {
        let prefix = match self.peek() {
            b'b' | b'B' => Prefix::Binary,
            b'o' | b'O' => Prefix::Octal,
            b'x' | b'X' => Prefix::Hexadecimal,
            _ => return Prefix::Zero,
        };
        self.at += 1;
        prefix
    }

    /// Returns whether it has a radix point.
    fn mantissa(&mut self, first: u8, prefix: Prefix) -> bool {
        let name = radix_name(prefix.radix());
        let mut has_digits = self.digits(prefix) || matches!(prefix, Prefix::None | Prefix::Zero);
        if first == b'.' {
            return true;
        }
        let has_point = self.peek() == b'.';
        if has_point {
            if matches!(prefix, Prefix::Binary | Prefix::Octal) {
                self.reject_literal(self.at, 1, format!("invalid radix point in {name} literal"));
            }
            self.at += 1;
            has_digits |= self.digits(prefix);
        }
        if !has_digits {
            self.reject_literal(self.at, 0, format!("{name} literal has no digits"));
        }
        has_point
    }

    /// Returns whether there is one.
    fn exponent(&mut self, prefix: Prefix) -> bool {
        let letter = char::from(self.peek());
        let (radix, fits) = match letter {
            'e' | 'E' => (10, matches!(prefix, Prefix::None | Prefix::Zero)),
            'p' | 'P' => (16, prefix == Prefix::Hexadecimal),
            _ => return false,
        };
        if !fits {
            self.reject_literal(self.at, 1, format!("'{letter}' exponent requires {} mantissa", radix_name(radix)));
        }
        self.at += 1;
        self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
        if !self.digits(Prefix::None) {
            self.reject_literal(self.at, 0, "exponent has no digits");
        }
        true
    }

    /// Reads digits and separators, and returns whether there was a digit.
    fn digits(&mut self, prefix: Prefix) -> bool {
        let mut found = false;
        loop {
            match self.peek() {
                b'_' => {}
                byte if prefix.is_digit(byte) => found = true,
                _ => return found,
            }
            self.at += 1;
        }
    }

    fn check_digits(&mut self, radix: u32) {
        let digit = |at: usize| char::from(self.source[at]);
        if let Some(at) = (self.start as usize..self.at).find(|&at| digit(at).to_digit(10) >= Some(radix)) {
            self.reject_literal(at, 1, format!("invalid digit '{}' in {} literal", digit(at), radix_name(radix)));
        }
    }

    /// An underscore stands between two digits, or between a prefix and a digit.
    fn check_separators(&mut self, prefix: Prefix) {
        let start = self.start as usize;
        let text = &self.source[start..self.at];
        let has_letter = !matches!(prefix, Prefix::None | Prefix::Zero);
        let follows_digit = |i: usize| i == 2 && has_letter || prefix.is_digit(text[i - 1]);
        // Of two underscores in a row, the second is at fault.
        let leads_on = |i: usize| text.get(i + 1).is_some_and(|&next| next == b'_' || prefix.is_digit(next));
        if let Some(i) = (1..text.len()).find(|&i| text[i] == b'_' && !(follows_digit(i) && leads_on(i))) {
            self.reject_literal(start + i, 1, "'_' must separate successive digits");
        }
    }

    /// Reports a fault in a literal, unless it has one already.
    #[cold]
    pub(super) fn reject_literal(&mut self, at: usize, width: usize, message: impl Into<String>) {
        if !std::mem::replace(&mut self.malformed, true) {
            self.error_at(at, width, message);
        }
    }
}
