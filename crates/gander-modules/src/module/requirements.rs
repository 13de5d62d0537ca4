//! What module files say, for a caller that loads no packages.

use std::path::{Path, PathBuf};

use super::Modules;
use super::file::{Dialect, ModuleFile};
use crate::GoVersion;
use crate::source::Files;

/// The path and the `go` line of the module in `dir`.
pub(crate) fn module_line(files: &Files, dir: &Path) -> Option<(String, GoVersion)> {
    let path = dir.join("go.mod");
    let file = ModuleFile::parse(&path, &files.read_text(&path).ok()?, Dialect::Dependency, u32::MAX);
    Some((file.module.as_ref()?.text.to_string(), file.go_version().unwrap_or(super::DEFAULT_GO)))
}

/// A module that a main module requires, and whose files are on this machine.
pub(crate) struct Requirement {
    pub path: String,
    pub dir: PathBuf,
    pub is_indirect: bool,
}

impl Modules<'_> {
    /// In the order of the `require` lines.
    pub fn requirements(&self) -> Vec<Requirement> {
        let mut requirements = Vec::new();
        for file in self.main.files() {
            let text = self.build.files.read_text(&file.path).unwrap_or_default();
            for line in file.require.iter().filter(|line| self.main.member(&line.value.path).is_none()) {
                let Ok(Some(tree)) = self.tree_of(&line.value) else { continue };
                let written = text.get(line.offset as usize..).and_then(|rest| rest.lines().next()).unwrap_or_default();
                let is_indirect = written.contains("// indirect");
                requirements.push(Requirement { path: line.value.path.clone(), dir: tree.dir.clone(), is_indirect });
            }
        }
        requirements
    }
}
