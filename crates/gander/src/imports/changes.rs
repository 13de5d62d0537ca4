//! Which imports a file lacks, and which it does not use.

use std::path::Path;

use super::names::assumed_name;
use super::outline::{self, Outline};
use super::references::references;
use super::search::{Reach, Search};
use super::{Chooser, ImportChange, ImportSpec, Reference};

impl Chooser {
    /// What goimports would change in the imports of `file`, if that had `text`.
    ///
    /// Nothing else is read if the paths of its imports account for all that it refers to. While a name is left
    /// unexplained, an import whose package cannot be found stays, since that may be its name.
    pub fn changes(&self, file: &Path, text: &[u8]) -> Vec<ImportChange> {
        let parsed = outline::parse(text, false);
        let outline = Outline::of(&parsed, text);
        let references = references(&parsed, &outline);
        let is_by_name =
            |import: &&ImportSpec| import.path != "C" && !matches!(import.name.as_deref(), Some("_" | "."));
        let mut imports: Vec<_> = outline.imports.iter().filter(is_by_name).map(Import::new).collect();
        imports.sort_by_key(|import| import.spec);
        let is_missing = |reference: &Reference, imports: &[Import]| {
            reference.name.as_str() != "C" && imports.iter().all(|import| import.name != reference.name.as_str())
        };

        let mut missing: Vec<_> = references.values().filter(|reference| is_missing(reference, &imports)).collect();
        let mut added = Vec::new();
        if !missing.is_empty() {
            let search = Search::new(self, file, Reach::Far).in_package(outline.package);
            let mut siblings = search.siblings();
            siblings.retain(|sibling| sibling.package == outline.package);
            missing.retain(|reference| !siblings.iter().any(|sibling| sibling.names.contains_key(&reference.name)));
            let unused = imports.iter_mut().filter(|import| !references.contains_key(&*import.name));
            unused.filter(|_| !missing.is_empty()).for_each(|import| import.look_up(self));
            missing.retain(|reference| is_missing(reference, &imports));
            added.extend(missing.iter().filter_map(|it| search.best_matches(it).into_iter().next()));
            added.sort();
        }

        let is_explained = added.len() == missing.len();
        let mut changes = Vec::new();
        for Import { spec, name, is_lost } in imports {
            if references.contains_key(&*name) {
                let is_surprising = spec.name.is_none() && name != assumed_name(&spec.path);
                changes.extend(is_surprising.then(|| ImportChange::Name(named(&spec.path, &name))));
            } else if is_explained || !is_lost {
                changes.push(ImportChange::Remove(spec.clone()));
            }
        }
        changes.extend(added.into_iter().map(ImportChange::Add));
        keep_embed(&outline, text, &mut changes);
        changes
    }
}

/// An import that the file has, and the name by which the file knows it.
struct Import<'o> {
    spec: &'o ImportSpec,
    name: String,
    /// Its package was looked for and not found, so the name is a guess.
    is_lost: bool,
}

impl<'o> Import<'o> {
    fn new(spec: &'o ImportSpec) -> Import<'o> {
        Import { spec, name: spec.name.clone().unwrap_or_else(|| assumed_name(&spec.path).into()), is_lost: false }
    }

    fn look_up(&mut self, chooser: &Chooser) {
        if self.spec.name.is_none() {
            match chooser.package_name(&self.spec.path) {
                Some(name) => self.name = name,
                None => self.is_lost = true,
            }
        }
    }
}

fn named(path: &str, name: &str) -> ImportSpec {
    ImportSpec { path: path.into(), name: Some(name.into()) }
}

/// A file with a `//go:embed` directive has to import `embed`, even if it does not refer to it.
fn keep_embed(outline: &Outline, text: &[u8], changes: &mut Vec<ImportChange>) {
    const DIRECTIVE: &[u8] = b"//go:embed";
    let is_directive = |comment: &[u8]| matches!(comment.strip_prefix(DIRECTIVE), Some([b' ' | b'\t', ..]));
    if memchr::memmem::find(text, DIRECTIVE).is_none()
        || !gander_syntax::comments(text).any(|span| is_directive(&text[span.range()]))
    {
        return;
    }
    let is_embed = |spec: &ImportSpec| spec.path == "embed";
    let change = changes
        .iter_mut()
        .find(|it| matches!(it, ImportChange::Add(spec) | ImportChange::Remove(spec) if is_embed(spec)));
    match change {
        Some(removal @ ImportChange::Remove(_)) => *removal = ImportChange::Name(named("embed", "_")),
        None if !outline.imports.iter().any(is_embed) => changes.push(ImportChange::Add(named("embed", "_"))),
        _ => {}
    }
}
