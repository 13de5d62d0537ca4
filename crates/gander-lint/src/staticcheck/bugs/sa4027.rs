use gander::Call;
use gander::analysis::Cx;

rule! {
    /// The result of `URL.Query` is changed and dropped.
    ///
    /// `Query` parses `RawQuery` into a new map each time. Encode the changed map back into the URL.
    ///
    /// ```go,flagged
    /// import "net/url"
    /// func first(u *url.URL) { u.Query().Set("page", "1") }
    /// ```
    /// ```go,mended
    /// import "net/url"
    /// func first(u *url.URL) {
    ///     query := u.Query()
    ///     query.Set("page", "1")
    ///     u.RawQuery = query.Encode()
    /// }
    /// ```
    SA4027, on calls_of(&["(net/url.Values).Add", "(net/url.Values).Del", "(net/url.Values).Set"], changed_copy)
}

fn changed_copy<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let query = call.receiver()?.as_call_of("(*net/url.URL).Query")?;
    query.receiver()?.ty().filter(|ty| ty.is("*net/url.URL"))?;
    cx.report(call.node, "(*net/url.URL).Query returns a copy, modifying it doesn't change the URL");
    Some(())
}
