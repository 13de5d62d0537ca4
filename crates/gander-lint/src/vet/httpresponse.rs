use gander::analysis::Cx;
use gander::{Call, Kind, Node, NodeKind, Type};

use crate::support::selector;
use crate::vet::common::{declaring_name, imports};

rule! {
    /// The use of an HTTP response is deferred before its error has been checked.
    ///
    /// After a failed request the response is nil, and `resp.Body` panics.
    ///
    /// ```go,flagged
    /// import "net/http"
    /// func ping(url string) error {
    ///     resp, err := http.Head(url)
    ///     defer resp.Body.Close()
    ///     return err
    /// }
    /// ```
    /// ```go,mended
    /// import "net/http"
    /// func ping(url string) error {
    ///     resp, err := http.Head(url)
    ///     if err != nil {
    ///         return err
    ///     }
    ///     return resp.Body.Close()
    /// }
    /// ```
    httpresponse, on nodes(&[Kind::Defer], deferred_before_check)
}

fn deferred_before_check<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::Defer(deferred) = statement.kind() else { return None };
    let (NodeKind::Define { left, right } | NodeKind::Assign { left, right }) = statement.previous_sibling()?.kind()
    else {
        return None;
    };
    if statement.parent()?.tag() != Kind::Block || !is_request(right.only()?.unparen().as_call()?) {
        return None;
    }
    let (response, used) = (leftmost_name(left.first()?)?, leftmost_name(deferred.as_call()?.callee)?);
    let declaration = |name: Node<'p>| name.definition().map(|_| name).or_else(|| declaring_name(name));
    if declaration(response) != declaration(used) || !imports(cx, "net/http") {
        return None;
    }
    cx.report(used, format!("using {} before checking for errors", response.text()));
    Some(())
}

/// Whether it is `http.F(...)` or `client.F(...)`, and returns a response and an error.
fn is_request(call: Call) -> bool {
    let Some((base, _)) = selector(call.callee) else { return false };
    let is_http = match base.ty() {
        Some(ty) => ty.pointee().unwrap_or(ty).is("net/http.Client"),
        None => base.name() == Some("http"),
    };
    is_http
        && call.callee.ty().and_then(Type::signature).is_some_and(|it| {
            let is_response = |ty: Type| ty.pointee().is_some_and(|base| base.is("net/http.Response"));
            matches!(it.results[..], [first, second] if is_response(first.ty()) && second.ty().is_error())
        })
}

/// The `a` of `a.b.c`.
fn leftmost_name(mut node: Node<'_>) -> Option<Node<'_>> {
    while let Some((base, _)) = selector(node) {
        node = base;
    }
    node.name().map(|_| node)
}
