//! `gofmt -s`. See <https://pkg.go.dev/cmd/gofmt#hdr-The_simplify_command>.

use gander_syntax::ast::*;
use gander_syntax::{Options, Span, Symbol, TokenKind, Tokens, Tree};

use crate::comments::Comments;
use crate::document::Document;

pub(crate) fn simplify(document: &mut Document) {
    let Document { source, tree, comments, imports, decls, .. } = document;
    imports.retain(|decl| !decl.specs.is_empty() || has_comments(comments, decl.start, decl.end()));
    decls.retain(|decl| !is_empty(decl.kind) || has_comments(comments, decl.span.start, decl.span.end));
    // Inner literals come first, and still have their types when it is their turn.
    for id in tree.ids::<Node<Expr>>() {
        match tree[id].kind {
            Expr::Composite { ty: Some(ty), elements } => elide_types(tree, source, ty, elements),
            Expr::Slice { base, low, high: Some(high), max: None, full } if is_length_of(tree, high, base) => {
                tree.get_mut(id).kind = Expr::Slice { base, low, high: None, max: None, full };
            }
            _ => {}
        }
    }
    for id in tree.ids::<Node<Stmt>>() {
        // `for x, _ = range` and `for _ = range`
        if let Stmt::Range { left, define, subject, body } = tree[id].kind {
            let is_blank = |name: &&ExprId| matches!(tree[**name].kind, Expr::Name(Symbol::BLANK));
            let kept = tree[left][..left.len() - tree[left].iter().rev().take_while(is_blank).count()].to_vec();
            tree.get_mut(id).kind = Stmt::Range { left: tree.add_list(&kept), define, subject, body };
        }
    }
}

fn is_empty(decl: Decl) -> bool {
    match decl {
        Decl::Const(specs) | Decl::Var(specs) => specs.is_empty(),
        Decl::Type(specs) => specs.is_empty(),
        Decl::Import(_) | Decl::Func(_) => false,
    }
}

fn has_comments(comments: &Comments, start: u32, end: u32) -> bool {
    comments.doc(start).is_some() || !comments.between(start, end).is_empty()
}

/// Whether `expr` is `len(s)` and `base` is the name `s`.
fn is_length_of(tree: &Tree, expr: ExprId, base: ExprId) -> bool {
    let name = |expr: ExprId| if let Expr::Name(name) = tree[expr].kind { Some(name) } else { None };
    matches!(tree[expr].kind, Expr::Call { callee, args, spread: false }
        if args.len() == 1 && name(base).is_some() && name(tree[args][0]) == name(base)
            && name(callee).is_some_and(|callee| callee.as_str() == "len"))
}

/// `[]T{T{}}` becomes `[]T{{}}`, and so does `[]*T{&T{}}`.
fn elide_types(tree: &mut Tree, source: &str, ty: ExprId, elements: gander_syntax::List<ExprId>) {
    let (key_type, value_type) = match tree[ty].kind {
        Expr::ArrayType { elem, .. } | Expr::SliceType(elem) => (None, elem),
        Expr::MapType { key, elem } => (Some(key), elem),
        _ => return,
    };
    for index in 0..elements.len() {
        let element = tree[elements][index];
        let Expr::KeyValue { key, value } = tree[element].kind else {
            elide_type(tree, source, value_type, element);
            continue;
        };
        if let Some(key_type) = key_type {
            elide_type(tree, source, key_type, key);
            tree.get_mut(element).span.start = tree[key].span.start;
        }
        elide_type(tree, source, value_type, value);
    }
}

fn elide_type(tree: &mut Tree, source: &str, expected: ExprId, element: ExprId) {
    let (expected, literal) = match (tree[expected].kind, tree[element].kind) {
        (Expr::Unary { op: UnaryOp::Star, operand: pointee }, Expr::Unary { op: UnaryOp::Address, operand }) => {
            (pointee, operand)
        }
        _ => (expected, element),
    };
    if let Node { kind: Expr::Composite { ty: Some(ty), elements }, span, anchor } = tree[literal]
        && is_same_code(&source[tree[ty].span.range()], &source[tree[expected].span.range()])
    {
        let kind = Expr::Composite { ty: None, elements };
        *tree.get_mut(element) = Node { kind, span: Span::new(anchor, span.end), anchor };
    }
}

/// Whether two pieces of code differ only in white space, comments and optional separators.
pub(crate) fn is_same_code(a: &str, b: &str) -> bool {
    a == b || tokens(a) == tokens(b)
}

fn tokens(code: &str) -> Vec<&str> {
    use TokenKind::*;
    let mut texts = Vec::new();
    for token in Tokens::new(code.as_bytes(), &Options::default()) {
        if matches!(token.kind, RightParen | RightBracket | RightBrace) {
            texts.pop_if(|last| matches!(*last, "," | ";"));
        }
        texts.push(if token.kind == Semicolon { ";" } else { &code[token.span.range()] });
    }
    texts
}
