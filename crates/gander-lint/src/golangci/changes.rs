//! The lines that differ from a revision, as git tells.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use gander::Location;

use super::Error;
use super::exclusions::relative;
use super::schema::Issues;

/// What the working tree is compared with.
#[derive(Clone)]
pub enum Base {
    Revision(String),
    /// The commit at which `HEAD` parted from this revision.
    MergeBase(String),
    /// `HEAD` if anything has changed since, and else the commit before it.
    Latest,
}

impl Base {
    pub(super) fn of(issues: &Issues) -> Option<Base> {
        let given = |revision: &Option<String>| revision.clone().filter(|revision| !revision.is_empty());
        let named = given(&issues.new_from_merge_base).map(Base::MergeBase);
        named.or(given(&issues.new_from_rev).map(Base::Revision)).or(issues.new.0.then_some(Base::Latest))
    }
}

pub(super) struct Changes {
    /// The top of the repository, spelled as the working directory is.
    root: PathBuf,
    /// By path below the root. The ranges are in order.
    lines: HashMap<String, Vec<Range<u32>>>,
}

const ALL_LINES: Range<u32> = 0..u32::MAX;

impl Changes {
    pub fn since(base: &Base, dir: &Path) -> Result<Changes, Error> {
        let depth = git(dir, &["rev-parse", "--show-prefix"])?.matches('/').count();
        let root = dir.ancestors().nth(depth).unwrap_or(dir);
        let revision = match base {
            Base::Revision(revision) => revision.clone(),
            Base::MergeBase(other) => git(root, &["merge-base", "--end-of-options", other, "HEAD"])?.trim().into(),
            Base::Latest if git(root, &["status", "--porcelain"])?.is_empty() => "HEAD~".into(),
            Base::Latest => "HEAD".into(),
        };
        // These undo whatever the user's own settings of git would change.
        let plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", "-U0", "--inter-hunk-context=0"];
        let diff = git(root, &[&["diff"], &plain[..], &["--end-of-options", &revision, "--"]].concat())?;
        let mut lines = changed_lines(&diff);
        let untracked = git(root, &["ls-files", "-z", "--others", "--exclude-standard"])?;
        lines.extend(untracked.split_terminator('\0').map(|path| (path.into(), vec![ALL_LINES])));
        Ok(Changes { root: root.into(), lines })
    }

    pub fn has(&self, at: &Location, whole_files: bool) -> bool {
        self.lines.get(&relative(&at.file.path, &self.root)).is_some_and(|ranges| {
            let next = ranges.get(ranges.partition_point(|lines| lines.end <= at.line));
            whole_files || next.is_some_and(|lines| lines.contains(&at.line))
        })
    }
}

fn git(dir: &Path, arguments: &[&str]) -> Result<String, Error> {
    let output = Command::new("git").args(["-c", "core.quotePath=false"]).args(arguments).current_dir(dir).output();
    match output.map_err(|error| Error(format!("cannot run git to find the changed lines: {error}")))? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        output => {
            Err(Error(format!("git {} failed: {}", arguments[0], String::from_utf8_lossy(&output.stderr).trim())))
        }
    }
}

fn changed_lines(diff: &str) -> HashMap<String, Vec<Range<u32>>> {
    let (mut files, mut path, mut in_header) = (HashMap::<_, Vec<_>>::new(), String::new(), false);
    for line in diff.lines() {
        // Below a header, `+++ x` is the added line `++ x`.
        in_header |= line.starts_with("diff ");
        if let Some(name) = line.strip_prefix("+++ ").filter(|_| in_header) {
            let name = name.trim_end_matches('\t');
            path = if name.starts_with('"') { serde_json::from_str(name).unwrap_or_default() } else { name.into() };
        } else if let Some(lines) = line.strip_prefix("@@ ").and_then(new_lines) {
            in_header = false;
            files.entry(path.clone()).or_default().push(lines);
        }
    }
    files
}

/// From `-3,2 +4,5 @@`.
fn new_lines(hunk: &str) -> Option<Range<u32>> {
    let new = hunk.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, count) = new.split_once(',').unwrap_or((new, "1"));
    let start: u32 = start.parse().ok()?;
    Some(start..start + count.parse::<u32>().ok()?)
}
