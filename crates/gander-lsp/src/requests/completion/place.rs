//! What kind of thing fits where the cursor is.

use gander::{File, Kind, Node, NodeKind, Object, Package, TokenKind};

use super::fuzzy::{Match, matching};
use crate::expected::{Expected, wants_type};
use crate::requests::half_typed::Typing;

pub struct Place<'p> {
    pub typing: &'p Typing,
    pub typed: &'p str,
    pub file: File<'p>,
    /// The stand-in for the word, unless the parser could make nothing of it.
    pub node: Option<Node<'p>>,
    /// The `x` of `x.|`.
    pub base: Option<Node<'p>>,
    pub role: Role,
    pub expected: Expected<'p>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Type,
    Value,
    /// The start of a statement, or what follows `go` or `defer`.
    Statement,
    Label,
    /// A new name is being made up.
    Definition,
}

impl<'p> Place<'p> {
    pub fn new(typing: &'p Typing, file: File<'p>, node: Option<Node<'p>>) -> Self {
        let node = node.filter(|node| node.tag() == Kind::Name);
        let base = node.and_then(|node| match node.parent()?.kind() {
            NodeKind::Selector { base, member } if member == node => Some(base),
            _ => None,
        });
        let operand = if base.is_some() { node.and_then(Node::parent) } else { node };
        let role = match operand.and_then(|operand| Some((operand, operand.parent()?))) {
            Some((operand, _)) if wants_type(operand) => Role::Type,
            Some((operand, parent)) => match parent.kind() {
                NodeKind::Branch { .. } => Role::Label,
                NodeKind::FuncDecl { .. } | NodeKind::TypeSpec { .. } | NodeKind::Field { .. } => Role::Definition,
                NodeKind::ValueSpec { names, .. } if names.index_of(operand).is_some() => Role::Definition,
                NodeKind::Go(_) | NodeKind::Defer(_) => Role::Statement,
                // `if |` is closed as `if _typed_; {}`.
                NodeKind::ExprStmt(_) if !parent.parent().is_some_and(is_header) => Role::Statement,
                _ => Role::Value,
            },
            None => Role::Value,
        };
        let mut expected = operand.map(Expected::at).unwrap_or_default();
        if operand.and_then(|operand| operand.parent()?.parent()).is_some_and(|it| it.tag() == Kind::If) {
            expected.ty = expected.ty.or_else(|| {
                let is_alone = operand?.parent()?.tag() == Kind::ExprStmt;
                Some(file.package().program().universe().lookup("bool").filter(|_| is_alone)?.ty())
            });
        }
        // In `f(|.Name)`, it is not the word that has to have the type.
        if typing.next().is_some_and(|next| matches!(next.kind, TokenKind::Dot | TokenKind::LeftBracket)) {
            expected = Expected::default();
        }
        Place { typing, typed: typing.text_of(typing.word), file, node, base, role, expected }
    }

    /// Whether a member of a package is worth resolving. One or two letters are somewhere in nearly every name.
    pub fn is_hinted_at(&self, name: &str) -> bool {
        matching(name, self.typed).is_some_and(|quality| quality > Match::Letters || self.typed.len() > 2)
    }

    pub fn exports<'q>(&self, package: Package<'q>) -> impl Iterator<Item = Object<'q>> {
        package
            .members_named(|name| name.starts_with(char::is_uppercase) && self.is_hinted_at(name))
            .filter(|it| it.is_exported())
    }

    pub fn follows_dot(&self) -> bool {
        self.typing.before.last().is_some_and(|token| token.kind == TokenKind::Dot)
    }

    pub fn is_before(&self, kind: TokenKind) -> bool {
        self.typing.next().is_some_and(|next| next.kind == kind)
    }
}

fn is_header(statement: Node<'_>) -> bool {
    matches!(statement.tag(), Kind::If | Kind::For | Kind::Switch)
}
