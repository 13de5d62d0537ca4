//! Rules about expressions and types.

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, List, Syntax};

use super::{Context, Rules};
use crate::print::{has_bare_literal, span_of};

impl Rules<'_, '_> {
    pub(super) fn expr(&mut self, id: ExprId, context: Context) {
        if matches!(self.document.tree[id].kind, Expr::Paren(_)) {
            self.drop_needless_parens(id, context);
        }
        let tree = &self.document.tree;
        let Node { kind, anchor, .. } = tree[id];
        match kind {
            Expr::FuncType { params, results } => {
                self.params(Delimiter::Params(anchor), params);
                self.params(Delimiter::Results(anchor), results);
            }
            Expr::StructType(fields) | Expr::InterfaceType(fields) => {
                let braces = tree.delimiter(Delimiter::Braces(anchor));
                if matches!(kind, Expr::InterfaceType(_)) && !fields.is_empty() {
                    let first = self.first_comment_or_end(anchor, span_of(tree, &tree[fields]).start);
                    self.document.lines.close_gap(anchor, first);
                }
                braces.into_iter().for_each(|braces| self.trim_fields(braces, fields));
            }
            // `switch v := x.(type)`
            Expr::KeyValue { value, .. } if matches!(context.parent, Syntax::Stmt(_)) => {
                self.keep_value_on_line(anchor, value);
            }
            _ => {}
        }
    }

    /// Parentheses stay around operators, literals of types, and comments.
    fn drop_needless_parens(&mut self, id: ExprId, context: Context) {
        let tree = &self.document.tree;
        let (inner, span) = (tree.unparen(id), tree[id].span);
        let is_primary = matches!(
            tree[inner].kind,
            Expr::Name(_)
                | Expr::Literal { .. }
                | Expr::FuncLit { .. }
                | Expr::Selector { .. }
                | Expr::Index { .. }
                | Expr::Slice { .. }
                | Expr::Assert { .. }
                | Expr::TypeGuard { .. }
                | Expr::Call { .. }
        );
        // gofumpt drops those of `if (T{}.ok) {` too, and the result does not parse.
        let is_needed = || context.in_header && has_bare_literal(tree, inner);
        let drops = is_primary && !self.has_comments(span.start, span.end - 1) && !is_needed();
        *self.document.tree.get_mut(id) =
            if drops { tree[inner] } else { Node { kind: Expr::Paren(inner), ..tree[id] } };
    }

    /// A node that started with parentheses now starts where its first operand does.
    pub(super) fn update_start(&mut self, node: Syntax) {
        let tree = &mut self.document.tree;
        match node {
            Syntax::Expr(expr) => {
                if let Expr::KeyValue { key: first, .. }
                | Expr::Selector { base: first, .. }
                | Expr::Index { base: first, .. }
                | Expr::Slice { base: first, .. }
                | Expr::Assert { base: first, .. }
                | Expr::TypeGuard { base: first, .. }
                | Expr::Binary { left: first, .. }
                | Expr::Call { callee: first, .. } = tree[expr].kind
                {
                    tree.get_mut(expr).span.start = tree[first].span.start;
                }
            }
            Syntax::Stmt(stmt) => {
                let first = match tree[stmt].kind {
                    Stmt::Assign { left, .. } | Stmt::Define { left, .. } => tree[left][0],
                    Stmt::Expr(first)
                    | Stmt::Send { channel: first, .. }
                    | Stmt::Compound { left: first, .. }
                    | Stmt::IncDec { operand: first, .. } => first,
                    _ => return,
                };
                tree.get_mut(stmt).span.start = tree[first].span.start;
            }
            _ => {}
        }
    }

    /// A literal with any line break between its braces and elements has one after `{` and one before `}`. If there is
    /// one between elements, those that are literals themselves each get their own lines.
    pub(super) fn break_literal_evenly(&mut self, elements: List<ExprId>, open: u32, close: u32) {
        let elements = &self.document.tree[elements];
        if elements.is_empty() || !self.is_broken(open, close) {
            return;
        }
        let span = |element: ExprId| self.document.tree[element].span;
        let (first, last) = (span(elements[0]), span(elements[elements.len() - 1]));
        let first_start = self.first_comment_or_end(open, first.start);
        let has_break_between = elements.windows(2).any(|pair| {
            let (end, start) = (span(pair[0]).end, span(pair[1]).start);
            self.is_broken(end, start) && self.is_broken(end, self.first_comment_or_end(end, start))
        });
        // gofumpt compares with the line on which the brace was before the empty lines at the start were removed.
        if !has_break_between && !self.is_broken(open, first_start) && !self.is_broken(last.end, close) {
            return;
        }
        let (tree, lines) = (&self.document.tree, &mut self.document.lines);
        let had_gap = lines.distance(open, first_start, 2) == 2;
        lines.close_gap(open, first_start);
        if !lines.is_broken(open, first.start) {
            lines.set_line_start(open + 1, true);
        }
        if !lines.is_broken(last.end, close) && !had_gap {
            lines.set_line_start(close, true);
        }
        let is_literal = |&element: &ExprId| matches!(tree[element].kind, Expr::Composite { .. });
        for pair in elements.windows(2).filter(|pair| has_break_between && pair.iter().any(is_literal)) {
            if !lines.is_broken(tree[pair[0]].span.end, tree[pair[1]].span.start) {
                lines.set_line_start(tree[pair[0]].span.end, true);
            }
        }
    }

    /// A call has a line break both after `(` and before `)`, or in neither place.
    pub(super) fn break_call_evenly(&mut self, args: List<ExprId>, open: u32, close: u32) {
        let tree = &self.document.tree;
        let Some((&first, &last)) = tree[args].first().zip(tree[args].last()) else { return };
        if !self.is_broken(open, close) {
            return;
        }
        let last_end = self.end_with_comment(tree[last].span.end);
        let closes_apart = self.is_broken(last_end, close) || self.is_broken(close, last_end);
        match (self.is_broken(open, tree[first].span.start), closes_apart) {
            (true, false) => self.document.lines.set_line_start(close, true),
            (false, true) => self.document.lines.set_line_start(open + 1, true),
            _ => {}
        }
    }
}
