use gander::analysis::Cx;
use gander::{Call, Kind, Node, NodeKind};

use crate::ssa::{Ssa, constant, flag, needs_address};
use crate::support::ensure;

rule! {
    /// An encoder is given the same memory to read and to write. Its output is longer than its input, so it overwrites bytes
    /// before it has read them.
    ///
    /// ```go,flagged
    /// import "encoding/hex"
    /// func encode(buffer []byte, n int) { hex.Encode(buffer[:2*n], buffer[:n]) }
    /// ```
    /// ```go,mended
    /// import "encoding/hex"
    /// func encode(buffer []byte, n int) []byte { return hex.AppendEncode(nil, buffer[:n]) }
    /// ```
    SA1031, on calls_of(FUNCTIONS, encodes_in_place)
}

const FUNCTIONS: &[&str] = &[
    "encoding/ascii85.Encode",
    "encoding/hex.Encode",
    "(*encoding/base32.Encoding).Encode",
    "(*encoding/base64.Encoding).Encode",
];

fn encodes_in_place<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (ssa, [destination, source]) = (Ssa::of(cx), call.args.array()?);
    let is_same = |a: Node<'p>, b: Node<'p>| {
        a.unparen().object().is_some_and(|it| needs_address(a) && a.tag() == Kind::Name && b.object() == Some(it))
            || (ssa.locals.named(a).is_some() && ssa.value(a) == ssa.value(b) && !ssa.is_nil(ssa.value(a)))
    };
    let slicing = |node| {
        let NodeKind::Slice { base, low, .. } = ssa.only_expression(node, |it| it.tag() == Kind::Slice)?.kind() else {
            return None;
        };
        Some((base, low))
    };
    let starts_alike = || {
        let ((a, a_low), (b, b_low)) = (slicing(destination)?, slicing(source)?);
        let number = |node| constant(cx, node)?.as_i64();
        let same_low = match (a_low, b_low) {
            (Some(a), Some(b)) => is_same(a, b) || number(a).is_some_and(|it| number(b) == Some(it)),
            _ => a_low == b_low,
        };
        Some(is_same(a, b) && same_low)
    };
    ensure(is_same(destination, source) || starts_alike()?)?;
    flag(cx, destination, "overlapping dst and src")
}
