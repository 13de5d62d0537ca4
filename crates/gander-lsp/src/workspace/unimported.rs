//! Packages that a file does not import, with their members.

use std::path::Path;

use gander::{Effort, File, Importable, Package, Program, Session};

use super::{Workspace, dir_of};
use crate::protocol::Result;

/// Few packages share a name, and each costs a read.
const MAX_PACKAGES: usize = 8;

#[derive(Default)]
pub struct Unimported<'p> {
    /// The likeliest first. Each is there if the file's program has it.
    paths: Vec<(Importable, Option<Package<'p>>)>,
    /// It has the others. Its types cannot be compared with the file's.
    others: Option<Program>,
}

impl<'p> Unimported<'p> {
    pub fn packages(&self) -> Vec<Package<'_>> {
        let package = |(importable, known): &(Importable, Option<Package<'p>>)| {
            known
                .or_else(|| self.others.as_ref()?.package(&importable.path))
                .filter(|it| *it.name() == *importable.name)
        };
        self.paths.iter().filter_map(package).collect()
    }
}

impl Workspace {
    pub fn importable(&self, path: &Path, is_wanted: impl Fn(&Importable) -> bool) -> Vec<Importable> {
        let Ok(snapshot) = self.home_snapshot(path) else { return Vec::new() };
        snapshot.holding(path).first().map(|&unit| snapshot.importable(unit, is_wanted)).unwrap_or_default()
    }

    /// The packages called `name` that the file could import.
    pub fn unimported<'p>(&self, file: File<'p>, name: &str) -> Unimported<'p> {
        let named = self.importable(file.path(), |importable| *importable.name == *name).into_iter().take(MAX_PACKAGES);
        let paths: Vec<_> = named.map(|it| (it.clone(), file.package().program().package(&it.path))).collect();
        let missing = paths.iter().filter(|(_, known)| known.is_none());
        let imports = String::from_iter(missing.map(|(importable, _)| format!("import _ {:?}\n", importable.path)));
        let others = (!imports.is_empty()).then(|| self.load_beside(file.path(), &imports).ok()).flatten();
        Unimported { paths, others }
    }

    /// A program of one file with these imports. That is quicker than to load the whole module again.
    fn load_beside(&self, path: &Path, imports: &str) -> Result<Program> {
        let importer = dir_of(path).join("imports_to_look_at.go");
        let mut session = Session::new(self.config(&self.home(path)?.dir), &[importer.to_string_lossy()]);
        session.set_buffer(&importer, format!("package p\n{imports}").into_bytes());
        let snapshot = session.snapshot()?.without_cgo().sharing_files_with(&self.home_snapshot(path)?);
        self.check(&snapshot, |_| Effort::Trust)
    }
}
