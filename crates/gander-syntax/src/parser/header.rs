//! `if`, `for` and `switch`, which share the form of what stands between the keyword and the brace.

use std::mem;

use super::Parser;
use super::stmt::Simple;
use crate::TokenKind::{self, *};
use crate::ast::*;
use crate::print::exprs_string;
use crate::{Delimiter, List, Span};

/// `[ init ";" ] [ cond ] [ ";" post ]`
#[derive(Default)]
struct Header {
    init: Option<StmtId>,
    cond: Option<ExprId>,
    post: Option<StmtId>,
}

impl Parser<'_> {
    /// Reads a whole chain of `else if`s.
    pub(super) fn if_stmt(&mut self) -> StmtId {
        let first = self.if_without_else();
        let mut last = first;
        while matches!(self.tree[last].kind, Stmt::If { .. }) && self.eat(Else) {
            let next = match self.token() {
                If => self.if_without_else(),
                LeftBrace => self.block(""),
                _ => {
                    self.syntax_error("else must be followed by if or statement block");
                    self.skip_to(&[Name, RightBrace]);
                    break;
                }
            };
            if let Stmt::If { otherwise, .. } = &mut self.tree.get_mut(last).kind {
                *otherwise = Some(next);
            }
            last = next;
        }
        // Each `if` of the chain ends where the last branch does.
        let end = self.tree[last].span.end;
        let mut link = first;
        while let Node { kind: Stmt::If { otherwise: Some(next), .. }, span, .. } = self.tree.get_mut(link) {
            span.end = end;
            link = *next;
        }
        first
    }

    fn if_without_else(&mut self) -> StmtId {
        let start = self.bump();
        if self.at(LeftBrace) {
            self.syntax_error("missing condition in if statement");
        }
        let Header { init, cond, .. } = self.in_header(|parser| parser.header(If));
        let cond = cond.unwrap_or_else(|| self.add_bad(self.start()));
        let then = self.block("if clause");
        self.add_stmt(Stmt::If { init, cond, then, otherwise: None }, start, start)
    }

    pub(super) fn switch_stmt(&mut self) -> Stmt {
        let start = self.bump();
        let Header { init, cond, .. } = self.in_header(|parser| parser.header(Switch));
        Stmt::Switch { init, tag: cond, clauses: self.clauses(start, "switch", Self::case_clause) }
    }

    pub(super) fn for_stmt(&mut self) -> Stmt {
        let start = self.bump();
        let first = self.in_header(|parser| parser.at_first_stmt(For).then(|| parser.for_head()));
        if let Some(Simple::Assignment { left, define, operator, .. }) = first
            && self.at(Range)
        {
            if !left.is_empty() {
                self.note(Delimiter::Operator(start), operator);
            }
            self.bump();
            let subject = self.in_header(Self::expr);
            return Stmt::Range { left, define, subject, body: self.loop_body() };
        }
        let Header { init, cond, post } = self.in_header(|parser| {
            let first = first.map(|simple| parser.complete(simple));
            parser.rest_of_header(For, first)
        });
        Stmt::For { init, cond, post, body: self.loop_body() }
    }

    /// `for range x` counts as an assignment to nothing.
    fn for_head(&mut self) -> Simple {
        if self.at(Range) {
            return Simple::Assignment {
                start: self.start(),
                left: List::EMPTY,
                operator: self.start(),
                define: false,
            };
        }
        self.simple_head()
    }

    fn loop_body(&mut self) -> StmtId {
        self.breakable(true, |parser| parser.block("for clause"))
    }

    #[inline(always)]
    fn in_header<R>(&mut self, production: impl FnOnce(&mut Self) -> R) -> R {
        let outer = mem::replace(&mut self.in_header, true);
        let result = production(self);
        self.in_header = outer;
        result
    }

    #[inline(always)]
    fn header(&mut self, keyword: TokenKind) -> Header {
        let first = self.at_first_stmt(keyword).then(|| self.header_stmt(keyword));
        self.rest_of_header(keyword, first)
    }

    /// Whether the header starts with a statement. Passes a mistaken `var` before it.
    #[inline(always)]
    fn at_first_stmt(&mut self, keyword: TokenKind) -> bool {
        if self.eat(Var) {
            self.syntax_error(&format!("var declaration not allowed in {} initializer", keyword.as_str()));
            return true;
        }
        !matches!(self.token(), LeftBrace | Semicolon)
    }

    #[inline(always)]
    fn header_stmt(&mut self, keyword: TokenKind) -> Node<Stmt> {
        let stmt = self.simple_stmt();
        if keyword == Switch { self.bind_type_guard(stmt) } else { stmt }
    }

    /// Makes `v := x.(type)` one expression, and leaves other statements as they are.
    fn bind_type_guard(&mut self, stmt: Node<Stmt>) -> Node<Stmt> {
        if self.scanner.options.gofmt {
            return self.pair_type_guard(stmt);
        }
        if let Stmt::Define { left, right } = stmt.kind
            && let (&[variable], &[guard]) = (&self.tree[left], &self.tree[right])
            && let Expr::Name(name) = self.tree[variable].kind
            && let Node { kind: Expr::TypeGuard { binding, .. }, span, anchor } = self.tree.get_mut(guard)
        {
            *binding = Some(Ident { name, start: stmt.span.start });
            span.start = stmt.span.start;
            let anchor = *anchor;
            self.note_at(Delimiter::Operator(anchor), Span::new(stmt.anchor, stmt.anchor + 2));
            return Node { kind: Stmt::Expr(guard), span: stmt.span, anchor };
        }
        stmt
    }

    #[inline(always)]
    fn rest_of_header(&mut self, keyword: TokenKind, first: Option<Node<Stmt>>) -> Header {
        if self.at(LeftBrace) {
            return Header { cond: first.and_then(|stmt| self.condition(stmt)), ..Header::default() };
        }
        self.header_with_init(keyword, first)
    }

    fn header_with_init(&mut self, keyword: TokenKind, init: Option<Node<Stmt>>) -> Header {
        let init = init.map(|stmt| self.tree.add(stmt));
        let semicolon = self.at(Semicolon).then(|| self.scanner.span());
        if !self.eat(Semicolon) {
            self.missing_token(LeftBrace);
            self.skip_to(&[LeftBrace, RightBrace]);
        }
        let (mut cond, mut post) = (None, None);
        match (keyword, self.token(), semicolon) {
            (For, LeftBrace, _) => self.expected("for loop condition"),
            (For, ..) => {
                cond = (!self.at(Semicolon)).then(|| self.simple_stmt());
                self.expect(Semicolon);
                post = (!self.at(LeftBrace)).then(|| self.post_stmt());
            }
            (If, LeftBrace, Some(semicolon)) => self.missing_condition(semicolon),
            (_, LeftBrace, _) => {}
            _ => cond = Some(self.header_stmt(keyword)),
        }
        Header { init, cond: cond.and_then(|stmt| self.condition(stmt)), post }
    }

    fn post_stmt(&mut self) -> StmtId {
        let stmt = self.simple_stmt();
        if matches!(stmt.kind, Stmt::Define { .. }) && !self.scanner.options.gofmt {
            self.syntax_error_at(Span::new(stmt.anchor, stmt.span.end), "cannot declare in post statement of for loop");
        }
        self.tree.add(stmt)
    }

    #[cold]
    fn missing_condition(&mut self, semicolon: Span) {
        let message = match semicolon.range().len() {
            0 => "unexpected newline, expected { after if clause",
            _ => "missing condition in if statement",
        };
        self.syntax_error_at(semicolon, message);
    }

    #[inline(always)]
    fn condition(&mut self, stmt: Node<Stmt>) -> Option<ExprId> {
        if let Stmt::Expr(expr) = stmt.kind {
            return Some(expr);
        }
        let message = format!("cannot use {} as value", self.describe_simple_stmt(stmt.kind));
        self.syntax_error_at(Span::new(stmt.anchor, stmt.span.end), &message);
        None
    }

    #[cold]
    fn describe_simple_stmt(&self, stmt: Stmt) -> std::string::String {
        let tree = &self.tree;
        let text = |exprs: &[ExprId]| exprs_string(tree, self.scanner.source, exprs);
        // `=` is most likely a slip for `==`. Parentheses show how differently it binds.
        let side = |list: List<ExprId>| match tree[list] {
            [only] if matches!(tree[only].kind, Expr::Binary { .. }) => format!("({})", text(&[only])),
            _ => text(&tree[list]),
        };
        match stmt {
            Stmt::Assign { left, right } => format!("assignment {} = {}", side(left), side(right)),
            Stmt::Define { left, right } => format!("{} := {}", text(&tree[left]), text(&tree[right])),
            Stmt::Compound { op, left, right } => format!("{} {op}= {}", text(&[left]), text(&[right])),
            Stmt::IncDec { op, operand } => format!("{}{op}{op}", text(&[operand])),
            Stmt::Send { channel, value } => format!("{} <- {}", text(&[channel]), text(&[value])),
            _ => unreachable!("the only other simple statement is an expression"),
        }
    }
}
