//! The user's files, saved or not, and a [`Session`] for each view of them.
//!
//! - `disk` finds the files and tells which have changed, and `changes` forgets what rested on those.
//! - `view` has the ways in which a file can be built, and `home` picks one.
//! - `places` turns spans into the client's locations.

mod changes;
mod disk;
mod home;
mod places;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub use changes::is_editable;
use disk::Disk;
pub use disk::{MODULE_FILES, SOURCE_EXTENSIONS, dir_of, is_go, is_module_file, is_source, is_test, module_root};
use gander::{Config, Effort, Program, Session, Snapshot, Span, Toolchain, Unit};
use lsp_server::{ErrorCode, RequestId};
pub use places::Places;
pub use view::{Conditions, Extent, View, is_ignored};

use crate::protocol::{Failure, Range, Result, Uri};
use crate::text::{Encoding, Lines, replaced};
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

    /// Drops what was made for a single request.
    pub fn tidy(&mut self) {
        let in_use = |view: &View| self.documents.keys().any(|path| dir_of(path) == view.dir);
        self.sessions.retain(|view, _| match view.extent {
            Extent::Module => true,
            Extent::Package | Extent::Loose => in_use(view),
            Extent::Script(_) | Extent::Stray(_) | Extent::Probe => false,
        });
        self.recorded = None;
    }

    pub fn modules(&self) -> Vec<View> {
        let files = self.disk.files().filter(|path| path.ends_with("go.mod"));
        files.map(|path| View::new(dir_of(path), Extent::Module)).collect()
    }

    /// The Go files that are the user's to change, saved or not.
    pub fn own_files(&mut self) -> Result<BTreeSet<PathBuf>> {
        Ok(self.own_sources()?.into_iter().filter(|path| is_go(path)).collect())
    }

    /// [`Self::own_files`], and those in other languages.
    pub fn own_sources(&mut self) -> Result<BTreeSet<PathBuf>> {
        self.rescan();
        if self.disk.is_partial {
            return Err(Failure::new("the workspace has too many directories to search; open a smaller folder"));
        }
        let mut files: BTreeSet<_> = self.disk.files().map(Path::to_owned).collect();
        for path in self.documents.keys().filter(|path| !self.disk.has(path)).cloned().collect::<Vec<_>>() {
            if !self.is_dependency(&path) {
                files.extend(disk::sources_in(dir_of(&path)).into_iter().chain([path]));
            }
        }
        for view in self.modules() {
            let Ok(snapshot) = self.snapshot(&view) else { continue };
            // An import can name a directory that patterns pass over, such as `_x` or `testdata`.
            let unscanned = snapshot.units().filter(|&unit| is_editable(unit) && !self.scans(unit));
            let inside = unscanned.filter(|unit| self.disk.folders.iter().any(|folder| unit.dir().starts_with(folder)));
            files.extend(inside.flat_map(|unit| disk::sources_in(unit.dir())));
        }
        files.retain(|path| is_source(path));
        Ok(files)
    }

    /// Whether a walk of the folders finds the package, so that some module's view is about it.
    pub fn scans(&self, unit: Unit<'_>) -> bool {
        unit.files().any(|path| self.disk.has(path))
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

    /// A session to try things on. The workspace does not keep it.
    pub fn scratch_session(&self, view: &View) -> Result<Session> {
        self.sessions.get(view).cloned().map_or_else(|| self.new_session(view), Ok)
    }

    pub fn toolchain(&self, dir: &Path) -> Result<Toolchain> {
        Ok(gander::modules::toolchain(&Config { dir: dir.into(), ..self.config.clone() })?)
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
