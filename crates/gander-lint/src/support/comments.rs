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

/// The unbroken run of comments, each first on its line, that ends on the line above `offset`.
pub fn doc_span(file: File<'_>, offset: u32) -> Option<Span> {
    let (text, mut doc) = (file.text(), None::<Span>);
    for comment in comments_in(file, Span::new(0, offset)).iter().rev() {
        let between = &text[comment.end as usize..doc.map_or(offset, |doc| doc.start) as usize];
        let before = text[..comment.start as usize].rsplit(|&byte| byte == b'\n').next()?;
        let is_next = between.trim_ascii().is_empty() && memchr::memchr_iter(b'\n', between).count() == 1;
        if !is_next || !matches!(before.trim_ascii(), b"" | b"\xef\xbb\xbf") {
            break;
        }
        doc = Some(Span::new(comment.start, doc.map_or(comment.end, |doc| doc.end)));
    }
    doc
}
