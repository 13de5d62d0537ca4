//! Unary and binary operators. Blanks show how the operators bind: `a*b + c`, and `f(a+b, c)` one level down.
//!
//! The *depth* of an expression is 1 at the top, and grows inside indices, lists of arguments and other operators.
//! Comparisons and logical operators always have blanks, and the others only at depth 1.

use gander_syntax::ast::{BinaryOp, Expr, ExprId, UnaryOp};

use super::Printer;
use crate::output::{Role, Space};

const ADDITIVE: u8 = BinaryOp::Add.precedence();
const MULTIPLICATIVE: u8 = BinaryOp::Mul.precedence();

/// The operators of an expression, outside any brackets.
#[derive(Clone, Copy, Default)]
struct Mix {
    has_additive: bool,
    has_multiplicative: bool,
    /// The highest precedence of an operator that would merge with the unary one after it, as in `a - -b`.
    merging: u8,
}

impl Mix {
    /// The highest precedence that gets blanks.
    fn spaced(self, depth: u32) -> u8 {
        match self {
            Mix { merging: 1.., .. } => self.merging,
            _ if depth > 1 => ADDITIVE - 1,
            Mix { has_additive: true, has_multiplicative: true, .. } => ADDITIVE,
            _ => MULTIPLICATIVE,
        }
    }
}

impl Printer<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, depth: u32) {
        self.out.token(op.as_str(), Role::Other);
        if self.would_merge(op.as_str(), operand) {
            self.out.blank();
        }
        self.expr_at_depth(operand, if op == UnaryOp::Star { 1 } else { depth });
    }

    /// Prints a chain of operators of one precedence in a loop. Each is spaced by what is up to its right operand.
    pub(super) fn binary(&mut self, whole: ExprId, precedence: u8, depth: u32) {
        let base = self.chains.len();
        let mut first = whole;
        while let Expr::Binary { op, left, .. } = self.tree[first].kind
            && op.precedence() == precedence
        {
            self.chains.push(first);
            first = left;
        }
        self.expr_at_depth(first, depth + 1);
        let mut mix = Mix::default();
        self.add_operators(&mut mix, first);
        while self.chains.len() > base
            && let Some(link) = self.chains.pop()
            && let Expr::Binary { op, right, .. } = self.tree[link].kind
        {
            self.add_operator(&mut mix, op, right);
            self.operator_and_operand(op, self.tree[link].anchor, right, precedence <= mix.spaced(depth), depth);
        }
    }

    fn operator_and_operand(&mut self, op: BinaryOp, offset: u32, right: ExprId, is_spaced: bool, depth: u32) {
        if is_spaced {
            self.out.blank();
        }
        let is_wrapped = self.out.is_above(self.start(right));
        self.out.token_at(offset, op.as_str(), Role::Other);
        if is_wrapped {
            self.out.space(Space::Indent);
            self.new_line(self.start(right), true);
        } else if is_spaced || self.would_merge(op.as_str(), right) {
            self.out.blank();
        }
        self.expr_at_depth(right, depth + 1);
        if is_wrapped {
            self.out.space(Space::Unindent);
        }
    }

    #[inline]
    fn add_operators(&self, mix: &mut Mix, mut expr: ExprId) {
        while let Expr::Binary { op, left, right } = self.tree[expr].kind {
            self.add_operator(mix, op, right);
            expr = left;
        }
    }

    fn add_operator(&self, mix: &mut Mix, op: BinaryOp, right: ExprId) {
        mix.has_additive |= op.precedence() == ADDITIVE;
        mix.has_multiplicative |= op.precedence() == MULTIPLICATIVE;
        if matches!(self.tree[right].kind, Expr::Unary { .. }) && self.would_merge(op.as_str(), right) {
            mix.merging = mix.merging.max(op.precedence());
        }
        self.add_operators(mix, right);
    }

    /// Whether an operator and the start of its operand would be read as another token.
    #[inline]
    fn would_merge(&self, op: &str, operand: ExprId) -> bool {
        let next = self.document.source.as_bytes()[self.start(operand) as usize];
        matches!((op.as_bytes(), next), (b"+", b'+') | (b"-", b'-') | (b"/", b'*') | (b"&", b'&' | b'^'))
    }
}
