//! gofmt's order of imports: each run of specs on consecutive lines is sorted, and loses its duplicates.

use std::mem;
use std::ops::Range;

use gander_syntax::Span;

use super::Import;
use crate::comments::Comments;
use crate::document::Document;
use crate::lines::Lines;

pub(crate) fn sort(document: &mut Document) {
    let Document { imports, lines, comments, .. } = document;
    let mut sorter = Sorter { lines, comments, next_group: 0 };
    for decl in imports {
        let Some(close) = decl.close else { continue };
        for run in runs(mem::take(&mut decl.specs), sorter.lines) {
            decl.specs.extend(sorter.sort_run(run, close));
        }
        if let Some(last) = decl.specs.last() {
            sorter.lines.close_gap(last.span.start, close);
        }
    }
}

/// Divides specs where there is a line between them.
pub(super) fn runs<'a>(specs: Vec<Import<'a>>, lines: &Lines) -> Vec<Vec<Import<'a>>> {
    let is_adjacent = |a: &Import, b: &Import| lines.distance(a.span.end, b.span.start, 2) < 2;
    specs.chunk_by(is_adjacent).map(<[Import]>::to_vec).collect()
}

/// Whether `import` says nothing that `next` does not.
pub(super) fn is_duplicate(import: &Import, next: &Import) -> bool {
    (&import.path, import.name) == (&next.path, next.name) && import.comment.is_none()
}

pub(super) fn order<'s>(import: &'s Import) -> (&'s str, Option<&'s str>, &'s str) {
    (&import.path, import.name, import.comment.as_ref().map_or("", |comment| &comment.text))
}

struct Sorter<'d, 'a> {
    lines: &'d mut Lines,
    comments: &'d mut Comments<'a>,
    /// The groups before this one end before the runs that are still to come.
    next_group: usize,
}

/// A group of comments that moves with a spec.
#[derive(Clone, Copy)]
struct Attached {
    group: usize,
    is_before: bool,
}

impl<'a> Sorter<'_, 'a> {
    fn sort_run(&mut self, run: Vec<Import<'a>>, closing_paren: u32) -> Vec<Import<'a>> {
        if run.len() < 2 {
            return run;
        }
        let places: Vec<Span> = run.iter().map(|import| import.span).collect();
        let groups = self.groups_on_lines(Span::new(places[0].start, places[places.len() - 1].end));
        let mut entries: Vec<_> = run.into_iter().zip(self.attach(groups.clone(), &places)).collect();
        entries.sort_by(|(a, _), (b, _)| order(a).cmp(&order(b)));

        let mut sorted = Vec::with_capacity(entries.len());
        let mut entries = entries.into_iter().peekable();
        while let Some((mut import, attached)) = entries.next() {
            if entries.peek().is_some_and(|(next, _)| is_duplicate(&import, next)) {
                if self.lines.is_broken(import.span.start, closing_paren) {
                    self.lines.join_next(import.span.start);
                }
                continue;
            }
            let place = places[sorted.len()];
            import.move_to(place);
            for Attached { group, is_before } in attached {
                for comment in self.comments.of_mut(group) {
                    comment.start = if is_before { place.start - 1 } else { place.end };
                }
            }
            sorted.push(import);
        }
        self.comments.sort(groups);
        sorted
    }

    /// The groups of comments that lie within the lines of `span`.
    fn groups_on_lines(&mut self, span: Span) -> Range<usize> {
        let (start, end) =
            (self.lines.line_start(span.start), self.lines.next_line_start(span.end).unwrap_or(span.end));
        let comments = &*self.comments;
        let rest = &comments.groups[self.next_group..];
        let rest = &rest[..rest.iter().take_while(|group| comments.end(group) < end).count()];
        let last = self.next_group + rest.len();
        self.next_group += rest.iter().take_while(|group| comments.start(group) < start).count();
        self.next_group..last
    }

    /// Gives each group to the spec before it, or to the one after it if it is on the next line.
    fn attach(&self, groups: Range<usize>, places: &[Span]) -> Vec<Vec<Attached>> {
        let mut attached = vec![Vec::new(); places.len()];
        let mut spec = 0;
        for group in groups {
            let start = self.comments.start(&self.comments.groups[group]);
            spec += places[spec + 1..].iter().take_while(|place| place.start <= start).count();
            let is_on_next_line = spec + 1 < places.len() && self.lines.distance(places[spec].start, start, 2) == 1;
            spec += usize::from(is_on_next_line);
            attached[spec].push(Attached { group, is_before: is_on_next_line || start < places[0].start && spec == 0 });
        }
        attached
    }
}
