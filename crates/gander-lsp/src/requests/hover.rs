//! What is under the cursor: its declaration, type arguments, constant value and documentation.

use gander::{Instance, Node, Object, TypeKind};
use serde_json::{Value, json};

use super::Cursor;
use super::builtins::Documentation;
use crate::protocol::Result;
use crate::workspace::Workspace;

pub fn hover(cursor: &Cursor, workspace: &mut Workspace) -> Result<Value> {
    let program = workspace.record(&cursor.path)?;
    let Some(node) = cursor.node(&program)? else { return Ok(Value::Null) };
    let described = match cursor.object(&program)? {
        Some((_, object)) => Some(of_builtin(object, cursor, workspace).unwrap_or_else(|| of_object(object, node))),
        None => of_expression(node).map(|code| (code, None)),
    };
    let Some((code, doc)) = described else { return Ok(Value::Null) };
    // A struct tag or a constant may have backquotes of its own.
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let doc = doc.map(|doc| format!("\n\n{}", markdown(&doc))).unwrap_or_default();
    Ok(json!({
        "contents": {"kind": "markdown", "value": format!("{fence}go\n{code}\n{fence}{doc}")},
        "range": workspace.places().range(&cursor.path, node.span()),
    }))
}

fn of_builtin(object: Object<'_>, cursor: &Cursor, workspace: &mut Workspace) -> Option<(String, Option<String>)> {
    let documentation = Documentation::of(object, cursor, workspace)?;
    let (_, declaration) = documentation.find(object.name())?;
    let code = if object.ty().is_valid() { object.to_string() } else { declaration.text().into() };
    Some((code, declaration.doc()))
}

fn of_object<'p>(object: Object<'p>, node: Node<'p>) -> (String, Option<String>) {
    let arguments = node.instance().map(|instance| type_arguments(object, &instance, node));
    (object.describe(node.file().package()) + &arguments.unwrap_or_default(), object.doc())
}

fn type_arguments<'p>(generic: Object<'p>, instance: &Instance<'p>, node: Node<'p>) -> String {
    let params = match generic.ty().kind() {
        TypeKind::Func(signature) => signature.type_params,
        TypeKind::Named { params, .. } | TypeKind::Alias { params, .. } => params,
        _ => Vec::new(),
    };
    let viewer = node.file().package();
    let pairs = params.iter().zip(&instance.args);
    pairs.map(|(param, argument)| format!("\n// {} = {}", param.spelling(viewer), argument.spelling(viewer))).collect()
}

fn of_expression(node: Node<'_>) -> Option<String> {
    let ty = node.ty()?.spelling(node.file().package());
    Some(node.value().map_or(ty.clone(), |value| format!("{value} // {ty}")))
}

/// A doc comment is plain text but for headings, lists and indented code, which Markdown writes alike.
fn markdown(doc: &str) -> String {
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
