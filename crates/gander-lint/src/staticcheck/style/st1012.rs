use gander::analysis::Cx;
use gander::{Call, NodeKind};

use crate::support::ensure;

rule! {
    /// The name of a package's error variable starts with `err`, or with `Err` if it is exported.
    ///
    /// ```go,flagged
    /// import "errors"
    /// var NotFound = errors.New("not found")
    /// ```
    /// ```go,mended
    /// import "errors"
    /// var ErrNotFound = errors.New("not found")
    /// ```
    ST1012, on calls_of(&["errors.New", "fmt.Errorf"], error_variable)
}

fn error_variable<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let spec = call.node.parent()?;
    let NodeKind::ValueSpec { names, values, .. } = spec.kind() else { return None };
    ensure(spec.parent()?.parent().is_none())?;
    let node = names.get(values.index_of(call.node)?)?;
    let name = node.name()?;
    let prefix = if name.starts_with(char::is_uppercase) { "Err" } else { "err" };
    // The copy of package http2 in net/http has that prefix on all its names.
    let is_bundled = name.starts_with("http2err") && node.file().package().path() == "net/http";
    ensure(!name.starts_with(prefix) && !is_bundled)?;
    cx.report(node, format!("error var {name} should have name of the form {prefix}Foo"));
    Some(())
}
