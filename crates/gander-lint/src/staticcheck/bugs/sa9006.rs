use gander::analysis::Cx;
use gander::{Basic, BinaryOp, Kind, Node, NodeKind};

use crate::support::int_value;

rule! {
    /// An integer of fixed size is shifted by its whole width.
    ///
    /// No bit survives. Convert to the wider type before shifting. `int`, `uint` and `uintptr` are left alone,
    /// since portable code shifts them by 32 to learn their size.
    ///
    /// ```go,flagged
    /// func join(high, low uint8) uint16 { return uint16(high<<8) | uint16(low) }
    /// ```
    /// ```go,mended
    /// func join(high, low uint8) uint16 { return uint16(high)<<8 | uint16(low) }
    /// ```
    SA9006, on nodes(&[Kind::Binary, Kind::Compound], clearing_shift)
}

fn clearing_shift<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (NodeKind::Binary { op, left, right } | NodeKind::Compound { op, left, right }) = node.kind() else {
        return None;
    };
    let count = matches!(op, BinaryOp::Shl | BinaryOp::Shr).then(|| int_value(right))??;
    let bits = match left.ty()?.basic()? {
        Basic::Int8 | Basic::Uint8 => 8,
        Basic::Int16 | Basic::Uint16 => 16,
        Basic::Int32 | Basic::Uint32 => 32,
        Basic::Int64 | Basic::Uint64 => 64,
        _ => return None,
    };
    if count >= bits {
        cx.report(node, format!("shifting {bits}-bit value by {count} bits will always clear it"));
    }
    Some(())
}
