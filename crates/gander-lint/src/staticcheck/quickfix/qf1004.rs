use gander::analysis::Cx;
use gander::{Call, Edit, Kind, Span, UnaryOp};

use crate::support::{ensure, is_imported, sibling, stdlib_version, unary};

rule! {
    /// `Replace`, `SplitN` and `SplitAfterN` with a count of -1 have shorter names.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func f(s string) string { return strings.Replace(s, " ", "_", -1) }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func f(s string) string { return strings.ReplaceAll(s, " ", "_") }
    /// ```
    QF1004, on calls_of(COUNTED, unlimited_count)
}

const COUNTED: &[&str] =
    &["strings.Replace", "strings.SplitN", "strings.SplitAfterN", "bytes.Replace", "bytes.SplitN", "bytes.SplitAfterN"];

fn unlimited_count<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let count = call.args.last().filter(|count| count.tag() == Kind::Unary)?;
    ensure(unary(count, UnaryOp::Minus)?.text() == "1" && is_imported(call))?;
    let function = call.function()?;
    let name = function.name().strip_suffix('N').unwrap_or("ReplaceAll");
    let finding = cx.report(call.callee, format!("could use {}.{name} instead", function.package()?.name()));
    if name != "ReplaceAll" || stdlib_version(cx) >= 12 {
        let spare = Span::new(count.previous_sibling()?.span().end, count.span().end);
        finding.safe_fix(format!("Use {name}"), [Edit::replace(call.callee, sibling(call, name)), Edit::remove(spare)]);
    }
    Some(())
}
