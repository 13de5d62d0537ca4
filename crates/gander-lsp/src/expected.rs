//! What the code around an expression asks of it. That is known even where the expression itself is wrong.

use gander::{BinaryOp, Category, Kind, Node, NodeKind, Nodes, Object, Type, TypeKind, UnaryOp};

#[derive(Clone, Copy, Default)]
pub struct Expected<'p> {
    pub ty: Option<Type<'p>>,
    /// That of the parameter, field or variable which gets the value.
    pub name: Option<&'p str>,
}

impl<'p> Expected<'p> {
    pub fn at(node: Node<'p>) -> Expected<'p> {
        let expected = within(node, MAX_DEPTH).unwrap_or_default();
        Expected { ty: expected.ty.filter(|ty| ty.is_valid()), ..expected }
    }

    fn of_type(ty: Type<'p>) -> Option<Self> {
        Some(Expected { ty: Some(ty), name: None })
    }

    fn of_variable(variable: Object<'p>) -> Option<Self> {
        Some(Expected { ty: Some(variable.ty()), name: Some(variable.name()) })
    }

    fn like(operand: Node<'p>) -> Option<Self> {
        let name = operand.children().last().filter(|_| operand.tag() == Kind::Selector).unwrap_or(operand).name();
        Some(Expected { ty: operand.ty().map(Type::defaulted), name })
    }
}

/// How many nodes outwards are asked. Chains of operators have any length.
const MAX_DEPTH: usize = 20;

fn within(node: Node<'_>, depth: usize) -> Option<Expected<'_>> {
    let (parent, depth) = (node.parent()?, depth.checked_sub(1)?);
    let predeclared = |name| Expected::of_type(node.file().package().program().universe().lookup(name)?.ty());
    match parent.kind() {
        NodeKind::Paren(_) => within(parent, depth),
        NodeKind::Call { callee, args, .. } => argument(parent, callee, args, args.index_of(node)?, depth),
        NodeKind::Assign { left, right } => Expected::like(left.get(right.index_of(node)?)?),
        NodeKind::Define { left, right } => Some(Expected { ty: None, name: left.get(right.index_of(node)?)?.name() }),
        NodeKind::ValueSpec { names, ty, values } => {
            Some(Expected { ty: ty.and_then(Node::ty), name: names.get(values.index_of(node)?)?.name() })
        }
        NodeKind::Return(values) => {
            Expected::of_variable(results_around(node)?.into_iter().nth(values.index_of(node)?)?)
        }
        NodeKind::Binary { op: BinaryOp::AndAnd | BinaryOp::OrOr, .. } | NodeKind::Unary { op: UnaryOp::Not, .. } => {
            predeclared("bool")
        }
        NodeKind::If { cond, .. } | NodeKind::For { cond: Some(cond), .. } if cond == node => predeclared("bool"),
        NodeKind::Binary { op: BinaryOp::Shl | BinaryOp::Shr, right, .. } if right == node => predeclared("int"),
        NodeKind::Binary { op, left, right } | NodeKind::Compound { op, left, right } => {
            let other = if left == node { right } else { left };
            // In `2 * |`, it is the surroundings that ask for a duration.
            let outer = || within(parent, depth).filter(|it| it.ty.is_some_and(|ty| !ty.is_interface()));
            let is_open = !op.is_comparison() && (other.ty().is_none() || other.tag() == Kind::Literal);
            is_open.then(outer).flatten().or_else(|| Expected::like(other))
        }
        NodeKind::Unary { op: UnaryOp::Address, .. } => {
            within(parent, depth).map(|outer| Expected { ty: outer.ty.and_then(Type::pointee), ..outer })
        }
        NodeKind::Send { channel, value } if value == node => Expected::of_type(element(channel.ty()?)?),
        NodeKind::Index { base, .. } if base != node => match base.ty()?.underlying().kind() {
            TypeKind::Map { key, .. } => Expected::of_type(key),
            _ => predeclared("int"),
        },
        NodeKind::Slice { base, .. } if base != node => predeclared("int"),
        NodeKind::KeyValue { key, .. } => {
            let ty = literal_type(parent.parent()?, depth)?;
            match ty.underlying().kind() {
                TypeKind::Struct(fields) if key != node => {
                    Expected::of_variable(fields.iter().find(|field| Some(field.object.name()) == key.name())?.object)
                }
                TypeKind::Map { key: ty, .. } if key == node => Expected::of_type(ty),
                _ => Expected::of_type(element(ty).filter(|_| key != node)?),
            }
        }
        NodeKind::Composite { elements, .. } => {
            let (ty, index) = (literal_type(parent, depth)?, elements.index_of(node)?);
            match ty.underlying().kind() {
                TypeKind::Struct(fields) => Expected::of_variable(fields.get(index)?.object),
                TypeKind::Map { key, .. } => Expected::of_type(key),
                _ => Expected::of_type(element(ty)?),
            }
        }
        NodeKind::CaseClause { values, .. } => match values.index_of(node).and(parent.parent())?.kind() {
            NodeKind::Switch { tag: Some(tag), .. } => match tag.kind() {
                NodeKind::TypeGuard { base, .. } => Expected::of_type(base.ty()?),
                _ => Expected::of_type(tag.ty()?),
            },
            _ => predeclared("bool"),
        },
        NodeKind::Assert { base, ty } if ty == node => Expected::of_type(base.ty()?),
        _ => None,
    }
}

fn argument<'p>(call: Node<'p>, callee: Node<'p>, args: Nodes<'p>, index: usize, depth: usize) -> Option<Expected<'p>> {
    let first = || args.first()?.ty();
    match (callee.object().filter(|it| it.package().is_none()).map(Object::name), index) {
        (Some("append" | "make" | "min" | "max"), 0) => return within(call, depth),
        (Some("append"), _) => return Expected::of_type(element(first()?)?),
        (Some("copy" | "min" | "max"), 1..) => return Expected::of_type(first()?.defaulted()),
        (Some("make"), _) => return Expected::of_type(call.file().package().program().universe().lookup("int")?.ty()),
        (Some("delete"), 1) => {
            let TypeKind::Map { key, .. } = first()?.underlying().kind() else { return None };
            return Expected::of_type(key);
        }
        _ if matches!(callee.category(), Some(Category::Type | Category::Builtin)) => return None,
        _ => {}
    }
    let signature = callee.ty()?.signature()?;
    let last = signature.params.len().checked_sub(1)?;
    let is_rest = signature.variadic && index >= last && !call.as_call()?.spread;
    let param = *signature.params.get(if is_rest { last } else { index })?;
    let ty = if is_rest { element(param.ty()) } else { Some(param.ty()) };
    // The type of a generic function's parameter is not known until all arguments are.
    let is_settled = |ty: &Type| signature.type_params.is_empty() || ty.basic().is_some();
    Some(Expected { ty: ty.filter(is_settled), name: Some(param.name()) })
}

/// The results of the function that a node is in.
pub fn results_around(node: Node<'_>) -> Option<Vec<Object<'_>>> {
    let ty = node.ancestors().find_map(|function| match function.kind() {
        NodeKind::FuncDecl { name, .. } => Some(name.ty()),
        NodeKind::FuncLit { ty, .. } => Some(function.ty().or(ty.ty())),
        _ => None,
    });
    Some(ty??.results().collect())
}

/// The type that a composite literal makes. For the inner one of `[]*T{{}}`, that is `T`.
pub fn type_of_literal(literal: Node<'_>) -> Option<Type<'_>> {
    literal_type(literal, MAX_DEPTH)
}

fn literal_type(literal: Node<'_>, depth: usize) -> Option<Type<'_>> {
    let NodeKind::Composite { ty: written, .. } = literal.kind() else { return None };
    let ty = literal.ty().or_else(|| written.map_or_else(|| within(literal, depth)?.ty, Node::ty))?;
    Some(ty.pointee().unwrap_or(ty))
}

pub fn element(ty: Type<'_>) -> Option<Type<'_>> {
    match ty.underlying().kind() {
        TypeKind::Slice(elem)
        | TypeKind::Array { elem, .. }
        | TypeKind::Map { elem, .. }
        | TypeKind::Chan { elem, .. } => Some(elem),
        _ => None,
    }
}

/// Whether only a type can stand where the node is.
pub fn wants_type(mut node: Node<'_>) -> bool {
    while let Some(parent) = node.parent() {
        match parent.kind() {
            NodeKind::Index { base, .. } if base != node && base.ty().is_some_and(Type::is_generic) => return true,
            NodeKind::Paren(_) | NodeKind::Index { .. } | NodeKind::Binary { op: BinaryOp::Or, .. } => {}
            NodeKind::Unary { op: UnaryOp::Star | UnaryOp::Tilde, .. } => {}
            NodeKind::Selector { member, .. } if member == node => {}
            NodeKind::SliceType(_) | NodeKind::MapType { .. } | NodeKind::ChanType { .. } | NodeKind::Variadic(_) => {
                return true;
            }
            NodeKind::Field { ty, .. } | NodeKind::TypeSpec { ty, .. } | NodeKind::Assert { ty, .. } => {
                return ty == node;
            }
            NodeKind::ArrayType { elem, .. } => return elem == node,
            NodeKind::ValueSpec { ty, .. } | NodeKind::Composite { ty, .. } => return ty == Some(node),
            NodeKind::Call { callee, args, .. } => {
                return args.first() == Some(node) && callee.object().is_some_and(|it| it.is("make") || it.is("new"));
            }
            NodeKind::CaseClause { .. } => {
                let switch = parent.parent().map(Node::kind);
                return matches!(switch, Some(NodeKind::Switch { tag: Some(tag), .. }) if tag.tag() == Kind::TypeGuard);
            }
            _ => return false,
        }
        node = parent;
    }
    false
}
