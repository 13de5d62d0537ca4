use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{flag, string_argument};

rule! {
    /// A function that takes a set of characters is given a string that is not UTF-8, and so will not match those bytes.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func trim(s string) string { return strings.Trim(s, "\xa0") }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func trim(s string) string { return strings.Trim(s, "\u00a0") }
    /// ```
    SA1011, on calls_of(FUNCTIONS, invalid_cutset)
}

const FUNCTIONS: &[&str] = &[
    "strings.ContainsAny",
    "strings.IndexAny",
    "strings.LastIndexAny",
    "strings.Trim",
    "strings.TrimLeft",
    "strings.TrimRight",
];

fn invalid_cutset<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, _) = string_argument(cx, call, 1).filter(|(_, set)| str::from_utf8(set).is_err())?;
    flag(cx, argument, "argument is not a valid UTF-8 encoded string")
}
