use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind, Span, UnaryOp};

use crate::support::{
    bare, binary, bool_literal, comments_in, ensure, int_literal, line, opposite, plain_if, render, render_source,
    skip_generated, statements,
};

rule! {
    /// An `if` that only chooses between `return true` and `return false` can return its condition.
    ///
    /// The last of a series of `if` statements is left alone, and so is one with comments.
    ///
    /// ```go,flagged
    /// func f(n int) bool {
    ///     if n > 0 {
    ///         return true
    ///     }
    ///     return false
    /// }
    /// ```
    /// ```go,mended
    /// func f(n int) bool {
    ///     return n > 0
    /// }
    /// ```
    S1008, on nodes(&[Kind::Block], returns_its_condition)
}

fn returns_its_condition<'p>(cx: &Cx<'p>, block: Node<'p>) -> Option<()> {
    let mut backwards = statements(block)?.iter().rev();
    let (last, test, previous) = (backwards.next()?, backwards.next()?, backwards.next());
    let (cond, then) = plain_if(test)?;
    let (cond, early, late) = (cond.unparen(), returned_bool(then)?, returned_bool(last)?);
    ensure(early != late && previous.is_none_or(|previous| previous.tag() != Kind::If))?;
    ensure(binary(cond).is_none_or(|(_, op, _)| op.is_comparison()))?;
    ensure(!is_commented(block, previous, test, last))?;
    skip_generated(cx, block)?;
    let (result, cond) = (if early { render(cond) } else { render_source(&negated(cond)?) }, render(cond));
    cx.report(test, format!("should use 'return {result}' instead of 'if {cond} {{ return {early} }}; return {late}'"));
    Some(())
}

fn returned_bool(statement: Node<'_>) -> Option<bool> {
    let NodeKind::Return(results) = bare(statement).kind() else { return None };
    bool_literal(results.only()?)
}

/// The opposite of the condition, as the message words it.
fn negated(cond: Node<'_>) -> Option<String> {
    Some(match cond.kind() {
        NodeKind::Binary { op, left, right } => {
            let is_count = ["len", "cap", "copy"].iter().any(|name| left.as_call_of(name).is_some());
            let is_nonzero = op == BinaryOp::Gt && is_count && int_literal(right) == Some(0);
            format!("{} {} {}", left.text(), if is_nonzero { BinaryOp::Eq } else { opposite(op)? }, right.text())
        }
        NodeKind::Unary { op: UnaryOp::Not, operand } => operand.text().into(),
        NodeKind::Name(_) | NodeKind::Call { .. } | NodeKind::Index { .. } | NodeKind::Unary { .. } => {
            format!("!{}", cond.text())
        }
        _ => format!("!({})", cond.text()),
    })
}

/// Whether a comment belongs to one of the two statements.
///
/// A comment belongs to what precedes it if it starts on that line, or on the next and a blank line follows.
/// Otherwise it belongs to what follows it.
fn is_commented<'p>(block: Node<'p>, previous: Option<Node<'p>>, test: Node<'p>, last: Node<'p>) -> bool {
    let file = block.file();
    let line = |offset| line(file, offset);
    let start = previous.map_or(block.span().start, |previous| previous.span().end);
    let mut above = comments_in(file, Span::new(start, test.span().start));
    if previous.is_some() {
        above = &above[above.partition_point(|comment| line(comment.start) == line(start))..];
        let is_one_run = above.windows(2).all(|pair| line(pair[1].start) <= line(pair[0].end) + 1);
        let (first, end) = (above.first(), above.last().map_or(start, |comment| comment.end));
        let trails = first.is_some_and(|first| line(first.start) == line(start) + 1);
        if is_one_run && trails && line(end) + 1 < line(test.span().start) {
            above = &[];
        }
    }
    let within = comments_in(file, Span::new(test.span().start, block.span().end));
    !above.is_empty() || within.first().is_some_and(|comment| line(comment.start) <= line(last.span().end) + 1)
}
