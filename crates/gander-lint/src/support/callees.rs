//! Which function's body a call runs.

use gander::{Call, Object, ObjectKind};

/// The functions that panic on a 32-bit platform unless their operand is aligned to 8 bytes.
pub const ATOMICS_64: &[&str] = &[
    "sync/atomic.AddInt64",
    "sync/atomic.AddUint64",
    "sync/atomic.CompareAndSwapInt64",
    "sync/atomic.CompareAndSwapUint64",
    "sync/atomic.LoadInt64",
    "sync/atomic.LoadUint64",
    "sync/atomic.StoreInt64",
    "sync/atomic.StoreUint64",
    "sync/atomic.SwapInt64",
    "sync/atomic.SwapUint64",
];

/// The declared function or method that a call runs. There is none for a built-in or the method of an interface.
pub fn static_callee(call: Call<'_>) -> Option<Object<'_>> {
    call.function()
        .filter(|it| it.kind() == ObjectKind::Func || (it.kind() == ObjectKind::Method && it.receiver().is_some()))
}
