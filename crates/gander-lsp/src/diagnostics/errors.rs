//! Runs a check, and puts its errors into the protocol's terms.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gander::{Code, Diagnostic, Effort, Help, Location, Program, Session, Severity, Snapshot};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag};

use super::board::{Board, Mark};
use crate::mend;
use crate::protocol::Result;
use crate::workspace::{Extent, Places, View, WHOLE, Workspace, dir_of, is_go};

/// Editors slow down beyond this, and nobody reads so far.
const MAX_PER_FILE: usize = 1000;

pub type ByFile = BTreeMap<PathBuf, Vec<Mark>>;

/// The view in which a document's errors mean something. Without one, what it shows is withdrawn.
pub fn view_of(path: &Path, workspace: &Workspace, board: &Board) -> Result<Option<View>> {
    let view = workspace.home(path);
    if view.as_ref().is_ok_and(|view| !matches!(view.extent, Extent::Stray(_))) {
        return view.map(Some);
    }
    board.retract(workspace, |file, _| file == path)?;
    // A module that cannot be loaded has an error in its go.mod.
    if view.is_ok() {
        board.announce(&format!("{} is not checked: no platform and tags were found that build it", path.display()));
    } else if workspace.module_around(path).is_none() {
        view?;
    }
    Ok(None)
}

/// The errors of one file, and whether its package parses. The function bodies of other files are not checked.
pub fn of_file(path: &Path, view: &View, workspace: &Workspace, board: &Board) -> Result<(Vec<Mark>, bool)> {
    let check = |snapshot: Snapshot| workspace.check_part(&snapshot.without_cgo(), path, WHOLE, Effort::Check);
    let mut session = workspace.session(view)?;
    let program = check(session.snapshot()?)?;
    let is_broken = broken_files(&program).contains(path);
    let errors = if is_broken { program.diagnostics().to_vec() } else { past_syntax_errors(&program, session, check)? };
    announce_faults(&program, board);
    Ok((by_file(&errors, workspace, board).remove(path).unwrap_or_default(), broken_files(&program).is_empty()))
}

/// The compiler stops at a syntax error. In an editor, the other files of the package should keep their errors, so
/// they are checked again beside the declarations of the broken ones.
pub fn past_syntax_errors(
    program: &Program,
    mut session: Session,
    check: impl Fn(Snapshot) -> Result<Program>,
) -> Result<Vec<Diagnostic>> {
    let (broken, mut mended_dirs) = (broken_files(program), BTreeSet::new());
    for &path in &broken {
        let text = session.snapshot()?.read(path).ok().and_then(|text| mend::declarations(&text, program));
        if let Some(text) = text {
            session.set_buffer(path, text);
            mended_dirs.insert(dir_of(path));
        }
    }
    let mut errors = program.diagnostics().to_vec();
    if !mended_dirs.is_empty() {
        let is_beside = |error: &Diagnostic| {
            path_of(error).is_some_and(|path| mended_dirs.contains(dir_of(path)) && !broken.contains(path))
        };
        errors.retain(|error| !is_beside(error));
        errors.extend(check(session.snapshot()?.transient())?.diagnostics().iter().filter(|it| is_beside(it)).cloned());
    }
    Ok(errors)
}

fn broken_files(program: &Program) -> BTreeSet<&Path> {
    let errors = program.diagnostics().iter().filter(|error| error.code == Code::Syntax);
    errors.filter_map(path_of).filter(|path| is_go(path)).collect()
}

fn path_of(error: &Diagnostic) -> Option<&Path> {
    error.location.as_ref().map(|location| &*location.file.path)
}

pub fn announce_faults(program: &Program, board: &Board) {
    for fault in program.faults() {
        board.announce(&format!("package {} is not checked, because of a fault in gander", fault.package));
    }
}

/// Errors without a place are announced.
pub fn by_file(errors: &[Diagnostic], workspace: &Workspace, board: &Board) -> ByFile {
    let (mut found, mut places) = (ByFile::new(), workspace.places());
    for error in errors {
        let Some(location) = &error.location else {
            board.announce(&error.message);
            continue;
        };
        let marks = found.entry(location.file.path.to_path_buf()).or_default();
        if marks.len() < MAX_PER_FILE {
            marks.push(Mark { span: location.marked(), diagnostic: render(error, location, &mut places) });
        }
    }
    found
}

fn render(error: &Diagnostic, location: &Location, places: &mut Places<'_>) -> lsp_types::Diagnostic {
    let unplaced =
        error.notes.iter().filter(|note| note.location.is_none()).map(|note| format!("\n\t{}", note.message));
    let help = error.help.iter().map(|help| format!("\nhelp: {help}"));
    let related = error.notes.iter().filter_map(|note| Some((note.location.as_ref()?, note.message.clone())));
    let related = related.chain(error.help.iter().flat_map(Help::places)).map(|(at, message)| {
        DiagnosticRelatedInformation { location: places.location(&at.file.path, at.marked()), message }
    });
    let related_information = Some(related.collect());
    let is_unused = matches!(error.code, Code::UnusedImport | Code::UnusedVar | Code::UnusedLabel)
        || error.linter == Some("unused");
    lsp_types::Diagnostic {
        range: places.range(&location.file.path, location.marked()),
        severity: Some(if error.severity == Severity::Error {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        }),
        code: Some(error.name().to_owned().into()),
        source: Some(error.linter.unwrap_or(if error.rule.is_some() { "vet" } else { "gander" }).into()),
        message: (error.message.clone() + &unplaced.chain(help).collect::<String>()).into(),
        tags: is_unused.then(|| vec![DiagnosticTag::Unnecessary]),
        related_information,
        ..Default::default()
    }
}
