use gander::Call;
use gander::analysis::Cx;

use crate::support::is_generated;

rule! {
    /// `append` has nothing to append.
    ///
    /// It returns its argument, and makes no copy.
    ///
    /// ```go,flagged
    /// func add(all []int, n int) []int { return append(all) }
    /// ```
    /// ```go,mended
    /// func add(all []int, n int) []int { return append(all, n) }
    /// ```
    SA4021, on calls_of(&["append"], idle_append)
}

fn idle_append<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    if call.args.len() == 1 && !is_generated(cx, call.node) {
        cx.report(call.node, "x = append(y) is equivalent to x = y");
    }
    Some(())
}
