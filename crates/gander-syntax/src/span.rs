//! Places in a source file.

use std::ops::Range;

use crate::ast::Ident;

/// A range of bytes in a file. [`LineMap`](crate::LineMap) turns offsets into lines and columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    /// The empty span at `offset`.
    #[inline]
    pub const fn at(offset: u32) -> Span {
        Span::new(offset, offset)
    }

    /// For slicing the source.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Ident {
    /// The bytes of the name. One that stands in for a missing name covers a byte of whatever is there instead.
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.name.as_str().len() as u32)
    }
}
