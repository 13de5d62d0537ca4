//! The conventional form of a struct tag: `key:"value" key:"value"`.

use std::borrow::Cow;
use std::sync::LazyLock;

use gander::{LiteralKind, Value};
use regex_lite::Regex;

pub const BAD_VALUE: &str = "bad syntax for struct tag value";

pub struct Pair<'t> {
    pub key: &'t str,
    /// Absent if it has a bad escape or a line break.
    pub value: Option<Cow<'t, str>>,
    pub follows_space: bool,
}

pub struct Malformed {
    pub reason: &'static str,
    pub follows_space: bool,
}

/// What `reflect.StructTag.Get` returns.
pub fn get<'t>(tag: &'t str, key: &str) -> Cow<'t, str> {
    pairs(tag).flatten().find(|pair| pair.key == key).and_then(|pair| pair.value).unwrap_or_default()
}

/// The pairs, up to the first that is malformed.
pub fn pairs(mut tag: &str) -> impl Iterator<Item = Result<Pair<'_>, Malformed>> {
    std::iter::from_fn(move || {
        let follows_space = tag.starts_with(' ');
        let text = Some(std::mem::take(&mut tag).trim_start_matches(' ')).filter(|text| !text.is_empty())?;
        Some(first_pair(text).map_err(|reason| Malformed { reason, follows_space }).map(|(key, quoted, rest)| {
            tag = rest;
            Pair { key, value: unquote(quoted), follows_space }
        }))
    })
}

/// The key, the value in its quotes, and what follows.
fn first_pair(text: &str) -> Result<(&str, &str, &str), &'static str> {
    let (key, rest) = text.split_at(text.find(|c| matches!(c, '\0'..=' ' | ':' | '"' | '\x7f')).unwrap_or(text.len()));
    if key.is_empty() {
        return Err("bad syntax for struct tag key");
    }
    let rest = rest.strip_prefix(':').filter(|rest| !rest.is_empty()).ok_or("bad syntax for struct tag pair")?;
    let mut is_escaped = false;
    let length = rest.strip_prefix('"').ok_or(BAD_VALUE)?.bytes().position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    let (quoted, rest) = rest.split_at(length.ok_or(BAD_VALUE)? + 2);
    Ok((key, quoted, rest))
}

/// The value of a string in double quotes, as `strconv.Unquote` gives it.
pub fn unquote(quoted: &str) -> Option<Cow<'_, str>> {
    static VALID: LazyLock<Regex> = LazyLock::new(|| {
        let escape = r#"[abfnrtv\\"]|[0-3][0-7]{2}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U00[[:xdigit:]]{6}"#;
        Regex::new(&format!(r"^([^\\\n]|\\({escape}))*$")).expect("the pattern is valid")
    });
    if !quoted.contains(['\\', '\n']) {
        return Some(quoted[1..quoted.len() - 1].into());
    }
    let value = VALID.is_match(quoted).then(|| Value::literal(LiteralKind::String, quoted.as_bytes()))?;
    Some(String::from_utf8_lossy(value.as_bytes()?).into_owned().into())
}
