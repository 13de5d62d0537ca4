//! Applying fixes to a text.

use std::collections::BTreeSet;

use super::Edit;
use crate::Span;

/// Applies each fix whole or not at all, and says for each whether it did. One that overlaps an earlier one is left
/// out. An edit that several fixes share, such as a new import, is made once.
pub fn apply<'e>(text: &[u8], fixes: impl IntoIterator<Item = &'e [Edit]>) -> (Vec<u8>, Vec<bool>) {
    let mut chosen = BTreeSet::<&Edit>::new();
    let choose = |edits: &'e [Edit]| {
        let fits = edits.iter().all(|edit| text.get(edit.span.range()).is_some() && !clashes(edit, &chosen))
            && edits.is_sorted_by(|first, second| first.span.end <= second.span.start);
        chosen.extend(edits.iter().filter(|_| fits));
        fits
    };
    let applied = fixes.into_iter().map(choose).collect();

    let has_crlf = memchr::memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r"));
    let (mut result, mut done) = (Vec::with_capacity(text.len()), 0);
    for Edit { span, text: new } in chosen {
        result.extend(&text[done..span.start as usize]);
        result.extend(if has_crlf { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new.clone() }.bytes());
        done = span.end as usize;
    }
    result.extend(&text[done..]);
    (result, applied)
}

/// Two different insertions at one place clash too, because nothing says which goes first.
fn clashes(edit: &Edit, chosen: &BTreeSet<&Edit>) -> bool {
    let overlaps = |other: &&Edit| {
        let (Span { start, end }, theirs) = (edit.span, other.span);
        start < theirs.end && theirs.start < end || edit.span == theirs
    };
    !chosen.contains(edit)
        && (chosen.range::<&Edit, _>(..edit).next_back().is_some_and(overlaps)
            || chosen.range::<&Edit, _>(edit..).next().is_some_and(overlaps))
}
