//! errcheck: errors that nobody looks at.

mod exclusions;
#[cfg(test)]
mod tests;

use gander::analysis::Cx;
use gander::{Call, Kind, Node, NodeKind, Nodes, Span, Type, TypeKind};

use crate::support::{has_method, is_blank, is_predeclared, sides};
use std::cmp::Reverse;

use exclusions::{full_name, is_excluded, selected_function};

rule! {
    /// A call returns an error, and nobody looks at it.
    ///
    /// The program then goes on as if the call had worked. Assign the error to `_` to show that this is meant.
    /// Functions that cannot fail, such as the methods of `bytes.Buffer`, and printing with `fmt` are left alone.
    ///
    /// The setting `exclude-functions` lists more such functions, and `disable-default-exclusions` forgets the usual
    /// ones. `check-blank` also reports errors that are assigned to `_`, and `check-type-assertions` reports
    /// assertions that can panic. With `verbose`, messages give the function's full name.
    ///
    /// ```go,flagged
    /// import "os"
    /// func save(data []byte) { os.WriteFile("state", data, 0o600) }
    /// ```
    /// ```go,mended
    /// import "os"
    /// func save(data []byte) error { return os.WriteFile("state", data, 0o600) }
    /// ```
    errcheck,
    on nodes(&[Kind::ExprStmt, Kind::Go, Kind::Defer], dropped_error),
    on nodes(&[Kind::Assign, Kind::Define, Kind::ValueSpec], blank_error),
    on nodes(&[Kind::Assert], unchecked_assertion)
}

fn dropped_error<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (NodeKind::ExprStmt(call) | NodeKind::Go(call) | NodeKind::Defer(call)) = node.kind() else { return None };
    // errcheck passes over `(f())`.
    let call = call.as_call().filter(|inner| inner.node == call)?;
    let has_error = is_recover(call) || results(call.node.ty()?).any(is_error);
    if has_error && !is_excluded(cx, call) {
        report(cx, Span::new(call.node.anchor(), call.node.span().end), Some(call));
    }
    Some(())
}

/// `_ = f()`, `n, _ := g()` or `_, _ = f(), f()`.
fn blank_error<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (targets, values) = assigned(node)?;
    if !targets.iter().any(is_blank) || !cx.flag("errcheck.check-blank").unwrap_or(false) {
        return None;
    }
    for (index, blank) in targets.iter().enumerate().filter(|&(_, target)| is_blank(target)) {
        let (value, result) = values.only().map_or((values.get(index), 0), |only| (Some(only), index));
        if let Some(call) = value.filter(|value| value.tag() == Kind::Call).and_then(Node::as_call)
            && (is_recover(call) || results(call.node.ty()?).nth(result).is_some_and(is_error))
            && !is_excluded(cx, call)
        {
            report(cx, blank.span(), Some(call));
        }
    }
    Some(())
}

fn unchecked_assertion<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    if !cx.flag("errcheck.check-type-assertions").unwrap_or(false) {
        return None;
    }
    match node.parent().and_then(assigned).filter(|(_, values)| values.index_of(node).is_some()) {
        // `v, ok := x.(T)`
        Some((targets, values)) if targets.len() > values.len() => {
            let ok = targets.last().filter(|&ok| is_blank(ok) && cx.flag("errcheck.check-blank").unwrap_or(false))?;
            report(cx, ok.span(), None);
            return Some(());
        }
        // In a list, errcheck points at the variable too.
        Some((targets, values)) if values.len() > 1 => {
            let target = targets.get(values.index_of(node)?)?;
            if target.tag() == Kind::Name {
                report(cx, target.span(), None);
            }
        }
        _ => {}
    }
    report(cx, node.span(), None);
    Some(())
}

/// What an assignment or a declaration of variables sets, and to what.
fn assigned(node: Node) -> Option<(Nodes, Nodes)> {
    match node.kind() {
        NodeKind::ValueSpec { names, values, .. } => Some((names, values)),
        _ => sides(node),
    }
}

fn results(ty: Type<'_>) -> impl Iterator<Item = Type<'_>> {
    let (one, several) = if let TypeKind::Tuple(all) = ty.kind() { (None, all) } else { (Some(ty), Vec::new()) };
    one.into_iter().chain(several)
}

/// errcheck passes over aliases and type parameters.
fn is_error(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Named { .. } | TypeKind::Pointer(_))
        && (ty.is_error() || has_method(ty, "Error", &[], &["string"]))
}

/// What `recover` returns counts as an error.
fn is_recover(call: Call) -> bool {
    is_predeclared(call.callee, "recover")
}

fn report<'p>(cx: &Cx<'p>, span: Span, call: Option<Call<'p>>) {
    // errcheck does not look inside a type assertion.
    if call.is_some_and(|call| is_inside_assertion(cx, call.node)) {
        return;
    }
    let name = call.and_then(|call| {
        let function = selected_function(call)?;
        let spelled = dotted_name(call.callee).filter(|_| !cx.flag("errcheck.verbose").unwrap_or(false));
        Some(format!(" of `{}`", spelled.unwrap_or_else(|| full_name(call, function))))
    });
    cx.report(span, format!("Error return value{} is not checked", name.unwrap_or_default()));
}

fn is_inside_assertion<'p>(cx: &Cx<'p>, node: Node<'p>) -> bool {
    /// The outermost ones of the file, in order.
    struct Assertions(Vec<Span>);
    gander::memo!(Assertions);
    let Assertions(spans) = cx.memo(|| {
        let assertions = cx.file().nodes().filter(|node| matches!(node.tag(), Kind::Assert | Kind::TypeGuard));
        let mut spans: Vec<_> = assertions.map(Node::span).collect();
        spans.sort_unstable_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup_by(|inner, outer| inner.end <= outer.end);
        Assertions(spans)
    });
    let Span { start, end } = node.span();
    spans[..spans.partition_point(|span| span.start <= start)].last().is_some_and(|span| end <= span.end)
}

/// `a.b.Close` as it is written. errcheck shortens `f().b.Close` to `.Close`, and has no name for `f().Close`.
fn dotted_name(mut node: Node) -> Option<String> {
    let mut names = Vec::new();
    while let NodeKind::Selector { base, member } = node.kind() {
        names.push(member.name()?);
        node = base;
    }
    match node.name() {
        Some(first) => names.push(first),
        None => *names.last_mut()? = "",
    }
    names.reverse();
    Some(names.join(".")).filter(|name| !name.is_empty())
}
