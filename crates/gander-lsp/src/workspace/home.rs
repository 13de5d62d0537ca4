//! Picks the view in which a file is checked: its module's if that builds it, or else the first other that does.

use std::collections::BTreeSet;
use std::path::Path;

use gander::{Effort, Home, Snapshot};

use super::{Extent, View, Workspace, dir_of, is_go, module_root};
use crate::protocol::{Failure, Result};

impl Workspace {
    /// The views of the modules in the folders.
    pub fn modules(&self) -> BTreeSet<View> {
        self.disk().views.values().cloned().collect()
    }

    /// The view of the workspace's module around a file, whether or not that builds the file.
    pub fn module_around(&self, path: &Path) -> Option<View> {
        self.disk().views.get(module_root(dir_of(path))?).cloned()
    }

    pub fn holds(&self, view: &View, path: &Path) -> bool {
        self.snapshot(view).is_ok_and(|snapshot| !snapshot.holding(path).is_empty())
    }

    pub fn home_snapshot(&self, path: &Path) -> Result<Snapshot> {
        self.snapshot(&self.home(path)?)
    }

    /// The view in which a file is checked.
    pub fn home(&self, path: &Path) -> Result<View> {
        if !is_go(path) {
            return Err(Failure::quiet(format!("{} is not a Go file", path.display())));
        }
        let (dir, module, sessions) = (dir_of(path), self.module_around(path), &self.shared.sessions);
        if let Some(view) = module.as_ref().filter(|view| self.holds(view, path)) {
            return Ok(view.clone());
        }
        let mut known = sessions.views();
        known.retain(|view| if view.extent == Extent::Module { module.is_none() } else { view.dir == dir });
        known.sort_by_key(|view| matches!(view.extent, Extent::Script(_) | Extent::Stray(_)));
        if let Some(view) = known.into_iter().find(|view| self.holds(view, path)) {
            return Ok(view);
        }
        for view in self.candidates(path)? {
            let is_new = !sessions.has(&view);
            if self.holds(&view, path) {
                return Ok(view);
            }
            sessions.retain(|known| !is_new || *known != view);
        }
        let snapshot = self.snapshot(&module.unwrap_or_else(|| View::new(dir, Extent::Script(path.into()))))?;
        let problem = snapshot.check(|_| Effort::Trust)?.diagnostics().first().map(|problem| format!(": {problem}"));
        Err(Failure::quiet(format!("{} is in no package{}", path.display(), problem.unwrap_or_default())))
    }

    /// Where the library says that a file belongs, and then where it can at least be read.
    pub fn candidates(&self, path: &Path) -> Result<Vec<View>> {
        let dir = dir_of(path);
        // A file that does not exist is an error, and not just in no package.
        self.read(path)?;
        let view = match gander::home(&self.config_with_buffers(dir), path)? {
            Home::Package { target, tags } => {
                Some(View { target, tags: tags.into_iter().collect(), ..View::of_package(dir) })
            }
            Home::Script | Home::BesidePrograms => Some(View::new(dir, Extent::Script(path.into()))),
            Home::Nowhere(_) => None,
        };
        Ok(view.into_iter().chain([View::new(dir, Extent::Stray(path.into()))]).collect())
    }
}
