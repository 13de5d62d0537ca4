//! The text that is written, and the alignment of its columns.
//!
//! Text goes straight into one buffer, in its final form but for padding. A *stop* is a place where a cell ends: it is
//! written as one blank and remembered. Cells that are above each other in consecutive rows form a *column*, which is
//! as wide as the widest of them. When a *section* ends, no column goes on, and if it had stops it is written again
//! with its padding. Most sections have none.
//!
//! As in gofmt, each tab of indentation is an empty cell. It mostly stays one tab, but not below a wide cell:
//!
//! ```go
//! const (
//!     rather_long = x.
//!             y
//! )
//! ```

const TAB_WIDTH: u32 = 8;

/// Text up to this length is copied as a block of this size, which is quicker than a copy of varying length.
const SHORT: usize = 16;

#[derive(Default)]
pub(super) struct Page {
    text: Vec<u8>,
    /// Nothing has been written on this line, not even its indentation.
    pub is_fresh: bool,
    /// The number of line feeds so far.
    pub line: u32,
    line_start: usize,
    /// Blanks before this offset belong to a comment, and are not trimmed.
    kept: usize,
    /// The row has a literal with several lines. Its cell has no sensible width, so the row gets no more stops.
    is_ragged: bool,
    skips_break: bool,
    rows: Vec<Row>,
    stops: Vec<Stop>,
    scratch: Scratch,
}

#[derive(Clone, Copy)]
struct Row {
    start: usize,
    indent: u32,
    /// The index of its first stop, if it has any.
    first_stop: usize,
}

#[derive(Clone, Copy)]
struct Stop {
    offset: usize,
    /// Its column vanishes if all cells in it are empty and optional.
    is_optional: bool,
}

#[derive(Default)]
struct Scratch {
    text: Vec<u8>,
    /// The column and the width of each cell of the section.
    cells: Vec<(u32, u32)>,
    /// The width of each column, with the blank after it.
    widths: Vec<u32>,
    /// The columns of the row before, from left to right.
    open: Vec<u32>,
}

impl Page {
    pub fn with_capacity(capacity: usize) -> Page {
        Page { text: Vec::with_capacity(capacity + SHORT), is_fresh: true, ..Page::default() }
    }

    pub fn finish(mut self) -> String {
        self.end_section();
        String::from_utf8(self.text).expect("the text is made of whole tokens and comments")
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// In bytes, from zero, before any padding.
    pub fn column(&self) -> usize {
        self.text.len() - self.line_start
    }

    pub fn last_byte(&self) -> Option<u8> {
        self.text.last().copied()
    }

    /// Takes back text that has no stops and no line breaks.
    pub fn truncate(&mut self, len: usize) {
        self.text.truncate(len);
    }

    #[inline(always)]
    pub fn push(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    /// Pushes the first `len` bytes.
    #[inline(always)]
    pub fn push_prefix(&mut self, bytes: &[u8], len: usize) {
        push_prefix(&mut self.text, bytes, len);
    }

    /// Notes that the text just pushed has `count` line breaks, the last of them `tail` bytes before its end.
    pub fn note_line_breaks(&mut self, count: u32, tail: usize) {
        self.line += count;
        self.line_start = self.text.len() - tail;
        self.is_ragged = true;
    }

    pub fn keep_blanks(&mut self) {
        self.kept = self.text.len();
    }

    /// Indents the line if it is fresh. Anything but a line break must come after this.
    #[inline(always)]
    pub fn begin_row(&mut self, indent: u32) {
        if self.is_fresh {
            self.is_fresh = false;
            self.rows.push(Row { start: self.text.len(), indent, first_stop: self.stops.len() });
            pad(&mut self.text, b'\t', indent);
        }
    }

    pub fn stop(&mut self, is_optional: bool) {
        if !self.is_ragged {
            self.stops.push(Stop { offset: self.text.len(), is_optional });
        }
        self.text.push(b' ');
    }

    pub fn skip_next_break(&mut self) {
        self.skips_break = true;
    }

    #[inline]
    pub fn break_line(&mut self, indent: u32, ends_section: bool) {
        if std::mem::take(&mut self.skips_break) {
            return;
        }
        if self.is_fresh {
            self.rows.push(Row { start: self.text.len(), indent, first_stop: self.stops.len() });
        } else if self.rows.last().is_some_and(|row| row.first_stop == self.stops.len()) {
            trim(&mut self.text, self.kept);
        }
        self.text.push(b'\n');
        if std::mem::take(&mut self.is_ragged) || ends_section {
            self.end_section();
        }
        (self.is_fresh, self.line, self.line_start) = (true, self.line + 1, self.text.len());
    }

    #[inline]
    fn end_section(&mut self) {
        if !self.stops.is_empty() {
            self.measure_columns();
            self.pad_cells();
            self.stops.clear();
        }
        self.rows.clear();
    }

    fn measure_columns(&mut self) {
        let Scratch { cells, widths, open, .. } = &mut self.scratch;
        cells.clear();
        widths.clear();
        open.clear();
        for (row, stops, _) in rows(&self.rows, &self.stops, self.text.len()) {
            open.truncate(row.indent as usize + stops.len());
            let mut add_cell = |index: usize, width: u32, is_optional: bool| {
                if index == open.len() {
                    open.push(widths.len() as u32);
                    widths.push(0);
                }
                let column = &mut widths[open[index] as usize];
                *column = (*column).max(width + u32::from(width > 0 || !is_optional));
                cells.push((open[index], width));
            };
            (0..row.indent as usize).for_each(|index| add_cell(index, 0, false));
            let mut start = row.start + row.indent as usize;
            for (index, stop) in stops.iter().enumerate() {
                add_cell(row.indent as usize + index, char_count(&self.text[start..stop.offset]), stop.is_optional);
                start = stop.offset + 1;
            }
        }
    }

    fn pad_cells(&mut self) {
        let Scratch { text: old, cells, widths, .. } = &mut self.scratch;
        let (base, end) = (self.rows[0].start, self.text.len());
        old.clear();
        old.extend(self.text.drain(base..).as_slice());
        let mut cells = cells.iter().map(|&(column, width)| widths[column as usize] - width);
        for (row, stops, end) in rows(&self.rows, &self.stops, end) {
            let row_start = self.text.len();
            let tabs = cells.by_ref().take(row.indent as usize).map(|padding| padding.div_ceil(TAB_WIDTH)).sum();
            pad(&mut self.text, b'\t', tabs);
            // An empty line has no indentation in the text.
            let mut start = (row.start + row.indent as usize).min(end - 1);
            let mut is_indentation = true;
            for (stop, padding) in stops.iter().zip(cells.by_ref()) {
                push_prefix(&mut self.text, &old[start - base..], stop.offset - start);
                is_indentation &= stop.offset == start;
                match is_indentation {
                    true => pad(&mut self.text, b'\t', padding.div_ceil(TAB_WIDTH)),
                    false => pad(&mut self.text, b' ', padding),
                }
                start = stop.offset + 1;
            }
            push_prefix(&mut self.text, &old[start - base..], end - 1 - start);
            trim(&mut self.text, row_start);
            self.text.push(b'\n');
        }
        self.kept = 0;
    }
}

/// Each row with its stops and its end, which is after its line feed.
fn rows<'a>(rows: &'a [Row], stops: &'a [Stop], end: usize) -> impl Iterator<Item = (Row, &'a [Stop], usize)> {
    rows.iter().enumerate().map(move |(index, &row)| {
        let (last_stop, end) = rows.get(index + 1).map_or((stops.len(), end), |next| (next.first_stop, next.start));
        (row, &stops[row.first_stop..last_stop], end)
    })
}

#[inline(always)]
fn push_prefix(text: &mut Vec<u8>, bytes: &[u8], len: usize) {
    match bytes.first_chunk::<SHORT>() {
        Some(block) if len <= SHORT => {
            let end = text.len() + len;
            text.extend_from_slice(block);
            text.truncate(end);
        }
        _ => text.extend_from_slice(&bytes[..len]),
    }
}

#[inline(always)]
fn pad(text: &mut Vec<u8>, byte: u8, count: u32) {
    let end = text.len() + count as usize;
    text.extend_from_slice(&[byte; SHORT]);
    if count as usize <= SHORT { text.truncate(end) } else { text.resize(end, byte) }
}

#[inline]
fn trim(text: &mut Vec<u8>, floor: usize) {
    while text.len() > floor && matches!(text.last(), Some(b' ' | b'\t')) {
        text.pop();
    }
}

fn char_count(text: &[u8]) -> u32 {
    let is_continuation = |byte: &&u8| (**byte as i8) < -0x40;
    (text.len() - if text.is_ascii() { 0 } else { text.iter().filter(is_continuation).count() }) as u32
}
