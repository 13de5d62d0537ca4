use gander::analysis::Cx;
use gander::{Call, Edit, File, Kind, Node};

use crate::support::{ensure, is_predeclared};
use crate::vet::common::{calls_in, imports, initializer};

rule! {
    /// The channel for `signal.Notify` has no buffer.
    ///
    /// Package signal does not wait for a receiver, so a signal is lost unless a goroutine is receiving just then.
    ///
    /// ```go,flagged
    /// import ("os"; "os/signal")
    /// func wait() { c := make(chan os.Signal); signal.Notify(c, os.Interrupt); <-c }
    /// ```
    /// ```go,mended
    /// import ("os"; "os/signal")
    /// func wait() { c := make(chan os.Signal, 1); signal.Notify(c, os.Interrupt); <-c }
    /// ```
    sigchanyzer, on files(file)
}

fn file<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    ensure(imports(cx, "os/signal"))?;
    let is_notify =
        |node: &Node| node.tag() == Kind::Selector && node.object().is_some_and(|it| it.is("os/signal.Notify"));
    file.nodes().filter(is_notify).for_each(|notify| _ = use_of_notify(cx, notify));
    Some(())
}

/// `signal.Notify` is called at once, or through a variable that is declared with it.
fn use_of_notify<'p>(cx: &Cx<'p>, notify: Node<'p>) -> Option<()> {
    if let Some(call) = notify.parent()?.as_call().filter(|call| call.callee == notify) {
        return unbuffered(cx, call);
    }
    let calls = notify.file().declarations().flat_map(calls_in);
    for call in calls.filter(|call| initializer(call.callee) == Some(notify)) {
        unbuffered(cx, call);
    }
    Some(())
}

fn unbuffered<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let channel = call.args.first()?;
    let is_make = |call: &Call| is_predeclared(call.callee, "make");
    let maker = match channel.as_call() {
        // Nobody can receive from a channel that is made in place: that is a way to ignore signals.
        Some(maker) => Some(maker).filter(|maker| !is_make(maker))?,
        None => initializer(channel)?.as_call()?,
    };
    let ty = maker.args.only()?;
    let finding = cx.report(call.node, "misuse of unbuffered os.Signal channel as argument to signal.Notify");
    if is_make(&maker) {
        finding.safe_fix("Change to buffer channel", [Edit::insert(ty.span().end, ", 1")]);
    }
    Some(())
}
