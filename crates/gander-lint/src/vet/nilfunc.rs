use gander::analysis::Cx;
use gander::{BinaryOp, Category, Kind, Node, NodeKind, ObjectKind};

use crate::support::{binary, is_nil};

rule! {
    /// A declared function or method is compared with nil.
    ///
    /// It never is nil. Usually the parentheses of a call are missing.
    ///
    /// ```go,flagged
    /// import "context"
    /// func isOver(ctx context.Context) bool { return ctx.Err != nil }
    /// ```
    /// ```go,mended
    /// import "context"
    /// func isOver(ctx context.Context) bool { return ctx.Err() != nil }
    /// ```
    nilfunc, on nodes(&[Kind::Binary], compared_with_nil)
}

fn compared_with_nil<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    node.children().iter().find(|operand| operand.unparen().category() == Some(Category::Nil))?;
    let (left, op, right) = binary(node)?;
    let (symbol, outcome) = match op {
        BinaryOp::Eq => ("==", false),
        BinaryOp::Ne => ("!=", true),
        _ => return None,
    };
    let other = if is_nil(right.unparen()) { left } else { is_nil(left.unparen()).then_some(right)? }.unparen();
    let other = if let NodeKind::Index { base, .. } = other.kind() { base } else { other };
    let function = other.object().filter(|it| matches!(it.kind(), ObjectKind::Func | ObjectKind::Method))?;
    cx.report(node, format!("comparison of function {} {symbol} nil is always {outcome}", function.name()));
    Some(())
}
