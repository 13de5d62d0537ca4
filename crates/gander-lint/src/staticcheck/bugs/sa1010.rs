use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{flag, int_argument};

rule! {
    /// A regular expression is asked for at most zero matches. For all of them, pass -1.
    ///
    /// ```go,flagged
    /// import "regexp"
    /// func words(re *regexp.Regexp, s string) []string { return re.FindAllString(s, 0) }
    /// ```
    /// ```go,mended
    /// import "regexp"
    /// func words(re *regexp.Regexp, s string) []string { return re.FindAllString(s, -1) }
    /// ```
    SA1010, on calls_of(METHODS, finds_nothing)
}

const METHODS: &[&str] = &[
    "(*regexp.Regexp).FindAll",
    "(*regexp.Regexp).FindAllIndex",
    "(*regexp.Regexp).FindAllString",
    "(*regexp.Regexp).FindAllStringIndex",
    "(*regexp.Regexp).FindAllStringSubmatch",
    "(*regexp.Regexp).FindAllStringSubmatchIndex",
    "(*regexp.Regexp).FindAllSubmatch",
    "(*regexp.Regexp).FindAllSubmatchIndex",
];

fn finds_nothing<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (limit, 0) = int_argument(cx, call, 1)? else { return None };
    flag(cx, limit, "calling a FindAll method with n == 0 will return no results, did you mean -1?")
}
