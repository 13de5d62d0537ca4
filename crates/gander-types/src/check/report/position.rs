//! Where the compiler reports an error about each kind of syntax.

use gander_syntax::ast::{ExprId, Ident, Stmt, StmtId};
use gander_syntax::{Span, Symbol};

use super::Reporter;
use crate::model::{FileId, Place};
use crate::operand::Operand;

/// Something that an error can point at.
pub trait At: Copy {
    fn locate(self, cx: &Reporter) -> (FileId, Span);

    fn operand(self) -> Option<Operand> {
        None
    }
}

impl At for Span {
    fn locate(self, cx: &Reporter) -> (FileId, Span) {
        (cx.file.id, self)
    }
}

impl At for (FileId, Span) {
    fn locate(self, _: &Reporter) -> (FileId, Span) {
        self
    }
}

impl At for Ident {
    fn locate(self, cx: &Reporter) -> (FileId, Span) {
        self.span().locate(cx)
    }
}

/// A name declared in any file.
impl At for (Place, Symbol) {
    fn locate(self, _: &Reporter) -> (FileId, Span) {
        (self.0.file, Ident { name: self.1, start: self.0.offset }.span())
    }
}

impl At for Operand {
    fn locate(self, cx: &Reporter) -> (FileId, Span) {
        self.expr.locate(cx)
    }

    fn operand(self) -> Option<Operand> {
        Some(self)
    }
}

impl At for ExprId {
    fn locate(self, cx: &Reporter) -> (FileId, Span) {
        let start = cx.tree.reported_start(self);
        (cx.file.id, Span::new(start, cx.tree[self].span.end.max(start)))
    }
}

impl At for StmtId {
    fn locate(self, cx: &Reporter) -> (FileId, Span) {
        let node = &cx.tree[self];
        let start = match node.kind {
            Stmt::Send { channel: left, .. } | Stmt::Compound { left, .. } | Stmt::IncDec { operand: left, .. } => {
                Some(left)
            }
            Stmt::Assign { left, .. } | Stmt::Define { left, .. } => cx.tree[left].first().copied(),
            _ => None,
        };
        let start = start.map_or(node.anchor, |left| left.locate(cx).1.start);
        (cx.file.id, Span::new(start, node.span.end.max(start)))
    }
}

impl Reporter<'_> {
    /// From the operator or bracket by which the compiler knows an expression, to its end.
    pub fn anchor(&self, expr: ExprId) -> Span {
        let node = &self.tree[expr];
        Span::new(node.anchor, node.span.end.max(node.anchor))
    }
}
