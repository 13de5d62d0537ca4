use gander::analysis::Cx;
use gander::{Call, Kind, NodeKind, ObjectKind};

use crate::ssa::{Ssa, flag, site};
use crate::support::ensure;

rule! {
    /// A mutex is locked, and the next statement defers locking it again. Unlocking was meant.
    ///
    /// ```go,flagged
    /// import "sync"
    /// var mu sync.Mutex
    /// func update() {
    ///     mu.Lock()
    ///     defer mu.Lock()
    /// }
    /// ```
    /// ```go,mended
    /// import "sync"
    /// var mu sync.Mutex
    /// func update() {
    ///     mu.Lock()
    ///     defer mu.Unlock()
    /// }
    /// ```
    SA2003, on calls_of(&["(*sync.Mutex).Lock", "(*sync.RWMutex).RLock"], defers_lock)
}

fn defers_lock<'p>(cx: &Cx<'p>, deferred: Call<'p>) -> Option<()> {
    let statement = Some(site(deferred)).filter(|it| it.tag() == Kind::Defer)?;
    let NodeKind::ExprStmt(previous) = statement.previous_sibling()?.kind() else { return None };
    let (method, mutex) = (deferred.function()?, deferred.receiver()?.unparen());
    let locked = previous.as_call().filter(|it| it.function() == Some(method))?.receiver()?.unparen();
    let variable = mutex.object().filter(|&it| it.kind() == ObjectKind::Var && locked.object() == Some(it))?;
    // staticcheck sees only what needs no field to be selected and no pointer to be loaded.
    let is_direct = deferred.callee.unparen().selection()?.path.len() == 1
        && (variable.ty().pointee().is_none() || Ssa::of(cx).definition(mutex).is_some());
    let (lock, unlock) = (method.name(), if method.name() == "Lock" { "Unlock" } else { "RUnlock" });
    ensure(is_direct)?;
    flag(cx, statement, format!("deferring {lock} right after having locked already; did you mean to defer {unlock}?"))
}
