use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind};

use crate::purity::is_pure;
use crate::support::{
    assignment, definition, ensure, equal_unparen, header, index, is_blank, may_have_side_effects_with, named_object,
    refers_to, render, render_source, skip_generated, statements,
};

rule! {
    /// One call of `append` can add all the elements of a slice.
    ///
    /// The fix is unsafe: the result may have another capacity, and slices that overlap are copied in another order.
    ///
    /// ```go,flagged
    /// func f(all, more []int) []int {
    ///     for _, n := range more {
    ///         all = append(all, n)
    ///     }
    ///     return all
    /// }
    /// ```
    /// ```go,mended
    /// func f(all, more []int) []int {
    ///     all = append(all, more...)
    ///     return all
    /// }
    /// ```
    S1011, on nodes(&[Kind::Range], appending_loop)
}

fn appending_loop<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::Range { left, subject, body, .. } = statement.kind() else { return None };
    let (body, subject, key) = (statements(body)?, subject.unparen(), left.first()?);
    let (target, call) = assignment(body.last()?)?;
    let [extended, added] = call.as_call_of("append")?.args.array()?;
    let is_element =
        |node| index(node).is_some_and(|(base, at)| equal_unparen(base, subject) && equal_unparen(at, key));
    let value = match (left.get(1), body.len()) {
        (Some(value), 1) if is_blank(key) => Some(value),
        (None, 1) if is_element(added) => None,
        (None, 2) => Some(definition(body.first()?).filter(|&(_, element)| is_element(element))?.0),
        _ => return None,
    };
    ensure(equal_unparen(target, extended) && target.ty()?.is_identical(subject.ty()?))?;

    // The loop evaluates these in each round.
    let varies = |node| may_have_side_effects_with(node, |function| is_pure(cx, function));
    if let Some(value) = value {
        ensure(equal_unparen(value, added) && !refers_to(target, named_object(value)?))?;
    }
    if left.len() == 1 {
        ensure(!refers_to(target, named_object(key)?) && !varies(subject))?;
    }
    ensure(!varies(target))?;
    skip_generated(cx, statement)?;

    let (target, call) = (target.unparen(), format!("append({}, {}...)", target.unparen().text(), subject.text()));
    let message = format!("should replace loop with {} = {}", render(target), render_source(&call));
    let edit = Edit::replace(statement, format!("{} = {call}", target.text()));
    cx.report(header(statement), message).unsafe_fix("Replace the loop with one append", [edit]);
    Some(())
}
