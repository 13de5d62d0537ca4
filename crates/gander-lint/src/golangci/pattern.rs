//! Regular expressions as Go writes them.

use regex_lite::Regex;
use serde::Deserialize;

/// A regular expression in the syntax of Go's regexp package. It matches anywhere in a text.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Regex);

impl Pattern {
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// golangci-lint takes an empty pattern for none.
    pub(super) fn is_empty(&self) -> bool {
        self.0.as_str().is_empty()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(go: String) -> Result<Pattern, String> {
        Regex::new(&translate(&go)).map(Pattern).map_err(|error| format!("invalid regular expression {go:?}: {error}"))
    }
}

/// The two syntaxes differ in what may stand unescaped: Go takes `interface{}` and `[[\]]` as they are.
fn translate(go: &str) -> String {
    let (mut rust, mut rest, mut in_class) = (String::new(), go, false);
    while let Some(first) = rest.chars().next() {
        let second = rest[first.len_utf8()..].chars().next();
        let (text, length) = match (first, second) {
            ('\\', Some('Q')) => {
                let quoted = rest[2..].split("\\E").next().unwrap_or_default();
                (regex_lite::escape(quoted), rest.len().min(quoted.len() + 4))
            }
            ('\\', Some(sign @ ('<' | '>' | '`' | '\'' | '"' | '/' | '_' | ' '))) => (sign.into(), 2),
            ('\\', Some('x')) if rest[2..].starts_with('{') => verbatim(rest, '}'),
            ('\\', Some(other)) => (format!("\\{other}"), 1 + other.len_utf8()),
            ('[', Some(':')) if in_class && rest.contains(":]") => verbatim(rest, ']'),
            ('[' | '&' | '~', _) if in_class => (format!("\\{first}"), 1),
            ('[', _) => {
                in_class = true;
                // A bracket that comes first in a class stands for itself.
                let opening = ["[^]", "[]", "[^", "["].into_iter().find(|it| rest.starts_with(it)).unwrap_or("[");
                (opening.replace(']', "\\]"), opening.len())
            }
            (']', _) if in_class => {
                in_class = false;
                ("]".into(), 1)
            }
            ('{', _) if !in_class && is_repetition(rest) => verbatim(rest, '}'),
            ('{' | '}', _) => (format!("\\{first}"), 1),
            _ => (first.into(), first.len_utf8()),
        };
        rust += &text;
        rest = &rest[length..];
    }
    rust
}

/// The text up to and including `last`, and its length.
fn verbatim(text: &str, last: char) -> (String, usize) {
    let part = text.split_inclusive(last).next().unwrap_or(text);
    (part.into(), part.len())
}

/// Whether the text starts with `{2}`, `{2,}` or `{2,5}`.
fn is_repetition(text: &str) -> bool {
    text[1..].split_once('}').is_some_and(|(inside, _)| {
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        !least.is_empty() && least.chars().chain(most.chars()).all(|digit| digit.is_ascii_digit())
    })
}

#[test]
fn go_syntax_keeps_its_meaning() {
    let cases = [
        ("interface{}", "use interface{} here", "interface"),
        (r"^a{2,3}$", "aa", "a{2,3}"),
        (r"^[[\]]+$", "[]", "a"),
        (r"^[]a]$", "]", "b"),
        (r"^\Qa.b\E+$", "a.bb", "axb"),
        (r"^[[:upper:]]\/\<$", "A/<", "a/<"),
        (r"(?i)^é\x{41}$", "éa", "éb"),
    ];
    for (go, matching, other) in cases {
        let pattern = Pattern::try_from(go.to_owned()).unwrap();
        assert!(pattern.is_match(matching) && !pattern.is_match(other), "{go}");
    }
}
