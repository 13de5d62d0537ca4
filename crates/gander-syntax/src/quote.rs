//! From string and rune literals to their values, and back.

use std::borrow::Cow;
use std::fmt::Write;

use crate::unicode::is_printable;

/// The escapes of one letter, and the bytes that they stand for.
const NAMED_ESCAPES: [(u8, u8); 7] =
    [(b'a', 0x07), (b'b', 0x08), (b'f', 0x0c), (b'n', b'\n'), (b'r', b'\r'), (b't', b'\t'), (b'v', 0x0b)];

/// The value of a well-formed string literal, given with its quotes.
///
/// Spec: <https://go.dev/ref/spec#String_literals>
pub fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    let [delimiter, content @ .., _] = text else { return Cow::Borrowed(&[]) };
    match delimiter {
        b'`' if content.contains(&b'\r') => content.iter().copied().filter(|&byte| byte != b'\r').collect(),
        b'"' if content.contains(&b'\\') => Cow::Owned(unescape(content)),
        _ => Cow::Borrowed(content),
    }
}

/// The value of a well-formed rune literal, given with its quotes.
///
/// Spec: <https://go.dev/ref/spec#Rune_literals>
pub fn unquote_rune(text: &[u8]) -> u32 {
    match text {
        [_, b'\\', escape @ ..] => match read_escape(escape).0 {
            Escape::Byte(byte) => byte.into(),
            Escape::Char(c) => c.into(),
        },
        [_, byte, _] => (*byte).into(),
        _ => String::from_utf8_lossy(text).chars().nth(1).unwrap_or(char::REPLACEMENT_CHARACTER).into(),
    }
}

/// A string literal for `bytes`, as `strconv.Quote` writes it.
pub fn quote(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() + 2);
    text.push('"');
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            push_escaped(&mut text, c, '"');
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text.push('"');
    text
}

/// A rune literal for `c`, as `strconv.QuoteRune` writes it.
pub(crate) fn quote_rune(c: char) -> String {
    let mut text = String::from('\'');
    push_escaped(&mut text, c, '\'');
    text + "'"
}

fn push_escaped(text: &mut String, c: char, delimiter: char) {
    /// Escaping a newer character is harmless, so one version of Unicode serves all releases.
    const RELEASE: u32 = 26;
    let code = u32::from(c);
    let _ = if c == delimiter || c == '\\' {
        write!(text, "\\{c}")
    } else if is_printable(c, RELEASE) {
        text.write_char(c)
    } else if let Some(&(letter, _)) = NAMED_ESCAPES.iter().find(|&&(_, byte)| code == byte.into()) {
        write!(text, "\\{}", char::from(letter))
    } else if c.is_ascii() {
        write!(text, "\\x{code:02x}")
    } else if code <= 0xffff {
        write!(text, "\\u{code:04x}")
    } else {
        write!(text, "\\U{code:08x}")
    };
}

fn unescape(mut rest: &[u8]) -> Vec<u8> {
    let mut value = Vec::with_capacity(rest.len());
    while let Some(backslash) = rest.iter().position(|&byte| byte == b'\\') {
        if backslash > 0 {
            value.extend_from_slice(&rest[..backslash]);
        }
        let (escape, after) = read_escape(&rest[backslash + 1..]);
        match escape {
            Escape::Byte(byte) => value.push(byte),
            Escape::Char(c) => value.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        rest = after;
    }
    value.extend_from_slice(rest);
    value
}

enum Escape {
    Byte(u8),
    Char(char),
}

/// Reads what follows a backslash, and returns the remaining text too.
#[inline(always)]
fn read_escape(text: &[u8]) -> (Escape, &[u8]) {
    let byte = |(value, rest)| (Escape::Byte(value as u8), rest);
    let code_point = |(value, rest)| (Escape::Char(char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER)), rest);
    match text {
        [] => (Escape::Byte(b'\\'), text),
        [b'0'..=b'7', ..] => byte(read_digits(text, 3, 8)),
        [b'x', rest @ ..] => byte(read_digits(rest, 2, 16)),
        [b'u', rest @ ..] => code_point(read_digits(rest, 4, 16)),
        [b'U', rest @ ..] => code_point(read_digits(rest, 8, 16)),
        [first, rest @ ..] => {
            let named = NAMED_ESCAPES.iter().find(|(letter, _)| letter == first);
            (Escape::Byte(named.map_or(*first, |&(_, byte)| byte)), rest)
        }
    }
}

#[inline(always)]
fn read_digits(text: &[u8], count: usize, radix: u32) -> (u32, &[u8]) {
    let (digits, rest) = text.split_at(count.min(text.len()));
    (digits.iter().fold(0, |value, &digit| value * radix + char::from(digit).to_digit(radix).unwrap_or(0)), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_have_the_values_of_their_escapes() {
        assert_eq!(*unquote(br#""a\tb\"\\\101\xff\u00e9\U0001F600""#), *b"a\tb\"\\A\xff\xc3\xa9\xf0\x9f\x98\x80");
        assert_eq!(*unquote(b"`a\\n\r\n`"), *b"a\\n\n");
    }

    #[test]
    fn runes_have_the_values_of_their_escapes() {
        for (text, value) in [("'a'", 97), ("'é'", 0xe9), (r"'\''", 39), (r"'\377'", 255), (r"'\u12e4'", 0x12e4)] {
            assert_eq!(unquote_rune(text.as_bytes()), value, "{text}");
        }
    }

    #[test]
    fn quoting_escapes_what_cannot_be_seen() {
        assert_eq!(quote("é\"'\n\x7f\u{a0}\u{e0001}".as_bytes()), r#""é\"'\n\x7f\u00a0\U000e0001""#);
        let all: Vec<u8> = (0..=255).collect();
        assert_eq!(*unquote(quote(&all).as_bytes()), *all);
    }
}
