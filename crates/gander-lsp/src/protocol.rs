//! The parts of the protocol that several messages share.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use lsp_server::ErrorCode;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why a message could not be handled, in words for the user.
#[derive(Debug)]
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Failure { code: ErrorCode::RequestFailed, message: message.into() }
    }
}

impl From<gander::Error> for Failure {
    fn from(error: gander::Error) -> Self {
        Failure::new(error.to_string())
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Failure { code: ErrorCode::InvalidParams, message: format!("invalid parameters: {error}") }
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// Anything with a `uri`: a document, a folder, a change on disk.
#[derive(Deserialize)]
pub struct Resource {
    pub uri: Uri,
}

/// A `file:` URI as the client spelled it, and the path that it names.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Uri {
    pub text: String,
    pub path: PathBuf,
}

impl TryFrom<String> for Uri {
    type Error = String;

    fn try_from(text: String) -> Result<Uri, String> {
        let refusal = || format!("{text} does not name a file");
        let (_, rest) =
            text.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file")).ok_or_else(refusal)?;
        let rest =
            rest.strip_prefix("//localhost/").or(rest.strip_prefix("///")).map_or(rest.into(), |it| format!("/{it}"));
        let decoded = percent_decode_str(&rest).decode_utf8().map_err(|_| refusal())?;
        let has_drive = cfg!(windows) && decoded.get(2..3) == Some(":");
        let path: PathBuf = Path::new(&decoded[usize::from(has_drive)..]).components().collect();
        if path.is_absolute() { Ok(Uri { text, path }) } else { Err(refusal()) }
    }
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':').remove(b'@');
    let slashed = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(slashed.trim_start_matches('/'), ESCAPED);
    let names_a_host = slashed.starts_with("//");
    if names_a_host { format!("file://{encoded}") } else { format!("file:///{encoded}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_the_trip_through_a_uri() {
        let path = std::env::temp_dir().join("a b#é%41?").join("x.go");
        assert_eq!(Uri::try_from(uri_of(&path)).unwrap().path, path);
    }

    #[test]
    fn only_files_are_accepted() {
        for text in ["untitled:Untitled-1", "file:relative.go", "/a.go", "file:///%ff"] {
            assert!(Uri::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
