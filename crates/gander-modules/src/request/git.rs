//! What git ignores: the paths that its rules match, unless they are tracked.
//!
//! The exception matters. A line `tool` in .gitignore is meant for a binary, but also matches `cmd/tool`.
//!
//! See <https://git-scm.com/docs/gitignore>.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;

use crate::paths;

/// The rules for the entries of one directory.
pub(super) struct IgnoreRules {
    own: Gitignore,
    /// Those that count where its own say nothing.
    outer: Option<Arc<IgnoreRules>>,
    repository: Arc<Repository>,
}

struct Repository {
    root: PathBuf,
    /// Go files and go.mod files, and the directories that hold them. Absent if git would not say.
    tracked: OnceLock<Option<FxHashSet<PathBuf>>>,
}

impl IgnoreRules {
    /// The rules that come from above `dir`. There are none outside a repository, and none if they ignore `dir`
    /// itself, since whoever runs gander there means it.
    pub fn above(dir: &Path) -> Option<Arc<Self>> {
        let depth = dir.ancestors().position(|dir| dir.join(".git").exists())?;
        let path: Vec<_> = dir.ancestors().take(depth + 1).collect();
        let mut rules = None;
        for (index, pair) in path.windows(2).rev().enumerate() {
            let (inner, outer) = (pair[0], pair[1]);
            rules = Self::within(rules, outer, index == 0, outer.join(".gitignore").exists());
            rules.as_ref().filter(|rules| !rules.ignores(inner, true))?;
        }
        rules
    }

    /// The rules for the entries of `dir`, given those for `dir` itself.
    pub fn within(outer: Option<Arc<Self>>, dir: &Path, is_root: bool, has_gitignore: bool) -> Option<Arc<Self>> {
        let outer = if is_root { Self::of_repository(dir) } else { outer? };
        Some(if has_gitignore { outer.under(dir, &dir.join(".gitignore")) } else { outer })
    }

    fn of_repository(root: &Path) -> Arc<Self> {
        let repository = Arc::new(Repository { root: root.into(), tracked: OnceLock::new() });
        let of_user = Self { own: GitignoreBuilder::new(root).build_global().0, outer: None, repository };
        Arc::new(of_user).under(root, &paths::below(root, ".git/info/exclude"))
    }

    /// These rules, overridden by those of `file`. Like git, it passes over a line that is malformed.
    fn under(self: Arc<Self>, dir: &Path, file: &Path) -> Arc<Self> {
        let mut builder = GitignoreBuilder::new(dir);
        builder.add(file);
        let own = builder.build().unwrap_or_else(|_| Gitignore::empty());
        Arc::new(Self { own, repository: self.repository.clone(), outer: Some(self) })
    }

    pub fn matches(&self, path: &Path, is_dir: bool) -> bool {
        let layers = std::iter::successors(Some(self), |rules| rules.outer.as_deref());
        let mut verdicts = layers.map(|rules| rules.own.matched(path, is_dir));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    /// If git cannot say what it tracks, nothing is ignored: code must not go unchecked for that.
    pub fn ignores(&self, path: &Path, is_dir: bool) -> bool {
        let Repository { root, tracked } = &*self.repository;
        self.matches(path, is_dir)
            && tracked.get_or_init(|| tracked_in(root)).as_ref().is_some_and(|all| !all.contains(path))
    }
}

fn tracked_in(root: &Path) -> Option<FxHashSet<PathBuf>> {
    let (mut tracked, store) = (FxHashSet::default(), root.join(".git"));
    if store.is_dir() && !store.join("index").exists() {
        return Some(tracked);
    }
    let mut git = Command::new("git");
    // The setting could name a program to run. The variables are set inside hooks, and may be another repository's.
    git.arg("-C").arg(root).args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--", "*.go", "*go.mod"]);
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.output().ok().filter(|output| output.status.success())?;
    for name in String::from_utf8_lossy(&output.stdout).split_terminator('\0') {
        let file = paths::below(root, name);
        _ = file.ancestors().all(|path| tracked.insert(path.to_owned()));
    }
    Some(tracked)
}
