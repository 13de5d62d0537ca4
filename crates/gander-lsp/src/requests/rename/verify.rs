//! Checks a rename by carrying it out on copies of the buffers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gander::{Code, Diagnostic, Program, Snapshot, Unit};
use rustc_hash::FxHashSet;

use super::Edits;
use super::survey::Changes;
use crate::protocol::{Failure, Result};
use crate::requests::search::{self, Plan, Reach};
use crate::text::replaced;
use crate::workspace::{View, Workspace, dir_of, is_editable};

/// A file, and an offset in its edited text.
type Spot = (PathBuf, u32);

/// What a check says, in terms that the rename must not change.
struct Meaning {
    /// By where they are. Their words may have the name.
    errors: BTreeMap<(Option<Spot>, Code), String>,
    /// For each use of the old or the new name: its position, and its declaration unless that is built in.
    uses: BTreeMap<Spot, (String, Option<Spot>)>,
}

pub fn verify(
    plan: &Plan,
    changes: &Changes,
    names: [&str; 2],
    reach: Reach,
    parsed: &Snapshot,
    workspace: &Workspace,
) -> Result<()> {
    let usual: Vec<_> = plan.keys().filter(|view| view.is_usual()).flat_map(|view| workspace.snapshot(view)).collect();
    let usual_files = usual.iter().flat_map(Snapshot::units).flat_map(Unit::files).collect();
    let edited_dirs = changes.edits.keys().map(|path| dir_of(path)).collect();
    let trial = Trial { changes, names, edited_dirs, usual_files, workspace };
    let mut texts = Vec::new();
    for (path, edits) in &changes.edits {
        let replacements = edits.iter().map(|(&span, text)| (span, text.as_str()));
        texts.push((path, Arc::<[u8]>::from(replaced(&workspace.read(path)?, replacements))));
    }
    for (view, dirs) in plan {
        let Ok(mut session) = workspace.scratch_session(view) else { continue };
        let before = match session.snapshot() {
            Err(_) if dirs.is_empty() => continue,
            snapshot => snapshot?,
        };
        let reached = and_importers(before.units().filter(|&unit| trial.is_edited(unit)).collect(), &before);
        let affected = if reach == Reach::File { Vec::new() } else { trial.affected(view, &before, &reached) };
        let dirs: BTreeSet<_> =
            reached.iter().map(|unit| unit.dir().to_owned()).filter(|dir| dirs.contains(dir)).collect();
        if dirs.is_empty() && affected.is_empty() {
            continue;
        }
        texts.iter().for_each(|(path, text)| session.set_buffer(path, Arc::clone(text)));
        let snapshots = [before.clone(), session.snapshot()?].map(|it| it.sharing_files_with(parsed));
        let checked = affected.iter().map(|unit| unit.dir()).collect();
        trial.compare(snapshots.clone().map(Snapshot::without_cgo), &dirs, &checked)?;
        // Without cgo, a type that rests on C seems to have every method.
        let with_cgo: Vec<_> = before.units().filter(|&unit| unit.uses_cgo() && is_editable(unit)).collect();
        let with_cgo = and_importers(with_cgo, &before);
        let with_cgo: BTreeSet<_> = affected.iter().filter(|unit| with_cgo.contains(unit)).map(|it| it.dir()).collect();
        if changes.alters_types && !with_cgo.is_empty() {
            trial.compare(snapshots, &BTreeSet::new(), &with_cgo)?;
        }
    }
    Ok(())
}

struct Trial<'a> {
    changes: &'a Changes,
    names: [&'a str; 2],
    edited_dirs: FxHashSet<&'a Path>,
    /// The files of the modules' usual views.
    usual_files: FxHashSet<&'a Path>,
    workspace: &'a Workspace,
}

impl Trial<'_> {
    fn is_edited(&self, unit: Unit<'_>) -> bool {
        self.edited_dirs.contains(unit.dir())
    }

    /// Those of the edited packages and their importers that could break, less those that another view vouches for.
    fn affected<'s>(&self, view: &View, snapshot: &'s Snapshot, reached: &FxHashSet<Unit<'s>>) -> Vec<Unit<'s>> {
        let can_name = |unit: Unit| self.is_edited(unit) || unit.imports().any(|import| self.is_edited(import));
        let mut units: Vec<_> =
            reached.iter().copied().filter(|&it| self.changes.alters_types || can_name(it)).collect();
        if !view.is_usual() {
            // Without importing the package, only an exported field or method can be asked for.
            let is_open =
                self.changes.alters_types && self.names.iter().any(|name| name.starts_with(char::is_uppercase));
            let matters = |unit: &Unit| reached.contains(unit) || is_open && is_editable(*unit);
            let is_unusual = |unit: &Unit| unit.files().any(|path| !self.usual_files.contains(path));
            let unusual: Vec<_> = snapshot.units().filter(matters).filter(is_unusual).collect();
            let differing = and_importers(unusual, snapshot);
            units.retain(|unit| differing.contains(unit));
        }
        units.retain(|&unit| unit.is_matched() || !self.workspace.scans(unit));
        units
    }

    /// Compares the errors in the directories `checked` and `recorded`, and what names mean in the latter.
    fn compare(
        &self,
        [before, after]: [Snapshot; 2],
        recorded: &BTreeSet<PathBuf>,
        checked: &BTreeSet<&Path>,
    ) -> Result<()> {
        let program = search::record(&after, recorded, |unit| checked.contains(unit.dir()), self.workspace)?;
        // Where there is no error now, it makes no difference whether there was one.
        let failing: BTreeSet<_> = program.diagnostics().iter().filter_map(|error| error.package.clone()).collect();
        let after = Meaning::of(&program, self.names, &Edits::new());
        drop(program);
        let program = search::record(&before, recorded, |unit| failing.contains(unit.path()), self.workspace)?;
        after.compare(&Meaning::of(&program, self.names, &self.changes.edits))
    }
}

fn and_importers<'s>(units: Vec<Unit<'s>>, snapshot: &'s Snapshot) -> FxHashSet<Unit<'s>> {
    snapshot.importers(&units).into_iter().chain(units).collect()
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
