//! Spans of files, as the client names them.

use std::path::{Path, PathBuf};

use gander::{Edit, Span};
use lsp_types::{Location, Range, Uri, WorkspaceEdit};
use rustc_hash::FxHashMap;

use super::Workspace;
use crate::protocol::Result;
use crate::text::Lines;
use crate::uri::uri_of;

/// Reads and indexes each file once.
pub struct Places<'w> {
    workspace: &'w Workspace,
    files: FxHashMap<PathBuf, Lines>,
}

impl Workspace {
    pub fn places(&self) -> Places<'_> {
        Places { workspace: self, files: FxHashMap::default() }
    }

    pub fn lines(&self, path: &Path) -> Result<Lines> {
        let index = if self.documents.contains_key(path) { Lines::new } else { Lines::of_saved };
        Ok(index(self.read(path)?, self.client.encoding))
    }

    /// An open document keeps the client's own spelling.
    pub fn uri(&self, path: &Path) -> Uri {
        self.documents.get(path).map_or_else(|| uri_of(path), |document| document.uri.clone())
    }
}

impl Places<'_> {
    pub fn range(&mut self, path: &Path, span: Span) -> Range {
        self.lines(path).range(span)
    }

    /// In a file that has gone, every span is the start.
    fn lines(&mut self, path: &Path) -> &Lines {
        let workspace = self.workspace;
        let index = || workspace.lines(path).unwrap_or_else(|_| Lines::new([].into(), workspace.client.encoding));
        self.files.entry(path.into()).or_insert_with(index)
    }

    pub fn location(&mut self, path: &Path, span: Span) -> Location {
        Location { uri: self.workspace.uri(path), range: self.range(path, span) }
    }

    pub fn locations(mut self, places: impl IntoIterator<Item = (PathBuf, Span)>) -> Vec<Location> {
        places.into_iter().map(|(path, span)| self.location(&path, span)).collect()
    }

    pub fn edit<'a>(&mut self, edits: impl IntoIterator<Item = (&'a Path, Edit)>) -> WorkspaceEdit {
        let mut changes = std::collections::HashMap::<_, Vec<_>>::new();
        for (path, edit) in edits {
            changes.entry(self.workspace.uri(path)).or_default().push(self.lines(path).text_edit(&edit));
        }
        WorkspaceEdit { changes: Some(changes), ..Default::default() }
    }
}
