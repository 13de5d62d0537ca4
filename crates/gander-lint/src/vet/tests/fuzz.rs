//! Fuzz tests: the target that `f.Fuzz` is given, and the seeds that `f.Add` is.

use gander::analysis::Cx;
use gander::{Basic, Call, Node, NodeKind, Type, TypeKind};

use crate::support::selector;
use crate::vet::common::{calls_in, operand_type};

const FUZZABLE: &str =
    "string, bool, float32, float64, int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64, []byte";

pub fn check<'p>(cx: &Cx<'p>, function: Node<'p>) {
    let calls_of = |wanted| method_calls(function).filter(move |&(name, _)| name == wanted).map(|(_, call)| call);
    let targets: Vec<_> = calls_of("Fuzz").filter_map(|call| target(cx, call.args.only()?)).collect();
    if let Some(wanted) = targets.first() {
        calls_of("Add").for_each(|call| seed(cx, call, wanted));
    }
}

/// The calls of the methods of a `*testing.F`, with their names.
fn method_calls(code: Node<'_>) -> impl Iterator<Item = (&str, Call<'_>)> {
    calls_in(code).filter_map(|call| {
        let (base, member) = selector(call.callee)?;
        points_to(base.ty()?, "testing.F").then_some((member.name()?, call))
    })
}

fn points_to(ty: Type, name: &str) -> bool {
    matches!(ty.kind(), TypeKind::Pointer(base) if base.is(name))
}

/// Returns the types that are fuzzed, if the parameters are valid.
fn target<'p>(cx: &Cx<'p>, target: Node<'p>) -> Option<Vec<Type<'p>>> {
    let Some(signature) = target.ty()?.signature() else {
        cx.report(target, "argument to Fuzz must be a function");
        return None;
    };
    if !signature.results.is_empty() {
        cx.report(target, "fuzz target must not return any value");
    }
    let Some((first, fuzzed)) = signature.params.split_first() else {
        cx.report(target, "fuzz target must have 1 or more argument");
        return None;
    };
    for (_, call) in method_calls(target).filter(|(name, _)| !matches!(*name, "Name" | "Failed")) {
        cx.report(call.node, "fuzz target must not call any *F methods");
    }

    let (mut blamed, mut is_valid) = (target, points_to(first.ty(), "testing.T"));
    if !is_valid {
        blamed = parameter_type(target, |_| true).unwrap_or(target);
        cx.report(blamed, "the first parameter of a fuzz target must be *testing.T");
    }
    for param in fuzzed.iter().filter(|param| !is_fuzzable(param.ty())) {
        blamed = parameter_type(target, |field| field.children().iter().any(|it| it.definition() == Some(*param)))
            .unwrap_or(blamed);
        cx.report(blamed, format!("fuzzing arguments can only have the following types: {FUZZABLE}"));
        is_valid = false;
    }
    is_valid.then(|| fuzzed.iter().map(|param| param.ty()).collect())
}

fn parameter_type<'p>(literal: Node<'p>, is_wanted: impl Fn(&Node<'p>) -> bool) -> Option<Node<'p>> {
    let NodeKind::FuncLit { ty, .. } = literal.kind() else { return None };
    let NodeKind::FuncType { params, .. } = ty.kind() else { return None };
    params.iter().find(is_wanted)?.children().last()
}

fn is_fuzzable(ty: Type) -> bool {
    match ty.unalias().kind() {
        TypeKind::Basic(basic) => FUZZABLE.split(", ").any(|name| name == basic.name()),
        TypeKind::Slice(elem) => matches!(elem.unalias().kind(), TypeKind::Basic(Basic::Uint8)),
        _ => false,
    }
}

fn seed<'p>(cx: &Cx<'p>, call: Call<'p>, wanted: &[Type<'p>]) {
    let given: Vec<_> = call.args.iter().filter_map(operand_type).collect();
    let list = |types: &[Type]| format!("[{}]", types.iter().map(Type::to_string).collect::<Vec<_>>().join(" "));
    let wrong: Vec<_> = (0..given.len().min(wanted.len())).filter(|&i| !given[i].is_identical(wanted[i])).collect();
    let (at, fault, given, wanted) = match wrong[..] {
        _ if given.len() != wanted.len() => {
            (call.node, "wrong number of values", given.len().to_string(), wanted.len().to_string())
        }
        [] => return,
        [i] => (call.args.get(i).unwrap_or(call.node), "mismatched type", given[i].to_string(), wanted[i].to_string()),
        _ => (call.node, "mismatched types", list(&given), list(wanted)),
    };
    cx.report(at, format!("{fault} in call to (*testing.F).Add: {given}, fuzz target expects {wanted}"));
}
