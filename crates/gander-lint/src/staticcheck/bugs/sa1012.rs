use gander::analysis::Cx;
use gander::{Edit, Kind, Node};

use crate::support::is_nil;

rule! {
    /// `nil` is passed as a `context.Context`.
    ///
    /// Any function that the context reaches may call its methods, and will then panic.
    ///
    /// ```go,flagged
    /// import "context"
    /// func fetch(ctx context.Context) {}
    /// func run() { fetch(nil) }
    /// ```
    /// ```go,mended
    /// import "context"
    /// func fetch(ctx context.Context) {}
    /// func run() { fetch(context.TODO()) }
    /// ```
    SA1012, on nodes(&[Kind::Call], nil_context)
}

const MESSAGE: &str = "do not pass a nil Context, even if a function permits it; pass context.TODO if you are unsure about which Context to use";

fn nil_context<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let context = node.children().get(1).filter(|first| is_nil(first.unparen()))?;
    node.as_call()?.function()?.ty().params().next().filter(|param| param.ty().is("context.Context"))?;
    let call_to = |name| [Edit::replace(context, cx.qualified("context", name) + "()")];
    // The callee may compare its context with nil.
    cx.report(context, MESSAGE)
        .unsafe_fix("Use context.TODO", call_to("TODO"))
        .unsafe_fix("Use context.Background", call_to("Background"));
    Some(())
}
