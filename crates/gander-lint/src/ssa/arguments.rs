//! What the checks of known calls ask about an argument. SSA comes into it only if that is a local variable.

use std::borrow::Cow;

use gander::analysis::Cx;
use gander::{Basic, Call, Kind, Node, SelectionKind, Type, TypeKind};

use super::{Source, Ssa, Value};
use crate::support::{ensure, is_nil};

/// Reports a finding unless it lies in code that never runs.
pub fn flag<'p>(cx: &Cx<'p>, node: Node<'p>, message: impl Into<String>) -> Option<()> {
    ensure(Ssa::of(cx).is_reachable(node))?;
    cx.report(node, message);
    Some(())
}

/// A call, or the `go` or `defer` statement that makes it.
pub fn site(call: Call<'_>) -> Node<'_> {
    call.node.parent().filter(|parent| matches!(parent.tag(), Kind::Go | Kind::Defer)).unwrap_or(call.node)
}

/// The value of a constant, or of a local variable that holds the same constant on every path.
pub fn constant<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<Cow<'p, gander::Value>> {
    if node.value().is_some() || node.unparen().tag() != Kind::Name {
        return node.value().map(Cow::Borrowed);
    }
    let ssa = Ssa::of(cx);
    let is_constant = |source: Source| matches!(source, Source::Expr(it) if it.value().is_some());
    ensure(ssa.locals.may_hold(node, |_, source| is_constant(source) || matches!(source, Source::Zero)))?;
    match ssa.only_value(node)? {
        Value::Expr(expression) => expression.value().map(Cow::Borrowed),
        Value::Zero(_) => Some(Cow::Owned(match node.ty()?.basic()? {
            Basic::String => gander::Value::string(b""),
            Basic::Bool => gander::Value::Bool(false),
            _ => gander::Value::Int(0),
        })),
        _ => None,
    }
}

/// An argument and its [`constant`] bytes.
pub fn string_argument<'p>(cx: &Cx<'p>, call: Call<'p>, index: usize) -> Option<(Node<'p>, Cow<'p, [u8]>)> {
    let argument = call.argument(index)?;
    let bytes = match constant(cx, argument)? {
        Cow::Borrowed(value) => Cow::Borrowed(value.as_bytes()?),
        Cow::Owned(value) => Cow::Owned(value.as_bytes()?.to_vec()),
    };
    Some((argument, bytes))
}

pub fn int_argument<'p>(cx: &Cx<'p>, call: Call<'p>, index: usize) -> Option<(Node<'p>, i64)> {
    let argument = call.argument(index)?;
    Some((argument, constant(cx, argument)?.as_i64()?))
}

/// The argument for a parameter of type `any`, and the type of what is in it, unless only the run can tell.
pub fn boxed_argument<'p>(cx: &Cx<'p>, call: Call<'p>, index: usize) -> Option<(Node<'p>, Type<'p>)> {
    if let Some(tuple) = call.args.only()
        && let TypeKind::Tuple(types) = tuple.ty()?.kind()
    {
        return types.get(index).filter(|ty| !ty.is_interface()).map(|&ty| (tuple, ty));
    }
    let is_method_expression = call.callee.unparen().selection().is_some_and(|it| it.kind == SelectionKind::MethodExpr);
    let argument = call.argument(index).filter(|_| !is_method_expression)?;
    Some((argument, boxed_type(cx, argument)?))
}

/// The type of what an expression puts in a parameter of type `any`.
pub fn boxed_type<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<Type<'p>> {
    let ty = node.ty().filter(|_| !is_nil(node.unparen()))?.defaulted();
    if !ty.is_interface() {
        return Some(ty);
    }
    // From another interface type it is converted anew, which hides what it holds.
    matches!(ty.unalias().kind(), TypeKind::Interface { methods, embedded } if methods.is_empty() && embedded.is_empty())
        .then_some(())?;
    let ssa = Ssa::of(cx).split();
    let may_be_boxed = ssa.locals.may_hold(node, |variable, source| {
        variable.converts(source) || matches!(source, Source::Expr(it) if super::converted_by(it).is_some())
    });
    let value = if may_be_boxed { ssa.value(node) } else { Value::Expr(node.unparen()) };
    ssa.conversion(value).filter(|conversion| conversion.is_boxing()).map(|conversion| conversion.from)
}
