use gander::analysis::Cx;
use gander::{BranchKind, File, Kind, Node, NodeKind, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::support::{all_terms, is_type_switch, loop_body, statements};

rule! {
    /// A loop always ends in its first round.
    ///
    /// A `return` or `break` that was meant for one branch stands in the body itself. Loops over maps and
    /// functions are left alone, as are loops without any branch: they fetch a first element on purpose.
    ///
    /// ```go,flagged
    /// func contains(all []int, wanted int) bool {
    ///     for _, n := range all {
    ///         if n == wanted {
    ///             return true
    ///         }
    ///         return false
    ///     }
    ///     return false
    /// }
    /// ```
    /// ```go,mended
    /// func contains(all []int, wanted int) bool {
    ///     for _, n := range all {
    ///         if n == wanted {
    ///             return true
    ///         }
    ///     }
    ///     return false
    /// }
    /// ```
    SA4004, on nodes(&[Kind::For, Kind::Range], single_round)
}

fn single_round<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let body = judged_body(node)?;
    let exit = final_exit(node, body)?;
    let may_go_on = body.walk().any(|inner| match inner.kind() {
        NodeKind::Branch { kind: BranchKind::Goto, .. } => true,
        NodeKind::Branch { kind: BranchKind::Continue, label } => aims_at(label, node),
        _ => false,
    });
    if !may_go_on && cx.memo(|| Searched::of(cx.file())).0.contains(&node) {
        cx.report(exit, "the surrounding loop is unconditionally terminated");
    }
    Some(())
}

/// The loops that staticcheck looks at. It passes over the inside of one that it has found to be ordinary.
struct Searched<'p>(FxHashSet<Node<'p>>);
gander::memo!(Searched<'p>);

impl<'p> Searched<'p> {
    fn of(file: File<'p>) -> Self {
        let mut loops = FxHashSet::default();
        for function in file.nodes().filter(|node| matches!(node.tag(), Kind::FuncDecl | Kind::FuncLit)) {
            let mut walk = function.children().walk();
            while let Some(node) = walk.next() {
                match judged_body(node) {
                    Some(body) if final_exit(node, body).is_some() => _ = loops.insert(node),
                    None if node.tag() != Kind::FuncLit => {}
                    _ => walk.skip_children(),
                }
            }
        }
        Searched(loops)
    }
}

/// The body of a loop that has several statements, and an order that makes a second round likely to be meant.
fn judged_body(node: Node) -> Option<Node> {
    let is_ordered = |ty: Type| !matches!(ty.underlying().kind(), TypeKind::Map { .. } | TypeKind::Func(_));
    let body = loop_body(node).filter(|&body| statements(body).is_some_and(|list| list.len() > 1))?;
    match node.kind() {
        NodeKind::Range { subject, .. } => all_terms(subject.ty()?, is_ordered).then_some(body),
        _ => Some(body),
    }
}

/// The last `return` or `break` directly in a body that also has a branching statement.
fn final_exit<'p>(the_loop: Node<'p>, body: Node<'p>) -> Option<Node<'p>> {
    let (mut exit, mut branches) = (None, false);
    for statement in statements(body)? {
        match statement.kind() {
            NodeKind::Return(_) => exit = Some(statement),
            NodeKind::Branch { kind: BranchKind::Break, label } if aims_at(label, the_loop) => exit = Some(statement),
            NodeKind::Branch { kind: BranchKind::Continue, label } if aims_at(label, the_loop) => return None,
            NodeKind::If { .. } | NodeKind::For { .. } | NodeKind::Range { .. } | NodeKind::Select(_) => {
                branches = true
            }
            NodeKind::Switch { .. } => branches |= !is_type_switch(statement),
            _ => {}
        }
    }
    exit.filter(|_| branches)
}

/// Whether a `break` or `continue` with this label may mean the loop.
fn aims_at(label: Option<Node>, the_loop: Node) -> bool {
    label.is_none_or(|label| {
        matches!(the_loop.parent().map(Node::kind), Some(NodeKind::Labeled { label: own, .. }) if own.name() == label.name())
    })
}
