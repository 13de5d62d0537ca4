use gander::analysis::Cx;
use gander::{Call, Edit, Kind, Node, Span};

use crate::support::names_any;

rule! {
    /// A program asks about a signal that no program can catch.
    ///
    /// The kernel never delivers `SIGKILL` and `SIGSTOP`. The polite request to end is `SIGTERM`.
    ///
    /// ```go,flagged
    /// import ("os"; "os/signal")
    /// func watch(c chan os.Signal) { signal.Notify(c, os.Interrupt, os.Kill) }
    /// ```
    /// ```go,mended
    /// import ("os"; "os/signal"; "syscall")
    /// func watch(c chan os.Signal) { signal.Notify(c, os.Interrupt, syscall.SIGTERM) }
    /// ```
    SA1016, on calls_of(&["os/signal.Ignore", "os/signal.Notify", "os/signal.Reset"], untrappable_signal)
}

fn untrappable_signal<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let has_sigterm = call.args.iter().any(|argument| names_any(signal(argument), &["syscall.SIGTERM"]));
    for (index, argument) in call.args.iter().enumerate() {
        let signal = signal(argument);
        let is_kill = names_any(signal, &["os.Kill", "syscall.SIGKILL"]);
        if signal.tag() != Kind::Selector || !(is_kill || names_any(signal, &["syscall.SIGSTOP"])) {
            continue;
        }
        let name = signal.text();
        let mut finding = match is_kill {
            true => cx.report(signal, format!("{name} cannot be trapped (did you mean syscall.SIGTERM?)")),
            false => cx.report(signal, "syscall.SIGSTOP cannot be trapped"),
        };
        if is_kill && !has_sigterm {
            let sigterm = Edit::replace(argument, cx.qualified("syscall", "SIGTERM"));
            finding = finding.unsafe_fix(format!("Use syscall.SIGTERM instead of {name}"), [sigterm]);
        }
        // A call that lists no signal means all of them, so the first one stays.
        if index > call.is("os/signal.Notify").into() {
            let with_comma = Span::new(call.args.get(index - 1)?.span().end, argument.span().end);
            finding.unsafe_fix(format!("Remove {name} from list of arguments"), [Edit::remove(with_comma)]);
        }
    }
    Some(())
}

/// The `x` of `os.Signal(x)`, or else the argument itself.
fn signal(argument: Node) -> Node {
    let conversion = argument.as_call().filter(|call| names_any(call.callee, &["os.Signal"]));
    conversion.and_then(|call| call.args.only()).unwrap_or(argument)
}
