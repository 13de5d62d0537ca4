use gander::Call;
use gander::analysis::Cx;

use crate::parsers::url;
use crate::ssa::{flag, string_argument};
use crate::support::quote;

rule! {
    /// A constant URL does not parse.
    ///
    /// ```go,flagged
    /// import "net/url"
    /// var server, _ = url.Parse("127.0.0.1:8080")
    /// ```
    /// ```go,mended
    /// import "net/url"
    /// var server, _ = url.Parse("http://127.0.0.1:8080")
    /// ```
    SA1007, on calls_of(&["net/url.Parse"], invalid_url)
}

fn invalid_url<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, text) = string_argument(cx, call, 0)?;
    let text = String::from_utf8_lossy(&text);
    let error = url::check(&text).err()?;
    flag(cx, argument, format!("{} is not a valid URL: {error}", quote(&text)))
}
