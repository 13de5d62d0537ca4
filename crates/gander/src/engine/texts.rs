//! Unsaved buffers, and parsed files that outlive an engine.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gander_modules::Graph;
use gander_syntax::{Options, Span};
use gander_types::ParsedFile;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) type Buffers = FxHashMap<PathBuf, Arc<[u8]>>;

/// A clone keeps the buffers as they were, and shares the parsed files.
#[derive(Clone, Default)]
pub(crate) struct Texts {
    /// They may be newer than the overlay with which the graph was loaded.
    pub buffers: Arc<Buffers>,
    /// Whether files that import `"C"` are taken as they were written, in place of cgo's output.
    pub as_written: bool,
    /// The only function bodies to check are those that meet this span of this file.
    pub focus: Option<(Arc<Path>, Span)>,
    /// Directories whose files no later engine will ask for.
    not_kept: Arc<FxHashSet<Arc<Path>>>,
    parsed: Arc<Mutex<FxHashMap<Arc<Path>, Kept>>>,
}

#[derive(Clone)]
struct Kept {
    file: Arc<ParsedFile>,
    from_buffer: bool,
}

impl Texts {
    pub fn read(&self, graph: &Graph, path: &Path) -> io::Result<Vec<u8>> {
        self.buffers.get(path).map_or_else(|| graph.read(path), |text| Ok(text.to_vec()))
    }

    /// A file on disk is read once, and then taken to be unchanged.
    pub fn parse(
        &self,
        graph: &Graph,
        path: &Arc<Path>,
        options: Options,
        language: u32,
    ) -> io::Result<Arc<ParsedFile>> {
        let buffer = self.buffers.get(&**path);
        let is_current = |Kept { file, from_buffer }: &Kept| {
            // A tree with its layout serves where none is needed.
            (file.options, file.language)
                == (Options { layout: options.layout | file.options.layout, ..options }, language)
                && buffer.map_or(!from_buffer, |text| file.text == **text)
        };
        let known = self.parsed().get(path).cloned();
        if let Some(kept) = known.filter(is_current) {
            return Ok(kept.file);
        }
        let file = Arc::new(ParsedFile::parse(path.clone(), self.read(graph, path)?, options, language));
        if !path.parent().is_some_and(|dir| self.not_kept.contains(dir)) {
            self.parsed().insert(path.clone(), Kept { file: file.clone(), from_buffer: buffer.is_some() });
        }
        Ok(file)
    }

    /// A clone that does not keep the files that it parses in `dirs`.
    pub fn not_keeping(&self, dirs: FxHashSet<Arc<Path>>) -> Texts {
        Texts { not_kept: Arc::new(dirs), ..self.clone() }
    }

    /// Stops sharing with earlier clones, which may be reading what was at or below `path` right now.
    pub fn forget(&mut self, path: &Path) {
        if Arc::get_mut(&mut self.parsed).is_none() {
            let copy = self.parsed().clone();
            self.parsed = Arc::new(Mutex::new(copy));
        }
        self.parsed().retain(|file, _| !file.starts_with(path));
    }

    fn parsed(&self) -> MutexGuard<'_, FxHashMap<Arc<Path>, Kept>> {
        self.parsed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
