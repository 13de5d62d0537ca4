use gander::analysis::Cx;
use gander::{Call, Node, ObjectKind};

use crate::ssa::{Ssa, Value, flag, site};
use crate::support::ensure;

rule! {
    /// The first argument of `errors.Is` is another package's variable, such as `io.EOF`. That is the error to look for, and
    /// belongs second: only the first is unwrapped.
    ///
    /// ```go,flagged
    /// import ("errors"; "io")
    /// func ended(err error) bool { return errors.Is(io.EOF, err) }
    /// ```
    /// ```go,mended
    /// import ("errors"; "io")
    /// func ended(err error) bool { return errors.Is(err, io.EOF) }
    /// ```
    SA1032, on calls_of(&["errors.Is"], swapped_errors)
}

fn swapped_errors<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (ssa, [error, target]) = (Ssa::of(cx), call.args.array()?);
    let is_foreign = |node: Node<'p>| {
        node.object().is_some_and(|it| {
            it.kind() == ObjectKind::Var
                && it.ty().is_error()
                && it.package().is_some_and(|it| it.path() != cx.package().path())
        })
    };
    let holds_foreign =
        |node| ssa.only_expression(node, is_foreign).is_some_and(|it| ssa.split().value(node) == Value::Expr(it));
    ensure(holds_foreign(error) && !holds_foreign(target))?;
    flag(cx, site(call), "arguments have the wrong order")
}
