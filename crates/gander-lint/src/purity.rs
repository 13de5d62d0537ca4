//! Which functions do nothing but compute their results.

use gander::analysis::{Cx, Summary};
use gander::{Call, Category, Kind, Node, NodeKind, Object, ObjectKind, Package, Type, TypeKind, UnaryOp};

use crate::ssa::{Locals, Role, converted_by};
use crate::support::{can_be_nil, core_type, is_nil, static_callee};

/// Functions of the standard library that count as pure, whatever their code does.
const KNOWN: &[(&str, &str)] = &[
    ("errors", "New"),
    ("fmt", "Errorf Sprint Sprintf"),
    ("sort", "Reverse"),
    ("strings", "Map Repeat Replace Title ToLower ToLowerSpecial ToTitle ToTitleSpecial ToUpper ToUpperSpecial"),
    ("strings", "Trim TrimFunc TrimLeft TrimLeftFunc TrimPrefix TrimRight TrimRightFunc TrimSpace TrimSuffix"),
    ("(*net/http.Request)", "WithContext"),
    ("time", "Now Parse ParseInLocation Unix UnixMicro UnixMilli"),
    ("(time.Time)", "Add AddDate After Before Clock Compare Date Day Equal Format GoString GobEncode Hour ISOWeek In"),
    ("(time.Time)", "IsDST IsZero Local Location MarshalBinary MarshalJSON MarshalText Minute Month Nanosecond Round"),
    ("(time.Time)", "Second String Sub Truncate UTC Unix UnixMicro UnixMilli UnixNano Weekday Year YearDay Zone"),
    ("(time.Time)", "ZoneBounds"),
];

/// Whether a call of the function is pointless unless its results are used.
pub fn is_pure<'p>(cx: &Cx<'p>, function: Object<'p>) -> bool {
    let (ty, name) = (function.ty(), function.name());
    if ty.results().len() == 0 {
        return false;
    }
    let path = function.package().map_or("", Package::path);
    let mut known = KNOWN.iter().filter(|(owner, _)| owner.trim_start_matches(['(', '*']).starts_with(path));
    known.any(|(owner, names)| names.split(' ').any(|it| it == name) && function.is(&format!("{owner}.{name}")))
        || (function.receiver().into_iter().chain(ty.params()).all(|it| is_plain_data(it.ty()))
            && cx.summary::<Pure>(function).0)
}

/// Basic types and structs of them, through which a function cannot reach its caller's memory.
fn is_plain_data(ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match ty.underlying().kind() {
            TypeKind::Basic(_) => {}
            TypeKind::Struct(fields) => {
                pending.extend(fields.iter().map(|it| it.object.ty()).filter(|&it| seen.insert(it)))
            }
            _ => return false,
        }
    }
    true
}

#[derive(Clone, Default, PartialEq, Hash)]
pub struct Pure(bool);

summary!(Pure);

impl Summary for Pure {
    fn compute<'p>(cx: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self {
        let Some(body) = body.filter(|&body| !is_stub(function, body)) else { return Pure(false) };
        let locals = Locals::of_body(function, body);
        let mut mentions = locals.variables().iter().flat_map(|variable| &variable.mentions);
        if mentions.any(|mention| mention.role == Role::Capture) {
            return Pure(false);
        }
        let (mut walk, mut callees) = (body.walk(), Vec::new());
        while let Some(node) = walk.next() {
            if node.tag() == Kind::FuncLit || node.value().is_some() || node.category() == Some(Category::Type) {
                walk.skip_children();
            } else if touches_memory(node) {
                return Pure(false);
            } else if node.tag() == Kind::Call {
                callees.extend(node.as_call().and_then(static_callee).filter(|&callee| callee != function));
            }
        }
        Pure(callees.into_iter().all(|callee| is_pure(cx, callee)))
    }
}

/// A function without parameters that only returns constants most likely does more on another platform.
fn is_stub(function: Object, body: Node) -> bool {
    let results = || function.ty().results().map(Object::ty);
    let returns_constants = |statement: Node| match statement.kind() {
        NodeKind::Return(values) if values.is_empty() => {
            results().all(|ty| ty.basic().is_some() || (can_be_nil(ty) && core_type(ty).is_some()) || ty.is_interface())
        }
        NodeKind::Return(values) => values
            .iter()
            .zip(results())
            .all(|(value, ty)| is_nil(value) || (value.value().is_some() && !ty.is_interface())),
        _ => false,
    };
    function.receiver().is_none() && function.ty().params().len() == 0 && body.children().iter().all(returns_constants)
}

/// Whether a node reads, writes or allocates memory beside the function's own variables, or deals with goroutines.
/// Calls of declared functions are judged apart.
fn touches_memory<'p>(node: Node<'p>) -> bool {
    let is = |node: Node<'p>, shape: fn(Type<'p>) -> bool| node.ty().and_then(core_type).is_some_and(shape);
    match node.kind() {
        NodeKind::Go(_) | NodeKind::Select(_) | NodeKind::Send { .. } => true,
        NodeKind::Name(_) => node.referent().is_some_and(|it| it.kind() == ObjectKind::Var && it.is_package_level()),
        NodeKind::Unary { op, .. } => matches!(op, UnaryOp::Star | UnaryOp::Address),
        NodeKind::Index { base, .. } => !is(base, |ty| ty.is_map() || ty.basic().is_some() || ty.signature().is_some()),
        NodeKind::Slice { base, .. } => is(base, Type::is_array),
        NodeKind::Composite { .. } => is(node, |ty| ty.is_slice() || ty.pointee().is_some()),
        NodeKind::Range { left, subject, .. } => {
            subject.ty().is_some_and(|ty| ty.signature().is_some()) || (left.len() == 2 && is(subject, Type::is_slice))
        }
        NodeKind::Selector { .. } => node.selection().is_some_and(|selection| {
            let wants_pointer = node.object().and_then(|it| it.receiver()?.ty().pointee()).is_some();
            selection.indirect != wants_pointer
        }),
        NodeKind::Call { .. } if converted_by(node).is_some() => false,
        NodeKind::Call { callee, args, spread } => match node.as_call().and_then(Call::function) {
            Some(builtin) if builtin.kind() == ObjectKind::Builtin => match builtin.name() {
                "make" => is(node, Type::is_slice) && args.last().and_then(Node::value).is_some(),
                name => !matches!(name, "len" | "cap"),
            },
            // The arguments for `...` go into a new array.
            _ => {
                node.as_call().and_then(static_callee).is_none()
                    || callee.ty().is_some_and(|ty| ty.is_variadic() && !spread && args.len() >= ty.params().len())
            }
        },
        _ => false,
    }
}
