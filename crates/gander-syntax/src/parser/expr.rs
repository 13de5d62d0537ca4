//! Expressions. Spec: <https://go.dev/ref/spec#Expressions>

use super::Parser;
use super::recovery::CLOSING_BRACKETS;
use crate::TokenKind::*;
use crate::ast::*;
use crate::{Delimiter, List, expr_string};

impl Parser<'_> {
    /// `Expression { "," Expression }`
    pub(super) fn expr_list(&mut self) -> List<ExprId> {
        let first = self.expr();
        self.rest_of_expr_list(first)
    }

    #[inline(always)]
    pub(super) fn rest_of_expr_list(&mut self, first: ExprId) -> List<ExprId> {
        if !self.at(Comma) {
            return self.tree.add_list(&[first]);
        }
        let list = self.open();
        self.push(first);
        while self.eat(Comma) {
            let next = self.expr();
            self.push(next);
        }
        self.close(list)
    }

    pub(super) fn expr(&mut self) -> ExprId {
        let start = self.start();
        let left = self.unary_expr_inline();
        if self.at_binary_op() { self.binary_expr(start, left, 0) } else { left }
    }

    /// Reads the expression whose first operand has been read.
    pub(super) fn rest_of_expr(&mut self, start: u32, operand: ExprId) -> ExprId {
        let left = self.suffixes(start, operand);
        self.binary_expr(start, left, 0)
    }

    #[inline(always)]
    fn at_binary_op(&self) -> bool {
        matches!(self.token(), Operator | Star)
    }

    /// Extends `left` by the operators that bind tighter than `precedence`.
    fn binary_expr(&mut self, start: u32, mut left: ExprId, precedence: u8) -> ExprId {
        while self.at_binary_op() && self.scanner.op.precedence() > precedence {
            let op = self.scanner.op;
            let anchor = self.bump();
            let right_start = self.start();
            let mut right = self.unary_expr_inline();
            if self.at_binary_op() && self.scanner.op.precedence() > op.precedence() {
                right = self.binary_expr(right_start, right, op.precedence());
            }
            left = self.add_expr(Expr::Binary { op, left, right }, start, anchor);
        }
        left
    }

    /// Spares a name or a literal the call.
    #[inline(always)]
    fn unary_expr_inline(&mut self) -> ExprId {
        let start = self.start();
        let operand = if self.at(Name) {
            let name = self.ident();
            self.add_name(name)
        } else if let Some(literal) = self.literal() {
            literal
        } else {
            return self.unary_expr();
        };
        if matches!(self.token(), Dot | LeftParen | LeftBracket | LeftBrace) {
            self.suffixes(start, operand)
        } else {
            operand
        }
    }

    /// `PrimaryExpr | unary_op UnaryExpr`
    fn unary_expr(&mut self) -> ExprId {
        let op = match (self.token(), self.scanner.op) {
            (Operator, BinaryOp::Add) => UnaryOp::Plus,
            (Operator, BinaryOp::Sub) => UnaryOp::Minus,
            (Operator, BinaryOp::Xor) => UnaryOp::Complement,
            (Operator, BinaryOp::And) => UnaryOp::Address,
            (Star, _) => UnaryOp::Star,
            (Not, _) => UnaryOp::Not,
            (Tilde, _) => UnaryOp::Tilde,
            (Arrow, _) => UnaryOp::Receive,
            _ => return self.primary_expr(),
        };
        let start = self.bump();
        let mut operand = self.nested(Self::unary_expr);
        match op {
            UnaryOp::Address => operand = self.drop_parens(operand),
            UnaryOp::Receive if matches!(self.tree[operand].kind, Expr::ChanType { .. }) => {
                self.make_receive_only(start, operand);
                return operand;
            }
            _ => {}
        }
        self.add_expr(Expr::Unary { op, operand }, start, start)
    }

    /// Gives an arrow to the channel type after it. If that type had one of its own, it moves on to the element:
    /// `<-chan<- chan T` is `<-chan (<-chan T)`.
    fn make_receive_only(&mut self, mut arrow: u32, mut ty: ExprId) {
        loop {
            let node = self.tree.get_mut(ty);
            let Expr::ChanType { dir, elem } = node.kind else {
                let elem = expr_string(&self.tree, self.scanner.source, ty);
                return self.syntax_error(&format!("unexpected {elem}, expected chan"));
            };
            let keyword = std::mem::replace(&mut node.span.start, arrow);
            node.kind = Expr::ChanType { dir: ChanDir::Receive, elem };
            match dir {
                ChanDir::Both => return,
                ChanDir::Receive => return self.syntax_error("unexpected <-, expected chan"),
                ChanDir::Send => {
                    let after = &self.scanner.source[keyword as usize..];
                    arrow = keyword + memchr::memchr(b'<', after).unwrap_or(0) as u32;
                    ty = elem;
                }
            }
        }
    }

    pub(super) fn primary_expr(&mut self) -> ExprId {
        let start = self.start();
        let operand = self.operand();
        self.suffixes(start, operand)
    }

    fn operand(&mut self) -> ExprId {
        let start = self.start();
        match self.token() {
            Name => {
                let name = self.ident();
                self.add_name(name)
            }
            LeftParen => {
                self.bump();
                let inner = self.enclosed(Self::expr);
                self.expect(RightParen);
                self.add_expr(Expr::Paren(inner), start, start)
            }
            Func => {
                let ty = self.ty();
                if !self.at(LeftBrace) {
                    return ty;
                }
                let body = self.func_body();
                self.add_expr(Expr::FuncLit { ty, body }, start, start)
            }
            LeftBracket | Chan | Map | Struct | Interface => self.ty(),
            _ => self.literal().unwrap_or_else(|| self.missing_expr("expression", CLOSING_BRACKETS)),
        }
    }

    #[inline(always)]
    pub(super) fn literal(&mut self) -> Option<ExprId> {
        let literal = Expr::Literal { kind: self.token().literal_kind()?, malformed: self.scanner.malformed };
        let start = self.bump();
        Some(self.add_expr(literal, start, start))
    }

    /// Extends `base` by selectors, indices, arguments and literal values.
    fn suffixes(&mut self, start: u32, mut base: ExprId) -> ExprId {
        loop {
            let anchor = self.start();
            base = match self.token() {
                Dot => {
                    self.bump();
                    if self.at(Name) {
                        let member = self.ident();
                        self.add_expr(Expr::Selector { base, member }, start, anchor)
                    } else {
                        self.type_assertion(start, anchor, base)
                    }
                }
                LeftParen => self.enclosed(|parser| parser.call(start, base)),
                LeftBracket => self.enclosed(|parser| parser.index_or_slice(start, base)),
                LeftBrace if self.takes_literal_value(base) => {
                    if matches!(self.tree[base].kind, Expr::Paren(_)) {
                        self.syntax_error("cannot parenthesize type in composite literal");
                    }
                    self.enclosed(|parser| parser.literal_value(start, Some(base)))
                }
                _ => return base,
            };
        }
    }

    /// After the dot.
    fn type_assertion(&mut self, start: u32, dot: u32, base: ExprId) -> ExprId {
        let paren = self.start();
        if !self.eat(LeftParen) {
            self.expected("name or (");
            self.skip_to(&[Semicolon, RightParen]);
            return base;
        }
        let kind =
            if self.eat(Type) { Expr::TypeGuard { binding: None, base } } else { Expr::Assert { base, ty: self.ty() } };
        self.expect(RightParen);
        self.note(Delimiter::Parens(dot), paren);
        self.add_expr(kind, start, dot)
    }

    /// `"(" [ ExpressionList [ "..." ] [ "," ] ] ")"`
    fn call(&mut self, start: u32, callee: ExprId) -> ExprId {
        let anchor = self.bump();
        let args = self.open();
        let mut spread = false;
        self.delimited("argument list", Comma, RightParen, |parser| {
            let arg = parser.expr();
            parser.push(arg);
            spread = parser.at(Ellipsis);
            if spread {
                let dots = parser.bump();
                parser.note(Delimiter::Operator(anchor), dots);
            }
            !spread
        });
        let args = self.close(args);
        self.add_expr(Expr::Call { callee, args, spread }, start, anchor)
    }

    fn index_or_slice(&mut self, start: u32, base: ExprId) -> ExprId {
        let anchor = self.bump();
        let first = match self.token() {
            Colon => None,
            RightBracket => Some(self.missing_expr("operand", &[RightBracket])),
            _ => Some(self.expr()),
        };
        let kind = match first {
            Some(first) if matches!(self.token(), RightBracket | Comma) => {
                Expr::Index { base, indices: self.rest_of_type_args(first) }
            }
            low => self.slice(base, low),
        };
        self.expect(RightBracket);
        self.add_expr(kind, start, anchor)
    }

    /// At the first colon.
    fn slice(&mut self, base: ExprId, low: Option<ExprId>) -> Expr {
        if !self.eat(Colon) {
            self.expected("comma, : or ]");
            self.skip_to(&[Comma, Colon, RightBracket]);
        }
        let high = (!matches!(self.token(), Colon | RightBracket)).then(|| self.expr());
        if !self.at(Colon) {
            return Expr::Slice { base, low, high, max: None, full: false };
        }
        let high = high.unwrap_or_else(|| self.missing_index("middle"));
        self.bump();
        let max = if self.at(RightBracket) { self.missing_index("final") } else { self.expr() };
        Expr::Slice { base, low, high: Some(high), max: Some(max), full: true }
    }

    #[cold]
    fn missing_index(&mut self, which: &str) -> ExprId {
        self.error(format!("{which} index required in 3-index slice"));
        self.add_bad(self.start())
    }

    /// Whether a brace after `expr` starts a composite literal. Spec: <https://go.dev/ref/spec#Composite_literals>
    fn takes_literal_value(&self, expr: ExprId) -> bool {
        let expr = self.tree.unparen(expr);
        match self.tree[expr].kind {
            Expr::Name(_) | Expr::Selector { .. } => !self.in_header,
            Expr::Index { .. } => !self.in_header && (self.scanner.options.gofmt || self.may_be_type(expr)),
            Expr::ArrayType { .. } | Expr::SliceType(_) | Expr::StructType(_) | Expr::MapType { .. } => true,
            _ => false,
        }
    }

    fn may_be_type(&self, expr: ExprId) -> bool {
        let mut parts: smallvec::SmallVec<[ExprId; 8]> = smallvec::smallvec![expr];
        while let Some(part) = parts.pop() {
            match self.tree[part].kind {
                Expr::Unary { op: UnaryOp::Star, .. } => {}
                Expr::Literal { .. }
                | Expr::Composite { .. }
                | Expr::FuncLit { .. }
                | Expr::Slice { .. }
                | Expr::Assert { .. }
                | Expr::TypeGuard { .. }
                | Expr::Call { .. }
                | Expr::Unary { .. }
                | Expr::Binary { .. } => return false,
                Expr::Paren(inner) => parts.push(inner),
                Expr::Index { base, indices } => {
                    parts.push(base);
                    if let [index] = self.tree[indices] {
                        parts.push(index);
                    }
                }
                _ => {}
            }
        }
        true
    }

    /// `"{" [ KeyedElement { "," KeyedElement } [ "," ] ] "}"`
    fn literal_value(&mut self, start: u32, ty: Option<ExprId>) -> ExprId {
        let anchor = self.bump();
        let elements = self.open();
        self.delimited("composite literal", Comma, RightBrace, |parser| {
            let start = parser.start();
            let mut element = parser.element();
            if parser.at(Colon) {
                let colon = parser.bump();
                let value = parser.element();
                element = parser.add_expr(Expr::KeyValue { key: element, value }, start, colon);
            }
            parser.push(element);
            true
        });
        let elements = self.close(elements);
        self.add_expr(Expr::Composite { ty, elements }, start, anchor)
    }

    #[inline(always)]
    fn element(&mut self) -> ExprId {
        if self.at(LeftBrace) { self.nested(|parser| parser.literal_value(parser.start(), None)) } else { self.expr() }
    }
}
