//! The Go version that a `//go:build` line implies.
//!
//! The rule is the one documented for `go/build/constraint.GoVersion`. It looks only at the shape of the expression:
//! a conjunction needs the highest version among its terms, and a disjunction the lowest.

use crate::unicode::{is_digit, is_letter};

/// A minor version, or `None` if any will do, which orders below all others.
type Minimum = Option<u32>;

/// Go takes a longer expression as malformed.
const MAX_OPERANDS: u32 = 1000;

/// Returns nothing if the expression is malformed.
pub(crate) fn implied_version(expression: &str, release: u32) -> Option<Minimum> {
    let mut reader = Reader { rest: expression.trim(), operands: 0, release };
    let minimum = reader.disjunction(false)?;
    reader.rest.is_empty().then_some(minimum)
}

struct Reader<'a> {
    rest: &'a str,
    operands: u32,
    release: u32,
}

impl Reader<'_> {
    fn disjunction(&mut self, negated: bool) -> Option<Minimum> {
        let mut minimum = self.conjunction(negated)?;
        while self.eat("||") {
            let other = self.conjunction(negated)?;
            minimum = if negated { minimum.max(other) } else { minimum.min(other) };
        }
        Some(minimum)
    }

    fn conjunction(&mut self, negated: bool) -> Option<Minimum> {
        let mut minimum = self.operand(negated)?;
        while self.eat("&&") {
            let other = self.operand(negated)?;
            minimum = if negated { minimum.min(other) } else { minimum.max(other) };
        }
        Some(minimum)
    }

    fn operand(&mut self, negated: bool) -> Option<Minimum> {
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return None;
        }
        let negated = negated != self.eat("!");
        if self.eat("(") {
            let minimum = self.disjunction(negated)?;
            return self.eat(")").then_some(minimum);
        }
        let in_tag = |c| is_letter(c, self.release) || is_digit(c, self.release) || c == '_' || c == '.';
        let (tag, rest) = self.rest.split_at(self.rest.find(|c| !in_tag(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        match tag {
            "" => None,
            _ if negated => Some(None),
            "go1" => Some(Some(0)),
            _ => Some(tag.split_once("go1.").and_then(|(_, minor)| minor.parse().ok())),
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }
}
