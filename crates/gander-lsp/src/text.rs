//! Converts between byte offsets and the protocol's positions.

use std::sync::Arc;

use gander::Span;
use lsp_types::{Position, Range, TextEdit};
use memchr::{memchr2_iter, memmem};

/// What the `character` of a position counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn length(self, text: &[u8]) -> u32 {
        if self == Encoding::Utf8 { text.len() as u32 } else { text.iter().map(|&byte| self.units(byte)).sum() }
    }

    /// The units of a character are counted at its first byte.
    fn units(self, byte: u8) -> u32 {
        match (self, byte) {
            (Encoding::Utf16, 0x80..0xc0) => 0,
            (Encoding::Utf16, 0xf0..) => 2,
            _ => 1,
        }
    }
}

/// A text, indexed by line. As the protocol has it, a lone carriage return ends a line too.
pub struct Lines {
    pub text: Arc<[u8]>,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl Lines {
    pub fn new(text: Arc<[u8]>, encoding: Encoding) -> Lines {
        let ends = memchr2_iter(b'\n', b'\r', &text).filter(|&at| !text[at..].starts_with(b"\r\n"));
        Lines { starts: [0].into_iter().chain(ends.map(|end| end + 1)).collect(), text, encoding }
    }

    /// Editors hide the byte order mark of a file that they open.
    pub fn of_saved(text: Arc<[u8]>, encoding: Encoding) -> Lines {
        let mut lines = Lines::new(text, encoding);
        let mark = "\u{feff}".as_bytes();
        lines.starts[0] = if lines.text.starts_with(mark) { mark.len() } else { 0 };
        lines
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let start = self.starts.get(position.line as usize).copied().unwrap_or(self.text.len());
        let mut passed = 0;
        let is_before = |&&byte: &&u8| {
            let continues = byte & 0xc0 == 0x80;
            let is_before = (continues || passed < position.character) && !matches!(byte, b'\r' | b'\n');
            passed += self.encoding.units(byte);
            is_before
        };
        (start + self.text[start..].iter().take_while(is_before).count()) as u32
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span::new(start, self.offset(range.end).max(start))
    }

    pub fn edit(&self, span: Span, new_text: impl Into<String>) -> TextEdit {
        TextEdit { range: self.range(span), new_text: new_text.into() }
    }

    /// The positions of offsets in ascending order, in time that is linear even on one long line.
    pub fn positions(&self) -> impl FnMut(u32) -> Position {
        let mut last = (self.starts[0] as u32, Position::default());
        move |offset| {
            let line_end = self.starts.get(last.1.line as usize + 1).copied().unwrap_or(self.text.len() + 1);
            let position = match (last.0..line_end as u32).contains(&offset) {
                true => {
                    let passed = self.encoding.length(&self.text[last.0 as usize..offset as usize]);
                    Position { character: last.1.character + passed, ..last.1 }
                }
                false => self.position(offset),
            };
            last = (offset.max(self.starts[0] as u32), position);
            position
        }
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = (offset as usize).clamp(self.starts[0], self.text.len());
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character = self.encoding.length(&self.text[self.starts[line]..offset]);
        Position { line: line as u32, character }
    }
}

/// The text after edits that are in order and do not overlap.
pub fn replaced<'a>(text: &[u8], edits: impl IntoIterator<Item = (Span, &'a str)>) -> Vec<u8> {
    let (mut result, mut done) = (Vec::with_capacity(text.len()), 0);
    for (span, replacement) in edits {
        result.extend([&text[done..span.start as usize], replacement.as_bytes()].concat());
        done = span.end as usize;
    }
    result.extend(&text[done..]);
    result
}

/// The one stretch in which two texts differ.
#[derive(Clone, Copy)]
pub struct Difference {
    pub old: Span,
    pub new: Span,
}

impl Difference {
    pub fn between(old: &[u8], new: &[u8]) -> Difference {
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let rest = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        let [old, new] = [old, new].map(|text| Span::new(start as u32, (text.len() - rest) as u32));
        Difference { old, new }
    }

    /// Where a span of the old text is in the new one, unless the change is in it.
    pub fn moved(self, span: Span) -> Option<Span> {
        let shift = |offset: u32| offset - self.old.end + self.new.end;
        match span {
            _ if span.end <= self.old.start || self.old == self.new && self.old.range().is_empty() => Some(span),
            _ if span.start >= self.old.end => Some(Span::new(shift(span.start), shift(span.end))),
            _ => None,
        }
    }
}

/// Whether two spans overlap or touch.
pub fn meet(a: Span, b: Span) -> bool {
    a.start <= b.end && b.start <= a.end
}

/// A quick test that never misses an identifier, though it also finds words in comments and strings.
pub fn has_word(text: &[u8], word: &str) -> bool {
    word_offsets(text, word).next().is_some()
}

pub fn word_offsets(text: &[u8], word: &str) -> impl Iterator<Item = usize> {
    let joins = |at: usize| text.get(at).is_some_and(|&byte| byte == b'_' || byte.is_ascii_alphanumeric());
    memmem::find_iter(text, word).filter(move |&at| !joins(at.wrapping_sub(1)) && !joins(at + word.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_boundary_survives_the_trip_through_a_position() {
        let text = "a\u{e9}\u{4e16}\u{1f600}b\r\n\n\u{1f600}\rc";
        for encoding in [Encoding::Utf8, Encoding::Utf16] {
            let lines = Lines::new(text.as_bytes().into(), encoding);
            for offset in (0..=text.len()).filter(|&at| text.is_char_boundary(at) && !text[at..].starts_with("\n\n")) {
                assert_eq!(lines.offset(lines.position(offset as u32)), offset as u32);
            }
        }
    }

    #[test]
    fn a_position_out_of_bounds_is_clamped() {
        let lines = Lines::new(b"ab\r\ncd"[..].into(), Encoding::Utf16);
        let offsets = [(0, 9), (1, 9), (7, 0)].map(|(line, character)| lines.offset(Position { line, character }));
        assert_eq!(offsets, [2, 6, 6]);
    }
}
