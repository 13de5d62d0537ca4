//! Which functions print: those on a list, and those that pass their arguments on to one that does.

use std::collections::BTreeMap;
use std::ffi::OsString;

use gander::analysis::{Cx, PackageSummary, Summary};
use gander::{Basic, Call, File, Kind, Node, NodeKind, Object, ObjectKind, Package, Type, TypeKind, UnaryOp};
use rustc_hash::FxHashMap;

use super::conversions::meetings;
use super::{Printing, variadic_shape};
use crate::vet::common::module_version;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    Print,
    Printf,
    /// As `Printf`, with `%w`.
    Errorf,
}

/// The standard functions are listed, to save reading them, and so are those that `-printf.funcs` names.
pub fn listed_style<'p>(cx: &Cx<'p>, function: Object<'p>) -> Option<Style> {
    let name = function.name();
    let stem = name.strip_suffix('f').or(name.strip_suffix("ln")).unwrap_or(name);
    let is_standard = match function.package().filter(|_| is_declared(function)).map(Package::path) {
        Some("fmt") if name == "Errorf" => return Some(Style::Errorf),
        Some("fmt") => matches!(stem, "Append" | "Fprint" | "Print" | "Sprint"),
        Some("log") => matches!(stem, "Fatal" | "Panic" | "Print"),
        Some("testing") => matches!(stem, "Error" | "Fatal" | "Log" | "Skip"),
        Some("runtime/trace") => name == "Logf",
        _ => false,
    };
    let is_it = |it: &String| if it.contains('.') { function.is(it) } else { it.to_lowercase() == name.to_lowercase() };
    let is_listed = is_standard || cx.option("printf.funcs").is_some_and(|names| names.iter().any(is_it));
    is_listed.then(|| if name.ends_with('f') { Style::Printf } else { Style::Print })
}

/// The style of what it passes its arguments on to.
pub fn inferred_style<'p>(cx: &Cx<'p>, function: Object<'p>) -> Option<Style> {
    variadic_shape(function.ty()).filter(|&(_, takes_anything)| takes_anything)?;
    let assigned_in = |package| cx.package_summary::<Assigned>(package).0.get(&key(function)?).copied();
    match function.kind() {
        ObjectKind::Func | ObjectKind::Method if !is_abstract(function) => cx.summary::<Forwards>(function).0,
        ObjectKind::Method => function.package().filter(|&it| may_follow_implementations(cx, it)).and_then(assigned_in),
        _ => assigned_in(cx.package()).or_else(|| assigned_in(function.package()?)),
    }
}

fn style<'p>(cx: &Cx<'p>, function: Object<'p>) -> Option<Style> {
    listed_style(cx, function).or_else(|| inferred_style(cx, function))
}

fn is_declared(function: Object) -> bool {
    matches!(function.kind(), ObjectKind::Func | ObjectKind::Method)
}

fn is_abstract(function: Object) -> bool {
    function.kind() == ObjectKind::Method && function.receiver().is_none()
}

/// Interfaces count from this version on.
const FOLLOWS_IMPLEMENTATIONS: u32 = 26;

/// This saves checking an older dependency. A `//go:build` line is heeded only in the package at hand.
fn may_follow_implementations<'p>(cx: &Cx<'p>, package: Package<'p>) -> bool {
    module_version(package) >= FOLLOWS_IMPLEMENTATIONS || package == cx.package()
}

/// Reports `fmt.Printf(format, args)` in a function that takes `args ...any`.
pub fn missing_dots<'p>(cx: &Cx<'p>, variadic: Node<'p>) -> Option<()> {
    let function = variadic.ancestors().nth(2)?;
    let (ty, body) = match function.kind() {
        NodeKind::FuncDecl { name, body, .. } => (name.ty()?, body?),
        NodeKind::FuncLit { body, .. } => (assigned_variable(function).and(function.ty())?, body),
        _ => return None,
    };
    for forwarding in forwardings(ty, body) {
        let Printing { call, fixed, .. } = forwarding.printing;
        // With further operands, the slice is meant to be printed as one of them.
        if !call.spread
            && call.args.len() <= fixed + 1
            && let Some(style) = forwarding.style(cx)
        {
            let like = ["print", "printf", "errorf"][style as usize];
            cx.report(call.node, format!("missing ... in args forwarded to {like}-like function"));
        }
    }
    Some(())
}

/// A call that ends in the `args` of the function around it.
struct Forwarding<'p> {
    printing: Printing<'p>,
    /// Whether the parameter before `args` is a string, and comes along.
    has_format: bool,
}

impl<'p> Forwarding<'p> {
    fn style(&self, cx: &Cx<'p>) -> Option<Style> {
        style(cx, self.printing.function).filter(|&style| style == Style::Print || self.has_format)
    }
}

/// Those that come before anything that could change the format or the arguments.
fn forwardings<'p>(function: Type<'p>, body: Node<'p>) -> Vec<Forwarding<'p>> {
    let signature = function.signature().filter(|_| matches!(variadic_shape(function), Some((_, true))));
    let Some((&args, others)) = signature.as_ref().and_then(|it| it.params.split_last()) else { return Vec::new() };
    let format = others.last().copied().filter(|it| matches!(it.ty().kind(), TypeKind::Basic(Basic::String)));
    let is_parameter = |node: Node<'p>| node.referent().is_some_and(|it| it == args || Some(it) == format);
    let may_change = |node: &Node<'p>| match node.kind() {
        NodeKind::Assign { left, .. } | NodeKind::Define { left, .. } => left.iter().any(is_parameter),
        NodeKind::Compound { left: operand, .. } | NodeKind::Unary { op: UnaryOp::Address, operand } => {
            is_parameter(operand)
        }
        _ => false,
    };
    let calls = body
        .walk()
        .take_while(|node| !may_change(node))
        .filter(|node| node.tag() == Kind::Call)
        .filter_map(Node::as_call);
    let forwarding = |call: Call<'p>| {
        let mut last_ones = call.args.iter().rev().map(Node::referent);
        last_ones.next()?.filter(|&last| last == args)?;
        Some(Forwarding {
            printing: Printing::of(call)?,
            has_format: format.is_some() && last_ones.next() == Some(format),
        })
    };
    calls.filter_map(forwarding).collect()
}

/// Of several styles, the last counts.
fn forwarded_style<'p>(cx: &Cx<'p>, function: Type<'p>, body: Node<'p>) -> Option<Style> {
    forwardings(function, body).iter().rev().filter(|it| it.printing.call.spread).find_map(|it| it.style(cx))
}

#[derive(Clone, Default, Hash)]
struct Forwards(Option<Style>);

summary!(Forwards);

impl Summary for Forwards {
    fn compute<'p>(cx: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self {
        Forwards(body.and_then(|body| forwarded_style(cx, function.ty(), body)))
    }
}

/// What prints because of an assignment anywhere in a package: a variable or field that is given a function literal,
/// and a method of one of its interfaces that is given a value whose method prints.
#[derive(Default, Hash)]
struct Assigned(BTreeMap<(OsString, u32), Style>);

fn key(object: Object) -> Option<(OsString, u32)> {
    Some((object.path()?.file_name()?.into(), object.offset()?))
}

summary!(of packages: Assigned);

impl PackageSummary for Assigned {
    fn add_file<'p>(&mut self, cx: &Cx<'p>, file: File<'p>) {
        let (Assigned(styles), package) = (self, file.package());
        let mut printing_methods = FxHashMap::default();
        for node in file.walk().filter(|node| !matches!(node.tag(), Kind::Name | Kind::Literal | Kind::Selector)) {
            if let NodeKind::FuncLit { body, .. } = node.kind() {
                let entry = || Some((key(assigned_variable(node)?)?, forwarded_style(cx, node.ty()?, body)?));
                styles.extend(entry());
            }
            for (interface, value) in meetings(node).into_iter().flatten().filter(|(to, _)| to.is_interface()) {
                let methods = printing_methods.entry(interface).or_insert_with(|| may_print(interface, package));
                if methods.is_empty() || interface.is_identical(value) || !value.implements(interface) {
                    continue;
                }
                for &method in &*methods {
                    let entry = || Some((key(method)?, style(cx, value.lookup(method.name(), package).ok()?.object)?));
                    styles.extend(entry());
                }
            }
        }
    }
}

/// The methods of an interface that could be found to print by what is assigned to it in `package`.
fn may_print<'p>(interface: Type<'p>, package: Package<'p>) -> Vec<Object<'p>> {
    let mut methods = interface.method_set();
    methods.retain(|method| {
        method.package() == Some(package)
            && method.ty().is_variadic()
            && method.go_version() >= Some(FOLLOWS_IMPLEMENTATIONS)
    });
    methods
}

fn assigned_variable(literal: Node<'_>) -> Option<Object<'_>> {
    let (NodeKind::Assign { left, right }
    | NodeKind::Define { left, right }
    | NodeKind::ValueSpec { names: left, values: right, .. }) = literal.parent()?.kind()
    else {
        return None;
    };
    left.get(right.iter().position(|value| value == literal)?)?.object()
}
