use gander::Call;
use gander::analysis::Cx;

rule! {
    /// A call of `append` has nothing to append.
    ///
    /// With the slice as its only argument, `append` returns that slice as it is. The values were probably forgotten.
    ///
    /// ```go,flagged
    /// func add(names []string, name string) []string { return append(names) }
    /// ```
    /// ```go,mended
    /// func add(names []string, name string) []string { return append(names, name) }
    /// ```
    appends, on calls_of(&["append"], nothing_to_append)
}

fn nothing_to_append<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    call.args.only()?;
    cx.report(call.node, "append with no values");
    Some(())
}
