//! Where comments stand.

use gander::{File, Span};

pub fn line(file: File<'_>, offset: u32) -> u32 {
    file.line_column(offset).0
}

/// The comments that start within a span.
pub fn comments_in(file: File<'_>, span: Span) -> &[Span] {
    let [start, end] = [span.start, span.end].map(|at| file.comments().partition_point(|comment| comment.start < at));
    &file.comments()[start..end]
}

/// The place of the comments [above](File::comments_above) an offset.
pub fn doc_span(file: File<'_>, offset: u32) -> Option<Span> {
    let run = file.comments_above(offset);
    Some(Span::new(run.first()?.start, run.last()?.end))
}
