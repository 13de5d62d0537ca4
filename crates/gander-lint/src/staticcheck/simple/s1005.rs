use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, Span, UnaryOp};

use crate::support::{ensure, index, is_blank, sides, skip_generated, unary};

rule! {
    /// A blank identifier can be left out where its value is optional: in a `range`, a receive or a look-up in a map.
    ///
    /// ```go,flagged
    /// func f(list []int, m map[int]int) {
    ///     for i, _ := range list {
    ///         n, _ := m[i]
    ///         println(n)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(list []int, m map[int]int) {
    ///     for i := range list {
    ///         n := m[i]
    ///         println(n)
    ///     }
    /// }
    /// ```
    S1005, on nodes(&[Kind::Assign, Kind::Define], blank_assignment), on nodes(&[Kind::Range], blank_range_variable)
}

fn blank_assignment<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let (left, right) = sides(statement)?;
    let (first, last, value) = (left.first()?, left.last().filter(|&last| is_blank(last))?, right.only()?);
    let receives = unary(value, UnaryOp::Receive).is_some();
    let spare = if receives && is_blank(first) {
        Span::new(first.span().start, value.span().start)
    } else {
        ensure(left.len() == 2 && (receives || index(value).is_some()))?;
        Span::new(first.span().end, last.span().end)
    };
    report(cx, statement, Edit::remove(spare))
}

fn blank_range_variable<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::Range { left, subject, .. } = statement.kind() else { return None };
    let (key, last) = (left.first()?, left.last().filter(|&last| is_blank(last))?);
    ensure(subject.ty()?.signature().is_none() && statement.file().go_version() >= 4)?;
    if is_blank(key) {
        report(cx, key, Edit::replace(Span::new(key.span().start, subject.span().start), "range "))
    } else {
        report(cx, last, Edit::remove(Span::new(key.span().end, last.span().end)))
    }
}

fn report<'p>(cx: &Cx<'p>, at: Node<'p>, edit: Edit) -> Option<()> {
    skip_generated(cx, at)?;
    cx.report(at, "unnecessary assignment to the blank identifier").safe_fix("Remove the blank identifier", [edit]);
    Some(())
}
