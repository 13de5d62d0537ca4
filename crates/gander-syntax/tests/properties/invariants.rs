//! What holds for any bytes. The fuzz targets use this file too.

use gander_syntax::{
    Bodies, File, Kind, LineMap, NodeTable, Options, Span, Syntax, Token, TokenKind, Tokens, expr_string, parse_file,
    unquote, unquote_rune,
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
    let bodies = Bodies::default();
    let table = NodeTable::of_file(&file, &bodies);
    for node in table.walk(table.roots()) {
        let inner = table.span(node, &file, &bodies);
        assert!(source.get(inner.range()).is_some(), "{:?}", table[node]);
        if let Some(parent) = table[node].parent().filter(|_| file.errors.is_empty()) {
            let outer = table.span(parent, &file, &bodies);
            assert!(outer.start <= inner.start && inner.end <= outer.end, "{:?} in {:?}", table[node], table[parent]);
        }
    }
    check_skipping(source, &file);
}

fn check_skipping(source: &[u8], whole: &File) {
    let options = Options { skip_bodies: true, ..Options::default() };
    let outline = parse_file(source, &options);
    if !outline.errors.is_empty() {
        return assert_eq!(outline.errors, whole.errors);
    }
    let bodies = Bodies::parse(source, outline.skipped_bodies(), &options);
    if bodies.malformed {
        return assert!(!whole.errors.is_empty(), "only a lone body fails");
    }
    assert_eq!(whole.errors, []);
    assert_eq!(shape(&outline, &bodies, source), shape(whole, &Bodies::default(), source));
    assert_eq!(outline.line_directives, whole.line_directives);
    assert_eq!(outline.linknames, whole.linknames);
    assert_eq!(outline.misplaced_directives, whole.misplaced_directives);
}

/// Each node down to the outermost expressions, with its extent.
fn shape(file: &File, bodies: &Bodies, source: &[u8]) -> Vec<(Kind, Span, String)> {
    let (table, mut shape) = (NodeTable::of_file(file, bodies), Vec::new());
    let mut walk = table.walk(table.roots());
    while let Some(node) = walk.next() {
        let text = if let Syntax::Expr(expr) = table[node].syntax {
            walk.skip_children();
            expr_string(table[node].tree(file, bodies), source, expr)
        } else {
            String::new()
        };
        shape.push((table[node].kind, table.span(node, file, bodies), text));
    }
    shape
}
