use gander::Call;
use gander::analysis::Cx;
use rustc_hash::FxHashSet;

use crate::ssa::{flag, string_argument};
use crate::support::ensure;

rule! {
    /// These functions remove any of a *set* of characters. A set with a character twice in it was probably meant as a prefix
    /// or suffix.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func host(url string) string { return strings.TrimLeft(url, "https://") }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func host(url string) string { return strings.TrimPrefix(url, "https://") }
    /// ```
    SA1024, on calls_of(&["strings.Trim", "strings.TrimLeft", "strings.TrimRight"], repeats_in_cutset)
}

fn repeats_in_cutset<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, set) = string_argument(cx, call, 1)?;
    // Go decodes each invalid byte by itself.
    let mut characters = set
        .utf8_chunks()
        .flat_map(|it| it.valid().chars().chain(it.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER)));
    let mut seen = FxHashSet::default();
    ensure(characters.any(|it| !seen.insert(it)))?;
    flag(cx, argument, "cutset contains duplicate characters")
}
