//! The kinds of node, with their parts as nodes.

use gander_syntax::ast::{self, BinaryOp, Body, BranchKind, ChanDir, Decl, Expr, ExprId, Ident, Stmt, StmtId};
use gander_syntax::ast::{LiteralKind, UnaryOp};
use gander_syntax::{List, Syntax};

use super::Node;

macro_rules! node_kinds {
    ($($(#[$doc:meta])* $kind:ident $(($($part:tt)*))? $({$($field:tt)*})?,)*) => {
        /// What a [`Node`] is, and its parts.
        #[derive(Clone, Debug)]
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
    Composite { ty: Option<Node<'p>>, elements: Vec<Node<'p>> },
    KeyValue { key: Node<'p>, value: Node<'p> },
    FuncLit { ty: Node<'p>, body: Node<'p> },
    Paren(Node<'p>),
    Selector { base: Node<'p>, member: Node<'p> },
    /// An index expression or an instantiation.
    Index { base: Node<'p>, indices: Vec<Node<'p>> },
    Slice { base: Node<'p>, low: Option<Node<'p>>, high: Option<Node<'p>>, max: Option<Node<'p>> },
    Assert { base: Node<'p>, ty: Node<'p> },
    /// `x.(type)` or `v := x.(type)`.
    TypeGuard { binding: Option<Node<'p>>, base: Node<'p> },
    /// Also a pointer type and a `~T` term.
    Unary { op: UnaryOp, operand: Node<'p> },
    /// Also a union of terms.
    Binary { op: BinaryOp, left: Node<'p>, right: Node<'p> },
    /// Also a conversion. `spread` is a final `...`.
    Call { callee: Node<'p>, args: Vec<Node<'p>>, spread: bool },

    /// Without `len`, this is `[...]T`.
    ArrayType { len: Option<Node<'p>>, elem: Node<'p> },
    SliceType(Node<'p>),
    /// `...T` in a parameter list.
    Variadic(Node<'p>),
    StructType(Vec<Node<'p>>),
    /// Fields with a name are methods, the others embedded elements.
    InterfaceType(Vec<Node<'p>>),
    FuncType { params: Vec<Node<'p>>, results: Vec<Node<'p>> },
    MapType { key: Node<'p>, elem: Node<'p> },
    ChanType { dir: ChanDir, elem: Node<'p> },
    /// Struct fields, parameters or type parameters that share a type, or one element of an interface.
    Field { names: Vec<Node<'p>>, ty: Node<'p>, tag: Option<Node<'p>> },

    Empty,
    Labeled { label: Node<'p>, statement: Node<'p> },
    Block(Vec<Node<'p>>),
    /// An expression that stands as a statement.
    ExprStmt(Node<'p>),
    Send { channel: Node<'p>, value: Node<'p> },
    Assign { left: Vec<Node<'p>>, right: Vec<Node<'p>> },
    /// A short variable declaration.
    Define { left: Vec<Node<'p>>, right: Vec<Node<'p>> },
    /// `left op= right`.
    Compound { op: BinaryOp, left: Node<'p>, right: Node<'p> },
    /// `op` is `Add` or `Sub`.
    IncDec { op: BinaryOp, operand: Node<'p> },
    Branch { kind: BranchKind, label: Option<Node<'p>> },
    Go(Node<'p>),
    Defer(Node<'p>),
    Return(Vec<Node<'p>>),
    /// `otherwise` is an `If` or a `Block`.
    If { init: Option<Node<'p>>, cond: Node<'p>, then: Node<'p>, otherwise: Option<Node<'p>> },
    For { init: Option<Node<'p>>, cond: Option<Node<'p>>, post: Option<Node<'p>>, body: Node<'p> },
    Range { left: Vec<Node<'p>>, define: bool, subject: Node<'p>, body: Node<'p> },
    /// A type switch has a `TypeGuard` as its tag.
    Switch { init: Option<Node<'p>>, tag: Option<Node<'p>>, clauses: Vec<Node<'p>> },
    /// `default` has no values.
    CaseClause { values: Vec<Node<'p>>, body: Vec<Node<'p>> },
    Select(Vec<Node<'p>>),
    /// `default` has no communication.
    CommClause { comm: Option<Node<'p>>, body: Vec<Node<'p>> },

    ImportDecl(Vec<Node<'p>>),
    ConstDecl(Vec<Node<'p>>),
    VarDecl(Vec<Node<'p>>),
    TypeDecl(Vec<Node<'p>>),
    /// `ty` is a `FuncType`.
    FuncDecl { receiver: Option<Node<'p>>, name: Node<'p>, type_params: Vec<Node<'p>>, ty: Node<'p>, body: Option<Node<'p>> },
    /// The path is absent after a syntax error.
    ImportSpec { name: Option<Node<'p>>, path: Option<Node<'p>> },
    /// One line of a `ConstDecl` or `VarDecl`.
    ValueSpec { names: Vec<Node<'p>>, ty: Option<Node<'p>>, values: Vec<Node<'p>> },
    TypeSpec { name: Node<'p>, type_params: Vec<Node<'p>>, alias: bool, ty: Node<'p> },
}

impl<'p> Node<'p> {
    pub fn kind(self) -> NodeKind<'p> {
        let (tree, expr, ident) = (self.tree(), |id| self.expr(id), |ident| self.ident(ident));
        match self.syntax {
            Syntax::Decl(decl) => self.decl_kind(decl.kind),
            Syntax::Stmt(stmt) => self.stmt_kind(tree[stmt].kind),
            Syntax::Expr(expr) => self.expr_kind(tree[expr].kind),
            Syntax::Ident(ident) => NodeKind::Name(ident.name.as_str()),
            Syntax::Fields(fields) => NodeKind::Field {
                names: fields.iter().filter_map(|field| field.name).map(ident).collect(),
                ty: expr(fields[0].ty),
                tag: fields[0].tag.map(expr),
            },
            Syntax::ImportSpec(spec) => NodeKind::ImportSpec { name: spec.name.map(ident), path: spec.path.map(expr) },
            Syntax::ValueSpec(spec) => NodeKind::ValueSpec {
                names: tree[spec.names].iter().copied().map(ident).collect(),
                ty: spec.ty.map(expr),
                values: self.exprs(spec.values),
            },
            Syntax::TypeSpec(&ast::TypeSpec { name, type_params, alias, ty, .. }) => {
                NodeKind::TypeSpec { name: ident(name), type_params: self.fields(type_params), alias, ty: expr(ty) }
            }
            Syntax::CaseClause(clause) => {
                NodeKind::CaseClause { values: self.exprs(clause.values), body: self.stmts(clause.body) }
            }
            Syntax::CommClause(clause) => {
                NodeKind::CommClause { comm: clause.comm.map(|comm| self.stmt(comm)), body: self.stmts(clause.body) }
            }
        }
    }

    fn decl_kind(self, decl: Decl) -> NodeKind<'p> {
        match decl {
            Decl::Import(_) => NodeKind::ImportDecl(self.children()),
            Decl::Const(_) => NodeKind::ConstDecl(self.children()),
            Decl::Var(_) => NodeKind::VarDecl(self.children()),
            Decl::Type(_) => NodeKind::TypeDecl(self.children()),
            Decl::Func(func) => {
                let func = &self.tree()[func];
                let receiver = func.receiver.as_ref().map(|field| Syntax::Fields(std::slice::from_ref(field)));
                NodeKind::FuncDecl {
                    receiver: receiver.map(|receiver| self.file.node(receiver)),
                    name: self.ident(func.name),
                    type_params: self.fields(func.type_params),
                    ty: self.expr(func.ty),
                    body: if let Body::Parsed(body) = func.body { Some(self.stmt(body)) } else { None },
                }
            }
        }
    }

    fn stmt_kind(self, kind: Stmt) -> NodeKind<'p> {
        let (expr, stmt) = (|id| self.expr(id), |id| self.stmt(id));
        match kind {
            Stmt::Empty => NodeKind::Empty,
            Stmt::Labeled { label, stmt: inner } => {
                NodeKind::Labeled { label: self.ident(label), statement: stmt(inner) }
            }
            Stmt::Block(list) => NodeKind::Block(self.stmts(list)),
            Stmt::Expr(inner) => NodeKind::ExprStmt(expr(inner)),
            Stmt::Send { channel, value } => NodeKind::Send { channel: expr(channel), value: expr(value) },
            Stmt::Decl(decl) => self.decl_kind(decl),
            Stmt::Assign { left, right } => NodeKind::Assign { left: self.exprs(left), right: self.exprs(right) },
            Stmt::Define { left, right } => NodeKind::Define { left: self.exprs(left), right: self.exprs(right) },
            Stmt::Compound { op, left, right } => NodeKind::Compound { op, left: expr(left), right: expr(right) },
            Stmt::IncDec { op, operand } => NodeKind::IncDec { op, operand: expr(operand) },
            Stmt::Branch { kind, label } => NodeKind::Branch { kind, label: label.map(|label| self.ident(label)) },
            Stmt::Go(call) => NodeKind::Go(expr(call)),
            Stmt::Defer(call) => NodeKind::Defer(expr(call)),
            Stmt::Return(results) => NodeKind::Return(self.exprs(results)),
            Stmt::If { init, cond, then, otherwise } => NodeKind::If {
                init: init.map(stmt),
                cond: expr(cond),
                then: stmt(then),
                otherwise: otherwise.map(stmt),
            },
            Stmt::For { init, cond, post, body } => {
                NodeKind::For { init: init.map(stmt), cond: cond.map(expr), post: post.map(stmt), body: stmt(body) }
            }
            Stmt::Range { left, define, subject, body } => {
                NodeKind::Range { left: self.exprs(left), define, subject: expr(subject), body: stmt(body) }
            }
            Stmt::Switch { init, tag, clauses } => {
                let clauses = self.tree()[clauses].iter().map(|clause| self.file.node(Syntax::CaseClause(clause)));
                NodeKind::Switch { init: init.map(stmt), tag: tag.map(expr), clauses: clauses.collect() }
            }
            Stmt::Select(_) => NodeKind::Select(self.children()),
        }
    }

    fn expr_kind(self, kind: Expr) -> NodeKind<'p> {
        let expr = |id| self.expr(id);
        match kind {
            Expr::Bad => NodeKind::Bad,
            Expr::Name(name) => NodeKind::Name(name.as_str()),
            Expr::Literal { kind, .. } => NodeKind::Literal(kind),
            Expr::Composite { ty, elements } => {
                NodeKind::Composite { ty: ty.map(expr), elements: self.exprs(elements) }
            }
            Expr::KeyValue { key, value } => NodeKind::KeyValue { key: expr(key), value: expr(value) },
            Expr::FuncLit { ty, body } => NodeKind::FuncLit { ty: expr(ty), body: self.stmt(body) },
            Expr::Paren(inner) => NodeKind::Paren(expr(inner)),
            Expr::Selector { base, member } => NodeKind::Selector { base: expr(base), member: self.ident(member) },
            Expr::Index { base, indices } => NodeKind::Index { base: expr(base), indices: self.exprs(indices) },
            Expr::Slice { base, low, high, max, .. } => {
                NodeKind::Slice { base: expr(base), low: low.map(expr), high: high.map(expr), max: max.map(expr) }
            }
            Expr::Assert { base, ty } => NodeKind::Assert { base: expr(base), ty: expr(ty) },
            Expr::TypeGuard { binding, base } => {
                NodeKind::TypeGuard { binding: binding.map(|name| self.ident(name)), base: expr(base) }
            }
            Expr::Unary { op, operand } => NodeKind::Unary { op, operand: expr(operand) },
            Expr::Binary { op, left, right } => NodeKind::Binary { op, left: expr(left), right: expr(right) },
            Expr::Call { callee, args, spread } => {
                NodeKind::Call { callee: expr(callee), args: self.exprs(args), spread }
            }
            Expr::ArrayType { len, elem } => NodeKind::ArrayType { len: len.map(expr), elem: expr(elem) },
            Expr::SliceType(elem) => NodeKind::SliceType(expr(elem)),
            Expr::Variadic(elem) => NodeKind::Variadic(expr(elem)),
            Expr::StructType(fields) => NodeKind::StructType(self.fields(fields)),
            Expr::InterfaceType(fields) => NodeKind::InterfaceType(self.fields(fields)),
            Expr::FuncType { params, results } => {
                NodeKind::FuncType { params: self.fields(params), results: self.fields(results) }
            }
            Expr::MapType { key, elem } => NodeKind::MapType { key: expr(key), elem: expr(elem) },
            Expr::ChanType { dir, elem } => NodeKind::ChanType { dir, elem: expr(elem) },
        }
    }

    fn expr(self, id: ExprId) -> Node<'p> {
        self.file.node(Syntax::Expr(id))
    }

    fn stmt(self, id: StmtId) -> Node<'p> {
        self.file.node(Syntax::Stmt(id))
    }

    fn ident(self, ident: Ident) -> Node<'p> {
        self.file.node(Syntax::Ident(ident))
    }

    fn exprs(self, list: List<ExprId>) -> Vec<Node<'p>> {
        self.tree()[list].iter().map(|&id| self.expr(id)).collect()
    }

    fn stmts(self, list: List<StmtId>) -> Vec<Node<'p>> {
        self.tree()[list].iter().map(|&id| self.stmt(id)).collect()
    }

    fn fields(self, list: List<ast::Field>) -> Vec<Node<'p>> {
        ast::Field::groups(&self.tree()[list]).map(|fields| self.file.node(Syntax::Fields(fields))).collect()
    }
}
