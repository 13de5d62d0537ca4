use std::hash::{Hash, Hasher};

use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node};
use rustc_hash::FxHashMap;

use crate::support::{binary, equal, render};
use crate::vet::common::has_no_effects;

rule! {
    /// A chain of `&&` or `||` repeats an operand, or compares one value with two constants to no purpose.
    ///
    /// `x != 1 || x != 2` is always true, and `x == 1 && x == 2` is always false: the other operator was meant.
    /// Operands with a call or a receive between them are not compared, since the values may have changed.
    ///
    /// ```go,flagged
    /// func isOdd(c byte) bool { return c != 'a' || c != 'b' }
    /// ```
    /// ```go,mended
    /// func isOdd(c byte) bool { return c != 'a' && c != 'b' }
    /// ```
    bools, on nodes(&[Kind::Binary], chain)
}

fn chain<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (_, op, _) = binary(node)?;
    let (name, symbol, suspect) = match op {
        BinaryOp::OrOr => ("or", "||", BinaryOp::Ne),
        BinaryOp::AndAnd => ("and", "&&", BinaryOp::Eq),
        _ => return None,
    };
    let outer = node.ancestors().find(|outer| outer.tag() != Kind::Paren);
    if outer.and_then(binary).is_some_and(|outer| outer.1 == op) {
        return None;
    }
    for run in operands(node, op).split(|&operand| !has_no_effects(operand)).filter(|run| run.len() > 1) {
        let (mut seen, mut comparisons) = (FxHashMap::default(), FxHashMap::default());
        for &operand in run {
            if seen.insert(Spelling(operand), ()).is_some() {
                cx.report(operand, format!("redundant {name}: {0} {symbol} {0}", render(operand)));
            }
            if let Some(subject) = compared_with_constant(operand, suspect) {
                let other = *comparisons.entry(Spelling(subject)).or_insert(operand);
                if !equal(other, operand) {
                    cx.report(operand, format!("suspect {name}: {} {symbol} {}", render(operand), render(other)));
                }
            }
        }
    }
    Some(())
}

/// From right to left, so that the first of two operands is the one to be reported.
fn operands(chain: Node<'_>, op: BinaryOp) -> Vec<Node<'_>> {
    let (mut operands, mut pending) = (Vec::new(), vec![chain]);
    while let Some(node) = pending.pop().map(Node::unparen) {
        match binary(node) {
            Some((left, inner, right)) if inner == op => pending.extend([left, right]),
            _ => operands.push(node),
        }
    }
    operands
}

fn compared_with_constant(node: Node<'_>, comparison: BinaryOp) -> Option<Node<'_>> {
    let (left, _, right) = binary(node).filter(|it| it.1 == comparison)?;
    right.value().map(|_| left).or_else(|| left.value().map(|_| right))
}

/// An expression as a key: the same as another if they differ only in spaces.
struct Spelling<'p>(Node<'p>);

impl Hash for Spelling<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let text = &self.0.file().text()[self.0.span().range()];
        text.iter().filter(|byte| !byte.is_ascii_whitespace()).for_each(|&byte| state.write_u8(byte));
    }
}

impl Eq for Spelling<'_> {}

impl PartialEq for Spelling<'_> {
    fn eq(&self, other: &Self) -> bool {
        equal(self.0, other.0)
    }
}
