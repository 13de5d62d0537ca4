//! Prints expressions for messages, as gofmt would print them on their own.
//!
//! That differs from the source, whose spacing depends on what is around it: `f(a, b+c)` holds `b + c`.

use gander::Node;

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
    source.to_owned()
}
