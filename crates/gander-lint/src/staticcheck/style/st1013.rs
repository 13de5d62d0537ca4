use gander::analysis::Cx;
use gander::{Call, Edit, Object, Value};

use crate::support::{ensure, int_literal, is_imported, sibling, skip_generated};

rule! {
    /// Package `net/http` has names for the status codes.
    ///
    /// Those in the setting `http-status-code-whitelist` may stay numbers: by default 200, 400, 404 and 500.
    ///
    /// ```go,flagged
    /// import "net/http"
    /// func f(w http.ResponseWriter) { http.Error(w, "no entry", 403) }
    /// ```
    /// ```go,mended
    /// import "net/http"
    /// func f(w http.ResponseWriter) { http.Error(w, "no entry", http.StatusForbidden) }
    /// ```
    ST1013, on calls_of(TAKING_A_STATUS, numeric_status)
}

/// Each takes the code last.
const TAKING_A_STATUS: &[&str] =
    &["net/http.Error", "net/http.Redirect", "net/http.RedirectHandler", "net/http.StatusText"];

const WELL_KNOWN: &[&str] = &["200", "400", "404", "500"];

/// Older releases of Go have no names for these.
const RECENT: &[i64] = &[103, 421, 425];

fn numeric_status<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let literal = call.args.last()?;
    let code = int_literal(literal).filter(|code| !RECENT.contains(code))?;
    ensure(
        is_imported(call)
            && !super::is_listed(cx, "staticcheck.http-status-code-whitelist", WELL_KNOWN, &code.to_string()),
    )?;
    let names_it =
        |it: &Object<'p>| it.name().starts_with("Status") && it.value().and_then(Value::as_i64) == Some(code);
    let name = call.function()?.package()?.exports().find(names_it)?.name();
    skip_generated(cx, call.node)?;
    cx.report(literal, format!("should use constant http.{name} instead of numeric literal {code}"))
        .safe_fix(format!("Use http.{name}"), [Edit::replace(literal, sibling(call, name))]);
    Some(())
}
