use gander::analysis::Cx;
use gander::{BinaryOp, Call, Edit, Node};

use crate::support::{
    argument_text, binary, ensure, int_literal, is_plain_bool, parent_unparen, render_list, sibling, skip_generated,
};

rule! {
    /// `bytes.Equal` says what `bytes.Compare(a, b) == 0` means, and is faster.
    ///
    /// ```go,flagged
    /// import "bytes"
    /// func f(a, b []byte) bool { return bytes.Compare(a, b) == 0 }
    /// ```
    /// ```go,mended
    /// import "bytes"
    /// func f(a, b []byte) bool { return bytes.Equal(a, b) }
    /// ```
    S1004, on calls_of(&["bytes.Compare"], compare_as_equality)
}

fn compare_as_equality<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let comparison = parent_unparen(call.node)?;
    let (_, op @ (BinaryOp::Eq | BinaryOp::Ne), zero) = binary(comparison)? else { return None };
    ensure(int_literal(zero)? == 0 && !is_in_package_bytes(comparison))?;
    skip_generated(cx, call.node)?;
    let sign = if op == BinaryOp::Ne { "!" } else { "" };
    let finding = cx.report(comparison, format!("should use {sign}bytes.Equal({}) instead", render_list(call.args)));
    if is_plain_bool(comparison) {
        let replacement = format!("{sign}{}({})", sibling(call, "Equal"), argument_text(call));
        finding.safe_fix("Use bytes.Equal", [Edit::replace(comparison, replacement)]);
    }
    Some(())
}

/// The package and its tests have reason to call every one of its functions.
pub(super) fn is_in_package_bytes(node: Node<'_>) -> bool {
    matches!(node.file().package().path(), "bytes" | "bytes_test")
}
