use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::int_literal;

rule! {
    /// `time.Sleep` gets a small number without a unit.
    ///
    /// A duration counts nanoseconds, so `time.Sleep(5)` returns at once. Numbers above 120 are taken to be meant.
    ///
    /// ```go,flagged
    /// import "time"
    /// func pause() { time.Sleep(5) }
    /// ```
    /// ```go,mended
    /// import "time"
    /// func pause() { time.Sleep(5 * time.Nanosecond) }
    /// ```
    SA1004, on calls_of(&["time.Sleep"], tiny_sleep)
}

fn tiny_sleep<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let duration = call.args.only()?.unparen();
    let count = int_literal(duration).filter(|&count| count != 0 && count <= 120)?;
    let times = |unit| [Edit::replace(duration, format!("{} * {}", duration.text(), cx.qualified("time", unit)))];
    // Naming the nanoseconds changes nothing, but would hide the mistake.
    cx.report(duration, format!("sleeping for {count} nanoseconds is probably a bug; be explicit if it isn't"))
        .unsafe_fix("Explicitly use nanoseconds", times("Nanosecond"))
        .unsafe_fix("Use seconds", times("Second"));
    Some(())
}
