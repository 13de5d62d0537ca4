//! Semantic tokens: what each identifier is. Editors colour keywords, literals and comments by themselves.

use std::path::Path;

use gander::{Kind, Node, Object, ObjectKind, Span, TypeKind};
use lsp_types::{
    Position, SemanticToken, SemanticTokenModifiers as Modifier, SemanticTokenTypes as Class, SemanticTokens,
    SemanticTokensLegend, SemanticTokensRangeParams,
};
use rustc_hash::FxHashSet;

use super::{meaning, recorded};
use crate::protocol::Result;
use crate::text::meet;
use crate::workspace::{WHOLE, Workspace};

const CLASSES: [Class; 11] = [
    Class::Namespace,
    Class::Type,
    Class::Interface,
    Class::Struct,
    Class::TypeParameter,
    Class::Parameter,
    Class::Variable,
    Class::Property,
    Class::Function,
    Class::Method,
    Class::Label,
];
const MODIFIERS: [Modifier; 3] = [Modifier::Definition, Modifier::Readonly, Modifier::DefaultLibrary];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: CLASSES.map(String::from).into(),
        token_modifiers: MODIFIERS.map(String::from).into(),
    }
}

pub fn of_document(path: &Path, workspace: &Workspace) -> Result<Option<SemanticTokens>> {
    tokens(path, WHOLE, workspace).map(Some)
}

pub fn of_range(params: SemanticTokensRangeParams, workspace: &Workspace) -> Result<Option<SemanticTokens>> {
    let path = workspace.path(&params.text_document.uri)?;
    tokens(&path, workspace.lines(&path)?.span(params.range), workspace).map(Some)
}

fn tokens(path: &Path, wanted: Span, workspace: &Workspace) -> Result<SemanticTokens> {
    let (program, lines) = (workspace.record(path)?, workspace.lines(path)?);
    let file = recorded(path, &program)?;
    let declarations = file.declarations().filter(|declaration| meet(declaration.span(), wanted));
    let names = file.package_name().into_iter().chain(declarations.flat_map(Node::walk));
    let (mut position, mut last, mut end) = (lines.positions(), Position::default(), 0);
    let (mut data, mut parameters) = (Vec::new(), FxHashSet::default());
    // The parser makes up a name where one is missing.
    for name in names.filter(|node| node.name().is_some_and(|name| node.text() == name)) {
        let object = meaning(name);
        if name.parent().is_some_and(|parent| parent.tag() == Kind::Field) {
            parameters.extend(name.definition());
        }
        let class = match object {
            Some(object) => class(object, parameters.contains(&object)),
            None if Some(name) == file.package_name() => Class::Namespace,
            None => continue,
        };
        let span = name.span();
        if span.start < end || !meet(span, wanted) {
            continue;
        }
        let modifiers = [
            name.definition().is_some(),
            object.is_some_and(|it| matches!(it.kind(), ObjectKind::Const | ObjectKind::Nil)),
            object.is_some_and(|it| it.package().is_none()),
        ];
        let start = position(span.start);
        data.push(SemanticToken {
            delta_line: start.line - last.line,
            delta_start: start.character - if start.line == last.line { last.character } else { 0 },
            length: workspace.client.encoding.length(name.text().as_bytes()),
            token_type: CLASSES.iter().position(|known| *known == class).unwrap_or_default() as u32,
            token_modifiers_bitset: modifiers.into_iter().rfold(0, |bits, is_set| bits << 1 | u32::from(is_set)),
        });
        (last, end) = (start, span.end);
    }
    Ok(SemanticTokens { result_id: None, data })
}

fn class(object: Object<'_>, is_parameter: bool) -> Class {
    match object.kind() {
        ObjectKind::Package => Class::Namespace,
        ObjectKind::Type if matches!(object.ty().kind(), TypeKind::Param { .. }) => Class::TypeParameter,
        ObjectKind::Type if object.ty().is_interface() => Class::Interface,
        ObjectKind::Type if object.ty().is_struct() => Class::Struct,
        ObjectKind::Type => Class::Type,
        ObjectKind::Func | ObjectKind::Builtin => Class::Function,
        ObjectKind::Method => Class::Method,
        ObjectKind::Field => Class::Property,
        ObjectKind::Label => Class::Label,
        ObjectKind::Var if is_parameter => Class::Parameter,
        _ => Class::Variable,
    }
}
