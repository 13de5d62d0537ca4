//! Nodes of the syntax tree, and the facts about each.

use std::borrow::Cow;
use std::fmt;

use gander_syntax::ast::Expr;
use gander_syntax::{Span, Syntax, Tree};

use super::{Expression, File, Instance, NodeKind, Object, Selection, Type};
use crate::Value;

/// A piece of syntax. Match on its [`kind`](Self::kind) to take it apart.
#[derive(Clone, Copy)]
pub struct Node<'p> {
    pub(super) file: File<'p>,
    pub(super) syntax: Syntax<'p>,
}

/// Visits nodes in source order, each before its children. No tree is too deep for it.
pub struct Walk<'p> {
    pub(super) file: File<'p>,
    pub(super) nodes: gander_syntax::Walk<'p>,
}

impl<'p> Node<'p> {
    pub fn file(self) -> File<'p> {
        self.file
    }

    /// It lies within that of its parent, and overlaps no sibling.
    pub fn span(self) -> Span {
        let span = self.syntax.span(self.tree());
        let (Syntax::Expr(id), Some(Expr::FuncType { .. })) = (self.syntax, self.as_expr()) else { return span };
        // In a declaration, the keyword is parted from the parameters by other nodes, which must not be covered.
        let params = self.tree()[id].anchor;
        let before = self.file.text().get(span.start as usize..params as usize);
        if before.is_some_and(|text| text.trim_ascii() != b"func") { Span::new(params, span.end) } else { span }
    }

    /// Where it starts, for people to read.
    pub fn position(self) -> crate::Position {
        self.file.position(self.span().start)
    }

    /// Its source.
    pub fn text(self) -> Cow<'p, str> {
        String::from_utf8_lossy(self.file.text().get(self.span().range()).unwrap_or_default())
    }

    /// The identifier, if it is one.
    pub fn name(self) -> Option<&'p str> {
        match (self.syntax, self.as_expr()) {
            (Syntax::Ident(ident), _) => Some(ident.name.as_str()),
            (_, Some(Expr::Name(name))) => Some(name.as_str()),
            _ => None,
        }
    }

    /// The nodes directly inside it, in source order.
    pub fn children(self) -> Vec<Node<'p>> {
        self.syntax.children(self.tree()).into_iter().map(|child| self.file.node(child)).collect()
    }

    /// The node directly around it. This searches from the top of the file.
    pub fn parent(self) -> Option<Node<'p>> {
        self.file.enclosing(self.span()).into_iter().take_while(|&node| node != self).last()
    }

    /// Visits this node and all inside it.
    pub fn walk(self) -> Walk<'p> {
        Walk { file: self.file, nodes: self.syntax.walk(self.tree()) }
    }

    /// The expression inside any parentheses.
    pub fn unparen(self) -> Node<'p> {
        match self.syntax {
            Syntax::Expr(expr) => self.file.node(Syntax::Expr(self.tree().unparen(expr))),
            _ => self,
        }
    }

    /// The object that an identifier declares.
    pub fn definition(self) -> Option<Object<'p>> {
        self.name().and_then(|_| self.file.definition_at(self.span().start))
    }

    /// The object that an identifier refers to. An embedded field both declares a field and refers to a type.
    pub fn referent(self) -> Option<Object<'p>> {
        self.name().and_then(|_| self.file.use_at(self.span().start))
    }

    /// The package name that an import's path declares, or the variable of a type switch in one of its clauses.
    pub fn implicit(self) -> Option<Object<'p>> {
        self.file.implicit_at(self.span())
    }

    /// What the node declares or else refers to. For `x.f`, that is what `f` refers to.
    pub fn object(self) -> Option<Object<'p>> {
        match self.as_expr() {
            Some(Expr::Selector { member, .. }) => self.file.use_at(member.start),
            _ => self.definition().or_else(|| self.referent()).or_else(|| self.implicit()),
        }
    }

    /// What is known about it, if it is an expression or a type.
    pub fn expression(self) -> Option<Expression<'p>> {
        self.as_expr().and_then(|_| self.file.expression_at(self.syntax.span(self.tree())))
    }

    /// The type of an expression or of an identifier's object, or the type that the node spells.
    pub fn ty(self) -> Option<Type<'p>> {
        let ty = self.expression().map(|expression| expression.ty).or_else(|| self.object().map(Object::ty));
        ty.filter(|ty| ty.is_valid())
    }

    /// The value of a constant expression, or of the constant that an identifier names.
    pub fn value(self) -> Option<&'p Value> {
        self.expression().map_or_else(|| self.object()?.value(), |expression| expression.value)
    }

    /// What an `x.f` selects, unless `x` is a package.
    pub fn selection(self) -> Option<Selection<'p>> {
        self.as_expr().and_then(|_| self.file.selection_at(self.span()))
    }

    /// The instance that `f`, `p.f` or `f[T]` stands for, or that a call of it calls.
    pub fn instance(self) -> Option<Instance<'p>> {
        let mut node = if let NodeKind::Call { callee, .. } = self.kind() { callee } else { self };
        loop {
            node = match node.kind() {
                NodeKind::Paren(inner) | NodeKind::Index { base: inner, .. } => inner,
                NodeKind::Selector { member, .. } => member,
                _ => return node.name().and_then(|_| self.file.instance_at(node.span())),
            };
        }
    }

    pub(super) fn tree(self) -> &'p Tree {
        &self.file.syntax().tree
    }

    fn as_expr(self) -> Option<Expr> {
        if let Syntax::Expr(expr) = self.syntax { Some(self.tree()[expr].kind) } else { None }
    }
}

impl Eq for Node<'_> {}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
            && match (self.syntax, other.syntax) {
                (Syntax::Expr(ours), Syntax::Expr(theirs)) => ours == theirs,
                (Syntax::Stmt(ours), Syntax::Stmt(theirs)) => ours == theirs,
                (ours, theirs) => {
                    std::mem::discriminant(&ours) == std::mem::discriminant(&theirs) && self.span() == other.span()
                }
            }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.kind().label(), self.position())
    }
}

impl Walk<'_> {
    /// How many nodes of this walk enclose the one just returned.
    pub fn depth(&self) -> usize {
        self.nodes.depth()
    }

    /// Leaves out what is inside the node just returned.
    pub fn skip_children(&mut self) {
        self.nodes.skip_children();
    }
}

impl<'p> Iterator for Walk<'p> {
    type Item = Node<'p>;

    fn next(&mut self) -> Option<Node<'p>> {
        self.nodes.next().map(|syntax| self.file.node(syntax))
    }
}
