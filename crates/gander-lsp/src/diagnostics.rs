//! Keeps the client's diagnostics up to date, in two speeds.
//!
//! After a keystroke, only the edited package is checked, against the declarations of its imports. When
//! the user pauses, directories that may be stale are checked in full, with their tests and with cgo: the
//! edited ones, those that changed on disk or that the loader now judges otherwise, and their importers if a
//! declaration changed. That goes in batches, which bounds both the memory and the wait of the next message.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gander::{Code, Diagnostic, Effort, Help, NodeKind, Program, Snapshot, Unit};
use serde_json::{Value, json};

use crate::protocol::Result;
use crate::transport::notify;
use crate::workspace::{Extent, Places, View, Workspace, dir_of, is_go, is_module_file, is_source};

const PAUSE: Duration = Duration::from_millis(250);
const FILES_PER_BATCH: usize = 150;
/// Editors slow down beyond this, and nobody reads so far.
const MAX_PER_FILE: usize = 1000;

#[derive(Default)]
pub struct Diagnostics {
    /// Documents to check at once.
    unchecked: BTreeSet<PathBuf>,
    /// Documents that were opened, changed or closed since the last pause.
    touched: BTreeSet<PathBuf>,
    pause: Option<Instant>,
    /// The directories of each module that are yet to be checked.
    stale: BTreeMap<View, BTreeSet<PathBuf>>,
    /// A hash of each open document without its function bodies, as of the last pause.
    outlines: BTreeMap<PathBuf, u64>,
    /// The loader's problems in each module, by directory and message, as of the last pause.
    problems: BTreeMap<View, BTreeSet<(PathBuf, String)>>,
    /// What the client shows for each file, and the view that it came from.
    published: BTreeMap<PathBuf, (View, Vec<Value>)>,
    /// Troubles that no file is to blame for. Each is shown once.
    announced: BTreeSet<String>,
    /// Whether some import has failed, which a download outside the workspace may mend.
    misses_imports: bool,
    /// Whether the client has told of a write to disk since the last pause.
    has_heard_of_write: bool,
}

impl Diagnostics {
    pub fn edited(&mut self, path: &Path) {
        self.unchecked.extend(is_go(path).then(|| path.into()));
        self.touched.insert(path.into());
        self.postpone();
    }

    pub fn closed(&mut self, path: &Path) {
        self.unchecked.remove(path);
        self.outlines.remove(path);
        self.touched.insert(path.into());
        self.postpone();
    }

    pub fn saved(&mut self, workspace: &mut Workspace) {
        if std::mem::take(&mut self.misses_imports) {
            workspace.forget_views();
            workspace.changed.extend(workspace.modules().iter().map(|view| view.dir.join("go.mod")));
        }
        self.disk_changed();
    }

    pub fn disk_changed(&mut self) {
        self.has_heard_of_write = true;
        self.postpone();
    }

    /// Starts waiting for a pause.
    pub fn postpone(&mut self) {
        self.pause = Some(Instant::now() + PAUSE);
    }

    /// When [`Self::work`] has something to do, if ever.
    pub fn due_in(&self) -> Option<Duration> {
        match self.pause {
            _ if !self.unchecked.is_empty() => Some(Duration::ZERO),
            Some(pause) => Some(pause.saturating_duration_since(Instant::now())),
            None => (!self.stale.is_empty()).then_some(Duration::ZERO),
        }
    }

    /// Takes one short step.
    pub fn work(&mut self, workspace: &mut Workspace) -> Result<()> {
        let outcome = if let Some(path) = self.unchecked.pop_first() {
            self.check_document(workspace, &path, true)
        } else if self.pause.take().is_some() {
            self.plan(workspace)
        } else if let Some((view, dirs)) = self.stale.pop_first() {
            self.check_batch(workspace, &view, dirs)
        } else {
            Ok(())
        };
        outcome.inspect_err(|failure| self.announce(&failure.message))
    }

    fn check_document(&mut self, workspace: &mut Workspace, path: &Path, is_edited: bool) -> Result<()> {
        let view = workspace.home(path).inspect_err(|_| self.retract(workspace, |file, _| file == path))?;
        if let Extent::Stray(_) = view.extent {
            self.retract(workspace, |file, _| file == path);
            self.announce(&format!("{} is not checked: no platform and tags were found that build it", path.display()));
            return Ok(());
        }
        let snapshot = workspace.snapshot(&view)?;
        let program = workspace.check_holder(&snapshot, path, Effort::Check)?;
        let mut found = self.by_file(&program, workspace);
        self.publish(workspace, &view, path, found.remove(path).unwrap_or_default(), is_edited);
        let holder = snapshot.holding(path).first().copied();
        let holder = holder.filter(|unit| view.extent == Extent::Module && unit.is_matched());
        for other in holder.into_iter().flat_map(Unit::files).filter(|&other| other != path) {
            self.publish(workspace, &view, other, found.remove(other).unwrap_or_default(), false);
        }
        Ok(())
    }

    /// Works out what the changes since the last pause have made stale.
    fn plan(&mut self, workspace: &mut Workspace) -> Result<()> {
        workspace.tidy();
        if std::mem::take(&mut self.has_heard_of_write) {
            self.touched.extend(workspace.forget_embedded());
        }
        workspace.rescan();
        let (touched, mut reshaped) = (std::mem::take(&mut self.touched), std::mem::take(&mut workspace.changed));
        // The buffer of an open Go file counts, whatever the disk has.
        reshaped.retain(|path| !self.outlines.contains_key(path));
        reshaped.extend(touched.iter().filter(|path| self.has_new_outline(workspace, path)).cloned());

        let (modules, documents) = (workspace.modules(), workspace.documents().keys().cloned().collect::<Vec<_>>());
        self.stale.retain(|view, _| modules.contains(view));
        self.problems.retain(|view, _| modules.contains(view));
        self.retract(workspace, |path, view| !modules.contains(view) && !documents.iter().any(|open| open == path));
        if touched.is_empty() && reshaped.is_empty() {
            return Ok(());
        }
        for view in &modules {
            match workspace.snapshot(view) {
                Ok(snapshot) => self.mark_stale(view, &snapshot, &touched, &reshaped),
                Err(_) => self.retract(workspace, |_, from| from == view),
            }
        }
        // No batch covers a file of another platform, or one outside the modules.
        let mut outcome = Ok(());
        for path in documents.iter().filter(|path| is_go(path)) {
            if !workspace.module_around(path).is_some_and(|view| workspace.holds(&view, path)) {
                outcome = self.check_document(workspace, path, false).and(outcome);
            }
        }
        workspace.follow_inputs();
        outcome
    }

    fn has_new_outline(&mut self, workspace: &mut Workspace, path: &Path) -> bool {
        let Some(text) = workspace.documents().get(path).map(|document| document.text.clone()) else { return false };
        let is_unsaved = || !std::fs::read(path).is_ok_and(|saved| saved == *text);
        let Some(outline) = is_go(path).then(|| outline(workspace, path)).flatten() else { return true };
        self.outlines.insert(path.into(), outline).map_or_else(is_unsaved, |before| before != outline)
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
        let dirs: BTreeSet<_> =
            reshaped.iter().map(|path| dir_of(path)).chain(rejudged.iter().map(|dir| &**dir)).collect();
        let changed: Vec<_> = snapshot.units().filter(|unit| dirs.contains(unit.dir())).collect();
        let is_sweeping = reshaped.iter().any(|path| is_module_file(path));
        let units = if is_sweeping { snapshot.units().collect() } else { snapshot.importers(&changed) };
        let importers = units.into_iter().filter(|unit| unit.is_matched()).map(Unit::dir);
        let own = touched.iter().map(|path| dir_of(path)).chain(dirs).filter(|dir| dir.starts_with(&view.dir));
        let shown = self.published.iter().filter(|(_, (from, _))| is_sweeping && from == view);
        let stale: Vec<_> =
            importers.chain(own).chain(shown.map(|(path, _)| dir_of(path))).map(Path::to_owned).collect();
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

    fn check_batch(&mut self, workspace: &mut Workspace, view: &View, mut dirs: BTreeSet<PathBuf>) -> Result<()> {
        let snapshot = workspace.session(view)?.snapshot()?.transient();
        let (mut batch, mut size) = (BTreeSet::new(), 0);
        for unit in snapshot.units().filter(|unit| unit.is_matched()) {
            if size < FILES_PER_BATCH && dirs.remove(unit.dir()) {
                batch.insert(unit.dir().to_owned());
            }
            size += if batch.contains(unit.dir()) { unit.files().count() } else { 0 };
        }
        if size < FILES_PER_BATCH {
            // What remains has no packages, so its diagnostics go.
            batch.append(&mut dirs);
        } else {
            self.stale.insert(view.clone(), dirs);
        }
        let is_due = |unit: Unit| unit.is_matched() && batch.contains(unit.dir());
        let program = snapshot.check(|unit| if is_due(unit) { Effort::Check } else { Effort::Trust })?;

        let mut found = self.by_file(&program, workspace);
        // An error in another file, such as go.mod, is the loader's, and comes with every batch.
        let is_in_package = |path: &Path| is_source(path) && snapshot.units().any(|unit| unit.dir() == dir_of(path));
        let is_covered = |path: &Path| batch.contains(dir_of(path)) || !is_go(path) && !is_in_package(path);
        found.retain(|path, _| is_covered(path));
        // A file may have come from another view, as when its module is new.
        let is_ours = |path: &Path, from: &View| from == view || !snapshot.holding(path).is_empty();
        self.retract(workspace, |path, from| is_covered(path) && is_ours(path, from) && !found.contains_key(path));
        found.into_iter().for_each(|(path, errors)| self.publish(workspace, view, &path, errors, false));
        Ok(())
    }

    fn by_file(&mut self, program: &Program, workspace: &Workspace) -> BTreeMap<PathBuf, Vec<Value>> {
        let (mut found, mut places) = (BTreeMap::<_, Vec<_>>::new(), workspace.places());
        for error in program.diagnostics() {
            self.misses_imports |= matches!(error.code, Code::BrokenImport | Code::InvalidPackage);
            let Some(location) = &error.location else {
                self.announce(&error.message);
                continue;
            };
            let errors = found.entry(location.file.path.to_path_buf()).or_default();
            if errors.len() < MAX_PER_FILE {
                errors.push(render(error, location, &mut places));
            }
        }
        for fault in program.faults() {
            self.announce(&format!("package {} is not checked, because of a fault in gander", fault.package));
        }
        found
    }

    /// An edited document hears back even if nothing changed, so that the client knows its version is checked.
    fn publish(&mut self, workspace: &Workspace, view: &View, path: &Path, errors: Vec<Value>, always: bool) {
        let shown = self.published.remove(path).map(|(_, errors)| errors).unwrap_or_default();
        if always || shown != errors {
            let mut params = json!({"uri": workspace.uri(path), "diagnostics": errors});
            if let Some(document) = workspace.documents().get(path) {
                params["version"] = document.version.into();
            }
            notify("textDocument/publishDiagnostics", params);
        }
        if !errors.is_empty() {
            self.published.insert(path.into(), (view.clone(), errors));
        }
    }

    fn retract(&mut self, workspace: &Workspace, is_gone: impl Fn(&Path, &View) -> bool) {
        let shown = self.published.iter().map(|(path, (view, _))| (path.clone(), view.clone()));
        for (path, view) in shown.filter(|(path, view)| is_gone(path, view)).collect::<Vec<_>>() {
            self.publish(workspace, &view, &path, Vec::new(), false);
        }
    }

    fn announce(&mut self, message: &str) {
        if self.announced.insert(message.into()) {
            notify("window/showMessage", json!({"type": 2, "message": format!("gander: {message}")}));
        }
    }
}

/// A hash of all in a file that an importer could notice.
fn outline(workspace: &mut Workspace, path: &Path) -> Option<u64> {
    let snapshot = workspace.home(path).and_then(|view| workspace.snapshot(&view)).ok()?;
    let program = snapshot.check(|_| Effort::Trust).ok()?;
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

fn render(error: &Diagnostic, location: &gander::Location, places: &mut Places<'_>) -> Value {
    let unplaced =
        error.notes.iter().filter(|note| note.location.is_none()).map(|note| format!("\n\t{}", note.message));
    let help = error.help.iter().map(|help| format!("\nhelp: {help}"));
    let related = error.notes.iter().filter_map(|note| Some((note.location.as_ref()?, note.message.clone())));
    let related: Value = related
        .chain(error.help.iter().flat_map(Help::places))
        .map(|(at, message)| json!({"location": places.location(&at.file.path, at.marked()), "message": message}))
        .collect();
    json!({
        "range": places.range(&location.file.path, location.marked()),
        "severity": 1,
        "code": error.code.name(),
        "source": "gander",
        "message": error.message.clone() + &unplaced.chain(help).collect::<String>(),
        "relatedInformation": related,
    })
}
