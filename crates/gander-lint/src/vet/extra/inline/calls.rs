//! Whether a call can be replaced by the body of its function.

use gander::analysis::{Cx, Summary};
use gander::{Call, Edit, Kind, Node, NodeKind, Object, ObjectKind, Package, TypeKind, UnaryOp};

use super::can_import;
use crate::support::{ensure, statements, static_callee};
use crate::vet::common::{has_no_effects, opening_paren};

pub fn call<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let call = node.as_call()?;
    let function = static_callee(call)?;
    cx.inlining(function)?;
    ensure(!is_in_its_test(cx, node, function))?;
    let (body, home) = (cx.summary::<Body>(function), function.package()?);
    let name = match function.receiver() {
        Some(receiver) => format!("({}).{}", receiver.ty().spelling(home.program().universe()), function.name()),
        None => format!("{}.{}", home.name(), function.name()),
    };

    let type_arguments = if call.callee.tag() == Kind::Index { call.callee.children().len() - 1 } else { 0 };
    let obstacle = if cx.file().is_generated() {
        Some("cannot inline calls from generated files".into())
    } else if let Some(private) = body.unexported.as_ref().filter(|_| home != cx.package()) {
        Some(format!("cannot inline call to {name} because body refers to non-exported {private}"))
    } else if let Some(newer) = function.go_version().filter(|&minor| minor > cx.file().go_version()) {
        let (theirs, ours) = (written_version(home, newer), written_version(cx.package(), cx.file().go_version()));
        Some(format!("cannot inline call to {name} (declared using {theirs}) into a file using {ours}"))
    } else if type_arguments != function.ty().signature()?.type_params.len() {
        Some("cannot inline: type parameter inference is not yet supported".into())
    } else {
        let hidden = body.imports.iter().find(|path| !can_import(cx, path));
        hidden.map(|path| format!("can't inline function {name} as its body refers to inaccessible package {path:?}"))
    };
    if let Some(obstacle) = obstacle {
        cx.report(opening_paren(call), obstacle);
        return Some(());
    }

    ensure(body.fits_place_of(node) && body.takes_as_they_are(call))?;
    let finding = cx.report(node, format!("Call of {name} should be inlined"));
    let (path, successor) = body.successor.filter(|_| type_arguments == 0)?;
    finding.safe_fix(format!("Inline call of {name}"), [Edit::replace(call.callee, cx.qualified(&path, &successor))]);
    Some(())
}

/// The language version of a file of the package: as go.mod has it, unless the file has a version of its own.
fn written_version(package: Package<'_>, minor: u32) -> String {
    let of_module = package.unit().and_then(|unit| unit.module()).map(|module| module.go);
    let written = of_module.unwrap_or(Some(package.program().toolchain().version())).filter(|it| it.minor() == minor);
    written.map_or_else(|| format!("go1.{minor}"), |version| format!("go{version}"))
}

/// `TestF`, `ExampleT_M` and the like are there to call it.
fn is_in_its_test<'p>(cx: &Cx<'p>, call: Node<'p>, function: Object<'p>) -> bool {
    let Some(NodeKind::FuncDecl { receiver: None, name, .. }) = call.ancestors().last().map(Node::kind) else {
        return false;
    };
    let owner = function.owner().and_then(|ty| ty.pointee().unwrap_or(ty).object());
    let subject = &owner.map_or(function.name().into(), |owner| format!("{}_{}", owner.name(), function.name()));
    let rest =
        ["Test", "Example", "Bench"].iter().find_map(|kind| name.name()?.strip_prefix(kind)?.strip_prefix(subject));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        && cx.file().is_test()
        && function.package().is_some_and(|home| home.path() == cx.package().path().trim_end_matches("_test"))
}

/// What decides whether a body can stand in for a call.
#[derive(Clone, Default, Hash)]
struct Body {
    /// It is one `return` with results.
    is_expression: bool,
    returns: bool,
    defers: bool,
    /// How often each parameter is read, the receiver first. Absent if one is changed, or its address taken.
    reads: Option<Vec<usize>>,
    /// The parameters are read in order, and before any call has run.
    keeps_order: bool,
    unexported: Option<String>,
    imports: Vec<String>,
    /// The package and name of a function of the same type, if all it does is to call that.
    successor: Option<(String, String)>,
}

summary!(Body);

impl Summary for Body {
    fn compute<'p>(_: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self {
        let Some(body) = body else { return Body::default() };
        let params: Vec<_> = function.receiver().into_iter().chain(function.ty().params()).collect();
        let index = |node: Node<'p>| params.iter().position(|&param| Some(param) == node.referent());
        let has = |kind| body.walk().any(|node| node.tag() == kind);
        let changes = |node: Node<'p>| match node.kind() {
            NodeKind::Assign { left, .. } => left.iter().any(|it| index(it).is_some()),
            NodeKind::Compound { left: it, .. } | NodeKind::IncDec { operand: it, .. } => index(it).is_some(),
            NodeKind::Unary { op: UnaryOp::Address, operand } => index(operand).is_some(),
            _ => false,
        };
        let reads: Vec<_> = body.walk().filter_map(|node| Some((index(node)?, node.span().end))).collect();
        let effects = body.walk().filter(|node| node.tag() == Kind::Call && !has_no_effects(*node));
        let first_effect = effects.map(|call| call.span().end).min().unwrap_or(u32::MAX);
        let only = statements(body).and_then(|list| list.only());
        let mentioned = || body.walk().filter_map(Node::referent);
        let is_member =
            |it: &Object| it.is_package_level() || matches!(it.kind(), ObjectKind::Field | ObjectKind::Method);
        let private = mentioned().find(|it| !it.is_exported() && it.package().is_some() && is_member(it));
        Body {
            is_expression: only.is_some_and(|it| it.tag() == Kind::Return && !it.children().is_empty()),
            returns: has(Kind::Return),
            defers: has(Kind::Defer),
            reads: (!body.walk().any(changes))
                .then(|| (0..params.len()).map(|param| reads.iter().filter(|it| it.0 == param).count()).collect()),
            keeps_order: reads.is_sorted() && reads.iter().all(|it| it.1 < first_effect),
            unexported: private.map(|object| object.name().into()),
            imports: mentioned().filter_map(Object::imported).map(|package| package.path().into()).collect(),
            successor: only.and_then(|statement| successor(function, statement, &params)),
        }
    }
}

fn successor<'p>(function: Object<'p>, statement: Node<'p>, params: &[Object<'p>]) -> Option<(String, String)> {
    ensure(matches!(statement.tag(), Kind::Return | Kind::ExprStmt) && function.kind() == ObjectKind::Func)?;
    let call = statement.children().only()?.as_call()?;
    let callee = call.function().filter(|it| it.is_package_level() && it.ty().is_identical(function.ty()))?;
    ensure(call.args.iter().map(Node::referent).eq(params.iter().copied().map(Some)))?;
    ensure(call.spread == function.ty().is_variadic())?;
    Some((callee.package()?.path().into(), callee.name().into()))
}

impl Body {
    /// Statements fit only where the call is a statement, or is all that a `return` has.
    fn fits_place_of(&self, call: Node) -> bool {
        match call.parent().map(Node::kind) {
            Some(NodeKind::Go(_) | NodeKind::Defer(_)) => false,
            _ if self.is_expression => true,
            Some(NodeKind::Return(results)) => results.len() == 1,
            Some(NodeKind::ExprStmt(_)) => !self.returns && !self.defers,
            _ => false,
        }
    }

    /// Whether each argument can be written where its parameter is.
    fn takes_as_they_are(&self, call: Call) -> bool {
        let Some(reads) = &self.reads else { return false };
        let is_repeatable = |arg: Node| matches!(arg.tag(), Kind::Name | Kind::Selector) || arg.value().is_some();
        let is_spread_result = |arg: Node| arg.ty().is_some_and(|ty| matches!(ty.kind(), TypeKind::Tuple(_)));
        call.receiver().into_iter().chain(call.args).zip(reads).all(|(arg, &reads)| match reads {
            _ if is_spread_result(arg) => false,
            _ if !has_no_effects(arg) => reads == 1 && self.keeps_order,
            0 | 1 => true,
            _ => is_repeatable(arg),
        })
    }
}
