use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind};

use crate::results::{Nilness, is_always_typed, is_concrete, nilness};
use crate::ssa::{Source, Ssa, Value, converted_by};
use crate::support::{ensure, is_nil, static_callee};

rule! {
    /// An interface is compared with `nil`, but it always holds a value of some type, so it is never nil.
    ///
    /// An interface that holds a nil pointer is not itself nil. A function whose result is an interface, such as `error`,
    /// must return a plain `nil` to say that there is nothing.
    ///
    /// ```go,flagged
    /// type Failure struct{}
    /// func (*Failure) Error() string { return "failed" }
    /// func try() error {
    ///     var failure *Failure
    ///     return failure
    /// }
    /// func works() bool { return try() == nil }
    /// ```
    /// ```go,mended
    /// func try() error { return nil }
    /// func works() bool { return try() == nil }
    /// ```
    SA4023, on nodes(&[Kind::Binary], never_nil_interface)
}

fn never_nil_interface<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Binary { op: op @ (BinaryOp::Eq | BinaryOp::Ne), left, right } = node.kind() else { return None };
    ensure(is_nil(right.unparen()) && left.ty()?.is_interface())?;
    let ssa = Ssa::of(cx).split();
    let hides_nil = |call: Node<'p>, index| {
        let function = call.as_call().and_then(static_callee).filter(|_| !node.file().is_test())?;
        (is_always_typed(cx, function, index) && nilness(cx, function, index) == Nilness::Maybe).then_some(function)
    };

    // Nearly every comparison is settled by the write before it.
    if let Some(variable) = ssa.locals.named(left) {
        match variable.dominating_source(left.unparen())?.0 {
            source if variable.converts(source) => {}
            Source::Expr(value) if value.tag() == Kind::Name || converted_by(value).is_some() => {}
            Source::Expr(call) => _ = hides_nil(call, 0)?,
            Source::Part(call, index) => _ = hides_nil(call, index)?,
            _ => return None,
        }
    }

    let message = format!("this comparison is {} true", if op == BinaryOp::Eq { "never" } else { "always" });
    let value = ssa.only_value(left)?;
    if let Some(boxing) = ssa.conversion(value) {
        let is_known = is_concrete(boxing.from);
        let origin = ssa.place(boxing.operand).filter(|_| boxing.is_boxing() && is_known && ssa.is_reachable(node))?;
        cx.report(node, message)
            .related(origin, "the lhs of the comparison gets its value from here and has a concrete type");
        return Some(());
    }
    let (call, index) = match value {
        Value::Expr(call) => (call, 0),
        Value::Part(call, index) => (call, index),
        _ => return None,
    };
    let function = hides_nil(call, index).filter(|_| ssa.is_reachable(node))?;
    let ordinal = ["st", "nd", "rd"].get(index).unwrap_or(&"th");
    let result = format!("the lhs of the comparison is the {}{ordinal} return value of this function call", index + 1);
    cx.report(node, message)
        .related(ssa.place(ssa.value(left))?, result)
        .related(function, format!("{} never returns a nil interface value", function.full_name()));
    Some(())
}
