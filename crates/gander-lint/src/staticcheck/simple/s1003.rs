use gander::analysis::Cx;
use gander::{BinaryOp, Call, Edit, NodeKind};

use crate::support::{
    argument_text, ensure, int_value, is_plain_bool, render_source, selector, sibling, skip_generated,
};

rule! {
    /// To learn only whether something occurs, call `Contains`, `ContainsAny` or `ContainsRune` rather than test an index.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func f(s string) bool { return strings.Index(s, "=") != -1 }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func f(s string) bool { return strings.Contains(s, "=") }
    /// ```
    S1003, on calls_of(SEARCHES, index_as_test)
}

const SEARCHES: &[&str] =
    &["strings.Index", "strings.IndexAny", "strings.IndexRune", "bytes.Index", "bytes.IndexAny", "bytes.IndexRune"];

fn index_as_test<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let comparison = call.node.parent()?;
    let NodeKind::Binary { op, left, right } = comparison.kind() else { return None };
    let sign = match (op, int_value(right)?) {
        (BinaryOp::Gt | BinaryOp::Ne, -1) | (BinaryOp::Ge, 0) => "",
        (BinaryOp::Eq, -1) | (BinaryOp::Lt, 0) => "!",
        _ => return None,
    };
    let (package, function) = selector(call.callee)?;
    ensure(left == call.node && matches!(package.name()?, "strings" | "bytes"))?;
    skip_generated(cx, call.node)?;
    let contains = sibling(call, &function.name()?.replace("Index", "Contains"));
    let replacement = format!("{sign}{contains}({})", argument_text(call));
    let finding = cx.report(comparison, format!("should use {} instead", render_source(&replacement)));
    if is_plain_bool(comparison) {
        finding.safe_fix(format!("Use {contains}"), [Edit::replace(comparison, replacement)]);
    }
    Some(())
}
