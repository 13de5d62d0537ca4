//! What `gander lint` finds under the project's configuration, or `gander vet` where it has none.

use std::path::Path;

use gander::{Diagnostic, Effort, Unit};
use gander_lint::golangci::{ConfigFile, Lint, Overrides};

use crate::protocol::{Failure, Result};
use crate::workspace::{Extent, View, WHOLE, Workspace, dir_of};

/// The findings in some files of one directory and view. Code that does not compile has none.
pub fn of(paths: &[&Path], view: &View, workspace: &Workspace) -> Result<Vec<Diagnostic>> {
    if matches!(view.extent, Extent::Stray(_)) || paths.iter().all(|path| workspace.is_dependency(path)) {
        return Ok(Vec::new());
    }
    let (dir, failure) = (dir_of(paths[0]), |error: gander_lint::golangci::Error| Failure::quiet(error.to_string()));
    let root = crate::workspace::module_root(dir).unwrap_or(dir);
    let file = ConfigFile::find(dir).map_err(failure)?;
    let lint = file.map(|file| Lint::new(Some(file), &Overrides::default(), root)).transpose().map_err(failure)?;
    let analysis = lint
        .as_ref()
        .map_or_else(|| gander_lint::vet_flags::analysis(&[""; 0]).expect("no flags are valid"), Lint::analysis);

    let mut snapshot = workspace.session(view)?.snapshot()?;
    let needs_package = analysis.sees_whole_packages() || snapshot.holding(paths[0]).iter().any(|unit| unit.uses_cgo());
    if let ([only], false) = (paths, needs_package) {
        snapshot = snapshot.focused(only, WHOLE);
    }
    // What only a test uses is used, so a rule about whole packages has to see the tests.
    let holder = |path: &&Path| {
        let holders = snapshot.holding(path);
        if analysis.sees_whole_packages() { holders.last() } else { holders.first() }.copied()
    };
    let mut holders: Vec<Unit> = Vec::new();
    paths.iter().filter_map(holder).for_each(|unit| holders.extend((!holders.contains(&unit)).then_some(unit)));

    let mut findings = Vec::new();
    for unit in holders {
        let program = workspace.check(&snapshot, |other| if other == unit { Effort::Record } else { Effort::Trust })?;
        if program.diagnostics().iter().all(|error| error.package.as_deref() != Some(unit.path())) {
            let is_wanted = |path: &Path| paths.contains(&path) && holder(&path) == Some(unit);
            let files: Vec<_> =
                program.package_of(unit).files().filter(|it| it.is_from_cgo() || is_wanted(it.path())).collect();
            let found = workspace.at_pace(|| analysis.run(&files)).diagnostics.into_iter();
            findings
                .extend(found.filter(|finding| finding.location.as_ref().is_some_and(|at| is_wanted(&at.file.path))));
        }
    }
    findings.sort_by_key(|finding| finding.location.as_ref().map(|at| at.span));
    lint.map_or(Ok(()), |lint| lint.revise(&mut findings)).map_err(failure)?;
    Ok(findings)
}
