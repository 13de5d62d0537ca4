use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, UnaryOp};

rule! {
    /// `&*p` and `*&x` copy nothing.
    ///
    /// The two operators cancel out. To get a pointer to a copy, assign the value to a variable first.
    ///
    /// ```go,flagged
    /// func clone(p *int) *int { return &*p }
    /// ```
    /// ```go,mended
    /// func clone(p *int) *int {
    ///     copied := *p
    ///     return &copied
    /// }
    /// ```
    SA4001, on nodes(&[Kind::Unary], ineffective_copy)
}

fn ineffective_copy<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Unary { op: outer, operand } = node.kind() else { return None };
    let NodeKind::Unary { op: inner, operand } = operand.unparen().kind() else { return None };
    // cgo turns `&C.x` into `&*_Cvar_x`.
    let is_from_cgo =
        operand.unparen().name().is_some_and(|name| name.starts_with("_Cvar_") || name.starts_with("_Cfunc_"));
    if matches!((outer, inner), (UnaryOp::Address, UnaryOp::Star) | (UnaryOp::Star, UnaryOp::Address)) && !is_from_cgo {
        cx.report(node, format!("{outer}{inner}x will be simplified to x. It will not copy x."));
    }
    Some(())
}
