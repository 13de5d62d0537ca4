//! The signature of the call that the cursor is in.

use gander::{Category, Node, NodeKind, Object, ObjectKind, Span, TypeKind};
use serde_json::{Value, json};

use super::builtins::Documentation;
use super::{Cursor, half_typed};
use crate::protocol::Result;
use crate::workspace::Workspace;

struct Spelled {
    params: Vec<String>,
    results: Vec<String>,
    doc: Option<String>,
}

pub fn signature_help(cursor: &Cursor, workspace: &mut Workspace) -> Result<Value> {
    let Some(mended) = half_typed::mend(cursor, workspace)? else { return Ok(Value::Null) };
    let at = mended.word.start;
    let enclosing = cursor.file(&mended.program)?.enclosing(Span::new(at, at + 1));
    let call =
        enclosing.into_iter().rev().take_while(|node| !matches!(node.kind(), NodeKind::Block(_))).find_map(|node| {
            let NodeKind::Call { callee, args, .. } = node.kind() else { return None };
            let is_conversion = callee.expression().is_some_and(|expression| expression.category == Category::Type);
            (callee.span().end < at && !is_conversion).then_some((callee, args.len()))
        });
    let Some((callee, arguments)) = call else { return Ok(Value::Null) };
    let named =
        if let NodeKind::Index { base, .. } = callee.kind() { base.object() } else { callee.unparen().object() };
    let spelled = match named.filter(|object| object.kind() == ObjectKind::Builtin) {
        Some(builtin) => of_builtin(builtin, cursor, workspace),
        None => of_function(callee, named),
    };
    let Some(Spelled { params, results, doc }) = spelled else { return Ok(Value::Null) };

    let results = match results.join(", ") {
        list if results.len() > 1 || list.contains(' ') => format!(" ({list})"),
        list => format!(" {list}"),
    };
    let label = format!("{}({}){results}", named.map_or("func", Object::name), params.join(", "));
    let is_variadic = params.last().is_some_and(|last| last.contains("..."));
    let active = arguments.min(if is_variadic { params.len() } else { usize::MAX }).saturating_sub(1);
    let parameters: Value = params.iter().map(|param| json!({"label": param})).collect();
    let signature =
        json!({"label": label.trim_end(), "parameters": parameters, "documentation": doc.unwrap_or_default()});
    Ok(json!({"signatures": [signature], "activeSignature": 0, "activeParameter": active}))
}

fn of_function<'p>(callee: Node<'p>, named: Option<Object<'p>>) -> Option<Spelled> {
    let signature = callee.ty().or(named.map(Object::ty))?.signature()?;
    let viewer = callee.file().package();
    let spell = |variable: &Object<'p>, is_variadic: bool| {
        let ty = match variable.ty().kind() {
            TypeKind::Slice(elem) if is_variadic => format!("...{}", elem.spelling(viewer)),
            _ => variable.ty().spelling(viewer),
        };
        format!("{} {ty}", variable.name()).trim_start().to_owned()
    };
    let params = signature.params.iter().zip(1..);
    Some(Spelled {
        params: params.map(|(param, nth)| spell(param, signature.variadic && nth == signature.params.len())).collect(),
        results: signature.results.iter().map(|result| spell(result, false)).collect(),
        doc: named.and_then(Object::doc),
    })
}

fn of_builtin(builtin: Object<'_>, cursor: &Cursor, workspace: &mut Workspace) -> Option<Spelled> {
    let documentation = Documentation::of(builtin, cursor, workspace)?;
    let (_, declaration) = documentation.find(builtin.name())?;
    let NodeKind::FuncDecl { ty, .. } = declaration.kind() else { return None };
    let NodeKind::FuncType { params, results } = ty.kind() else { return None };
    let spell = |field: &Node<'_>| match field.kind() {
        NodeKind::Field { names, ty, .. } if !names.is_empty() => {
            names.iter().map(|name| format!("{} {}", name.text(), ty.text())).collect()
        }
        _ => vec![field.text().into()],
    };
    let [params, results] = [params, results].map(|fields| fields.iter().flat_map(spell).collect());
    Some(Spelled { params, results, doc: declaration.doc() })
}
