//! The documents that the client has open. Only the main loop changes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{TextDocumentContentChangeEvent as Change, Uri};

use super::{Workspace, disk};
use crate::protocol::{Failure, Result};
use crate::text::{Lines, replaced};
use crate::uri::path_of;

#[derive(Clone)]
pub struct Document {
    /// As the client spelled it.
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<[u8]>,
}

/// Each change returns the path of its document, unless that is no file and so is passed over.
impl Workspace {
    pub fn open(&mut self, uri: Uri, version: i32, text: String) -> Option<PathBuf> {
        let path = path_of(&uri).filter(|path| !path.is_dir())?;
        self.revise().insert(path.clone(), Document { uri, version, text: text.into_bytes().into() });
        self.opened(&path);
        Some(path)
    }

    pub fn edit(&mut self, uri: &Uri, version: i32, changes: Vec<Change>) -> Option<PathBuf> {
        let (path, encoding) = (self.open_path(uri)?, self.client.encoding);
        let document = self.revise().get_mut(&path)?;
        for change in changes {
            document.text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into_bytes().into(),
                Change::TextDocumentContentChangePartial(part) => {
                    let lines = Lines::new(document.text.clone(), encoding);
                    replaced(&lines.text, [(lines.span(part.range), &*part.text)]).into()
                }
            };
        }
        document.version = version;
        Some(path)
    }

    pub fn close(&mut self, uri: &Uri) -> Option<PathBuf> {
        let path = self.open_path(uri)?;
        let document = self.revise().remove(&path)?;
        if !disk::read(&path).is_ok_and(|saved| saved == *document.text) {
            self.mark_changed([path.clone()]);
        }
        Some(path)
    }

    fn open_path(&self, uri: &Uri) -> Option<PathBuf> {
        self.path(uri).ok().filter(|path| self.documents.contains_key(path))
    }

    fn revise(&mut self) -> &mut BTreeMap<PathBuf, Document> {
        std::mem::take(&mut self.cancel).cancel();
        Arc::make_mut(&mut self.documents)
    }

    pub fn documents(&self) -> &BTreeMap<PathBuf, Document> {
        &self.documents
    }

    pub fn path(&self, uri: &Uri) -> Result<PathBuf> {
        let open = self.documents.iter().find(|(_, document)| document.uri == *uri).map(|(path, _)| path.clone());
        open.or_else(|| path_of(uri)).ok_or_else(|| Failure::quiet(format!("{uri} does not name a file")))
    }

    /// The text of a file: that of its buffer, or else that on disk.
    pub fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        let unreadable = |error| Failure::new(gander::Error::unreadable(path, &error).to_string());
        let saved = || disk::read(path).map(Arc::from).map_err(unreadable);
        self.documents.get(path).map_or_else(saved, |document| Ok(document.text.clone()))
    }

    pub fn is_saved(&self, path: &Path) -> bool {
        self.documents.get(path).is_none_or(|document| disk::read(path).is_ok_and(|saved| saved == *document.text))
    }
}
