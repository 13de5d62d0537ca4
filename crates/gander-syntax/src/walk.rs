//! Visiting every node without knowing its kind, and without recursion.

use std::slice;

use crate::ast::*;
use crate::{File, List, Span, Tree};

/// Any node of a tree.
#[derive(Clone, Copy, Debug)]
pub enum Syntax<'t> {
    Decl(&'t Node<Decl>),
    Stmt(StmtId),
    Expr(ExprId),
    /// A declared name, a selector or a label. Other identifiers are expressions.
    Ident(Ident),
    /// One or more fields that were written together and share their type, as in `a, b int`.
    Fields(&'t [Field]),
    ImportSpec(&'t ImportSpec),
    ValueSpec(&'t ValueSpec),
    TypeSpec(&'t TypeSpec),
    CaseClause(&'t CaseClause),
    CommClause(&'t CommClause),
}

impl<'t> Syntax<'t> {
    pub fn span(self, tree: &Tree) -> Span {
        match self {
            Syntax::Decl(decl) => decl.span,
            Syntax::Stmt(stmt) => tree[stmt].span,
            Syntax::Expr(expr) => tree[expr].span,
            Syntax::Ident(ident) => ident.span(),
            Syntax::Fields(fields) => {
                let Field { name, ty, tag } = fields[0];
                Span::new(name.map_or(tree[ty].span.start, |name| name.start), tree[tag.unwrap_or(ty)].span.end)
            }
            Syntax::ImportSpec(spec) => spec.span,
            Syntax::ValueSpec(spec) => spec.span,
            Syntax::TypeSpec(spec) => spec.span,
            Syntax::CaseClause(clause) => clause.span,
            Syntax::CommClause(clause) => clause.span,
        }
    }

    /// The nodes directly inside this one, in source order. A skipped body is not among them.
    pub fn children(self, tree: &'t Tree) -> Vec<Syntax<'t>> {
        let mut nodes = Vec::new();
        Children { tree, add: |node| nodes.push(node) }.of(self);
        nodes
    }

    /// This node and all inside it.
    pub fn walk(self, tree: &'t Tree) -> Walk<'t> {
        Walk { tree, pending: vec![(self, 0)], last: None }
    }
}

impl File {
    /// The package name, then each declaration and all inside it.
    pub fn walk(&self) -> Walk<'_> {
        let roots = self.package.map(Syntax::Ident).into_iter().chain(self.decls.iter().map(Syntax::Decl));
        Walk { tree: &self.tree, pending: roots.rev().map(|root| (root, 0)).collect(), last: None }
    }
}

/// Iterates over nodes in source order, each before its children.
pub struct Walk<'t> {
    tree: &'t Tree,
    /// Nodes with their depths, the next one last.
    pending: Vec<(Syntax<'t>, usize)>,
    /// The node just returned, and whether its children are wanted.
    last: Option<(Syntax<'t>, usize, bool)>,
}

impl Walk<'_> {
    /// How many nodes of this walk enclose the one just returned.
    pub fn depth(&self) -> usize {
        self.last.map_or(0, |(_, depth, _)| depth)
    }

    /// Leaves out what is inside the node just returned.
    pub fn skip_children(&mut self) {
        self.last = self.last.map(|(node, depth, _)| (node, depth, false));
    }
}

impl<'t> Iterator for Walk<'t> {
    type Item = Syntax<'t>;

    fn next(&mut self) -> Option<Syntax<'t>> {
        if let Some((parent, depth, true)) = self.last.take() {
            let first = self.pending.len();
            Children { tree: self.tree, add: |child| self.pending.push((child, depth + 1)) }.of(parent);
            self.pending[first..].reverse();
        }
        let (node, depth) = self.pending.pop()?;
        self.last = Some((node, depth, true));
        Some(node)
    }
}

struct Children<'t, F> {
    tree: &'t Tree,
    add: F,
}

impl<'t, F: FnMut(Syntax<'t>)> Children<'t, F> {
    fn of(&mut self, node: Syntax<'t>) -> &mut Self {
        let tree = self.tree;
        match node {
            Syntax::Decl(decl) => self.of_decl(decl.kind),
            Syntax::Stmt(stmt) => self.of_stmt(tree[stmt].kind),
            Syntax::Expr(expr) => self.of_expr(tree[expr].kind),
            Syntax::Ident(_) => self,
            Syntax::Fields(fields) => {
                self.idents(fields.iter().filter_map(|field| field.name)).exprs([fields[0].ty]).exprs(fields[0].tag)
            }
            Syntax::ImportSpec(spec) => self.idents(spec.name).exprs(spec.path),
            Syntax::ValueSpec(spec) => self.idents(tree[spec.names].iter().copied()).exprs(spec.ty).list(spec.values),
            Syntax::TypeSpec(spec) => self.idents([spec.name]).fields(&tree[spec.type_params]).exprs([spec.ty]),
            Syntax::CaseClause(clause) => self.list(clause.values).stmts(tree[clause.body].iter().copied()),
            Syntax::CommClause(clause) => self.stmts(clause.comm).stmts(tree[clause.body].iter().copied()),
        }
    }

    fn of_decl(&mut self, decl: Decl) -> &mut Self {
        let tree = self.tree;
        match decl {
            Decl::Import(specs) => self.all(&tree[specs], Syntax::ImportSpec),
            Decl::Const(specs) | Decl::Var(specs) => self.all(&tree[specs], Syntax::ValueSpec),
            Decl::Type(specs) => self.all(&tree[specs], Syntax::TypeSpec),
            Decl::Func(func) => {
                let func = &tree[func];
                self.all(func.receiver.as_ref().map(slice::from_ref), Syntax::Fields).idents([func.name]);
                self.fields(&tree[func.type_params]).exprs([func.ty]);
                self.stmts(if let Body::Parsed(body) = func.body { Some(body) } else { None })
            }
        }
    }

    fn of_stmt(&mut self, stmt: Stmt) -> &mut Self {
        let tree = self.tree;
        match stmt {
            Stmt::Empty => self,
            Stmt::Labeled { label, stmt } => self.idents([label]).stmts([stmt]),
            Stmt::Block(list) => self.stmts(tree[list].iter().copied()),
            Stmt::Expr(expr) | Stmt::Go(expr) | Stmt::Defer(expr) | Stmt::IncDec { operand: expr, .. } => {
                self.exprs([expr])
            }
            Stmt::Send { channel: left, value: right } | Stmt::Compound { left, right, .. } => {
                self.exprs([left, right])
            }
            Stmt::Decl(decl) => self.of_decl(decl),
            Stmt::Assign { left, right } | Stmt::Define { left, right } => self.list(left).list(right),
            Stmt::Branch { label, .. } => self.idents(label),
            Stmt::Return(results) => self.list(results),
            Stmt::If { init, cond, then, otherwise } => self.stmts(init).exprs([cond]).stmts([then]).stmts(otherwise),
            Stmt::For { init, cond, post, body } => self.stmts(init).exprs(cond).stmts(post).stmts([body]),
            Stmt::Range { left, subject, body, .. } => self.list(left).exprs([subject]).stmts([body]),
            Stmt::Switch { init, tag, clauses } => self.stmts(init).exprs(tag).all(&tree[clauses], Syntax::CaseClause),
            Stmt::Select(clauses) => self.all(&tree[clauses], Syntax::CommClause),
        }
    }

    fn of_expr(&mut self, expr: Expr) -> &mut Self {
        let tree = self.tree;
        match expr {
            Expr::Bad | Expr::Name(_) | Expr::Literal { .. } => self,
            Expr::Paren(only)
            | Expr::Unary { operand: only, .. }
            | Expr::SliceType(only)
            | Expr::Variadic(only)
            | Expr::ChanType { elem: only, .. } => self.exprs([only]),
            Expr::KeyValue { key: left, value: right }
            | Expr::Assert { base: left, ty: right }
            | Expr::Binary { left, right, .. }
            | Expr::MapType { key: left, elem: right } => self.exprs([left, right]),
            Expr::Index { base, indices: list } | Expr::Call { callee: base, args: list, .. } => {
                self.exprs([base]).list(list)
            }
            Expr::Composite { ty, elements } => self.exprs(ty).list(elements),
            Expr::FuncLit { ty, body } => self.exprs([ty]).stmts([body]),
            Expr::Selector { base, member } => self.exprs([base]).idents([member]),
            Expr::Slice { base, low, high, max, .. } => self.exprs([base]).exprs(low).exprs(high).exprs(max),
            Expr::TypeGuard { binding, base } => self.idents(binding).exprs([base]),
            Expr::ArrayType { len, elem } => self.exprs(len).exprs([elem]),
            Expr::StructType(fields) | Expr::InterfaceType(fields) => self.fields(&tree[fields]),
            Expr::FuncType { params, results } => self.fields(&tree[params]).fields(&tree[results]),
        }
    }

    fn all<T>(&mut self, items: impl IntoIterator<Item = T>, wrap: impl Fn(T) -> Syntax<'t>) -> &mut Self {
        items.into_iter().map(wrap).for_each(&mut self.add);
        self
    }

    fn idents(&mut self, idents: impl IntoIterator<Item = Ident>) -> &mut Self {
        self.all(idents, Syntax::Ident)
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = ExprId>) -> &mut Self {
        self.all(exprs, Syntax::Expr)
    }

    fn stmts(&mut self, stmts: impl IntoIterator<Item = StmtId>) -> &mut Self {
        self.all(stmts, Syntax::Stmt)
    }

    fn list(&mut self, list: List<ExprId>) -> &mut Self {
        self.exprs(self.tree[list].iter().copied())
    }

    fn fields(&mut self, fields: &'t [Field]) -> &mut Self {
        self.all(Field::groups(fields), Syntax::Fields)
    }
}
