use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::support::{is_plain_break, is_type_switch, loop_body, statements};

rule! {
    /// A `break` ends a case of a `switch` or `select` in a loop.
    ///
    /// It leaves only the `switch`, which was about to end anyway. Leaving the loop takes a label.
    ///
    /// ```go,flagged
    /// func wait(done, tick chan bool) {
    ///     for {
    ///         select {
    ///         case <-done:
    ///             break
    ///         case <-tick:
    ///         }
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func wait(done, tick chan bool) {
    /// loop:
    ///     for {
    ///         select {
    ///         case <-done:
    ///             break loop
    ///         case <-tick:
    ///         }
    ///     }
    /// }
    /// ```
    SA4011, on nodes(&[Kind::Branch], ineffective_break)
}

fn ineffective_break<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let mut clause = ended_by(node).filter(|_| is_plain_break(node))?;
    // The `break` may also end a branch of an `if` that ends the clause.
    if clause.tag() == Kind::Block {
        let NodeKind::If { then, .. } = clause.parent()?.kind() else { return None };
        statements(then)?.first()?;
        clause = ended_by(clause.parent()?)?;
    }
    let choice = clause
        .parent()
        .filter(|&choice| matches!(choice.tag(), Kind::Switch | Kind::Select) && !is_type_switch(choice))?;
    loop_body(choice.parent()?.parent()?)?;
    cx.report(node, "ineffective break statement. Did you mean to break out of the outer loop?");
    Some(())
}

/// The block or clause whose last statement this is.
fn ended_by(statement: Node) -> Option<Node> {
    statement.parent().filter(|&parent| statements(parent).and_then(|list| list.last()) == Some(statement))
}
