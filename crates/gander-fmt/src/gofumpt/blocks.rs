//! Rules about statements and blocks.

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, List, Span, Syntax};

use super::{Context, Rules};
use crate::print;

/// A `case` up to this length goes on one line. Each block around it counts as a tab.
const LONGEST_JOINED_CASE: usize = 60;
const TAB_WIDTH: usize = 8;

impl Rules<'_, '_> {
    pub(super) fn stmt(&mut self, id: StmtId, context: Context) {
        let tree = &self.document.tree;
        let Node { kind, span, anchor } = tree[id];
        let clause_extent = |only: Option<Span>, count| (tree.delimiter(Delimiter::Braces(anchor)), only, count);
        let (braces, only, count) = match kind {
            Stmt::Block(list) => return self.block(span, list, context.parent),
            Stmt::Decl(decl) => return self.decl_stmt(id, Node { kind: decl, span, anchor }),
            Stmt::Assign { right, .. } | Stmt::Define { right, .. } if right.len() == 1 => {
                return self.keep_value_on_line(anchor, tree[right][0]);
            }
            Stmt::Compound { right, .. } => return self.keep_value_on_line(anchor, right),
            Stmt::Return(results) if results.is_empty() && self.options.extra_rules => {
                return self.spell_out_results(id, context);
            }
            Stmt::Switch { clauses, .. } => clause_extent(tree[clauses].first().map(|it| it.span), clauses.len()),
            Stmt::Select(clauses) => clause_extent(tree[clauses].first().map(|it| it.span), clauses.len()),
            _ => return,
        };
        if let (Some(braces), 0 | 1) = (braces, count) {
            self.trim_block(braces, only, true);
        }
    }

    /// The body of a function, and any block of one statement, has no empty line at either end.
    fn block(&mut self, braces: Span, list: List<StmtId>, parent: Syntax) {
        self.keep_error_checks_close(list);
        let (tree, signature) = (&self.document.tree, self.signature_of(parent));
        if list.len() > 1 && signature.is_none() {
            return;
        }
        let code = tree[list].first().zip(tree[list].last());
        let code = code.map(|(&first, &last)| Span::new(tree[first].span.start, tree[last].span.end));
        let cond = match if let Syntax::Stmt(stmt) = parent { Some(tree[stmt].kind) } else { None } {
            Some(Stmt::If { cond, .. } | Stmt::For { cond: Some(cond), .. }) => Some(tree[cond].span),
            _ => None,
        };
        // An empty line may set the block off from a condition of several lines.
        let has_long_cond = cond.is_some_and(|cond| self.is_broken(cond.start, cond.end));
        if self.trim_block(braces, code, !has_long_cond)
            && let Some(signature) = signature
        {
            self.close_signature_below(signature);
        }
    }

    /// Returns whether there is anything in it.
    fn trim_block(&mut self, braces: Span, code: Option<Span>, trims_start: bool) -> bool {
        let close = braces.end - 1;
        let content = self.with_comments(code, braces.start, close);
        self.document.lines.close_gap(content.map_or(braces.start, |content| content.end), close);
        if let Some(content) = content.filter(|_| trims_start) {
            self.document.lines.close_gap(braces.start, content.start);
        }
        content.is_some()
    }

    /// If a signature ends in a list of several lines, `) {` gets a line of its own, to set the body off.
    fn close_signature_below(&mut self, signature: ExprId) {
        let tree = &self.document.tree;
        let Node { kind: Expr::FuncType { params, results }, span, anchor } = tree[signature] else { return };
        for (delimiter, fields) in [(Delimiter::Params(anchor), params), (Delimiter::Results(anchor), results)] {
            let tree = &self.document.tree;
            let Some((parens, last)) = tree.delimiter(delimiter).zip(tree[fields].last()) else { continue };
            let (last_end, close) = (tree[last.ty].span.end, parens.end - 1);
            let ends_signature = |end: u32| !self.is_broken(end, span.end) && !self.is_broken(close, end);
            if self.is_broken(parens.start, close)
                && (ends_signature(last_end) || self.end_of_comments(last_end, close).is_some_and(ends_signature))
            {
                self.document.tree.set_delimiter(delimiter, Some(Span::new(parens.start, parens.end + 1)));
                self.document.lines.set_line_start(parens.end, true);
            }
        }
    }

    /// No empty line comes between `x, err := f()` and a plain `if err != nil`.
    pub(super) fn keep_error_checks_close(&mut self, list: List<StmtId>) {
        let (tree, lines) = (&self.document.tree, &mut self.document.lines);
        let is_name = |expr: ExprId, text| matches!(tree[expr].kind, Expr::Name(name) if name.as_str() == text);
        for pair in tree[list].windows(2) {
            if let Stmt::If { init: None, cond, otherwise: None, .. } = tree[pair[1]].kind
                && let Stmt::Assign { left: assigned, .. } | Stmt::Define { left: assigned, .. } = tree[pair[0]].kind
                && let Expr::Binary { op: BinaryOp::Ne, left, right } = tree[cond].kind
                && is_name(tree[assigned][assigned.len() - 1], "err")
                && is_name(left, "err")
                && is_name(right, "nil")
            {
                lines.close_gap(tree[pair[0]].span.end, tree[pair[1]].span.start);
            }
        }
    }

    pub(super) fn case_clause(&mut self, clause: CaseClause, context: Context) {
        self.keep_error_checks_close(clause.body);
        let (start, colon) = (clause.span.start, clause.colon);
        if !self.is_broken(start, colon) || self.has_comments(start, colon) {
            return;
        }
        let comment = self.comment_on_line(colon + 1).map_or(0, |comment| 1 + comment.text.len());
        let taken = comment + (context.block_depth as usize + 1) * TAB_WIDTH;
        if taken < LONGEST_JOINED_CASE && taken + print::case_head(self.document, &clause).len() <= LONGEST_JOINED_CASE
        {
            self.document.lines.join(start, colon);
        }
    }

    /// A value starts on the line of its `=`, unless it is a chain of operators.
    pub(super) fn keep_value_on_line(&mut self, operator: u32, value: ExprId) {
        let value = self.document.tree[value];
        if !matches!(value.kind, Expr::Binary { .. }) {
            self.document.lines.join(operator, value.span.start);
        }
    }

    /// `var x = 1` becomes `x := 1`.
    fn decl_stmt(&mut self, id: StmtId, decl: Node<Decl>) {
        let Node { kind, span, anchor } = self.decl(decl);
        let tree = &mut self.document.tree;
        *tree.get_mut(id) = Node { kind: Stmt::Decl(kind), span, anchor };
        if let Decl::Var(specs) = kind
            && let [ValueSpec { names, ty: None, values: right, span, .. }] = tree[specs]
        {
            let names = tree[names].to_vec();
            let left = self.name_exprs(names.iter().map(|&name| (name, name.start)));
            let are_blank = names.iter().all(|name| name.name.is_blank());
            let kind = if are_blank { Stmt::Assign { left, right } } else { Stmt::Define { left, right } };
            *self.document.tree.get_mut(id) = Node { kind, span, anchor: span.start };
        }
    }

    /// A bare `return` gets the names of the results, unless one is blank.
    fn spell_out_results(&mut self, id: StmtId, context: Context) {
        let tree = &self.document.tree;
        let Some(Expr::FuncType { results, .. }) = context.signature.map(|ty| tree[ty].kind) else { return };
        let place = tree[id].span.start;
        let names = tree[results].iter().map(|field| Some((field.name.filter(|name| !name.name.is_blank())?, place)));
        if let Some(names) = names.collect::<Option<Vec<_>>>() {
            self.document.tree.get_mut(id).kind = Stmt::Return(self.name_exprs(names.into_iter()));
        }
    }

    /// Expressions for names, each with the offset at which it is to be printed.
    fn name_exprs(&mut self, names: impl Iterator<Item = (Ident, u32)>) -> List<ExprId> {
        let tree = &mut self.document.tree;
        let node = |(name, anchor): (Ident, u32)| {
            let span = if anchor == name.start { name.span() } else { Span::at(anchor) };
            Node { kind: Expr::Name(name.name), span, anchor }
        };
        let exprs: Vec<_> = names.map(|name| tree.add(node(name))).collect();
        tree.add_list(&exprs)
    }
}
