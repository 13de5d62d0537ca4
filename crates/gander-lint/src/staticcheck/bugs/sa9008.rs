use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::ssa::{Ssa, Value};

rule! {
    /// In `if x, ok := x.(T); ok {…} else {…}`, the `x` of the else branch is the new variable, which is zero there, and not
    /// the value that failed the assertion.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func show(x any) {
    ///     if x, ok := x.(int); ok {
    ///         fmt.Println(x + 1)
    ///     } else {
    ///         fmt.Printf("unexpected %T", x)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func show(x any) {
    ///     if n, ok := x.(int); ok {
    ///         fmt.Println(n + 1)
    ///     } else {
    ///         fmt.Printf("unexpected %T", x)
    ///     }
    /// }
    /// ```
    SA9008, on nodes(&[Kind::If], shadowed_in_else)
}

fn shadowed_in_else<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::If { init: Some(init), cond, otherwise: Some(otherwise), .. } = node.kind() else { return None };
    let [shadow, ok, assertion] = init.children().array().filter(|_| init.tag() == Kind::Define)?;
    let NodeKind::Assert { base, .. } = assertion.unparen().kind() else { return None };
    let name = shadow.name().filter(|&it| base.unparen().name() == Some(it) && cond.unparen().name() == ok.name())?;

    let ssa = Ssa::of(cx);
    for read in ssa.locals.named(shadow)?.reads().filter(|read| read.span().start >= otherwise.span().start) {
        if ssa.only_value(read) == Some(Value::Part(assertion.unparen(), 0)) {
            let problem = "refers to the result of a failed type assertion and is a zero value, not the value that was being type-asserted";
            cx.report(read, format!("{name} {problem}"))
                .related(shadow, "this is the variable being read")
                .related(base, "this is the variable being shadowed");
        }
    }
    Some(())
}
