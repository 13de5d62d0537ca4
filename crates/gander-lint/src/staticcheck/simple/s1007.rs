use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::{ensure, is_imported, is_string_literal, safe_if, skip_generated};

rule! {
    /// A regular expression is easier to read in a raw string, where backslashes are not doubled.
    ///
    /// ```go,flagged
    /// import "regexp"
    /// var number = regexp.MustCompile("\\d+")
    /// ```
    /// ```go,mended
    /// import "regexp"
    /// var number = regexp.MustCompile(`\d+`)
    /// ```
    S1007, on calls_of(&["regexp.Compile", "regexp.MustCompile"], doubled_backslashes)
}

fn doubled_backslashes<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let literal = call.args.only().filter(|&it| is_string_literal(it))?.unparen();
    let text = literal.text();
    let has_other_escapes = text.replace(r"\\", "").contains('\\');
    ensure(text.contains(r"\\") && !text.contains('`') && !has_other_escapes && is_imported(call))?;
    skip_generated(cx, call.node)?;
    let function = call.function()?.full_name();
    let raw = format!("`{}`", text[1..text.len() - 1].replace(r"\\", r"\"));
    cx.report(literal, format!("should use raw string (`...`) with {function} to avoid having to escape twice")).fix(
        safe_if(!raw.contains('\r')),
        "Use a raw string",
        [Edit::replace(literal, raw)],
    );
    Some(())
}
