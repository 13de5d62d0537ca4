//! Where a name is declared, and where its type is.

use gander::{File, Node, NodeKind, Object, Package, Type, TypeKind};
use lsp_types::{Definition, DefinitionResponse, TypeDefinitionResponse};

use super::builtins::Documentation;
use super::{Cursor, Place, place_of};
use crate::protocol::Result;
use crate::workspace::Workspace;

pub fn definition(cursor: &Cursor, workspace: &Workspace) -> Result<Option<DefinitionResponse>> {
    let program = workspace.record(&cursor.path)?;
    let file = cursor.file(&program)?;
    let places = match cursor.object(&program)? {
        Some((node, object)) => match object.imported().filter(|_| is_literal(node)) {
            Some(package) => package.files().filter_map(clause).collect(),
            None => Vec::from_iter(declaration(object, cursor, workspace)),
        },
        None if cursor.node(&program)? == file.package_name() => {
            Vec::from_iter(documented_clause(file.package(), file))
        }
        None => Vec::new(),
    };
    Ok(Some(Definition::from(workspace.places().locations(places)).into()))
}

pub fn type_definition(cursor: &Cursor, workspace: &Workspace) -> Result<Option<TypeDefinitionResponse>> {
    let program = workspace.record(&cursor.path)?;
    let named = cursor.object(&program)?.map(|(_, object)| object.ty());
    let ty = named.or(cursor.node(&program)?.and_then(Node::ty));
    let objects = ty.map(named_parts).unwrap_or_default();
    let places: Vec<_> = objects.into_iter().filter_map(|object| declaration(object, cursor, workspace)).collect();
    Ok(Some(Definition::from(workspace.places().locations(places)).into()))
}

fn is_literal(node: Node<'_>) -> bool {
    matches!(node.kind(), NodeKind::Literal(_))
}

fn declaration(object: Object<'_>, cursor: &Cursor, workspace: &Workspace) -> Option<Place> {
    place_of(object).or_else(|| {
        let documentation = Documentation::of(object, cursor, workspace)?;
        Some((documentation.path.clone(), documentation.find(object.name())?.0.span()))
    })
}

pub fn clause(file: File<'_>) -> Option<Place> {
    Some((file.path().into(), file.package_name()?.span()))
}

fn documented_clause<'p>(package: Package<'p>, fallback: File<'p>) -> Option<Place> {
    clause(package.files().find(|file| file.doc().is_some()).unwrap_or(fallback))
}

/// The declared types that a value of this type holds, points to or returns.
fn named_parts(ty: Type<'_>) -> Vec<Object<'_>> {
    match ty.kind() {
        TypeKind::Pointer(elem) | TypeKind::Slice(elem) => named_parts(elem),
        TypeKind::Array { elem, .. } | TypeKind::Map { elem, .. } | TypeKind::Chan { elem, .. } => named_parts(elem),
        TypeKind::Func(signature) => signature.results.iter().flat_map(|result| named_parts(result.ty())).collect(),
        _ => Vec::from_iter(ty.object()),
    }
}
