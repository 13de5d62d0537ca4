use gander::analysis::Cx;
use gander::flow::{End, Graph};
use gander::{Call, Kind, Node, NodeKind, Object, Span};
use rustc_hash::FxHashSet;

use crate::never_returns::{never_returns, never_returns_by_code};
use crate::support::{enclosing_function, selector};
use crate::vet::common::{calls_in, has_newer_analyzers, line_of};

rule! {
    /// The function that cancels a context is dropped, or some path returns without using it.
    ///
    /// Until it is called, the context and its timer stay alive for as long as the parent does. Any mention of the
    /// function counts as a use, and `main` is exempt, since the program ends with it.
    ///
    /// ```go,flagged
    /// import ("context"; "time")
    /// func wait(parent context.Context) {
    ///     ctx, _ := context.WithTimeout(parent, time.Second)
    ///     <-ctx.Done()
    /// }
    /// ```
    /// ```go,mended
    /// import ("context"; "time")
    /// func wait(parent context.Context) {
    ///     ctx, cancel := context.WithTimeout(parent, time.Second)
    ///     defer cancel()
    ///     <-ctx.Done()
    /// }
    /// ```
    lostcancel, on calls_of(CANCELLABLE, lost_cancel)
}

const CANCELLABLE: &[&str] = &[
    "context.WithCancel",
    "context.WithCancelCause",
    "context.WithDeadline",
    "context.WithDeadlineCause",
    "context.WithTimeout",
    "context.WithTimeoutCause",
];

fn lost_cancel<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (_, maker) = selector(call.callee)?;
    let statement = call.node.parent()?;
    let name = cancel_name(statement)?;
    let function = enclosing_function(statement)?;
    if name.name()? == "_" {
        let advice = "should be called, not discarded, to avoid a context leak";
        cx.report(name, format!("the cancel function returned by context.{} {advice}", maker.text()));
        return Some(());
    }
    // Others may use a variable that is declared outside the function.
    let is_local = |it: &Object| !it.is_package_level() && it.offset().is_some_and(|at| at > function.span().start);
    let cancel = name.object().filter(is_local)?;
    let is_used_at_once = statement.next_sibling().is_some_and(|it| it.tag() == Kind::Defer && uses(it, cancel));
    if is_used_at_once || is_main(function) || is_assigned_again(function, statement, cancel) {
        return None;
    }

    let exit = exit_without_use(cx, function, statement, cancel)?;
    let (name, line) = (cancel.name(), line_of(statement));
    cx.report(statement, format!("the {name} function is not used on all paths (possible context leak)"));
    cx.report(
        exit,
        format!("this return statement may be reached without using the {name} var defined on line {line}"),
    );
    Some(())
}

/// The `cancel` of `ctx, cancel := ...`.
fn cancel_name(statement: Node<'_>) -> Option<Node<'_>> {
    match statement.kind() {
        NodeKind::Define { left, .. } | NodeKind::Assign { left, .. } | NodeKind::ValueSpec { names: left, .. } => {
            left.get(1)
        }
        _ => None,
    }
}

fn is_main(function: Node) -> bool {
    matches!(function.kind(), NodeKind::FuncDecl { name, receiver: None, .. } if name.name() == Some("main"))
        && function.file().package().name() == "main"
}

/// Vet follows only the last of a variable's contexts.
fn is_assigned_again<'p>(function: Node<'p>, statement: Node<'p>, cancel: Object<'p>) -> bool {
    let later = calls_in(function).filter(|call| call.node.span().start >= statement.span().end);
    later.filter(|call| CANCELLABLE.iter().any(|name| call.is(name))).any(|call| {
        call.node.parent().and_then(cancel_name).and_then(Node::referent) == Some(cancel)
            && enclosing_function(call.node) == Some(function)
    })
}

fn uses<'p>(node: Node<'p>, variable: Object<'p>) -> bool {
    node.walk().any(|node| node.referent() == Some(variable))
}

/// The first `return`, or the closing brace, that a search in depth comes to from the statement.
fn exit_without_use<'p>(cx: &Cx<'p>, function: Node<'p>, statement: Node<'p>, cancel: Object<'p>) -> Option<Span> {
    let (NodeKind::FuncDecl { ty, body: Some(body), .. } | NodeKind::FuncLit { ty, body }) = function.kind() else {
        return None;
    };
    let NodeKind::FuncType { results, .. } = ty.kind() else { return None };
    let is_result = results.iter().flat_map(Node::children).any(|name| name.definition() == Some(cancel));
    let is_bare_return = |node: Node| matches!(node.kind(), NodeKind::Return(results) if results.is_empty());
    let is_use = |&node: &Node<'p>| uses(node, cancel) || is_result && node.walk().any(is_bare_return);

    let stops = if has_newer_analyzers(cx) { never_returns } else { never_returns_by_code };
    let graph = Graph::new(body, |call| !stops(cx, call));
    let position = |block| Some((block, graph.nodes(block).iter().position(|&node| node == statement)? + 1));
    let mut pending = vec![graph.blocks().find_map(position)?];
    let mut seen = FxHashSet::default();
    while let Some((block, start)) = pending.pop() {
        if !seen.insert((block, start)) || graph.nodes(block)[start..].iter().any(is_use) {
            continue;
        }
        match graph.end(block) {
            End::Return(Some(exit)) => return Some(exit.span()),
            // To vet, a closing brace in dead code is no exit.
            End::Return(None) if graph.reachable().contains(&block) => {
                return Some(Span::new(body.span().end - 1, body.span().end));
            }
            _ => pending.extend(graph.successors(block).iter().rev().map(|&next| (next, 0))),
        }
    }
    None
}
