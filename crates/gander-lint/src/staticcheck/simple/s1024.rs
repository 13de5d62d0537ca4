use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::{ensure, is_imported, sibling, skip_generated, stdlib_version};

rule! {
    /// `t.Sub(time.Now())` has a shorter name.
    ///
    /// ```go,flagged
    /// import "time"
    /// func f(deadline time.Time) time.Duration { return deadline.Sub(time.Now()) }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func f(deadline time.Time) time.Duration { return time.Until(deadline) }
    /// ```
    S1024, on calls_of(&["(time.Time).Sub"], time_until)
}

fn time_until<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let now = call.args.only()?.as_call_of("time.Now")?;
    ensure(is_imported(now) && stdlib_version(cx) >= 8)?;
    skip_generated(cx, call.node)?;
    let finding = cx.report(call.node, "should use time.Until instead of t.Sub(time.Now())");
    if let Some(deadline) = call.receiver().filter(|it| it.ty().is_some_and(|ty| ty.is("time.Time"))) {
        let until = format!("{}({})", sibling(now, "Until"), deadline.unparen().text());
        finding.safe_fix("Use time.Until", [Edit::replace(call.node, until)]);
    }
    Some(())
}
