//! Keeps the sessions in step with the disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gander::{Session, Snapshot, Unit};

use super::{Extent, Workspace, is_module_file};

impl Workspace {
    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: Vec<PathBuf>) {
        self.disk.folders.retain(|folder| !removed.contains(folder));
        self.disk.folders.extend(added);
        self.rescan();
    }

    /// Takes the client's word that something was written at `path`. The next scan acts on it.
    pub fn written(&mut self, path: &Path) {
        self.disk.doubt(path);
    }

    pub fn rescan(&mut self) {
        let changed = self.disk.scan();
        if changed.iter().any(|path| is_module_file(path)) {
            self.forget_views();
        }
        changed.iter().for_each(|path| self.forget_file(path));
        self.changed.extend(changed);
    }

    fn forget_file(&mut self, path: &Path) {
        self.recorded = None;
        self.config.directories.invalidate(path);
        self.sessions.values_mut().for_each(|session| session.disk_changed(path));
    }

    /// Has every `//go:embed` pattern matched again, since it could name any file. Returns the files with one.
    pub fn forget_embedded(&mut self) -> BTreeSet<PathBuf> {
        let snapshots: Vec<_> = self.sessions.values_mut().flat_map(Session::snapshot).collect();
        let units = snapshots.iter().flat_map(Snapshot::units).filter(|&unit| is_editable(unit));
        let files: BTreeSet<_> = units.flat_map(Unit::embedding_files).map(Path::to_owned).collect();
        files.iter().for_each(|path| self.forget_file(path));
        files
    }

    /// Makes scans cover what else the views rest on: module files above them, and packages outside the folders
    /// or in directories that patterns pass over.
    pub fn follow_inputs(&mut self) {
        for (view, session) in &mut self.sessions {
            view.dir.ancestors().for_each(|dir| self.disk.follow(dir.join("go.work")));
            if view.extent != Extent::Module {
                view.dir.ancestors().for_each(|dir| self.disk.follow(dir.join("go.mod")));
            }
            let Ok(snapshot) = session.snapshot() else { continue };
            for unit in snapshot.units().filter(|&unit| is_editable(unit)) {
                if unit.files().next().is_some_and(|path| !self.disk.has(path)) {
                    self.disk.follow(unit.dir().into());
                    unit.module().into_iter().for_each(|module| self.disk.follow(module.dir.join("go.mod")));
                }
            }
        }
    }

    /// Starts afresh, as after a change to go.mod or to the module cache.
    pub fn forget_views(&mut self) {
        (self.sessions, self.recorded, self.config.directories) = Default::default();
    }
}

/// False for the standard library, the module cache, and a vendor directory, for which its modules.txt stands.
pub fn is_editable(unit: Unit<'_>) -> bool {
    let is_vendored = || unit.dir().iter().any(|name| name == "vendor");
    !unit.is_std() && unit.module().is_none_or(|module| module.is_main || module.hash.is_none() && !is_vendored())
}
