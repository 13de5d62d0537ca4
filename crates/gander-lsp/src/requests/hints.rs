//! Inlay hints: what the compiler knows and the code does not say.

use gander::{Call, Category, Kind, Node, NodeKind, Nodes, ObjectKind};
use lsp_types::{InlayHint, InlayHintKind, InlayHintParams};

use super::recorded;
use crate::protocol::Result;
use crate::spell::{Speller, join};
use crate::text::meet;
use crate::workspace::Workspace;

/// In characters. A longer hint pushes the code out of sight.
const MAX_LABEL: usize = 48;

enum Hint {
    /// `x«int» := f()`
    Type(String),
    /// `f«[int]»(1)`
    TypeArguments(String),
    /// `f(«count:» 1)`
    Parameter(String),
    /// `Red «= 2»`
    Value(String),
}

pub fn hints(params: InlayHintParams, workspace: &Workspace) -> Result<Option<Vec<InlayHint>>> {
    let path = workspace.path(&params.text_document.uri)?;
    let (program, lines) = (workspace.record(&path)?, workspace.lines(&path)?);
    let (file, wanted) = (recorded(&path, &program)?, lines.span(params.range));
    let (speller, mut hints) = (Speller::new(file), Vec::new());
    for node in file.declarations().filter(|declaration| meet(declaration.span(), wanted)).flat_map(Node::walk) {
        match node.kind() {
            NodeKind::Define { left, right } if !right.iter().all(shows_its_type) => {
                hints.extend(types(left, &speller))
            }
            NodeKind::Range { left, define: true, .. } => hints.extend(types(left, &speller)),
            NodeKind::ValueSpec { names, values, .. }
                if node.parent().is_some_and(|it| it.tag() == Kind::ConstDecl) =>
            {
                hints.extend(constant_values(node, names, values))
            }
            NodeKind::Name(_) => hints.extend(type_arguments(node, &speller)),
            NodeKind::Call { .. } => hints.extend(node.as_call().into_iter().flat_map(parameters)),
            _ => {}
        }
    }
    hints.retain(|(offset, _)| (wanted.start..=wanted.end).contains(offset));
    hints.sort_by_key(|&(offset, _)| offset);
    let mut position = lines.positions();
    let render = |(offset, hint)| {
        let (label, kind, left, right) = match hint {
            Hint::Type(ty) => (ty, Some(InlayHintKind::Type), true, false),
            Hint::TypeArguments(list) => (list, Some(InlayHintKind::Type), false, false),
            Hint::Parameter(name) => (format!("{name}:"), Some(InlayHintKind::Parameter), false, true),
            Hint::Value(value) => (format!("= {value}"), None, true, false),
        };
        let label = label.char_indices().nth(MAX_LABEL).map_or(label.clone(), |(end, _)| format!("{}…", &label[..end]));
        InlayHint::new(position(offset), label.into(), kind, None, None, Some(left), Some(right), None)
    };
    Ok(Some(hints.into_iter().map(render).collect()))
}

/// As `T{}`, `&T{}`, `T(x)`, `x.(T)` and `"text"` do.
fn shows_its_type(value: Node<'_>) -> bool {
    match value.kind() {
        NodeKind::Composite { .. } | NodeKind::Literal(_) | NodeKind::FuncLit { .. } | NodeKind::Assert { .. } => true,
        NodeKind::Unary { operand, .. } => operand.tag() == Kind::Composite,
        NodeKind::Call { callee, .. } => {
            callee.category() == Some(Category::Type) || value.as_call_of("make").is_some()
        }
        _ => false,
    }
}

fn types<'p>(names: Nodes<'p>, speller: &Speller<'p>) -> impl Iterator<Item = (u32, Hint)> {
    names.iter().filter_map(|name| {
        let variable = name.definition().filter(|it| it.name() != "_" && it.ty().is_valid())?;
        Some((name.span().end, Hint::Type(speller.ty(variable.ty()))))
    })
}

fn constant_values<'p>(spec: Node<'p>, names: Nodes<'p>, values: Nodes<'p>) -> Option<(u32, Hint)> {
    let is_hidden = values.is_empty() || values.walk().any(|node| node.name() == Some("iota"));
    let values: Option<Vec<_>> = names.iter().map(|name| Some(name.value()?.to_string())).collect();
    Some((spec.span().end, Hint::Value(values.filter(|_| is_hidden)?.join(", "))))
}

fn type_arguments<'p>(name: Node<'p>, speller: &Speller<'p>) -> Option<(u32, Hint)> {
    let instance = name.instance().filter(|_| name.referent().is_some_and(|it| it.kind() != ObjectKind::Type))?;
    let generic = name.parent().filter(|parent| parent.tag() == Kind::Selector).unwrap_or(name);
    let written = match generic.parent()?.kind() {
        NodeKind::Index { base, indices } if base == generic => Some(indices),
        _ => None,
    };
    let inferred = instance.args.get(written.map_or(0, Nodes::len)..).filter(|rest| !rest.is_empty())?;
    let list = join(inferred.iter().map(|&ty| speller.ty(ty)), ", ");
    Some(match written.and_then(Nodes::last) {
        Some(last) => (last.span().end, Hint::TypeArguments(format!(", {list}"))),
        None => (name.span().end, Hint::TypeArguments(format!("[{list}]"))),
    })
}

/// Only for an argument such as `0`, `true` or `nil`, which has no name of its own to explain it.
fn parameters(call: Call<'_>) -> impl Iterator<Item = (u32, Hint)> {
    let ty = call.callee.ty().filter(|_| !matches!(call.callee.category(), Some(Category::Type | Category::Builtin)));
    let fixed = ty.map_or(0, |ty| ty.params().len() - usize::from(ty.is_variadic()));
    let params = ty.into_iter().flat_map(|ty| ty.params()).take(if fixed > 1 { fixed } else { 0 });
    params.zip(call.args).filter_map(|(param, argument)| {
        let is_bare = argument.tag() == Kind::Literal || matches!(argument.name(), Some("true" | "false" | "nil"));
        (is_bare && !matches!(param.name(), "" | "_"))
            .then(|| (argument.span().start, Hint::Parameter(param.name().into())))
    })
}
