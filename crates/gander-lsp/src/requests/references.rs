//! Every use of an object. A method counts as used where a call through an interface may reach it.

use std::collections::BTreeSet;

use gander::{ObjectKind, Package};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::implementation::{method_pairs, types_of};
use super::search::{self, Reach};
use super::{Cursor, place_of};
use crate::protocol::Result;
use crate::workspace::Workspace;

pub fn references(cursor: &Cursor, with_declaration: bool, workspace: &mut Workspace) -> Result<Value> {
    let program = workspace.record(&cursor.path)?;
    let Some((node, object)) = cursor.object(&program)? else { return Ok(Value::Null) };
    let target = node.definition().unwrap_or(object);
    let (key, name) = (target.key(), target.name());

    let mut files = search::files_in_reach(Reach::of(target), cursor, workspace)?;
    files.retain(|path| search::mentions(path, name, workspace));
    let plan = search::plan_for_this_platform(files, cursor, workspace);
    let mut places = BTreeSet::new();
    search::each_program(&plan, workspace, |program, _| {
        let mut keys = FxHashSet::from_iter([key.clone()]);
        if target.kind() == ObjectKind::Method {
            let packages: Vec<Package> = program.packages().collect();
            let pairs = method_pairs(&types_of(program, packages), name, Some(&key));
            keys.extend(pairs.into_iter().flatten().map(|method| method.key()));
        }
        for file in program.files() {
            let uses = file.uses().filter(|(_, used)| used.name() == name && keys.contains(&used.key()));
            places.extend(uses.map(|(span, _)| (file.path().to_owned(), span)));
        }
    })?;
    let declaration = place_of(target).filter(|_| with_declaration);
    Ok(workspace.places().locations(declaration.into_iter().chain(places)))
}
