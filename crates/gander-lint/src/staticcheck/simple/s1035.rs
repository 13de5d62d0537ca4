use gander::analysis::Cx;
use gander::{Call, Edit};

use crate::support::{ensure, is_imported, skip_generated};

rule! {
    /// The methods of `http.Header` put a key in canonical form themselves.
    ///
    /// ```go,flagged
    /// import "net/http"
    /// func f(h http.Header) string { return h.Get(http.CanonicalHeaderKey("etag")) }
    /// ```
    /// ```go,mended
    /// import "net/http"
    /// func f(h http.Header) string { return h.Get("etag") }
    /// ```
    S1035, on calls_of(METHODS, canonical_key)
}

const METHODS: &[&str] =
    &["(net/http.Header).Add", "(net/http.Header).Del", "(net/http.Header).Get", "(net/http.Header).Set"];

fn canonical_key<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let canonical = call.argument(0)?.as_call_of("net/http.CanonicalHeaderKey")?;
    ensure(is_imported(call))?;
    skip_generated(cx, call.node)?;
    let (method, key) = (call.function()?.full_name(), canonical.argument(0)?);
    let message = format!("calling net/http.CanonicalHeaderKey on the 'key' argument of {method} is redundant");
    cx.report(canonical.node, message).safe_fix("Pass the key as it is", [Edit::replace(canonical.node, key.text())]);
    Some(())
}
