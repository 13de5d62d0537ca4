//! Questions about expressions and names, as vet answers them.

use gander::{Call, Category, Kind, Node, NodeKind, Object, ObjectKind, Selection, Span, Type, UnaryOp};

/// Whether it neither calls a function nor receives from a channel. It may still panic.
pub fn has_no_effects(expr: Node) -> bool {
    let mut walk = expr.walk();
    while let Some(node) = walk.next() {
        match node.kind() {
            NodeKind::FuncLit { .. } | NodeKind::ArrayType { .. } => walk.skip_children(),
            NodeKind::Unary { op: UnaryOp::Receive, .. } => return false,
            NodeKind::Call { callee, .. } if !is_type(callee) && !is_pure_builtin(callee.unparen()) => return false,
            _ => {}
        }
    }
    true
}

pub fn is_type(expr: Node) -> bool {
    expr.category() == Some(Category::Type)
}

fn is_pure_builtin(callee: Node) -> bool {
    matches!(callee.name(), Some("len" | "cap" | "complex" | "imag" | "real" | "make" | "new" | "max" | "min"))
        && callee.referent().is_some_and(|object| object.kind() == ObjectKind::Builtin)
}

/// The identifier that declares what `name` refers to, if it is in the same file.
pub fn declaring_name(name: Node<'_>) -> Option<Node<'_>> {
    let object = name.referent().filter(|object| object.path() == Some(name.file().path()))?;
    name.file().node_at(object.offset()?)
}

/// The value that the variable `name` is declared with: `f()` for the `b` of `a, b := 1, f()`.
pub fn initializer(name: Node<'_>) -> Option<Node<'_>> {
    let declared = declaring_name(name)?;
    let (names, values) = match declared.parent()?.kind() {
        NodeKind::Define { left, right } => (left, right),
        NodeKind::ValueSpec { names, values, .. } => (names, values),
        _ => return None,
    };
    values.get(names.iter().position(|it| it == declared)?).filter(|_| names.len() == values.len())
}

/// The calls and conversions in a node.
pub fn calls_in(node: Node<'_>) -> impl Iterator<Item = Call<'_>> {
    node.walk().filter(|node| node.tag() == Kind::Call).filter_map(Node::as_call)
}

/// To vet, a `nil` stays untyped wherever it stands.
pub fn operand_type(operand: Node<'_>) -> Option<Type<'_>> {
    match operand.unparen().category() {
        Some(Category::Nil) => operand.file().package().program().universe().lookup("nil").map(Object::ty),
        _ => operand.ty(),
    }
}

/// The full name of what is called. The method of a generic type has that type's arguments: `(*p.List[int]).Len`.
pub fn callee_name(call: Call, function: Object) -> String {
    let instantiated = || {
        let Selection { receiver, path, .. } = call.callee.unparen().selection()?;
        let mut owner = receiver;
        for index in path.split_last()?.1 {
            owner = owner.pointee().unwrap_or(owner).fields().nth(*index as usize)?.object.ty();
        }
        let (owner, declared) = (owner.pointee().unwrap_or(owner).unalias(), function.owner()?);
        let star = if declared.pointee().is_some() { "*" } else { "" };
        let is_its_type = owner.object() == declared.pointee().unwrap_or(declared).object();
        is_its_type.then(|| format!("({star}{owner}).{}", function.name()))
    };
    instantiated().unwrap_or_else(|| function.full_name())
}

/// After `//line` directives.
pub fn line_of(node: Node) -> u32 {
    node.file().adjusted_position(node.span().start).line.unwrap_or_default()
}

pub fn opening_paren(call: Call) -> Span {
    Span::new(call.node.anchor(), call.node.anchor() + 1)
}
