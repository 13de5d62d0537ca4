//! The code that the compiler drops before it looks at sizes and operands.
//!
//! That is less than all unreachable code: what follows `return`, `goto` or `panic`, unless a label is still to come,
//! and the branches that constant conditions rule out. Code after `break` or `for {}` is compiled.

use gander_syntax::ast::{BinaryOp, BranchKind, CaseClause, Expr, ExprId, Stmt, StmtId};
use gander_syntax::{List, Span};

use crate::check::Checker;
use crate::operand::{Constant, Operand};

impl Checker<'_> {
    /// Remembers the value of a condition, or of an operand of `&&` or `||`, if that is constant.
    #[inline]
    pub fn note_condition(&mut self, x: Operand) {
        if let Some(Constant::Bool(holds)) = x.constant() {
            self.constant_conditions.insert(x.expr, holds);
        }
    }

    /// `body` has just been checked, and has made the demands from index `first` on.
    #[inline(never)]
    pub fn drop_demands_of_dead_code(&mut self, body: StmtId, first: usize) {
        let mut search = Search { cx: self, live: vec![body], dead: Vec::new() };
        while let Some(stmt) = search.live.pop() {
            search.statement(stmt);
        }
        let mut dead = search.dead;
        dead.sort_unstable();
        let is_dead = |offset| {
            dead[..dead.partition_point(|span| span.start <= offset)].last().is_some_and(|span| offset < span.end)
        };
        self.demands.extract_if(first.., |demand| is_dead(demand.offset)).for_each(drop);
    }
}

struct Search<'a> {
    cx: &'a Checker<'a>,
    /// Statements that are compiled, and have yet to be looked into.
    live: Vec<StmtId>,
    /// None of them overlap.
    dead: Vec<Span>,
}

impl Search<'_> {
    fn statement(&mut self, stmt: StmtId) {
        let tree = self.cx.tree;
        match tree[stmt].kind {
            Stmt::Block(list) => self.list(list),
            Stmt::Labeled { stmt, .. } | Stmt::Range { body: stmt, .. } => self.live.push(stmt),
            Stmt::If { cond, then, otherwise, .. } => {
                let holds = static_value(self.cx, cond, &mut self.dead);
                self.branch(Some(then), holds != Some(false));
                self.branch(otherwise, holds != Some(true));
            }
            Stmt::For { cond, post, body, .. } => {
                let holds = cond.and_then(|cond| static_value(self.cx, cond, &mut self.dead));
                [post, Some(body)].into_iter().for_each(|part| self.branch(part, holds != Some(false)));
            }
            Stmt::Switch { clauses, .. } => {
                let only = self.only_live_clause(&tree[clauses]);
                for (index, clause) in tree[clauses].iter().enumerate() {
                    if only.is_none_or(|only| only == Some(index)) {
                        self.list(clause.body)
                    } else {
                        self.dead.push(clause.span)
                    }
                }
            }
            Stmt::Select(clauses) => tree[clauses].iter().for_each(|clause| self.list(clause.body)),
            _ => {}
        }
    }

    fn branch(&mut self, stmt: Option<StmtId>, is_live: bool) {
        if is_live { self.live.extend(stmt) } else { self.dead.extend(stmt.map(|stmt| self.cx.tree[stmt].span)) }
    }

    fn list(&mut self, list: List<StmtId>) {
        let (tree, mut has_left) = (self.cx.tree, false);
        let list = &tree[list];
        let last_label = list.iter().rposition(|&stmt| matches!(tree[stmt].kind, Stmt::Labeled { .. }));
        for (index, &stmt) in list.iter().enumerate() {
            self.branch(Some(stmt), !has_left);
            has_left = has_left || index + 1 < list.len() && Some(index) >= last_label && self.always_leaves(stmt);
        }
    }

    /// Whether every way through `stmt` ends in `return`, `goto` or `panic`. Loops and switches do not count.
    fn always_leaves(&self, stmt: StmtId) -> bool {
        let (tree, mut pending) = (self.cx.tree, smallvec::SmallVec::<[_; 4]>::from_slice(&[Some(stmt)]));
        while let Some(stmt) = pending.pop() {
            let Some(stmt) = stmt else { return false };
            match tree[stmt].kind {
                Stmt::Return(_) | Stmt::Branch { kind: BranchKind::Goto, .. } => {}
                Stmt::Expr(_) if self.cx.is_terminating(stmt) => {}
                Stmt::Block(list) => pending.push(self.last_of(list)),
                Stmt::If { cond, then, otherwise, .. } => {
                    let holds = static_value(self.cx, cond, &mut Vec::new());
                    pending.extend((holds != Some(false)).then_some(Some(then)));
                    pending.extend((holds != Some(true)).then_some(otherwise));
                }
                _ => return false,
            }
        }
        true
    }

    fn last_of(&self, list: List<StmtId>) -> Option<StmtId> {
        self.cx.tree[list].iter().copied().rfind(|&stmt| !matches!(self.cx.tree[stmt].kind, Stmt::Empty))
    }

    /// If constants decide a switch, the index of the clause that it takes, if it takes any.
    fn only_live_clause(&self, clauses: &[CaseClause]) -> Option<Option<usize>> {
        let tree = self.cx.tree;
        let cases = clauses
            .iter()
            .enumerate()
            .flat_map(|(index, clause)| tree[clause.values].iter().map(move |case| (index, case)));
        let mut taken = clauses.iter().position(|clause| clause.values.is_empty());
        for (index, case) in cases {
            if *self.cx.constant_conditions.get(case)? {
                taken = Some(index);
                break;
            }
        }
        let unlabel = |&stmt: &StmtId| if let Stmt::Labeled { stmt, .. } = tree[stmt].kind { Some(stmt) } else { None };
        let last = std::iter::successors(taken.and_then(|index| self.last_of(clauses[index].body)), unlabel).last();
        let falls_through =
            last.is_some_and(|last| matches!(tree[last].kind, Stmt::Branch { kind: BranchKind::Fallthrough, .. }));
        (!falls_through).then_some(taken)
    }
}

/// The value of a condition, if constants decide it: `debug && f()` is false if `debug` is. The `f()` is then added to
/// `dead`. Like the compiler, this does not look into parentheses.
fn static_value(cx: &Checker, cond: ExprId, dead: &mut Vec<Span>) -> Option<bool> {
    if cx.constant_conditions.is_empty() {
        return None;
    }
    match (cx.constant_conditions.get(&cond), cx.tree[cond].kind) {
        (Some(&holds), _) => Some(holds),
        (_, Expr::Binary { op: op @ (BinaryOp::AndAnd | BinaryOp::OrOr), left, right }) => {
            let decisive = Some(op == BinaryOp::OrOr);
            let first = crate::deeper(|| static_value(cx, left, dead));
            if first == decisive {
                dead.push(cx.tree[right].span);
                return decisive;
            }
            static_value(cx, right, dead).filter(|&second| first.is_some() || Some(second) == decisive)
        }
        _ => None,
    }
}
