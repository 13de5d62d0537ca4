//! What is under the cursor: its declaration, methods, type arguments, constant value and documentation.

use gander::{Instance, Node, NodeKind, Object, ObjectKind, Selection, Type, TypeKind};
use lsp_types::{Hover, MarkupContent, MarkupKind};

use super::Cursor;
use super::builtins::Documentation;
use crate::protocol::Result;
use crate::spell::{Speller, join};
use crate::text::margin;
use crate::workspace::Workspace;

pub fn hover(cursor: &Cursor, workspace: &Workspace) -> Result<Option<Hover>> {
    let program = workspace.record(&cursor.path)?;
    let Some(node) = cursor.node(&program)? else { return Ok(None) };
    let speller = Speller::new(node.file());
    let value = match cursor.object(&program)? {
        Some((_, object)) => of_builtin(object, cursor, workspace).or_else(|| Some(of_object(object, node, &speller))),
        None => node.ty().map(|ty| match node.value() {
            Some(value) => fenced(&format!("{value} // {}", speller.ty(ty))),
            None => fenced(&speller.ty(ty)),
        }),
    };
    Ok(value.map(|value| Hover {
        contents: MarkupContent { kind: MarkupKind::Markdown, value }.into(),
        range: Some(workspace.places().range(&cursor.path, node.span())),
    }))
}

fn of_builtin(object: Object<'_>, cursor: &Cursor, workspace: &Workspace) -> Option<String> {
    let documentation = Documentation::of(object, cursor, workspace)?;
    let (_, declaration) = documentation.find(object.name())?;
    let code = if object.ty().is_valid() { object.to_string() } else { declaration.text().into() };
    Some(join([fenced(&code)].into_iter().chain(declaration.doc().map(|doc| markdown(&doc))), "\n\n"))
}

fn of_object<'p>(object: Object<'p>, node: Node<'p>, speller: &Speller<'p>) -> String {
    let arguments = node.instance().map(|instance| type_arguments(object, &instance, speller));
    let code = declaration(object, node, speller) + &arguments.unwrap_or_default();
    let methods = (object.kind() == ObjectKind::Type).then(|| methods(object.ty(), node, speller));
    let methods = methods.filter(|methods| !methods.is_empty()).map(|methods| fenced(&methods));
    join([fenced(&code)].into_iter().chain(object.doc().map(|doc| markdown(&doc))).chain(methods), "\n\n")
}

fn declaration<'p>(object: Object<'p>, node: Node<'p>, speller: &Speller<'p>) -> String {
    let (name, ty) = (speller.qualified(object), object.ty());
    let written = || object.declaration().filter(|it| matches!(it.kind(), NodeKind::TypeSpec { .. }));
    match (object.kind(), ty.signature(), object.value()) {
        (ObjectKind::Type, ..) if written().is_some() => {
            format!("type {}", written().map(unindented).unwrap_or_default())
        }
        (ObjectKind::Func, Some(signature), _) => format!("func {name}{}", speller.signature(&signature)),
        (ObjectKind::Method, ..) => {
            method(object, node.parent().and_then(Node::selection).map(owner_of_selected), speller)
        }
        (ObjectKind::Const, _, Some(value)) => format!("const {name} {} = {value}", speller.ty(ty)),
        (ObjectKind::Var, ..) => format!("var {name} {}", speller.ty(ty)),
        (ObjectKind::Field, ..) => format!("field {name} {}", speller.ty(ty)),
        _ => object.describe(node.file().package()),
    }
}

/// `owner` is the type in which it was found, which may have type arguments that the declared receiver lacks.
fn method<'p>(method: Object<'p>, owner: Option<Type<'p>>, speller: &Speller<'p>) -> String {
    let owner = owner.map(|ty| ty.pointee().unwrap_or(ty));
    let receiver = match method.receiver() {
        Some(declared) => {
            let ty = owner.map(|ty| if declared.ty().pointee().is_some() { ty.pointer() } else { ty });
            Some(format!("{} {}", declared.name(), speller.ty(ty.unwrap_or(declared.ty()))))
        }
        None => owner.filter(|ty| ty.object().is_some()).map(|ty| speller.ty(ty)),
    };
    let receiver = receiver.map(|text| format!("({}) ", text.trim_start())).unwrap_or_default();
    let signature = method.ty().signature().map(|signature| speller.signature(&signature));
    format!("func {receiver}{}{}", method.name(), signature.unwrap_or_default())
}

fn owner_of_selected(selection: Selection<'_>) -> Type<'_> {
    owner(selection.receiver, selection.path)
}

/// The embedded type that a member is promoted from, or else `ty`.
fn owner<'p>(ty: Type<'p>, path: &[u32]) -> Type<'p> {
    let step = |ty: Type<'p>, &index: &u32| match ty.pointee().unwrap_or(ty).underlying().kind() {
        TypeKind::Struct(fields) => fields.get(index as usize).map_or(ty, |field| field.object.ty()),
        _ => ty,
    };
    path[..path.len().saturating_sub(1)].iter().fold(ty, step)
}

/// Those that can be called from the file of `node`, less those that an interface's declaration shows.
fn methods<'p>(ty: Type<'p>, node: Node<'p>, speller: &Speller<'p>) -> String {
    let shown = if let TypeKind::Interface { methods, .. } = ty.underlying().kind() { methods } else { Vec::new() };
    let mut members = ty.members();
    members.retain(|member| {
        let object = member.object;
        let is_accessible = object.is_exported() || object.package() == Some(node.file().package());
        object.kind() == ObjectKind::Method && is_accessible && !shown.contains(&object)
    });
    members.sort_by_key(|member| (member.path.len(), member.object.name()));
    let line = |member: &gander::Member<'p>| {
        let owner = (member.path.len() > 1 || ty.is_interface()).then(|| owner(ty, &member.path));
        method(member.object, owner, speller)
    };
    join(members.iter().map(line), "\n")
}

/// The source of a node, without the indentation of its first line.
fn unindented(node: Node<'_>) -> String {
    let margin = margin(node.file().text(), node.span().start);
    join(node.text().lines().map(|line| line.strip_prefix(margin).unwrap_or(line).into()), "\n")
}

fn type_arguments<'p>(generic: Object<'p>, instance: &Instance<'p>, speller: &Speller<'p>) -> String {
    let params = match generic.ty().kind() {
        TypeKind::Func(signature) => signature.type_params,
        TypeKind::Named { params, .. } | TypeKind::Alias { params, .. } => params,
        _ => Vec::new(),
    };
    let pairs = params.iter().zip(&instance.args);
    pairs.map(|(&param, &argument)| format!("\n// {} = {}", speller.ty(param), speller.ty(argument))).collect()
}

/// A struct tag or a constant may have backquotes of its own.
fn fenced(code: &str) -> String {
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}go\n{code}\n{fence}")
}

/// A doc comment is plain text but for headings, lists and indented code, which Markdown writes alike.
pub fn markdown(doc: &str) -> String {
    let mut text = String::new();
    let mut in_block = false;
    for line in doc.lines() {
        let is_indented = line.starts_with('\t');
        if is_indented && !in_block {
            text.push('\n');
        }
        in_block = is_indented;
        for c in line.chars() {
            text.extend((!is_indented && "\\*_<>[]&".contains(c)).then_some('\\').into_iter().chain([c]));
        }
        text.push('\n');
    }
    text
}
