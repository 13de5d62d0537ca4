//! What the client shows for each file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gander::Span;
use lsp_types::{
    Diagnostic, MessageType, PublishDiagnosticsNotification, PublishDiagnosticsParams, ShowMessageNotification,
    ShowMessageParams,
};

use crate::lock;
use crate::protocol::Result;
use crate::text::{Difference, Lines};
use crate::transport::notify;
use crate::workspace::{View, Workspace};

/// Each change fails if its workspace is cancelled, since the result may then be older than what is shown.
#[derive(Default)]
pub struct Board(Mutex<State>);

#[derive(Default)]
struct State {
    files: BTreeMap<PathBuf, Shown>,
    /// Troubles that no file is to blame for. Each is shown once.
    announced: BTreeSet<String>,
    is_closed: bool,
}

struct Shown {
    /// Where it came from.
    view: View,
    /// That of the document, if it is open.
    text: Option<Arc<[u8]>>,
    errors: Vec<Mark>,
    findings: Vec<Mark>,
}

#[derive(Clone, PartialEq)]
pub struct Mark {
    pub span: Span,
    pub diagnostic: Diagnostic,
}

/// What a check has to say of a file. The rest of what is shown moves with the text.
pub enum Update {
    Errors(Vec<Mark>),
    /// An edited document hears back even if nothing changed, so that the client knows its version is checked.
    Edited(Vec<Mark>),
    Findings(Vec<Mark>),
    Nothing,
}

impl Board {
    pub fn update(&self, workspace: &Workspace, view: &View, path: &Path, update: Update) -> Result<()> {
        let mut state = lock(&self.0);
        workspace.unless_cancelled()?;
        let document = workspace.documents().get(path);
        let text = document.map(|document| document.text.clone());
        let before = state.files.remove(path);
        let diagnostics_before = before.as_ref().map(Shown::diagnostics).unwrap_or_default();
        let mut shown = Shown { view: view.clone(), text, errors: Vec::new(), findings: Vec::new() };
        before.into_iter().for_each(|before| shown.take_over(before, workspace));
        let always = matches!(update, Update::Edited(_));
        match update {
            Update::Errors(errors) | Update::Edited(errors) => shown.errors = errors,
            Update::Findings(findings) => shown.findings = findings,
            Update::Nothing => (shown.errors, shown.findings) = Default::default(),
        }
        let diagnostics = shown.diagnostics();
        if !diagnostics.is_empty() {
            state.files.insert(path.into(), shown);
        }
        if (always || diagnostics != diagnostics_before) && !state.is_closed {
            let (uri, version) = (workspace.uri(path), document.map(|document| document.version));
            notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams { uri, version, diagnostics });
        }
        Ok(())
    }

    /// The files that show something, each with the view that it came from.
    pub fn files(&self) -> Vec<(PathBuf, View)> {
        lock(&self.0).files.iter().map(|(path, shown)| (path.clone(), shown.view.clone())).collect()
    }

    pub fn retract(&self, workspace: &Workspace, is_gone: impl Fn(&Path, &View) -> bool) -> Result<()> {
        let mut gone = self.files().into_iter().filter(|(path, view)| is_gone(path, view));
        gone.try_for_each(|(path, view)| self.update(workspace, &view, &path, Update::Nothing))
    }

    pub fn announce(&self, message: &str) {
        let mut state = lock(&self.0);
        if !state.is_closed && state.announced.insert(message.into()) {
            let message = format!("gander: {message}");
            notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message });
        }
    }

    /// Tells the user why work that no request asked for has failed.
    pub fn announce_failure(&self, outcome: Result<()>) {
        outcome.err().filter(|failure| !failure.is_cancellation()).inspect(|failure| self.announce(&failure.message));
    }

    pub fn close(&self) {
        lock(&self.0).is_closed = true;
    }
}

impl Shown {
    fn diagnostics(&self) -> Vec<Diagnostic> {
        self.errors.iter().chain(&self.findings).map(|mark| mark.diagnostic.clone()).collect()
    }

    /// Keeps the marks of an earlier text that no edit has touched. A closed file has no findings.
    fn take_over(&mut self, before: Shown, workspace: &Workspace) {
        let (Some(old), Some(new)) = (&before.text, &self.text) else {
            self.errors = before.errors;
            return;
        };
        let (difference, lines) = (Difference::between(old, new), Lines::new(new.clone(), workspace.client.encoding));
        let moved = |marks: Vec<Mark>| marks.iter().filter_map(|mark| mark.moved(difference, &lines)).collect();
        (self.errors, self.findings) = (moved(before.errors), moved(before.findings));
    }
}

impl Mark {
    /// The same in the new text, which has these `lines`, unless the change touches it.
    pub fn moved(&self, difference: Difference, lines: &Lines) -> Option<Mark> {
        let span = difference.moved(self.span)?;
        Some(Mark { span, diagnostic: Diagnostic { range: lines.range(span), ..self.diagnostic.clone() } })
    }
}
