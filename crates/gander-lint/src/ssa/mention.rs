//! One appearance of a local variable, and what the syntax around it does with it.

use gander::{BinaryOp, Kind, Node, NodeKind, Nodes, UnaryOp};

use crate::support::is_tuple;

#[derive(Clone, Copy)]
pub struct Mention<'p> {
    /// The variable's name, unless the role says otherwise.
    pub node: Node<'p>,
    /// The offset at which it takes effect. A write does so at the end of its statement: `x = x + 1`.
    pub at: u32,
    pub role: Role,
    /// In the body of a loop over a function that the variable was declared outside of. Such a body is a closure.
    pub is_in_iterator: bool,
    /// In a constant, which is not evaluated: `len(array)`, `unsafe.Sizeof(x)`.
    pub is_in_constant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Any use but an assignment to all of it, so also `&x` and `x.f = 1`. For a named result, also a `return`.
    Read,
    Write,
    /// A `return` gives the named result with this index a value.
    Return(u32),
    /// It is a parameter or receiver, and the node is the body.
    Parameter,
    /// It is a named result, which starts as zero, and the node is the body.
    Result,
    /// The node is a function literal that mentions it.
    Capture,
}

/// What a write puts in its variable.
#[derive(Clone, Copy, Debug)]
pub enum Source<'p> {
    Expr(Node<'p>),
    /// One of the several values of an expression: `a, b = f()`.
    Part(Node<'p>, usize),
    Zero,
    Parameter,
    /// `x++`, `x += 1`, and the variables of range loops and type switches.
    Other,
}

impl<'p> Mention<'p> {
    pub fn is_write(self) -> bool {
        !matches!(self.role, Role::Read | Role::Capture)
    }

    /// For a write, the statement, `ValueSpec` or `TypeGuard` that makes it.
    pub fn statement(self) -> Node<'p> {
        if self.role == Role::Write { context(self.node).map_or(self.node, |(parent, _)| parent) } else { self.node }
    }

    /// Absent unless it is a write.
    pub fn source(self) -> Option<Source<'p>> {
        Some(match self.role {
            Role::Read | Role::Capture => return None,
            Role::Parameter => Source::Parameter,
            Role::Result => Source::Zero,
            Role::Return(index) => {
                let values = self.node.children();
                pick(values, index as usize, values.only().and_then(Node::ty).is_some_and(is_tuple))
            }
            Role::Write => {
                let (statement, target) = context(self.node)?;
                let Some((left, right)) = sides(statement) else { return Some(Source::Other) };
                pick(right, left.index_of(target)?, left.len() != right.len())
            }
        })
    }
}

fn pick<'p>(values: Nodes<'p>, index: usize, is_tuple: bool) -> Source<'p> {
    match values.first() {
        None => Source::Zero,
        Some(tuple) if is_tuple => Source::Part(tuple.unparen(), index),
        Some(_) => values.get(index).map_or(Source::Other, |value| Source::Expr(value.unparen())),
    }
}

fn sides(statement: Node<'_>) -> Option<(Nodes<'_>, Nodes<'_>)> {
    match matches!(statement.tag(), Kind::Assign | Kind::Define | Kind::ValueSpec).then(|| statement.kind())? {
        NodeKind::Assign { left, right } | NodeKind::Define { left, right } => Some((left, right)),
        NodeKind::ValueSpec { names, values, .. } => Some((names, values)),
        _ => None,
    }
}

/// The nearest node around an expression that is no parenthesis, and its child that holds the expression.
pub fn context(mut node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    loop {
        let parent = node.parent()?;
        if parent.tag() != Kind::Paren {
            return Some((parent, node));
        }
        node = parent;
    }
}

/// What an expression with one value is assigned to: the `x` of `x = value`, `x := value` or `var x = value`.
pub fn assignee(value: Node<'_>) -> Option<Node<'_>> {
    let (statement, value) = context(value)?;
    let (left, right) = sides(statement).filter(|(left, right)| left.len() == right.len())?;
    left.get(right.index_of(value)?).map(Node::unparen)
}

/// The `if`, `for`, case clause, `&&` or `||` that branches on an expression, which may be negated.
pub fn conditional_of(mut node: Node<'_>) -> Option<Node<'_>> {
    loop {
        let (parent, child) = context(node)?;
        match parent.kind() {
            NodeKind::If { .. } | NodeKind::For { .. } => return Some(parent),
            NodeKind::CaseClause { .. } => {
                return matches!(parent.parent()?.kind(), NodeKind::Switch { tag: None, .. }).then_some(parent);
            }
            NodeKind::Binary { op: BinaryOp::AndAnd | BinaryOp::OrOr, left, .. } if left == child => {
                return Some(parent);
            }
            NodeKind::Binary { op: BinaryOp::AndAnd | BinaryOp::OrOr, .. }
            | NodeKind::Unary { op: UnaryOp::Not, .. } => node = parent,
            _ => return None,
        }
    }
}

/// The statement that assigns to an expression, if one does.
pub fn assignment_to(target: Node<'_>) -> Option<Node<'_>> {
    let (statement, child) = context(target)?;
    match statement.kind() {
        NodeKind::Assign { left, .. } | NodeKind::Range { left, .. } => left.index_of(child).map(|_| statement),
        NodeKind::Compound { left, .. } | NodeKind::IncDec { operand: left, .. } => {
            (left == child).then_some(statement)
        }
        _ => None,
    }
}

/// The literal of `*p = T{…}`, which is built in place, and so is where a nil `p` is met.
pub fn stored_literal(statement: Node<'_>) -> Option<Node<'_>> {
    sides(statement)?.1.only().map(Node::unparen).filter(|value| value.tag() == Kind::Composite)
}
