//! Converts between `file:` URIs and paths.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Absent if the URI names no file, as for a buffer that has never been saved.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let (_, rest) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest =
        rest.strip_prefix("//localhost/").or(rest.strip_prefix("///")).map_or(rest.into(), |it| format!("/{it}"));
    let decoded = percent_decode_str(&rest).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && decoded.get(2..3) == Some(":");
    let path: PathBuf = Path::new(&decoded[usize::from(has_drive)..]).components().collect();
    // Neovim sends `file://` for a buffer without a name.
    (path.is_absolute() && uri.0.len() > "file://".len()).then(|| as_listed(&path, listed_name))
}

/// Spells each element as its directory does. Where the file system ignores case or normalizes names, `main.go`
/// and `Main.go` are one file, and must not both be in a package.
fn as_listed(path: &Path, listed_name: impl Fn(&Path) -> Option<OsString>) -> PathBuf {
    let mut listed = PathBuf::new();
    for element in path {
        listed.push(element);
        if let Some(name) = listed.file_name().and_then(|_| listed_name(&listed)) {
            listed.set_file_name(name);
        }
    }
    listed
}

/// A symbolic link keeps its name, since go does not resolve it either.
fn listed_name(path: &Path) -> Option<OsString> {
    path.symlink_metadata().ok().filter(|data| !data.is_symlink())?;
    Some(path.canonicalize().ok()?.file_name()?.into())
}

pub fn uri_of(path: &Path) -> Uri {
    uri_of_slashed(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

fn uri_of_slashed(path: &str) -> Uri {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':').remove(b'@');
    // Resolving a link on Windows gives `\\?\C:\dir` or `\\?\UNC\host\dir`.
    let (start, rest) = match (path.strip_prefix("//?/UNC/"), path.strip_prefix("//?/"), path.strip_prefix("//")) {
        (Some(remote), ..) | (None, None, Some(remote)) => ("file://", remote),
        (None, local, _) => ("file:///", local.unwrap_or(path).trim_start_matches('/')),
    };
    format!("{start}{}", utf8_percent_encode(rest, ESCAPED)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_the_trip_through_a_uri() {
        let path = as_listed(&std::env::temp_dir(), listed_name).join("a b#é%41?").join("x.go");
        assert_eq!(path_of(&uri_of(&path)), Some(path));
    }

    #[test]
    fn only_files_are_accepted() {
        for text in ["untitled:Untitled-1", "file:relative.go", "/a.go", "file:///%ff", "file://"] {
            assert_eq!(path_of(&text.into()), None, "{text}");
        }
    }

    #[test]
    fn verbatim_paths_of_windows_lose_their_prefix() {
        for (path, uri) in [
            ("//?/C:/Go/src/fmt", "file:///C:/Go/src/fmt"),
            ("//?/UNC/host/share", "file://host/share"),
            ("//host/share", "file://host/share"),
        ] {
            assert_eq!(uri_of_slashed(path).0, uri);
        }
    }

    #[test]
    fn a_path_takes_the_spelling_of_the_file_system() {
        let ignoring_case = |path: &Path| {
            let mut existing = ["/Work", "/Work/Main.go"].map(Path::new).into_iter();
            Some(
                existing
                    .find(|it| {
                        it.iter().zip(path).all(|(a, b)| a.eq_ignore_ascii_case(b))
                            && it.iter().count() == path.iter().count()
                    })?
                    .file_name()?
                    .into(),
            )
        };
        assert_eq!(as_listed(Path::new("/work/MAIN.go"), ignoring_case), Path::new("/Work/Main.go"));
        assert_eq!(as_listed(Path::new("/work/New.go"), ignoring_case), Path::new("/Work/New.go"));
    }
}
