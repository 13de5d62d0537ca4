use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object, ObjectKind};

use crate::support::{reads_alike, selector};

rule! {
    /// A lock is released right after it was taken.
    ///
    /// That guards nothing. Most often a `defer` is missing.
    ///
    /// ```go,flagged
    /// import "sync"
    /// func add(mu *sync.Mutex, total *int) {
    ///     mu.Lock()
    ///     mu.Unlock()
    ///     *total++
    /// }
    /// ```
    /// ```go,mended
    /// import "sync"
    /// func add(mu *sync.Mutex, total *int) {
    ///     mu.Lock()
    ///     defer mu.Unlock()
    ///     *total++
    /// }
    /// ```
    SA2001, on nodes(&[Kind::ExprStmt], empty_critical_section)
}

fn empty_critical_section<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (released, unlock) = method_call(node)?;
    let wanted = match unlock.name()? {
        "Unlock" => "Lock",
        "RUnlock" => "RLock",
        _ => return None,
    };
    let (taken, lock) = method_call(node.previous_sibling()?).filter(|(_, lock)| lock.name() == Some(wanted))?;
    let is_in_block = node.parent()?.tag() == Kind::Block;
    if is_in_block
        && reads_alike(taken, released)
        && is_plain(lock)
        && is_plain(unlock)
        && node.file().package().path() != "sync_test"
    {
        cx.report(node, "empty critical section");
    }
    Some(())
}

/// The `x` and `f` of a statement `x.f()`.
fn method_call(statement: Node) -> Option<(Node, Node)> {
    let NodeKind::ExprStmt(call) = statement.kind() else { return None };
    selector(call.as_call().filter(|call| call.args.is_empty())?.callee)
}

/// Whether a name stands for a declared function without parameters and results.
fn is_plain(name: Node) -> bool {
    let function = name.referent().filter(|object| matches!(object.kind(), ObjectKind::Func | ObjectKind::Method));
    function.map(Object::ty).is_some_and(|ty| ty.params().len() + ty.results().len() == 0)
}
