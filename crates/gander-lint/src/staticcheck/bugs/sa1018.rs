use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{flag, int_argument};

rule! {
    /// `Replace` is told to replace at most zero occurrences. For all of them, pass -1 or use `ReplaceAll`.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func slug(s string) string { return strings.Replace(s, " ", "-", 0) }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func slug(s string) string { return strings.ReplaceAll(s, " ", "-") }
    /// ```
    SA1018, on calls_of(&["strings.Replace", "bytes.Replace"], replaces_nothing)
}

fn replaces_nothing<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (limit, 0) = int_argument(cx, call, 3)? else { return None };
    flag(
        cx,
        limit,
        format!("calling {} with n == 0 will return no results, did you mean -1?", call.function()?.full_name()),
    )
}
