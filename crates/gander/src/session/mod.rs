//! One program after another, from files that change.
//!
//! A session keeps the two things that are slow to make and seldom change: the graph of packages,
//! and the outlines of files. Types are never kept. Each program resolves the few declarations that
//! it needs afresh and is dropped whole, so nothing has to be invalidated and nothing piles up.

mod importable;
mod snapshot;
mod unit;

use std::path::Path;
use std::sync::Arc;

use gander_modules::{Config, Error, Graph};
pub use importable::Importable;
pub use snapshot::Snapshot;
pub use unit::{Unit, Variant};

use crate::engine::{Buffers, Texts};

/// The packages that some patterns name, over time. It never watches the disk: tell it what changed.
///
/// All paths given to it are absolute. A clone is cheap, and edits can be tried out on it.
///
/// ```no_run
/// # use gander::{Config, Effort, Session};
/// # let (path, text) = (std::path::Path::new(""), "");
/// let mut session = Session::new(Config::new("."), &["./..."]);
/// session.set_buffer(path, text.as_bytes());
/// let snapshot = session.snapshot()?;
/// let edited = snapshot.holding(path);
/// let program = snapshot.check(|unit| if edited.contains(&unit) { Effort::Record } else { Effort::Trust })?;
/// # Ok::<(), gander::Error>(())
/// ```
#[derive(Clone)]
pub struct Session {
    config: Config,
    patterns: Vec<String>,
    texts: Texts,
    /// Absent if it has to be loaded again.
    graph: Option<Arc<Graph>>,
}

impl Session {
    /// Nothing is read before the first [`Self::snapshot`].
    pub fn new(config: Config, patterns: &[impl AsRef<str>]) -> Session {
        let patterns = patterns.iter().map(|pattern| pattern.as_ref().into()).collect();
        Session { config, patterns, texts: Texts::default(), graph: None }
    }

    /// Puts `text` in the place of the file at `path`, which need not exist.
    pub fn set_buffer(&mut self, path: &Path, text: impl Into<Arc<[u8]>>) {
        let text = text.into();
        self.graph.take_if(|graph| graph.is_outdated_by(path, &text));
        self.buffers().insert(path.into(), text);
    }

    /// Goes back to what the disk has at `path`.
    pub fn close_buffer(&mut self, path: &Path) {
        if self.buffers().remove(path).is_some() {
            self.disk_changed(path);
        }
    }

    /// Says that the file or directory at `path` was created, changed or removed, or anything below it.
    pub fn disk_changed(&mut self, path: &Path) {
        self.config.directories.invalidate(path);
        self.texts.forget(path);
        self.graph = None;
    }

    /// The packages and buffers as they are now. This costs next to nothing unless the disk changed, or the part
    /// of a buffer that the go command reads: build constraints, package clause, imports and embedded files.
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let graph = self.graph.take().map_or_else(|| self.load(), Ok)?;
        self.graph = Some(graph.clone());
        Ok(Snapshot { graph, lang: self.config.lang, texts: self.texts.clone() })
    }

    fn load(&self) -> Result<Arc<Graph>, Error> {
        // Merely looking at a file of the standard library must not stop that from being trusted.
        let edited =
            self.texts.buffers.iter().filter(|(path, text)| !std::fs::read(path).is_ok_and(|saved| saved == ***text));
        let mut config = self.config.clone();
        config.overlay.extend(edited.map(|(path, text)| (path.clone(), text.clone())));
        gander_modules::load(&config, &self.patterns).map(Arc::new)
    }

    fn buffers(&mut self) -> &mut Buffers {
        Arc::make_mut(&mut self.texts.buffers)
    }
}
