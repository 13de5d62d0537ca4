use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::{ensure, is_imported, may_have_side_effects, safe_if, sibling, skip_generated};

rule! {
    /// `time.Now().Sub(t)` has a shorter name.
    ///
    /// `time.Since(t)` gives the same duration, and says what is meant.
    ///
    /// ```go,flagged
    /// import "time"
    /// func f(start time.Time) time.Duration { return time.Now().Sub(start) }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func f(start time.Time) time.Duration { return time.Since(start) }
    /// ```
    S1012, on calls_of(&["(time.Time).Sub"], time_since)
}

fn time_since<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (now, start) = (call.receiver()?.as_call_of("time.Now")?, call.args.only()?);
    ensure(is_imported(now))?;
    skip_generated(cx, call.node)?;
    // `time.Since(f())` reads the clock after the call of `f`, and no longer before it.
    let is_safe = !may_have_side_effects(start);
    cx.report(call.node, "should use time.Since instead of time.Now().Sub").fix(
        safe_if(is_safe),
        "Use time.Since",
        [Edit::replace(call.callee, sibling(now, "Since"))],
    );
    Some(())
}
