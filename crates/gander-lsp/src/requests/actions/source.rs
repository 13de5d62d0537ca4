//! The fixes of findings, one by one or all at once.

use std::path::Path;

use gander::fix::{apply, remove_import};
use gander::{Code, Diagnostic, Edit, Safety};

use super::{Action, errors_with};
use crate::text::edits_between;
use crate::workspace::Workspace;

pub fn fixes(finding: &Diagnostic, path: &Path, workspace: &Workspace) -> Vec<Action> {
    finding.fixes.iter().filter_map(|fix| applied(&fix.title, [&fix.edits[..]], path, workspace)).collect()
}

pub fn fix_all(findings: &[Diagnostic], path: &Path, workspace: &Workspace) -> Option<Action> {
    let safe = findings.iter().filter_map(|finding| finding.fixes.iter().find(|fix| fix.safety == Safety::Safe));
    applied("Apply all safe fixes", safe.map(|fix| &fix.edits[..]), path, workspace)
}

/// Also drops the imports that the fixes leave unused. Gives nothing if any other error would remain.
fn applied<'e>(
    title: &str,
    fixes: impl IntoIterator<Item = &'e [Edit]>,
    path: &Path,
    workspace: &Workspace,
) -> Option<Action> {
    let old = workspace.read(path).ok()?;
    let mut new = Some(apply(&old, fixes).0).filter(|new| *new != *old)?;
    for error in errors_with(path, new.clone(), workspace).ok()?.iter().rev() {
        let unused = error.location.as_ref().filter(|_| error.code == Code::UnusedImport)?;
        new = apply(&new, [&[remove_import(&new, unused.span.start)?][..]]).0;
    }
    Some(Action { title: title.into(), path: path.into(), edits: edits_between(&old, &new) })
}
