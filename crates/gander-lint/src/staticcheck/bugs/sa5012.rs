use gander::analysis::{Cx, Summary};
use gander::{BinaryOp, Category, Kind, Node, NodeKind, Object, TypeKind};

use crate::ssa::{Exit, Locals, Role, Ssa, Test, Value, constant, context, flag};
use crate::support::{binary, core_type, ensure, int_value, is_tuple, static_callee};

rule! {
    /// A function that panics unless a slice has an even length, because it takes pairs, is given an odd number of elements.
    ///
    /// ```go,flagged
    /// import "strings"
    /// var escape = strings.NewReplacer("<", "&lt;", ">")
    /// ```
    /// ```go,mended
    /// import "strings"
    /// var escape = strings.NewReplacer("<", "&lt;", ">", "&gt;")
    /// ```
    SA5012, on nodes(&[Kind::Call], odd_length)
}

fn odd_length<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let call = node.as_call()?;
    let signature = call.callee.ty().filter(|_| call.callee.category() != Some(Category::Builtin))?;
    let last = signature.params().len().checked_sub(1)?;
    for (index, argument) in call.args.iter().enumerate().take(last + 1) {
        let is_variadic = index == last && signature.is_variadic();
        let length =
            if is_variadic && !call.spread { Some((call.args.len() - last) as i64) } else { length(cx, argument) };
        if let Some(length) = length.filter(|length| length % 2 == 1)
            && cx.summary::<TakesPairs>(static_callee(call)?).0.contains(&index)
            && !argument.ty().is_some_and(is_tuple)
        {
            let (what, name) =
                (if is_variadic { "variadic argument" } else { "argument" }, signature.params().nth(index)?.name());
            flag(
                cx,
                argument,
                format!("{what} \"{name}\" is expected to have even number of elements, but has {length} elements"),
            );
        }
    }
    Some(())
}

fn length<'p>(cx: &Cx<'p>, slice: Node<'p>) -> Option<i64> {
    let is_built =
        |node: Node| matches!(node.tag(), Kind::Composite | Kind::Slice) || node.as_call_of("make").is_some();
    ensure(is_built(slice.unparen()) || slice.tag() == Kind::Name)?;
    ensure(slice.ty()?.is_slice())?;
    let (ssa, int) = (Ssa::of(cx), |node| constant(cx, node)?.as_i64());
    let (mut node, mut skipped) = (slice, 0i64);
    for _ in 0..16 {
        let built = ssa.only_expression(node, is_built)?;
        let length = match built.kind() {
            NodeKind::Composite { elements, .. } => {
                elements
                    .iter()
                    .try_fold((0, 0), |(next, length): (i64, i64), element| {
                        let key = element.children().first().filter(|_| element.tag() == Kind::KeyValue);
                        let next = key.map_or(Some(next), int_value)?.checked_add(1)?;
                        Some((next, length.max(next)))
                    })?
                    .1
            }
            NodeKind::Slice { base, low, high, .. } => {
                skipped = skipped.checked_add(low.map_or(Some(0), int)?)?;
                match (high, base.ty()?.underlying().kind()) {
                    (Some(high), _) => int(high)?,
                    (None, TypeKind::Array { len, .. }) => len,
                    _ => {
                        node = base;
                        continue;
                    }
                }
            }
            _ => built.children().last().and_then(int_value).and_then(|_| int(built.as_call()?.argument(1)?))?,
        };
        return length.checked_sub(skipped);
    }
    None
}

/// The indices of the parameters whose length must be even.
#[derive(Clone, Default, PartialEq, Hash)]
pub struct TakesPairs(Vec<usize>);

summary!(TakesPairs);

impl Summary for TakesPairs {
    fn compute<'p>(cx: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self {
        let Some(body) = body else { return Self::default() };
        let locals = Locals::of_body(function, body);
        let ssa = Ssa::over(cx, &locals).split();
        let must_be_even = |parameter: Object<'p>| {
            let variable = locals.variable(parameter).filter(|it| it.mentions[0].role == Role::Parameter)?;
            let is_slice = core_type(parameter.ty())?.is_slice();
            variable.reads().filter(|_| is_slice).find(|&name| {
                (panics_if_odd(ssa, name).is_some() || is_passed_as_pairs(cx, name).is_some())
                    && matches!(ssa.value(name), Value::Parameter(_))
                    && {
                        let blocks = ssa.blocks(locals.function_of(variable));
                        blocks.dominates(blocks.of(name), blocks.exit)
                    }
            })
        };
        Self(function.ty().params().enumerate().filter_map(|(index, it)| must_be_even(it).map(|_| index)).collect())
    }
}

/// `if len(name)%2 != 0 { panic(…) }`, or the same with `== 1`.
fn panics_if_odd<'p>(ssa: Ssa<'_, 'p>, name: Node<'p>) -> Option<()> {
    let length = context(name)?.0.as_call_of("len")?.node;
    let remainder = context(length)?.0;
    let (_, BinaryOp::Rem, divisor) = binary(remainder)? else { return None };
    let comparison = context(remainder)?.0;
    let (left, op, right) = binary(comparison)?;
    let expected = (op, int_value(left).or(int_value(right))?);
    ensure(int_value(divisor)? == 2 && matches!(expected, (BinaryOp::Ne, 0) | (BinaryOp::Eq, 1)))?;

    let blocks = ssa.blocks(ssa.locals.function_around(name)?);
    let branch = blocks.of(comparison);
    ensure(matches!(blocks.test(branch)?, Test::If(it) if it == comparison))?;
    let then = blocks.successors(blocks.successors(branch)[0])[0];
    blocks
        .exits
        .iter()
        .any(|&(block, exit)| block == then && matches!(exit, Exit::Stop(it) if it.as_call_of("panic").is_some()))
        .then_some(())
}

fn is_passed_as_pairs<'p>(cx: &Cx<'p>, name: Node<'p>) -> Option<()> {
    let (parent, argument) = context(name)?;
    let call = parent.as_call()?;
    let (callee, index) = (static_callee(call)?, call.args.index_of(argument)?);
    let is_element = callee.ty().is_variadic() && !call.spread && index + 1 >= callee.ty().params().len();
    (!is_element && cx.summary::<TakesPairs>(callee).0.contains(&index)).then_some(())
}
