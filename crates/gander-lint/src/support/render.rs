//! Prints expressions for messages, as gofmt would print them on their own.
//!
//! That differs from the source, whose spacing depends on what is around it: `f(a, b+c)` holds `b + c`.

use gander::format::{Options, format};
use gander::{Node, TokenKind, is_identifier, tokens};

/// An expression or a type, without its comments.
pub fn render(node: Node<'_>) -> String {
    render_source(&node.text())
}

/// Expressions with commas between them.
pub fn render_list<'p>(nodes: impl IntoIterator<Item = Node<'p>>) -> String {
    nodes.into_iter().map(render).collect::<Vec<_>>().join(", ")
}

/// As [`render`], for an expression that was put together from pieces of source.
pub fn render_source(source: &str) -> String {
    const PRELUDE: &str = "package p\n\nvar _ = ";
    if is_identifier(source) {
        return source.to_owned();
    }
    let (mut file, mut copied) = (PRELUDE.to_owned(), 0);
    for comment in tokens(source.as_bytes()).filter(|token| token.kind == TokenKind::Comment) {
        file.extend([&source[copied..comment.span.start as usize], " "]);
        copied = comment.span.end as usize;
    }
    file += &source[copied..];
    let formatted = format(file.as_bytes(), &Options::default()).unwrap_or(file);
    formatted.strip_prefix(PRELUDE).unwrap_or(source).trim_end().to_owned()
}
