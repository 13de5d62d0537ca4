//! The go.mod and the directory of a module version, after replacement.

use std::path::PathBuf;
use std::sync::Arc;

use super::file::{Dialect, ModuleFile};
use super::main_modules::{Replacement, STRICT_GO, too_new};
use super::{Failure, Module, ModuleVersion, Modules};
use crate::GoVersion;

/// Where a dependency's files are.
pub(super) struct ModuleSource {
    pub dir: PathBuf,
    /// Present in the module cache.
    pub hash: Option<String>,
}

/// What matters of a dependency's go.mod.
pub(super) struct Summary {
    pub go: Option<GoVersion>,
    /// Without the versions that a main module excludes.
    pub require: Vec<ModuleVersion>,
    ignored: Vec<String>,
}

impl Summary {
    /// The version of Go that its dependents have to ask for too.
    pub fn required_go(&self) -> Option<GoVersion> {
        self.go.filter(|go| go.is_at_least(STRICT_GO))
    }
}

impl Modules<'_> {
    /// A module whose files are in `tree`, as [`Self::tree_of`] says.
    pub(super) fn dependency(&self, id: &ModuleVersion, tree: &ModuleSource) -> Result<Arc<Module>, Failure> {
        self.dependencies.get(id, || {
            let summary = self.summary(id)?;
            Ok(Arc::new(Module {
                path: id.path.clone(),
                version: id.version.clone(),
                dir: tree.dir.clone(),
                go: summary.go,
                is_main: false,
                hash: tree.hash.clone(),
                ignored: summary.ignored.clone(),
            }))
        })
    }

    /// `None` if go.sum has no entry for the module's files.
    pub(super) fn tree_of(&self, id: &ModuleVersion) -> Result<Option<Arc<ModuleSource>>, Failure> {
        self.trees.get(id, || match self.main.replacement(id) {
            Some(Replacement { dir: Some(dir), .. }) if self.build.files.is_dir(dir) => {
                Ok(Some(Arc::new(ModuleSource { dir: dir.clone(), hash: None })))
            }
            Some(Replacement { dir: Some(_), written }) => {
                Err(Failure::module(format!("{id}: replacement directory {written} does not exist")))
            }
            replacement => Ok(self.cache.extracted(replacement.map_or(id, |new| &new.written))?.map(Arc::new)),
        })
    }

    pub(super) fn summary(&self, id: &ModuleVersion) -> Result<Arc<Summary>, Failure> {
        self.summaries.get(id, || {
            if let Some(member) = self.main.member(&id.path).filter(|_| id.version.is_empty()) {
                let require = member.file.require.iter().map(|line| line.value.clone());
                return Ok(self.summarize(member.module.go, require, Vec::new()));
            }
            let file = self.read_go_mod(id)?;
            let go = file.go_version();
            if let Some(go) = go.filter(|&go| self.build.toolchain.is_older_than(go)) {
                return Err(Failure::module(too_new(self.build, &format_args!("module {id}"), go)));
            }
            Ok(self.summarize(go, file.require.into_iter().map(|line| line.value), file.ignored))
        })
    }

    fn summarize(
        &self,
        go: Option<GoVersion>,
        require: impl Iterator<Item = ModuleVersion>,
        ignored: Vec<String>,
    ) -> Arc<Summary> {
        let require = require.filter(|module| !self.main.excluded.contains(module)).collect();
        Arc::new(Summary { go, require, ignored })
    }

    fn read_go_mod(&self, id: &ModuleVersion) -> Result<ModuleFile, Failure> {
        let replacement = self.main.replacement(id);
        let actual = replacement.map_or(id, |replacement| &replacement.written);
        let dir = replacement.and_then(|replacement| replacement.dir.as_ref());
        let (path, text) = match dir.map(|dir| dir.join("go.mod")) {
            None => self.cache.go_mod(actual)?,
            Some(path) => {
                let unreadable = |error| Failure::module(format!("{id}: reading {actual}/go.mod: {error}"));
                let text = self.build.files.read_text(&path).map_err(unreadable)?;
                (path, text)
            }
        };
        let mut file = ModuleFile::parse(&path, &text, Dialect::Dependency, self.build.toolchain.version().minor());
        if !file.problems.is_empty() {
            return Err(Failure::Refused(file.problems.swap_remove(0)));
        }
        match file.module.as_ref().map(|declared| &*declared.text) {
            // A directory may hold a fork that has not changed its module line.
            _ if dir.is_some() => Ok(file),
            Some(declared) if declared == id.path || declared == actual.path => Ok(file),
            Some(declared) => Err(Failure::module(format!(
                "{actual}: parsing go.mod:\n\tmodule declares its path as: {declared}\n\t        but was required as: {}",
                id.path
            ))),
            None => Err(Failure::module(format!("{actual}: parsing go.mod: missing module line"))),
        }
    }
}
