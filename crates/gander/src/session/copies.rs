//! Copies of a session or a snapshot, for work that should leave no trace in the original.

use std::path::Path;

use super::{Session, Snapshot};

/// Cheap. Edits can be tried out on the copy.
impl Clone for Session {
    fn clone(&self) -> Session {
        let Session { config, patterns, texts, graph } = self;
        Session { config: config.clone(), patterns: patterns.clone(), texts: texts.clone(), graph: graph.clone() }
    }
}

impl Snapshot {
    /// A snapshot that never runs cgo. Files that import `"C"` keep their own paths and offsets, and whatever
    /// rests on a `C.name` has the invalid type and goes unchecked.
    pub fn without_cgo(mut self) -> Snapshot {
        self.texts.as_written = true;
        self
    }

    /// A snapshot whose newly parsed files are dropped with it, and not kept by the session.
    pub fn transient(mut self) -> Snapshot {
        // No file lies below a relative path, so this only ends the sharing.
        self.texts.forget(Path::new("."));
        self
    }
}
