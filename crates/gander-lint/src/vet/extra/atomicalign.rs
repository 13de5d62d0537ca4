use gander::analysis::Cx;
use gander::{Call, Selection, UnaryOp};

use crate::support::{ATOMICS_64, unary};

rule! {
    /// On a 32-bit platform, a 64-bit atomic operation is given a field that is not aligned to 8 bytes.
    ///
    /// That panics. Put the field first, or use `atomic.Int64`, which aligns itself.
    ///
    /// ```go,flagged
    /// -- settings --
    /// GOOS=linux
    /// GOARCH=386
    /// -- stats.go --
    /// import "sync/atomic"
    /// var stats struct { open bool; hits int64 }
    /// func count() { atomic.AddInt64(&stats.hits, 1) }
    /// ```
    /// ```go,mended
    /// -- settings --
    /// GOOS=linux
    /// GOARCH=386
    /// -- stats.go --
    /// import "sync/atomic"
    /// var stats struct { open bool; hits atomic.Int64 }
    /// func count() { stats.hits.Add(1) }
    /// ```
    atomicalign, on calls_of(ATOMICS_64, misaligned)
}

fn misaligned<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let address = call.args.first()?;
    let field = unary(address, UnaryOp::Address)?;
    let Selection { receiver, path: &[index], .. } = field.selection()? else { return None };
    receiver.offset_of(index as usize).filter(|offset| offset % 8 != 0)?;
    let (field, function) = (field.object()?.name(), call.function()?.name());
    cx.report(address, format!("address of non 64-bit aligned field .{field} passed to atomic.{function}"));
    Some(())
}
