//! Keeps the sessions in step with the disk. The main loop only notes the news, and other threads act on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use gander::{Snapshot, Unit};

use super::disk::{Disk, Outlying};
use super::{Extent, Workspace, dir_of, is_go, is_module_file, is_source, module_root};
use crate::lock;

/// To forget more files than this one by one costs more than to start afresh.
const MANY_FILES: usize = 100;

#[derive(Default)]
pub struct Tracker {
    news: Mutex<News>,
    /// The [`News::count`] that the last scan took in.
    scanned: AtomicU64,
    /// Held throughout a scan.
    outlying: Mutex<Outlying>,
    disk: Mutex<Arc<Disk>>,
    /// What changed since the diagnostics last looked.
    changed: Mutex<BTreeSet<PathBuf>>,
}

#[derive(Default)]
struct News {
    /// How many items so far have called for a scan before the next answer.
    count: u64,
    folders: Vec<PathBuf>,
    written: BTreeSet<PathBuf>,
    /// Files outside the folders.
    opened: Vec<PathBuf>,
}

impl Workspace {
    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: Vec<PathBuf>) {
        self.hear(|news| {
            news.folders.retain(|folder| !removed.contains(folder));
            news.folders.extend(added);
            true
        });
    }

    /// Takes the client's word that something was written at `path`.
    pub fn written(&mut self, path: PathBuf) {
        let is_input = is_source(&path) && !self.documents.contains_key(&path) || is_module_file(&path);
        let is_urgent = is_input || path.is_dir() || self.disk().has_below(&path);
        self.hear(|news| {
            news.written.insert(path);
            is_urgent
        });
    }

    pub(super) fn opened(&mut self, path: &Path) {
        let root = module_root(dir_of(path)).filter(|_| is_go(path) || is_module_file(path));
        self.hear(|news| {
            let is_outside = root.is_some_and(|root| !news.folders.iter().any(|folder| root.starts_with(folder)));
            news.opened.extend(is_outside.then(|| path.into()));
            is_outside
        });
    }

    /// `note` says whether later requests have to wait for a scan.
    fn hear(&mut self, note: impl FnOnce(&mut News) -> bool) {
        let mut news = lock(&self.shared.disk.news);
        news.count += u64::from(note(&mut news));
        self.heard = news.count;
    }

    pub(super) fn disk(&self) -> Arc<Disk> {
        lock(&self.shared.disk.disk).clone()
    }

    pub(super) fn catch_up(&self) {
        let is_behind = || self.shared.disk.scanned.load(Ordering::SeqCst) < self.heard;
        if is_behind() {
            let mut outlying = lock(&self.shared.disk.outlying);
            if is_behind() {
                self.scan(&mut outlying);
            }
        }
    }

    pub fn rescan(&self) {
        self.scan(&mut lock(&self.shared.disk.outlying));
    }

    fn scan(&self, outlying: &mut Outlying) {
        let tracker = &self.shared.disk;
        let (count, written, opened) = {
            let mut news = lock(&tracker.news);
            (news.count, std::mem::take(&mut news.written), std::mem::take(&mut news.opened))
        };
        self.take_in(outlying, &written);
        // A module that the user edits belongs to the workspace, whichever folder is open.
        for path in opened {
            let root = module_root(dir_of(&path)).filter(|root| !self.disk().covers(root));
            if let Some(root) = root.filter(|_| !self.is_dependency(&path)) {
                lock(&tracker.news).folders.push(root.into());
                self.take_in(outlying, &BTreeSet::new());
            }
        }
        tracker.scanned.store(count, Ordering::SeqCst);
    }

    fn take_in(&self, outlying: &mut Outlying, written: &BTreeSet<PathBuf>) {
        let (tracker, before) = (&self.shared.disk, self.disk());
        let folders = lock(&tracker.news).folders.clone();
        let mut disk = Disk::scan(folders);
        let changed = [disk.changes_since(&before, written), outlying.update(written)].concat();
        let is_sweeping = changed.iter().any(|path| is_module_file(path));
        disk.views = if is_sweeping { disk.group_modules(|dir| self.config(dir)) } else { before.views.clone() };
        let is_sweeping = is_sweeping || disk.unreadable != before.unreadable || changed.len() > MANY_FILES;
        if disk.unreadable != before.unreadable {
            self.mark_changed(disk.views.keys().map(|dir| dir.join("go.mod")));
        }
        *lock(&tracker.disk) = Arc::new(disk);
        if is_sweeping {
            self.forget_views()
        } else {
            self.shared.sessions.forget_files(&changed)
        }
        self.mark_changed(changed);
    }

    pub fn mark_changed(&self, paths: impl IntoIterator<Item = PathBuf>) {
        lock(&self.shared.disk.changed).extend(paths);
    }

    pub fn take_changed(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut lock(&self.shared.disk.changed))
    }

    /// Has every `//go:embed` pattern matched again, since it could name any file. Returns the files with one.
    pub fn forget_embedded(&self) -> Vec<PathBuf> {
        let snapshots: Vec<_> = self.shared.sessions.views().iter().flat_map(|view| self.snapshot(view)).collect();
        let units = snapshots.iter().flat_map(Snapshot::units).filter(|&unit| is_editable(unit));
        let files = BTreeSet::from_iter(units.flat_map(Unit::embedding_files));
        let files: Vec<_> = files.into_iter().map(Path::to_owned).collect();
        self.shared.sessions.forget_files(&files);
        files
    }

    /// Makes scans cover what else the views rest on: module files above them, and packages outside the folders
    /// or in directories that patterns pass over.
    pub fn follow_inputs(&self) {
        let (mut inputs, disk) = (BTreeSet::new(), self.disk());
        for view in self.shared.sessions.views() {
            inputs.extend(view.dir.ancestors().map(|dir| dir.join("go.work")));
            if view.extent != Extent::Module {
                inputs.extend(view.dir.ancestors().map(|dir| dir.join("go.mod")));
            }
            let Ok(snapshot) = self.snapshot(&view) else { continue };
            for unit in snapshot.units().filter(|&unit| is_editable(unit)) {
                if unit.files().next().is_some_and(|path| !disk.has(path)) {
                    inputs.insert(unit.dir().into());
                    inputs.extend(unit.module().map(|module| module.dir.join("go.mod")));
                }
            }
        }
        lock(&self.shared.disk.outlying).follow(inputs);
    }
}

/// False for the standard library, the module cache, and a vendor directory, for which its modules.txt stands.
pub fn is_editable(unit: Unit<'_>) -> bool {
    let is_vendored = || unit.dir().iter().any(|name| name == "vendor");
    !unit.is_std() && unit.module().is_none_or(|module| module.is_main || module.hash.is_none() && !is_vendored())
}
