use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{Ssa, constant, site};

rule! {
    /// A constant regular expression is compiled anew in each iteration of a loop. Compile it once, before the loop.
    ///
    /// ```go,flagged
    /// import "regexp"
    /// func count(words []string) (n int) {
    ///     for _, word := range words {
    ///         if ok, _ := regexp.MatchString("^[a-z]+$", word); ok {
    ///             n++
    ///         }
    ///     }
    ///     return n
    /// }
    /// ```
    /// ```go,mended
    /// import "regexp"
    /// var lower = regexp.MustCompile("^[a-z]+$")
    /// func count(words []string) (n int) {
    ///     for _, word := range words {
    ///         if lower.MatchString(word) {
    ///             n++
    ///         }
    ///     }
    ///     return n
    /// }
    /// ```
    SA6000, on calls_of(&["regexp.Match", "regexp.MatchReader", "regexp.MatchString"], compiled_in_a_loop)
}

fn compiled_in_a_loop<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    constant(cx, call.argument(0)?)?;
    let ssa = Ssa::of(cx);
    let blocks = ssa.blocks(ssa.locals.function_around(call.node)?);
    let name = blocks.is_in_loop(blocks.of(call.node)).then(|| call.function())??.full_name();
    cx.report(site(call), format!("calling {name} in a loop has poor performance, consider using regexp.Compile"));
    Some(())
}
