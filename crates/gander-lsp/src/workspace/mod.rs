//! The user's files, saved or not, and a [`Session`] for each view of them.

mod disk;
mod places;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use disk::Disk;
pub use disk::{MODULE_FILES, SOURCE_EXTENSIONS, dir_of, is_go, is_module_file, is_source, is_test, module_root};
use gander::{Config, Effort, Program, Session, Snapshot, Span, Unit};
use lsp_server::{ErrorCode, RequestId};
pub use places::Places;
pub use view::{Extent, View};

use crate::protocol::{Failure, Range, Result, Uri};
use crate::text::{Encoding, Lines, has_word, replaced};
use crate::transport::Cancelled;

pub struct Workspace {
    pub encoding: Encoding,
    /// Whether the client takes a document's symbols as a tree.
    pub nests_symbols: bool,
    pub cancelled: Cancelled,
    /// What changed on disk since the diagnostics last looked.
    pub changed: BTreeSet<PathBuf>,
    request: Option<RequestId>,
    config: Config,
    disk: Disk,
    documents: BTreeMap<PathBuf, Document>,
    sessions: BTreeMap<View, Session>,
    /// The last package recorded, for the next question about the same file.
    recorded: Option<(PathBuf, Rc<Program>)>,
}

pub struct Document {
    pub uri: String,
    pub version: i64,
    pub text: Arc<[u8]>,
}

impl Workspace {
    pub fn new(config: Config, cancelled: Cancelled) -> Workspace {
        // Opening a folder should neither use the network nor wait for it.
        let config = Config { download: false, ..config };
        let (changed, disk, documents, sessions) = Default::default();
        let (encoding, nests_symbols, request, recorded) = (Encoding::Utf16, false, None, None);
        Workspace { encoding, nests_symbols, cancelled, changed, request, config, disk, documents, sessions, recorded }
    }

    /// Works on a request, unless or until the client cancels it.
    pub fn serving<T>(&mut self, id: RequestId, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.request = Some(id);
        let outcome = self.unless_cancelled().and_then(|()| work(self));
        self.request = None;
        outcome
    }

    fn unless_cancelled(&self) -> Result<()> {
        match self.request.as_ref().is_some_and(|id| self.cancelled.ids().contains(id)) {
            true => Err(Failure { code: ErrorCode::RequestCanceled, message: "cancelled".into() }),
            false => Ok(()),
        }
    }

    /// [`Snapshot::check`], cut short if the request is cancelled.
    pub fn check<'s>(&self, snapshot: &'s Snapshot, effort: impl Fn(Unit<'s>) -> Effort + Sync) -> Result<Program> {
        let (request, cancelled) = (&self.request, &self.cancelled);
        let is_cancelled = || request.as_ref().is_some_and(|id| cancelled.ids().contains(id));
        let program = snapshot.check(|unit| if is_cancelled() { Effort::Trust } else { effort(unit) })?;
        self.unless_cancelled().map(|()| program)
    }

    pub fn open(&mut self, uri: Uri, version: i64, text: String) {
        self.documents.insert(uri.path.clone(), Document { uri: uri.text, version, text: text.into_bytes().into() });
        self.share_buffer(&uri.path);
        // A module that the user edits belongs to the workspace, whichever folder is open.
        let root =
            module_root(dir_of(&uri.path)).filter(|root| !self.disk.folders.iter().any(|it| root.starts_with(it)));
        if let Some(root) = root.filter(|_| !self.is_dependency(&uri.path)) {
            self.change_folders(vec![root.into()], Vec::new());
        }
    }

    /// A change without a range replaces the whole text.
    pub fn edit<'a>(
        &mut self,
        path: &Path,
        version: i64,
        changes: impl Iterator<Item = (Option<Range>, &'a str)>,
    ) -> Result<()> {
        let not_open = || Failure::new(format!("{} was changed before it was opened", path.display()));
        let document = self.documents.get_mut(path).ok_or_else(not_open)?;
        for (range, replacement) in changes {
            let lines = Lines::new(document.text.clone(), self.encoding);
            let whole = [0, lines.text.len() as u32];
            let [start, end] = range.map_or(whole, |range| [range.start, range.end].map(|it| lines.offset(it)));
            document.text = replaced(&lines.text, [(Span::new(start, end.max(start)), replacement)]).into();
        }
        document.version = version;
        self.share_buffer(path);
        Ok(())
    }

    fn share_buffer(&mut self, path: &Path) {
        self.recorded = None;
        self.sessions.values_mut().for_each(|session| session.set_buffer(path, self.documents[path].text.clone()));
    }

    pub fn close(&mut self, path: &Path) {
        let Some(document) = self.documents.remove(path) else { return };
        self.recorded = None;
        self.sessions.values_mut().for_each(|session| session.close_buffer(path));
        if !std::fs::read(path).is_ok_and(|saved| saved == *document.text) {
            self.changed.insert(path.into());
        }
    }

    pub fn documents(&self) -> &BTreeMap<PathBuf, Document> {
        &self.documents
    }

    /// The text of a file: that of its buffer, or else that on disk.
    pub fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        let saved =
            || std::fs::read(path).map(Arc::from).map_err(|error| gander::Error::unreadable(path, &error).into());
        self.documents.get(path).map_or_else(saved, |document| Ok(document.text.clone()))
    }

    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: Vec<PathBuf>) {
        self.disk.folders.retain(|folder| !removed.contains(folder));
        self.disk.folders.extend(added);
        self.rescan();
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

    /// Makes scans cover what else the views rest on: a go.work above them, and packages outside the folders
    /// or in directories that patterns pass over.
    pub fn follow_inputs(&mut self) {
        for (view, session) in &mut self.sessions {
            view.dir.ancestors().for_each(|dir| self.disk.follow(dir.join("go.work")));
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

    /// Drops what was made for a single request.
    pub fn tidy(&mut self) {
        let in_use = |view: &View| self.documents.keys().any(|path| dir_of(path) == view.dir);
        self.sessions.retain(|view, _| match view.extent {
            Extent::Module => true,
            Extent::Package | Extent::Loose => in_use(view),
            Extent::Script(_) | Extent::Stray(_) => false,
        });
        self.recorded = None;
    }

    pub fn modules(&self) -> Vec<View> {
        let files = self.disk.files().filter(|path| path.ends_with("go.mod"));
        files.map(|path| View::new(dir_of(path), Extent::Module)).collect()
    }

    /// The Go files that are the user's to change, saved or not.
    pub fn own_files(&mut self) -> Result<BTreeSet<PathBuf>> {
        self.rescan();
        if self.disk.is_partial {
            return Err(Failure::new("the workspace has too many directories to search; open a smaller folder"));
        }
        let mut files: BTreeSet<_> = self.disk.files().map(Path::to_owned).collect();
        for path in self.documents.keys().filter(|path| !self.disk.has(path)).cloned().collect::<Vec<_>>() {
            if !self.is_dependency(&path) {
                let beside = std::fs::read_dir(dir_of(&path)).into_iter().flatten().flatten();
                files.extend(beside.map(|entry| entry.path()).chain([path]));
            }
        }
        files.retain(|path| is_go(path));
        Ok(files)
    }

    /// Whether a file that no scan has found is in the standard library, the module cache or a vendor directory.
    fn is_dependency(&mut self, path: &Path) -> bool {
        let is_foreign = |unit: &Unit| unit.is_std() || !unit.is_matched();
        let mut is_held_as_foreign = || {
            let snapshot = self.home(path).and_then(|view| self.snapshot(&view));
            snapshot.is_ok_and(|snapshot| snapshot.holding(path).iter().any(is_foreign))
        };
        path.metadata().is_ok_and(|data| data.permissions().readonly()) || is_held_as_foreign()
    }

    pub fn session(&mut self, view: &View) -> Result<&mut Session> {
        let session = self.sessions.remove(view).map_or_else(|| self.new_session(view), Ok)?;
        Ok(self.sessions.entry(view.clone()).or_insert(session))
    }

    fn new_session(&self, view: &View) -> Result<Session> {
        let mut session = view.session(&self.config)?;
        self.documents.iter().for_each(|(path, document)| session.set_buffer(path, document.text.clone()));
        Ok(session)
    }

    /// Running cgo is too slow for a keystroke, and hides the files that the user wrote.
    pub fn snapshot(&mut self, view: &View) -> Result<Snapshot> {
        Ok(self.session(view)?.snapshot()?.without_cgo())
    }

    /// The view of the workspace's module around a file, whether or not that builds the file.
    pub fn module_around(&self, path: &Path) -> Option<View> {
        let root = module_root(dir_of(path)).filter(|root| self.disk.has(&root.join("go.mod")))?;
        Some(View::new(root, Extent::Module))
    }

    pub fn holds(&mut self, view: &View, path: &Path) -> bool {
        self.snapshot(view).is_ok_and(|snapshot| !snapshot.holding(path).is_empty())
    }

    /// The view in which a file is checked.
    pub fn home(&mut self, path: &Path) -> Result<View> {
        let (dir, module) = (dir_of(path), self.module_around(path));
        let may_have = |view: &&View| if view.extent == Extent::Module { module.is_none() } else { view.dir == dir };
        let mut known: Vec<_> = module.iter().chain(self.sessions.keys().filter(may_have)).cloned().collect();
        known.sort_by_key(|view| matches!(view.extent, Extent::Script(_) | Extent::Stray(_)));
        if let Some(view) = known.into_iter().find(|view| self.holds(view, path)) {
            return Ok(view);
        }
        for view in self.candidates(path)? {
            let is_new = !self.sessions.contains_key(&view);
            if self.holds(&view, path) {
                return Ok(view);
            }
            self.sessions.retain(|known, _| !is_new || *known != view);
        }
        let snapshot = self.snapshot(&module.unwrap_or_else(|| View::new(dir, Extent::Script(path.into()))))?;
        let problem = snapshot.check(|_| Effort::Trust)?.diagnostics().first().map(|problem| format!(": {problem}"));
        Err(Failure::new(format!("{} is in no package{}", path.display(), problem.unwrap_or_default())))
    }

    fn candidates(&self, path: &Path) -> Result<Vec<View>> {
        let (dir, text) = (dir_of(path), self.read(path)?);
        let is_loose = module_root(dir).is_none();
        if view::is_ignored(&text) || is_loose && self.is_one_of_many_programs(path) {
            return Ok(vec![View::new(dir, Extent::Script(path.into()))]);
        }
        let package = View::new(dir, if is_loose { Extent::Loose } else { Extent::Package });
        let variations = package.variations(path, &text, &self.config);
        Ok(variations.into_iter().chain([View::new(dir, Extent::Stray(path.into()))]).collect())
    }

    /// Outside a module, a directory is often a heap of unrelated programs.
    fn is_one_of_many_programs(&self, path: &Path) -> bool {
        let has_main = |path: &Path| self.read(path).is_ok_and(|text| has_word(&text, "func main"));
        let mut beside = std::fs::read_dir(dir_of(path)).into_iter().flatten().flatten().map(|entry| entry.path());
        has_main(path) && beside.any(|other| other != path && is_go(&other) && has_main(&other))
    }

    /// A program that has the facts about a file.
    pub fn record(&mut self, path: &Path) -> Result<Rc<Program>> {
        if let Some((_, program)) = self.recorded.take().filter(|(recorded, _)| recorded == path) {
            return Ok(self.recorded.insert((path.into(), program)).1.clone());
        }
        let snapshot = self.home(path).and_then(|view| self.snapshot(&view))?;
        let program = self.check_holder(&snapshot, path, Effort::Record)?;
        Ok(self.recorded.insert((path.into(), program.into())).1.clone())
    }

    /// Spends `effort` on the smallest package that has the file, and trusts all others.
    pub fn check_holder(&self, snapshot: &Snapshot, path: &Path, effort: Effort) -> Result<Program> {
        let holder = snapshot.holding(path).first().copied();
        self.check(snapshot, |unit| if Some(unit) == holder { effort } else { Effort::Trust })
    }
}

/// False for the standard library and the module cache.
fn is_editable(unit: Unit<'_>) -> bool {
    !unit.is_std() && unit.module().is_none_or(|module| module.hash.is_none())
}
