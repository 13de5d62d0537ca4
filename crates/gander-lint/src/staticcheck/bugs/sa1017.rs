use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{Ssa, Value, constant, flag};
use crate::support::ensure;

rule! {
    /// Signals are delivered without waiting, so one is lost if the channel has no buffer and nobody is receiving just then.
    ///
    /// ```go,flagged
    /// import ("os"; "os/signal")
    /// func wait() {
    ///     signals := make(chan os.Signal)
    ///     signal.Notify(signals, os.Interrupt)
    ///     <-signals
    /// }
    /// ```
    /// ```go,mended
    /// import ("os"; "os/signal")
    /// func wait() {
    ///     signals := make(chan os.Signal, 1)
    ///     signal.Notify(signals, os.Interrupt)
    ///     <-signals
    /// }
    /// ```
    SA1017, on calls_of(&["os/signal.Notify"], unbuffered_signals)
}

fn unbuffered_signals<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (ssa, channel) = (Ssa::of(cx).split(), call.argument(0)?);
    let value = ssa.value(channel);
    let Value::Expr(made) = ssa.conversion(value).map_or(value, |it| it.operand) else { return None };
    let size = made.as_call_of("make")?.argument(1).map_or(Some(0), |size| constant(cx, size)?.as_i64())?;
    ensure(size == 0)?;
    flag(cx, channel, "the channel used with signal.Notify should be buffered")
}
