//! Literals and the values of constant expressions.

use std::borrow::Cow;

use gander::{Basic, Kind, LiteralKind, Node, NodeKind, UnaryOp, Value, ValueKind};

use super::is_predeclared;

/// The value of an integer constant.
pub fn int_value(node: Node<'_>) -> Option<i64> {
    node.value().filter(|value| value.kind() == ValueKind::Int)?.as_i64()
}

/// The value of a string constant. Bytes that are not UTF-8 become U+FFFD.
pub fn string_value(node: Node<'_>) -> Option<Cow<'_, str>> {
    node.value()?.as_bytes().map(String::from_utf8_lossy)
}

/// The value of an integer literal, which may have signs and parentheses: `-(1)`.
pub fn int_literal(node: Node<'_>) -> Option<i64> {
    let mut inner = node;
    loop {
        inner = match inner.unparen().kind() {
            NodeKind::Unary { op: UnaryOp::Plus | UnaryOp::Minus, operand } => operand,
            NodeKind::Literal(LiteralKind::Int) => return node.value()?.to_int().as_i64(),
            _ => return None,
        };
    }
}

/// The value of the predeclared `true` or `false`.
pub fn bool_literal(node: Node<'_>) -> Option<bool> {
    [("true", true), ("false", false)].into_iter().find(|(name, _)| is_predeclared(node, name)).map(|(_, value)| value)
}

pub fn is_string_literal(node: Node<'_>) -> bool {
    matches!(node.unparen().kind(), NodeKind::Literal(LiteralKind::String))
}

pub fn is_nil(node: Node<'_>) -> bool {
    is_predeclared(node, "nil")
}

/// Whether it is a constant made of literals alone, and so the same under all build tags.
pub fn is_literal_constant(node: Node<'_>) -> bool {
    node.name().is_none() && node.value().is_some() && node.walk().all(|part| part.name().is_none())
}

/// The text as Go's `%q` prints it.
pub fn quote(text: &str) -> String {
    Value::string(text.as_bytes()).exact_string()
}

/// The kind of an expression that is untyped on its own, before its place gives it a type: `1 << n`, `a == b`.
pub fn untyped_kind(node: Node<'_>) -> Option<Basic> {
    // Of two untyped numeric operands, the later kind in `Basic` wins.
    let (mut widest, mut pending) = (None, vec![node]);
    while let Some(node) = pending.pop() {
        let kind = match node.kind() {
            NodeKind::Literal(LiteralKind::Int) => Basic::UntypedInt,
            NodeKind::Literal(LiteralKind::Rune) => Basic::UntypedRune,
            NodeKind::Literal(LiteralKind::Float) => Basic::UntypedFloat,
            NodeKind::Literal(LiteralKind::Imaginary) => Basic::UntypedComplex,
            NodeKind::Literal(LiteralKind::String) => Basic::UntypedString,
            NodeKind::Binary { op, .. } if op.is_comparison() => Basic::UntypedBool,
            // The constant `1.0 << 2` is an integer.
            NodeKind::Binary { op, left, .. }
                if op.is_shift() && left.tag() == Kind::Literal && node.value().is_some() =>
            {
                untyped_kind(left).filter(|&kind| kind == Basic::UntypedRune).unwrap_or(Basic::UntypedInt)
            }
            NodeKind::Binary { op, left, right } => {
                pending.push(left);
                pending.extend((!op.is_shift()).then_some(right));
                continue;
            }
            NodeKind::Paren(inner) | NodeKind::Unary { operand: inner, .. } => {
                pending.push(inner);
                continue;
            }
            NodeKind::Call { callee, args, .. } if is_predeclared(callee, "min") || is_predeclared(callee, "max") => {
                pending.extend(node.value().map(|_| args)?);
                continue;
            }
            _ => node.object()?.ty().basic().filter(|&kind| kind >= Basic::UntypedBool)?,
        };
        widest = widest.max(Some(kind));
    }
    widest
}
