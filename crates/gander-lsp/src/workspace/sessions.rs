//! A [`Session`] for each view, which all revisions share.
//!
//! A session is brought to the buffers of whichever revision asks for it. That costs little, since it keeps its
//! graph unless imports differ, and it spares the main loop from telling each session of each key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use gander::{Config, Session, Snapshot, Toolchain};

use super::{View, Workspace, dir_of, is_go, is_module_file, is_source};
use crate::lock;
use crate::protocol::Result;

type Buffers = BTreeMap<PathBuf, Arc<[u8]>>;

pub struct Sessions {
    config: Mutex<Config>,
    by_view: Mutex<BTreeMap<View, Arc<Mutex<Option<Loaded>>>>>,
    /// The last text of each open module file that could be loaded. A half-typed one would hide every package.
    module_files: Mutex<Buffers>,
    /// Counts the times that something was forgotten.
    generation: AtomicU64,
}

#[derive(Clone)]
struct Loaded {
    session: Session,
    buffers: Buffers,
}

impl Sessions {
    pub fn new(config: Config) -> Sessions {
        let (by_view, module_files, generation) = Default::default();
        Sessions { config: Mutex::new(config), by_view, module_files, generation }
    }

    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::SeqCst)
    }

    pub fn views(&self) -> Vec<View> {
        lock(&self.by_view).keys().cloned().collect()
    }

    pub fn has(&self, view: &View) -> bool {
        lock(&self.by_view).contains_key(view)
    }

    pub fn retain(&self, keep: impl Fn(&View) -> bool) {
        lock(&self.by_view).retain(|view, _| keep(view));
    }

    pub fn forget_files(&self, paths: &[PathBuf]) {
        let config = lock(&self.config).clone();
        paths.iter().for_each(|path| config.directories.invalidate(path));
        let slots: Vec<_> = lock(&self.by_view).values().cloned().collect();
        for slot in slots {
            lock(&slot).iter_mut().for_each(|it| paths.iter().for_each(|path| it.session.disk_changed(path)));
        }
        self.generation.fetch_add(u64::from(!paths.is_empty()), Ordering::SeqCst);
    }
}

impl Loaded {
    fn take_buffers(&mut self, buffers: Buffers) {
        self.buffers
            .keys()
            .filter(|path| !buffers.contains_key(*path))
            .for_each(|path| self.session.close_buffer(path));
        for (path, text) in &buffers {
            if !self.buffers.get(path).is_some_and(|known| Arc::ptr_eq(known, text)) {
                self.session.set_buffer(path, text.clone());
            }
        }
        self.buffers = buffers;
    }
}

impl Workspace {
    /// The view's session, loaded and with this revision's buffers. Edits can be tried out on it.
    pub fn session(&self, view: &View) -> Result<Session> {
        let slot = lock(&self.shared.sessions.by_view).entry(view.clone()).or_default().clone();
        let mut slot = lock(&slot);
        let loaded = slot.take().map_or_else(|| self.new_session(view), Ok)?;
        let loaded = slot.insert(loaded);
        loaded.take_buffers(self.buffers());
        loaded.session.snapshot()?;
        Ok(loaded.session.clone())
    }

    /// Likewise, but the workspace keeps no new session for it.
    pub fn scratch_session(&self, view: &View) -> Result<Session> {
        if self.shared.sessions.has(view) {
            return self.session(view);
        }
        let mut loaded = self.new_session(view)?;
        loaded.take_buffers(self.buffers());
        Ok(loaded.session)
    }

    /// Running cgo is too slow for a keystroke, and hides the files that the user wrote.
    pub fn snapshot(&self, view: &View) -> Result<Snapshot> {
        Ok(self.session(view)?.snapshot()?.without_cgo())
    }

    pub fn config(&self, dir: &Path) -> Config {
        Config { dir: dir.into(), ..lock(&self.shared.sessions.config).clone() }
    }

    /// It sees the open Go files of `dir` as they are in the editor.
    pub fn config_with_buffers(&self, dir: &Path) -> Config {
        let mut config = self.config(dir);
        let beside = self.documents.iter().filter(|(path, _)| dir_of(path) == dir && is_go(path));
        config.overlay.extend(beside.map(|(path, document)| (path.clone(), document.text.clone())));
        config
    }

    pub fn toolchain(&self, dir: &Path) -> Result<Toolchain> {
        Ok(self.config(dir).toolchain()?)
    }

    /// Lets builds see a module file as it is now.
    pub fn use_module_file(&self, path: &Path) {
        let mut module_files = lock(&self.shared.sessions.module_files);
        match self.documents.get(path) {
            Some(document) => module_files.insert(path.into(), document.text.clone()),
            None => module_files.remove(path),
        };
        self.shared.sessions.generation.fetch_add(1, Ordering::SeqCst);
    }

    /// Starts afresh, as after a change to go.mod or to the module cache.
    pub fn forget_views(&self) {
        let sessions = &self.shared.sessions;
        lock(&sessions.config).directories = Default::default();
        lock(&sessions.by_view).clear();
        sessions.generation.fetch_add(1, Ordering::SeqCst);
    }

    fn new_session(&self, view: &View) -> Result<Loaded> {
        let (mut config, disk) = (self.config(&view.dir), self.disk());
        // Go would give up at these. A file that no build has stands in for each.
        let stand_in: Arc<[u8]> = b"//go:build ignore\n\npackage unreadable\n"[..].into();
        config.overlay.extend(disk.unreadable.iter().map(|path| (path.clone(), stand_in.clone())));
        Ok(Loaded { session: view.session(config, &disk.members(view))?, buffers: Buffers::new() })
    }

    fn buffers(&self) -> Buffers {
        let module_files = lock(&self.shared.sessions.module_files);
        let text = |path: &PathBuf, document: &super::Document| match is_module_file(path) {
            true => module_files.get(path).cloned(),
            false => is_source(path).then(|| document.text.clone()),
        };
        self.documents.iter().filter_map(|(path, document)| Some((path.clone(), text(path, document)?))).collect()
    }
}
