use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::support::{
    bare, ensure, equal_unparen, header, index, is_empty_block, may_have_side_effects, presence_test, refers_to,
    replace_statement, safe_if, skip_generated,
};

rule! {
    /// `delete` does nothing if the key is absent, so it needs no test.
    ///
    /// ```go,flagged
    /// func f(m map[string]int, key string) {
    ///     if _, ok := m[key]; ok {
    ///         delete(m, key)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(m map[string]int, key string) {
    ///     delete(m, key)
    /// }
    /// ```
    S1033, on nodes(&[Kind::If], guarded_delete)
}

fn guarded_delete<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::If { init: Some(init), cond, then, otherwise } = statement.kind() else { return None };
    let (ok, entry) = presence_test(init).filter(|_| init.tag() == Kind::Define)?;
    let ((map, key), delete) = (index(entry)?, bare(then).as_call_of("delete")?);
    let [from, deleted] = delete.args.array()?;
    ensure(otherwise.is_none_or(is_empty_block) && equal_unparen(ok, cond))?;
    ensure(equal_unparen(map, from) && equal_unparen(key, deleted))?;
    skip_generated(cx, statement)?;
    let is_safe = !may_have_side_effects(entry) && !refers_to(delete.node, ok.object()?);
    cx.report(header(statement), "unnecessary guard around call to delete").fix(
        safe_if(is_safe),
        "Remove the guard",
        [replace_statement(statement, &delete.node.text())],
    );
    Some(())
}
