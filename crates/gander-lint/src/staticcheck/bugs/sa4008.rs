use gander::analysis::Cx;
use gander::{Category, Kind, Node, NodeKind};

use crate::ssa::{Ssa, Value, is_named_as_if_it_stops};
use crate::support::ensure;

rule! {
    /// The variable that a loop declares and tests never changes. The post statement may step the wrong one.
    ///
    /// ```go,flagged
    /// func table(n int) {
    ///     for i := 0; i < n; i++ {
    ///         for j := 0; j < n; i++ {
    ///             println(i * j)
    ///         }
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func table(n int) {
    ///     for i := 0; i < n; i++ {
    ///         for j := 0; j < n; j++ {
    ///             println(i * j)
    ///         }
    ///     }
    /// }
    /// ```
    SA4008, on nodes(&[Kind::For], unchanging_condition)
}

fn unchanging_condition<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::For { init: Some(init), cond: Some(cond), post: Some(post), body } = node.kind() else { return None };
    let (NodeKind::Binary { left, .. }, NodeKind::IncDec { operand, .. }) = (cond.kind(), post.kind()) else {
        return None;
    };
    let [declared, _] = init.children().array().filter(|_| matches!(init.tag(), Kind::Assign | Kind::Define))?;
    let variable = left.referent().filter(|&it| declared.tag() == Kind::Name && declared.object() == Some(it))?;
    // The right variable does not change either if the post statement is never reached.
    let may_leave = body.children().last().is_some_and(|last| match last.kind() {
        NodeKind::If { otherwise, .. } => otherwise.is_some(),
        NodeKind::ExprStmt(call) => is_named_as_if_it_stops(call),
        _ => matches!(last.tag(), Kind::Return | Kind::Branch | Kind::Switch | Kind::Select),
    });
    ensure(may_leave || operand.object() != Some(variable))?;

    let ssa = Ssa::of(cx).split();
    let value = ssa.value_of(ssa.definition(left)?);
    let operands =
        |value| if let Value::Phi(phi) = value { Some(ssa.operands(phi)?.1.collect::<Vec<_>>()) } else { None };
    let never_changes = match operands(value).as_deref() {
        Some(&[Value::Expr(first), again] | &[again, Value::Expr(first)]) => {
            first.value().is_some() && operands(again).is_some_and(|it| it == [value])
        }
        Some([_]) => true,
        Some(_) => false,
        None => !matches!(value, Value::Expr(it) if it.category() == Some(Category::Variable)),
    };
    ensure(never_changes)?;
    cx.report(cond, "variable in loop condition never changes");
    Some(())
}
