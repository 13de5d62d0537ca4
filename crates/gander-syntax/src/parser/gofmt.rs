//! Where gofmt's parser draws the line between syntax and types elsewhere than the compiler's.

use super::Parser;
use crate::ast::*;
use crate::tree::Stored;
use crate::{Span, Tree};

impl Parser<'_> {
    /// gofmt takes any expression for the `v` of `v := x.(type)`, so the two sides become a `KeyValue`.
    pub(super) fn pair_type_guard(&mut self, stmt: Node<Stmt>) -> Node<Stmt> {
        if let Stmt::Define { left, right } = stmt.kind
            && let (&[key], &[value]) = (&self.tree[left], &self.tree[right])
            && matches!(self.tree[value].kind, Expr::TypeGuard { .. })
        {
            let pair =
                self.tree.add(Node { kind: Expr::KeyValue { key, value }, span: stmt.span, anchor: stmt.anchor });
            return Node { kind: Stmt::Expr(pair), ..stmt };
        }
        stmt
    }

    /// Reports the mistakes that the compiler leaves to its type checker.
    pub(super) fn reject_as_gofmt(&mut self) {
        let tree = &self.tree;
        let in_stmts = Node::<Stmt>::all(tree).iter().filter_map(|stmt| mistake_in_stmt(tree, stmt.kind));
        let in_selects = CommClause::all(tree).iter().filter_map(|clause| mistake_in_case(tree[clause.comm?]));
        let in_tags = Field::all(tree).iter().filter_map(|field| mistake_in_tag(tree[field.tag?]));
        for (span, message) in in_stmts.chain(in_selects).chain(in_tags) {
            self.scanner.errors.malformed(span, format!("syntax error: {message}"));
        }
    }
}

type Mistake = (Span, &'static str);

fn mistake_in_stmt(tree: &Tree, stmt: Stmt) -> Option<Mistake> {
    let unless_call = |expr: ExprId, message| match tree[expr].kind {
        Expr::Call { .. } | Expr::Bad => None,
        _ => Some((tree[expr].span, message)),
    };
    match stmt {
        Stmt::Go(call) => unless_call(call, "expression in go must be function call"),
        Stmt::Defer(call) => unless_call(call, "expression in defer must be function call"),
        Stmt::Range { left, .. } => {
            tree[left].get(2).map(|&third| (tree[third].span, "range clause permits at most two iteration variables"))
        }
        _ => None,
    }
}

fn mistake_in_case(comm: Node<Stmt>) -> Option<Mistake> {
    let is_plausible = match comm.kind {
        Stmt::Assign { left, right } | Stmt::Define { left, right } => left.len() <= 2 && right.len() == 1,
        kind => matches!(kind, Stmt::Expr(_) | Stmt::Send { .. }),
    };
    (!is_plausible).then_some((comm.span, "select case must be receive, send or assign recv"))
}

fn mistake_in_tag(tag: Node<Expr>) -> Option<Mistake> {
    let is_string = matches!(tag.kind, Expr::Literal { kind: LiteralKind::String, .. });
    (!is_string).then_some((tag.span, "struct field tag must be a string"))
}
