//! Checks the directories that may be stale, in full, with their tests and with cgo.
//!
//! They are the edited ones, those that changed on disk or that the loader now judges otherwise, and their importers
//! if a declaration changed. That goes in batches, which bounds the memory, and what an edit interrupts is done again.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use gander::{Code, Effort, NodeKind, Snapshot, Unit};
use rustc_hash::FxHashSet;

use super::board::{Board, Update};
use super::{Event, News, errors};
use crate::findings;
use crate::protocol::Result;
use crate::workspace::{Extent, View, Workspace, dir_of, is_go, is_module_file, is_source};

const PAUSE: Duration = Duration::from_millis(250);
const FILES_PER_BATCH: usize = 150;
/// Each batch costs something for every package of its view, so a huge view gets larger batches, not more.
const MAX_BATCHES: usize = 40;

pub struct Sweep {
    board: Arc<Board>,
    /// The latest revision.
    workspace: Workspace,
    /// When the user will have paused. Until then, nothing is done.
    pause: Option<Instant>,
    /// When to look at the disk. Further news does not put that off, since some programs never stop writing.
    look: Option<Instant>,
    /// Documents that were opened, changed or closed since the last plan.
    touched: BTreeSet<PathBuf>,
    /// The directories of each module that are yet to be checked.
    stale: BTreeMap<View, BTreeSet<PathBuf>>,
    /// Open documents that are yet to be checked by themselves.
    unchecked: BTreeSet<PathBuf>,
    /// The directories whose open documents are yet to be shown to the rules. That comes after all checks.
    unlinted: BTreeSet<PathBuf>,
    /// A hash of each open document without its function bodies, as of the last plan.
    outlines: BTreeMap<PathBuf, u64>,
    /// The loader's problems in each module, by directory and message, as of the last plan.
    problems: BTreeMap<View, BTreeSet<(PathBuf, String)>>,
    /// Open module files that builds do not see as they are, and that show their own errors.
    half_typed: BTreeSet<PathBuf>,
    /// Whether some import has failed, which a download outside the workspace may mend.
    misses_imports: bool,
    has_saved: bool,
}

impl Sweep {
    pub fn new(board: Arc<Board>, workspace: Workspace) -> Sweep {
        let (
            pause,
            look,
            touched,
            stale,
            unchecked,
            unlinted,
            outlines,
            problems,
            half_typed,
            misses_imports,
            has_saved,
        ) = Default::default();
        Sweep {
            board,
            workspace,
            pause,
            look,
            touched,
            stale,
            unchecked,
            unlinted,
            outlines,
            problems,
            half_typed,
            misses_imports,
            has_saved,
        }
    }

    pub fn run(mut self, news: &Receiver<News>) {
        loop {
            let has_work = !self.stale.is_empty() || !self.unchecked.is_empty() || !self.unlinted.is_empty();
            // The news of the edit that cancelled this revision is on its way.
            let due = self.pause.or(has_work.then(Instant::now)).or(self.look);
            let received = match due.filter(|_| self.workspace.unless_cancelled().is_ok()) {
                Some(due) => news.recv_deadline(due),
                None => news.recv().map_err(RecvTimeoutError::from),
            };
            match received {
                Ok((event, workspace)) => self.note(event, workspace),
                Err(RecvTimeoutError::Timeout) => {
                    let (board, workspace) = (self.board.clone(), self.workspace.clone());
                    board.announce_failure(workspace.guarded(|| self.step(&workspace)));
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn note(&mut self, event: Event, workspace: Workspace) {
        self.workspace = workspace;
        self.has_saved |= matches!(event, Event::Saved);
        if let Event::Closed(path) = &event {
            self.outlines.remove(path);
        }
        match event {
            Event::Edited(path) | Event::Closed(path) => {
                self.touched.insert(path);
                self.pause = Some(Instant::now() + PAUSE);
            }
            Event::Saved | Event::DiskChanged => _ = self.look.get_or_insert(Instant::now() + PAUSE),
        }
    }

    fn step(&mut self, workspace: &Workspace) -> Result<()> {
        let has_news_of_disk = self.look.take_if(|due| *due <= Instant::now() || self.pause.is_some()).is_some();
        if self.pause.take().is_some() || has_news_of_disk {
            self.plan(workspace, has_news_of_disk)?;
        }
        // Each plan is followed by some work, however often plans come.
        if let Some((view, mut dirs)) = self.stale.pop_first() {
            let outcome = self.check_batch(workspace, &view, &mut dirs);
            let is_hopeless = outcome.as_ref().is_err_and(|failure| !failure.is_cancellation());
            self.stale.extend((!dirs.is_empty() && !is_hopeless).then_some((view, dirs)));
            outcome
        } else if let Some(path) = self.unchecked.pop_first() {
            let outcome = self.check_document(workspace, &path);
            self.unchecked.extend(outcome.as_ref().is_err_and(|it| it.is_cancellation()).then_some(path));
            outcome
        } else if let Some(dir) = self.unlinted.pop_first() {
            let outcome = self.lint(workspace, &dir);
            self.unlinted.extend(outcome.as_ref().is_err_and(|it| it.is_cancellation()).then_some(dir));
            outcome
        } else {
            Ok(())
        }
    }

    /// Works out what the changes since the last plan have made stale. An edit must not cut that short.
    fn plan(&mut self, workspace: &Workspace, has_news_of_disk: bool) -> Result<()> {
        workspace.tidy();
        let has_saved = std::mem::take(&mut self.has_saved);
        if has_saved && std::mem::take(&mut self.misses_imports) {
            workspace.forget_views();
            workspace.mark_changed(workspace.modules().iter().map(|view| view.dir.join("go.mod")));
        }
        if has_news_of_disk {
            self.touched.extend(workspace.forget_embedded());
        }
        workspace.rescan();
        let (mut touched, mut reshaped) = (std::mem::take(&mut self.touched), workspace.take_changed());
        touched.retain(|path| is_source(path) || is_module_file(path));
        for path in touched.iter().filter(|path| is_module_file(path)) {
            self.try_module_file(workspace, path);
        }
        // The buffer of an open Go file counts, whatever the disk has.
        reshaped.retain(|path| !self.outlines.contains_key(path));
        reshaped.extend(touched.iter().filter(|path| self.has_new_outline(workspace, path)).cloned());

        let (modules, documents) = (workspace.modules(), workspace.documents());
        self.stale.retain(|view, _| modules.contains(view));
        self.problems.retain(|view, _| modules.contains(view));
        let mut failed = BTreeSet::new();
        if !touched.is_empty() || !reshaped.is_empty() {
            for view in &modules {
                match workspace.snapshot(view) {
                    Ok(snapshot) => self.mark_stale(view, &snapshot, &touched, &reshaped),
                    Err(_) => _ = failed.insert(view),
                }
            }
            self.unchecked = documents.keys().filter(|path| is_go(path) || is_module_file(path)).cloned().collect();
            workspace.follow_inputs();
        }
        // A save may have changed the configuration, or a body that the findings elsewhere rest on.
        let is_stale = |path: &&PathBuf| {
            has_saved || touched.contains(*path) || self.stale.values().any(|dirs| dirs.contains(dir_of(path)))
        };
        let unlinted = Vec::from_iter(documents.keys().filter(is_stale).map(|path| dir_of(path).to_owned()));
        self.unlinted.extend(unlinted);
        let is_gone = |path: &Path, view: &View| {
            failed.contains(view) || !modules.contains(view) && !documents.contains_key(path)
        };
        self.board.retract(workspace, is_gone)
    }

    /// Builds take up the edit of a module file if the module can be loaded with it.
    fn try_module_file(&mut self, workspace: &Workspace, path: &Path) {
        let has_problems = |snapshot: Snapshot| snapshot.units().next().is_none();
        if workspace.documents().contains_key(path) && with_buffer(workspace, path).map_or(true, has_problems) {
            self.half_typed.insert(path.into());
        } else {
            self.half_typed.remove(path);
            workspace.use_module_file(path);
        }
    }

    fn has_new_outline(&mut self, workspace: &Workspace, path: &Path) -> bool {
        if !workspace.documents().contains_key(path) {
            return is_module_file(path);
        }
        let Some(outline) = is_go(path).then(|| outline(workspace, path)).flatten() else { return true };
        self.outlines.insert(path.into(), outline).map_or_else(|| !workspace.is_saved(path), |before| before != outline)
    }

    fn mark_stale(
        &mut self,
        view: &View,
        snapshot: &Snapshot,
        touched: &BTreeSet<PathBuf>,
        reshaped: &BTreeSet<PathBuf>,
    ) {
        // An import that fails is not in the graph, so it shows only as a problem of the importer.
        let rejudged = self.update_problems(view, snapshot);
        let dirs: FxHashSet<_> =
            reshaped.iter().map(|path| dir_of(path)).chain(rejudged.iter().map(|dir| &**dir)).collect();
        let changed: Vec<_> = snapshot.units().filter(|unit| dirs.contains(unit.dir())).collect();
        let is_sweeping = reshaped.iter().any(|path| is_module_file(path));
        let units = if is_sweeping { snapshot.units().collect() } else { snapshot.importers(&changed) };
        let importers = units.into_iter().filter(|unit| unit.is_matched()).map(Unit::dir);
        let own = touched.iter().map(|path| dir_of(path)).chain(dirs).filter(|dir| dir.starts_with(&view.dir));
        let files = if is_sweeping { self.board.files() } else { Vec::new() };
        let shown = files.iter().filter(|(_, from)| from == view).map(|(path, _)| dir_of(path));
        let stale: Vec<_> = importers.chain(own).chain(shown).map(Path::to_owned).collect();
        if !stale.is_empty() {
            self.stale.entry(view.clone()).or_default().extend(stale);
        }
    }

    /// Returns the directories that have gained or lost a problem.
    fn update_problems(&mut self, view: &View, snapshot: &Snapshot) -> Vec<PathBuf> {
        let problems = snapshot.units().flat_map(|unit| unit.problems().iter().map(move |problem| (unit, problem)));
        let now = problems.map(|(unit, problem)| (unit.dir().to_owned(), problem.message.clone())).collect();
        let before = self.problems.insert(view.clone(), now).unwrap_or_default();
        before.symmetric_difference(&self.problems[view]).map(|(dir, _)| dir.clone()).collect()
    }

    /// Checks some of `dirs`, and takes them out.
    fn check_batch(&mut self, workspace: &Workspace, view: &View, dirs: &mut BTreeSet<PathBuf>) -> Result<()> {
        let mut session = workspace.session(view)?;
        let snapshot = session.snapshot()?;
        let batch = next_batch(&snapshot, dirs);
        let effort =
            |unit: Unit| if unit.is_matched() && batch.contains(unit.dir()) { Effort::Check } else { Effort::Trust };
        let check = |snapshot: Snapshot| workspace.check(&snapshot.transient(), effort);
        let program = check(snapshot.clone())?;
        errors::announce_faults(&program, &self.board);
        let errors = errors::past_syntax_errors(&program, session, check)?;
        self.misses_imports |=
            errors.iter().any(|error| matches!(error.code, Code::BrokenImport | Code::InvalidPackage));

        let mut found = errors::by_file(&errors, workspace, &self.board);
        // An error in another file, such as go.mod, is the loader's, and comes with every batch.
        let is_in_package = |path: &Path| is_source(path) && snapshot.units().any(|unit| unit.dir() == dir_of(path));
        let is_covered = |path: &Path| {
            (batch.contains(dir_of(path)) || !is_go(path) && !is_in_package(path)) && !self.half_typed.contains(path)
        };
        found.retain(|path, _| is_covered(path));
        for (path, from) in self.board.files().into_iter().filter(|(path, _)| is_covered(path)) {
            // A file may have come from another view, as when its module is new.
            if from == *view || !snapshot.holding(&path).is_empty() {
                found.entry(path).or_default();
            }
        }
        for (path, errors) in found {
            self.board.update(workspace, view, &path, Update::Errors(errors))?;
        }
        batch.iter().for_each(|dir| _ = dirs.remove(dir));
        Ok(())
    }

    fn lint(&self, workspace: &Workspace, dir: &Path) -> Result<()> {
        let mut by_view = BTreeMap::<_, Vec<&Path>>::new();
        for path in workspace.documents().keys().filter(|path| dir_of(path) == dir) {
            workspace.home(path).into_iter().for_each(|view| by_view.entry(view).or_default().push(path));
        }
        for (view, paths) in by_view {
            let mut found = errors::by_file(&findings::of(&paths, &view, workspace)?, workspace, &self.board);
            for path in paths {
                self.board.update(workspace, &view, path, Update::Findings(found.remove(path).unwrap_or_default()))?;
            }
        }
        Ok(())
    }

    /// No batch covers a file of another platform, one outside the modules, or a half-typed module file.
    fn check_document(&self, workspace: &Workspace, path: &Path) -> Result<()> {
        if self.half_typed.contains(path) {
            let Ok(snapshot) = with_buffer(workspace, path) else { return Ok(()) };
            let program = workspace.check(&snapshot, |_| Effort::Trust)?;
            let mut located = program.diagnostics().to_vec();
            located.retain(|error| error.location.is_some());
            let errors = errors::by_file(&located, workspace, &self.board).remove(path).unwrap_or_default();
            return self.board.update(workspace, &view_of_module_file(workspace, path), path, Update::Errors(errors));
        }
        if !is_go(path) || !workspace.documents().contains_key(path) {
            return Ok(());
        }
        let Some(view) = errors::view_of(path, workspace, &self.board)? else { return Ok(()) };
        if workspace.module_around(path).as_ref() != Some(&view) {
            let (errors, _) = errors::of_file(path, &view, workspace, &self.board)?;
            self.board.update(workspace, &view, path, Update::Errors(errors))?;
        }
        Ok(())
    }
}

/// Directories are taken each after those that it imports. Those that have no package come last.
fn next_batch(snapshot: &Snapshot, dirs: &BTreeSet<PathBuf>) -> FxHashSet<PathBuf> {
    let matched = || snapshot.units().filter(|unit| unit.is_matched());
    let limit = FILES_PER_BATCH.max(matched().map(|unit| unit.files().count()).sum::<usize>() / MAX_BATCHES);
    let due: FxHashSet<_> = dirs.iter().map(|dir| dir.as_os_str()).collect();
    let (mut batch, mut size) = (FxHashSet::default(), 0);
    for unit in matched().filter(|unit| due.contains(unit.dir().as_os_str())) {
        if size >= limit {
            return batch;
        }
        batch.insert(unit.dir().to_owned());
        size += unit.files().count();
    }
    dirs.iter().cloned().collect()
}

fn view_of_module_file(workspace: &Workspace, path: &Path) -> View {
    let of_go_work = || workspace.modules().into_iter().find(|view| view.dir == dir_of(path));
    let view = if path.ends_with("go.work") { of_go_work() } else { workspace.module_around(path) };
    view.unwrap_or_else(|| View::new(dir_of(path), Extent::Probe))
}

/// The module of a module file, loaded with the file as it is in the editor.
fn with_buffer(workspace: &Workspace, path: &Path) -> Result<Snapshot> {
    let mut session = workspace.scratch_session(&view_of_module_file(workspace, path))?;
    session.set_buffer(path, workspace.read(path)?);
    Ok(session.snapshot()?)
}

/// A hash of all in a file that an importer could notice.
fn outline(workspace: &Workspace, path: &Path) -> Option<u64> {
    let snapshot = workspace.home_snapshot(path).ok()?;
    let program = workspace.at_pace(|| snapshot.check(|_| Effort::Trust)).ok()?;
    let file = program.package_of(*snapshot.holding(path).first()?).file(path)?;
    let (mut hasher, mut done) = (DefaultHasher::new(), 0);
    for declaration in file.declarations() {
        if let NodeKind::FuncDecl { body: Some(body), .. } = declaration.kind() {
            file.text().get(done..body.span().start as usize).hash(&mut hasher);
            done = body.span().end as usize;
        }
    }
    file.text().get(done..).hash(&mut hasher);
    Some(hasher.finish())
}
