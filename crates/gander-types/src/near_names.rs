//! Finding the names that a misspelt one may have been meant to be.

use std::hash::BuildHasher;

use gander_syntax::Symbol;
use rustc_hash::FxBuildHasher;

use crate::model::equal_ignoring_case;

/// In a shorter name one slip is too much of a change, and in a longer one the search would be slow.
const SLIPPABLE_LENGTHS: std::ops::RangeInclusive<usize> = 4..=64;

/// An index of many names, in which those that are [near](is_near) another are found without trying them all.
///
/// Each name is filed under its lower-case form, and under each way to leave out one character. Names that are near
/// each other share one of those: `count` and `coutn` are both filed under `cout`.
pub(crate) struct NearNames(Vec<(u32, Symbol)>);

impl NearNames {
    pub fn new(names: impl Iterator<Item = Symbol>) -> Self {
        let mut entries: Vec<_> = names.flat_map(|name| keys(name).into_iter().map(move |key| (key, name))).collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        NearNames(entries)
    }

    /// In no particular order, and with repeats.
    pub fn near(&self, written: Symbol) -> impl Iterator<Item = Symbol> {
        let filed_under = move |key| {
            let first = self.0.partition_point(|&(other, _)| other < key);
            self.0[first..].iter().take_while(move |&&(other, _)| other == key).map(|&(_, name)| name)
        };
        keys(written).into_iter().flat_map(filed_under).filter(move |&name| is_near(written, name))
    }
}

fn keys(name: Symbol) -> Vec<u32> {
    let (text, key) = (name.as_str(), |text: String| FxBuildHasher.hash_one(text) as u32);
    let mut keys = vec![key(text.chars().flat_map(char::to_lowercase).collect()), key(text.into())];
    if text.chars().count() <= SLIPPABLE_LENGTHS.end() + 1 {
        keys.extend(
            text.char_indices().map(|(at, left_out)| key([&text[..at], &text[at + left_out.len_utf8()..]].concat())),
        );
    }
    keys
}

/// Whether `written` differs from `name` only in case, or by one character that is added, dropped or changed, or by two
/// that are swapped.
pub(crate) fn is_near(written: Symbol, name: Symbol) -> bool {
    let [a, b] = [written, name].map(|name| name.as_str().chars().collect::<Vec<_>>());
    let prefix = a.iter().zip(&b).take_while(|(x, y)| x == y).count();
    let suffix = a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(|(x, y)| x == y).count();
    let is_one_slip = match (&a[prefix..a.len() - suffix], &b[prefix..b.len() - suffix]) {
        ([] | [_], [] | [_]) => true,
        ([p, q], [r, s]) => p == s && q == r,
        _ => false,
    };
    written != name && (equal_ignoring_case(written, name) || is_one_slip && SLIPPABLE_LENGTHS.contains(&a.len()))
}
