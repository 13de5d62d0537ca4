use gander::Call;
use gander::analysis::Cx;

use crate::support::string_value;
use crate::vet::common::module_version;

rule! {
    /// A module for Go 1.21 or older registers an HTTP pattern with a method or a wildcard.
    ///
    /// Under such a `go` line, `http.ServeMux` takes the pattern for a literal path, and the handler is never reached.
    ///
    /// ```go,flagged
    /// -- go.mod --
    /// module example
    /// go 1.21
    /// -- routes.go --
    /// import "net/http"
    /// func init() { http.Handle("GET /items/{id}", http.NotFoundHandler()) }
    /// ```
    /// ```go,mended
    /// -- go.mod --
    /// module example
    /// go 1.22
    /// -- routes.go --
    /// import "net/http"
    /// func init() { http.Handle("GET /items/{id}", http.NotFoundHandler()) }
    /// ```
    httpmux, on calls_of(REGISTRATIONS, new_pattern)
}

const REGISTRATIONS: &[&str] =
    &["net/http.Handle", "net/http.HandleFunc", "(*net/http.ServeMux).Handle", "(*net/http.ServeMux).HandleFunc"];

fn new_pattern<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    (module_version(cx.package()) < 22).then_some(())?;
    let at = call.args.first()?;
    let pattern = string_value(at)?;
    let mut wildcards = pattern.split("/{").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_new =
        pattern.contains(' ') || wildcards.any(|it| gander::is_identifier(it.strip_suffix("...").unwrap_or(it)));
    let message = "possible enhanced ServeMux pattern used with Go version before 1.22 (update go.mod file?)";
    is_new.then(|| _ = cx.report(at, message))
}
