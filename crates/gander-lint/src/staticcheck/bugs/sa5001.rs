use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, TypeKind};

use crate::support::{is_blank, render, selector, sides};

rule! {
    /// `Close` is deferred before the error of opening is looked at.
    ///
    /// After a failure there is nothing to close, and the deferred call may panic on a nil value.
    ///
    /// ```go,flagged
    /// import "os"
    /// func touch(path string) error {
    ///     f, err := os.Create(path)
    ///     defer f.Close()
    ///     return err
    /// }
    /// ```
    /// ```go,mended
    /// import "os"
    /// func touch(path string) error {
    ///     f, err := os.Create(path)
    ///     if err != nil {
    ///         return err
    ///     }
    ///     return f.Close()
    /// }
    /// ```
    SA5001, on nodes(&[Kind::Defer], early_defer)
}

fn early_defer<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Defer(close) = node.kind() else { return None };
    let (left, right) = sides(node.previous_sibling()?)?;
    let (mut closed, _) = selector(close.as_call()?.callee).filter(|(_, method)| method.name() == Some("Close"))?;
    // As in `response.Body.Close()`.
    while let NodeKind::Selector { base, .. } = closed.kind() {
        closed = base;
    }
    let open = right.only()?.as_call()?;
    let TypeKind::Func(signature) = open.callee.ty()?.kind() else { return None };
    let has_error = left.len() > 1 && !is_blank(left.last()?) && signature.results.last()?.ty().is_error();
    if has_error && left.first()?.name()? == closed.name()? && node.parent()?.tag() == Kind::Block {
        let (open, close) = (render(open.callee), render(close));
        cx.report(node, format!("should check error returned from {open}() before deferring {close}"));
    }
    Some(())
}
