use gander::analysis::Cx;
use gander::{Call, Type, UnaryOp};

use crate::ssa::{Ssa, flag, site};
use crate::support::{ATOMICS_64, ensure, unary};

rule! {
    /// On 32-bit processors a 64-bit atomic operation panics unless its operand lies at a multiple of 8 bytes, and the compiler
    /// aligns fields to only 4. This is reported when checking for such a target.
    ///
    /// Put the field first in its struct, or use `atomic.Int64`, which aligns itself.
    ///
    /// ```go,flagged
    /// -- settings --
    /// GOOS=linux
    /// GOARCH=386
    /// -- stats.go --
    /// import "sync/atomic"
    /// type Stats struct {
    ///     open bool
    ///     hits int64
    /// }
    /// func (s *Stats) Hit() { atomic.AddInt64(&s.hits, 1) }
    /// ```
    /// ```go,mended
    /// -- settings --
    /// GOOS=linux
    /// GOARCH=386
    /// -- stats.go --
    /// import "sync/atomic"
    /// type Stats struct {
    ///     open bool
    ///     hits atomic.Int64
    /// }
    /// func (s *Stats) Hit() { s.hits.Add(1) }
    /// ```
    SA1027, on calls_of(ATOMICS_64, misaligned_atomic)
}

fn misaligned_atomic<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let pointer = call.argument(0).filter(|it| it.ty().and_then(Type::size) == Some(4))?;
    let address = Ssa::of(cx).only_expression(pointer, |it| unary(it, UnaryOp::Address).is_some())?;
    let field = unary(address, UnaryOp::Address)?.unparen();
    let selection = field.selection()?;
    let (&last, embedded) = selection.path.split_last()?;
    let inside = |ty: Type<'p>| ty.pointee().unwrap_or(ty);
    let owner = embedded
        .iter()
        .try_fold(selection.receiver, |ty, &index| Some(inside(ty).fields().nth(index as usize)?.object.ty()))?;
    ensure(inside(owner).offset_of(last as usize)? % 8 != 0)?;
    let (field, function) = (field.object()?.name(), call.function()?.full_name());
    flag(cx, site(call), format!("address of non 64-bit aligned field {field} passed to {function}"))
}
