//! Statements, apart from the headers of `if`, `for` and `switch`. Spec: <https://go.dev/ref/spec#Statements>

use smallvec::SmallVec;

use super::recovery::punctuation_at;
use super::{Branches, Parser};
use crate::TokenKind::*;
use crate::ast::*;
use crate::tree::Stored;
use crate::{Delimiter, List, Span};

/// A simple statement, read up to where a range clause would differ from an assignment.
pub(super) enum Simple {
    Complete(Node<Stmt>),
    /// Read up to and including `=` or `:=`.
    Assignment {
        start: u32,
        left: List<ExprId>,
        operator: u32,
        define: bool,
    },
}

/// What starts with a name at the start of a statement.
enum Lead {
    Label(Ident),
    Stmt(StmtId),
}

impl Parser<'_> {
    /// `after` names what the block belongs to, for when its brace is missing.
    pub(super) fn block(&mut self, after: &str) -> StmtId {
        let start = self.start();
        if !self.eat(LeftBrace) {
            self.expected(&format!("{{ after {after}"));
            self.skip_to(&[Name, RightBrace]);
        }
        let list = self.stmt_list();
        self.expect(RightBrace);
        self.add_stmt(Stmt::Block(list), start, start)
    }

    /// `{ Statement ";" }`
    pub(super) fn stmt_list(&mut self) -> List<StmtId> {
        let list = self.open();
        self.nested(Self::push_stmts);
        self.close(list)
    }

    fn push_stmts(&mut self) {
        while !matches!(self.token(), RightBrace | Case | Default | Eof) {
            let stmt = self.stmt();
            self.reject_directives();
            let Some(stmt) = stmt else { return };
            self.push(stmt);
            if !self.eat(Semicolon) && !self.at(RightBrace) {
                self.unexpected("at end of statement");
                self.skip_to(&[Semicolon, RightBrace, Case, Default]);
                self.eat(Semicolon);
            }
        }
    }

    #[inline(always)]
    fn stmt(&mut self) -> Option<StmtId> {
        if !self.at(Name) {
            return self.stmt_without_name();
        }
        match self.label_or_stmt() {
            Lead::Stmt(stmt) => Some(stmt),
            Lead::Label(label) => self.labeled_stmt(label),
        }
    }

    /// At a name. Stops at the colon of a label.
    #[inline(always)]
    fn label_or_stmt(&mut self) -> Lead {
        self.reject_directives();
        let start = self.start();
        let first = self.expr();
        if self.at(Colon)
            && let Expr::Name(name) = self.tree[first].kind
        {
            return Lead::Label(Ident { name, start });
        }
        let simple = self.rest_of_simple_head(start, first);
        let stmt = self.complete(simple);
        Lead::Stmt(self.tree.add(stmt))
    }

    /// At the colon after the first of any number of labels.
    #[inline(never)]
    fn labeled_stmt(&mut self, mut label: Ident) -> Option<StmtId> {
        self.branches().need_checking = true;
        let mut labels = SmallVec::<[(Ident, u32); 4]>::new();
        let stmt = loop {
            labels.push((label, self.bump()));
            match self.token() {
                Name => match self.label_or_stmt() {
                    Lead::Label(next) => label = next,
                    Lead::Stmt(stmt) => break Some(stmt),
                },
                RightBrace => break Some(self.empty_stmt()),
                _ => break self.stmt_without_name(),
            }
        };
        labels.into_iter().rev().fold(stmt, |stmt, (label, colon)| {
            let Some(stmt) = stmt else {
                self.syntax_error_at(punctuation_at(colon), "missing statement after label");
                return None;
            };
            let span = Span::new(label.start, self.tree[stmt].span.end);
            Some(self.tree.add(Node { kind: Stmt::Labeled { label, stmt }, span, anchor: colon }))
        })
    }

    /// Returns nothing, and passes nothing, if no statement starts here.
    fn stmt_without_name(&mut self) -> Option<StmtId> {
        if matches!(self.token(), Const | Type | Var) {
            let Node { kind, span, anchor } = self.decl();
            return Some(self.tree.add(Node { kind: Stmt::Decl(kind), span, anchor }));
        }
        self.reject_directives();
        let start = self.start();
        let kind = match self.token() {
            If => return Some(self.if_stmt()),
            LeftBrace => return Some(self.block("")),
            Semicolon => return Some(self.empty_stmt()),
            For => self.for_stmt(),
            Switch => self.switch_stmt(),
            Select => self.select_stmt(),
            Return => self.return_stmt(),
            Break => self.branch_stmt(BranchKind::Break),
            Continue => self.branch_stmt(BranchKind::Continue),
            Goto => self.branch_stmt(BranchKind::Goto),
            Fallthrough => self.branch_stmt(BranchKind::Fallthrough),
            Go => Stmt::Go(self.delayed_call()),
            Defer => Stmt::Defer(self.delayed_call()),
            _ if self.at_expr_stmt() => {
                let stmt = self.simple_stmt();
                return Some(self.tree.add(stmt));
            }
            _ => return None,
        };
        Some(self.add_stmt(kind, start, start))
    }

    fn at_expr_stmt(&self) -> bool {
        match self.token() {
            Operator => matches!(self.scanner.op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::And | BinaryOp::Xor),
            Star | Not | Arrow | LeftParen | LeftBracket | Func | Struct | Map | Chan | Interface => true,
            token => token.literal_kind().is_some(),
        }
    }

    fn empty_stmt(&mut self) -> StmtId {
        let span = if self.at(Semicolon) { self.scanner.span() } else { Span::at(self.start()) };
        self.tree.add(Node { kind: Stmt::Empty, span, anchor: span.start })
    }

    pub(super) fn simple_stmt(&mut self) -> Node<Stmt> {
        let simple = self.simple_head();
        self.complete(simple)
    }

    #[inline(always)]
    pub(super) fn simple_head(&mut self) -> Simple {
        let start = self.start();
        let first = self.expr();
        self.rest_of_simple_head(start, first)
    }

    #[inline(always)]
    fn rest_of_simple_head(&mut self, start: u32, first: ExprId) -> Simple {
        let op = self.scanner.op;
        let (anchor, kind) = match self.token() {
            Assign | Define | Comma => {
                let left = self.rest_of_expr_list(first);
                if matches!(self.token(), Assign | Define) {
                    return Simple::Assignment { start, left, define: self.at(Define), operator: self.bump() };
                }
                self.expected(":= or = or comma");
                self.skip_to(&[Semicolon, RightBrace]);
                (self.tree[first].anchor, Stmt::Expr(first))
            }
            AssignOp => (self.bump(), Stmt::Compound { op, left: first, right: self.expr() }),
            IncDec => (self.bump(), Stmt::IncDec { op, operand: first }),
            Arrow => (self.bump(), Stmt::Send { channel: first, value: self.expr() }),
            _ => (self.tree[first].anchor, Stmt::Expr(first)),
        };
        Simple::Complete(self.node(kind, start, anchor))
    }

    #[inline(always)]
    pub(super) fn complete(&mut self, simple: Simple) -> Node<Stmt> {
        match simple {
            Simple::Complete(stmt) => stmt,
            Simple::Assignment { start, left, operator, define } => {
                let right = self.expr_list();
                self.node(
                    if define { Stmt::Define { left, right } } else { Stmt::Assign { left, right } },
                    start,
                    operator,
                )
            }
        }
    }

    fn return_stmt(&mut self) -> Stmt {
        self.bump();
        Stmt::Return(if matches!(self.token(), Semicolon | RightBrace) { List::EMPTY } else { self.expr_list() })
    }

    fn branch_stmt(&mut self, kind: BranchKind) -> Stmt {
        self.bump();
        let (has_label, has_target) = match kind {
            BranchKind::Break => (self.at(Name), self.branches().can_break),
            BranchKind::Continue => (self.at(Name), self.branches().can_continue),
            BranchKind::Goto => (true, false),
            BranchKind::Fallthrough => (false, false),
        };
        self.branches().need_checking |= has_label || !has_target;
        Stmt::Branch { kind, label: has_label.then(|| self.ident()) }
    }

    /// At `go` or `defer`.
    fn delayed_call(&mut self) -> ExprId {
        let keyword = self.token().as_str();
        self.bump();
        let call = self.primary_expr();
        if let Node { kind: Expr::Paren(_), span, .. } = self.tree[call] {
            self.error_at(span, format!("expression in {keyword} must not be parenthesized"));
        }
        self.drop_parens(call)
    }

    fn select_stmt(&mut self) -> Stmt {
        let start = self.bump();
        Stmt::Select(self.clauses(start, "select", |parser| {
            let start = parser.start();
            let comm = parser.case_or_default().then(|| parser.simple_stmt()).map(|comm| parser.tree.add(comm));
            let (colon, body, span) = parser.clause_body(start);
            CommClause { comm, body, colon, span }
        }))
    }

    pub(super) fn case_clause(&mut self) -> CaseClause {
        let start = self.start();
        let values = if self.case_or_default() { self.expr_list() } else { List::EMPTY };
        let (colon, body, span) = self.clause_body(start);
        CaseClause { values, body, colon, span }
    }

    /// `"{" { clause } "}"`
    pub(super) fn clauses<T: Stored>(&mut self, start: u32, keyword: &str, clause: impl Fn(&mut Self) -> T) -> List<T> {
        let brace = self.start();
        if !self.eat(LeftBrace) {
            self.syntax_error(&format!("missing {{ after {keyword} clause"));
            self.skip_to(&[Case, Default, RightBrace]);
        }
        let clauses = self.open();
        self.breakable(false, |parser| {
            while !matches!(parser.token(), RightBrace | Eof) {
                let next = clause(parser);
                parser.push(next);
            }
        });
        self.expect(RightBrace);
        self.note(Delimiter::Braces(start), brace);
        self.close(clauses)
    }

    /// Passes the keyword, and returns whether it is `case`.
    fn case_or_default(&mut self) -> bool {
        let is_case = self.eat(Case);
        if !is_case && !self.eat(Default) {
            self.expected("case or default or }");
            self.skip_to(&[Colon, Case, Default, RightBrace]);
        }
        is_case
    }

    /// Returns the offset of the colon, the statements, and the span of the whole clause.
    fn clause_body(&mut self, start: u32) -> (u32, List<StmtId>, Span) {
        let colon = self.start();
        self.expect(Colon);
        let head = self.span_from(start);
        let body = self.stmt_list();
        (colon, body, self.tree[body].last().map_or(head, |&last| Span::new(start, self.tree[last].span.end)))
    }

    /// Reads the inside of a statement that `break` can leave.
    #[inline(always)]
    pub(super) fn breakable<R>(&mut self, is_loop: bool, production: impl FnOnce(&mut Self) -> R) -> R {
        let outer = *self.branches();
        *self.branches() = Branches { can_break: true, can_continue: outer.can_continue || is_loop, ..outer };
        let result = production(self);
        *self.branches() = Branches { need_checking: self.branches().need_checking, ..outer };
        result
    }

    #[inline(always)]
    fn branches(&mut self) -> &mut Branches {
        self.function.as_mut().expect("statements are inside functions")
    }
}
