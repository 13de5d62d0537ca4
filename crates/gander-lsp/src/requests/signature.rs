//! The signature of the call that the cursor is in.

use gander::{Category, Node, NodeKind, Object, ObjectKind, Span};
use lsp_types::{ParameterInformation, ParameterInformationLabel, SignatureHelp, SignatureInformation};

use super::Cursor;
use super::builtins::Documentation;
use super::half_typed::Typing;
use crate::protocol::Result;
use crate::spell::Speller;
use crate::workspace::Workspace;

struct Spelled {
    params: Vec<String>,
    results: Vec<String>,
    doc: Option<String>,
}

pub fn signature_help(cursor: &Cursor, workspace: &Workspace) -> Result<Option<SignatureHelp>> {
    let Some(typing) = Typing::at(cursor, workspace)? else { return Ok(None) };
    let (program, at) = (typing.check(cursor, workspace)?, typing.word.start);
    let enclosing = cursor.file(&program)?.enclosing(Span::new(at, at + 1));
    let call =
        enclosing.into_iter().rev().take_while(|node| !matches!(node.kind(), NodeKind::Block(_))).find_map(|node| {
            let NodeKind::Call { callee, args, .. } = node.kind() else { return None };
            let is_conversion = callee.expression().is_some_and(|expression| expression.category == Category::Type);
            (callee.span().end < at && !is_conversion).then_some((callee, args.len()))
        });
    let Some((callee, arguments)) = call else { return Ok(None) };
    let named =
        if let NodeKind::Index { base, .. } = callee.kind() { base.object() } else { callee.unparen().object() };
    let spelled = match named.filter(|object| object.kind() == ObjectKind::Builtin) {
        Some(builtin) => of_builtin(builtin, cursor, workspace),
        None => of_function(callee, named),
    };
    let Some(Spelled { params, results, doc }) = spelled else { return Ok(None) };

    let results = match results.join(", ") {
        list if results.len() > 1 || list.contains(' ') => format!(" ({list})"),
        list => format!(" {list}"),
    };
    let name = named.map_or("func", Object::name);
    let label = format!("{name}({}){results}", params.join(", ")).trim_end().to_owned();
    let is_variadic = params.last().is_some_and(|last| last.contains("..."));
    let active = arguments.min(if is_variadic { params.len() } else { usize::MAX }).saturating_sub(1);
    // In `f(int, int)`, only offsets tell the parameters apart.
    let length = |text: &str| workspace.client.encoding.length(text.as_bytes());
    let parameters = params.iter().scan(length(name) + length("("), |next, param| {
        let offsets = (*next, *next + length(param));
        *next = offsets.1 + length(", ");
        let is_ambiguous = label.find(param) != label.rfind(param);
        let label = match workspace.client.takes_label_offsets || is_ambiguous {
            true => ParameterInformationLabel::Tuple(offsets),
            false => ParameterInformationLabel::String(param.clone()),
        };
        Some(ParameterInformation { label, documentation: None })
    });
    let (parameters, documentation) = (Some(parameters.collect()), doc.map(Into::into));
    let signatures = vec![SignatureInformation { label, parameters, documentation, active_parameter: None }];
    Ok(Some(SignatureHelp { signatures, active_signature: Some(0), active_parameter: Some((active as u32).into()) }))
}

fn of_function<'p>(callee: Node<'p>, named: Option<Object<'p>>) -> Option<Spelled> {
    let signature = callee.ty().or(named.map(Object::ty))?.signature()?;
    let speller = Speller::new(callee.file());
    Some(Spelled {
        params: speller.variables(&signature.params, signature.variadic),
        results: speller.variables(&signature.results, false),
        doc: named.and_then(Object::doc),
    })
}

fn of_builtin(builtin: Object<'_>, cursor: &Cursor, workspace: &Workspace) -> Option<Spelled> {
    let documentation = Documentation::of(builtin, cursor, workspace)?;
    let (_, declaration) = documentation.find(builtin.name())?;
    let NodeKind::FuncDecl { ty, .. } = declaration.kind() else { return None };
    let NodeKind::FuncType { params, results } = ty.kind() else { return None };
    let spell = |field: Node<'_>| match field.kind() {
        NodeKind::Field { names, ty, .. } if !names.is_empty() => {
            names.iter().map(|name| format!("{} {}", name.text(), ty.text())).collect()
        }
        _ => vec![field.text().into()],
    };
    let [params, results] = [params, results].map(|fields| fields.iter().flat_map(spell).collect());
    Some(Spelled { params, results, doc: declaration.doc() })
}
