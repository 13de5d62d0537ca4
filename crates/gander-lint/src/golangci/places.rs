//! Where golangci-lint says that a finding is, which differs from where the compiler would.
//!
//! It follows a `//line` directive only to a Go file, and never for `unused` or if the directive is above the
//! package clause.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use gander::{Location, Position, TokenKind};

use super::exclusions::relative;

/// Rewrites the position. False if golangci-lint loses the finding, as it does errcheck's in a grammar or template.
pub(super) fn settle(at: &mut Location, linter: &str, dir: &Path) -> bool {
    let traced = absolute(dir, Path::new(&at.position.path));
    if traced.file_name() == at.file.path.file_name() && at.position.line == Some(at.line) {
        if let Ok(plain) = Path::new(&at.position.path).strip_prefix(".") {
            at.position.path = plain.display().to_string();
        }
        return true;
    }
    let is_ignored = linter == "unused" || has_leading_directive(&at.file.text);
    if !is_ignored && traced.extension().is_some_and(|extension| extension == "go") {
        at.position.path = relative(&traced, dir);
        return true;
    }
    at.position = Position { path: relative(&at.file.path, dir), line: Some(at.line), column: Some(at.column) };
    is_ignored || linter != "errcheck"
}

/// The absolute path and the text of the file that a settled position names.
pub(super) fn reported_file<'l>(at: &'l Location, dir: &Path) -> (PathBuf, Cow<'l, [u8]>) {
    let path = absolute(dir, Path::new(&at.position.path));
    if path.file_name() == at.file.path.file_name() {
        return (at.file.path.to_path_buf(), Cow::Borrowed(&at.file.text));
    }
    let text = path.is_file().then(|| std::fs::read(&path).ok()).flatten();
    (path, text.unwrap_or_default().into())
}

fn has_leading_directive(text: &[u8]) -> bool {
    let mut comments = gander::tokens(text).take_while(|token| token.kind == TokenKind::Comment);
    comments.any(|comment| text[comment.span.range()][2..].starts_with(b"line "))
}

/// `path` as seen from `dir`, without `.` and `..`.
pub(super) fn absolute(dir: &Path, path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in dir.join(path).components() {
        match part {
            Component::ParentDir => _ = clean.pop(),
            _ => clean.push(part),
        }
    }
    clean
}
