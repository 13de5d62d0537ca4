//! The syntax that go.mod and go.work share: lines of words, and blocks of such lines.
//!
//! See <https://go.dev/ref/mod#go-mod-file-lexical>.

use memchr::memchr;

use crate::source::string_value;

/// A line, or one line of a block together with the block's verb.
pub(super) struct Directive<'a, 'w> {
    pub verb: &'a str,
    pub arguments: &'w [&'a str],
    /// The words before the parenthesis of the enclosing block.
    pub block: Option<&'w [&'a str]>,
    pub offset: usize,
}

/// A byte offset and a message.
pub(super) type SyntaxError = (usize, String);

/// Calls `visit` for each directive, up to the first syntax error.
pub(super) fn parse<'a>(text: &'a str, mut visit: impl FnMut(Directive<'a, '_>)) -> Result<(), SyntaxError> {
    let mut words = Vec::new();
    let mut block: Option<(usize, Vec<&str>)> = None;
    let mut next = 0;
    for line in text.split_inclusive('\n') {
        let offset = next + line.len() - line.trim_ascii_start().len();
        split(line, &mut words).map_err(|(column, message)| (next + column, message))?;
        next += line.len();
        match (&block, &words[..]) {
            (_, []) => {}
            (Some(_), [")"]) => block = None,
            (Some(_), [")", ..]) => return Err((offset, "syntax error (expected newline after closing paren)".into())),
            (Some((_, head)), arguments) => visit(Directive { verb: head[0], arguments, block: Some(head), offset }),
            (None, [head @ .., "("]) if !head.is_empty() => block = Some((offset, head.to_vec())),
            (None, [_, .., "(", ")"]) => {}
            (None, [verb, arguments @ ..]) => visit(Directive { verb, arguments, block: None, offset }),
        }
    }
    block.map_or(Ok(()), |(offset, _)| Err((offset, "syntax error (unterminated block)".into())))
}

/// Replaces the contents of `words` with those of `line`.
fn split<'a>(line: &'a str, words: &mut Vec<&'a str>) -> Result<(), SyntaxError> {
    words.clear();
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        let fail = |message: &str| Err((line.len() - rest.len(), message.into()));
        let length = match rest.as_bytes() {
            [] | [b'\n', ..] | [b'/', b'/', ..] => return Ok(()),
            [b'/', b'*', ..] => return fail("mod files must use // comments (not /* */ comments)"),
            [first, ..] if is_punctuation(*first) => 1,
            text @ [b'"' | b'`', ..] => match string_length(text) {
                Some(length) => length,
                None => return fail("unexpected newline in string"),
            },
            _ => word_length(rest),
        };
        if length == 0 {
            return fail(&format!("unexpected input character {:?}", rest.chars().next().unwrap_or_default()));
        }
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
}

fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',')
}

fn word_length(text: &str) -> usize {
    let ends_word = |&(index, c): &(usize, char)| match c {
        '/' => matches!(text.as_bytes().get(index + 1), Some(b'/' | b'*')),
        '!'..='~' => is_punctuation(c as u8),
        _ => c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}'),
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(index, _)| index)
}

fn string_length(text: &[u8]) -> Option<usize> {
    if text[0] == b'`' {
        return Some(memchr(b'`', &text[1..])? + 2);
    }
    let mut end = 1;
    while *text.get(end)? != b'"' {
        end += if text[end] == b'\\' { 2 } else { 1 };
    }
    Some(end + 1)
}

/// The value of a word that may stand in double quotes.
pub(super) fn string(word: &str) -> Result<String, String> {
    if word.starts_with('"') {
        Ok(String::from_utf8_lossy(&string_value(word.as_bytes()).ok_or("invalid quoted string: invalid syntax")?)
            .into())
    } else if word.bytes().any(|byte| matches!(byte, b'"' | b'\'' | b'`')) {
        Err("invalid quoted string: unquoted string cannot contain quote".into())
    } else {
        Ok(word.into())
    }
}
