use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::{ensure, is_imported, is_string_literal, is_used, skip_generated, string_value};

rule! {
    /// Formatting a string literal with nothing to put in it gives the literal.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func f() { fmt.Println("state:", fmt.Sprintf("done")) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func f() { fmt.Println("state:", "done") }
    /// ```
    S1039, on calls_of(&["fmt.Sprint", "fmt.Sprintf"], formats_a_literal)
}

fn formats_a_literal<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let literal = call.args.only().filter(|&it| is_string_literal(it))?.unparen();
    let name = call.function()?.name();
    let has_verbs = |text: &str| name == "Sprintf" && text.contains('%');
    ensure(!has_verbs(&literal.text()) && is_imported(call))?;
    skip_generated(cx, call.node)?;
    let finding = cx.report(call.node, format!("unnecessary use of fmt.{name}"));
    if is_used(call.node) && !has_verbs(&string_value(literal)?) {
        finding.safe_fix("Use the literal", [Edit::replace(call.node, literal.text())]);
    }
    Some(())
}
