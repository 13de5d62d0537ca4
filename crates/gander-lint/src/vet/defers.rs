use gander::analysis::Cx;
use gander::{Call, Kind};

rule! {
    /// `time.Since` is among the arguments of a deferred call.
    ///
    /// The arguments are evaluated at the `defer` statement, so the time is taken before the work and not after it.
    ///
    /// ```go,flagged
    /// import ("log"; "time")
    /// func work(start time.Time) { defer log.Print(time.Since(start)) }
    /// ```
    /// ```go,mended
    /// import ("log"; "time")
    /// func work(start time.Time) { defer func() { log.Print(time.Since(start)) }() }
    /// ```
    defers, on calls_of(&["time.Since"], taken_early)
}

fn taken_early<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    call.node.ancestors().take_while(|outer| outer.tag() != Kind::Block).find(|outer| outer.tag() == Kind::Defer)?;
    cx.report(call.node, "call to time.Since is not deferred");
    Some(())
}
