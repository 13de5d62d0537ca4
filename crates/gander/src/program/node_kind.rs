//! The kinds of node, with their parts as nodes.

use gander_syntax::ast::{BinaryOp, BranchKind, ChanDir, Decl, Expr, LiteralKind, Stmt, UnaryOp};
use gander_syntax::{Kind, Syntax, Tree};

use super::{Node, Nodes};

macro_rules! node_kinds {
    ($($(#[$doc:meta])* $kind:ident $(($($part:tt)*))? $({$($field:tt)*})?,)*) => {
        /// What a [`Node`] is, and its parts.
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        pub enum NodeKind<'p> {
            $($(#[$doc])* $kind $(($($part)*))? $({$($field)*})?,)*
        }

        impl NodeKind<'_> {
            /// The name of the variant.
            pub fn label(&self) -> &'static str {
                match self {
                    $(NodeKind::$kind { .. } => stringify!($kind),)*
                }
            }
        }
    };
}

node_kinds! {
    /// Stands in for an expression that did not parse.
    Bad,
    /// Any identifier: an operand, a declared name, a selector or a label.
    Name(&'p str),
    Literal(LiteralKind),
    Composite { ty: Option<Node<'p>>, elements: Nodes<'p> },
    KeyValue { key: Node<'p>, value: Node<'p> },
    FuncLit { ty: Node<'p>, body: Node<'p> },
    Paren(Node<'p>),
    Selector { base: Node<'p>, member: Node<'p> },
    /// An index expression or an instantiation.
    Index { base: Node<'p>, indices: Nodes<'p> },
    Slice { base: Node<'p>, low: Option<Node<'p>>, high: Option<Node<'p>>, max: Option<Node<'p>> },
    Assert { base: Node<'p>, ty: Node<'p> },
    /// `x.(type)` or `v := x.(type)`.
    TypeGuard { binding: Option<Node<'p>>, base: Node<'p> },
    /// Also a pointer type and a `~T` term.
    Unary { op: UnaryOp, operand: Node<'p> },
    /// Also a union of terms.
    Binary { op: BinaryOp, left: Node<'p>, right: Node<'p> },
    /// Also a conversion. `spread` is a final `...`.
    Call { callee: Node<'p>, args: Nodes<'p>, spread: bool },

    /// Without `len`, this is `[...]T`.
    ArrayType { len: Option<Node<'p>>, elem: Node<'p> },
    SliceType(Node<'p>),
    /// `...T` in a parameter list.
    Variadic(Node<'p>),
    StructType(Nodes<'p>),
    /// Fields with a name are methods, the others embedded elements.
    InterfaceType(Nodes<'p>),
    FuncType { params: Nodes<'p>, results: Nodes<'p> },
    MapType { key: Node<'p>, elem: Node<'p> },
    ChanType { dir: ChanDir, elem: Node<'p> },
    /// Struct fields, parameters or type parameters that share a type, or one element of an interface.
    Field { names: Nodes<'p>, ty: Node<'p>, tag: Option<Node<'p>> },

    Empty,
    Labeled { label: Node<'p>, statement: Node<'p> },
    Block(Nodes<'p>),
    /// An expression that stands as a statement.
    ExprStmt(Node<'p>),
    Send { channel: Node<'p>, value: Node<'p> },
    Assign { left: Nodes<'p>, right: Nodes<'p> },
    /// A short variable declaration.
    Define { left: Nodes<'p>, right: Nodes<'p> },
    /// `left op= right`.
    Compound { op: BinaryOp, left: Node<'p>, right: Node<'p> },
    /// `op` is `Add` or `Sub`.
    IncDec { op: BinaryOp, operand: Node<'p> },
    Branch { kind: BranchKind, label: Option<Node<'p>> },
    Go(Node<'p>),
    Defer(Node<'p>),
    Return(Nodes<'p>),
    /// `otherwise` is an `If` or a `Block`.
    If { init: Option<Node<'p>>, cond: Node<'p>, then: Node<'p>, otherwise: Option<Node<'p>> },
    For { init: Option<Node<'p>>, cond: Option<Node<'p>>, post: Option<Node<'p>>, body: Node<'p> },
    Range { left: Nodes<'p>, define: bool, subject: Node<'p>, body: Node<'p> },
    /// A type switch has a `TypeGuard` as its tag.
    Switch { init: Option<Node<'p>>, tag: Option<Node<'p>>, clauses: Nodes<'p> },
    /// `default` has no values.
    CaseClause { values: Nodes<'p>, body: Nodes<'p> },
    Select(Nodes<'p>),
    /// `default` has no communication.
    CommClause { comm: Option<Node<'p>>, body: Nodes<'p> },

    ImportDecl(Nodes<'p>),
    ConstDecl(Nodes<'p>),
    VarDecl(Nodes<'p>),
    TypeDecl(Nodes<'p>),
    /// `ty` is a `FuncType`.
    FuncDecl { receiver: Option<Node<'p>>, name: Node<'p>, type_params: Nodes<'p>, ty: Node<'p>, body: Option<Node<'p>> },
    /// The path is absent after a syntax error.
    ImportSpec { name: Option<Node<'p>>, path: Option<Node<'p>> },
    /// One line of a `ConstDecl` or `VarDecl`.
    ValueSpec { names: Nodes<'p>, ty: Option<Node<'p>>, values: Nodes<'p> },
    TypeSpec { name: Node<'p>, type_params: Nodes<'p>, alias: bool, ty: Node<'p> },
}

impl<'p> Node<'p> {
    pub fn kind(self) -> NodeKind<'p> {
        let mut parts = Parts(self.children());
        // For these kinds the children tell all, which spares a trip to the tree.
        match self.tag() {
            Kind::Name => NodeKind::Name(self.name().unwrap_or_default()),
            Kind::Selector => NodeKind::Selector { base: parts.one(), member: parts.one() },
            Kind::KeyValue => NodeKind::KeyValue { key: parts.one(), value: parts.one() },
            Kind::Index => NodeKind::Index { base: parts.one(), indices: parts.0 },
            Kind::Assert => NodeKind::Assert { base: parts.one(), ty: parts.one() },
            Kind::FuncLit => NodeKind::FuncLit { ty: parts.one(), body: parts.one() },
            Kind::Paren => NodeKind::Paren(parts.one()),
            Kind::Bad => NodeKind::Bad,
            Kind::SliceType => NodeKind::SliceType(parts.one()),
            Kind::Variadic => NodeKind::Variadic(parts.one()),
            Kind::StructType => NodeKind::StructType(parts.0),
            Kind::InterfaceType => NodeKind::InterfaceType(parts.0),
            Kind::MapType => NodeKind::MapType { key: parts.one(), elem: parts.one() },
            Kind::Empty => NodeKind::Empty,
            Kind::Labeled => NodeKind::Labeled { label: parts.one(), statement: parts.one() },
            Kind::Block => NodeKind::Block(parts.0),
            Kind::ExprStmt => NodeKind::ExprStmt(parts.one()),
            Kind::Send => NodeKind::Send { channel: parts.one(), value: parts.one() },
            Kind::Go => NodeKind::Go(parts.one()),
            Kind::Defer => NodeKind::Defer(parts.one()),
            Kind::Return => NodeKind::Return(parts.0),
            Kind::Select => NodeKind::Select(parts.0),
            Kind::ImportDecl => NodeKind::ImportDecl(parts.0),
            Kind::ConstDecl => NodeKind::ConstDecl(parts.0),
            Kind::VarDecl => NodeKind::VarDecl(parts.0),
            Kind::TypeDecl => NodeKind::TypeDecl(parts.0),
            _ => self.kind_from_tree(parts),
        }
    }

    /// The kinds that have an operator, or parts that may be absent or come in any number.
    #[inline(always)]
    fn kind_from_tree(self, mut parts: Parts<'p>) -> NodeKind<'p> {
        let tree = self.tree();
        match self.entry().syntax {
            Syntax::Expr(expr) => parts.of_expr(&tree[expr].kind, tree),
            Syntax::Stmt(stmt) => parts.of_stmt(&tree[stmt].kind),
            Syntax::Ident(_) => unreachable!("its children tell all"),
            Syntax::Decl(index) => parts.of_function(self.file.outline().decls[index as usize].kind, tree),
            syntax @ (Syntax::Fields(_) | Syntax::Receiver(_)) => {
                let has_tag = syntax.fields(tree)[0].tag.is_some();
                let names = parts.all_but(1 + usize::from(has_tag));
                NodeKind::Field { names, ty: parts.one(), tag: parts.maybe(has_tag) }
            }
            Syntax::ImportSpec(spec) => {
                NodeKind::ImportSpec { name: parts.maybe(tree[spec].name.is_some()), path: parts.0.first() }
            }
            Syntax::ValueSpec(spec) => NodeKind::ValueSpec {
                names: parts.some(tree[spec].names.len()),
                ty: parts.maybe(tree[spec].ty.is_some()),
                values: parts.0,
            },
            Syntax::TypeSpec(spec) => NodeKind::TypeSpec {
                name: parts.one(),
                type_params: parts.all_but(1),
                alias: tree[spec].alias,
                ty: parts.one(),
            },
            Syntax::CaseClause(clause) => {
                NodeKind::CaseClause { values: parts.some(tree[clause].values.len()), body: parts.0 }
            }
            Syntax::CommClause(clause) => {
                NodeKind::CommClause { comm: parts.maybe(tree[clause].comm.is_some()), body: parts.0 }
            }
        }
    }
}

/// The children of a node that have not been given a role yet. They are taken in source order.
struct Parts<'p>(Nodes<'p>);

impl<'p> Parts<'p> {
    #[inline(always)]
    fn some(&mut self, count: usize) -> Nodes<'p> {
        let taken = self.0.take(count);
        self.0 = self.0.skip(count);
        taken
    }

    #[inline(always)]
    fn all_but(&mut self, count: usize) -> Nodes<'p> {
        self.some(self.0.len() - count)
    }

    /// The fields that start before `offset`.
    fn fields_before(&mut self, offset: u32) -> Nodes<'p> {
        self.some(self.0.partition_point(|node| node.tag() == Kind::Field && node.span().start < offset))
    }

    #[inline(always)]
    fn maybe(&mut self, is_there: bool) -> Option<Node<'p>> {
        self.some(is_there.into()).first()
    }

    #[inline(always)]
    fn one(&mut self) -> Node<'p> {
        self.maybe(true).expect("a node has the children that its kind calls for")
    }

    fn of_function(&mut self, decl: Decl, tree: &Tree) -> NodeKind<'p> {
        let Decl::Func(func) = decl else { unreachable!("its children tell all") };
        NodeKind::FuncDecl {
            receiver: self.maybe(tree[func].receiver.is_some()),
            name: self.one(),
            type_params: self.fields_before(u32::MAX),
            ty: self.one(),
            body: self.0.first(),
        }
    }

    #[inline]
    fn of_stmt(&mut self, stmt: &Stmt) -> NodeKind<'p> {
        match *stmt {
            Stmt::Assign { left, .. } => NodeKind::Assign { left: self.some(left.len()), right: self.0 },
            Stmt::Define { left, .. } => NodeKind::Define { left: self.some(left.len()), right: self.0 },
            Stmt::Compound { op, .. } => NodeKind::Compound { op, left: self.one(), right: self.one() },
            Stmt::IncDec { op, .. } => NodeKind::IncDec { op, operand: self.one() },
            Stmt::Branch { kind, .. } => NodeKind::Branch { kind, label: self.0.first() },
            Stmt::If { init, .. } => NodeKind::If {
                init: self.maybe(init.is_some()),
                cond: self.one(),
                then: self.one(),
                otherwise: self.0.first(),
            },
            Stmt::For { init, cond, post, .. } => NodeKind::For {
                init: self.maybe(init.is_some()),
                cond: self.maybe(cond.is_some()),
                post: self.maybe(post.is_some()),
                body: self.one(),
            },
            Stmt::Range { define, .. } => {
                NodeKind::Range { left: self.all_but(2), define, subject: self.one(), body: self.one() }
            }
            Stmt::Switch { init, tag, .. } => {
                NodeKind::Switch { init: self.maybe(init.is_some()), tag: self.maybe(tag.is_some()), clauses: self.0 }
            }
            _ => unreachable!("its children tell all"),
        }
    }

    #[inline]
    fn of_expr(&mut self, expr: &Expr, tree: &Tree) -> NodeKind<'p> {
        match *expr {
            Expr::Literal { kind, .. } => NodeKind::Literal(kind),
            Expr::Composite { ty, .. } => NodeKind::Composite { ty: self.maybe(ty.is_some()), elements: self.0 },
            Expr::Slice { low, high, .. } => NodeKind::Slice {
                base: self.one(),
                low: self.maybe(low.is_some()),
                high: self.maybe(high.is_some()),
                max: self.0.first(),
            },
            Expr::TypeGuard { binding, .. } => {
                NodeKind::TypeGuard { binding: self.maybe(binding.is_some()), base: self.one() }
            }
            Expr::Unary { op, .. } => NodeKind::Unary { op, operand: self.one() },
            Expr::Binary { op, .. } => NodeKind::Binary { op, left: self.one(), right: self.one() },
            Expr::Call { spread, .. } => NodeKind::Call { callee: self.one(), args: self.0, spread },
            Expr::ArrayType { len, .. } => NodeKind::ArrayType { len: self.maybe(len.is_some()), elem: self.one() },
            Expr::FuncType { params, .. } => {
                let end = tree[params].last().map_or(0, |last| tree[last.ty].span.end);
                NodeKind::FuncType { params: self.fields_before(end), results: self.0 }
            }
            Expr::ChanType { dir, .. } => NodeKind::ChanType { dir, elem: self.one() },
            _ => unreachable!("its children tell all"),
        }
    }
}
