use gander::analysis::Cx;
use gander::{Edit, Kind, Node};

use crate::support::{has_method, int_literal, names_any, selector};

rule! {
    /// The arguments of `Seek` are swapped.
    ///
    /// The offset comes first, and then `io.SeekStart`, `io.SeekCurrent` or `io.SeekEnd`.
    ///
    /// ```go,flagged
    /// import "io"
    /// func size(s io.Seeker) (int64, error) { return s.Seek(io.SeekEnd, 0) }
    /// ```
    /// ```go,mended
    /// import "io"
    /// func size(s io.Seeker) (int64, error) { return s.Seek(0, io.SeekEnd) }
    /// ```
    SA1013, on nodes(&[Kind::Call], swapped_seek)
}

fn swapped_seek<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let [_, whence, offset] = node.children().array()?;
    let call = (whence.tag() == Kind::Selector).then(|| node.as_call())??;
    let (seeker, _) = selector(call.callee).filter(|(_, method)| method.name() == Some("Seek"))?;
    selector(whence).filter(|(_, name)| names_any(*name, &["io.SeekStart", "io.SeekCurrent", "io.SeekEnd"]))?;
    let seeker = seeker.ty()?;
    if ![seeker, seeker.pointer()].into_iter().any(|ty| has_method(ty, "Seek", &["int64", "int"], &["int64", "error"]))
    {
        return None;
    }
    // The offset stood where an `int` is wanted.
    let mended = if int_literal(offset).is_some() { offset.text().into() } else { format!("int64({})", offset.text()) };
    cx.report(node, "the first argument of io.Seeker is the offset, but an io.Seek* constant is being used instead")
        .unsafe_fix("Swap arguments", [Edit::replace(whence, mended), Edit::replace(offset, whence.text())]);
    Some(())
}
