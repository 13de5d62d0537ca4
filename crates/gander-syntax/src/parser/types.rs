//! Types. Spec: <https://go.dev/ref/spec#Types>
//!
//! Parentheses around a type leave no node, as in the compiler, whose messages therefore do not show them.

use super::Parser;
use super::params::Params;
use super::recovery::punctuation_at;
use crate::TokenKind::*;
use crate::ast::*;
use crate::{Delimiter, List};

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> ExprId {
        self.optional_type().unwrap_or_else(|| {
            self.missing_expr("type", &[Comma, Colon, Semicolon, RightParen, RightBracket, RightBrace])
        })
    }

    #[inline]
    pub(super) fn optional_type(&mut self) -> Option<ExprId> {
        match self.token() {
            Name => {
                let name = self.ident();
                Some(self.type_name(name))
            }
            Star | Arrow | Func | LeftBracket | Chan | Map | Struct | Interface | LeftParen => {
                Some(self.nested(Self::type_literal))
            }
            _ => None,
        }
    }

    fn type_literal(&mut self) -> ExprId {
        let token = self.token();
        let start = self.bump();
        let kind = match token {
            Star => Expr::Unary { op: UnaryOp::Star, operand: self.ty() },
            Func => return self.signature(start, Some("function type")).1,
            LeftBracket => return self.array_or_slice_type(start, None),
            Arrow => {
                self.expect(Chan);
                self.channel_type(ChanDir::Receive)
            }
            Chan if self.at(Arrow) => {
                let arrow = self.bump();
                self.note(Delimiter::Operator(start), arrow);
                self.channel_type(ChanDir::Send)
            }
            Chan => self.channel_type(ChanDir::Both),
            Map => {
                self.expect(LeftBracket);
                let key = self.ty();
                self.expect(RightBracket);
                Expr::MapType { key, elem: self.ty() }
            }
            Struct => Expr::StructType(self.members(start, "struct type", Self::field_decl)),
            Interface => Expr::InterfaceType(self.members(start, "interface type", Self::interface_element)),
            _ => {
                let inner = self.ty();
                self.expect(RightParen);
                self.note_parens(inner, self.span_from(start));
                return inner;
            }
        };
        self.add_expr(kind, start, start)
    }

    /// `identifier [ "." identifier ] [ TypeArgs ]`, after the first identifier.
    pub(super) fn type_name(&mut self, first: Ident) -> ExprId {
        let mut base = self.add_name(first);
        if self.at(Dot) {
            let dot = self.bump();
            let member = self.ident();
            base = self.add_expr(Expr::Selector { base, member }, first.start, dot);
        }
        if self.at(LeftBracket) { self.nested(|parser| parser.type_instance(first.start, base)) } else { base }
    }

    fn type_instance(&mut self, start: u32, base: ExprId) -> ExprId {
        let bracket = self.bump();
        let first =
            if self.at(RightBracket) { self.missing_expr("type argument list", &[RightBracket]) } else { self.ty() };
        let indices = self.rest_of_type_args(first);
        self.expect(RightBracket);
        self.add_expr(Expr::Index { base, indices }, start, bracket)
    }

    /// `{ "," Type } [ "," ]`
    #[inline]
    pub(super) fn rest_of_type_args(&mut self, first: ExprId) -> List<ExprId> {
        let list = self.open();
        self.push(first);
        while self.eat(Comma)
            && let Some(next) = self.optional_type()
        {
            self.push(next);
        }
        self.close(list)
    }

    /// After the opening bracket, and after the length too if that is given.
    pub(super) fn array_or_slice_type(&mut self, bracket: u32, mut len: Option<ExprId>) -> ExprId {
        if len.is_none() {
            if self.eat(RightBracket) {
                let elem = self.ty();
                return self.add_expr(Expr::SliceType(elem), bracket, bracket);
            }
            if self.at(Ellipsis) {
                let dots = self.bump();
                self.note(Delimiter::Operator(bracket), dots);
            } else {
                len = Some(self.enclosed(Self::expr));
            }
        }
        if self.at(Comma) {
            self.syntax_error("unexpected comma; expected ]");
            self.bump();
        }
        self.expect(RightBracket);
        let elem = self.ty();
        self.add_expr(Expr::ArrayType { len, elem }, bracket, bracket)
    }

    /// At the bracket of `x [N]E` or `x []E`, which declare `x`, or of `T[A]`, which has no name.
    pub(super) fn array_field_or_instance(&mut self, name: Ident) -> Field {
        let bracket = self.bump();
        if self.at(RightBracket) {
            return Field { name: Some(name), ty: self.array_or_slice_type(bracket, None), tag: None };
        }
        let first = self.enclosed(Self::expr);
        let has_comma = self.at(Comma);
        let indices = self.rest_of_type_args(first);
        self.expect(RightBracket);
        if !has_comma && let Some(elem) = self.optional_type() {
            let ty = self.add_expr(Expr::ArrayType { len: Some(first), elem }, bracket, bracket);
            return Field { name: Some(name), ty, tag: None };
        }
        let base = self.add_earlier_name(name);
        Field { name: None, ty: self.add_expr(Expr::Index { base, indices }, name.start, bracket), tag: None }
    }

    fn channel_type(&mut self, dir: ChanDir) -> Expr {
        let elem = self.optional_type().unwrap_or_else(|| {
            self.syntax_error("missing channel element type");
            self.add_bad(self.start())
        });
        Expr::ChanType { dir, elem }
    }

    /// `"{" { member ";" } "}"`, where `member` pushes its fields.
    fn members(&mut self, keyword: u32, what: &str, member: fn(&mut Self)) -> List<Field> {
        let brace = self.start();
        self.expect(LeftBrace);
        let fields = self.open();
        self.delimited(what, Semicolon, RightBrace, |parser| {
            member(parser);
            true
        });
        self.note(Delimiter::Braces(keyword), brace);
        self.close(fields)
    }

    /// `( IdentifierList Type | EmbeddedField ) [ Tag ]`
    fn field_decl(&mut self) {
        let field = match self.token() {
            Name => {
                let name = self.ident();
                match self.token() {
                    Dot | Semicolon | RightBrace | Int | Float | Imaginary | Rune | String => {
                        Field { name: None, ty: self.type_name(name), tag: None }
                    }
                    LeftBracket => self.array_field_or_instance(name),
                    _ => return self.named_fields(name),
                }
            }
            Star | LeftParen => Field { name: None, ty: self.embedded_field(), tag: None },
            _ => {
                self.expected("field name or embedded type");
                return self.skip_to(&[Semicolon, RightBrace]);
            }
        };
        let tag = self.literal();
        self.push(Field { tag, ..field });
    }

    fn named_fields(&mut self, first: Ident) {
        let mut names: smallvec::SmallVec<[Ident; 8]> = smallvec::smallvec![first];
        while self.eat(Comma) {
            names.push(self.ident());
        }
        let (ty, tag) = (self.ty(), self.literal());
        for name in names {
            self.push(Field { name: Some(name), ty, tag });
        }
    }

    /// `*T`, or one of the mistakes `(T)`, `(*T)` and `*(T)`.
    fn embedded_field(&mut self) -> ExprId {
        let mut star = self.at(Star).then(|| self.bump());
        let is_parenthesized = self.at(LeftParen);
        if is_parenthesized {
            self.syntax_error("cannot parenthesize embedded type");
            self.bump();
            star = star.or_else(|| self.at(Star).then(|| self.bump()));
        }
        let name = if self.at(Name) {
            self.ident()
        } else {
            let blank = self.blank_ident(self.start());
            self.expected("name");
            self.skip_to(&[Dot, Semicolon, RightBrace]);
            blank
        };
        let operand = self.type_name(name);
        if is_parenthesized {
            self.eat(RightParen);
        }
        star.map_or(operand, |star| self.add_expr(Expr::Unary { op: UnaryOp::Star, operand }, star, star))
    }

    /// `MethodName Signature | TypeTerm { "|" TypeTerm }`
    fn interface_element(&mut self) {
        let start = self.start();
        let mut element = if self.at(Name) {
            let name = self.ident();
            match self.token() {
                LeftParen => self.method(name),
                LeftBracket => self.generic_method_or_instance(name),
                _ => Field { name: None, ty: self.type_name(name), tag: None },
            }
        } else {
            Field { name: None, ty: self.type_term(), tag: None }
        };
        if element.name.is_none() {
            element.ty = self.rest_of_union(start, element.ty);
        }
        self.push(element);
    }

    fn method(&mut self, name: Ident) -> Field {
        Field { name: Some(name), ty: self.signature(self.start(), Some("interface method")).1, tag: None }
    }

    /// At the bracket of an embedded `T[A]`, or of the mistake `m[P C]()`.
    fn generic_method_or_instance(&mut self, name: Ident) -> Field {
        let bracket = self.bump();
        let list = if self.at(RightBracket) {
            let close = punctuation_at(self.bump());
            self.error_at(
                close,
                if self.at(LeftParen) { "empty type parameter list" } else { "empty type argument list" },
            );
            List::EMPTY
        } else {
            self.params(Params::TypesOrArgs)
        };
        let ty = match self.tree[list].first() {
            None if self.at(LeftParen) => return self.method(name),
            None => self.add_earlier_name(name),
            Some(Field { name: Some(_), .. }) => {
                let method = self.method(name);
                self.error_at(punctuation_at(bracket), "interface method must have no type parameters");
                return method;
            }
            Some(_) => {
                let indices = self.open();
                for i in 0..list.len() {
                    self.push(self.tree[list][i].ty);
                }
                let kind = Expr::Index { base: self.add_earlier_name(name), indices: self.close(indices) };
                self.add_expr(kind, name.start, bracket)
            }
        };
        Field { name: None, ty, tag: None }
    }

    #[inline]
    pub(super) fn at_union_bar(&self) -> bool {
        self.at(Operator) && self.scanner.op == BinaryOp::Or
    }

    /// `{ "|" TypeTerm }`
    pub(super) fn rest_of_union(&mut self, start: u32, mut left: ExprId) -> ExprId {
        while self.at_union_bar() {
            let bar = self.bump();
            let right = self.type_term();
            left = self.add_expr(Expr::Binary { op: BinaryOp::Or, left, right }, start, bar);
        }
        left
    }

    /// `[ "~" ] Type`
    pub(super) fn type_term(&mut self) -> ExprId {
        if self.at(Tilde) {
            let start = self.bump();
            let operand = self.ty();
            return self.add_expr(Expr::Unary { op: UnaryOp::Tilde, operand }, start, start);
        }
        self.optional_type().unwrap_or_else(|| {
            self.missing_expr(
                "~ term or type",
                &[Operator, Not, Tilde, Semicolon, RightParen, RightBracket, RightBrace],
            )
        })
    }
}
