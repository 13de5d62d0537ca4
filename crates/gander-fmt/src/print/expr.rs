//! Expressions and types.

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, List, Span};

use super::Printer;
use super::list::Frame;
use crate::output::{Role, Space};

impl Printer<'_> {
    #[inline(always)]
    pub(super) fn expr(&mut self, expr: ExprId) {
        self.expr_at_depth(expr, 1);
    }

    /// `depth` is for the spacing of operators.
    pub(super) fn expr_at_depth(&mut self, expr: ExprId, depth: u32) {
        let node = &self.tree[expr];
        let Some(role) = self.copied_as(node) else { return self.nested(move |printer| printer.composed(expr, depth)) };
        self.out.at(node.span.start);
        self.out.copy(node.span, role);
    }

    /// The role of an expression that is one token, and is printed as it stands in the source.
    #[inline(always)]
    pub(super) fn copied_as(&self, node: &Node<Expr>) -> Option<Role> {
        match node.kind {
            // A name that a pass has put in has no text in the source.
            Expr::Name(_) => (node.span.start < node.span.end).then_some(Role::Name),
            Expr::Literal { kind, .. } => self.is_plain_literal(kind, node.span).then_some(Role::Final),
            _ => None,
        }
    }

    #[inline(never)]
    fn composed(&mut self, expr: ExprId, depth: u32) {
        let Node { kind, span, anchor } = self.tree[expr];
        // The brackets of a call, an index or a composite literal.
        let brackets = Span::new(anchor, span.end);
        self.out.at(span.start);
        match kind {
            Expr::Bad => unreachable!("a file with errors is not printed"),
            Expr::Name(name) => self.out.token(name.as_str(), Role::Name),
            Expr::Literal { kind, .. } => self.literal(kind, span),
            Expr::Selector { base, member } => {
                if self.selector(base, member, depth) {
                    self.out.space(Space::Unindent);
                }
            }
            Expr::Call { callee, args, spread } => self.call(callee, args, spread, brackets, depth),
            Expr::Binary { op, .. } => self.binary(expr, op.precedence(), depth),
            Expr::Unary { op, operand } => self.unary(op, operand, depth),
            Expr::Composite { ty, elements } => self.composite(ty, elements, brackets, depth),
            Expr::KeyValue { key, value } => self.pair(key, anchor, Space::Blank, value),
            Expr::Index { base, indices } => self.index(base, indices, brackets, depth),
            Expr::Slice { base, low, high, max, .. } => self.slice(base, [low, high, max], brackets, depth),
            Expr::Paren(inner) => self.parens(inner, span, depth),
            Expr::Assert { base, ty } => self.assertion(base, anchor, Some(ty), depth),
            Expr::TypeGuard { base, .. } => self.assertion(base, anchor, None, depth),
            Expr::FuncLit { ty, body } => {
                self.out.token("func", Role::Other);
                let column = self.out.column() - "func".len() as i64;
                self.signature(ty);
                self.func_body(span.start, column, Space::Blank, body);
            }
            Expr::ArrayType { len, elem } => {
                self.out.token("[", Role::Other);
                match len {
                    Some(len) => self.expr(len),
                    None => self.out.token_at(self.delimiter(Delimiter::Operator(anchor)).start, "...", Role::Other),
                }
                self.out.token("]", Role::RightBracket);
                self.expr(elem);
            }
            Expr::SliceType(elem) => {
                self.out.token("[", Role::Other);
                self.out.token("]", Role::RightBracket);
                self.expr(elem);
            }
            Expr::Variadic(elem) => {
                self.out.token("...", Role::Other);
                self.expr(elem);
            }
            Expr::MapType { key, elem } => {
                self.out.token("map", Role::Other);
                self.out.token("[", Role::Other);
                self.expr(key);
                self.out.token("]", Role::RightBracket);
                self.expr(elem);
            }
            Expr::ChanType { dir, elem } => self.channel_type(dir, anchor, elem),
            Expr::StructType(fields) => self.struct_type(anchor, fields),
            Expr::InterfaceType(fields) => self.interface_type(anchor, fields),
            Expr::FuncType { .. } => {
                self.out.token("func", Role::Other);
                self.signature(expr);
            }
        }
    }

    pub(super) fn pair(&mut self, key: ExprId, colon: u32, space: Space, value: ExprId) {
        self.expr(key);
        self.out.token_at(colon, ":", Role::Other);
        self.out.space(space);
        self.expr(value);
    }

    /// Returns whether the member is on the next line, which is then indented until the caller ends that.
    #[inline]
    fn selector(&mut self, base: ExprId, member: Ident, depth: u32) -> bool {
        self.base_and_dot(base, depth);
        let is_wrapped = self.out.is_above(member.start);
        if is_wrapped {
            self.out.space(Space::Indent);
            self.out.space(Space::Newline);
        }
        self.name(member);
        is_wrapped
    }

    #[inline]
    fn base_and_dot(&mut self, base: ExprId, depth: u32) {
        self.expr_at_depth(base, depth);
        self.blank_before_dot(base);
        self.out.token(".", Role::Other);
    }

    /// Keeps a dot from becoming part of the integer before it.
    #[inline]
    fn blank_before_dot(&mut self, expr: ExprId) {
        if matches!(self.tree[expr].kind, Expr::Literal { kind: LiteralKind::Int, .. }) {
            self.out.blank();
        }
    }

    fn call(&mut self, callee: ExprId, args: List<ExprId>, spread: bool, parens: Span, depth: u32) {
        let (args, close) = (&self.tree[args], parens.end - 1);
        let depth = depth + u32::from(args.len() > 1);
        // The arguments of a method on its own line are indented with it.
        let mut is_indented = false;
        match self.tree[callee].kind {
            Expr::Selector { base, member } => is_indented = self.selector(base, member, depth),
            Expr::FuncType { .. } => {
                self.out.token("(", Role::Other);
                self.expr(callee);
                self.out.token(")", Role::RightParen);
            }
            _ => self.expr_at_depth(callee, depth),
        }
        self.out.token_at(parens.start, "(", Role::Other);
        if spread {
            self.spread_args(args, parens, depth);
        } else {
            self.exprs(args, depth, Frame::brackets(parens.start, close));
        }
        self.out.token_at(close, ")", Role::RightParen);
        if is_indented {
            self.out.space(Space::Unindent);
        }
    }

    fn spread_args(&mut self, args: &[ExprId], parens: Span, depth: u32) {
        let dots = self.delimiter(Delimiter::Operator(parens.start)).start;
        self.exprs(args, depth, Frame::between(parens.start, dots));
        let mut last = args[args.len() - 1];
        while let Expr::Binary { right: operand, .. } | Expr::Unary { operand, .. } = self.tree[last].kind {
            last = operand;
        }
        self.blank_before_dot(last);
        self.out.token_at(dots, "...", Role::Other);
        if self.lines.is_broken(dots, parens.end - 1) {
            self.out.token(",", Role::Comma);
            self.out.space(Space::Section);
        }
    }

    fn composite(&mut self, ty: Option<ExprId>, elements: List<ExprId>, braces: Span, depth: u32) {
        if let Some(ty) = ty {
            self.expr_at_depth(ty, depth);
        }
        let outer = self.out.set_in_literal(true);
        self.out.token_at(braces.start, "{", Role::Other);
        self.exprs(&self.tree[elements], 1, Frame::brackets(braces.start, braces.end - 1));
        // This indents a comment in a literal that has no other line.
        if self.out.has_comment_waiting(braces.end - 1) {
            self.out.space(Space::Indent);
            self.out.space(Space::Unindent);
        }
        self.out.token_at(
            braces.end - 1,
            "}",
            if elements.is_empty() { Role::InlineBrace } else { Role::LiteralBrace },
        );
        self.out.set_in_literal(outer);
    }

    fn index(&mut self, base: ExprId, indices: List<ExprId>, brackets: Span, depth: u32) {
        self.expr(base);
        self.out.token_at(brackets.start, "[", Role::Other);
        match &self.tree[indices] {
            &[index] => self.expr_at_depth(index, depth + 1),
            several => self.exprs(several, depth + 1, Frame::brackets(brackets.start, brackets.end - 1)),
        }
        self.out.token_at(brackets.end - 1, "]", Role::RightBracket);
    }

    #[inline(never)]
    fn slice(&mut self, base: ExprId, bounds: [Option<ExprId>; 3], brackets: Span, depth: u32) {
        self.expr(base);
        self.out.token_at(brackets.start, "[", Role::Other);
        // `s[a+1 : b]`, but `s[a:b]` and `s[a+1:]`.
        let is_spaced = depth <= 1
            && bounds.iter().flatten().count() > 1
            && bounds.iter().flatten().any(|&bound| matches!(self.tree[bound].kind, Expr::Binary { .. }));
        let count = if bounds[2].is_some() { 3 } else { 2 };
        for (index, bound) in bounds[..count].iter().enumerate() {
            if index > 0 {
                self.out.token(":", Role::Other);
            }
            let Some(bound) = *bound else { continue };
            if is_spaced && index > 0 {
                self.out.blank();
            }
            self.expr_at_depth(bound, depth + 1);
            if is_spaced && index + 1 < count {
                self.out.blank();
            }
        }
        self.out.token_at(brackets.end - 1, "]", Role::RightBracket);
    }

    /// Of several pairs, only the innermost is kept.
    fn parens(&mut self, inner: ExprId, span: Span, depth: u32) {
        if matches!(self.tree[inner].kind, Expr::Paren(_)) {
            return self.expr_at_depth(inner, depth);
        }
        self.out.token("(", Role::Other);
        self.expr_at_depth(inner, (depth - 1).max(1));
        self.out.token_at(span.end - 1, ")", Role::RightParen);
    }

    /// Without a type, this is `.(type)`.
    #[inline(never)]
    fn assertion(&mut self, base: ExprId, dot: u32, ty: Option<ExprId>, depth: u32) {
        let parens = self.delimiter(Delimiter::Parens(dot));
        self.base_and_dot(base, depth);
        self.out.token_at(parens.start, "(", Role::Other);
        match ty {
            Some(ty) => self.expr(ty),
            None => self.out.token("type", Role::Other),
        }
        self.out.token_at(parens.end - 1, ")", Role::RightParen);
    }

    fn channel_type(&mut self, dir: ChanDir, anchor: u32, elem: ExprId) {
        if dir == ChanDir::Receive {
            self.out.token("<-", Role::Other);
        }
        self.out.token("chan", Role::Other);
        if dir == ChanDir::Send {
            self.out.token_at(self.delimiter(Delimiter::Operator(anchor)).start, "<-", Role::Other);
        }
        self.out.blank();
        self.expr(elem);
    }
}
