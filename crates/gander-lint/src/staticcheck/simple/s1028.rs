use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::{argument_text, ensure, is_imported, safe_if, sibling, skip_generated, string_value};

rule! {
    /// `fmt.Errorf` formats a message and makes an error of it in one call.
    ///
    /// ```go,flagged
    /// import (
    ///     "errors"
    ///     "fmt"
    /// )
    /// func f(n int) error { return errors.Join(errors.New(fmt.Sprintf("bad size %d", n))) }
    /// ```
    /// ```go,mended
    /// import (
    ///     "errors"
    ///     "fmt"
    /// )
    /// func f(n int) error { return errors.Join(fmt.Errorf("bad size %d", n)) }
    /// ```
    S1028, on calls_of(&["errors.New"], error_of_sprintf)
}

fn error_of_sprintf<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let sprintf = call.args.only()?.as_call_of("fmt.Sprintf")?;
    ensure(is_imported(call) && is_imported(sprintf))?;
    skip_generated(cx, call.node)?;
    // Only `Errorf` knows the verb that wraps an error.
    let is_safe = string_value(sprintf.argument(0)?).is_some_and(|it| !it.contains("%w") && !it.contains("]w"));
    let errorf = format!("{}({})", sibling(sprintf, "Errorf"), argument_text(sprintf));
    cx.report(call.node, "should use fmt.Errorf(...) instead of errors.New(fmt.Sprintf(...))").fix(
        safe_if(is_safe),
        "Use fmt.Errorf",
        [Edit::replace(call.node, errorf)],
    );
    Some(())
}
