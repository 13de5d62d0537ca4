use gander::analysis::Cx;
use gander::{Basic, Call, Edit, Type, TypeKind};

use crate::support::{
    PRIMARY, ensure, is_basic, is_byte_slice, is_imported, is_stringer, is_unshadowed, is_used, method, operand,
    precedence, replace_expression, safe_if, skip_generated, string_value,
};

rule! {
    /// `fmt.Sprintf("%s", x)` is a slow way to write `x`, `string(x)` or `x.String()`.
    ///
    /// The fix is unsafe where `fmt` does more: it prefers an `Error` method, and survives a nil receiver.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func f(data []byte) { fmt.Println("got", fmt.Sprintf("%s", data)) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func f(data []byte) { fmt.Println("got", string(data)) }
    /// ```
    S1025, on calls_of(&["fmt.Sprintf"], formats_one_string)
}

fn formats_one_string<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let [format, value] = call.args.array()?;
    ensure(string_value(format)? == "%s" && is_imported(call))?;
    let (value, ty) = (value.unparen(), value.ty()?);
    ensure(!matches!(ty.unalias().kind(), TypeKind::Param { .. }) && !ty.is("reflect.Value") && !is_formatter(ty))?;
    if is_stringer(ty) {
        let edit = Edit::replace(call.node, format!("{}.String()", operand(value, PRIMARY)));
        cx.report(call.node, "should use String() instead of fmt.Sprintf").unsafe_fix("Call String", [edit]);
        return Some(());
    }

    skip_generated(cx, call.node)?;
    if is_basic(ty, Basic::String) {
        let finding = cx.report(call.node, "the argument is already a string, there's no need to use fmt.Sprintf");
        if is_used(call.node) {
            finding.safe_fix("Use the string", [replace_expression(call.node, &value.text(), precedence(value))]);
        }
        return Some(());
    }
    let kind = match ty.basic() {
        Some(Basic::String) => "a string",
        _ if is_byte_slice(value) => "a slice of bytes",
        _ => return None,
    };
    let message =
        format!("the argument's underlying type is {kind}, should use a simple conversion instead of fmt.Sprintf");
    let finding = cx.report(call.node, message);
    if is_used(call.node) && is_unshadowed("string", call.node) {
        let edit = Edit::replace(call.node, format!("string({})", value.text()));
        finding.fix(safe_if(method(ty, "Error").is_none()), "Convert to string", [edit]);
    }
    Some(())
}

/// Whether it seems to implement `fmt.Formatter`, and so decides for itself what `%s` prints.
fn is_formatter(ty: Type<'_>) -> bool {
    let signature = method(ty, "Format").and_then(|method| method.ty().signature());
    signature.is_some_and(|signature| signature.params.len() == 2 && signature.results.is_empty())
}
