use gander::analysis::Cx;
use gander::{BranchKind, Kind, Node, NodeKind, Nodes, Object};
use rustc_hash::FxHashSet;

use crate::support::{remove_statement, statements, with_stack};
use crate::vet::common::declaring_name;

rule! {
    /// A statement can never run.
    ///
    /// It follows a `return`, a `panic`, a jump, an endless loop, or a choice in which every branch ends so.
    ///
    /// ```go,flagged
    /// func next(n int) int {
    ///     return n + 1
    ///     panic("not reached")
    /// }
    /// ```
    /// ```go,mended
    /// func next(n int) int {
    ///     return n + 1
    /// }
    /// ```
    unreachable, on nodes(&[Kind::FuncDecl, Kind::FuncLit], function)
}

fn function<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (NodeKind::FuncDecl { body: Some(body), .. } | NodeKind::FuncLit { body, .. }) = node.kind() else {
        return None;
    };
    Reach { cx, body, goto_targets: None, is_broken_out_of: false, break_labels: FxHashSet::default() }.passes(body);
    Some(())
}

struct Reach<'a, 'p> {
    cx: &'a Cx<'p>,
    body: Node<'p>,
    goto_targets: Option<FxHashSet<Object<'p>>>,
    /// Whether the innermost loop, switch or select has had a `break` without a label.
    is_broken_out_of: bool,
    break_labels: FxHashSet<&'p str>,
}

impl<'p> Reach<'_, 'p> {
    /// Whether control can come to the end of a statement.
    fn passes(&mut self, statement: Node<'p>) -> bool {
        match statement.kind() {
            NodeKind::Return(_) => false,
            NodeKind::Branch { kind, label } => {
                match (kind, label.and_then(Node::name)) {
                    (BranchKind::Break, Some(label)) => _ = self.break_labels.insert(label),
                    (BranchKind::Break, None) => self.is_broken_out_of = true,
                    _ => {}
                }
                false
            }
            NodeKind::ExprStmt(call) => !is_panic(call),
            NodeKind::Block(list) => with_stack(|| self.list_passes(list)),
            NodeKind::Labeled { label, statement } => {
                with_stack(|| self.passes(statement)) || label.name().is_some_and(|it| self.break_labels.contains(it))
            }
            NodeKind::If { .. } => self.chain_passes(statement),
            NodeKind::For { cond, body, .. } => self.breakable(|this| {
                this.passes(body);
                cond.is_some()
            }),
            NodeKind::Range { body, .. } => self.breakable(|this| this.passes(body) | true),
            NodeKind::Select(clauses) => self.breakable(|this| this.any_passes(clauses)),
            NodeKind::Switch { clauses, .. } => {
                let is_default =
                    |it: Node| matches!(it.kind(), NodeKind::CaseClause { values, .. } if values.is_empty());
                self.breakable(|this| this.any_passes(clauses)) || !clauses.iter().any(is_default)
            }
            _ => true,
        }
    }

    /// Only the first of a run of dead statements is reported.
    fn list_passes(&mut self, list: Nodes<'p>) -> bool {
        let mut is_reached = true;
        for statement in list.iter().filter(|statement| statement.tag() != Kind::Empty) {
            if !is_reached && !self.is_goto_target(statement) {
                self.cx.report(statement, "unreachable code").safe_fix("Remove", [remove_statement(statement)]);
            }
            is_reached = self.passes(statement);
        }
        is_reached
    }

    fn chain_passes(&mut self, mut statement: Node<'p>) -> bool {
        let mut passes = false;
        while let NodeKind::If { then, otherwise, .. } = statement.kind() {
            passes |= self.passes(then);
            let Some(otherwise) = otherwise else { return true };
            statement = otherwise;
        }
        self.passes(statement) || passes
    }

    fn any_passes(&mut self, clauses: Nodes<'p>) -> bool {
        let lists = clauses.iter().filter_map(statements);
        // Every clause has to be gone through, for the dead code in it.
        lists.filter(|&list| with_stack(|| self.list_passes(list))).count() > 0
    }

    fn breakable(&mut self, passes: impl FnOnce(&mut Self) -> bool) -> bool {
        let outer = std::mem::take(&mut self.is_broken_out_of);
        passes(self) | std::mem::replace(&mut self.is_broken_out_of, outer)
    }

    fn is_goto_target(&mut self, statement: Node<'p>) -> bool {
        let NodeKind::Labeled { label, .. } = statement.kind() else { return false };
        let target = |node: Node<'p>| match node.kind() {
            NodeKind::Branch { kind: BranchKind::Goto, label } => label?.referent(),
            _ => None,
        };
        let targets = self.goto_targets.get_or_insert_with(|| self.body.walk().filter_map(target).collect());
        label.definition().is_some_and(|label| targets.contains(&label))
    }
}

/// Like vet, this does not see a `panic` that another file declares.
fn is_panic(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Call { callee, .. } if callee.name() == Some("panic") && declaring_name(callee).is_none())
}
