use gander::analysis::Cx;
use gander::{Call, NodeKind, UnaryOp};

use crate::support::{equal, unary};

rule! {
    /// The result of an atomic addition is stored in the variable that it changed.
    ///
    /// The addition has updated the variable already. The store is not atomic, and can undo the addition of another
    /// goroutine.
    ///
    /// ```go,flagged
    /// import "sync/atomic"
    /// var hits int64
    /// func count() { hits = atomic.AddInt64(&hits, 1) }
    /// ```
    /// ```go,mended
    /// import "sync/atomic"
    /// var hits int64
    /// func count() { atomic.AddInt64(&hits, 1) }
    /// ```
    atomic, on calls_of(ADDITIONS, stored_back)
}

const ADDITIONS: &[&str] = &[
    "sync/atomic.AddInt32",
    "sync/atomic.AddInt64",
    "sync/atomic.AddUint32",
    "sync/atomic.AddUint64",
    "sync/atomic.AddUintptr",
];

fn stored_back<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (left, right) = match call.node.parent()?.kind() {
        NodeKind::Assign { left, right } => (left, right),
        NodeKind::Define { left, right } if left.len() > 1 => (left, right),
        NodeKind::Compound { .. } => (call.node.parent()?.children(), call.node.parent()?.children().skip(1)),
        _ => return None,
    };
    let target = left.get(right.iter().position(|value| value == call.node)?)?;
    let [address, _] = call.args.array()?;
    let is_same = match unary(address, UnaryOp::Address) {
        Some(variable) => equal(variable, target),
        None => equal(address, unary(target, UnaryOp::Star)?),
    };
    is_same.then(|| _ = cx.report(target, "direct assignment to atomic value"))
}
