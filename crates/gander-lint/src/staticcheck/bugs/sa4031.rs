use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind, Object, ObjectKind, UnaryOp};
use rustc_hash::FxHashSet;

use crate::ssa::{Source, Ssa, Value, needs_address};
use crate::support::{ensure, is_nil, unary};

rule! {
    /// A value is checked for `nil` that was just allocated, or that is a function, and so cannot be nil.
    ///
    /// `make`, `new` and `&T{}` never fail with nil. If the value is a function, its result may have been meant.
    ///
    /// ```go,flagged
    /// func index() map[string]int {
    ///     m := make(map[string]int)
    ///     if m == nil {
    ///         panic("out of memory")
    ///     }
    ///     return m
    /// }
    /// ```
    /// ```go,mended
    /// func index() map[string]int {
    ///     return make(map[string]int)
    /// }
    /// ```
    SA4031, on nodes(&[Kind::If], needless_nil_check)
}

fn needless_nil_check<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::If { cond, .. } = node.kind() else { return None };
    let cond = cond.unparen();
    let NodeKind::Binary { op: op @ (BinaryOp::Eq | BinaryOp::Ne), left, right } = cond.kind() else { return None };
    let left = left.unparen();
    // `&x == nil` is SA4022's.
    ensure(is_nil(right.unparen()) && !left.ty()?.is_interface() && unary(left, UnaryOp::Address).is_none())?;
    let ssa = Ssa::of(cx).split();
    let is_new = |source| matches!(source, Source::Expr(it) if allocation(it).is_some());
    ensure(match ssa.locals.named(left).map(|variable| variable.dominating_source(left)) {
        None => is_new(Source::Expr(left)),
        Some(Some((source, true))) => is_new(source) || matches!(source, Source::Expr(it) if it.tag() == Kind::Name),
        Some(_) => ssa.locals.may_hold(left, |_, source| is_new(source)),
    })?;

    let value = ssa.value(left);
    let origins = never_nil_origins(ssa, value).filter(|_| ssa.is_reachable(cond))?;
    let variable = left.referent().filter(|it| it.kind() == ObjectKind::Var);
    let function = if let Value::Expr(it) = value { allocation(it) } else { None };
    let mut report = cx.report(
        cond,
        match (function, variable) {
            (Some(Allocation::Function | Allocation::Closure), Some(_)) => {
                "the checked variable contains a function and is never nil; did you mean to call it?".into()
            }
            (Some(Allocation::Function), None) => "functions are never nil; did you mean to call it?".into(),
            _ => format!("this nil check is {} true", if op == BinaryOp::Eq { "never" } else { "always" }),
        },
    );
    let is_declared = |origin: &Node| origin.object().is_some_and(|it| it.kind() == ObjectKind::Func);
    if let Some(name) = variable.map(Object::name) {
        let which = if origins.len() == 1 { "the value" } else { "one of the value" };
        for &origin in origins.iter().filter(|it| !is_declared(it)) {
            report = report.related(ssa.place(Value::Expr(origin))?, format!("this is {which} of {name}"));
        }
    }
    Some(())
}

#[derive(Clone, Copy)]
enum Allocation<'p> {
    Function,
    Closure,
    Memory,
    /// A slice or a field's address, which is nil only if this is.
    PartOf(Node<'p>),
}

fn allocation(node: Node<'_>) -> Option<Allocation<'_>> {
    Some(match node.kind() {
        NodeKind::FuncLit { .. } => Allocation::Closure,
        NodeKind::Composite { .. } => Allocation::Memory,
        NodeKind::Call { .. } => {
            node.as_call_of("make").or_else(|| node.as_call_of("new")).map(|_| Allocation::Memory)?
        }
        NodeKind::Slice { base, .. } if needs_address(base) => local_memory(base)?,
        NodeKind::Slice { base, .. } => Allocation::PartOf(base),
        NodeKind::Unary { op: UnaryOp::Address, operand } => local_memory(operand)?,
        _ => match node.object()?.kind() {
            ObjectKind::Func => Allocation::Function,
            ObjectKind::Method => Allocation::Closure,
            _ => return None,
        },
    })
}

/// What the address of a variable, a literal or a field of those points into.
fn local_memory(mut node: Node<'_>) -> Option<Allocation<'_>> {
    while let NodeKind::Selector { base, .. } = node.unparen().kind() {
        if base.ty()?.pointee().is_some() {
            return Some(Allocation::PartOf(base));
        }
        node = base;
    }
    let is_local = node.unparen().referent().is_some_and(|it| !it.is_package_level());
    (is_local || node.unparen().tag() == Kind::Composite).then_some(Allocation::Memory)
}

/// The expressions that a value may come from, in source order, if none of them can be nil.
fn never_nil_origins<'p>(ssa: Ssa<'_, 'p>, value: Value<'p>) -> Option<Vec<Node<'p>>> {
    let (mut pending, mut seen, mut origins) = (vec![(value, true)], FxHashSet::default(), Vec::new());
    while let Some((value, is_origin)) = pending.pop() {
        for alternative in ssa.alternatives(value).filter(|_| seen.len() < 64)? {
            let Value::Expr(node) = alternative else { return None };
            if seen.insert(node) {
                origins.extend((is_origin || alternative != value).then_some(node));
                if let Allocation::PartOf(whole) = allocation(node)? {
                    pending.push((ssa.value(whole), false));
                }
            }
        }
    }
    origins.sort_by_key(|origin| origin.span().start);
    Some(origins)
}
