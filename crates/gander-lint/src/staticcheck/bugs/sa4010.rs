use gander::analysis::Cx;
use gander::{Call, Kind, Node, NodeKind};
use rustc_hash::FxHashSet;

use crate::ssa::{Role, Source, Ssa, Start, Use, Value, assignee, context, flag, needs_address};
use crate::support::ensure;

rule! {
    /// The result of `append` goes nowhere but into further appends, and nothing else shares the slice's array.
    ///
    /// The slice was probably meant to be returned or used.
    ///
    /// ```go,flagged
    /// func evens(n int) []int {
    ///     var found []int
    ///     for i := 0; i < n; i += 2 {
    ///         found = append(found, i)
    ///     }
    ///     return nil
    /// }
    /// ```
    /// ```go,mended
    /// func evens(n int) []int {
    ///     var found []int
    ///     for i := 0; i < n; i += 2 {
    ///         found = append(found, i)
    ///     }
    ///     return found
    /// }
    /// ```
    SA4010, on calls_of(&["append"], unobserved_append)
}

fn unobserved_append<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    let outermost = std::iter::successors(Some(call.node), |&it| appending(it)).take(16).last()?;
    let name = assignee(outermost)?;
    let variable = ssa.locals.named(name)?;
    // `s = append(s, x)` passes the slice on.
    let is_own_append =
        |node| appending(node).and_then(assignee).is_some_and(|it| it.object() == Some(variable.object));
    let is_plainly_used = variable.is_plainly_read(variable.written_by(name)?, |mention| match mention.source() {
        Some(Source::Expr(value)) => {
            value.as_call_of("append").and_then(|it| it.argument(0)?.object()) == Some(variable.object)
        }
        _ => is_own_append(mention.node),
    });
    let is_passed_on = |node| {
        assignee(node).is_some_and(|it| ssa.locals.named(it).is_some())
            || (appending(node).is_some() && !is_own_append(node))
    };
    ensure(!is_plainly_used || (variable.mentions.len() < 32 && variable.reads().any(is_passed_on)))?;

    ensure(!ssa.is_used(Start::Expr(call.node), |node| appending(node).map_or(Use::Counts, Use::Through)))?;
    let origins = private_origins(ssa, call)?;
    let judge = |node: Node<'p>| match context(node).map(|(parent, _)| parent) {
        Some(parent) if parent.tag() == Kind::Slice => Use::Through(parent),
        Some(parent) if parent == call.node || origins.contains(&Start::Expr(parent)) => Use::Ignored,
        _ => Use::Counts,
    };
    let is_shared = origins.iter().any(|&origin| ssa.is_used(origin, judge));
    ensure(!is_shared)?;
    flag(cx, call.node, "this result of append is never used, except maybe in other appends")
}

/// The call of `append` that has this slice as its first argument, or spreads it.
fn appending(node: Node<'_>) -> Option<Node<'_>> {
    let (parent, child) = context(node)?;
    let call = parent.as_call_of("append")?;
    (call.spread || call.argument(0) == Some(child)).then_some(parent)
}

/// All that the slice of an append comes from, if the function made that slice itself.
fn private_origins<'p>(ssa: Ssa<'_, 'p>, append: Call<'p>) -> Option<FxHashSet<Start<'p>>> {
    let (mut pending, mut origins) = (vec![ssa.value(append.argument(0)?)], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for value in ssa.alternatives(value).filter(|_| origins.len() < 64)? {
            let node = match value {
                Value::Zero(zero) => {
                    origins.insert(Start::Version(zero));
                    continue;
                }
                Value::Expr(node) => node,
                _ => return None,
            };
            match node.kind() {
                _ if !origins.insert(Start::Expr(node)) || ssa.is_nil(value) || node.as_call_of("make").is_some() => {}
                NodeKind::Composite { elements, .. } if elements.is_empty() => {}
                NodeKind::Slice { base, .. } if needs_address(base) => {
                    ensure(
                        ssa.locals.named(base)?.mentions.len() == 2
                            && ssa.locals.named(base)?.mentions[0].role == Role::Write,
                    )?;
                }
                NodeKind::Slice { base, .. } => pending.push(ssa.value(base)),
                _ => pending.push(ssa.value(node.as_call_of("append")?.argument(0)?)),
            }
        }
    }
    Some(origins)
}
