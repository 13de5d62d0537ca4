//! The selectors in a file whose left side it does not declare, and which so may name a package.

use std::collections::BTreeMap;
use std::sync::Arc;

use gander_syntax::ast::*;
use gander_syntax::{File, List, Symbol, Syntax, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;

/// How a file uses a name that has to be a package.
#[derive(Clone, Debug)]
pub struct Reference {
    pub(super) name: Symbol,
    /// Each with the number of arguments, if it is called and that is plain to see.
    pub(super) members: FxHashSet<(Symbol, Option<usize>)>,
    /// All else that the file selects. Some of it may be methods of the package's types.
    pub(super) other_selectors: Arc<FxHashSet<Symbol>>,
}

impl Reference {
    /// For `name.Member`, with each of the members.
    pub fn new<'m>(name: &str, members: impl IntoIterator<Item = &'m str>) -> Reference {
        let members = members.into_iter().map(|member| (Symbol::intern(member), None)).collect();
        Reference { name: Symbol::intern(name), members, other_selectors: Arc::default() }
    }
}

/// The references of a file by name, whether it has imports for them or not.
pub(super) fn references(file: &File, outline: &Outline) -> BTreeMap<&'static str, Reference> {
    let (steps, locals, declared, uses, other_selectors) = Default::default();
    let mut walk = Walk { file, tree: &file.tree, outline, steps, locals, declared, uses, other_selectors };
    for index in 0..file.decls.len() {
        walk.run(Syntax::Decl(index as u32));
    }
    let other_selectors = Arc::new(walk.other_selectors);
    let reference =
        |(name, members)| (Symbol::as_str(name), Reference { name, members, other_selectors: other_selectors.clone() });
    walk.uses.into_iter().map(reference).collect()
}

enum Step {
    Visit(Syntax),
    Declare(Symbol),
    /// Ends a scope, at whose start so many names were declared.
    Close(usize),
}

struct Walk<'f> {
    file: &'f File,
    tree: &'f Tree,
    outline: &'f Outline,
    /// The next is last, apart from those that the current node is adding.
    steps: Vec<Step>,
    /// How often each name is declared in the open scopes.
    locals: FxHashMap<Symbol, u32>,
    declared: Vec<Symbol>,
    uses: FxHashMap<Symbol, FxHashSet<(Symbol, Option<usize>)>>,
    other_selectors: FxHashSet<Symbol>,
}

impl Walk<'_> {
    fn run(&mut self, root: Syntax) {
        self.steps.push(Step::Visit(root));
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Visit(node) => {
                    let first = self.steps.len();
                    self.visit(node);
                    self.steps[first..].reverse();
                }
                Step::Declare(name) => {
                    *self.locals.entry(name).or_default() += 1;
                    self.declared.push(name);
                }
                Step::Close(count) => {
                    self.declared.drain(count..).for_each(|name| *self.locals.entry(name).or_default() -= 1);
                }
            }
        }
    }

    /// Adds the steps for a node in the order in which its names come into scope: `url := url.Parse(s)` refers to the
    /// package. Spec: <https://go.dev/ref/spec#Declarations_and_scope>
    fn visit(&mut self, node: Syntax) {
        let tree = self.tree;
        match node {
            Syntax::Expr(expr) => self.expr(expr),
            Syntax::Stmt(stmt) => self.stmt(stmt),
            Syntax::Decl(index) => match self.file.decls[index as usize].kind {
                Decl::Func(func) => self.func_decl(&tree[func]),
                _ => self.children(node),
            },
            Syntax::ValueSpec(spec) => {
                self.children(node);
                self.declare(tree[tree[spec].names].iter().map(|name| name.name));
            }
            Syntax::TypeSpec(spec) => {
                self.declare([tree[spec].name.name]);
                let outside = self.declared.len() + 1;
                self.declare_fields(tree[spec].type_params);
                self.children(node);
                self.steps.push(Step::Close(outside));
            }
            Syntax::CaseClause(_) | Syntax::CommClause(_) => self.scope(|walk| walk.children(node)),
            _ => self.children(node),
        }
    }

    fn func_decl(&mut self, func: &FuncDecl) {
        self.scope(|walk| {
            walk.declare_fields(func.type_params);
            walk.visit_exprs(walk.tree[func.type_params].iter().chain(&func.receiver).map(|field| field.ty));
            walk.visit_exprs([func.ty]);
            walk.declare(func.receiver.and_then(|receiver| Some(receiver.name?.name)));
            if let Body::Parsed(body) = func.body {
                walk.body(func.ty, body);
            }
        });
    }

    fn body(&mut self, signature: ExprId, body: StmtId) {
        if let Expr::FuncType { params, results } = self.tree[signature].kind {
            self.declare_fields(params);
            self.declare_fields(results);
        }
        self.steps.push(Step::Visit(Syntax::Stmt(body)));
    }

    fn stmt(&mut self, stmt: StmtId) {
        let tree = self.tree;
        match tree[stmt].kind {
            Stmt::Define { left, right } => {
                self.visit_exprs(tree[right].iter().copied());
                self.declare_names(left);
            }
            Stmt::Range { left, define: true, subject, body } => self.scope(|walk| {
                walk.visit_exprs([subject]);
                walk.declare_names(left);
                walk.steps.push(Step::Visit(Syntax::Stmt(body)));
            }),
            Stmt::Block(_) | Stmt::If { .. } | Stmt::For { .. } | Stmt::Switch { .. } => {
                self.scope(|walk| walk.children(Syntax::Stmt(stmt)));
            }
            _ => self.children(Syntax::Stmt(stmt)),
        }
    }

    fn expr(&mut self, expr: ExprId) {
        let tree = self.tree;
        match tree[expr].kind {
            Expr::Name(_) | Expr::Literal { .. } => {}
            Expr::Selector { base, member } => self.selector(base, member.name, None),
            Expr::Call { callee, args, spread } => {
                // `f(g())` can have any number of arguments.
                let is_open = spread || matches!(tree[args], [only] if matches!(tree[only].kind, Expr::Call { .. }));
                match tree[callee].kind {
                    Expr::Selector { base, member } => {
                        self.selector(base, member.name, (!is_open).then_some(args.len()))
                    }
                    _ => self.visit_exprs([callee]),
                }
                self.visit_exprs(tree[args].iter().copied());
            }
            Expr::FuncLit { ty, body } => self.scope(|walk| {
                walk.visit_exprs([ty]);
                walk.body(ty, body);
            }),
            Expr::TypeGuard { binding, base } => {
                self.visit_exprs([base]);
                self.declare(binding.map(|binding| binding.name));
            }
            _ => self.children(Syntax::Expr(expr)),
        }
    }

    fn selector(&mut self, base: ExprId, member: Symbol, arguments: Option<usize>) {
        let is_declared =
            |name| self.locals.get(&name).is_some_and(|&count| count > 0) || self.outline.names.contains_key(&name);
        match self.tree[base].kind {
            _ if !member.is_exported() => self.visit_exprs([base]),
            Expr::Name(name) if !is_declared(name) => {
                _ = self.uses.entry(name).or_default().insert((member, arguments))
            }
            _ => {
                self.other_selectors.insert(member);
                self.visit_exprs([base]);
            }
        }
    }

    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        inside(self);
        self.steps.push(Step::Close(self.declared.len()));
    }

    fn children(&mut self, node: Syntax) {
        node.for_each_child(self.tree, &self.file.decls, |child| self.steps.push(Step::Visit(child)));
    }

    fn visit_exprs(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        self.steps.extend(exprs.into_iter().map(|expr| Step::Visit(Syntax::Expr(expr))));
    }

    fn declare(&mut self, names: impl IntoIterator<Item = Symbol>) {
        self.steps.extend(names.into_iter().map(Step::Declare));
    }

    fn declare_fields(&mut self, fields: List<Field>) {
        self.declare(self.tree[fields].iter().filter_map(|field| Some(field.name?.name)));
    }

    fn declare_names(&mut self, exprs: List<ExprId>) {
        let tree = self.tree;
        self.declare(
            tree[exprs].iter().filter_map(|&it| if let Expr::Name(name) = tree[it].kind { Some(name) } else { None }),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline::parse;
    use super::*;

    #[test]
    fn a_local_name_hides_a_package_only_in_its_scope() {
        let text = b"package p
            var top T
            func (r a.T) f(b b.T, hidden int) (res int) {
                c := c.New(top.X, r.X, hidden.X, res.X)
                for k, d := range d.All { k.X(d.X) }
                if e := 1; e.X { type local struct{ f f.T }; local.M() }
                switch g := g.V.(type) { case int: h := 1; h.X(g.X); default: h.Y() }
                _ = func(lit int) { lit.X(e.Y, c.X, private.x) }
            }";
        let file = parse(text, false);
        let found = references(&file, &Outline::of(&file, text));
        let uses =
            found.iter().flat_map(|(name, it)| it.members.iter().map(move |(member, _)| format!("{name}.{member}")));
        assert_eq!(uses.collect::<Vec<_>>(), ["a.T", "b.T", "c.New", "d.All", "e.Y", "f.T", "g.V", "h.Y"]);
    }
}
