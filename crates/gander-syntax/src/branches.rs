//! The rules for labels, `goto`, `break`, `continue` and `fallthrough`, which need no types.
//!
//! Spec: <https://go.dev/ref/spec#Label_scopes> and <https://go.dev/ref/spec#Goto_statements>
//!
//! This is one pass over a function body, in source order. Offsets tell what lies between a `goto` and its label, so
//! each costs constant time however many others there are. The parser skips the pass for most bodies.

use rustc_hash::FxHashMap;

use crate::ast::*;
use crate::error::SyntaxErrorKind::*;
use crate::error::{Errors, SyntaxErrorKind};
use crate::print::exprs_string;
use crate::{List, Span, Symbol, SyntaxError, Tree};

/// Checks one function body. Function literals inside it have their own labels, and their own call of this.
pub(crate) fn check_branches(tree: &Tree, source: &[u8], body: StmtId, errors: &mut Errors) {
    let mut checker = Checker { tree, source, errors, labels: Default::default(), forward: Default::default() };
    checker.block(body, Context::default());
    checker.finish();
}

struct Checker<'a> {
    tree: &'a Tree,
    source: &'a [u8],
    errors: &'a mut Errors,
    labels: FxHashMap<Symbol, Label>,
    /// For each name, the `goto`s that have not met their label yet, in source order.
    forward: FxHashMap<Symbol, Vec<Ident>>,
}

struct Label {
    ident: Ident,
    /// The block or clause that has it.
    scope: Span,
    stmt: StmtId,
    used: bool,
}

/// What encloses a statement.
#[derive(Clone, Copy, Default)]
struct Context {
    in_loop: bool,
    /// The innermost statement that `break` would leave.
    breakable: Option<Breakable>,
}

#[derive(Clone, Copy, PartialEq)]
enum Breakable {
    TypeSwitch,
    Other,
}

/// Where a statement stands, as far as `fallthrough` cares.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    EndOfCase,
    EndOfFinalCase,
    Elsewhere,
}

/// A block or a clause.
struct Scope {
    span: Span,
    /// The latest statement directly in it that declares a variable.
    last_declaration: Option<StmtId>,
}

impl Checker<'_> {
    fn block(&mut self, block: StmtId, context: Context) {
        if let Node { kind: Stmt::Block(list), span, .. } = self.tree[block] {
            self.statements(list, span, context, Place::Elsewhere);
        }
    }

    fn statements(&mut self, list: List<StmtId>, span: Span, context: Context, end: Place) {
        let tree = self.tree;
        let last = tree[list].iter().rfind(|&&stmt| !matches!(tree[stmt].kind, Stmt::Empty));
        let mut scope = Scope { span, last_declaration: None };
        crate::parser::with_stack(|| {
            for stmt in &tree[list] {
                self.statement(*stmt, &mut scope, context, if Some(stmt) == last { end } else { Place::Elsewhere });
            }
        });
    }

    fn statement(&mut self, mut id: StmtId, scope: &mut Scope, context: Context, place: Place) {
        let tree = self.tree;
        while let Stmt::Labeled { label, stmt } = tree[id].kind {
            self.declare(label, stmt, scope);
            id = stmt;
        }
        let inside = |breakable| Context { breakable: Some(breakable), ..context };
        match tree[id].kind {
            Stmt::Define { .. } => scope.last_declaration = Some(id),
            Stmt::Decl(Decl::Var(specs)) if !specs.is_empty() => scope.last_declaration = Some(id),
            Stmt::Branch { kind: BranchKind::Goto, label: Some(label) } => self.goto(label),
            Stmt::Branch { kind, label: Some(label) } => self.labeled_branch(kind, label),
            Stmt::Branch { kind, label: None } => self.plain_branch(kind, tree[id].span, context, place),
            Stmt::Block(_) => self.block(id, context),
            Stmt::If { .. } => {
                while let Stmt::If { then, otherwise, .. } = tree[id].kind {
                    self.block(then, context);
                    let Some(otherwise) = otherwise else { return };
                    id = otherwise;
                }
                self.block(id, context);
            }
            Stmt::For { body, .. } | Stmt::Range { body, .. } => {
                self.block(body, Context { in_loop: true, ..inside(Breakable::Other) });
            }
            Stmt::Switch { tag, clauses, .. } => {
                let on_type = tag.is_some_and(|tag| matches!(tree[tag].kind, Expr::TypeGuard { .. }));
                let context = inside(if on_type { Breakable::TypeSwitch } else { Breakable::Other });
                for (i, clause) in tree[clauses].iter().enumerate() {
                    let end = if i + 1 == clauses.len() { Place::EndOfFinalCase } else { Place::EndOfCase };
                    self.statements(clause.body, clause.span, context, end);
                }
            }
            Stmt::Select(clauses) => {
                for clause in &tree[clauses] {
                    self.statements(clause.body, clause.span, inside(Breakable::Other), Place::Elsewhere);
                }
            }
            _ => {}
        }
    }

    fn declare(&mut self, ident: Ident, stmt: StmtId, scope: &Scope) {
        let name = ident.name;
        if name.is_blank() {
            return;
        }
        // Earlier jumps from outside this scope stay unresolved.
        let arrivals = self.forward.get_mut(&name).map_or_else(Vec::new, |gotos| {
            gotos.split_off(gotos.partition_point(|goto| goto.start < scope.span.start))
        });
        let label = self.labels.entry(name).or_insert(Label { ident, scope: scope.span, stmt, used: false });
        label.used |= !arrivals.is_empty();
        if label.ident != ident {
            let first = label.ident.start;
            self.report(DuplicateLabel, ident.span(), format!("label {name} already defined"), Some(first));
        }
        let Some(declaration) = scope.last_declaration else { return };
        for goto in arrivals.into_iter().filter(|goto| goto.start < self.tree[declaration].span.start) {
            let (variables, offset) = self.declared_by(declaration);
            self.report(
                JumpOverDecl,
                goto.span(),
                format!("goto {name} jumps over declaration of {variables}"),
                Some(offset),
            );
        }
    }

    /// How the compiler names what a statement declares, and where.
    fn declared_by(&self, declaration: StmtId) -> (String, u32) {
        let tree = self.tree;
        match tree[declaration].kind {
            Stmt::Define { left, .. } => (exprs_string(tree, self.source, &tree[left]), tree[declaration].anchor),
            Stmt::Decl(Decl::Var(specs)) => {
                let first = tree[tree[specs][0].names][0];
                (first.name.to_string(), first.start)
            }
            _ => unreachable!("only variable declarations are recorded"),
        }
    }

    fn goto(&mut self, target: Ident) {
        if self.use_label(target).is_none_or(|label| !contains(label.scope, target)) {
            self.forward.entry(target.name).or_default().push(target);
        }
    }

    fn labeled_branch(&mut self, kind: BranchKind, target: Ident) {
        let tree = self.tree;
        let keyword = if kind == BranchKind::Break { "break" } else { "continue" };
        let Some(label) = self.use_label(target) else {
            return self.report(
                UndeclaredLabel,
                target.span(),
                format!("{keyword} label not defined: {}", target.name),
                None,
            );
        };
        let fits = match tree[label.stmt].kind {
            Stmt::For { .. } | Stmt::Range { .. } => true,
            Stmt::Switch { .. } | Stmt::Select(_) => kind == BranchKind::Break,
            _ => false,
        };
        if !fits || !contains(tree[label.stmt].span, target) {
            self.report(MisplacedLabel, target.span(), format!("invalid {keyword} label {}", target.name), None);
        }
    }

    fn plain_branch(&mut self, kind: BranchKind, span: Span, context: Context, place: Place) {
        use BranchKind::*;
        let message = match kind {
            Break if context.breakable.is_none() => "break is not in a loop, switch, or select",
            Continue if !context.in_loop => "continue is not in a loop",
            Fallthrough if context.breakable == Some(Breakable::TypeSwitch) => "cannot fallthrough in type switch",
            Fallthrough if place == Place::Elsewhere => "fallthrough statement out of place",
            Fallthrough if place == Place::EndOfFinalCase => "cannot fallthrough final case in switch",
            _ => return,
        };
        let kind = match kind {
            Break => MisplacedBreak,
            Continue => MisplacedContinue,
            _ => MisplacedFallthrough,
        };
        self.report(kind, span, message.into(), None);
    }

    fn finish(mut self) {
        let mut lost: Vec<Ident> = self.forward.drain().flat_map(|(_, gotos)| gotos).collect();
        lost.sort_unstable_by_key(|goto| goto.start);
        for goto in lost {
            let name = goto.name;
            match self.use_label(goto).map(|label| label.scope.start) {
                None => self.report(UndeclaredLabel, goto.span(), format!("label {name} not defined"), None),
                block => {
                    self.report(JumpIntoBlock, goto.span(), format!("goto {name} jumps into block starting"), block)
                }
            }
        }
        let mut unused: Vec<Ident> =
            self.labels.values().filter(|label| !label.used).map(|label| label.ident).collect();
        unused.sort_unstable_by_key(|label| label.start);
        for label in unused {
            self.report(UnusedLabel, label.span(), format!("label {} defined and not used", label.name), None);
        }
    }

    /// Even a wrong use counts, so that one mistake gives one error.
    fn use_label(&mut self, target: Ident) -> Option<&Label> {
        let label = self.labels.get_mut(&target.name)?;
        label.used = true;
        Some(label)
    }

    fn report(&mut self, kind: SyntaxErrorKind, span: Span, message: String, related: Option<u32>) {
        self.errors.push(SyntaxError { kind, span, message, related });
    }
}

fn contains(span: Span, ident: Ident) -> bool {
    (span.start..span.end).contains(&ident.start)
}
