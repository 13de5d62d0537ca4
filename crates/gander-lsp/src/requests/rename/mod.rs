//! Renames an object, and all that has to keep the same name as it.
//!
//! `survey` finds the identifiers to change, on every platform. No rule here says which renames are
//! safe: `verify` checks the edited text, and refuses if that has a new error or a name with a new meaning.

mod survey;
mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gander::{Node, Object, ObjectKind, Program, Span};
use serde_json::{Value, json};

use super::Cursor;
use super::search::{self, Plan, Reach};
use crate::protocol::{Failure, Result};
use crate::workspace::{Workspace, dir_of};
use survey::Survey;

/// The replacements in each file.
type Edits = BTreeMap<PathBuf, BTreeMap<Span, String>>;

pub fn prepare(cursor: &Cursor, workspace: &mut Workspace) -> Result<Value> {
    let program = workspace.record(&cursor.path)?;
    let (node, object) = target(cursor, &program, &workspace.own_files()?)?;
    Ok(json!({"range": workspace.places().range(&cursor.path, node.span()), "placeholder": object.name()}))
}

pub fn rename(cursor: &Cursor, new: &str, workspace: &mut Workspace) -> Result<Value> {
    let own = workspace.own_files()?;
    let program = workspace.record(&cursor.path)?;
    let (_, object) = target(cursor, &program, &own)?;
    let old = object.name();
    let edits = if new == old { Ok(Edits::new()) } else { edits(object, new, cursor, &own, workspace) };
    let edits =
        edits.map_err(|why| Failure { message: format!("cannot rename {old} to {new}: {}", why.message), ..why })?;

    let mut places = workspace.places();
    let changes = edits.iter().map(|(path, edits)| {
        let edits = edits.iter().map(|(&span, text)| json!({"range": places.range(path, span), "newText": text}));
        (workspace.uri(path), edits.collect::<Value>())
    });
    Ok(json!({"changes": changes.collect::<Value>()}))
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
    workspace: &mut Workspace,
) -> Result<Edits> {
    let is_keyword = gander::tokens(new.as_bytes()).any(|token| token.kind.is_keyword());
    if !gander::is_identifier(new) || is_keyword || new == "_" || is_entry_point(object, new) {
        return Err(Failure::new("that is not a name that can be used"));
    }
    let (old, reach) = (object.name(), reach_of_rename(object));
    let mut files = search::files_in_reach(reach, cursor, workspace)?;
    // Any file beside one that changes may be built with it, on some platform.
    let changing = files.iter().filter(|path| *path == &cursor.path || search::mentions(path, old, workspace));
    let dirs: BTreeSet<_> = changing.map(|path| dir_of(path).to_owned()).collect();
    files.retain(|path| dirs.contains(dir_of(path)) || search::mentions(path, new, workspace));

    let mut plan = Plan::new();
    for path in &files {
        match workspace.home(path) {
            Ok(view) => _ = plan.entry(view).or_default().insert(dir_of(path).into()),
            Err(why) if search::mentions(path, old, workspace) => return Err(why),
            Err(_) => {}
        }
    }
    let mut survey = Survey::new(old, reach, &cursor.path);
    for (view, dirs) in &plan {
        let snapshot = workspace.snapshot(view)?.transient();
        survey.add(&search::record(&snapshot, dirs, |_| false, workspace)?, &snapshot, view, own)?;
    }
    let edits = survey.edits(object.key(), new, own)?;
    if reach != Reach::File {
        // A new or lost method can break a package that never names it.
        workspace.modules().into_iter().for_each(|view| _ = plan.entry(view).or_default());
    }
    verify::verify(&plan, &edits, [old, new], reach, workspace)?;
    Ok(edits)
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
