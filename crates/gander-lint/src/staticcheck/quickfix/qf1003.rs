use gander::analysis::Cx;
use gander::{BranchKind, Edit, Kind, Node, NodeKind, Span};

use super::qf1002::{Cases, list};
use crate::support::{ensure, header, indentation, is_plain_break, render};

rule! {
    /// A chain of `if` statements that all compare the same value is a switch on that value.
    ///
    /// ```go,flagged
    /// func f(n int) {
    ///     if n == 1 || n == 2 {
    ///         println("few")
    ///     } else if n == 3 {
    ///         println("many")
    ///     } else {
    ///         println("lots")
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
    ///     default:
    ///         println("lots")
    ///     }
    /// }
    /// ```
    QF1003, on nodes(&[Kind::If], if_chain)
}

fn if_chain<'p>(cx: &Cx<'p>, first: Node<'p>) -> Option<()> {
    let NodeKind::If { otherwise: Some(second), .. } = first.kind() else { return None };
    ensure(second.tag() == Kind::If && first.parent()?.tag() != Kind::If)?;

    let (mut cases, mut branches, mut next) = (Cases::default(), Vec::new(), Some(first));
    while let Some(NodeKind::If { init, cond, then, otherwise }) = next.map(Node::kind) {
        ensure(init.is_none())?;
        branches.push((cases.add(cond)?, then));
        next = otherwise;
    }
    let jumps = |node: Node<'p>| matches!(node.kind(), NodeKind::Branch { kind, .. } if kind != BranchKind::Goto);
    ensure(!branches.iter().any(|(_, block)| block.walk().any(jumps)))?;

    let tag = cases.tag?;
    let finding = cx.report(header(first), format!("could use tagged switch on {}", render(tag)));
    // In a switch, a `break` in the final `else` would no longer leave the loop around it.
    if cases.would_compile() && !next.is_some_and(|block| block.walk().any(is_plain_break)) {
        let clauses = branches.iter().map(|(values, block)| (format!("case {}:", list(values)), *block));
        let clauses = clauses.chain(next.map(|block| ("default:".to_owned(), block)));
        finding.fix(cases.safety(), "Use a tagged switch", into_switch(first, tag, clauses));
    }
    Some(())
}

/// Replaces all that stands before each block, and its opening brace, by the start of a clause.
fn into_switch<'p>(first: Node<'p>, tag: Node<'p>, clauses: impl Iterator<Item = (String, Node<'p>)>) -> Vec<Edit> {
    let (text, margin) = (first.file().text(), indentation(first));
    let (mut start, mut opening) = (first.span().start, format!("switch {} {{", tag.text()));
    let edit = |(clause, block): (String, Node<'p>)| {
        let replaced = Span::new(start, block.span().start + 1);
        start = text[..block.span().end as usize - 1].trim_ascii_end().len() as u32;
        Edit::replace(replaced, format!("{}\n{margin}{clause}", std::mem::take(&mut opening)))
    };
    clauses.map(edit).collect()
}
