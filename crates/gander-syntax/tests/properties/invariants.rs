//! What holds for any bytes. The fuzz targets use this file too.

use gander_syntax::ast::{Body, Decl};
use gander_syntax::{
    File, LineMap, Options, Span, Syntax, Token, TokenKind, Tokens, Tree, expr_string, parse_body, parse_file, unquote,
    unquote_rune,
};

/// Tokens lie in the source in order, and do not depend on how near its end they are.
pub fn check_tokens(source: &[u8]) {
    let scan = |source| Tokens::new(source, &Options::default()).with_comments().collect::<Vec<Token>>();
    let tokens = scan(source);
    let mut end = 0;
    for Token { kind, span, inserted } in tokens.iter().copied() {
        assert!(end <= span.start, "{kind:?} at {span:?} overlaps the token before it");
        let text = &source[span.range()];
        assert_eq!(text.is_empty(), inserted);
        match kind {
            TokenKind::String => assert!(unquote(text).len() <= 2 * text.len()),
            TokenKind::Rune => assert!(unquote_rune(text) <= char::MAX.into()),
            _ => {}
        }
        end = span.end;
    }
    // The last token may be unterminated, and so take in the padding.
    let padded = [source, &[b'\n'; 32]].concat();
    let settled = tokens.len().saturating_sub(2);
    assert_eq!(tokens[..settled], scan(&padded)[..settled]);
}

/// There is a tree whose places are all in the source, and skipping bodies changes nothing.
pub fn check_parse(source: &[u8]) {
    let file = parse_file(source, &Options::default());
    let lines = LineMap::new(source, &file.line_directives);
    for error in file.errors.iter().chain(&file.misplaced_directives) {
        assert!(source.get(error.span.range()).is_some(), "{error:?}");
        assert!(lines.physical(error.span.start).line > 0 && !error.full_message("a.go", &lines).is_empty());
        lines.position(error.span.start);
    }
    for node in file.walk() {
        assert!(source.get(node.span(&file.tree).range()).is_some(), "{node:?}");
        if file.errors.is_empty() {
            check_children_are_inside(node, &file.tree);
        }
    }
    check_skipping(source, &file);
}

fn check_children_are_inside(parent: Syntax<'_>, tree: &Tree) {
    let outer = parent.span(tree);
    for child in parent.children(tree) {
        let inner = child.span(tree);
        assert!(outer.start <= inner.start && inner.end <= outer.end, "{child:?} {inner:?} in {parent:?} {outer:?}");
    }
}

fn check_skipping(source: &[u8], whole: &File) {
    let options = Options { skip_bodies: true, ..Options::default() };
    let outline = parse_file(source, &options);
    if !outline.errors.is_empty() {
        return assert_eq!(outline.errors, whole.errors);
    }
    let mut tree = Tree::default();
    let mut separate = Vec::new();
    for body in bodies(&outline) {
        separate.push(match body {
            Body::Parsed(block) => shape(Syntax::Stmt(block), &outline.tree, source),
            Body::Missing => Vec::new(),
            Body::Skipped(span) => match parse_body(source, span, &options, &mut tree) {
                (block, true) => shape(Syntax::Stmt(block), &tree, source),
                (_, false) => return assert!(!whole.errors.is_empty(), "only the lone body at {span:?} fails"),
            },
        });
    }
    assert_eq!(whole.errors, []);
    let together = bodies(whole).map(|body| match body {
        Body::Parsed(block) => shape(Syntax::Stmt(block), &whole.tree, source),
        _ => Vec::new(),
    });
    assert_eq!(separate, together.collect::<Vec<_>>());
    assert_eq!(outline.line_directives, whole.line_directives);
    assert_eq!(outline.linknames, whole.linknames);
    assert_eq!(outline.misplaced_directives, whole.misplaced_directives);
}

fn bodies(file: &File) -> impl Iterator<Item = Body> {
    file.decls
        .iter()
        .filter_map(|decl| if let Decl::Func(func) = decl.kind { Some(file.tree[func].body) } else { None })
}

/// Each statement and outermost expression, with its extent.
fn shape(root: Syntax<'_>, tree: &Tree, source: &[u8]) -> Vec<(Span, String)> {
    let mut shape = Vec::new();
    let mut walk = root.walk(tree);
    while let Some(node) = walk.next() {
        let text = if let Syntax::Expr(expr) = node {
            walk.skip_children();
            expr_string(tree, source, expr)
        } else {
            String::new()
        };
        shape.push((node.span(tree), text));
    }
    shape
}
