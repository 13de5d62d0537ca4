//! Chooses the platforms and tags for which a rename is checked.
//!
//! There are too many to try all. So each file gets one build that has it, and so does each pair of a file
//! that changes and a file that has the new name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gander::{Snapshot, Toolchain, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::Changes;
use crate::protocol::{Failure, Result};
use crate::requests::search::Plan;
use crate::workspace::{Conditions, Extent, View, Workspace, dir_of, is_editable};

/// Files that are built under the same conditions.
type Groups<'a> = BTreeMap<Conditions, Vec<&'a Path>>;

/// Adds views, with nothing to record, that have the files which the modules usually leave out.
pub fn cover_left_out(plan: &mut Plan, own: &[&Path], workspace: &Workspace) {
    let mut builds: Vec<_> = workspace.modules().iter().flat_map(|view| Builds::new(view, workspace)).collect();
    // The innermost module comes first.
    builds.reverse();
    let mut left_out = vec![Vec::new(); builds.len()];
    for &path in own.iter().filter(|&&path| !builds.iter().any(|it| it.usual_files.contains(path))) {
        let Some(module) = builds.iter().position(|it| path.starts_with(&it.view.dir)) else { continue };
        if let Some(script) =
            workspace.candidates(path).into_iter().flatten().find(|it| matches!(it.extent, Extent::Script(_)))
        {
            plan.entry(script).or_default();
        } else {
            left_out[module].push(path);
        }
    }
    for (mut builds, files) in builds.into_iter().zip(left_out) {
        for (conditions, files) in builds.group(files, workspace) {
            builds
                .find(&[files[0]], &[&conditions], workspace)
                .into_iter()
                .for_each(|it| _ = plan.entry(it).or_default());
        }
    }
}

/// Adds views that record the files which have the new name.
pub fn cover_new_name(
    plan: &mut Plan,
    changes: &Changes,
    new: &str,
    naming: &[&Path],
    workspace: &Workspace,
) -> Result<()> {
    let changing: Vec<_> = changes.edits.keys().map(PathBuf::as_path).collect();
    for &path in naming {
        let home = workspace.home(path).ok().filter(|view| !matches!(view.extent, Extent::Stray(_)));
        let is_near = || changing.iter().any(|edited| dir_of(edited) == dir_of(path));
        if let Some(view) = home {
            plan.entry(view).or_default().insert(dir_of(path).into());
        } else if is_near() && may_clash(&workspace.read(path)?, new, changes) {
            return Err(Failure::new(format!("{} has that name, and cannot be checked here", path.display())));
        }
    }
    cover_pairs(plan, &changing, naming, workspace);
    Ok(())
}

/// After a dot, a name can only clash with a field or method.
fn may_clash(text: &[u8], name: &str, changes: &Changes) -> bool {
    let tokens: Vec<_> = gander::tokens(text).map(|token| &text[token.span.range()]).collect();
    tokens.windows(2).any(|pair| pair[1] == name.as_bytes() && (changes.alters_types || pair[0] != b"."))
}

/// Adds views in which files that change meet those that have the new name, as `a_windows.go` meets `b_arm64.go`.
fn cover_pairs(plan: &mut Plan, changing: &[&Path], naming: &[&Path], workspace: &Workspace) {
    let mut by_view = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (side, files) in [changing, naming].into_iter().enumerate() {
        for &path in files {
            let view = workspace.module_around(path).unwrap_or_else(|| View::of_package(dir_of(path)));
            by_view.entry(view).or_default()[side].push(path);
        }
    }
    for (view, [changing, naming]) in by_view.into_iter().filter(|(_, sides)| !sides.iter().any(Vec::is_empty)) {
        let Ok(mut builds) = Builds::new(&view, workspace) else { continue };
        let (changing, naming) = (builds.group(changing, workspace), builds.group(naming, workspace));
        for (first, some) in &changing {
            for (second, others) in &naming {
                if let Some(view) = builds.find(&[some[0], others[0]], &[first, second], workspace) {
                    plan.entry(view).or_default().extend(some.iter().chain(others).map(|path| dir_of(path).into()));
                }
            }
        }
    }
}

/// A search among the variations of one view.
struct Builds {
    view: View,
    usual: Snapshot,
    usual_files: FxHashSet<PathBuf>,
    toolchain: Toolchain,
    /// They are tried first, to keep their number down.
    chosen: Vec<View>,
    probes: BTreeMap<View, Option<Probe>>,
}

struct Probe {
    snapshot: Snapshot,
    /// By directory, the files that either it or the usual build selects, but not both.
    differences: FxHashMap<PathBuf, Vec<Arc<Path>>>,
}

impl Builds {
    fn new(view: &View, workspace: &Workspace) -> Result<Builds> {
        // The view fails to load if it selects no file at all.
        let usual = workspace.snapshot(view).or_else(|_| probe(view, workspace))?;
        let toolchain = workspace.toolchain(&view.dir)?;
        let editable = usual.units().filter(|&unit| is_editable(unit));
        let usual_files = editable.flat_map(Unit::files).map(Path::to_owned).collect();
        Ok(Builds { view: view.clone(), usual, usual_files, toolchain, chosen: Vec::new(), probes: BTreeMap::new() })
    }

    fn group<'a>(&self, files: Vec<&'a Path>, workspace: &Workspace) -> Groups<'a> {
        let mut groups = Groups::new();
        for path in files {
            let Ok(text) = workspace.read(path) else { continue };
            groups.entry(Conditions::of(path, &text, &self.toolchain)).or_default().push(path);
        }
        groups
    }

    /// A view that has all the files, unless the usual one has.
    fn find(&mut self, files: &[&Path], conditions: &[&Conditions], workspace: &Workspace) -> Option<View> {
        if files.iter().all(|&path| self.usual_files.contains(path)) {
            return None;
        }
        let mut candidates = self.chosen.clone().into_iter().chain(self.view.variations(conditions, &self.toolchain));
        let view = candidates.find(|view| files.iter().all(|path| self.selects(view, path, workspace)))?;
        self.chosen.extend((!self.chosen.contains(&view)).then(|| view.clone()));
        Some(view)
    }

    fn selects(&mut self, view: &View, path: &Path, workspace: &Workspace) -> bool {
        let new = || Some(Probe { snapshot: probe(view, workspace).ok()?, differences: FxHashMap::default() });
        let probe = self.probes.entry(view.clone()).or_insert_with(new);
        let Some(Probe { snapshot, differences }) = probe else { return false };
        let differences = differences.entry(dir_of(path).into());
        let differences = differences.or_insert_with_key(|dir| self.usual.selection_difference(snapshot, dir));
        self.usual_files.contains(path) != differences.iter().any(|file| **file == *path)
    }
}

fn probe(view: &View, workspace: &Workspace) -> Result<Snapshot> {
    Ok(workspace.scratch_session(&View { extent: Extent::Probe, ..view.clone() })?.snapshot()?)
}
