use gander::analysis::Cx;
use gander::{Edit, Kind, Node, Span, UnaryOp};

use crate::support::unary;

rule! {
    /// A condition is negated twice.
    ///
    /// Go converts nothing to `bool`, so `!!x` is just `x`. One `!` may be a slip of the finger.
    ///
    /// ```go,flagged
    /// func isOff(on bool) bool { return !!on }
    /// ```
    /// ```go,mended
    /// func isOff(on bool) bool { return !on }
    /// ```
    SA4013, on nodes(&[Kind::Unary], double_negation)
}

fn double_negation<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let single = unary(node, UnaryOp::Not)?.unparen();
    let plain = unary(single, UnaryOp::Not)?;
    cx.report(node, "negating a boolean twice has no effect; is this a typo?")
        .unsafe_fix("Remove double negation", keep_only(plain, node))
        .unsafe_fix("Turn into single negation", keep_only(single, node));
    Some(())
}

fn keep_only(part: Node, whole: Node) -> [Edit; 2] {
    let (part, whole) = (part.span(), whole.span());
    [Edit::remove(Span::new(whole.start, part.start)), Edit::remove(Span::new(part.end, whole.end))]
}
