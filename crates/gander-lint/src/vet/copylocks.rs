use std::cell::RefCell;
use std::rc::Rc;

use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, ObjectKind, Type, TypeKind, UnaryOp};
use rustc_hash::FxHashMap;

use crate::support::{has_method, may_have_methods, render, unary, with_stack};
use crate::vet::common::is_type;

rule! {
    /// A value that holds a lock is copied.
    ///
    /// The copy has a lock of its own, so the two no longer exclude each other, and a copy made while the lock is
    /// held stays locked. A lock is a struct whose pointer has the methods `Lock` and `Unlock`; `sync.WaitGroup` and
    /// the types of sync/atomic hold one. Pass a pointer instead.
    ///
    /// ```go,flagged
    /// import "sync"
    /// type counter struct{ mu sync.Mutex; n int }
    /// func (c counter) get() int { c.mu.Lock(); defer c.mu.Unlock(); return c.n }
    /// ```
    /// ```go,mended
    /// import "sync"
    /// type counter struct{ mu sync.Mutex; n int }
    /// func (c *counter) get() int { c.mu.Lock(); defer c.mu.Unlock(); return c.n }
    /// ```
    copylocks,
    on nodes(&[Kind::Assign, Kind::Define, Kind::ValueSpec], assignment),
    on nodes(&[Kind::Call, Kind::Composite, Kind::Return], operands),
    on nodes(&[Kind::FuncDecl, Kind::FuncLit], parameters),
    on nodes(&[Kind::Range], range_variables)
}

fn assignment<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (left, right, action) = match node.kind() {
        NodeKind::Assign { left, right } | NodeKind::Define { left, right } => (left, right, "assignment"),
        NodeKind::ValueSpec { names, values, .. } => (names, values, "variable declaration"),
        _ => return None,
    };
    let mut is_reported = false;
    for (target, value) in left.iter().zip(right) {
        if let Some(path) = copied_lock(cx, value) {
            let is_comma_ok = left.len() > right.len();
            let pair = if is_comma_ok { format!("({}, bool) contains ", value.ty()?) } else { String::new() };
            cx.report(value, format!("{action} copies lock value to {}: {pair}{path}", render(target)));
            is_reported = true;
        }
    }
    // Since Go 1.22, each iteration of `for mu := (sync.Mutex{}); ; {}` copies the variable.
    if !is_reported && node.tag() == Kind::Define && node.parent()?.tag() == Kind::For && node.file().go_version() >= 22
    {
        for name in left.iter().filter(|name| name.name() != Some("_")) {
            if let Some(path) = name.definition().and_then(|variable| lock_in(cx, variable.ty())) {
                cx.report(name, format!("for loop iteration copies lock value to {}: {path}", name.text()));
            }
        }
    }
    Some(())
}

fn operands<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    // A literal's type is among its children, but is no value.
    for operand in node.children().skip(usize::from(node.tag() == Kind::Call)) {
        let operand = if operand.tag() == Kind::KeyValue { operand.children().last()? } else { operand };
        let Some(path) = copied_lock(cx, operand) else { continue };
        let action = match node.kind() {
            NodeKind::Call { callee, .. } if only_measures(callee) => return None,
            NodeKind::Call { callee, .. } => format!("call of {} copies lock value", render(callee)),
            NodeKind::Return(_) => "return copies lock value".into(),
            _ => format!("literal copies lock value from {}", render(operand)),
        };
        cx.report(operand, format!("{action}: {path}"));
    }
    Some(())
}

fn only_measures(callee: Node) -> bool {
    callee.object().is_some_and(|it| {
        it.kind() == ObjectKind::Builtin && matches!(it.name(), "len" | "cap" | "Sizeof" | "Offsetof" | "Alignof")
    })
}

/// Results are left alone: a function may well return a new value.
fn parameters<'p>(cx: &Cx<'p>, function: Node<'p>) -> Option<()> {
    let (name, receiver, ty) = match function.kind() {
        NodeKind::FuncDecl { name, receiver, ty, .. } => (name.name()?, receiver, ty),
        NodeKind::FuncLit { ty, .. } => ("func", None, ty),
        _ => return None,
    };
    let NodeKind::FuncType { params, .. } = ty.kind() else { return None };
    for field in receiver.into_iter().chain(params) {
        if let NodeKind::Field { ty, .. } = field.kind()
            && let Some(path) = ty.ty().and_then(|ty| lock_in(cx, ty))
        {
            cx.report(ty, format!("{name} passes lock by value: {path}"));
        }
    }
    Some(())
}

fn range_variables<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Range { left, .. } = node.kind() else { return None };
    for variable in left.iter().filter(|variable| variable.name() != Some("_")) {
        if let Some(path) = variable.ty().and_then(|ty| lock_in(cx, ty)) {
            cx.report(variable, format!("range var {} copies lock: {path}", render(variable)));
        }
    }
    Some(())
}

/// A literal is new, and the result of a call may be, so nobody else has its lock.
fn copied_lock<'p>(cx: &Cx<'p>, value: Node<'p>) -> Option<Rc<str>> {
    let value = value.unparen();
    let is_new = matches!(value.tag(), Kind::Literal | Kind::Composite | Kind::Call | Kind::FuncLit | Kind::Binary)
        || is_type(value)
        || value.tag() == Kind::Unary
            && unary(value, UnaryOp::Star).is_some_and(|pointer| pointer.unparen().tag() == Kind::Call);
    if is_new { None } else { lock_in(cx, value.ty()?) }
}

/// For the types that the file has asked about, the way to the first lock: `p.T contains sync.Mutex`.
#[derive(Default)]
struct Locks<'p>(RefCell<FxHashMap<Type<'p>, Option<Rc<str>>>>);

gander::memo!(Locks<'p>);

fn lock_in<'p>(cx: &Cx<'p>, ty: Type<'p>) -> Option<Rc<str>> {
    if ty.basic().is_some() || ty.pointee().is_some() {
        return None;
    }
    let locks = cx.memo(Locks::default);
    let known = &locks.0;
    if let Some(path) = known.borrow().get(&ty) {
        return path.clone();
    }
    // A constraint can lead back to its parameter: `T interface{ ~[1]T }`.
    known.borrow_mut().insert(ty, None);
    let path = with_stack(|| find_lock(cx, ty));
    known.borrow_mut().insert(ty, path.clone());
    path
}

fn find_lock<'p>(cx: &Cx<'p>, ty: Type<'p>) -> Option<Rc<str>> {
    let inner = match ty.underlying().kind() {
        TypeKind::Array { elem, .. } if elem.type_set().is_none() => return lock_in(cx, elem),
        TypeKind::Struct(_) if is_lock(cx, ty) => return Some(ty.to_string().into()),
        TypeKind::Struct(fields) => fields.iter().find_map(|field| lock_in(cx, field.object.ty()))?,
        TypeKind::Param { .. } => ty.type_set()?.terms?.iter().find_map(|term| {
            lock_in(cx, term.ty).map(|path| if term.tilde { format!("~{path}").into() } else { path })
        })?,
        _ => return None,
    };
    Some(format!("{ty} contains {inner}").into())
}

/// A struct that embeds a `*sync.Mutex` or a `sync.Locker` has the methods itself, and may be copied.
fn is_lock<'p>(cx: &Cx<'p>, ty: Type<'p>) -> bool {
    let is_locker = |ty| has_method(ty, "Lock", &[], &[]) && has_method(ty, "Unlock", &[], &[]);
    let has_unlock = may_have_methods(cx, ty) && ty.lookup("Unlock", cx.package()).is_ok();
    has_unlock && is_locker(ty.pointer()) && !is_locker(ty) || ty.is("sync.noCopy")
}
