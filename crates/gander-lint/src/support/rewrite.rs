//! Builds the text of fixes from pieces of source.

use std::borrow::Cow;

use gander::{BinaryOp, Call, Edit, Kind, Node, NodeKind, Safety, Span, UnaryOp};

use super::{all_terms, is_float, parent_unparen, selector};

/// How tightly a unary operator binds, on the scale of [`BinaryOp::precedence`].
pub const UNARY: u8 = 6;
/// How tightly a call, a selector or an operand binds.
pub const PRIMARY: u8 = 7;

pub fn precedence(node: Node<'_>) -> u8 {
    match node.kind() {
        NodeKind::Binary { op, .. } => op.precedence(),
        // In the header of an `if`, the brace of `T{}.f()` would open the block.
        NodeKind::Unary { .. } | NodeKind::Composite { .. } => UNARY,
        _ => PRIMARY,
    }
}

/// The node's text, in parentheses if it binds less tightly than `needed`.
pub fn operand(node: Node<'_>, needed: u8) -> Cow<'_, str> {
    if precedence(node) < needed { format!("({})", node.text()).into() } else { node.text() }
}

/// Replaces an expression by one of this precedence, in parentheses if its place needs them.
pub fn replace_expression(place: Node<'_>, text: &str, precedence: u8) -> Edit {
    use NodeKind::*;
    let needed = match place.parent().map(Node::kind) {
        Some(Binary { op, right, .. }) => op.precedence() + u8::from(right == place),
        Some(Unary { .. }) => UNARY,
        Some(Selector { base, .. } | Index { base, .. } | Slice { base, .. } | Assert { base, .. })
            if base == place =>
        {
            PRIMARY
        }
        _ => 0,
    };
    Edit::replace(place, if precedence < needed { format!("({text})") } else { text.to_owned() })
}

/// Replaces a statement by a simple one, in braces if it follows an `else`.
pub fn replace_statement(place: Node<'_>, text: &str) -> Edit {
    if place.parent().is_some_and(|parent| parent.tag() == Kind::If) {
        let margin = indentation(place);
        return Edit::replace(place, format!("{{\n{margin}\t{text}\n{margin}}}"));
    }
    Edit::replace(place, text)
}

/// Removes a statement, and its lines if it has them to itself.
pub fn remove_statement(statement: Node<'_>) -> Edit {
    Edit::remove_line(statement, statement.file().text())
}

pub fn safe_if(keeps_behaviour: bool) -> Safety {
    if keeps_behaviour { Safety::Safe } else { Safety::Unsafe }
}

/// The spaces and tabs that start the node's line.
pub fn indentation(node: Node<'_>) -> String {
    let (file, start) = (node.file(), node.span().start);
    let line = &file.text()[(start + 1 - file.line_column(start).1) as usize..];
    line.iter().take_while(|byte| b" \t".contains(byte)).map(|&byte| char::from(byte)).collect()
}

/// Another member of the called function's package, named as the call names it: `t.Since` for `t.Now()`.
pub fn sibling(call: Call<'_>, name: &str) -> String {
    selector(call.callee).map_or_else(|| name.to_owned(), |(package, _)| format!("{}.{name}", package.text()))
}

/// The source between the parentheses of a call.
pub fn argument_text(call: Call<'_>) -> Cow<'_, str> {
    call.node.file().text_of(Span::new(call.node.anchor() + 1, call.node.span().end - 1))
}

/// Whether a predeclared name, written at this node, would have its usual meaning.
pub fn is_unshadowed(name: &str, at: Node<'_>) -> bool {
    at.file().lookup(name, at.span().start).is_none_or(|object| object.package().is_none())
}

/// Whether a call's result is used, so that an expression other than a call can replace it.
pub fn is_used(call: Node<'_>) -> bool {
    !parent_unparen(call).is_some_and(|parent| matches!(parent.tag(), Kind::ExprStmt | Kind::Go | Kind::Defer))
}

/// The operator that gives the opposite result, if both operands are negated too or no NaN is compared.
pub fn opposite(op: BinaryOp) -> Option<BinaryOp> {
    use BinaryOp::*;
    let pairs = [(Eq, Ne), (Lt, Ge), (Gt, Le), (AndAnd, OrOr)];
    pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|&(from, _)| from == op).map(|(_, to)| to)
}

/// The opposite of a condition, with the negation pushed as far in as it goes, and the precedence of that text.
pub fn negation(condition: Node<'_>) -> (String, u8) {
    enum Piece<'p> {
        Text(Cow<'p, str>),
        /// A node to negate, and the precedence that its place needs.
        Negated(Node<'p>, u8),
    }
    let mut text = String::new();
    let mut pending = vec![Piece::Negated(condition, 0)];
    while let Some(piece) = pending.pop() {
        let (node, needed) = match piece {
            Piece::Text(piece) => {
                text += &piece;
                continue;
            }
            Piece::Negated(node, needed) => (node, needed),
        };
        let inner = node.unparen();
        if negated_precedence(inner) < needed || keeps_parentheses(node) {
            text.push('(');
            pending.push(Piece::Text(")".into()));
        }
        match (inner.kind(), flipped(inner)) {
            (NodeKind::Binary { op, left, right }, Some(new)) => {
                let rest =
                    node.file().text_of(Span::new(inner.anchor() + op.as_str().len() as u32, right.span().start));
                let [right, left] = [right, left].map(|side| match op.is_comparison() {
                    true => Piece::Text(side.text()),
                    false => Piece::Negated(side, new.precedence()),
                });
                pending.extend([right, Piece::Text(format!(" {new}{rest}").into()), left]);
            }
            (NodeKind::Unary { op: UnaryOp::Not, operand }, _) => text += &operand.text(),
            _ => text += &format!("!{}", operand(inner, UNARY)),
        }
    }
    (text, if keeps_parentheses(condition) { PRIMARY } else { negated_precedence(condition.unparen()) })
}

/// Parentheses must stay around `x == T{}`, which may be in the header of an `if`.
fn keeps_parentheses(node: Node<'_>) -> bool {
    node.tag() == Kind::Paren && exposes_composite(node.unparen())
}

/// Whether it has a composite literal outside all parentheses, which the header of a statement does not allow.
pub fn exposes_composite(node: Node<'_>) -> bool {
    let mut walk = node.walk();
    while let Some(part) = walk.next() {
        match part.tag() {
            Kind::Composite => return true,
            Kind::Paren => walk.skip_children(),
            _ => {}
        }
    }
    false
}

fn negated_precedence(node: Node<'_>) -> u8 {
    flipped(node).map_or(UNARY, BinaryOp::precedence)
}

/// The operator of a binary expression's negation. `a < b` has none for floats: NaN is neither less nor not.
fn flipped(node: Node<'_>) -> Option<BinaryOp> {
    let NodeKind::Binary { op, left, .. } = node.kind() else { return None };
    let orders = matches!(op, BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge);
    opposite(op).filter(|_| !orders || left.ty().is_some_and(|ty| all_terms(ty, |term| !is_float(term))))
}
