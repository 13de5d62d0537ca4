//! Statements and the bodies of functions.

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, List, Span, Syntax, Tree};

use super::Printer;
use super::list::{Frame, Indent};
use crate::output::{Role, Space};

/// The widest function, and the most statements, that stay on one line.
const MAX_INLINE_FUNC: i64 = 100;
const MAX_INLINE_STMTS: usize = 5;

/// The first release in which several composite literals after `return` are not indented as a whole.
const FLAT_RETURNS_RELEASE: u32 = 27;

impl Printer<'_> {
    /// `start` is the offset of `func`, and `column` where that was written.
    pub(super) fn func_body(&mut self, start: u32, column: i64, separator: Space, body: StmtId) {
        let Node { kind: Stmt::Block(list), span, .. } = self.tree[body] else { unreachable!("not a block") };
        let outer = self.out.set_in_literal(false);
        let room = MAX_INLINE_FUNC - (self.out.column() - column);
        if !self.out.is_below(start) && self.inline_width(&self.tree[list], span) <= room {
            self.out.space(separator);
            self.out.token_at(span.start, "{", Role::Other);
            for (index, &stmt) in self.tree[list].iter().enumerate() {
                if index > 0 {
                    self.out.token(";", Role::Other);
                }
                self.out.blank();
                self.stmt(stmt, index + 1 == list.len());
            }
            if !list.is_empty() {
                self.out.blank();
            }
            self.out.token_at(span.end - 1, "}", Role::InlineBrace);
        } else {
            self.out.blank();
            self.block(body);
        }
        self.out.set_in_literal(outer);
    }

    /// The width of a body on one line. That is only right up to the limit.
    fn inline_width(&mut self, stmts: &[StmtId], braces: Span) -> i64 {
        const TOO_WIDE: i64 = MAX_INLINE_FUNC + 1;
        if stmts.len() > MAX_INLINE_STMTS || self.lines.is_broken(braces.start, braces.end - 1) {
            return TOO_WIDE;
        }
        let mut total = self.out.width_of_comments_before(braces.end - 1) as i64;
        for (index, &stmt) in stmts.iter().enumerate() {
            if total >= TOO_WIDE {
                break;
            }
            let known = self.stmt_widths.get(&stmt).copied();
            let width = known.unwrap_or_else(|| self.width_of(|printer| _ = printer.stmt(stmt, false)));
            self.stmt_widths.insert(stmt, width);
            total += width.map_or(TOO_WIDE, i64::from).min(TOO_WIDE) + if index > 0 { "; ".len() as i64 } else { 0 };
        }
        total
    }

    fn block(&mut self, block: StmtId) {
        let Node { kind: Stmt::Block(list), span, .. } = self.tree[block] else { unreachable!("not a block") };
        self.in_braces(span, |printer| printer.stmts(list, true));
    }

    fn in_braces(&mut self, braces: Span, print: impl FnOnce(&mut Self)) {
        self.out.token_at(braces.start, "{", Role::Other);
        print(self);
        self.new_line(braces.end - 1, true);
        self.out.token_at(braces.end - 1, "}", Role::RightBrace);
    }

    /// `ends_block` says that a closing brace follows.
    fn stmts(&mut self, list: List<StmtId>, ends_block: bool) {
        let tree = self.tree;
        self.out.space(Space::Indent);
        let mut ends_section = true;
        for (index, &stmt) in tree[list].iter().filter(|&&stmt| !matches!(tree[stmt].kind, Stmt::Empty)).enumerate() {
            if self.out.has_failed() {
                break;
            }
            self.new_line(tree[stmt].span.start, ends_section);
            self.out.begin_item();
            let labels = self.stmt(stmt, ends_block && index + 1 == list.len());
            ends_section = self.out.end_item() > labels;
        }
        self.out.space(Space::Unindent);
    }

    /// Returns the number of its labels.
    #[inline]
    fn stmt(&mut self, mut stmt: StmtId, ends_block: bool) -> u32 {
        let mut labels = 0;
        while let Node { kind: Stmt::Labeled { label, stmt: inner }, anchor, .. } = self.tree[stmt] {
            self.out.space(Space::Unindent);
            self.name(label);
            self.out.token_at(anchor, ":", Role::Other);
            self.out.space(Space::Indent);
            (stmt, labels) = (inner, labels + 1);
            match self.tree[inner] {
                Node { kind: Stmt::Empty, .. } if ends_block => {}
                Node { kind: Stmt::Empty, span, .. } => {
                    self.out.space(Space::Newline);
                    self.out.token_at(span.start, ";", Role::Other);
                    return labels;
                }
                Node { span, .. } => self.new_line(span.start, true),
            }
        }
        self.nested(move |printer| printer.unlabeled_stmt(stmt));
        labels
    }

    #[inline(never)]
    fn unlabeled_stmt(&mut self, stmt: StmtId) {
        let tree = self.tree;
        let Node { kind, span, anchor } = tree[stmt];
        // An assignment that a pass has made out of a declaration has no place for its operator.
        let operator = || Some(anchor).filter(|&anchor| anchor != span.start);
        self.out.at(span.start);
        match kind {
            Stmt::Empty | Stmt::Labeled { .. } => {}
            Stmt::Expr(expr) => self.expr(expr),
            Stmt::Assign { left, right } => self.assignment(&tree[left], "=", operator(), &tree[right]),
            Stmt::Define { left, right } => self.assignment(&tree[left], ":=", operator(), &tree[right]),
            Stmt::Compound { op, left, right } => {
                self.assignment(&[left], compound_operator(op), Some(anchor), &[right])
            }
            Stmt::IncDec { op, operand } => {
                self.expr_at_depth(operand, 2);
                self.out.token_at(anchor, if op == BinaryOp::Add { "++" } else { "--" }, Role::Final);
            }
            Stmt::Send { channel, value } => {
                self.expr(channel);
                self.out.blank();
                self.out.at(anchor);
                self.word("<-");
                self.expr(value);
            }
            Stmt::Decl(decl) => self.decl(Node { kind: decl, span, anchor }),
            Stmt::Go(call) | Stmt::Defer(call) => {
                self.word(if matches!(kind, Stmt::Go(_)) { "go" } else { "defer" });
                self.expr(call);
            }
            Stmt::Return(results) => self.return_stmt(&tree[results]),
            Stmt::Branch { kind, label } => self.branch(kind, label),
            Stmt::Block(_) => self.block(stmt),
            Stmt::If { .. } => self.if_chain(stmt),
            Stmt::For { init, cond, post, body } => {
                self.header("for", init, cond, (init.is_some() || post.is_some()).then_some(post));
                self.block(body);
            }
            Stmt::Range { left, define, subject, body } => {
                self.range_header(anchor, &tree[left], define, subject);
                self.block(body);
            }
            Stmt::Switch { init, tag, clauses } => {
                self.header("switch", init, tag, None);
                self.case_clauses(self.delimiter(Delimiter::Braces(anchor)), &tree[clauses]);
            }
            Stmt::Select(clauses) => self.select(self.delimiter(Delimiter::Braces(anchor)), &tree[clauses]),
        }
    }

    fn assignment(&mut self, left: &[ExprId], operator: &str, offset: Option<u32>, right: &[ExprId]) {
        let depth = 1 + u32::from(left.len() > 1 && right.len() > 1);
        self.exprs(left, depth, Frame { close: offset, ..Frame::after(self.start(left[0])) });
        self.out.blank();
        if let Some(offset) = offset {
            self.out.at(offset);
        }
        self.word(operator);
        self.exprs(right, depth, Frame { open: offset, ..Frame::NONE });
    }

    fn return_stmt(&mut self, results: &[ExprId]) {
        self.out.token("return", Role::Final);
        if results.is_empty() {
            return;
        }
        self.out.blank();
        if self.is_indented_as_a_whole(results) {
            self.out.space(Space::Indent);
            self.exprs(results, 1, Frame { indent: Indent::Never, ..Frame::NONE });
            self.out.space(Space::Unindent);
        } else {
            self.exprs(results, 1, Frame::NONE);
        }
    }

    /// Whether there is a line break between two results, or inside more than one.
    fn is_indented_as_a_whole(&self, results: &[ExprId]) -> bool {
        let is_literal = |expr: ExprId| {
            let mut core = self.tree.unparen(expr);
            if let Expr::Unary { op: UnaryOp::Address, operand } = self.tree[core].kind {
                core = self.tree.unparen(operand);
            }
            matches!(self.tree[core].kind, Expr::Composite { .. })
        };
        let counts = |&&expr: &&ExprId| {
            self.lines.is_broken(self.start(expr), self.end(expr))
                && !(self.document.release >= FLAT_RETURNS_RELEASE && is_literal(expr))
        };
        results.len() > 1
            && (results.windows(2).any(|pair| self.lines.is_broken(self.end(pair[0]), self.start(pair[1])))
                || results.iter().filter(counts).nth(1).is_some())
    }

    fn branch(&mut self, kind: BranchKind, label: Option<Ident>) {
        match kind {
            BranchKind::Break => self.out.token("break", Role::Final),
            BranchKind::Continue => self.out.token("continue", Role::Final),
            BranchKind::Fallthrough => self.out.token("fallthrough", Role::Final),
            BranchKind::Goto => self.out.token("goto", Role::Other),
        }
        if let Some(label) = label {
            self.out.blank();
            self.name(label);
        }
    }

    fn if_chain(&mut self, mut link: StmtId) {
        while let Stmt::If { init, cond, then, otherwise } = self.tree[link].kind {
            self.out.at(self.tree[link].span.start);
            self.header("if", init, Some(cond), None);
            self.block(then);
            let Some(next) = otherwise else { return };
            self.out.blank();
            self.word("else");
            link = next;
        }
        self.block(link);
    }

    /// `post` is given for a loop with three clauses, even if the third is empty.
    #[inline]
    fn header(&mut self, keyword: &str, init: Option<StmtId>, cond: Option<ExprId>, post: Option<Option<StmtId>>) {
        self.word(keyword);
        if let Some(init) = init {
            self.stmt(init, false);
        }
        if init.is_some() || post.is_some() {
            self.word(";");
        }
        if let Some(cond) = cond {
            match self.tree[cond].kind {
                // `v := x.(type)`
                Expr::KeyValue { key, value } => self.assignment(&[key], ":=", Some(self.tree[cond].anchor), &[value]),
                _ => self.expr(self.without_needless_parens(cond)),
            }
        }
        if post.is_some() {
            self.word(";");
        }
        if let Some(Some(post)) = post {
            self.stmt(post, false);
        }
        if post.map_or(cond.is_some(), |post| post.is_some()) {
            self.out.blank();
        }
    }

    fn range_header(&mut self, start: u32, variables: &[ExprId], define: bool, subject: ExprId) {
        self.word("for");
        if let [key, rest @ ..] = variables {
            self.expr(*key);
            for &value in rest {
                self.out.token_at(self.start(value), ",", Role::Comma);
                self.out.blank();
                self.expr(value);
            }
            self.out.blank();
            self.out.at(self.delimiter(Delimiter::Operator(start)).start);
            self.word(if define { ":=" } else { "=" });
        }
        self.word("range");
        self.expr(self.without_needless_parens(subject));
        self.out.blank();
    }

    /// A header needs its parentheses only around a literal of a named type, as in `if (x == T{}) {`.
    fn without_needless_parens(&self, mut expr: ExprId) -> ExprId {
        while let Expr::Paren(inner) = self.tree[expr].kind
            && !has_bare_literal(self.tree, inner)
        {
            expr = inner;
        }
        expr
    }

    fn case_clauses(&mut self, braces: Span, clauses: &[CaseClause]) {
        self.in_braces(braces, |printer| {
            for (index, clause) in clauses.iter().enumerate() {
                printer.new_line(clause.span.start, true);
                printer.case_head(clause);
                printer.stmts(clause.body, index + 1 == clauses.len());
            }
        });
    }

    pub(super) fn case_head(&mut self, &CaseClause { values, colon, span, .. }: &CaseClause) {
        self.case_or_default(span.start, !values.is_empty());
        self.exprs(&self.tree[values], 1, Frame::between(span.start, colon));
        self.out.token_at(colon, ":", Role::Other);
    }

    fn select(&mut self, braces: Span, clauses: &[CommClause]) {
        self.word("select");
        if clauses.is_empty() && !self.out.has_comment_before(braces.end - 1) {
            self.out.token_at(braces.start, "{", Role::Other);
            return self.out.token_at(braces.end - 1, "}", Role::RightBrace);
        }
        self.in_braces(braces, |printer| {
            for (index, &CommClause { comm, body, colon, span }) in clauses.iter().enumerate() {
                printer.new_line(span.start, true);
                printer.case_or_default(span.start, comm.is_some());
                if let Some(comm) = comm {
                    printer.stmt(comm, false);
                }
                printer.out.token_at(colon, ":", Role::Other);
                printer.stmts(body, index + 1 == clauses.len());
            }
        });
    }

    fn case_or_default(&mut self, start: u32, is_case: bool) {
        self.out.at(start);
        if is_case { self.word("case") } else { self.out.token("default", Role::Other) }
    }
}

/// Whether a literal of a named type is in `expr`, outside any parentheses and other literals.
pub(crate) fn has_bare_literal(tree: &Tree, expr: ExprId) -> bool {
    let mut pending = vec![Syntax::Expr(expr)];
    while let Some(node) = pending.pop() {
        match if let Syntax::Expr(expr) = node { Some(tree[expr].kind) } else { None } {
            Some(Expr::Composite { ty: Some(ty), .. }) if is_type_name(tree, ty) => return true,
            Some(Expr::Composite { .. } | Expr::Paren(_)) => {}
            _ => node.for_each_child(tree, &[], |child| pending.push(child)),
        }
    }
    false
}

fn is_type_name(tree: &Tree, mut ty: ExprId) -> bool {
    // gofmt overlooks `T[A]{}`, and its result then does not parse.
    while let Expr::Selector { base, .. } | Expr::Index { base, .. } = tree[ty].kind {
        ty = base;
    }
    matches!(tree[ty].kind, Expr::Name(_))
}

fn compound_operator(op: BinaryOp) -> &'static str {
    const OPERATORS: [&str; 11] = ["+=", "-=", "|=", "^=", "*=", "/=", "%=", "&=", "&^=", "<<=", ">>="];
    OPERATORS[op as usize - BinaryOp::Add as usize]
}
