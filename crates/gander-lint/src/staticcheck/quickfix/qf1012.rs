use gander::analysis::Cx;
use gander::{Call, Category, Edit, Kind, Node, NodeKind, Type, TypeKind};

use crate::support::{argument_text, ensure, has_method, is_imported, parent_unparen, safe_if, selector, sibling};

rule! {
    /// `fmt.Fprintf` and its kin write straight to a writer, with no string in between.
    ///
    /// The fix calls `Write` in place of `WriteString`, and so is safe only where the two are known to agree.
    ///
    /// ```go,flagged
    /// import (
    ///     "fmt"
    ///     "strings"
    /// )
    /// func f(out *strings.Builder, n int) { out.WriteString(fmt.Sprintf("%d files", n)) }
    /// ```
    /// ```go,mended
    /// import (
    ///     "fmt"
    ///     "strings"
    /// )
    /// func f(out *strings.Builder, n int) { fmt.Fprintf(out, "%d files", n) }
    /// ```
    QF1012, on calls_of(&["fmt.Sprint", "fmt.Sprintf", "fmt.Sprintln"], writes_sprintf)
}

fn writes_sprintf<'p>(cx: &Cx<'p>, sprint: Call<'p>) -> Option<()> {
    let outer = call_on(sprint)?;
    let (write, expected) = match outer.callee.unparen().kind() {
        NodeKind::SliceType(elem) if elem.name() == Some("byte") => (call_on(outer)?, "Write"),
        _ => (outer, "WriteString"),
    };
    let (receiver, called) = selector(write.callee)?;
    ensure(called.name()? == expected && is_imported(sprint))?;
    let (receiver, ty) = (receiver.unparen(), receiver.ty()?);
    let takes_address = matches!(ty.unalias().kind(), TypeKind::Named { .. }) && !ty.is_interface();
    let writer = if takes_address { ty.pointer() } else { ty };
    ensure(is_writer(writer) && (expected == "Write" || has_method(writer, expected, &["string"], &["int", "error"])))?;

    let name = sprint.function()?.name();
    let new = name.replacen('S', "F", 1);
    let old = if expected == "Write" {
        format!("Write([]byte(fmt.{name}(...)))")
    } else {
        format!("WriteString(fmt.{name}(...))")
    };
    let finding = cx.report(write.node, format!("Use fmt.{new}(...) instead of {old}"));

    let sign = if is_writer(ty) { "" } else { "&" };
    let is_tuple = sprint.args.first().and_then(Node::ty).is_some_and(|ty| matches!(ty.kind(), TypeKind::Tuple(_)));
    // A deferred call would format later, and the results of `f()` cannot follow another argument.
    let is_deferred = matches!(write.node.parent()?.tag(), Kind::Defer | Kind::Go);
    if !is_tuple && !is_deferred && (sign.is_empty() || receiver.expression()?.category == Category::Variable) {
        let arguments = argument_text(sprint);
        let comma = if arguments.is_empty() {
            ""
        } else if arguments.starts_with(['\r', '\n']) {
            ","
        } else {
            ", "
        };
        let call = format!("{}({sign}{}{comma}{arguments})", sibling(sprint, &new), receiver.text());
        let is_known = |name: &&str| writer.pointee().is_some_and(|pointee| pointee.is(name));
        let is_safe = expected == "Write" || PLAIN_WRITERS.iter().any(is_known);
        finding.fix(safe_if(is_safe), format!("Use fmt.{new}"), [Edit::replace(write.node, call)]);
    }
    Some(())
}

const PLAIN_WRITERS: &[&str] = &["strings.Builder", "bytes.Buffer", "bufio.Writer", "os.File"];

/// The call whose only argument is this call.
fn call_on(inner: Call<'_>) -> Option<Call<'_>> {
    parent_unparen(inner.node)?.as_call().filter(|outer| outer.args.only().map(Node::unparen) == Some(inner.node))
}

fn is_writer(ty: Type<'_>) -> bool {
    has_method(ty, "Write", &["[]byte"], &["int", "error"])
}
