use gander::analysis::Cx;
use gander::{Basic, Call, Edit, Kind, TypeKind};

use crate::support::{ensure, render, safe_if, selector, skip_generated};

rule! {
    /// A `bytes.Buffer` gives its contents as a string or as bytes, with no conversion.
    ///
    /// `Bytes` makes no copy, so that fix is unsafe.
    ///
    /// ```go,flagged
    /// import "bytes"
    /// func f(buffer bytes.Buffer) string { return string(buffer.Bytes()) }
    /// ```
    /// ```go,mended
    /// import "bytes"
    /// func f(buffer bytes.Buffer) string { return buffer.String() }
    /// ```
    S1030, on calls_of(&["(*bytes.Buffer).Bytes", "(*bytes.Buffer).String"], converted_buffer)
}

fn converted_buffer<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let conversion = call.node.parent()?.as_call().filter(|outer| outer.args.only() == Some(call.node))?;
    let ((buffer, called), target) = (selector(call.callee)?, conversion.callee.ty()?.unalias());
    let other = match (called.name()?, target.kind()) {
        // The compiler looks up `m[string(bytes)]` without a copy.
        ("Bytes", TypeKind::Basic(Basic::String)) if conversion.node.parent()?.tag() != Kind::Index => "String",
        ("String", TypeKind::Slice(elem)) if elem.unalias().to_string() == "byte" => "Bytes",
        _ => return None,
    };
    ensure(call.args.is_empty() && !super::s1004::is_in_package_bytes(buffer))?;
    skip_generated(cx, call.node)?;
    // A nil pointer has a `String`, and a type that embeds a buffer may have its own.
    let is_safe = other == "String" && buffer.ty()?.is("bytes.Buffer");
    let message = format!("should use {}.{other}() instead of {}", render(buffer), render(conversion.node));
    let edit = Edit::replace(conversion.node, format!("{}.{other}()", buffer.text()));
    cx.report(conversion.node, message).fix(safe_if(is_safe), format!("Call {other}"), [edit]);
    Some(())
}
