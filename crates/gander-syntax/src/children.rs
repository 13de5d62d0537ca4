//! What any node has inside it, whatever its kind.

use crate::ast::*;
use crate::{Id, List, Span, Tree};

/// Names any node of a tree.
#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    /// An index into [`File::decls`](crate::File::decls). A declaration in a function is a statement.
    Decl(u32),
    Stmt(StmtId),
    Expr(ExprId),
    /// A declared name, a selector or a label. Other identifiers are expressions.
    Ident(Ident),
    /// One or more fields that were written together and share their type, as in `a, b int`.
    Fields(List<Field>),
    /// The receiver of this method.
    Receiver(Id<FuncDecl>),
    ImportSpec(Id<ImportSpec>),
    ValueSpec(Id<ValueSpec>),
    TypeSpec(Id<TypeSpec>),
    CaseClause(Id<CaseClause>),
    CommClause(Id<CommClause>),
}

impl Syntax {
    /// The fields that it stands for, if any.
    pub fn fields(self, tree: &Tree) -> &[Field] {
        match self {
            Syntax::Fields(fields) => &tree[fields],
            Syntax::Receiver(method) => tree[method].receiver.as_slice(),
            _ => &[],
        }
    }

    /// Hands the nodes directly inside it to `add`, in source order. `decls` are those of the file.
    #[inline]
    pub fn for_each_child(self, tree: &Tree, decls: &[Node<Decl>], add: impl FnMut(Syntax)) {
        Children { tree, decls, add }.of(self);
    }

    #[inline]
    pub fn span(self, tree: &Tree, decls: &[Node<Decl>]) -> Span {
        match self {
            Syntax::Decl(index) => decls[index as usize].span,
            Syntax::Stmt(stmt) => tree[stmt].span,
            Syntax::Expr(expr) => tree[expr].span,
            Syntax::Ident(ident) => ident.span(),
            Syntax::Fields(_) | Syntax::Receiver(_) => {
                let Field { name, ty, tag } = self.fields(tree)[0];
                Span::new(name.map_or(tree[ty].span.start, |name| name.start), tree[tag.unwrap_or(ty)].span.end)
            }
            Syntax::ImportSpec(spec) => tree[spec].span,
            Syntax::ValueSpec(spec) => tree[spec].span,
            Syntax::TypeSpec(spec) => tree[spec].span,
            Syntax::CaseClause(clause) => tree[clause].span,
            Syntax::CommClause(clause) => tree[clause].span,
        }
    }
}

/// A skipped body is not among the children of its function.
struct Children<'t, F> {
    tree: &'t Tree,
    decls: &'t [Node<Decl>],
    add: F,
}

impl<F: FnMut(Syntax)> Children<'_, F> {
    #[inline]
    fn of(&mut self, node: Syntax) -> &mut Self {
        let tree = self.tree;
        match node {
            Syntax::Decl(index) => self.of_decl(self.decls[index as usize].kind),
            Syntax::Stmt(stmt) => self.of_stmt(tree[stmt].kind),
            Syntax::Expr(expr) => self.of_expr(tree[expr].kind),
            Syntax::Ident(_) => self,
            Syntax::Fields(_) | Syntax::Receiver(_) => {
                let fields = node.fields(tree);
                self.idents(fields.iter().filter_map(|field| field.name)).exprs([fields[0].ty]).exprs(fields[0].tag)
            }
            Syntax::ImportSpec(spec) => self.idents(tree[spec].name).exprs(tree[spec].path),
            Syntax::ValueSpec(spec) => {
                let spec = &tree[spec];
                self.idents(tree[spec.names].iter().copied()).exprs(spec.ty).list(spec.values)
            }
            Syntax::TypeSpec(spec) => {
                let spec = &tree[spec];
                self.idents([spec.name]).fields(spec.type_params).exprs([spec.ty])
            }
            Syntax::CaseClause(clause) => self.list(tree[clause].values).stmts(tree[tree[clause].body].iter().copied()),
            Syntax::CommClause(clause) => self.stmts(tree[clause].comm).stmts(tree[tree[clause].body].iter().copied()),
        }
    }

    fn of_decl(&mut self, decl: Decl) -> &mut Self {
        match decl {
            Decl::Import(specs) => self.all(specs.ids(), Syntax::ImportSpec),
            Decl::Const(specs) | Decl::Var(specs) => self.all(specs.ids(), Syntax::ValueSpec),
            Decl::Type(specs) => self.all(specs.ids(), Syntax::TypeSpec),
            Decl::Func(id) => {
                let func = &self.tree[id];
                self.all(func.receiver.map(|_| id), Syntax::Receiver).idents([func.name]);
                self.fields(func.type_params).exprs([func.ty]);
                self.stmts(if let Body::Parsed(body) = func.body { Some(body) } else { None })
            }
        }
    }

    #[inline]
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
            Stmt::Switch { init, tag, clauses } => self.stmts(init).exprs(tag).all(clauses.ids(), Syntax::CaseClause),
            Stmt::Select(clauses) => self.all(clauses.ids(), Syntax::CommClause),
        }
    }

    #[inline]
    fn of_expr(&mut self, expr: Expr) -> &mut Self {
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
            Expr::StructType(fields) | Expr::InterfaceType(fields) => self.fields(fields),
            Expr::FuncType { params, results } => self.fields(params).fields(results),
        }
    }

    #[inline(always)]
    fn all<T>(&mut self, items: impl IntoIterator<Item = T>, wrap: impl Fn(T) -> Syntax) -> &mut Self {
        for item in items {
            (self.add)(wrap(item));
        }
        self
    }

    #[inline(always)]
    fn idents(&mut self, idents: impl IntoIterator<Item = Ident>) -> &mut Self {
        self.all(idents, Syntax::Ident)
    }

    #[inline(always)]
    fn exprs(&mut self, exprs: impl IntoIterator<Item = ExprId>) -> &mut Self {
        self.all(exprs, Syntax::Expr)
    }

    #[inline(always)]
    fn stmts(&mut self, stmts: impl IntoIterator<Item = StmtId>) -> &mut Self {
        self.all(stmts, Syntax::Stmt)
    }

    #[inline(always)]
    fn list(&mut self, list: List<ExprId>) -> &mut Self {
        self.exprs(self.tree[list].iter().copied())
    }

    fn fields(&mut self, mut fields: List<Field>) -> &mut Self {
        let groups = Field::groups(&self.tree[fields]).map(|group| fields.split_off_front(group.len()));
        self.all(groups, Syntax::Fields)
    }
}
