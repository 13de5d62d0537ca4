//! Converts between byte offsets and the protocol's positions.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gander::{Edit, Span};
use lsp_types::{Position, Range, TextEdit};
use memchr::{memchr2_iter, memmem};
use similar::Algorithm;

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

    /// The edit's line breaks become those of the text.
    pub fn text_edit(&self, edit: &Edit) -> TextEdit {
        let has_crlf = self.starts.get(1).is_some_and(|&second| self.text[..second].ends_with(b"\r\n"));
        let text = edit.text.replace("\r\n", "\n");
        self.edit(edit.span, if has_crlf { text.replace('\n', "\r\n") } else { text })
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

    /// The edit from the old text to the new. It parts no character and no CRLF.
    pub fn edit(self, old: &[u8], new: &[u8]) -> Edit {
        let parts = |text: &[u8], at: u32| {
            let (before, after) = text.split_at(at as usize);
            after.first().is_some_and(|&byte| byte & 0xc0 == 0x80 || byte == b'\n' && before.ends_with(b"\r"))
        };
        let start = (0..=self.old.start).rfind(|&at| !parts(old, at) && !parts(new, at)).unwrap_or(0);
        let more = (0..).find(|more| !parts(old, self.old.end + more) && !parts(new, self.new.end + more)).unwrap_or(0);
        let text = String::from_utf8_lossy(&new[start as usize..(self.new.end + more) as usize]);
        Edit::replace(Span::new(start, self.old.end + more), text)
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

/// Small edits that lead from one text to another, so that cursors and marks stay where they are. The text keeps
/// its line ends and any byte order mark.
pub fn edits_between(old: &[u8], new: &[u8]) -> Vec<Edit> {
    /// After this, the rest of the differences are taken in larger pieces.
    const PATIENCE: Duration = Duration::from_millis(500);
    fn bare(line: &[u8]) -> &[u8] {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        line.strip_suffix(b"\n").map_or(line, |line| line.strip_suffix(b"\r").unwrap_or(line))
    }
    let [old_lines, new_lines] = [old, new].map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    // Lines are matched without their white space, which is most of what formatting changes.
    let ink = |line: &&[u8]| Vec::from_iter(bare(line).iter().copied().filter(|byte| !byte.is_ascii_whitespace()));
    let [old_ink, new_ink] = [&old_lines, &new_lines].map(|lines| Vec::from_iter(lines.iter().map(ink)));
    let steps =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old_ink, &new_ink, Some(Instant::now() + PATIENCE));

    let (mut edits, mut offset) = (Vec::<Edit>::new(), 0);
    let mut replace = |old: &[u8], new: &[u8]| {
        let hidden = if offset == 0 && old.starts_with("\u{feff}".as_bytes()) { "\u{feff}".len() } else { 0 };
        let mut new = String::from_utf8_lossy(new).replace("\r\n", "\n");
        if offset == 0 {
            new = new.trim_start_matches('\u{feff}').into();
        }
        let new = if old.ends_with(b"\r\n") { new.replace('\n', "\r\n") } else { new };
        let Edit { span, text } =
            Difference::between(&old[hidden..], new.as_bytes()).edit(&old[hidden..], new.as_bytes());
        let start = (offset + hidden) as u32;
        let span = Span::new(start + span.start, start + span.end);
        offset += old.len();
        match edits.last_mut() {
            _ if span.range().is_empty() && text.is_empty() => {}
            Some(last) if last.span.end == span.start => {
                *last = Edit::replace(Span::new(last.span.start, span.end), last.text.clone() + &text)
            }
            _ => edits.push(Edit { span, text }),
        }
    };
    for step in steps {
        let (old, new) = (&old_lines[step.old_range()], &new_lines[step.new_range()]);
        match old.len() == new.len() {
            true => old.iter().zip(new).for_each(|(old, new)| replace(old, new)),
            false => replace(&old.concat(), &new.concat()),
        }
    }
    edits
}

/// One edit that adds all these imports to a Go file, unless there are none.
pub fn import_edit(text: &[u8], paths: BTreeSet<&str>) -> Option<Edit> {
    let add = |text: Vec<u8>, path| gander::fix::apply(&text, [&[gander::fix::add_import(&text, path)][..]]).0;
    paths.first()?;
    let new = paths.into_iter().fold(text.to_vec(), add);
    Some(Difference::between(text, &new).edit(text, &new))
}

/// The white space that starts the line with `offset`.
pub fn margin(text: &[u8], offset: u32) -> &str {
    let line = &text[memchr::memrchr(b'\n', &text[..offset as usize]).map_or(0, |end| end + 1)..];
    str::from_utf8(&line[..line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()]).unwrap_or_default()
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
    fn edits_between_texts_lead_from_one_to_the_other() {
        let pieces = ["", "a", "\u{e9}\n", "\u{e8}\n", " a\n", "\n", "\tb\n"];
        let text = |number: usize| String::from_iter((0..3).map(|place| pieces[number / 7usize.pow(place) % 7]));
        for (old, new) in (0..343).flat_map(|old| (0..343).step_by(5).map(move |new| (text(old), text(new)))) {
            for end in ["\n", "\r\n"] {
                let [old, wanted] = [&old, &new].map(|text| format!("p\n{text}").replace('\n', end));
                let edits = edits_between(old.as_bytes(), format!("p\n{new}").as_bytes());
                assert_eq!(gander::fix::apply(old.as_bytes(), [&edits[..]]).0, wanted.as_bytes(), "{old:?} {edits:?}");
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
