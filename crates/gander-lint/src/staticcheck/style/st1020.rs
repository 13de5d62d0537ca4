use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Span};

use crate::support::{doc_span, ensure, skip_generated};

rule! {
    /// The comment on an exported function or method starts with its name, so that it reads well on its own.
    ///
    /// ```go,flagged
    /// // Doubles a number.
    /// func Double(n int) int { return 2 * n }
    /// ```
    /// ```go,mended
    /// // Double doubles a number.
    /// func Double(n int) int { return 2 * n }
    /// ```
    ST1020, on nodes(&[Kind::FuncDecl], function_comment)
}

fn function_comment<'p>(cx: &Cx<'p>, function: Node<'p>) -> Option<()> {
    let NodeKind::FuncDecl { receiver, name, .. } = function.kind() else { return None };
    let (name, (span, text)) = (exported_name(name)?, own_doc(function)?);
    ensure(!starts_with_word(&text, name) && !starts_with_word(&text, "Deprecated:"))?;
    if let Some(NodeKind::Field { ty, .. }) = receiver.map(Node::kind) {
        exported_name(ty.walk().find(|part| part.tag() == Kind::Name)?)?;
    }
    skip_generated(cx, function)?;
    let kind = if receiver.is_some() { "method" } else { "function" };
    cx.report(span, format!("comment on exported {kind} {name} should be of the form \"{name} ...\""));
    Some(())
}

/// The identifier, if it is exported and so appears in the documentation, as those of tests do not.
pub(super) fn exported_name(node: Node<'_>) -> Option<&str> {
    node.name().filter(|name| name.starts_with(char::is_uppercase) && !node.file().is_test())
}

/// The place and the text of the comment directly above a node.
pub(super) fn own_doc(node: Node<'_>) -> Option<(Span, String)> {
    Some((doc_span(node.file(), node.span().start)?, node.comment_above()?.trim().to_owned()))
}

pub(super) fn starts_with_word(text: &str, word: &str) -> bool {
    text.strip_prefix(word).is_some_and(|rest| rest.starts_with(' '))
}

/// Whether the declaration is at the top of the file and has this one specification, without parentheses.
pub(super) fn stands_alone(spec: Node<'_>) -> bool {
    spec.parent().is_some_and(|declaration| declaration.parent().is_none() && declaration.span().end == spec.span().end)
}
