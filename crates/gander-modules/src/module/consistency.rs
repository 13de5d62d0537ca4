//! Decides whether go would have to change go.mod before it could build.
//!
//! See <https://go.dev/ref/mod#go-mod-file-updates>.

use rustc_hash::FxHashMap;

use super::dependency::Summary;
use super::file::ModuleFile;
use super::main_modules::STRICT_GO;
use super::selection::PRUNING_GO;
use super::{Mode, Module, ModuleVersion, Modules, problem};
use crate::version::Semver;
use crate::{GoVersion, Problem};

/// A dependency that provides a matched package, or one that a main module's packages need.
pub(crate) struct Usage<'a> {
    pub module: &'a Module,
    /// Whether a package of a main module imports it itself, tests aside.
    pub is_direct: bool,
}

/// A byte offset in go.mod, and what is out of date.
type Stale = (Option<u32>, String);

impl Modules<'_> {
    /// The first reason why the module files do not do justice to `used`.
    pub fn inconsistency(&self, used: &[Usage<'_>]) -> Option<Problem> {
        if let Some(problem) = self.shared_source() {
            return Some(problem);
        }
        let Some(file) = self.main.only_file() else { return self.unexpanded_import(used) };
        let stale = self.check_own_lines(file).and_then(|()| self.check_requirements(file, used));
        let (offset, reason) = stale.err()?;
        let message = format!("updates to go.mod needed: {reason}; to update it:\n\tgo mod tidy");
        Some(Problem { offset, ..problem(message).in_file(&file.path) })
    }

    /// Replacements must not make one module stand for two.
    fn shared_source(&self) -> Option<Problem> {
        let versions = self.consulted_selection().map_or(&self.main.listed, |selection| &selection.versions);
        let dependencies = versions.iter().filter(|(path, _)| self.main.member(path).is_none());
        let mut ids: Vec<_> = dependencies.map(|(path, version)| ModuleVersion::new(path, version)).collect();
        ids.sort_unstable();
        let mut users = FxHashMap::default();
        ids.iter().find_map(|id| {
            let replacement = self.main.replacement(id);
            let source = replacement.map_or(id, |replacement| &replacement.written);
            // The members of a workspace spell directories each from its own.
            let dir = replacement.and_then(|replacement| replacement.dir.as_ref()).filter(|_| self.is_workspace());
            let earlier = users.insert(dir.ok_or(source), &id.path)?;
            let message = format!(
                "{source} used for two different module paths ({earlier} and {}); drop a replacement or a requirement",
                id.path
            );
            Some(problem(message).in_file(&self.main.files().next()?.path))
        })
    }

    /// In a workspace, importing a module whose requirements were pruned away is not safe.
    fn unexpanded_import(&self, used: &[Usage<'_>]) -> Option<Problem> {
        let selection = self.consulted_selection()?;
        let mut imported = used.iter().filter(|usage| usage.is_direct).map(|usage| usage.module.id());
        let id = imported.find(|id| !selection.expanded.contains_key(id))?;
        Some(problem(format!(
            "the workspace imports from implicitly required module {}; to add missing requirements, run:\n\tgo get {id}",
            id.path
        )))
    }

    fn check_own_lines(&self, file: &ModuleFile) -> Result<(), Stale> {
        if file.go.is_none() && Mode::requested(self.build) == Ok(Some(Mode::Update)) {
            return Err((None, "it has no go line".into()));
        }
        if let Some(line) = &file.toolchain {
            let go = self.main.go;
            // Only a walk of the module graph notices a toolchain that is older than the go line.
            let is_outdated = |version| version < go && self.consulted_selection().is_some();
            let version = GoVersion::of_toolchain(&line.text).filter(|version| version.is_at_least(STRICT_GO));
            if version.is_none_or(is_outdated) || *line.text == format!("go{go}") {
                return Err((Some(line.offset), format!("toolchain {} adds nothing to the go line", line.text)));
            }
        }
        for line in &file.require {
            let module = &line.value;
            if self.main.excluded.contains(module) {
                return Err((Some(line.offset), format!("{module} is both required and excluded")));
            }
            if self.main.listed[&module.path] != module.version {
                return Err((Some(line.offset), format!("{} is required at two versions", module.path)));
            }
        }
        Ok(())
    }

    fn check_requirements(&self, file: &ModuleFile, used: &[Usage<'_>]) -> Result<(), Stale> {
        let is_pruned = self.main.go.is_at_least(PRUNING_GO);
        for Usage { module, is_direct } in used {
            if !self.main.listed.contains_key(&module.path) && (is_pruned || *is_direct) {
                return Err((None, format!("{} provides an imported package but is not required", module.path)));
            }
            if self.vendor.is_none()
                && let Ok(summary) = self.summary(&module.id())
            {
                self.check_against(file, &module.id(), &summary)?;
            }
        }
        let mut expanded: Vec<_> =
            self.consulted_selection().iter().flat_map(|selection| &selection.expanded).collect();
        expanded.sort_unstable_by_key(|&(id, _)| id);
        expanded.into_iter().try_for_each(|(id, summary)| self.check_against(file, id, summary))
    }

    /// Checks that go.mod asks for no less than the dependency `id` does.
    fn check_against(&self, file: &ModuleFile, id: &ModuleVersion, summary: &Summary) -> Result<(), Stale> {
        if let Some(go) = summary.required_go().filter(|&go| go > self.main.go) {
            return Err((file.go.as_ref().map(|line| line.offset), format!("{id} requires go >= {go}")));
        }
        let is_higher = |required: &&ModuleVersion| {
            self.main
                .listed
                .get(&required.path)
                .is_some_and(|listed| Semver::compare(&required.version, listed).is_gt())
                && self.main.member(&required.path).is_none()
        };
        let Some(required) = summary.require.iter().find(is_higher) else { return Ok(()) };
        let line = file.require.iter().find(|line| line.value.path == required.path);
        Err((line.map(|line| line.offset), format!("{id} requires {required}")))
    }
}
