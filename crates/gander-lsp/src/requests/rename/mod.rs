//! Renames an object, and all that has to keep the same name as it.
//!
//! `survey` finds the identifiers to change, on every platform. No rule here says which renames are
//! safe: `verify` checks the edited text, and refuses if that has a new error or a name with a new meaning.
//! `builds` picks the platforms and tags for that, and `foreign` looks where no check of types can.

mod builds;
mod foreign;
mod survey;
mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gander::{Node, Object, ObjectKind, Program, Span};
use lsp_types::{PrepareRenamePlaceholder, PrepareRenameResult, RenameParams, WorkspaceEdit};

use super::Cursor;
use super::search::{self, Plan, Reach};
use crate::protocol::{Failure, Result};
use crate::workspace::{Workspace, dir_of, is_go};
use survey::Survey;

/// The replacements in each file.
type Edits = BTreeMap<PathBuf, BTreeMap<Span, String>>;

pub fn prepare(cursor: &Cursor, workspace: &Workspace) -> Result<Option<PrepareRenameResult>> {
    let program = workspace.record(&cursor.path)?;
    let (node, object) = target(cursor, &program, &workspace.own_files()?)?;
    let range = workspace.places().range(&cursor.path, node.span());
    Ok(Some(PrepareRenamePlaceholder { range, placeholder: object.name().into() }.into()))
}

pub fn rename(params: RenameParams, workspace: &Workspace) -> Result<Option<WorkspaceEdit>> {
    let (cursor, new) = (&Cursor::new(&params.text_document_position_params, workspace)?, &*params.new_name);
    let own = workspace.own_sources()?;
    let program = workspace.record(&cursor.path)?;
    let (_, object) = target(cursor, &program, &own)?;
    let old = object.name();
    let edits = if new == old { Ok(Edits::new()) } else { edits(object, new, cursor, &own, workspace) };
    let edits =
        edits.map_err(|why| Failure { message: format!("cannot rename {old} to {new}: {}", why.message), ..why })?;
    let edits = edits
        .iter()
        .flat_map(|(path, edits)| edits.iter().map(|(&span, text)| (&**path, gander::Edit::replace(span, text))));
    Ok(Some(workspace.places().edit(edits)))
}

fn target<'p>(cursor: &Cursor, program: &'p Program, own: &BTreeSet<PathBuf>) -> Result<(Node<'p>, Object<'p>)> {
    let Some((node, object)) = cursor.object(program)? else {
        let is_clause = cursor.node(program)? == cursor.file(program)?.package_name();
        return Err(Failure::new(if is_clause {
            "gander does not rename packages"
        } else {
            "there is no name to rename here"
        }));
    };
    let name = object.name();
    match object.path() {
        None => Err(Failure::new(format!("cannot rename {name}: it is built in"))),
        Some(path) if !own.contains(path) => {
            Err(Failure::new(format!("cannot rename {name}: {}", in_dependency(path))))
        }
        Some(_) if matches!(name, "_" | ".") || is_entry_point(object, name) => {
            Err(Failure::new(format!("cannot rename {name}: Go gives that name its meaning")))
        }
        Some(_) => Ok((node, object)),
    }
}

/// Whether the object would run at start-up under this name.
fn is_entry_point(object: Object<'_>, name: &str) -> bool {
    let is_command = object.package().is_some_and(|package| package.name() == "main");
    object.kind() == ObjectKind::Func && (name == "init" || name == "main" && is_command)
}

fn in_dependency(path: &Path) -> String {
    format!("it is declared outside the workspace, in {}", path.display())
}

fn edits(
    object: Object<'_>,
    new: &str,
    cursor: &Cursor,
    own: &BTreeSet<PathBuf>,
    workspace: &Workspace,
) -> Result<Edits> {
    let is_keyword = gander::tokens(new.as_bytes()).any(|token| token.kind.is_keyword());
    if !gander::is_identifier(new) || is_keyword || new == "_" || is_entry_point(object, new) {
        return Err(Failure::new("that is not a name that can be used"));
    }
    let (old, reach) = (object.name(), reach_of_rename(object));
    let in_reach = |reach: Reach| {
        let files = own.iter().filter(|path| is_go(path) && reach.covers(path, &cursor.path));
        files.map(PathBuf::as_path).collect::<Vec<_>>()
    };
    let mut having_old = in_reach(reach);
    having_old.retain(|&path| path == cursor.path || search::mentions(path, old, workspace));
    // A name that becomes exported can meet others anywhere, through a dot import or an embedded field.
    let is_exported = reach != Reach::File && new.starts_with(char::is_uppercase);
    let mut having_new = in_reach(if is_exported { Reach::Anywhere } else { reach });
    having_new.retain(|path| search::mentions(path, new, workspace));
    // Any file beside one that changes may be built with it, on some platform.
    let dirs: BTreeSet<_> = having_old.iter().map(|path| dir_of(path)).collect();
    let beside = in_reach(reach).into_iter().filter(|path| dirs.contains(dir_of(path)));

    let mut plan = Plan::new();
    for path in beside {
        match workspace.home(path) {
            Ok(view) => _ = plan.entry(view).or_default().insert(dir_of(path).into()),
            Err(why) if having_old.contains(&path) => return Err(why),
            Err(_) => {}
        }
    }
    // Most files are the same in every view, so they are parsed once.
    let parsed = workspace.home_snapshot(&cursor.path)?.transient();
    let mut survey = Survey::new(old, reach, &cursor.path);
    for (view, dirs) in &plan {
        let snapshot = workspace.snapshot(view)?.sharing_files_with(&parsed);
        survey.add(&search::record(&snapshot, dirs, |_| false, workspace)?, &snapshot, view, own)?;
    }
    let changes = survey.changes(object.key(), new, own)?;
    foreign::check_symbols(&changes.symbols, [old, new], own, workspace)?;
    if reach != Reach::File {
        foreign::check_links(&changes.edits, &in_reach(Reach::Anywhere))?;
        workspace.modules().into_iter().for_each(|view| _ = plan.entry(view).or_default());
        builds::cover_new_name(&mut plan, &changes, new, &having_new, workspace)?;
        if changes.alters_types || is_exported || reach == Reach::Anywhere {
            builds::cover_left_out(&mut plan, &in_reach(Reach::Anywhere), workspace);
        }
    }
    verify::verify(&plan, &changes, [old, new], reach, &parsed, workspace)?;
    Ok(changes.edits)
}

/// An exported local type lends its name to fields that other packages can select.
fn reach_of_rename(object: Object<'_>) -> Reach {
    match (Reach::of(object), object.kind()) {
        (Reach::File, ObjectKind::Type) if object.is_exported() => Reach::Anywhere,
        (Reach::File, ObjectKind::Type) => Reach::Directory,
        (reach, _) => reach,
    }
}

fn syntax_error(program: &Program) -> Option<&gander::Diagnostic> {
    program.diagnostics().iter().find(|error| error.code == gander::Code::Syntax)
}
