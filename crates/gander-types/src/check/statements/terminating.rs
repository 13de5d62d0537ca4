//! Whether control can reach the end of a function.
//!
//! Spec: <https://go.dev/ref/spec#Terminating_statements>

use gander_syntax::ast::{BranchKind, Stmt, StmtId};
use gander_syntax::{List, Symbol};
use smallvec::SmallVec;

use crate::check::Checker;

impl Checker<'_> {
    /// Every statement that can come last in `body` must be terminating.
    pub fn is_terminating(&self, body: StmtId) -> bool {
        let tree = self.tree;
        let last =
            |list: List<StmtId>| tree[list].iter().copied().rfind(|&stmt| !matches!(tree[stmt].kind, Stmt::Empty));
        let mut pending: SmallVec<[(Option<StmtId>, Option<Symbol>); 8]> = SmallVec::from_slice(&[(Some(body), None)]);
        while let Some((stmt, label)) = pending.pop() {
            let Some(stmt) = stmt else { return false };
            match tree[stmt].kind {
                Stmt::Return(_) | Stmt::Branch { kind: BranchKind::Goto | BranchKind::Fallthrough, .. } => {}
                Stmt::Expr(expr)
                    if self
                        .context
                        .panics
                        .binary_search_by_key(&tree.unparen(expr).index(), |call| call.index())
                        .is_ok() => {}
                Stmt::Labeled { label, stmt } => pending.push((Some(stmt), Some(label.name))),
                Stmt::Block(list) => pending.push((last(list), None)),
                Stmt::If { then, otherwise, .. } => pending.extend([(otherwise, None), (Some(then), None)]),
                Stmt::For { cond: None, .. } if !self.has_break(stmt, label) => {}
                Stmt::Switch { clauses, .. }
                    if tree[clauses].iter().any(|clause| clause.values.is_empty()) && !self.has_break(stmt, label) =>
                {
                    pending.extend(tree[clauses].iter().map(|clause| (last(clause.body), None)));
                }
                Stmt::Select(clauses) if !self.has_break(stmt, label) => {
                    pending.extend(tree[clauses].iter().map(|clause| (last(clause.body), None)))
                }
                _ => return false,
            }
        }
        true
    }

    /// Whether a `break` leaves `target`, which may have a `label`.
    fn has_break(&self, target: StmtId, label: Option<Symbol>) -> bool {
        let tree = self.tree;
        // Each statement comes with whether a bare `break` in it would leave the target.
        let mut pending: SmallVec<[(StmtId, bool); 16]> = SmallVec::from_slice(&[(target, true)]);
        while let Some((stmt, direct)) = pending.pop() {
            let mut add = |list: &[StmtId], direct: bool| pending.extend(list.iter().map(|&stmt| (stmt, direct)));
            let is_target = stmt == target;
            match tree[stmt].kind {
                Stmt::Branch { kind: BranchKind::Break, label: named }
                    if named.map_or(direct, |named| Some(named.name) == label) =>
                {
                    return true;
                }
                Stmt::Labeled { stmt, .. } => add(&[stmt], direct),
                Stmt::Block(list) => add(&tree[list], direct),
                Stmt::If { then, otherwise, .. } => {
                    [&[then], otherwise.as_slice()].into_iter().for_each(|list| add(list, direct))
                }
                _ if !is_target && label.is_none() => {}
                Stmt::For { body, .. } | Stmt::Range { body, .. } => add(&[body], is_target),
                Stmt::Switch { clauses, .. } => {
                    tree[clauses].iter().for_each(|clause| add(&tree[clause.body], is_target))
                }
                Stmt::Select(clauses) => tree[clauses].iter().for_each(|clause| add(&tree[clause.body], is_target)),
                _ => {}
            }
        }
        false
    }
}
