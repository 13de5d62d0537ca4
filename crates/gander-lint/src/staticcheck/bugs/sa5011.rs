use gander::analysis::Cx;
use gander::{File, Kind, Node, NodeKind, SelectionKind, Type, UnaryOp};
use rustc_hash::FxHashMap;

use crate::ssa::{Ssa, Value, Variable, assignment_to, conditional_of, context, needs_address, stored_literal};
use crate::support::{core_type, is_nil, unary};

rule! {
    /// A pointer is checked for `nil`, which suggests that it can be, and is also dereferenced whatever the check says.
    ///
    /// Either the dereference comes too early, or the check lacks a `return`, or it is not needed.
    ///
    /// ```go,flagged
    /// type User struct{ Name string }
    /// func greet(u *User) string {
    ///     name := u.Name
    ///     if u == nil {
    ///         return "Hello"
    ///     }
    ///     return "Hello, " + name
    /// }
    /// ```
    /// ```go,mended
    /// type User struct{ Name string }
    /// func greet(u *User) string {
    ///     if u == nil {
    ///         return "Hello"
    ///     }
    ///     return "Hello, " + u.Name
    /// }
    /// ```
    SA5011, on files(checked_yet_dereferenced)
}

fn checked_yet_dereferenced<'p>(cx: &Cx<'p>, _: File<'p>) -> Option<()> {
    let ssa = Ssa::of(cx).split();
    let is_pointer = |it: &&Variable| {
        it.mentions.len() > 2
            && !it.object.ty().is_interface()
            && core_type(it.object.ty()).and_then(Type::pointee).is_some()
    };
    for variable in ssa.locals.variables().iter().filter(is_pointer).filter(|it| is_suspect(it)) {
        // Where a branch guards a dereference, the split form gives it another value than the check.
        let checks = variable
            .reads()
            .filter_map(|name| Some((nil_check(name).filter(|&it| !ssa.is_idle(it))?, ssa.definition(name)?)));
        let checks: FxHashMap<_, _> = checks.map(|(check, definition)| (definition, check)).collect();
        for name in variable.reads() {
            if let Some(place) = dereference(name)
                && let Some(definition) = ssa.definition(name)
                && let Some(&check) = checks.get(&definition)
                && !is_address(ssa.value_of(definition))
            {
                cx.report(place, "possible nil pointer dereference")
                    .related(check, "this check suggests that the pointer can be nil");
            }
        }
    }
    Some(())
}

/// Whether a dereference comes before a check, or after one whose statement may not end the path.
fn is_suspect(variable: &Variable) -> bool {
    let (mut is_dereferenced, mut unguarded_from) = (false, u32::MAX);
    if !variable.reads().any(|name| nil_check(name).is_some()) {
        return false;
    }
    variable.mentions.iter().any(|mention| {
        if let Some(check) = nil_check(mention.node) {
            unguarded_from = unguarded_from.min(conditional_of(check).and_then(end_unless_left).unwrap_or(u32::MAX));
            return is_dereferenced;
        }
        let dereferences = !mention.is_write() && dereference(mention.node).is_some();
        is_dereferenced |= dereferences;
        dereferences && mention.at >= unguarded_from
    })
}

fn end_unless_left(conditional: Node) -> Option<u32> {
    let mut around = std::iter::once(conditional).chain(conditional.ancestors()).take(16);
    let statement =
        around.find(|it| !matches!(it.tag(), Kind::Binary | Kind::Paren | Kind::Unary)).unwrap_or(conditional);
    let NodeKind::If { then, .. } = statement.kind() else { return Some(conditional.span().end) };
    then.children()
        .last()
        .is_none_or(|last| !matches!(last.tag(), Kind::Return | Kind::Branch))
        .then(|| statement.span().end)
}

/// The `name == nil` or `name != nil` that a branch depends on.
fn nil_check(name: Node<'_>) -> Option<Node<'_>> {
    let (check, _) = context(name).filter(|(parent, _)| parent.tag() == Kind::Binary)?;
    (check.children().iter().any(is_nil) && conditional_of(check).is_some()).then_some(check)
}

/// Where to report that a pointer is followed, if it is.
fn dereference(name: Node<'_>) -> Option<Node<'_>> {
    let (parent, child) = context(name)?;
    match parent.kind() {
        NodeKind::Selector { member, .. } => match parent.selection()? {
            selection if selection.path.len() > 1 => Some(parent),
            selection if selection.kind == SelectionKind::Field => Some(member),
            _ => parent.object()?.receiver()?.ty().pointee().is_none().then_some(child),
        },
        NodeKind::Index { base, .. } if base == child => Some(parent),
        NodeKind::Unary { op: UnaryOp::Star, .. } => Some(match context(parent)? {
            (outer, _) if needs_address(parent) && outer.tag() == Kind::Selector => outer
                .children()
                .last()
                .filter(|_| outer.selection().is_some_and(|it| it.kind == SelectionKind::Field))?,
            (outer, _) if needs_address(parent) => Some(outer).filter(|it| it.tag() != Kind::Slice)?,
            _ => assignment_to(parent).map_or(parent, |statement| stored_literal(statement).unwrap_or(statement)),
        }),
        _ => None,
    }
}

fn is_address(value: Value) -> bool {
    matches!(value, Value::Expr(node) if unary(node, UnaryOp::Address).is_some() || node.as_call_of("new").is_some())
}
