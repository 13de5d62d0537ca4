//! Who calls whom, and which types implement which. An item is found again by the position of its name.

use std::collections::BTreeMap;
use std::path::Path;

use gander::{Kind, Node, NodeKind, Object, ObjectKind, Span};
use lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyIncomingCallsParams, CallHierarchyItem, CallHierarchyOutgoingCall,
    CallHierarchyOutgoingCallsParams, Range, SymbolKind, TypeHierarchyItem, TypeHierarchySubtypesParams,
    TypeHierarchySupertypesParams, Uri,
};

use super::implementation::{self, Direction};
use super::{Cursor, place_of, references};
use crate::protocol::Result;
use crate::workspace::{Places, Workspace};

pub fn prepare_calls(cursor: &Cursor, workspace: &Workspace) -> Result<Option<Vec<CallHierarchyItem>>> {
    let program = workspace.record(&cursor.path)?;
    let function = cursor.object(&program)?.map(|(_, object)| object).filter(|&object| is_function(object));
    Ok(function.and_then(|function| Item::of(function)).map(|item| vec![item.for_calls(&mut workspace.places())]))
}

/// A function that is only mentioned counts as called, since it may be.
pub fn incoming(
    params: CallHierarchyIncomingCallsParams,
    workspace: &Workspace,
) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
    let cursor = cursor_at(&params.item.uri, params.item.selection_range, workspace)?;
    let program = workspace.record(&cursor.path)?;
    let Some((_, function)) = cursor.object(&program)? else { return Ok(None) };
    let uses = Vec::from_iter(references::uses(function, &cursor, workspace)?);
    let (mut calls, mut places) = (Vec::new(), workspace.places());
    for uses in uses.chunk_by(|a, b| a.0 == b.0) {
        let path = &uses[0].0;
        let file = program.parse(path, &*workspace.read(path)?);
        let mut by_caller = BTreeMap::<_, Vec<_>>::new();
        for &(_, span) in uses {
            let caller = file.enclosing(span).into_iter().find_map(|node| Item::of_caller(node, path));
            by_caller.entry(caller).or_default().push(places.range(path, span));
        }
        calls.extend(by_caller.into_iter().filter_map(|(caller, from_ranges)| {
            Some(CallHierarchyIncomingCall { from: caller?.for_calls(&mut places), from_ranges })
        }));
    }
    Ok(Some(calls))
}

pub fn outgoing(
    params: CallHierarchyOutgoingCallsParams,
    workspace: &Workspace,
) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
    let cursor = cursor_at(&params.item.uri, params.item.selection_range, workspace)?;
    let program = workspace.record(&cursor.path)?;
    let Some(declaration) = cursor.node(&program)?.and_then(Node::parent) else { return Ok(None) };
    let (mut by_callee, mut places) = (BTreeMap::<_, Vec<_>>::new(), workspace.places());
    for name in declaration.walk() {
        if let Some(callee) = name.referent().filter(|&object| is_function(object)).and_then(Item::of) {
            by_callee.entry(callee).or_default().push(places.range(&cursor.path, name.span()));
        }
    }
    let call =
        |(callee, from_ranges): (Item, _)| CallHierarchyOutgoingCall { to: callee.for_calls(&mut places), from_ranges };
    Ok(Some(by_callee.into_iter().map(call).collect()))
}

pub fn prepare_types(cursor: &Cursor, workspace: &Workspace) -> Result<Option<Vec<TypeHierarchyItem>>> {
    let program = workspace.record(&cursor.path)?;
    let named = cursor.object(&program)?.map(|(_, object)| object).filter(|object| object.kind() == ObjectKind::Type);
    Ok(named.and_then(Item::of).map(|item| vec![item.for_types(&mut workspace.places())]))
}

pub fn supertypes(
    params: TypeHierarchySupertypesParams,
    workspace: &Workspace,
) -> Result<Option<Vec<TypeHierarchyItem>>> {
    related(&params.item, Direction::Up, workspace)
}

pub fn subtypes(params: TypeHierarchySubtypesParams, workspace: &Workspace) -> Result<Option<Vec<TypeHierarchyItem>>> {
    related(&params.item, Direction::Down, workspace)
}

fn related(
    item: &TypeHierarchyItem,
    direction: Direction,
    workspace: &Workspace,
) -> Result<Option<Vec<TypeHierarchyItem>>> {
    let cursor = cursor_at(&item.uri, item.selection_range, workspace)?;
    let (items, mut places) =
        (implementation::search(&cursor, Some(direction), workspace, Item::of)?, workspace.places());
    Ok(items.map(|items| items.into_iter().map(|item| item.for_types(&mut places)).collect()))
}

fn cursor_at(uri: &Uri, name: Range, workspace: &Workspace) -> Result<Cursor> {
    let path = workspace.path(uri)?;
    Ok(Cursor { offset: workspace.lines(&path)?.offset(name.start), path })
}

fn is_function(object: Object<'_>) -> bool {
    matches!(object.kind(), ObjectKind::Func | ObjectKind::Method)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    place: super::Place,
    name: String,
    kind: ItemKind,
    package: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ItemKind {
    Function,
    Method,
    Variable,
    Interface,
    OtherType,
}

impl Item {
    fn of(object: Object<'_>) -> Option<Item> {
        let kind = match object.kind() {
            ObjectKind::Func => ItemKind::Function,
            ObjectKind::Method => ItemKind::Method,
            _ if object.ty().is_interface() => ItemKind::Interface,
            _ => ItemKind::OtherType,
        };
        Some(Item {
            place: place_of(object)?,
            name: object.name().into(),
            kind,
            package: object.package()?.name().into(),
        })
    }

    fn of_caller(declaration: Node<'_>, path: &Path) -> Option<Item> {
        let (name, kind) = match declaration.kind() {
            NodeKind::FuncDecl { name, receiver: None, .. } => (name, ItemKind::Function),
            NodeKind::FuncDecl { name, .. } => (name, ItemKind::Method),
            NodeKind::ValueSpec { names, .. } => (names.iter().find(|it| it.tag() == Kind::Name)?, ItemKind::Variable),
            _ => return None,
        };
        let package = declaration.file().package_name()?.text().into();
        Some(Item { place: (path.into(), name.span()), name: name.text().into(), kind, package })
    }

    fn for_calls(self, places: &mut Places<'_>) -> CallHierarchyItem {
        let TypeHierarchyItem { name, kind, tags, detail, uri, range, selection_range, data } = self.for_types(places);
        CallHierarchyItem { name, kind, tags, detail, uri, range, selection_range, data }
    }

    fn for_types(self, places: &mut Places<'_>) -> TypeHierarchyItem {
        let (path, span): (_, Span) = self.place;
        let lsp_types::Location { uri, range } = places.location(&path, span);
        let kind = match self.kind {
            ItemKind::Function => SymbolKind::Function,
            ItemKind::Method => SymbolKind::Method,
            ItemKind::Variable => SymbolKind::Variable,
            ItemKind::Interface => SymbolKind::Interface,
            ItemKind::OtherType => SymbolKind::Class,
        };
        let detail = Some(self.package);
        TypeHierarchyItem { name: self.name, kind, tags: None, detail, uri, range, selection_range: range, data: None }
    }
}
