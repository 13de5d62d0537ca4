//! Finding the names that a misspelt one may have been meant to be.

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use gander_syntax::Symbol;
use rustc_hash::FxBuildHasher;

use crate::model::equal_ignoring_case;

/// In a shorter name one slip is too much of a change, and in a longer one the search would be slow.
const SLIPPABLE_LENGTHS: std::ops::RangeInclusive<usize> = 4..=64;

/// An index of many names, in which those that are [near](is_near) another are found without trying them all.
///
/// Each name is filed under its lower-case form, and under each way to leave out one character. Names that are near
/// each other share one of those: `count` and `coutn` are both filed under `cout`.
#[derive(Default)]
pub(crate) struct NearNames {
    searches: AtomicUsize,
    index: OnceLock<Vec<(u32, Symbol)>>,
}

/// The index costs as much as hundreds of plain searches, and a keystroke in an editor needs only one.
const SEARCHES_WITHOUT_INDEX: usize = 32;

impl NearNames {
    /// Those of `names`, which have to be the same each time. In no particular order, and with repeats.
    pub fn near(&self, written: Symbol, names: impl Iterator<Item = Symbol>) -> Vec<Symbol> {
        if self.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_WITHOUT_INDEX {
            return names.filter(|&name| is_near(written, name)).collect();
        }
        let index = self.index.get_or_init(|| {
            let mut entries: Vec<_> =
                names.flat_map(|name| keys(name).into_iter().map(move |key| (key, name))).collect();
            entries.sort_unstable_by_key(|&(key, _)| key);
            entries
        });
        let filed_under = move |key| {
            let first = index.partition_point(|&(other, _)| other < key);
            index[first..].iter().take_while(move |&&(other, _)| other == key).map(|&(_, name)| name)
        };
        keys(written).into_iter().flat_map(filed_under).filter(move |&name| is_near(written, name)).collect()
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
    let [a, b] = [written.as_str(), name.as_str()];
    // This spares nearly all names the rest: one slip leaves either the first byte or the last as it is.
    let ends = |text: &str| {
        [text.bytes().next(), text.bytes().next_back()].map(|end| end.map(|byte| byte.to_ascii_lowercase()))
    };
    let ([a_first, a_last], [b_first, b_last]) = (ends(a), ends(b));
    if (a.len().abs_diff(b.len()) > 1 || a_first != b_first && a_last != b_last) && a.is_ascii() && b.is_ascii() {
        return false;
    }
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
