use gander::analysis::Cx;
use gander::{Edit, Kind, Node, Span};

use crate::support::{bare, endless_loop, ensure, is_plain_break, negation, plain_if, remove_statement, statements};

rule! {
    /// An endless loop that starts by testing whether to stop can have that test as its condition.
    ///
    /// ```go,flagged
    /// func f(done func() bool) {
    ///     for {
    ///         if done() {
    ///             break
    ///         }
    ///         println("working")
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(done func() bool) {
    ///     for !done() {
    ///         println("working")
    ///     }
    /// }
    /// ```
    QF1006, on nodes(&[Kind::For], starts_with_break)
}

fn starts_with_break<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let first = statements(endless_loop(statement)?)?.first()?;
    let (cond, then) = plain_if(first)?;
    ensure(is_plain_break(bare(then)))?;
    let finding = cx.report(bare(first), "could lift into loop condition");
    if first.tag() == Kind::If {
        let keyword = Span::new(statement.span().start, statement.span().start + "for".len() as u32);
        let header = Edit::replace(keyword, format!("for {}", negation(cond).0));
        finding.safe_fix("Make it the condition of the loop", [header, remove_statement(first)]);
    }
    Some(())
}
