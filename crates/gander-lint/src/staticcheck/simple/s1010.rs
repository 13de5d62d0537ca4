use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind};

use crate::support::{ensure, length_of, named_object, skip_generated};

rule! {
    /// A slice expression ends at the length unless it says otherwise.
    ///
    /// ```go,flagged
    /// func f(s string) string { return s[1:len(s)] }
    /// ```
    /// ```go,mended
    /// func f(s string) string { return s[1:] }
    /// ```
    S1010, on nodes(&[Kind::Slice], slice_to_len)
}

fn slice_to_len<'p>(cx: &Cx<'p>, slice: Node<'p>) -> Option<()> {
    let NodeKind::Slice { base, high: Some(high), max: None, .. } = slice.kind() else { return None };
    ensure(named_object(length_of(high)?)? == named_object(base)?)?;
    skip_generated(cx, slice)?;
    cx.report(high, "should omit second index in slice, s[a:len(s)] is identical to s[a:]")
        .safe_fix("Remove the second index", [Edit::remove(high)]);
    Some(())
}
