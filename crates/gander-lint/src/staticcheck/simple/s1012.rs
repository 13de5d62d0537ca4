use gander::analysis::Cx;
use gander::{Call, Edit};

rule! {
    /// `time.Now().Sub(t)` has a shorter name.
    ///
    /// `time.Since(t)` gives the same duration, and says what is meant.
    ///
    /// ```go,flagged
    /// import "time"
    ///
    /// func elapsed(start time.Time) time.Duration { return time.Now().Sub(start) }
    /// ```
    /// ```go,mended
    /// import "time"
    ///
    /// func elapsed(start time.Time) time.Duration { return time.Since(start) }
    /// ```
    S1012, on calls_of(&["(time.Time).Sub"], time_since)
}

fn time_since<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    call.receiver()?.as_call_of("time.Now")?;
    let since = format!("{}({})", cx.qualified("time", "Since"), call.argument(0)?.text());
    cx.report(call.node, "should use time.Since instead of time.Now().Sub")
        .safe_fix("Replace with call to time.Since", [Edit::replace(call.node, since)]);
    Some(())
}
