use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, Object};

use crate::support::{ensure, named_object, parent_unparen, sides, skip_generated};

rule! {
    /// A type switch can declare a variable that has the type of each case, which spares asserting it again.
    ///
    /// The fix is unsafe: the variable is a copy, and has another type in every case.
    ///
    /// ```go,flagged
    /// func f(x any) {
    ///     switch x.(type) {
    ///     case int:
    ///         println(x.(int) + 1)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(x any) {
    ///     switch x := x.(type) {
    ///     case int:
    ///         println(x + 1)
    ///     }
    /// }
    /// ```
    S1034, on nodes(&[Kind::TypeGuard], asserts_again)
}

fn asserts_again<'p>(cx: &Cx<'p>, guard: Node<'p>) -> Option<()> {
    let NodeKind::TypeGuard { binding: None, base } = guard.kind() else { return None };
    let NodeKind::Switch { init: None, clauses, .. } = guard.parent()?.kind() else { return None };
    let variable = named_object(base)?;
    let by_clause: Vec<_> = clauses.iter().map(|clause| repeated_assertions(clause, variable)).collect();
    let spare: Vec<_> = by_clause.iter().flatten().flatten().copied().collect();
    ensure(!spare.is_empty())?;
    skip_generated(cx, guard)?;

    let name = variable.name();
    let message = format!(
        "assigning the result of this type assertion to a variable (switch {name} := {name}.(type)) \
         could eliminate type assertions in switch cases"
    );
    let mut finding = cx.report(guard, message);
    for &assertion in &spare {
        finding = finding.related(assertion, "could eliminate this type assertion");
    }
    let gives_one_value = |assertion: &Node<'p>| {
        parent_unparen(*assertion).and_then(sides).is_none_or(|(left, right)| left.len() == right.len())
    };
    if by_clause.iter().all(Option::is_some) && spare.iter().all(gives_one_value) {
        let binding = Edit::replace(guard, format!("{name} := {}", guard.text()));
        let uses = spare.iter().map(|&assertion| Edit::replace(assertion, name));
        finding.unsafe_fix("Declare a variable in the switch", std::iter::once(binding).chain(uses));
    }
    Some(())
}

/// The assertions of the variable to the type of the case. `None` if it has others too, which they may mirror.
fn repeated_assertions<'p>(clause: Node<'p>, variable: Object<'p>) -> Option<Vec<Node<'p>>> {
    let NodeKind::CaseClause { values, .. } = clause.kind() else { return None };
    let Some(case) = values.only() else { return Some(Vec::new()) };
    let assertions = clause.walk().filter(|node| matches!(node.tag(), Kind::Assert | Kind::TypeGuard));
    let repeated = |assertion: Node<'p>| {
        let NodeKind::Assert { base, ty } = assertion.kind() else { return None };
        (base.tag() == Kind::Name && base.object()? == variable && ty.ty()?.is_identical(case.ty()?))
            .then_some(assertion)
    };
    assertions.map(repeated).collect()
}
