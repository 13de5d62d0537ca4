//! Where a report says that an error is. These are places in the real file: `//line` does not apply.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gander::{Location, SourceFile};

/// Scans stop after this many bytes, so that many errors on one long line take linear time.
pub const REACH: usize = 256;

/// A directory that paths are shown relative to.
pub struct Root(pub PathBuf);

impl Root {
    pub fn new(dir: &Path) -> Root {
        Root(dunce::canonicalize(dir).unwrap_or_else(|_| dir.into()))
    }

    /// The checkout in a GitHub workflow, where annotations need it; otherwise the working directory.
    pub fn of_repository() -> Root {
        Root::new(std::env::var_os("GITHUB_WORKSPACE").unwrap_or_else(|| ".".into()).as_ref())
    }

    /// A path outside the root stays absolute.
    pub fn shorten(&self, path: &Path) -> PathBuf {
        let within = |path: &Path| path.strip_prefix(&self.0).ok().map(Path::to_owned);
        within(path).or_else(|| within(&dunce::canonicalize(path).ok()?)).unwrap_or_else(|| path.into())
    }
}

/// Both numbers count from one.
#[derive(Clone, Copy)]
pub struct Point {
    pub line: usize,
    pub byte_column: usize,
    pub char_column: usize,
}

/// Turns offsets into points, indexing each file once.
#[derive(Default)]
pub struct Points(HashMap<*const SourceFile, Index>);

struct Index {
    line_starts: Vec<usize>,
    /// How many characters come before each multiple of [`REACH`].
    chars: Vec<usize>,
}

impl Points {
    pub fn of(&mut self, file: &Arc<SourceFile>, range: Range<usize>) -> [Point; 2] {
        let text = &file.text;
        let index = self.0.entry(Arc::as_ptr(file)).or_insert_with(|| Index::new(text));
        let chars_before = |at: usize| index.chars[at / REACH] + count_chars(&text[at - at % REACH..at]);
        [range.start, range.end].map(|offset| {
            let line = index.line_starts.partition_point(|&start| start <= offset);
            let start = index.line_starts[line - 1];
            Point { line, byte_column: offset - start + 1, char_column: chars_before(offset) - chars_before(start) + 1 }
        })
    }
}

impl Index {
    fn new(text: &[u8]) -> Index {
        let after_newlines = (1..).zip(text).filter(|&(_, &byte)| byte == b'\n').map(|(next, _)| next);
        let sums = text.chunks(REACH).scan(0, |sum, chunk| {
            *sum += count_chars(chunk);
            Some(*sum)
        });
        Index {
            line_starts: [0].into_iter().chain(after_newlines).collect(),
            chars: [0].into_iter().chain(sums).collect(),
        }
    }
}

pub fn continues_char(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

fn count_chars(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| !continues_char(byte)).count()
}

/// Whether the location stands for its file as a whole.
pub fn is_whole_file(location: &Location) -> bool {
    location.position.line.is_none()
}
