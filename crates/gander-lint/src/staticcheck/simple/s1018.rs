use gander::analysis::Cx;
use gander::{BinaryOp, Edit, Kind, Node, TypeKind};

use crate::support::{
    CountedLoop, all_terms, assignment, counted_loop, ensure, equal_unparen, header, index, is_unshadowed, operands,
    skip_generated,
};

rule! {
    /// `copy` can move elements within one slice.
    ///
    /// The fix is unsafe: `copy` does not panic where the loop runs past the end.
    ///
    /// ```go,flagged
    /// func f(list []int, n, offset int) {
    ///     for i := 0; i < n; i++ {
    ///         list[i] = list[offset+i]
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(list []int, n, offset int) {
    ///     copy(list[:n], list[offset:])
    /// }
    /// ```
    S1018, on nodes(&[Kind::For], sliding_loop)
}

fn sliding_loop<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let CountedLoop { counter, limit, body, .. } = counted_loop(statement)?;
    let (target, source) = assignment(body)?;
    let ((slice, to), (source, from)) = (index(target)?, index(source)?);
    let (offset, step) = operands(from, BinaryOp::Add)?;
    ensure(equal_unparen(to, counter) && equal_unparen(step, counter) && equal_unparen(slice, source))?;
    ensure(all_terms(slice.ty()?, |term| matches!(term.kind(), TypeKind::Slice(_))))?;
    let (slice, limit, offset) = (slice.unparen().name()?, limit.unparen().name()?, offset.unparen().name()?);
    skip_generated(cx, statement)?;
    let finding = cx.report(header(statement), "should use copy() instead of loop for sliding slice elements");
    if is_unshadowed("copy", statement) {
        let call = format!("copy({slice}[:{limit}], {slice}[{offset}:])");
        finding.unsafe_fix("Replace the loop with copy", [Edit::replace(statement, call)]);
    }
    Some(())
}
