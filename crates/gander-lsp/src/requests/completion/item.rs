//! Candidates in the protocol's terms.

use std::path::PathBuf;

use gander::{Effort, Object, ObjectKind, Span, TokenKind, TypeKind};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTag, Documentation, InsertTextFormat, MarkupContent, MarkupKind,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::place::{Place, Role};
use super::rank::fits;
use super::{Candidate, What};
use crate::protocol::Result;
use crate::requests::Cursor;
use crate::requests::hover::markdown;
use crate::spell::{Speller, join};
use crate::text::Lines;
use crate::workspace::Workspace;

/// For a client that does not ask for documentation, so many of the best items come with it.
const DOCUMENTED: usize = 20;
const DEPRECATION_PENALTY: f32 = 3.0;

/// What an item needs to have its documentation found later.
#[derive(Serialize, Deserialize)]
struct Origin {
    document: PathBuf,
    declared_in: PathBuf,
    offset: u32,
}

pub fn of_words(
    words: Vec<String>,
    replaced: Span,
    cursor: &Cursor,
    workspace: &Workspace,
) -> Result<Vec<CompletionItem>> {
    let lines = workspace.lines(&cursor.path)?;
    let item = |(rank, word): (usize, String)| plain(&word, word.clone(), rank, replaced, &lines);
    Ok(words.into_iter().enumerate().map(item).collect())
}

fn plain(label: &str, inserted: String, rank: usize, replaced: Span, lines: &Lines) -> CompletionItem {
    CompletionItem {
        label: label.into(),
        sort_text: Some(format!("{rank:05}")),
        preselect: (rank == 0).then_some(true),
        text_edit: Some(lines.edit(replaced, inserted).into()),
        ..Default::default()
    }
}

pub fn of_candidates<'p>(
    scored: Vec<(f32, Candidate<'p>)>,
    place: &Place<'p>,
    cursor: &Cursor,
    workspace: &Workspace,
) -> Result<Vec<CompletionItem>> {
    let judge = |(score, candidate): (f32, Candidate<'p>)| {
        let is_deprecated = object_of(&candidate).is_some_and(is_deprecated);
        (score - f32::from(is_deprecated) * DEPRECATION_PENALTY, candidate, is_deprecated)
    };
    let mut judged: Vec<_> = scored.into_iter().map(judge).collect();
    judged.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));

    let (lines, speller, client) = (workspace.lines(&cursor.path)?, Speller::new(place.file), &workspace.client);
    let mut imports = FxHashMap::default();
    let item = |(rank, (_, candidate, is_deprecated)): (usize, (f32, Candidate<'p>, bool))| {
        let object = object_of(&candidate);
        let snippet = snippet(&candidate, place).filter(|_| client.takes_snippets);
        let import = candidate.import.map(|path| {
            let edit = imports.entry(path).or_insert_with(|| gander::fix::add_import(&lines.text, path));
            vec![lines.text_edit(edit)]
        });
        let doc =
            object.filter(|_| !client.resolves_documentation && rank < DOCUMENTED).and_then(Object::comment_above);
        let origin = object.filter(|_| doc.is_none()).and_then(|object| {
            Some(Origin { document: cursor.path.clone(), declared_in: object.path()?.into(), offset: object.offset()? })
        });
        CompletionItem {
            kind: Some(kind(candidate.what)),
            detail: detail(&candidate, &speller),
            documentation: doc.as_deref().map(documentation),
            tags: is_deprecated.then(|| vec![CompletionItemTag::Deprecated]),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::Snippet),
            additional_text_edits: import,
            data: origin.and_then(|origin| serde_json::to_value(origin).ok()),
            ..plain(candidate.name(), snippet.unwrap_or(candidate.name().into()), rank, place.typing.word, &lines)
        }
    };
    Ok(judged.into_iter().enumerate().map(item).collect())
}

pub fn resolve(mut item: CompletionItem, workspace: &Workspace) -> Result<CompletionItem> {
    let doc = || {
        let Origin { document, declared_in, offset } = Origin::deserialize(item.data.as_ref()?).ok()?;
        let program = workspace.check(&workspace.home_snapshot(&document).ok()?, |_| Effort::Trust).ok()?;
        let name = program.parse(&declared_in, &*workspace.read(&declared_in).ok()?).node_at(offset)?;
        name.parent().filter(|_| name.name() == Some(&item.label))?.doc()
    };
    item.documentation = doc().as_deref().map(documentation).or(item.documentation);
    Ok(item)
}

fn object_of<'p>(candidate: &Candidate<'p>) -> Option<Object<'p>> {
    if let What::Object(object) | What::Key(object) = candidate.what { Some(object) } else { None }
}

fn documentation(doc: &str) -> Documentation {
    MarkupContent { kind: MarkupKind::Markdown, value: markdown(doc) }.into()
}

fn is_deprecated(object: Object<'_>) -> bool {
    object.comment_above().is_some_and(|doc| doc.split("\n\n").any(|paragraph| paragraph.starts_with("Deprecated: ")))
}

/// A call with a placeholder for each argument, or a key with its colon.
fn snippet<'p>(candidate: &Candidate<'p>, place: &Place<'p>) -> Option<String> {
    let function = match candidate.what {
        What::Key(field) if !place.is_before(TokenKind::Colon) => return Some(format!("{}: $0", field.name())),
        What::Object(object) if !place.is_before(TokenKind::LeftParen) && place.role != Role::Type => object,
        _ => return None,
    };
    let (name, ty) = (function.name(), function.ty());
    let is_wanted_itself = candidate.import.is_none() && place.expected.ty.is_some_and(|wanted| fits(ty, wanted));
    match function.kind() {
        ObjectKind::Builtin => Some(format!("{name}($1)")),
        ObjectKind::Func | ObjectKind::Method if !is_wanted_itself => {
            // The arguments for `...T` can be left out.
            let count = ty.params().len() - usize::from(ty.is_variadic() && ty.params().len() > 1);
            let placeholder = |(param, nth): (Object, usize)| format!("${{{nth}:{}}}", param.name());
            Some(format!("{name}({})", join(ty.params().take(count).zip(1..).map(placeholder), ", ")))
        }
        _ => None,
    }
}

fn detail<'p>(candidate: &Candidate<'p>, speller: &Speller<'p>) -> Option<String> {
    let about = object_of(candidate).and_then(|object| match (object.kind(), object.ty().underlying().kind()) {
        (ObjectKind::Package, _) => object.imported().map(|package| format!("{:?}", package.path())),
        (ObjectKind::Type, TypeKind::Struct(_)) => Some("struct{…}".into()),
        (ObjectKind::Type, TypeKind::Interface { .. }) => Some("interface{…}".into()),
        (ObjectKind::Type, _) => Some(speller.ty(object.ty().underlying())),
        _ => object.ty().is_valid().then(|| speller.ty(object.ty())),
    });
    match (about, candidate.import) {
        (Some(about), Some(path)) => Some(format!("{about} (from {path:?})")),
        (None, Some(path)) => Some(format!("{path:?}")),
        (about, None) => about,
    }
}

fn kind(what: What<'_>) -> CompletionItemKind {
    use CompletionItemKind as Item;
    let object = match what {
        What::Object(object) | What::Key(object) => object,
        What::Keyword(_) => return Item::Keyword,
        What::Package(_) => return Item::Module,
    };
    match object.kind() {
        ObjectKind::Method => Item::Method,
        ObjectKind::Func | ObjectKind::Builtin => Item::Function,
        ObjectKind::Field => Item::Field,
        ObjectKind::Type if object.ty().is_interface() => Item::Interface,
        ObjectKind::Type if object.ty().is_struct() => Item::Struct,
        ObjectKind::Type => Item::Class,
        ObjectKind::Package => Item::Module,
        ObjectKind::Const => Item::Constant,
        _ => Item::Variable,
    }
}
