//! `//nolint` comments.
//!
//! One holds for the lines of its group of comments. If a node starts on the next line, in the group's own column, it
//! also holds for all of that node; above the package clause, that is the whole file.
//!
//! ```go
//! //nolint:errcheck // why
//! if ready {
//!     file.Close()
//! }
//! ```

use std::ops::RangeInclusive;

use gander::analysis::{Cx, Rule};
use gander::{File, Span};

use crate::Linter;

/// For each linter, the lines on which it is silenced: sorted, and not overlapping.
struct Silenced([Vec<RangeInclusive<u32>>; Linter::ALL.len()]);

gander::memo!(Silenced);

pub(super) fn is_silenced<'p>(cx: &Cx<'p>, file: File<'p>, rule: &'static Rule, span: Span) -> bool {
    let (Some(linter), silenced) = (crate::linter_of(rule), cx.memo(|| Silenced::of(file))) else { return false };
    let ranges = &silenced.0[linter as usize];
    !ranges.is_empty() && {
        let line = line_of(file, span.start);
        ranges.get(ranges.partition_point(|lines| *lines.end() < line)).is_some_and(|lines| lines.contains(&line))
    }
}

impl Silenced {
    fn of(file: File<'_>) -> Silenced {
        let mut silenced = Silenced(Default::default());
        if memchr::memmem::find(file.text(), b"nolint").is_none() {
            return silenced;
        }
        for group in groups(file) {
            let names = |linter| group.iter().any(|&comment| names(&file.text_of(comment), linter));
            for linter in Linter::ALL.into_iter().filter(|&linter| names(linter)) {
                let (ranges, lines) = (&mut silenced.0[linter as usize], reach(file, group));
                match ranges.last_mut() {
                    Some(last) if lines.start() <= last.end() => *last = *last.start()..=*last.end().max(lines.end()),
                    _ => ranges.push(lines),
                }
            }
        }
        silenced
    }
}

/// In cgo's output, the line of the user's file.
fn line_of(file: File<'_>, offset: u32) -> u32 {
    let adjusted = file.is_from_cgo().then(|| file.adjusted_position(offset).line).flatten();
    adjusted.unwrap_or_else(|| file.line_column(offset).0)
}

/// Runs of comments with no token or empty line between them. A run that follows code ends with its line.
fn groups(file: File<'_>) -> Vec<&[Span]> {
    let (text, mut rest, mut groups) = (file.text(), file.comments(), Vec::new());
    while let Some(first) = rest.first() {
        let mut before = text[..first.start as usize].iter().rev().take_while(|&&byte| byte != b'\n');
        let most_breaks = usize::from(first.start <= 3 || before.all(u8::is_ascii_whitespace));
        let adjoin = |pair: &&[Span]| {
            let gap = &text[pair[0].end as usize..pair[1].start as usize];
            gap.trim_ascii().is_empty() && memchr::memchr_iter(b'\n', gap).count() <= most_breaks
        };
        let group;
        (group, rest) = rest.split_at(1 + rest.windows(2).take_while(adjoin).count());
        groups.push(group);
    }
    groups
}

fn reach(file: File<'_>, group: &[Span]) -> RangeInclusive<u32> {
    let (start, end) = (group[0].start, group[group.len() - 1].end);
    let below = file.offset(file.line_column(end).0 + 1, file.line_column(start).1);
    let end_of_node = below.and_then(|below| {
        let is_clause = file.package_name().is_some_and(|name| below < name.span().start);
        if is_clause && file.text()[below as usize..].starts_with(b"package") {
            return Some(file.text().len() as u32);
        }
        file.enclosing(Span::at(below))
            .into_iter()
            .map(Span::from)
            .find(|node| node.start == below)
            .map(|node| node.end)
    });
    line_of(file, start)..=line_of(file, end_of_node.unwrap_or(end))
}

/// Whether a comment is a `//nolint` for the linter.
fn names(comment: &str, linter: Linter) -> bool {
    let Some(rest) = comment.trim_start_matches(['/', ' ']).trim_end_matches('\r').strip_prefix("nolint") else {
        return false;
    };
    let Some(list) = rest.strip_prefix(':') else { return rest.is_empty() || rest.starts_with(' ') };
    let mut names = list.split("//").next().unwrap_or_default().split(',').map(str::trim);
    list.starts_with("all") || names.any(|name| ["all", linter.name()].iter().any(|it| name.eq_ignore_ascii_case(it)))
}
