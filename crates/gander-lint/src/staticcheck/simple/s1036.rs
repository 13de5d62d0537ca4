use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind};

use crate::support::{
    assignment, bare, ensure, equal_unparen, header, index, int_literal, may_have_side_effects, presence_test,
    refers_to, replace_statement, safe_if,
};

rule! {
    /// An absent key has the zero value, so adding or appending to it needs no special case.
    ///
    /// ```go,flagged
    /// func f(counts map[string]int, word string) {
    ///     if _, ok := counts[word]; ok {
    ///         counts[word]++
    ///     } else {
    ///         counts[word] = 1
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(counts map[string]int, word string) {
    ///     counts[word]++
    /// }
    /// ```
    S1036, on nodes(&[Kind::If], guarded_update)
}

fn guarded_update<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::If { init: Some(init), cond, then, otherwise } = statement.kind() else { return None };
    let (ok, entry) = presence_test(init).filter(|_| init.tag() == Kind::Define)?;
    let (update, (started, first)) = (bare(then), assignment(otherwise?)?);
    let (updated, agrees) = match update.kind() {
        NodeKind::IncDec { op: BinaryOp::Add, operand } => (operand, int_literal(first)? == 1),
        NodeKind::Compound { op: BinaryOp::Add, left, right } => (left, equal_unparen(right, first)),
        _ => {
            let (left, right) = assignment(update)?;
            let args = right.as_call_of("append")?.args;
            let NodeKind::Composite { elements, .. } = first.unparen().kind() else { return None };
            let same_elements = args.len() == elements.len() + 1
                && args.skip(1).iter().zip(elements).all(|(added, element)| equal_unparen(added, element));
            (left, same_elements && equal_unparen(args.first()?, entry))
        }
    };
    ensure(agrees && index(entry).is_some() && equal_unparen(ok, cond) && !may_have_side_effects(entry))?;
    ensure(equal_unparen(updated, entry) && equal_unparen(started, entry))?;
    let finding = cx.report(header(statement), "unnecessary guard around map access");
    if !refers_to(update, ok.object()?) {
        // `append` may leave more capacity than the literal has.
        let is_safe = update.tag() != Kind::Assign && !may_have_side_effects(first);
        finding.fix(safe_if(is_safe), "Remove the guard", [replace_statement(statement, &update.text())]);
    }
    Some(())
}
