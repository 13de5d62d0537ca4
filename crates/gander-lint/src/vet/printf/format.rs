//! Takes a format string apart, as package fmt would.

use std::borrow::Cow;
use std::ops::Range;

/// One `%` with all that belongs to it, such as `%-*[2]d`. Operands count from the first after the format.
pub struct Directive<'f> {
    /// Its place in the format.
    pub range: Range<usize>,
    pub text: Cow<'f, str>,
    pub flags: &'f [u8],
    /// The operands that give the width and the precision, for a `*`.
    pub stars: [Option<usize>; 2],
    pub verb: char,
    pub operand: usize,
    /// Whether it has an index such as `[2]`.
    pub is_indexed: bool,
}

/// The directives, or what is wrong with the first that is malformed.
pub fn parse(format: &[u8]) -> Result<Vec<Directive<'_>>, String> {
    let mut parser = Parser { format, start: 0, at: 0, operand: 0, is_indexed: false };
    let mut directives = Vec::new();
    while let Some(distance) = format[parser.at..].iter().position(|&byte| byte == b'%') {
        parser.start = parser.at + distance;
        directives.push(parser.directive()?);
    }
    Ok(directives)
}

struct Parser<'f> {
    format: &'f [u8],
    /// Where the current directive starts.
    start: usize,
    at: usize,
    /// The operand that is read next.
    operand: usize,
    is_indexed: bool,
}

impl<'f> Parser<'f> {
    /// Directive = "%" Flags Size [ "." Size ] [ Index ] verb .
    fn directive(&mut self) -> Result<Directive<'f>, String> {
        let first_operand = self.operand;
        (self.at, self.is_indexed) = (self.start + 1, false);
        let flags = self.take_while(|byte| b"#0+- ".contains(&byte));

        let mut has_index = self.index()?;
        let width = self.size();
        has_index &= width.is_none();
        let mut precision = None;
        if self.eat(b'.') {
            has_index |= self.index()?;
            precision = self.size();
            has_index &= precision.is_none();
        }
        // An index that no `*` has used is the verb's.
        if !has_index {
            self.index()?;
        }

        let verb = self.verb()?;
        let operand = self.operand;
        self.operand = if verb == '%' { first_operand } else { operand + 1 };
        let range = self.start..self.at;
        let text = String::from_utf8_lossy(&self.format[range.clone()]);
        Ok(Directive { range, text, flags, stars: [width, precision], verb, operand, is_indexed: self.is_indexed })
    }

    /// Index = "[" digits "]" .
    fn index(&mut self) -> Result<bool, String> {
        if !self.eat(b'[') {
            return Ok(false);
        }
        let digits = String::from_utf8_lossy(self.take_while(|byte| byte != b']'));
        if !self.eat(b']') {
            return Err(format!("format {} is missing closing ]", self.rest()));
        }
        match digits.parse::<i32>() {
            Ok(index @ 1..) if !digits.starts_with('+') => self.operand = index as usize - 1,
            _ => return Err(format!("format has invalid argument index [{digits}]")),
        }
        self.is_indexed = true;
        Ok(true)
    }

    /// Size = [ digits | "*" ] . A `*` takes an operand.
    fn size(&mut self) -> Option<usize> {
        if !self.eat(b'*') {
            self.take_while(|byte| byte.is_ascii_digit());
            return None;
        }
        self.operand += 1;
        Some(self.operand - 1)
    }

    fn verb(&mut self) -> Result<char, String> {
        let longest = &self.format[self.at..self.format.len().min(self.at + char::MAX.len_utf8())];
        let Some(chunk) = longest.utf8_chunks().next() else {
            return Err(format!("format {} is missing verb at end of string", self.rest()));
        };
        let verb = chunk.valid().chars().next();
        self.at += verb.map_or(1, char::len_utf8);
        Ok(verb.unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.format.get(self.at) == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'f [u8] {
        let start = self.at;
        self.at += self.format[start..].iter().take_while(|&&byte| is_wanted(byte)).count();
        &self.format[start..self.at]
    }

    fn rest(&self) -> Cow<'f, str> {
        String::from_utf8_lossy(&self.format[self.start..])
    }
}

/// Where the byte at `offset` of a string's value is written in its `literal`.
///
/// This is vet's reckoning, since `//nolint` binds to the line. It reads escapes in a raw string too.
pub fn offset_in_literal(literal: &str, offset: usize) -> usize {
    let inside = &literal[1..literal.len() - 1];
    let (mut rest, mut read) = (inside, 0);
    while read < offset
        && let Some((written, meant)) = first_character(rest, literal.starts_with('"'))
    {
        rest = rest.get(written..).unwrap_or_default();
        read += meant;
    }
    1 + inside.len() - rest.len()
}

/// The length of the first character or escape, as written and as UTF-8. A bad escape takes all that is left.
fn first_character(text: &str, is_quoted: bool) -> Option<(usize, usize)> {
    let number = |digits: Range<usize>, radix| {
        let value = u32::from_str_radix(text.get(digits.clone())?, radix).ok()?;
        Some((digits.end, char::from_u32(value)?.len_utf8()))
    };
    let escape = match text.as_bytes() {
        [b'\\', b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'\\', ..] => Some((2, 1)),
        [b'\\', b'"', ..] if is_quoted => Some((2, 1)),
        [b'\\', b'x', ..] => number(2..4, 16),
        [b'\\', b'u', ..] => number(2..6, 16),
        [b'\\', b'U', ..] => number(2..10, 16),
        [b'\\', ..] => number(1..4, 8),
        _ => return text.chars().next().map(|c| (c.len_utf8(), c.len_utf8())),
    };
    Some(escape.unwrap_or((text.len(), 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_follow_stars_and_indices() {
        let directives = parse("%d%% %-*.*f %[1]s %[3]*.[2]*[1]é".as_bytes()).unwrap();
        let operands: Vec<_> = directives.iter().map(|it| (it.stars, it.verb, it.operand)).collect();
        let expected = [
            ([None, None], 'd', 0),
            ([None, None], '%', 1),
            ([Some(1), Some(2)], 'f', 3),
            ([None, None], 's', 0),
            ([Some(2), Some(1)], 'é', 0),
        ];
        assert_eq!(operands, expected);
    }

    #[test]
    fn malformed_formats() {
        for (format, message) in [
            ("a %-5", "format %-5 is missing verb at end of string"),
            ("%[1d x", "format %[1d x is missing closing ]"),
            ("%[0]d", "format has invalid argument index [0]"),
            ("%[+1]d", "format has invalid argument index [+1]"),
            ("%[99999999999]d", "format has invalid argument index [99999999999]"),
        ] {
            assert_eq!(parse(format.as_bytes()).err().unwrap(), message);
        }
    }

    #[test]
    fn offsets_step_over_escapes() {
        assert_eq!(offset_in_literal(r#""\t\u00e9é%d""#, 5), 11);
    }
}
