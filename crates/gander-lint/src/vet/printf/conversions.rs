//! Where values become interfaces.

use std::iter::repeat;

use gander::{BinaryOp, Node, NodeKind, Nodes, Object, Type, TypeKind};

use crate::support::{core_type, enclosing_function};
use crate::vet::common::is_type;

/// Where the node puts a value in the place of a type: the type that is asked for, and the type that is given.
pub fn meetings(node: Node<'_>) -> Option<Vec<(Type<'_>, Type<'_>)>> {
    Some(match node.kind() {
        NodeKind::Assign { left, right }
        | NodeKind::Define { left, right }
        | NodeKind::ValueSpec { names: left, values: right, .. } => {
            left.iter().zip(types_of(right)).filter_map(|(target, value)| Some((target.ty()?, value))).collect()
        }
        NodeKind::Return(values) => {
            let function = enclosing_function(node)?;
            let named = if let NodeKind::FuncDecl { name, .. } = function.kind() { name } else { function };
            named.ty()?.signature()?.results.into_iter().map(Object::ty).zip(types_of(values)).collect()
        }
        NodeKind::Call { callee, args, .. } if is_type(callee) => vec![(callee.ty()?, args.only()?.ty()?)],
        NodeKind::Call { callee, args, spread } => {
            let may_convert = |ty: Type| ty.is_variadic() || ty.params().any(|param| param.ty().is_interface());
            callee.ty().filter(|&ty| may_convert(ty))?;
            let signature = callee.ty()?.signature()?;
            let mut params: Vec<_> = signature.params.into_iter().map(Object::ty).collect();
            let rest = params.pop_if(|_| signature.variadic && !spread).and_then(element_type);
            params.into_iter().chain(rest.into_iter().flat_map(repeat)).zip(types_of(args)).collect()
        }
        NodeKind::Composite { elements, .. } => {
            let ty = node.ty()?;
            let ty = core_type(ty.pointee().unwrap_or(ty))?;
            elements.iter().enumerate().flat_map(|(index, it)| element(ty, index, it)).flatten().collect()
        }
        NodeKind::Send { channel, value } => vec![(element_type(channel.ty()?)?, value.ty()?)],
        NodeKind::Index { base, indices } => vec![(key_type(base.ty()?)?, indices.only()?.ty()?)],
        NodeKind::Assert { base, ty } => vec![(base.ty()?, ty.ty()?)],
        NodeKind::Binary { op: BinaryOp::Eq | BinaryOp::Ne, left, right }
            if left.ty()?.is_interface() || right.ty()?.is_interface() =>
        {
            vec![(left.ty()?, right.ty()?), (right.ty()?, left.ty()?)]
        }
        NodeKind::CaseClause { values, .. } => {
            let NodeKind::Switch { tag: Some(tag), .. } = node.parent()?.kind() else { return None };
            let subject = if let NodeKind::TypeGuard { base, .. } = tag.kind() { base } else { tag };
            repeat(subject.ty()?).zip(types_of(values)).collect()
        }
        _ => return None,
    })
}

/// A call can stand for several values.
fn types_of(values: Nodes<'_>) -> impl Iterator<Item = Type<'_>> {
    values
        .iter()
        .filter_map(Node::ty)
        .flat_map(|ty| if let TypeKind::Tuple(parts) = ty.kind() { parts } else { vec![ty] })
}

/// The meetings of the key and of the value.
fn element<'p>(literal: Type<'p>, index: usize, element: Node<'p>) -> [Option<(Type<'p>, Type<'p>)>; 2] {
    let (key, value) = match element.kind() {
        NodeKind::KeyValue { key, value } => (key.ty(), value.ty()),
        _ => (None, element.ty()),
    };
    let wanted = match literal.is_struct() {
        true => key.or_else(|| Some(literal.fields().nth(index)?.object.ty())),
        false => element_type(literal),
    };
    [key_type(literal).zip(key), wanted.zip(value)]
}

fn element_type(container: Type<'_>) -> Option<Type<'_>> {
    match container.underlying().kind() {
        TypeKind::Array { elem, .. } | TypeKind::Slice(elem) => Some(elem),
        TypeKind::Map { elem, .. } | TypeKind::Chan { elem, .. } => Some(elem),
        _ => None,
    }
}

fn key_type(container: Type<'_>) -> Option<Type<'_>> {
    if let TypeKind::Map { key, .. } = container.is_map().then(|| container.underlying().kind())? {
        Some(key)
    } else {
        None
    }
}
