use gander::analysis::Cx;
use gander::{BinaryOp, Edit, Kind, Node, NodeKind, Safety, Span};
use rustc_hash::FxHashSet;

use crate::support::{
    binary, ensure, equal, exposes_composite, header, may_have_side_effects, render, safe_if, untyped_kind,
};

rule! {
    /// If every case compares the same value, that value can be the tag of the switch.
    ///
    /// ```go,flagged
    /// func f(n int) {
    ///     switch {
    ///     case n == 1 || n == 2:
    ///         println("few")
    ///     case n == 3:
    ///         println("many")
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(n int) {
    ///     switch n {
    ///     case 1, 2:
    ///         println("few")
    ///     case 3:
    ///         println("many")
    ///     }
    /// }
    /// ```
    QF1002, on nodes(&[Kind::Switch], untagged_switch)
}

fn untagged_switch<'p>(cx: &Cx<'p>, switch: Node<'p>) -> Option<()> {
    let NodeKind::Switch { init, tag: None, clauses } = switch.kind() else { return None };
    let (mut cases, mut edits) = (Cases::default(), Vec::new());
    for clause in clauses {
        let NodeKind::CaseClause { values, .. } = clause.kind() else { return None };
        for condition in values {
            edits.push((condition, cases.add(condition)?));
        }
    }
    let tag = cases.tag?;
    let finding = cx.report(header(switch), format!("could use tagged switch on {}", render(tag)));
    let start = init.map_or(switch.span().start + "switch".len() as u32, |init| init.span().end);
    let rest = &switch.file().text()[start as usize..];
    let brace = rest.iter().position(|byte| !b" \t;".contains(byte)).filter(|&at| rest[at] == b'{');
    if let Some(brace) = brace.filter(|_| cases.would_compile()) {
        let separator = if init.is_some() { ";" } else { "" };
        let tag = Edit::replace(Span::new(start, start + brace as u32), format!("{separator} {} ", tag.text()));
        let values = edits.into_iter().map(|(condition, values)| Edit::replace(condition, list(&values)));
        finding.fix(cases.safety(), "Use a tagged switch", std::iter::once(tag).chain(values));
    }
    Some(())
}

/// Conditions that all compare one value, the tag, with others.
#[derive(Default)]
pub(super) struct Cases<'p> {
    pub tag: Option<Node<'p>>,
    values: Vec<Node<'p>>,
}

impl<'p> Cases<'p> {
    /// The `a` and `b` of `tag == a || tag == b`. `None` for any other condition.
    pub fn add(&mut self, condition: Node<'p>) -> Option<Vec<Node<'p>>> {
        let (known, mut pending) = (self.values.len(), vec![condition]);
        while let Some(condition) = pending.pop() {
            match binary(condition)? {
                (left, BinaryOp::OrOr, right) => pending.extend([right, left]),
                (tag, BinaryOp::Eq, value) => {
                    ensure(!may_have_side_effects(condition) && self.tag.is_none_or(|first| equal(first, tag)))?;
                    self.tag.get_or_insert(tag);
                    self.values.push(value);
                }
                _ => return None,
            }
        }
        Some(self.values[known..].to_vec())
    }

    /// The system's constants may coincide on another platform, as `EAGAIN` and `EWOULDBLOCK` do on most.
    pub fn safety(&self) -> Safety {
        let mut homes = self.values.iter().filter_map(|value| value.unparen().object()?.package());
        safe_if(!homes.any(|home| home.path() == "syscall" || home.path().starts_with("golang.org/x/sys/")))
    }

    /// A tag must have a type of its own, and no constant may be listed twice.
    pub fn would_compile(&self) -> bool {
        let mut seen = FxHashSet::default();
        self.tag.is_some_and(|tag| untyped_kind(tag).is_none() && !exposes_composite(tag))
            && self.values.iter().filter_map(|value| value.value()).all(|value| seen.insert(value.exact_string()))
    }
}

/// The values of a case.
pub(super) fn list(values: &[Node<'_>]) -> String {
    values.iter().map(|value| value.unparen().text()).collect::<Vec<_>>().join(", ")
}
