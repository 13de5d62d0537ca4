//! goimports' edits and order: one declaration, whose runs are sorted and then divided by where packages come from.

use std::mem;

use gander_syntax::{Span, quote};

use super::sort::{is_duplicate, order, runs};
use super::{Import, ImportDecl};
use crate::document::Document;

/// An import as it is written: `name "path"`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImportSpec {
    pub path: String,
    pub name: Option<String>,
}

/// A change to the imports of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportChange {
    Add(ImportSpec),
    Remove(ImportSpec),
    /// Gives the name to the import of the path.
    Name(ImportSpec),
}

/// The kinds of import, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Standard,
    Other,
    AppEngine,
    Local,
}

fn origin(path: &str, local_prefixes: &[String]) -> Origin {
    match path.split('/').next() {
        _ if local_prefixes.iter().any(|prefix| path.starts_with(prefix) || prefix.strip_suffix('/') == Some(path)) => {
            Origin::Local
        }
        _ if path.starts_with("appengine") => Origin::AppEngine,
        Some(host) if host.contains('.') => Origin::Other,
        _ => Origin::Standard,
    }
}

impl<'a> Document<'a> {
    pub fn change_imports(&mut self, changes: &'a [ImportChange]) {
        for change in changes {
            match change {
                ImportChange::Add(spec) => self.add_import(spec),
                ImportChange::Remove(spec) => self.remove_import(spec),
                ImportChange::Name(spec) => {
                    let imports = self.imports.iter_mut().flat_map(|decl| &mut decl.specs);
                    imports.filter(|import| import.path == spec.path).for_each(|it| it.name = spec.name.as_deref());
                }
            }
        }
    }

    fn remove_import(&mut self, spec: &ImportSpec) {
        let is_it = |import: &Import| import.path == spec.path && import.name == spec.name.as_deref();
        for mut decl in mem::take(&mut self.imports) {
            let count = decl.specs.len();
            while let Some(index) = decl.specs.iter().position(is_it) {
                let removed = decl.specs.remove(index);
                if decl.specs.len() == 1 {
                    self.remove_comments_of(&removed);
                }
                // Its line goes too, unless there is an empty one above it.
                if let Some(above) = decl.specs[..index].last()
                    && self.lines.distance(above.path_start, removed.path_start, 2) < 2
                {
                    self.lines.join_next(removed.path_start);
                }
                if let [only] = &decl.specs[..]
                    && let Some(doc) = self.comments.doc(only.span.start)
                {
                    self.lines.close_gap(decl.start, self.comments.start(doc));
                }
            }
            if count == 0 || !decl.specs.is_empty() {
                self.imports.push(decl);
            }
        }
    }

    fn remove_comments_of(&mut self, import: &Import) {
        let comments = &self.comments;
        let line_start = self.lines.line_start(import.span.start);
        let before =
            comments.between(line_start, import.span.start).first().into_iter().chain(comments.doc(import.span.start));
        let starts = before.map(|group| comments.start(group)).chain(import.comment.as_ref().map(|it| it.span.start));
        for start in starts.collect::<Vec<_>>() {
            self.comments.remove(start);
        }
    }

    /// A new import goes after the one whose path is most like its own, and so into that run.
    fn add_import(&mut self, spec: &'a ImportSpec) {
        let (index, after) = self.neighbour_of(&spec.path).unwrap_or_else(|| {
            let last_comment =
                self.comments.between(0, self.lines.next_line_start(self.start).unwrap_or(u32::MAX)).last();
            let after_clause = last_comment.map_or(self.start, |group| self.comments.end(group) + 2);
            let start = self.imports.last().map_or(after_clause, ImportDecl::end);
            self.imports.push(ImportDecl { start, open: None, close: None, specs: Vec::new() });
            (self.imports.len() - 1, None)
        });
        let decl = &mut self.imports[index];
        let neighbour = after.map(|after| &decl.specs[after]);
        let place = neighbour.map_or(decl.start, |it| it.comment.as_ref().map_or(it.span.start, |note| note.span.end));
        let (path, literal) = (spec.path.as_str().into(), quote(spec.path.as_bytes()).into());
        let import = Import {
            name: spec.name.as_deref(),
            path,
            literal,
            comment: None,
            span: Span::at(place),
            path_start: place,
            has_moved: true,
        };
        decl.specs.insert(after.map_or(0, |after| after + 1), import);
        decl.open = decl.open.or(Some(decl.specs[0].span.start)).filter(|_| decl.specs.len() > 1);
        self.merge_import_decls();
    }

    /// The indices of a declaration, and of a spec in it unless it is empty.
    fn neighbour_of(&self, path: &str) -> Option<(usize, Option<usize>)> {
        let (mut best, mut most_shared) = (None, None);
        for (index, decl) in self.imports.iter().enumerate().filter(|(_, decl)| !decl.imports_c()) {
            if decl.specs.is_empty() && most_shared.is_none() {
                best = Some((index, None));
            }
            // A path that shares nothing with any goes to the first that is not standard, if it is not either.
            let mut moves_on = path.contains('.');
            for (place, import) in decl.specs.iter().enumerate() {
                let prefix = import.path.bytes().zip(path.bytes()).take_while(|(a, b)| a == b);
                let shared = Some(prefix.filter(|&(byte, _)| byte == b'/').count());
                if shared > most_shared || most_shared == Some(0) && moves_on {
                    (best, most_shared) = (Some((index, Some(place))), shared);
                }
                moves_on &= !import.path.contains('.');
            }
        }
        best
    }

    /// The comment above `import "C"` is code, so such a declaration stays apart.
    pub fn merge_import_decls(&mut self) {
        let Some(first) = self.imports.iter().position(|decl| !decl.imports_c()) else { return };
        let later: Vec<_> = self.imports.extract_if(first + 1.., |decl| !decl.imports_c()).collect();
        let first = &mut self.imports[first];
        for decl in later {
            first.open = Some(first.start);
            first.specs.extend(decl.specs.into_iter().map(|import| {
                let start = if import.name.is_some() { import.span.start } else { first.start };
                let span = Span::new(start, first.start + import.literal.len() as u32);
                Import { span, path_start: first.start, ..import }
            }));
        }
    }

    pub fn sort_imports_by_origin(&mut self, local_prefixes: &[String]) {
        let mut decls = mem::take(&mut self.imports);
        decls.retain(|decl| !decl.specs.is_empty());
        for decl in decls.iter_mut().filter(|decl| decl.open.is_some()) {
            for run in runs(mem::take(&mut decl.specs), &self.lines) {
                decl.specs.extend(self.sort_run(run, local_prefixes));
            }
            if let Some((last, close)) = decl.specs.last().zip(decl.close)
                && self.lines.distance(last.span.start, close, 2) == 2
            {
                self.lines.set_line_start(self.lines.line_start(close), false);
            }
        }
        self.imports = decls;
    }

    /// The sorted specs and their comments are packed on the run's first line, and the printer spreads them again.
    fn sort_run(&mut self, run: Vec<Import<'a>>, local_prefixes: &[String]) -> Vec<Import<'a>> {
        let [first, .., last] = &run[..] else { return run };
        let (mut place, run_end) = (first.span, self.lines.next_line_start(last.span.end).unwrap_or(u32::MAX));
        let first_group = self.comments.first_from(place.start);
        let count = self.comments.groups[first_group..].iter().take_while(|it| self.comments.end(it) < run_end).count();
        let mut entries: Vec<_> = run.into_iter().map(|import| (import, Vec::new())).collect();
        let mut owner = 0;
        for group in first_group..first_group + count {
            let start = self.comments.start(&self.comments.groups[group]);
            owner += entries[owner + 1..].iter().take_while(|(import, _)| import.span.start <= start).count();
            entries[owner].1.push(group);
        }
        let origin = |import: &Import| origin(&import.path, local_prefixes);
        entries.sort_by(|(a, _), (b, _)| (origin(a), order(a)).cmp(&(origin(b), order(b))));

        let mut sorted = Vec::new();
        let mut entries = entries.into_iter().peekable();
        while let Some((mut import, groups)) = entries.next() {
            if entries.peek().is_some_and(|(next, _)| is_duplicate(&import, next)) {
                self.lines.join_next(import.span.start);
                continue;
            }
            import.move_to(place);
            place = Span::at(place.end);
            for group in groups {
                for comment in self.comments.of_mut(group) {
                    comment.start = import.span.end;
                    place = Span::at(comment.end());
                }
            }
            sorted.push(import);
        }
        self.comments.sort(first_group..first_group + count);
        self.lines.join(sorted[0].span.start, sorted[sorted.len() - 1].span.start);
        sorted
    }

    /// Puts an empty line between neighbours of different origins, in a document that is as it was parsed.
    pub fn separate_imports_by_origin(&mut self, local_prefixes: &[String]) {
        for start in self.changes_of_origin(local_prefixes) {
            self.lines.set_line_start(self.lines.line_start(start) + 1, true);
        }
    }

    /// Whether those lines are there, and there is no comment among the imports that gofmt's sorting could move.
    pub fn are_imports_plainly_separated(&self, local_prefixes: &[String]) -> bool {
        self.changes_of_origin(local_prefixes).is_empty()
            && self.imports.iter().all(|decl| self.comments.between(decl.start, decl.end()).is_empty())
    }

    /// The starts of the imports that are directly below one of another origin.
    fn changes_of_origin(&self, local_prefixes: &[String]) -> Vec<u32> {
        let is_change = |pair: &&[Import]| {
            origin(&pair[0].path, local_prefixes) != origin(&pair[1].path, local_prefixes)
                && self.lines.distance(pair[0].span.end, pair[1].span.start, 2) == 1
        };
        let pairs = self.imports.iter().flat_map(|decl| decl.specs.windows(2));
        pairs.filter(is_change).map(|pair| pair[1].span.start).collect()
    }
}
