//! Finding and reading a configuration file.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Error;
use super::schema::{Contents, PathMode};

/// In the order in which golangci-lint prefers them.
const NAMES: [&str; 4] = [".golangci.json", ".golangci.toml", ".golangci.yaml", ".golangci.yml"];

/// A `.golangci.yml` or one of its kin, in version 2.
#[derive(Default)]
pub struct ConfigFile {
    path: Option<PathBuf>,
    pub(super) contents: Contents,
}

#[derive(Deserialize)]
struct Versioned {
    #[serde(default)]
    version: Value,
}

impl ConfigFile {
    /// The file that holds for the absolute directory `dir`: the nearest in it or above it, or else the user's own.
    pub fn locate(dir: &Path) -> Option<PathBuf> {
        let home = std::env::home_dir();
        let dirs = dir.ancestors().chain(home.as_deref());
        dirs.flat_map(|dir| NAMES.map(|name| dir.join(name))).find(|path| path.is_file())
    }

    /// Reads the file that [`Self::locate`] gives.
    pub fn find(dir: &Path) -> Result<Option<ConfigFile>, Error> {
        ConfigFile::locate(dir).map(|path| ConfigFile::read(&path)).transpose()
    }

    /// The extension of the absolute `path` tells the format. YAML is the default.
    pub fn read(path: &Path) -> Result<ConfigFile, Error> {
        let blame = |message: String| Error(format!("{}: {}", path.display(), message.trim_end()));
        let text = std::fs::read_to_string(path).map_err(|error| blame(error.to_string()))?;
        let text = text.trim_start_matches('\u{feff}');
        let version = parse::<Option<Versioned>>(path, text).map_err(blame)?.map(|it| it.version).unwrap_or_default();
        if version == "2" || version == 2 {
            return Ok(ConfigFile { path: Some(path.into()), contents: parse(path, text).map_err(blame)? });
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
        let nearest = |marker: &str| dir.ancestors().find(|dir| dir.join(marker).exists());
        let base = match self.contents.run.relative_path_mode.unwrap_or(PathMode::Cfg) {
            PathMode::Cfg => self.path.as_deref().and_then(Path::parent),
            PathMode::Gomod => nearest("go.mod"),
            PathMode::Gitroot => nearest(".git"),
            PathMode::Wd => None,
        };
        base.unwrap_or(dir).into()
    }
}

fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, String> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => serde_json::from_str(text).map_err(|error| error.to_string()),
        Some("toml") => toml::from_str(text).map_err(|error| error.to_string()),
        _ => serde_saphyr::from_str(text).map_err(|error| error.to_string()),
    }
}
