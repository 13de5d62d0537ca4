//! The names that can stand at the cursor.

use gander::{Category, File, Node, NodeKind, Object, ObjectKind, Span, TypeKind};
use lsp_types::{CompletionItem, CompletionItemKind, CompletionList, CompletionResponse, TextEdit};

use super::Cursor;
use super::half_typed::{self, Mended};
use crate::protocol::Result;
use crate::workspace::Workspace;

pub fn completion(cursor: &Cursor, workspace: &Workspace) -> Result<Option<CompletionResponse>> {
    let Some(Mended { program, word, in_literal: false }) = half_typed::mend(cursor, workspace)? else {
        return Ok(None);
    };
    let file = cursor.file(&program)?;
    let typed = String::from_utf8_lossy(&workspace.read(&cursor.path)?[word.range()]).into_owned();
    let mut objects = candidates(file, word.start);
    objects.retain(|object| {
        object.name() != "_" && object.name() != half_typed::STAND_IN && resembles(object.name(), &typed)
    });
    objects.sort_by_key(|object| !object.name().starts_with(&typed));

    let range = workspace.places().range(&cursor.path, word);
    let items = objects.iter().enumerate().map(|(rank, &object)| CompletionItem {
        label: object.name().into(),
        kind: Some(item_kind(object)),
        detail: detail(object, file),
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(TextEdit { range, new_text: object.name().into() }.into()),
        ..Default::default()
    });
    Ok(Some(CompletionList { is_incomplete: !typed.is_empty(), items: items.collect(), ..Default::default() }.into()))
}

/// The nearest come first.
fn candidates(file: File<'_>, offset: u32) -> Vec<Object<'_>> {
    let enclosing = file.enclosing(Span::new(offset, offset + 1));
    let [.., parent, typed] = enclosing[..] else { return file.visible_at(offset) };
    match parent.kind() {
        NodeKind::Selector { base, member } if member == typed => members(base),
        NodeKind::Composite { elements, .. } if elements.contains(typed) => {
            let (keys, is_keyed) = unused_keys(parent, &elements.to_vec());
            if is_keyed && !keys.is_empty() { keys } else { [keys, file.visible_at(offset)].concat() }
        }
        // A new name is being made up.
        _ if typed.definition().is_some() && !matches!(parent.kind(), NodeKind::Field { .. }) => Vec::new(),
        _ => file.visible_at(offset),
    }
}

fn members(base: Node<'_>) -> Vec<Object<'_>> {
    if let Some(package) = base.referent().and_then(Object::imported) {
        return package.exports().collect();
    }
    let Some(ty) = base.ty() else { return Vec::new() };
    let is_type = base.expression().is_some_and(|expression| expression.category == Category::Type);
    let all = if is_type { ty.method_set() } else { ty.members().into_iter().map(|member| member.object).collect() };
    let is_accessible =
        |object: &Object| ty.lookup(object.name(), base.file().package()).is_ok_and(|found| found.object == *object);
    all.into_iter().filter(is_accessible).collect()
}

/// The fields that a struct literal has yet to name, and whether it has named any.
fn unused_keys<'p>(literal: Node<'p>, elements: &[Node<'p>]) -> (Vec<Object<'p>>, bool) {
    let key = |element: &Node<'p>| if let NodeKind::KeyValue { key, .. } = element.kind() { key.name() } else { None };
    let used: Vec<_> = elements.iter().filter_map(key).collect();
    let ty = literal.ty().map(|ty| ty.pointee().unwrap_or(ty));
    let Some((ty, TypeKind::Struct(fields))) = ty.map(|ty| (ty, ty.underlying().kind())) else {
        return (Vec::new(), false);
    };
    let is_free =
        |field: &Object| !used.contains(&field.name()) && ty.lookup(field.name(), literal.file().package()).is_ok();
    (fields.iter().map(|field| field.object).filter(is_free).collect(), !used.is_empty())
}

/// Whether `name` has the letters of `typed`, in order and in either case.
fn resembles(name: &str, typed: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    typed.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
}

fn detail<'p>(object: Object<'p>, file: File<'p>) -> Option<String> {
    match object.kind() {
        ObjectKind::Package => object.imported().map(|package| package.path().into()),
        ObjectKind::Type => Some("type".into()),
        _ => object.ty().is_valid().then(|| object.ty().spelling(file.package())),
    }
}

fn item_kind(object: Object<'_>) -> CompletionItemKind {
    match object.kind() {
        ObjectKind::Method => CompletionItemKind::Method,
        ObjectKind::Func | ObjectKind::Builtin => CompletionItemKind::Function,
        ObjectKind::Field => CompletionItemKind::Field,
        ObjectKind::Var | ObjectKind::Label | ObjectKind::Nil => CompletionItemKind::Variable,
        ObjectKind::Type if object.ty().is_interface() => CompletionItemKind::Interface,
        ObjectKind::Type => CompletionItemKind::Class,
        ObjectKind::Package => CompletionItemKind::Module,
        ObjectKind::Const => CompletionItemKind::Constant,
    }
}
