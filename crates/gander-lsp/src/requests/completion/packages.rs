//! Import paths, and packages that are not imported yet, with their members.

use gander::{Importable, Span, TokenKind};
use lsp_types::CompletionItem;

use super::fuzzy::{Match, matching};
use super::place::{Place, Role};
use super::{Candidate, MAX_ITEMS, What, item};
use crate::protocol::Result;
use crate::requests::Cursor;
use crate::requests::half_typed::Typing;
use crate::workspace::{self, Workspace};

/// More packages with the typed start only hide the other candidates.
const MAX_NAMES: usize = 20;

/// What the candidates borrow from.
#[derive(Default)]
pub struct Unimported<'p> {
    /// For `str|`.
    names: Vec<Importable>,
    /// For `strings.|`.
    packages: workspace::Unimported<'p>,
}

impl<'p> Unimported<'p> {
    pub fn find(place: &Place<'p>, cursor: &Cursor, workspace: &Workspace) -> Self {
        let is_free = |name: &str| place.file.lookup(name, place.typing.word.start).is_none();
        let takes_package = matches!(place.role, Role::Type | Role::Value | Role::Statement) && place.node.is_some();
        match place.base.map(|base| base.name().filter(|name| is_free(name))) {
            Some(Some(name)) => Unimported { packages: workspace.unimported(place.file, name), names: Vec::new() },
            None if takes_package && !place.typed.is_empty() => {
                let mut names =
                    workspace.importable(&cursor.path, |it| it.name.starts_with(place.typed) && is_free(&it.name));
                names.truncate(MAX_NAMES);
                Unimported { names, ..Default::default() }
            }
            _ => Unimported::default(),
        }
    }

    pub fn candidates<'s>(&'s self, place: &Place<'_>) -> Vec<Candidate<'s>> {
        let names = self.names.iter().zip(0..).map(|(importable, nth): (_, u32)| Candidate {
            what: What::Package(&importable.name),
            nearness: -2.0 - 0.1 * nth as f32,
            import: Some(&importable.path),
        });
        let members = self.packages.packages().into_iter().zip(0..).flat_map(|(package, nth): (_, u32)| {
            let (nearness, import) = (-0.5 * nth as f32, Some(package.path()));
            place.exports(package).map(move |object| Candidate { what: What::Object(object), nearness, import })
        });
        names.chain(members).collect()
    }
}

pub fn is_in_import(typing: &Typing) -> bool {
    typing.literal.is_some_and(|literal| literal.kind == TokenKind::String)
        && typing.declaration().first().is_some_and(|keyword| keyword.kind == TokenKind::Import)
}

pub fn import_paths(typing: &Typing, cursor: &Cursor, workspace: &Workspace) -> Result<Vec<CompletionItem>> {
    let word = Span::new(typing.word.start + 1, typing.word.end);
    let typed = typing.text_of(word);
    // `http` means `net/http` as much as it means `httptest`.
    let quality =
        |it: &Importable| matching(&it.path, typed).max(matching(&it.name, typed)).filter(|&it| it > Match::Letters);
    let mut found = workspace.importable(&cursor.path, |importable| quality(importable).is_some());
    found.sort_by_key(|importable| std::cmp::Reverse((*importable.name == *typed, quality(importable))));
    let paths = found.iter().take(MAX_ITEMS).map(|importable| importable.path.to_string()).collect();
    item::of_words(paths, word, cursor, workspace)
}
