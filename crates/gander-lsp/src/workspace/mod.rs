//! One revision of the user's files, saved or not.
//!
//! A [`Workspace`] is cheap to clone. Each clone keeps its documents as they were, and can go to another thread.
//! What is slow to make, which is the list of files on disk and a session for each view, is shared by all of them.
//!
//! - `documents` applies the client's edits.
//! - `disk` finds the files and tells which have changed, and `changes` forgets what rested on those.
//! - `view` has the ways in which a file can be built, `home` picks one, and `sessions` loads it.
//! - `places` turns spans into the client's locations.

mod changes;
mod disk;
mod documents;
mod home;
mod places;
mod sessions;
mod unimported;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

pub use changes::is_editable;
pub use disk::{MODULE_FILES, SOURCE_EXTENSIONS, dir_of, is_go, is_module_file, is_source, is_test, module_root};
pub use documents::Document;
use gander::{Config, Effort, Program, Snapshot, Span, Unit};
use lsp_server::ErrorCode;
pub use places::Places;
use rayon::{ThreadPool, ThreadPoolBuilder};
pub use unimported::Unimported;
pub use view::{Conditions, Extent, View};

use crate::capabilities::Client;
use crate::lock;
use crate::protocol::{Failure, Result};

#[derive(Clone)]
pub struct Workspace {
    pub client: Arc<Client>,
    documents: Arc<BTreeMap<PathBuf, Document>>,
    /// How much news of the disk the client had given. Work on this revision must know of all that.
    heard: u64,
    pace: Pace,
    /// Unless some work has put its own here, the next edit cancels it.
    cancel: Cancel,
    shared: Arc<Shared>,
}

struct Shared {
    disk: changes::Tracker,
    sessions: sessions::Sessions,
    /// The last file recorded, for the next question about it.
    recorded: Mutex<Option<Recorded>>,
}

struct Recorded {
    path: PathBuf,
    documents: Arc<BTreeMap<PathBuf, Document>>,
    generation: u64,
    program: Arc<Program>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// The user waits for it between two keys.
    Quick,
    /// It has threads of its own, so that quick work never queues behind it.
    Slow,
}

/// Tells work on another thread to stop.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether the work still has its clone.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl Workspace {
    pub fn new(config: Config, client: Client) -> Workspace {
        // Opening a folder should neither use the network nor wait for it.
        let sessions = sessions::Sessions::new(Config { download: false, ..config });
        let shared = Arc::new(Shared { disk: Default::default(), sessions, recorded: Mutex::default() });
        let (documents, cancel) = Default::default();
        Workspace { client: Arc::new(client), documents, heard: 0, pace: Pace::Slow, cancel, shared }
    }

    pub fn for_work(&self, pace: Pace, cancel: Cancel) -> Workspace {
        Workspace { pace, cancel, ..self.clone() }
    }

    /// Runs work on this revision, once the news of the disk has been taken in. A panic becomes a failure.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let work = || {
            self.unless_cancelled()?;
            self.catch_up();
            work()
        };
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.forget_views();
            Err(Failure::with_code(ErrorCode::InternalError, "a fault in gander; its log has the cause"))
        })
    }

    pub fn unless_cancelled(&self) -> Result<()> {
        match self.cancel.0.load(Ordering::SeqCst) {
            true => Err(Failure::with_code(ErrorCode::RequestCanceled, "cancelled")),
            false => Ok(()),
        }
    }

    /// Runs parallel work on the threads for its pace. It must take none of the workspace's locks.
    pub fn at_pace<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        static SLOW: LazyLock<ThreadPool> =
            LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));
        if self.pace == Pace::Slow { SLOW.install(work) } else { work() }
    }

    /// [`Snapshot::check`], cut short if the work is cancelled.
    pub fn check<'s>(&self, snapshot: &'s Snapshot, effort: impl Fn(Unit<'s>) -> Effort + Sync) -> Result<Program> {
        self.unless_cancelled()?;
        let effort = |unit| if self.unless_cancelled().is_ok() { effort(unit) } else { Effort::Trust };
        let program = self.at_pace(|| snapshot.check(effort))?;
        self.unless_cancelled().map(|()| program)
    }

    /// Spends `effort` on the smallest package that has the file, but only on the function bodies that meet `span`.
    pub fn check_part(&self, snapshot: &Snapshot, path: &Path, span: Span, effort: Effort) -> Result<Program> {
        let snapshot = &snapshot.clone().focused(path, span);
        let holder = snapshot.holding(path).first().copied();
        self.check(snapshot, |unit| if Some(unit) == holder { effort } else { Effort::Trust })
    }

    /// A program that has the facts about a file.
    pub fn record(&self, path: &Path) -> Result<Arc<Program>> {
        // Editors ask several things at once after an edit. The others wait here for the first.
        let mut recorded = lock(&self.shared.recorded);
        let generation = self.shared.sessions.generation();
        recorded.take_if(|it| {
            it.path != path || !Arc::ptr_eq(&it.documents, &self.documents) || it.generation != generation
        });
        if let Some(recorded) = &*recorded {
            return Ok(recorded.program.clone());
        }
        let quick = self.for_work(Pace::Quick, self.cancel.clone());
        let program = Arc::new(quick.check_part(&self.home_snapshot(path)?, path, WHOLE, Effort::Record)?);
        let documents = self.documents.clone();
        *recorded = Some(Recorded { path: path.into(), documents, generation, program: program.clone() });
        Ok(program)
    }

    /// Drops what was made for a single request.
    pub fn tidy(&self) {
        let in_use = |view: &View| self.documents.keys().any(|path| dir_of(path) == view.dir);
        self.shared.sessions.retain(|view| match view.extent {
            Extent::Module => view.is_usual(),
            Extent::Package | Extent::Loose => in_use(view),
            Extent::Script(_) | Extent::Stray(_) | Extent::Probe => false,
        });
        if let Ok(mut recorded) = self.shared.recorded.try_lock() {
            *recorded = None;
        }
    }

    /// The Go files that are the user's to change, saved or not.
    pub fn own_files(&self) -> Result<BTreeSet<PathBuf>> {
        Ok(self.own_sources()?.into_iter().filter(|path| is_go(path)).collect())
    }

    /// [`Self::own_files`], and those in other languages.
    pub fn own_sources(&self) -> Result<BTreeSet<PathBuf>> {
        self.rescan();
        let disk = self.disk();
        if disk.is_partial {
            return Err(Failure::new("the workspace has too many directories to search; open a smaller folder"));
        }
        let mut files: BTreeSet<_> = disk.files().map(Path::to_owned).collect();
        for path in self.documents.keys().filter(|path| is_source(path) && !disk.has(path)) {
            if !self.is_dependency(path) {
                files.extend(disk::sources_in(dir_of(path)).into_iter().chain([path.clone()]));
            }
        }
        for view in self.modules() {
            let Ok(snapshot) = self.snapshot(&view) else { continue };
            // An import can name a directory that patterns pass over, such as `_x` or `testdata`.
            let unscanned = snapshot.units().filter(|&unit| is_editable(unit) && !self.scans(unit));
            let inside = unscanned.filter(|unit| disk.covers(unit.dir()));
            files.extend(inside.flat_map(|unit| disk::sources_in(unit.dir())));
        }
        files.retain(|path| is_source(path));
        Ok(files)
    }

    /// Whether a walk of the folders finds the package, so that some module's view is about it.
    pub fn scans(&self, unit: Unit<'_>) -> bool {
        let disk = self.disk();
        unit.files().any(|path| disk.has(path))
    }

    /// Whether a file is in the standard library, the module cache or a vendor directory.
    pub fn is_dependency(&self, path: &Path) -> bool {
        let is_foreign = |unit: &Unit| unit.is_std() || !unit.is_matched();
        let is_held_as_foreign = || self.home_snapshot(path).is_ok_and(|it| it.holding(path).iter().any(is_foreign));
        !self.disk().has(path)
            && (path.metadata().is_ok_and(|data| data.permissions().readonly()) || is_held_as_foreign())
    }
}

/// All of any file.
pub const WHOLE: Span = Span::new(0, u32::MAX);
