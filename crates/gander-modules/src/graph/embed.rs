//! Finds the files that a `//go:embed` pattern matches.
//!
//! See <https://pkg.go.dev/embed#hdr-Directives>.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::environment::Build;
use crate::paths;
use crate::source::{Entry, EntryKind, Files};

/// The compiler refuses a larger file.
const MAX_SIZE: u64 = 2_000_000_000;

/// The files, relative to `dir` and sorted, or what is wrong with the pattern.
pub(super) fn resolve(build: &Build, dir: &Path, pattern: &str) -> Result<Vec<String>, String> {
    let (glob, takes_hidden) = pattern.strip_prefix("all:").map_or((pattern, false), |glob| (glob, true));
    let elements: Option<Vec<_>> = glob.split('/').map(Glob::parse).collect();
    let release = build.toolchain.version().minor();
    let mut search = Search { files: &build.files, release, dir, takes_hidden, found: Vec::new() };
    search.descend("", &elements.ok_or("invalid pattern syntax")?, None)?;
    if search.found.is_empty() {
        return Err("no matching files found".into());
    }
    search.found.sort_unstable();
    Ok(search.found)
}

struct Search<'a> {
    files: &'a Files,
    release: u32,
    dir: &'a Path,
    takes_hidden: bool,
    found: Vec<String>,
}

impl Search<'_> {
    /// Matches `elements` below `parent`, against which `objection` may already stand.
    fn descend(&mut self, parent: &str, elements: &[Glob<'_>], objection: Option<&str>) -> Result<(), String> {
        let [element, rest @ ..] = elements else { return Ok(()) };
        for Entry { name, kind } in element.entries(self.files, &paths::below(self.dir, parent)) {
            let name = name.to_string_lossy();
            let path = paths::join(parent, &name);
            let own_objection = match kind {
                EntryKind::Directory if self.is_module(&path) => Some("in different module".into()),
                EntryKind::Link if !rest.is_empty() => Some(format!("in non-directory {path}")),
                _ if is_embeddable(&name) => None,
                _ if rest.is_empty() => Some(format!("invalid name {name}")),
                _ => Some(format!("in invalid directory {name}")),
            };
            match (own_objection.as_deref().or(objection), kind) {
                (objection, _) if !rest.is_empty() => self.descend(&path, rest, objection)?,
                (Some(why), EntryKind::Directory) => return Err(format!("cannot embed directory {path}: {why}")),
                (Some(why), _) => return Err(format!("cannot embed file {path}: {why}")),
                (None, EntryKind::File) => self.add_file(path)?,
                (None, EntryKind::Directory) => {
                    let before = self.found.len();
                    self.add_tree(&path)?;
                    if self.found.len() == before {
                        return Err(format!("cannot embed directory {path}: contains no embeddable files"));
                    }
                }
                (None, _) => return Err(format!("cannot embed irregular file {path}")),
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: String) -> Result<(), String> {
        match self.files.size(&paths::below(self.dir, &path)) {
            Ok(..=MAX_SIZE) => self.found.push(path),
            Ok(size) => return Err(format!("embed {path}: file too large ({size} bytes > {MAX_SIZE} bytes)")),
            Err(error) => return Err(format!("embed {path}: {error}")),
        }
        Ok(())
    }

    fn add_tree(&mut self, parent: &str) -> Result<(), String> {
        let entries = self.files.entries(&paths::below(self.dir, parent));
        let entries = entries.map_err(|error| format!("cannot read {parent}: {error}"))?;
        if entries.iter().any(|entry| entry.name == "go.mod") {
            return Ok(());
        }
        for Entry { name, kind } in entries {
            let name = name.to_string_lossy();
            let (path, is_hidden) = (paths::join(parent, &name), name.starts_with(['.', '_']));
            match (kind, is_embeddable(&name)) {
                _ if is_hidden && !self.takes_hidden => {}
                (EntryKind::Directory, true) => self.add_tree(&path)?,
                (EntryKind::File, true) => self.add_file(path)?,
                (EntryKind::Directory, false) | (_, true) => {}
                (_, false) if is_hidden || self.release < 25 => {}
                (_, false) => return Err(format!("cannot embed file {path}: invalid name {name}")),
            }
        }
        Ok(())
    }

    fn is_module(&self, path: &str) -> bool {
        self.files.kind(&paths::below(self.dir, path).join("go.mod")).is_some()
    }
}

/// Whether a published module could have a file or directory of this name.
fn is_embeddable(name: &str) -> bool {
    paths::is_portable_file_name(name) && !matches!(name, ".bzr" | ".git" | ".hg" | ".svn")
}

/// A pattern for one name, in the syntax of <https://pkg.go.dev/path#Match>.
struct Glob<'a> {
    text: &'a str,
    terms: Vec<Term>,
}

enum Term {
    Star,
    /// One character that is in one of the ranges, or in none.
    Class {
        ranges: Vec<RangeInclusive<char>>,
        is_negated: bool,
    },
}

type Chars<'a> = std::iter::Peekable<std::str::Chars<'a>>;

impl<'a> Glob<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let single = |c| Term::Class { ranges: vec![c..=c], is_negated: false };
        let (mut chars, mut terms) = (text.chars().peekable(), Vec::new());
        while let Some(c) = chars.next() {
            terms.push(match c {
                '*' => Term::Star,
                '?' => Term::Class { ranges: Vec::new(), is_negated: true },
                '[' => class(&mut chars)?,
                '\\' => single(chars.next()?),
                _ => single(c),
            });
        }
        (!matches!(text, "" | "." | "..")).then_some(Self { text, terms })
    }

    /// A plain name is put to the file system, which may know it in another case.
    fn entries(&self, files: &Files, dir: &Path) -> Vec<Entry> {
        if paths::is_portable_file_name(self.text) && !self.text.contains('[') {
            return Vec::from_iter(
                files.entry_kind(&dir.join(self.text)).map(|kind| Entry { name: self.text.into(), kind }),
            );
        }
        let mut entries = files.entries(dir).unwrap_or_default();
        entries.retain(|entry| self.matches(&entry.name.to_string_lossy()));
        entries
    }

    /// On a mismatch only the latest star takes one more character, so time is at most quadratic.
    fn matches(&self, name: &str) -> bool {
        let (mut terms, mut chars) = (&self.terms[..], name.chars());
        let mut after_star = None;
        loop {
            match (terms, chars.clone().next()) {
                ([], None) => return true,
                ([Term::Star, rest @ ..], _) => (terms, after_star) = (rest, Some((rest, chars.clone()))),
                ([Term::Class { ranges, is_negated }, rest @ ..], Some(c))
                    if ranges.iter().any(|range| range.contains(&c)) != *is_negated =>
                {
                    terms = rest;
                    chars.next();
                }
                _ => {
                    let Some((rest, start)) = &mut after_star else { return false };
                    if start.next().is_none() {
                        return false;
                    }
                    (terms, chars) = (rest, start.clone());
                }
            }
        }
    }
}

/// Reads what follows a `[`.
fn class(chars: &mut Chars<'_>) -> Option<Term> {
    let bound = |chars: &mut Chars<'_>| match chars.next()? {
        '-' | ']' => None,
        '\\' => chars.next(),
        c => Some(c),
    };
    let (is_negated, mut ranges) = (chars.next_if_eq(&'^').is_some(), Vec::new());
    while ranges.is_empty() || chars.next_if_eq(&']').is_none() {
        let low = bound(chars)?;
        ranges.push(low..=if chars.next_if_eq(&'-').is_some() { bound(chars)? } else { low });
    }
    Some(Term::Class { ranges, is_negated })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs() {
        for (glob, matched, unmatched) in
            [("*.txt", "a.txt .txt a.txt.txt", "a.txt~"), ("a*b?", "abc abbé", "ab"), ("[^a-c\\]]x", "dx", "bx ]x")]
        {
            let glob = Glob::parse(glob).unwrap();
            assert!(matched.split(' ').all(|name| glob.matches(name)), "{matched}");
            assert!(!unmatched.split(' ').any(|name| glob.matches(name)), "{unmatched}");
        }
        for malformed in ["", ".", "..", "[", "[]", "[a-]", "a\\"] {
            assert!(Glob::parse(malformed).is_none(), "{malformed}");
        }
    }
}
