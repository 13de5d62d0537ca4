//! Build constraints, in both of their syntaxes.
//!
//! See <https://pkg.go.dev/cmd/go#hdr-Build_constraints>.

use std::fmt;

/// The go command refuses a `//go:build` line with more operands.
const MAX_OPERANDS: usize = 1000;
/// Parentheses are read by recursion, on whichever thread reads the file.
const MAX_DEPTH: usize = 200;

/// A condition on build tags. It displays in the syntax of `//go:build`.
#[derive(Debug)]
pub enum Constraint {
    Tag(Box<str>),
    Not(Box<Constraint>),
    All(Vec<Constraint>),
    Any(Vec<Constraint>),
}

impl Constraint {
    /// Reads what follows `//go:build`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text, operands: 0, depth: 0 };
        let constraint = parser.any()?;
        if parser.rest.is_empty() { Ok(constraint) } else { Err(parser.unexpected()) }
    }

    /// Reads what follows `// +build`, where a space means "or" and a comma "and".
    pub fn parse_legacy(text: &str) -> Self {
        let malformed = || Self::Tag("ignore".into());
        let tag = |name: &str| {
            if !name.is_empty() && name.chars().all(is_tag_char) { Self::Tag(name.into()) } else { malformed() }
        };
        let term = |term: &str| match term.strip_prefix('!') {
            Some(name) if name.is_empty() || name.starts_with('!') => malformed(),
            Some(name) => Self::Not(Box::new(tag(name))),
            None => tag(term),
        };
        let options: Vec<_> =
            text.split_whitespace().map(|option| Self::All(option.split(',').map(term).collect())).collect();
        if options.is_empty() { malformed() } else { Self::Any(options) }
    }

    /// Whether it is satisfied by the tags of which `is_set` approves.
    pub fn holds(&self, is_set: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Tag(tag) => is_set(tag),
            Self::Not(inner) => !inner.holds(is_set),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_set)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_set)),
        }
    }

    /// The tags whose being set helps it to hold: `a` and `c` in `a && !(b || !c)`.
    pub fn wanted_tags(&self) -> Vec<&str> {
        self.tags_towards(true)
    }

    fn tags_towards(&self, outcome: bool) -> Vec<&str> {
        match self {
            Self::Tag(tag) => Vec::from_iter(outcome.then_some(&**tag)),
            Self::Not(inner) => inner.tags_towards(!outcome),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(|part| part.tags_towards(outcome)).collect(),
        }
    }

    /// The N of the least go1.N that it implies, by the rule of `go/build/constraint.GoVersion`: a conjunction needs
    /// the highest version among its terms, and a disjunction the lowest. `None` orders below all others.
    pub(crate) fn implied_version(&self, is_negated: bool) -> Option<u32> {
        match self {
            Self::Tag(_) if is_negated => None,
            Self::Tag(tag) if &**tag == "go1" => Some(0),
            Self::Tag(tag) => tag.split_once("go1.")?.1.parse().ok(),
            Self::Not(inner) => inner.implied_version(!is_negated),
            Self::All(parts) | Self::Any(parts) => {
                let versions = parts.iter().map(|part| part.implied_version(is_negated));
                if matches!(self, Self::All(_)) != is_negated { versions.max()? } else { versions.min()? }
            }
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, is_operand: bool) -> fmt::Result {
        let (parts, operator) = match self {
            Self::Tag(tag) => return f.write_str(tag),
            Self::Not(inner) => return f.write_str("!").and_then(|()| inner.write(f, true)),
            Self::All(parts) => (parts, " && "),
            Self::Any(parts) => (parts, " || "),
        };
        if let [only] = &parts[..] {
            return only.write(f, is_operand);
        }
        let (open, close) = if is_operand { ("(", ")") } else { ("", "") };
        for (index, part) in parts.iter().enumerate() {
            f.write_str(if index == 0 { open } else { operator })?;
            part.write(f, true)?;
        }
        f.write_str(close)
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

fn is_tag_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

struct Parser<'a> {
    rest: &'a str,
    operands: usize,
    depth: usize,
}

impl Parser<'_> {
    /// Any = All { "||" All } .
    fn any(&mut self) -> Result<Constraint, String> {
        self.list("||", Self::all, Constraint::Any)
    }

    /// All = Operand { "&&" Operand } .
    fn all(&mut self) -> Result<Constraint, String> {
        self.list("&&", Self::operand, Constraint::All)
    }

    fn list(
        &mut self,
        operator: &str,
        part: fn(&mut Self) -> Result<Constraint, String>,
        combine: fn(Vec<Constraint>) -> Constraint,
    ) -> Result<Constraint, String> {
        let first = part(self)?;
        if !self.eat(operator) {
            return Ok(first);
        }
        let mut parts = vec![first, part(self)?];
        while self.eat(operator) {
            parts.push(part(self)?);
        }
        Ok(combine(parts))
    }

    /// Operand = [ "!" ] ( tag | "(" Any ")" ) .
    fn operand(&mut self) -> Result<Constraint, String> {
        self.operands += 1;
        if self.operands > MAX_OPERANDS || self.depth > MAX_DEPTH {
            return Err("build expression too large".into());
        }
        let is_negated = self.eat("!");
        if self.eat("!") {
            return Err("double negation not allowed".into());
        }
        let operand = if self.eat("(") {
            self.depth += 1;
            let inner = self.any()?;
            self.depth -= 1;
            self.eat(")").then_some(inner).ok_or("missing close paren")?
        } else {
            let length = self.tag_length();
            if length == 0 {
                return Err(self.unexpected());
            }
            let tag = Constraint::Tag(self.rest[..length].into());
            self.rest = &self.rest[length..];
            tag
        };
        Ok(if is_negated { Constraint::Not(Box::new(operand)) } else { operand })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn tag_length(&self) -> usize {
        self.rest.find(|c| !is_tag_char(c)).unwrap_or(self.rest.len())
    }

    fn unexpected(&self) -> String {
        let operator = ["&&", "||", "(", ")", "!"].into_iter().find(|operator| self.rest.starts_with(operator));
        match (self.rest.chars().next(), operator.map_or(self.tag_length(), str::len)) {
            (None, _) => "unexpected end of expression".into(),
            (Some(c), 0) => format!("invalid syntax at {c}"),
            (_, length) => format!("unexpected token {}", &self.rest[..length]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn and_binds_tighter_than_or() {
        let constraint = Constraint::parse("a||b &&\t!(c || go1.21)").unwrap();
        assert_eq!(constraint.to_string(), "a || (b && !(c || go1.21))");
        assert!(constraint.holds(&|tag| tag == "b"));
        assert!(!constraint.holds(&|tag| tag != "a"));
        assert_eq!(Constraint::parse_legacy("a,!b !!c").to_string(), "(a && !b) || ignore");
    }

    #[test]
    fn malformed_lines() {
        let deep = "(".repeat(100_000);
        for (text, message) in [
            ("", "unexpected end of expression"),
            ("linux darwin", "unexpected token darwin"),
            ("linux,amd64", "invalid syntax at ,"),
            ("a & b", "invalid syntax at &"),
            ("!!a", "double negation not allowed"),
            ("(a", "missing close paren"),
            (&deep, "build expression too large"),
        ] {
            assert_eq!(Constraint::parse(text).unwrap_err(), message);
        }
    }
}
