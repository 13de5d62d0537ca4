//! The `json` key of a struct tag: `name,option,option:value`, where any word may stand in single quotes.
//!
//! Reference: <https://pkg.go.dev/encoding/json/v2#hdr-JSON_Representation_of_Go_structs>

use std::borrow::Cow;

use gander::{Basic, Type};
use rustc_hash::FxHashSet;

use crate::support::tag;
use crate::support::{all_terms, quote, terms};

const OPTIONS: [&str; 7] = ["case", "format", "inline", "omitempty", "omitzero", "string", "unknown"];

/// What is wrong with the tag of a field of this type.
pub fn faults(tag: &str, is_exported: bool, ty: Type) -> Vec<String> {
    let mut reader = Reader { rest: tag, faults: Vec::new() };
    match tag {
        "" | "-" => {}
        _ if !is_exported => {
            reader.fault(format!("unexported struct field cannot have non-ignored `json:{}` tag", quote(tag)))
        }
        _ => {
            reader.name();
            reader.options(ty);
        }
    }
    reader.faults
}

struct Reader<'t> {
    rest: &'t str,
    faults: Vec<String>,
}

/// A name, option or value.
struct Word<'t> {
    spelled: &'t str,
    /// Without quotes and escapes.
    text: Cow<'t, str>,
}

impl<'t> Reader<'t> {
    fn fault(&mut self, message: impl Into<String>) {
        self.faults.push(message.into());
    }

    fn name(&mut self) {
        let tag = self.rest;
        let plain = tag.split(',').next().unwrap_or_default();
        let name =
            if plain.contains(['\\', '\'', '"', '`']) { self.word_or_junk().spelled } else { self.take(plain.len()) };
        if name == "-" {
            let options = &quote(tag)[2..];
            self.fault(format!(
                "should encoding/json ignore this field or name it \"-\"? \
                 Either use `json:\"-\"` to ignore the field or use `json:\"'-'{options}` to specify \"-\" as the name"
            ));
        }
    }

    fn options(&mut self, ty: Type) {
        let (mut seen, mut has_format) = (FxHashSet::default(), false);
        while let Some(separator) = self.rest.bytes().next() {
            if separator != b',' {
                let shown = quote_rune(separator.into());
                self.fault(format!(
                    "malformed `json` tag: invalid character {shown} before next option (expecting ',')"
                ));
            } else if self.take(1) == "," && self.rest.is_empty() {
                self.fault("malformed `json` tag: invalid trailing ',' character");
                break;
            }
            let Word { spelled, text } = self.word_or_junk();
            if has_format {
                self.fault("`format` tag option was not specified last");
            } else if spelled.starts_with('\'') && text.chars().all(is_in_word) {
                self.fault(format!(
                    "unnecessarily quoted appearance of `{spelled}` tag option; specify `{text}` instead"
                ));
            }
            match &*text {
                "case" => self.case(),
                "format" => has_format |= self.value("format", "").is_some(),
                "string" if !can_be_quoted(ty) => self.fault(
                    "invalid appearance of `string` tag option; it is only intended for fields of numeric types or pointers to those",
                ),
                known if OPTIONS.contains(&known) => {}
                other => self.fault(match other.to_lowercase().replace('_', "") {
                    meant if OPTIONS.contains(&&*meant) => format!("invalid appearance of `{other}` tag option; specify `{meant}` instead"),
                    _ => format!("invalid appearance of unknown `{other}` tag option"),
                }),
            }
            if !seen.insert(text) {
                self.fault(format!("duplicate appearance of `{spelled}` tag option"));
            }
        }
        if seen.contains("inline") && seen.contains("unknown") {
            self.fault("field cannot have both `inline` and `unknown` specified");
        }
    }

    fn case(&mut self) {
        let Some(Word { spelled, text }) = self.value("case", "; specify `case:ignore` or `case:strict` instead")
        else {
            return;
        };
        if spelled.starts_with('\'') {
            self.fault(format!(
                "unnecessarily quoted appearance of `case:{spelled}` tag option; specify `case:{text}` instead"
            ));
        }
        if text != "ignore" && text != "strict" {
            self.fault(format!("invalid appearance of unknown `case:{spelled}` tag value"));
        }
    }

    /// Reads the `:value` of an option.
    fn value(&mut self, option: &str, hint: &str) -> Option<Word<'t>> {
        let Some(rest) = self.rest.strip_prefix(':') else {
            self.fault(format!("missing value for `{option}` tag option{hint}"));
            return None;
        };
        self.rest = rest;
        self.word().map_err(|why| self.fault(format!("malformed value for `{option}` tag option: {why}"))).ok()
    }

    /// Reads a word, or failing that all up to the next comma.
    fn word_or_junk(&mut self) -> Word<'t> {
        self.word().unwrap_or_else(|why| {
            self.fault(format!("malformed `json` tag: {why}"));
            let junk = self.take(self.rest.find(',').unwrap_or(self.rest.len()));
            Word { spelled: junk, text: junk.into() }
        })
    }

    fn word(&mut self) -> Result<Word<'t>, String> {
        match self.rest.chars().next().ok_or("unexpected EOF")? {
            '\'' => self.quoted_word(),
            first if first == '_' || first.is_alphabetic() => {
                let spelled = self.take(self.rest.find(|c| !is_in_word(c)).unwrap_or(self.rest.len()));
                Ok(Word { spelled, text: spelled.into() })
            }
            other => Err(format!(
                "invalid character {} at start of option (expecting Unicode letter or single quote)",
                quote_rune(other)
            )),
        }
    }

    /// The escapes are those of a Go string, with the two kinds of quote changing places.
    fn quoted_word(&mut self) -> Result<Word<'t>, String> {
        let mut literal = String::from('"');
        let mut chars = self.rest.char_indices().skip(1);
        while let Some((at, c)) = chars.next() {
            match c {
                '\'' => {
                    let text = tag::unquote(&(literal + "\"")).map(Cow::into_owned);
                    let text = text.ok_or_else(|| format!("invalid single-quoted string: {}", &self.rest[..=at]))?;
                    return Ok(Word { spelled: self.take(at + 1), text: text.into() });
                }
                '\\' => match chars.next() {
                    Some((_, '\'')) => literal.push('\''),
                    escaped => literal.extend([c].into_iter().chain(escaped.map(|(_, c)| c))),
                },
                '"' => literal.push_str("\\\""),
                _ => literal.push(c),
            }
        }
        Err(format!(
            "single-quoted string not terminated: {}...",
            (0..=10).rev().find_map(|end| self.rest.get(..end)).unwrap_or_default()
        ))
    }

    fn take(&mut self, len: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }
}

/// The character as Go's `%q` prints it.
fn quote_rune(c: char) -> String {
    match c {
        '\'' => r"'\''".into(),
        '"' => r#"'"'"#.into(),
        _ => quote(&c.to_string()).replace('"', "'"),
    }
}

fn is_in_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

/// Whether the option `string` has an effect on values of the type.
fn can_be_quoted(ty: Type) -> bool {
    let is_scalar = |ty: Type| {
        ty.basic().is_some_and(|it| !matches!(it, Basic::Complex64 | Basic::Complex128 | Basic::UnsafePointer))
    };
    all_terms(ty, |term: Type| terms(term.pointee().unwrap_or(term)).into_iter().all(is_scalar))
}
