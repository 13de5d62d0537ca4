//! From offsets to lines and columns, and the `//line` comments that change them.
//!
//! See <https://pkg.go.dev/cmd/compile#hdr-Line_Directives>.

use std::fmt::Write;
use std::sync::Arc;

use crate::{Span, SyntaxError};

/// The largest line or column that a directive may name.
const MAX_NUMBER: u64 = 1 << 30;

/// The compiler packs the position of an error into 20 bits of line and 8 of column. These values stand for "or more".
const SATURATED_LINE: u32 = (1 << 20) - 2;
const SATURATED_COLUMN: u32 = 255;

/// A place in a file. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    /// The name given by a line directive, as written. It may be empty.
    pub file: Option<&'a str>,
    pub line: u32,
    /// Zero if unknown.
    pub column: u32,
}

/// A `//line` or `/*line` comment, which says what position the text after it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineDirective {
    pub span: Span,
    /// Absent while the file still has its own name.
    pub file: Option<Arc<str>>,
    pub line: u32,
    /// Zero if the directive gives none. Columns are then unknown up to the next directive.
    pub column: u32,
}

impl LineDirective {
    /// Reads a comment that starts like a directive. Without a colon, it is none.
    pub(crate) fn parse(source: &[u8], span: Span, previous: Option<&Self>) -> Result<Option<Self>, SyntaxError> {
        const PREFIX: usize = "//line ".len();
        let comment = &source[span.range()];
        let suffix: &[u8] = if comment.starts_with(b"/*") { b"*/" } else { b"\r" };
        let text = &comment.strip_suffix(suffix).unwrap_or(comment)[PREFIX..];
        let Some(last) = Number::at_end_of(text) else { return Ok(None) };
        let checked = |number: &Number, what: &str| match number.value {
            Some(value @ 1..=MAX_NUMBER) => Ok(value as u32),
            _ => {
                let start = span.start + (PREFIX + number.before.len() + 1) as u32;
                let message = format!("invalid {what} number: {}", String::from_utf8_lossy(number.text));
                Err(SyntaxError::new(Span::new(start, start + number.text.len() as u32), message))
            }
        };
        let (line, column) = match Number::at_end_of(last.before) {
            Some(line) if line.value.is_some() && last.value.is_some() => (line, checked(&last, "column")?),
            _ => (last, 0),
        };
        let file = match line.before {
            [] if column != 0 => previous.and_then(|previous| previous.file.clone()),
            name => Some(String::from_utf8_lossy(name).into()),
        };
        Ok(Some(LineDirective { span, file, line: checked(&line, "line")?, column }))
    }
}

/// What follows the last colon of a line directive. File names may have colons too.
struct Number<'a> {
    before: &'a [u8],
    text: &'a [u8],
    value: Option<u64>,
}

impl<'a> Number<'a> {
    fn at_end_of(directive: &'a [u8]) -> Option<Number<'a>> {
        let colon = memchr::memrchr(b':', directive)?;
        let text = &directive[colon + 1..];
        let value = str::from_utf8(text).ok().filter(|text| !text.starts_with('+')).and_then(|text| text.parse().ok());
        Some(Number { before: &directive[..colon], text, value })
    }
}

/// Finds lines and columns. Making one reads the whole file, so do that only when there is something to report.
#[derive(Clone, Debug)]
pub struct LineMap {
    line_starts: Vec<u32>,
    directives: Vec<LineDirective>,
    /// For each directive, the physical line and column that it gives a new position to.
    origins: Vec<(u32, u32)>,
}

impl LineMap {
    pub fn new(source: &[u8], directives: &[LineDirective]) -> LineMap {
        let later_lines = memchr::memchr_iter(b'\n', source).map(|line_feed| line_feed as u32 + 1);
        let mut map = LineMap {
            line_starts: [0].into_iter().chain(later_lines).collect(),
            directives: directives.into(),
            origins: vec![],
        };
        for &LineDirective { span, .. } in directives {
            let Position { line, column, .. } = map.physical(span.start);
            let is_line_comment = source[span.range()].starts_with(b"//");
            map.origins.push(if is_line_comment { (line + 1, 1) } else { (line, column + span.end - span.start) });
        }
        map
    }

    /// Where `offset` really is. A byte order mark takes three columns, as in the compiler.
    pub fn physical(&self, offset: u32) -> Position<'_> {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        Position { file: None, line: line as u32, column: offset - self.line_starts[line - 1] + 1 }
    }

    /// The inverse of [`Self::physical`], for a line that the file has.
    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        self.line_starts.get(line.checked_sub(1)? as usize)?.checked_add(column.checked_sub(1)?)
    }

    /// The position that the compiler gives to an error at `offset`. It obeys line directives, and has no columns
    /// above 254 and no lines above about a million.
    pub fn position(&self, offset: u32) -> Position<'_> {
        let position = self.adjusted(offset, |(line, column)| match line {
            SATURATED_LINE.. => (SATURATED_LINE, 0),
            _ => (line, column.min(SATURATED_COLUMN)),
        });
        Position { column: if position.column < SATURATED_COLUMN { position.column } else { 0 }, ..position }
    }

    /// The position that the compiler gives to a related place, and Go's other tools to any.
    /// It obeys line directives, and has no limits.
    pub fn exact_position(&self, offset: u32) -> Position<'_> {
        self.adjusted(offset, |place| place)
    }

    /// How the compiler names `offset` inside the text of a message: `a.go:3:1`, or `b.y:70[a.go:3:1]` where a line
    /// directive has changed it. `path` is the file's own name.
    pub fn cite(&self, path: &str, offset: u32) -> String {
        let Position { file, line, column } = self.exact_position(offset);
        let physical = self.physical(offset);
        let file = file.unwrap_or(path);
        let mut text = if column == 0 { format!("{file}:{line}") } else { format!("{file}:{line}:{column}") };
        if (file, line, column) != (path, physical.line, physical.column) {
            let _ = write!(text, "[{path}:{}:{}]", physical.line, physical.column);
        }
        text
    }

    fn adjusted(&self, offset: u32, saturate: impl Fn((u32, u32)) -> (u32, u32)) -> Position<'_> {
        let physical = self.physical(offset);
        let (line, column) = saturate((physical.line, physical.column));
        let Some(index) = self.directives.partition_point(|directive| directive.span.end <= offset).checked_sub(1)
        else {
            return Position { file: None, line, column };
        };
        let directive = &self.directives[index];
        let (origin_line, origin_column) = saturate(self.origins[index]);
        let column = match directive.column {
            0 => 0,
            first if line == origin_line => (first + column).saturating_sub(origin_column),
            _ => column,
        };
        Position { file: directive.file.as_deref(), line: directive.line + line - origin_line, column }
    }
}
