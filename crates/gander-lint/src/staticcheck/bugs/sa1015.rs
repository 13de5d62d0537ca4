use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{Exit, Ssa, Test, flag, site};
use crate::support::{ensure, stdlib_version};

rule! {
    /// Before Go 1.23, the ticker behind `time.Tick` can be neither stopped nor collected. That is a leak in a function that
    /// returns, unless it belongs to a command or a test.
    ///
    /// ```go,flagged
    /// -- go.mod --
    /// module example
    /// go 1.22
    /// -- example.go --
    /// import "time"
    /// func pause() { <-time.Tick(time.Second) }
    /// ```
    /// ```go,mended
    /// -- go.mod --
    /// module example
    /// go 1.22
    /// -- example.go --
    /// import "time"
    /// func pause() {
    ///     ticker := time.NewTicker(time.Second)
    ///     defer ticker.Stop()
    ///     <-ticker.C
    /// }
    /// ```
    SA1015, on calls_of(&["time.Tick"], leaking_ticker)
}

fn leaking_ticker<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (file, package) = (call.node.file(), cx.package());
    let is_command = || package.name() == "main" || package.imports().any(|it| it.path() == "github.com/spf13/cobra");
    ensure(stdlib_version(cx) < 23 && !file.is_test() && !is_command() && site(call) == call.node)?;

    let ssa = Ssa::of(cx);
    let blocks = ssa.blocks(ssa.locals.function_around(call.node)?);
    // A ticker's channel is never closed, so a loop over it does not end by itself.
    let follows_ticks = |block| match blocks.predecessors(block) {
        &[side] => {
            matches!(blocks.guard(side), Some((Test::Range(it), false)) if it.children().iter().any(|part| part.as_call_of("time.Tick").is_some()))
        }
        _ => false,
    };
    let returns = |&(block, exit): &(_, Exit)| match exit {
        Exit::Stop(call) => call.as_call_of("panic").is_none(),
        Exit::Return(_) => !follows_ticks(block),
    };
    ensure(blocks.exits.is_empty() || blocks.exits.iter().any(returns))?;
    let advice = "consider using it only in endless functions, tests and the main package, and use time.NewTicker here";
    flag(cx, call.node, format!("using time.Tick leaks the underlying ticker, {advice}"))
}
