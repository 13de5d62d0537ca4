//! Nodes of the syntax tree, and the facts about each.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use gander_syntax::ast::Expr;
use gander_syntax::{Entry, Kind, Span, Syntax, Tree};
use gander_types::facts::{Category, ExprFact};

use super::{Expression, FailedInference, File, Instance, NodeKind, Nodes, Object, Selection, Type, Walk};
use crate::Value;

/// A piece of syntax. Match on its [`kind`](Self::kind) to take it apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node<'p> {
    pub(super) file: File<'p>,
    /// In the file's table of nodes.
    pub(super) number: u32,
}

/// Its place in the tree.
impl<'p> Node<'p> {
    #[inline]
    pub fn file(self) -> File<'p> {
        self.file
    }

    /// What it is, without its parts.
    #[inline]
    pub fn tag(self) -> Kind {
        self.entry().kind
    }

    /// It lies within that of its parent, and overlaps no sibling.
    #[inline]
    pub fn span(self) -> Span {
        self.file.table().span(self.number, self.file.outline(), self.file.bodies())
    }

    /// The offset of the token that stands for it: the operator of `a + b` or `a = b`, the opening bracket of a call
    /// or a composite literal, the colon of a clause. For other nodes it is where they start.
    pub fn anchor(self) -> u32 {
        let tree = self.tree();
        match self.entry().syntax {
            Syntax::Expr(expr) => tree[expr].anchor,
            Syntax::Stmt(stmt) => tree[stmt].anchor,
            Syntax::CaseClause(clause) => tree[clause].colon,
            Syntax::CommClause(clause) => tree[clause].colon,
            _ => self.span().start,
        }
    }

    /// Where it starts, for people to read.
    pub fn position(self) -> crate::Position {
        self.file.position(self.span().start)
    }

    /// Its source.
    pub fn text(self) -> Cow<'p, str> {
        self.file.text_of(self.span())
    }

    /// The identifier, if it is one.
    #[inline]
    pub fn name(self) -> Option<&'p str> {
        match self.entry().syntax {
            _ if self.tag() != Kind::Name => None,
            Syntax::Ident(ident) => Some(ident.name.as_str()),
            Syntax::Expr(expr) => match self.tree()[expr].kind {
                Expr::Name(name) => Some(name.as_str()),
                _ => None,
            },
            _ => None,
        }
    }

    /// The nodes directly inside it, in source order.
    #[inline]
    pub fn children(self) -> Nodes<'p> {
        Nodes::new(self.file, self.entry().children())
    }

    /// The node directly around it.
    #[inline]
    pub fn parent(self) -> Option<Node<'p>> {
        self.entry().parent().map(|parent| self.file.node(parent))
    }

    /// The nodes around it, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'p>> + Clone {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn next_sibling(self) -> Option<Node<'p>> {
        self.sibling(self.number + 1)
    }

    pub fn previous_sibling(self) -> Option<Node<'p>> {
        self.sibling(self.number.checked_sub(1)?)
    }

    fn sibling(self, number: u32) -> Option<Node<'p>> {
        self.file.table().siblings(self.number).contains(&number).then(|| self.file.node(number))
    }

    /// Visits this node and all inside it.
    #[inline]
    pub fn walk(self) -> Walk<'p> {
        Nodes::new(self.file, self.number..self.number + 1).walk()
    }

    /// The expression inside any parentheses.
    #[inline]
    pub fn unparen(mut self) -> Node<'p> {
        while self.tag() == Kind::Paren {
            self.number = self.entry().children().start;
        }
        self
    }

    #[inline]
    pub(super) fn entry(self) -> &'p Entry {
        &self.file.table()[self.number]
    }

    #[inline]
    pub(super) fn tree(self) -> &'p Tree {
        self.entry().tree(self.file.outline(), self.file.bodies())
    }
}

/// What the checker learned about it.
impl<'p> Node<'p> {
    /// The object that an identifier declares.
    pub fn definition(self) -> Option<Object<'p>> {
        let facts = self.file.facts();
        let entity = (self.tag() == Kind::Name).then(|| facts.definitions.get(&self.span().start))??;
        Some(self.file.object(*entity))
    }

    /// The object that an identifier refers to. An embedded field both declares a field and refers to a type.
    #[inline]
    pub fn referent(self) -> Option<Object<'p>> {
        match (self.tag(), self.entry().syntax) {
            (Kind::Name, Syntax::Ident(ident)) => match self.parent()? {
                parent if parent.tag() == Kind::Selector => parent.own_referent(),
                parent if parent.tag() == Kind::Branch => {
                    Some(self.file.object(*self.file.facts().labels.get(&ident.start)?))
                }
                _ => None,
            },
            (Kind::Name, _) => self.own_referent(),
            _ => None,
        }
    }

    #[inline]
    fn own_referent(self) -> Option<Object<'p>> {
        Some(Object { program: self.file.program, entity: *self.file.facts().referent(self.fact()?)? })
    }

    /// The package name that an import's path declares, or the variable of a type switch in one of its clauses.
    pub fn implicit(self) -> Option<Object<'p>> {
        let is_path = || self.tag() == Kind::Literal && self.parent().is_some_and(|it| it.tag() == Kind::ImportSpec);
        let may_have_one = matches!(self.tag(), Kind::CaseClause | Kind::ImportSpec) || is_path();
        let entity = may_have_one.then(|| self.file.facts().implicits.get(&self.span().start))??;
        Some(self.file.object(*entity))
    }

    /// What the node declares or else refers to. For `x.f`, that is what `f` refers to.
    #[inline]
    pub fn object(self) -> Option<Object<'p>> {
        match self.tag() {
            Kind::Selector => self.own_referent(),
            Kind::Name => match self.referent() {
                // Only the name of a type can be both: an embedded field, or a type parameter of a receiver.
                Some(object) if !object.is_type() => Some(object),
                referent => self.definition().or(referent),
            },
            _ => self.implicit(),
        }
    }

    /// What is known about it, if it is an expression or a type.
    pub fn expression(self) -> Option<Expression<'p>> {
        let fact = self.fact()?;
        let (category, ty) = (fact.category?, self.file.program.ty(fact.ty));
        Some(Expression { span: self.span(), category, ty, value: self.constant(fact) })
    }

    /// What kind of expression it is, or whether it is a type.
    #[inline]
    pub fn category(self) -> Option<Category> {
        self.fact()?.category
    }

    /// The type of an expression or of an identifier's object, or the type that the node spells.
    #[inline]
    pub fn ty(self) -> Option<Type<'p>> {
        let ty = match self.fact().filter(|fact| fact.category.is_some()) {
            Some(fact) => self.file.program.ty(fact.ty),
            None => self.object()?.ty(),
        };
        ty.is_valid().then_some(ty)
    }

    /// The value of a constant expression, or of the constant that an identifier names.
    #[inline]
    pub fn value(self) -> Option<&'p Value> {
        match self.fact().filter(|fact| fact.category.is_some()) {
            Some(fact) => self.constant(fact),
            None => self.object()?.value(),
        }
    }

    /// What an `x.f` selects, unless `x` is a package.
    pub fn selection(self) -> Option<Selection<'p>> {
        let facts = self.file.facts();
        let fact = facts.selection(self.fact()?)?;
        let (receiver, path) = (self.file.program.ty(fact.receiver), facts.path(fact));
        Some(Selection { span: self.span(), kind: fact.kind, receiver, path, indirect: fact.indirect })
    }

    /// The instance that `f`, `p.f` or `f[T]` stands for, or that a call of it calls.
    pub fn instance(self) -> Option<Instance<'p>> {
        self.file.instance_at(self.instantiated_name()?)
    }

    /// Why there is no [`instance`](Self::instance), if that is because its type arguments could not be inferred.
    pub fn failed_inference(self) -> Option<FailedInference<'p>> {
        self.file.failed_inference_at(self.instantiated_name()?)
    }

    /// The offset of the `f` in `f`, `p.f`, `f[T]` or a call of one of those.
    fn instantiated_name(self) -> Option<u32> {
        let mut node = if let NodeKind::Call { callee, .. } = self.kind() { callee } else { self };
        loop {
            node = match node.kind() {
                NodeKind::Paren(inner) | NodeKind::Index { base: inner, .. } => inner,
                NodeKind::Selector { member, .. } => member,
                NodeKind::Name(_) => return Some(node.span().start),
                _ => return None,
            };
        }
    }

    #[inline]
    fn fact(self) -> Option<ExprFact> {
        let &Entry { syntax: Syntax::Expr(expr), in_bodies, .. } = self.entry() else { return None };
        Some(self.file.facts().expr(expr, in_bodies))
    }

    #[inline]
    fn constant(self, fact: ExprFact) -> Option<&'p Value> {
        self.file.facts().value(fact, self.file.text()).filter(|value| !value.is_unknown())
    }
}

impl From<Node<'_>> for Span {
    fn from(node: Node<'_>) -> Span {
        node.span()
    }
}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file, self.number).hash(state);
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {}", self.tag(), self.position())
    }
}
