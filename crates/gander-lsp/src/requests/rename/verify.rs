//! Checks a rename by carrying it out on copies of the buffers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gander::{Code, Diagnostic, Program, Session, Unit};
use rustc_hash::FxHashSet;

use super::Edits;
use crate::protocol::{Failure, Result};
use crate::requests::search::{self, Plan, Reach};
use crate::text::replaced;
use crate::workspace::{Workspace, dir_of};

/// A file, and an offset in its edited text.
type Spot = (PathBuf, u32);

/// What a check says, in terms that the rename must not change.
struct Meaning {
    /// By where they are. Their words may have the name.
    errors: BTreeMap<(Option<Spot>, Code), String>,
    /// For each use of the old or the new name: its position, and its declaration unless that is built in.
    uses: BTreeMap<Spot, (String, Option<Spot>)>,
}

pub fn verify(plan: &Plan, edits: &Edits, names: [&str; 2], reach: Reach, workspace: &mut Workspace) -> Result<()> {
    let changed: BTreeSet<_> = edits.keys().map(|path| dir_of(path)).collect();
    for (view, dirs) in plan {
        let Ok(mut session) = workspace.session(view).cloned() else { continue };
        let check = |session: &mut Session, edits: &Edits| -> Result<Meaning> {
            let snapshot = session.snapshot()?.without_cgo().transient();
            let edited: Vec<_> = snapshot.units().filter(|unit| changed.contains(unit.dir())).collect();
            let importers: FxHashSet<_> = snapshot.importers(&edited).into_iter().collect();
            let is_affected = |unit: Unit| reach != Reach::File && unit.is_matched() && importers.contains(&unit);
            Ok(Meaning::of(&search::record(&snapshot, dirs, is_affected, workspace)?, names, edits))
        };
        if dirs.is_empty() && session.snapshot().is_err() {
            continue;
        }
        let before = check(&mut session, edits)?;
        for (path, edits) in edits {
            let replacements = edits.iter().map(|(&span, text)| (span, text.as_str()));
            session.set_buffer(path, replaced(&workspace.read(path)?, replacements));
        }
        check(&mut session, &Edits::new())?.compare(&before)?;
    }
    Ok(())
}

impl Meaning {
    /// `edits` are those that have yet to be made.
    fn of(program: &Program, names: [&str; 2], edits: &Edits) -> Meaning {
        let growth: BTreeMap<&Path, _> = edits.iter().map(|(path, edits)| (&**path, growth(edits))).collect();
        let spot = |path: &Path, offset: u32| {
            let steps = growth.get(path).map_or(&[][..], Vec::as_slice);
            let shift = steps[..steps.partition_point(|&(start, _)| start < offset)].last().map_or(0, |&(_, sum)| sum);
            (path.to_owned(), offset.saturating_add_signed(shift))
        };
        let error = |error: &Diagnostic| {
            let at = error.location.as_ref().map(|at| spot(&at.file.path, at.span.start));
            ((at, error.code), error.to_string())
        };
        let mut uses = BTreeMap::new();
        for file in program.files() {
            for (span, object) in file.uses().filter(|(_, object)| names.contains(&object.name())) {
                let declaration = object.path().zip(object.offset()).map(|(path, offset)| spot(path, offset));
                uses.insert(spot(file.path(), span.start), (file.position(span.start).to_string(), declaration));
            }
        }
        Meaning { errors: program.diagnostics().iter().map(error).collect(), uses }
    }

    fn compare(&self, before: &Meaning) -> Result<()> {
        if let Some((_, error)) = self.errors.iter().find(|(place, _)| !before.errors.contains_key(place)) {
            return Err(Failure::new(format!("the build would break: {error}")));
        }
        let declaration =
            |meaning: &'_ Meaning, spot| meaning.uses.get(spot).map(|(_, declaration)| declaration.clone());
        match before
            .uses
            .iter()
            .chain(&self.uses)
            .find(|(spot, _)| declaration(before, spot) != declaration(self, spot))
        {
            Some((_, (position, _))) => {
                Err(Failure::new(format!("the name at {position} would refer to something else")))
            }
            None => Ok(()),
        }
    }
}

/// The start of each edit, with how much longer the text is once that and all before it are made.
fn growth(edits: &BTreeMap<gander::Span, String>) -> Vec<(u32, i32)> {
    let steps = edits.iter().scan(0, |sum, (span, text)| {
        *sum += text.len() as i32 - span.range().len() as i32;
        Some((span.start, *sum))
    });
    steps.collect()
}
