//! Patterns with `...`, and the walk of a directory tree that finds what they match.
//!
//! See <https://pkg.go.dev/cmd/go#hdr-Package_lists_and_patterns>.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::select;
use crate::environment::Build;
use crate::{Error, Module, paths};

/// Stands for a `vendor` element that has something below it, which `...` never matches.
const VENDOR: &str = "\0";

pub(crate) struct Wildcard {
    /// What precedes the first `...`.
    prefix: String,
    /// The pattern, and for `x/...` also `x`.
    alternatives: Vec<String>,
    mentions_vendor: bool,
}

impl Wildcard {
    pub fn new(pattern: &str) -> Self {
        let prefix = pattern.split("...").next().unwrap_or_default().into();
        let alternatives = [pattern].into_iter().chain(pattern.strip_suffix("/...")).map(mark_vendor).collect();
        Self { prefix, alternatives, mentions_vendor: pattern.contains("vendor") }
    }

    pub fn matches(&self, name: &str) -> bool {
        let name = mark_vendor(name);
        self.alternatives.iter().any(|pattern| {
            pattern.matches(VENDOR).count() == name.matches(VENDOR).count()
                && pattern.split(VENDOR).zip(name.split(VENDOR)).all(|(pattern, name)| matches_dots(pattern, name))
        })
    }

    /// Whether `name`, or anything below it, could match.
    pub fn reaches(&self, name: &str) -> bool {
        (paths::is_within(&self.prefix, name) || name.starts_with(&self.prefix))
            && (self.mentions_vendor || !name.split('/').rev().skip(1).any(|element| element == "vendor"))
    }
}

fn mark_vendor(path: &str) -> String {
    let Some((parents, last)) = path.rsplit_once('/').filter(|_| path.contains("vendor")) else { return path.into() };
    let marked = parents.split('/').map(|element| if element == "vendor" { VENDOR } else { element });
    marked.chain([last]).collect::<Vec<_>>().join("/")
}

/// Whether `name` is `pattern` with some text in place of each `...`.
fn matches_dots(pattern: &str, name: &str) -> bool {
    let mut pieces: Vec<_> = pattern.split("...").collect();
    let (first, last) = (pieces.remove(0), pieces.pop());
    let Some(last) = last else { return pattern == name };
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| pieces.iter().try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// Whether wildcards pass over a directory of this name.
pub(crate) fn is_skipped(name: &str) -> bool {
    name.starts_with(['.', '_']) || name == "testdata"
}

/// Whether one of the `ignore` lines of the module at `root` names `dir`.
///
/// See <https://go.dev/ref/mod#go-mod-file-ignore>.
pub(crate) fn is_ignored(lines: &[String], root: &Path, dir: &Path) -> bool {
    let Some(relative) = lines.first().and_then(|_| paths::relative_to(root, dir)) else { return false };
    let enclose = |path: &str| format!("/{}/", path.trim_matches('/'));
    let path = enclose(&relative);
    lines.iter().any(|line| match line.strip_prefix("./") {
        Some(anchored) => paths::is_within(&relative, anchored.trim_matches('/')),
        None => path.contains(&enclose(line)),
    })
}

pub(super) struct WildcardWalk<'a> {
    pub build: &'a Build,
    /// Without one, everything matches, vendored packages included.
    pub wildcard: Option<&'a Wildcard>,
    /// The module whose `ignore` lines apply.
    pub module: Option<&'a Module>,
    /// Further directories to pass over.
    pub skipped: &'a FxHashSet<PathBuf>,
}

impl WildcardWalk<'_> {
    /// The names of the matching packages in and below `dir`, whose own is `name`.
    /// Each directory comes before those in it, which are in sorted order.
    pub fn packages(&self, dir: &Path, name: &str) -> Result<Vec<String>, Error> {
        self.visit(dir, name, true)
    }

    fn visit(&self, dir: &Path, name: &str, is_top: bool) -> Result<Vec<String>, Error> {
        let is_ignored = self.module.is_some_and(|module| is_ignored(&module.ignored, &module.dir, dir));
        if is_ignored || self.skipped.contains(dir) || self.wildcard.is_some_and(|wildcard| !wildcard.reaches(name)) {
            return Ok(Vec::new());
        }
        let directory = self.build.files.directory(dir).map_err(|error| Error::unreadable(dir, &error))?;
        if directory.has_go_mod && !is_top {
            return Ok(Vec::new());
        }
        let is_match = self.wildcard.is_none_or(|wildcard| wildcard.matches(name));
        let own = (is_match && select::has_package(self.build, &directory)).then(|| name.to_owned());
        let children = directory.subdirectories.par_iter().filter(|child| !is_skipped(&child.to_string_lossy()));
        let below: Vec<_> = children
            .map(|child| self.visit(&dir.join(child), &paths::join(name, &child.to_string_lossy()), false))
            .collect();
        let mut names = Vec::from_iter(own);
        for found in below {
            names.extend(found?);
        }
        Ok(names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_match_anything_but_vendored_packages() {
        for (pattern, matched, unmatched) in [
            ("net/...", "net net/http net/vendor", "netchan net/vendor/x"),
            ("net...", "net netchan net/http", "ne"),
            ("a/.../z", "a/b/z a/b/c/z", "a/z a/b/zz a/vendor/z"),
            ("...a...a", "aa baba", "a"),
            ("x/vendor/...", "x/vendor x/vendor/y", "x x/vendor/y/vendor/z"),
        ] {
            let wildcard = Wildcard::new(pattern);
            assert!(matched.split(' ').all(|name| wildcard.matches(name) && wildcard.reaches(name)), "{pattern}");
            assert!(!unmatched.split(' ').any(|name| wildcard.matches(name)), "{pattern}");
        }
    }
}
