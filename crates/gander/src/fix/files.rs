//! Changing a file, or showing how it would change. Nothing else in gander writes to the user's files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use similar::{Algorithm, TextDiff};

/// Replaces the text `old` of a file with `new`, in one step: whatever happens, the file has one or the other.
///
/// The file keeps its permissions, and a symbolic link still leads to it. It is left alone if the two texts are equal,
/// and refused if it is read-only or no longer has the text `old`.
pub fn replace_file(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    if old == new {
        return Ok(());
    }
    let path = path.canonicalize()?;
    let metadata = fs::metadata(&path)?;
    let Some(dir) = path.parent().filter(|_| metadata.is_file()) else {
        return Err(io::Error::other("it is not a regular file"));
    };
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut draft = tempfile::Builder::new().prefix(".gander").tempfile_in(dir)?;
    draft.write_all(new)?;
    // This is for root in a container, on another user's files. Anyone else may be refused, and becomes the owner.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_data()?;
    // It has the new text already if it was reached by two links.
    if ![old, new].contains(&&*fs::read(&path)?) {
        return Err(io::Error::other("it has changed since it was read"));
    }
    draft.persist(&path)?;
    Ok(())
}

/// The change from `old` to `new` as a unified diff, which `git apply` and `patch -p1` accept. `name` is the file's
/// relative path, with slashes. The diff of equal texts is empty.
pub fn unified_diff(name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    /// After this long, the search for the shortest diff settles for a longer one.
    const PATIENCE: Duration = Duration::from_secs(2);
    let [old, new] = [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let [from, to] = ["a", "b"].map(|side| quoted_for_git(&format!("{side}/{name}")));
    let mut diff = Vec::new();
    (TextDiff::configure().algorithm(Algorithm::Patience).newline_terminated(true).timeout(PATIENCE))
        .diff_slices(&old, &new)
        .unified_diff()
        .header(&from, &to)
        .to_writer(&mut diff)
        .expect("a vector takes all that is written");
    diff
}

fn quoted_for_git(name: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || matches!(c, '"' | '\\');
    let escaped = name.chars().map(|c| if is_special(c) { format!("\\{:03o}", u32::from(c)) } else { c.into() });
    if name.contains(is_special) { format!("\"{}\"", escaped.collect::<String>()) } else { name.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("a.go");
        fs::write(&path, "edited").unwrap();
        assert!(replace_file(&path, b"read", b"new").unwrap_err().to_string().contains("has changed"));
        assert_eq!(fs::read(&path).unwrap(), b"edited");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_modes_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let dir = tempfile::tempdir().unwrap();
        let (file, link) = (dir.path().join("a.go"), dir.path().join("link.go"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o751)).unwrap();
        symlink("a.go", &link).unwrap();
        replace_file(&link, b"old", b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o751);

        fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
        assert_eq!(replace_file(&link, b"new", b"newer").unwrap_err().kind(), io::ErrorKind::PermissionDenied);
    }

    #[test]
    fn a_diff_keeps_carriage_returns_and_a_missing_line_feed() {
        assert_eq!(unified_diff("a.go", b"same", b"same"), b"");
        assert_eq!(
            String::from_utf8(unified_diff("a.go", b"a\rb\r\nc", b"a\rb\nc\n")).unwrap(),
            "--- a/a.go\n+++ b/a.go\n@@ -1,2 +1,2 @@\n-a\rb\r\n-c\n\\ No newline at end of file\n+a\rb\n+c\n"
        );
    }
}
