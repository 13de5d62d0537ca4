use gander::analysis::Cx;
use gander::{Call, Edit, Kind};

use crate::support::is_tuple;

rule! {
    /// Text that is not constant is used as a format, with nothing to format.
    ///
    /// A `%` in the text is read as a verb, and comes out as `%!d(MISSING)` or the like.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func show(message string) { fmt.Printf(message) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func show(message string) { fmt.Print(message) }
    /// ```
    SA1006, on calls_of(FORMATTERS, dynamic_format)
}

#[rustfmt::skip]
const FORMATTERS: &[&str] = &[
    "fmt.Errorf", "fmt.Fprintf", "fmt.Printf", "fmt.Sprintf",
    "log.Fatalf", "log.Panicf", "log.Printf", "(*log.Logger).Printf",
    "(*testing.common).Errorf", "(*testing.common).Fatalf", "(*testing.common).Logf", "(*testing.common).Skipf",
    "(testing.TB).Errorf", "(testing.TB).Fatalf", "(testing.TB).Logf", "(testing.TB).Skipf",
];

const MESSAGE: &str =
    "printf-style function with dynamic format string and no further arguments should use print-style function instead";

fn dynamic_format<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let format = call.args.skip(call.is("fmt.Fprintf").into()).only()?.unparen();
    // `fmt.Printf(f())` may get its operands from the further results of `f`.
    if !matches!(format.tag(), Kind::Name | Kind::Call) || is_tuple(format.ty()?) {
        return None;
    }
    let callee = call.callee.unparen();
    let plain =
        if call.is("fmt.Errorf") { cx.qualified("errors", "New") } else { callee.text().strip_suffix('f')?.to_owned() };
    // The output changes if the text has `%%`.
    cx.report(call.node, MESSAGE)
        .unsafe_fix(format!("Use {plain} instead of {}", call.function()?.full_name()), [Edit::replace(callee, plain)]);
    Some(())
}
