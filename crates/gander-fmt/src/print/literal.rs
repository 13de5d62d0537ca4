//! Literals. Numbers get lower-case prefixes and exponents; their digits stay as they are.

use gander_syntax::Span;
use gander_syntax::ast::LiteralKind;

use super::Printer;
use crate::output::Role;

impl Printer<'_> {
    /// Whether a literal is sure to stay as it is, and to be one line.
    #[inline(always)]
    pub(super) fn is_plain_literal(&self, kind: LiteralKind, span: Span) -> bool {
        let text = &self.document.source.as_bytes()[span.range()];
        match kind {
            LiteralKind::String | LiteralKind::Rune => !matches!(text, [b'`', ..]) && !self.document.has_form_feeds,
            // Not `0X1F` or `0755`.
            LiteralKind::Int => !matches!(text, [b'0', ..=b'_', ..]),
            LiteralKind::Float | LiteralKind::Imaginary => false,
        }
    }

    #[inline(never)]
    pub(super) fn literal(&mut self, kind: LiteralKind, span: Span) {
        let text = &self.document.source[span.range()];
        match kind {
            LiteralKind::String | LiteralKind::Rune => self.out.string(text),
            LiteralKind::Int if self.document.prefixes_octals && !text[1..].starts_with(char::is_alphabetic) => {
                self.out.token(&format!("0o{}", &text[1..]), Role::Final);
            }
            // gofmt measures a number as it was written.
            _ if self.out.in_trial() => self.out.token(text, Role::Final),
            _ => self.out.token(&normalized(text), Role::Final),
        }
    }
}

fn normalized(number: &str) -> String {
    let lower = number.to_ascii_lowercase();
    match lower.as_bytes() {
        [b'0', b'x', ..] => format!("0x{}", number[2..].replace('P', "p")),
        // `017i` is decimal, but does not look it.
        [b'0', b'0'..=b'9' | b'_', .., b'i'] if !lower.contains(['.', 'e']) => {
            let digits = lower.trim_start_matches(['0', '_']);
            if digits == "i" { "0i" } else { digits }.into()
        }
        _ => lower,
    }
}
