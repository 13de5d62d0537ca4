use gander::Call;
use gander::analysis::Cx;

use crate::parsers::regexp;
use crate::ssa::{flag, string_argument};

rule! {
    /// A constant regular expression does not compile. Go's syntax is RE2's, which has no lookaround and no backreferences.
    ///
    /// ```go,flagged
    /// import "regexp"
    /// var call = regexp.MustCompile(`\w+(`)
    /// ```
    /// ```go,mended
    /// import "regexp"
    /// var call = regexp.MustCompile(`\w+\(`)
    /// ```
    SA1000, on calls_of(FUNCTIONS, invalid_regexp)
}

const FUNCTIONS: &[&str] =
    &["regexp.Compile", "regexp.MustCompile", "regexp.Match", "regexp.MatchReader", "regexp.MatchString"];

fn invalid_regexp<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, pattern) = string_argument(cx, call, 0)?;
    flag(cx, argument, regexp::check(&pattern).err()?)
}
