use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{boxed_argument, flag};
use crate::support::{can_be_nil, ensure};

rule! {
    /// A value that is no pointer is put in a `sync.Pool`. Making an interface of it allocates, which is what the pool was meant
    /// to avoid. A slice is three words, so it counts too.
    ///
    /// ```go,flagged
    /// import "sync"
    /// var buffers sync.Pool
    /// func release(buffer []byte) { buffers.Put(buffer) }
    /// ```
    /// ```go,mended
    /// import "sync"
    /// var buffers sync.Pool
    /// func release(buffer *[]byte) { buffers.Put(buffer) }
    /// ```
    SA6002, on calls_of(&["(*sync.Pool).Put"], pools_a_value)
}

fn pools_a_value<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, ty) = boxed_argument(cx, call, 0)?;
    let allocates = !can_be_nil(ty) || ty.is_slice();
    ensure(allocates)?;
    flag(cx, argument, "argument should be pointer-like to avoid allocations")
}
