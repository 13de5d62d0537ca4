//! Finding and reading a configuration file.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{MessageFormatter, UserMessageFormatter};

use super::Error;
use super::schema::{Contents, PathMode};

/// In the order in which golangci-lint prefers them.
const NAMES: [&str; 4] = [".golangci.json", ".golangci.toml", ".golangci.yaml", ".golangci.yml"];

/// A `.golangci.yml` or one of its kin, in version 2.
#[derive(Default)]
pub struct ConfigFile {
    path: Option<PathBuf>,
    pub(super) contents: Contents,
    /// All that it says, known to gander or not.
    pub(super) whole: Value,
}

impl ConfigFile {
    /// The file that holds for the absolute directory `dir`: the nearest in it or above it, or else the user's own.
    pub fn locate(dir: &Path) -> Option<PathBuf> {
        dir.ancestors().chain(std::env::home_dir().as_deref()).find_map(ConfigFile::directly_in)
    }

    pub(super) fn directly_in(dir: &Path) -> Option<PathBuf> {
        NAMES.iter().map(|name| dir.join(name)).find(|path| path.is_file())
    }

    /// Reads the file that [`Self::locate`] gives.
    pub fn find(dir: &Path) -> Result<Option<ConfigFile>, Error> {
        ConfigFile::locate(dir).map(|path| ConfigFile::read(&path)).transpose()
    }

    /// The extension of the absolute `path` tells the format. YAML is the default.
    pub fn read(path: &Path) -> Result<ConfigFile, Error> {
        let blame = |message: String| Error(format!("{}: {message}", path.display()));
        let text = std::fs::read_to_string(path).map_err(|error| blame(error.to_string()))?;
        let text = text.trim_start_matches('\u{feff}');
        let whole = parse::<Option<Value>>(path, text)?.unwrap_or_default();
        let version = &whole["version"];
        if version == "2" || version.as_f64() == Some(2.0) {
            return Ok(ConfigFile { path: Some(path.into()), contents: parse(path, text)?, whole });
        }
        Err(blame(match version {
            _ if version.is_null() || version == "1" || version == 1 => {
                "this is a configuration of version 1; run `golangci-lint migrate` to convert it to version 2".into()
            }
            other => format!("version {other} is unknown; gander reads version 2"),
        }))
    }

    /// The `formatters` section, or null.
    pub fn formatters(&self) -> &Value {
        &self.contents.formatters
    }

    /// The directory that its patterns take paths to be relative to, given the absolute working directory.
    pub fn base(&self, dir: &Path) -> PathBuf {
        self.base_of(dir, dir)
    }

    /// The same for one path, whose module or repository need not be that of the working directory.
    pub(super) fn base_of(&self, path: &Path, dir: &Path) -> PathBuf {
        let nearest = |marker: &str| path.ancestors().find(|dir| dir.join(marker).exists());
        let base = match self.contents.run.relative_path_mode.unwrap_or(PathMode::Cfg) {
            PathMode::Cfg => self.path.as_deref().and_then(Path::parent),
            PathMode::Gomod => nearest("go.mod"),
            PathMode::Gitroot => nearest(".git"),
            PathMode::Wd => None,
        };
        base.unwrap_or(dir).into()
    }
}

/// An error is one line, `path:line:column: message`.
fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    let error = |place: Option<(usize, usize)>, message: &str| {
        let place = place.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        Error(format!("{}{place}: {}", path.display(), message.trim_end().replace('\n', "; ")))
    };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => serde_json::from_str(text).map_err(|json| {
            let message = json.to_string();
            error(Some((json.line(), json.column())), message.rsplit_once(" at line ").map_or(&message, |it| it.0))
        }),
        Some("toml") => toml::from_str(text).map_err(|toml| {
            let before = toml.span().and_then(|span| text.get(..span.start));
            let place = before.and_then(|before| before.split('\n').enumerate().last());
            error(place.map(|(index, line)| (index + 1, line.len() + 1)), toml.message())
        }),
        _ => serde_saphyr::from_str(text).map_err(|yaml| {
            let place = yaml.location().map(|at| (at.line() as usize, at.column() as usize));
            error(place, &UserMessageFormatter.format_message(yaml.without_snippet()))
        }),
    }
}
