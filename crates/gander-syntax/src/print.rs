//! Expressions as the compiler shows them in messages: on one line, with the contents of literals left out.

use std::borrow::Cow;

use crate::ast::{ChanDir, Expr, ExprId, Field, Stmt};
use crate::{List, Tree};

/// The text of an expression for a message, such as `f(T{…}, func(x int) {…})`.
pub fn expr_string(tree: &Tree, source: &[u8], expr: ExprId) -> String {
    exprs_string(tree, source, &[expr])
}

/// Several expressions, with commas between them.
pub(crate) fn exprs_string(tree: &Tree, source: &[u8], exprs: &[ExprId]) -> String {
    let mut printer = Printer { tree, source, pieces: Vec::new() };
    printer.exprs(exprs).pieces.reverse();
    let mut output = String::new();
    while let Some(piece) = printer.pieces.pop() {
        match piece {
            Piece::Text(text) => output.push_str(&text),
            Piece::Expr(expr) => {
                let first = printer.pieces.len();
                printer.expand(expr).pieces[first..].reverse();
            }
        }
    }
    output
}

enum Piece<'a> {
    Text(Cow<'a, str>),
    Expr(ExprId),
}

struct Printer<'a> {
    tree: &'a Tree,
    source: &'a [u8],
    /// What is left to print, the next piece last. It takes the place of recursion.
    pieces: Vec<Piece<'a>>,
}

impl<'a> Printer<'a> {
    /// Adds the pieces of an expression, in reading order.
    fn expand(&mut self, expr: ExprId) -> &mut Self {
        let tree = self.tree;
        match tree[expr].kind {
            Expr::Bad => self.text("<bad expr>"),
            Expr::Name(name) => self.text(name.as_str()),
            Expr::Literal { .. } => self.text(String::from_utf8_lossy(&self.source[tree[expr].span.range()])),
            Expr::Composite { ty, elements } => self.optional("", ty).braces(elements.is_empty()),
            Expr::KeyValue { key, value } => self.expr(key).text(": ").expr(value),
            Expr::FuncLit { ty, body } => {
                self.expr(ty).text(" ").braces(matches!(tree[body].kind, Stmt::Block(list) if list.is_empty()))
            }
            Expr::Paren(inner) => self.text("(").expr(inner).text(")"),
            Expr::Selector { base, member } => self.expr(base).text(".").text(member.name.as_str()),
            Expr::Index { base, indices } => self.expr(base).text("[").exprs(&tree[indices]).text("]"),
            Expr::Slice { base, low, high, max, .. } => {
                self.expr(base).text("[").optional("", low).text(":").optional("", high).optional(":", max).text("]")
            }
            Expr::Assert { base, ty } => self.expr(base).text(".(").expr(ty).text(")"),
            Expr::TypeGuard { binding: None, base } => self.expr(base).text(".(type)"),
            Expr::TypeGuard { binding: Some(binding), base } => {
                self.text(binding.name.as_str()).text(" := ").expr(base).text(".(type)")
            }
            Expr::Unary { op, operand } => self.text(op.as_str()).expr(operand),
            Expr::Binary { op, left, right } => self.expr(left).text(" ").text(op.as_str()).text(" ").expr(right),
            Expr::Call { callee, args, spread } => {
                self.expr(callee).text("(").exprs(&tree[args]).text(if spread { "...)" } else { ")" })
            }
            Expr::ArrayType { len: Some(len), elem } => self.text("[").expr(len).text("]").expr(elem),
            Expr::ArrayType { len: None, elem } => self.text("[...]").expr(elem),
            Expr::SliceType(elem) => self.text("[]").expr(elem),
            Expr::Variadic(elem) => self.text("...").expr(elem),
            Expr::StructType(fields) => self.text("struct{").fields(fields, "; ").text("}"),
            Expr::InterfaceType(elements) => self.text("interface{").interface_elements(elements).text("}"),
            Expr::FuncType { params, results } => self.text("func").signature(params, results),
            Expr::MapType { key, elem } => self.text("map[").expr(key).text("]").expr(elem),
            Expr::ChanType { dir, elem } => self.channel(dir, elem),
        }
    }

    fn channel(&mut self, dir: ChanDir, elem: ExprId) -> &mut Self {
        match (dir, self.tree[elem].kind) {
            // Without parentheses the arrow would belong to the outer channel.
            (ChanDir::Both, Expr::ChanType { dir: ChanDir::Receive, .. }) => self.text("chan (").expr(elem).text(")"),
            (ChanDir::Both, _) => self.text("chan ").expr(elem),
            (ChanDir::Send, _) => self.text("chan<- ").expr(elem),
            (ChanDir::Receive, _) => self.text("<-chan ").expr(elem),
        }
    }

    fn signature(&mut self, params: List<Field>, results: List<Field>) -> &mut Self {
        self.text("(").fields(params, ", ").text(")");
        match self.tree[results] {
            [] => self,
            [Field { name: None, ty, .. }] => self.text(" ").expr(ty),
            _ => self.text(" (").fields(results, ", ").text(")"),
        }
    }

    fn fields(&mut self, fields: List<Field>, separator: &'a str) -> &mut Self {
        self.separated(Field::groups(&self.tree[fields]), separator, |printer, group| {
            let Field { name, ty, tag } = group[0];
            let names = group.iter().filter_map(|field| field.name);
            printer.separated(names, ", ", |printer, name| printer.text(name.name.as_str()));
            printer.text(if name.is_some() { " " } else { "" }).expr(ty).optional(" ", tag)
        })
    }

    fn interface_elements(&mut self, elements: List<Field>) -> &mut Self {
        let tree = self.tree;
        self.separated(&tree[elements], "; ", |printer, element| match (element.name, tree[element.ty].kind) {
            (Some(name), Expr::FuncType { params, results }) => {
                printer.text(name.name.as_str()).signature(params, results)
            }
            _ => printer.expr(element.ty),
        })
    }

    fn exprs(&mut self, exprs: &[ExprId]) -> &mut Self {
        self.separated(exprs, ", ", |printer, &expr| printer.expr(expr))
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &'a str,
        add: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (i, item) in items.into_iter().enumerate() {
            add(if i > 0 { self.text(separator) } else { self }, item);
        }
        self
    }

    fn braces(&mut self, empty: bool) -> &mut Self {
        self.text(if empty { "{}" } else { "{…}" })
    }

    fn optional(&mut self, prefix: &'a str, expr: Option<ExprId>) -> &mut Self {
        match expr {
            Some(expr) => self.text(prefix).expr(expr),
            None => self,
        }
    }

    fn text(&mut self, text: impl Into<Cow<'a, str>>) -> &mut Self {
        self.pieces.push(Piece::Text(text.into()));
        self
    }

    fn expr(&mut self, expr: ExprId) -> &mut Self {
        self.pieces.push(Piece::Expr(expr));
        self
    }
}
