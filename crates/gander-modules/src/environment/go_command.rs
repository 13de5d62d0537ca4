//! Runs the go command for what only it can do, in the circumstances of the load.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use super::Build;
use crate::Error;
use crate::source::OverlayEntry;

impl Build {
    /// Has go load `patterns`, which downloads what they need and shows its progress.
    /// Returns go's complaints, each on an indented line.
    pub fn go_fetch(&self, patterns: &[&str]) -> Result<String, Error> {
        let options = ["-deps", &format!("-test={}", self.tests), "-f={{with .Error}}{{.Err}}{{end}}"];
        let output = self.go_list(&options, patterns, Stdio::inherit())?;
        let complaints = String::from_utf8_lossy(&output.stdout);
        Ok(complaints.lines().collect::<BTreeSet<_>>().into_iter().flat_map(|line| ["\n\t", line]).collect())
    }

    /// Runs `go list -e`, which keeps going past broken packages.
    pub fn go_list(&self, options: &[&str], patterns: &[impl AsRef<OsStr>], stderr: Stdio) -> Result<Output, Error> {
        let root = self.toolchain.root().ok_or_else(|| Error::no_toolchain("running cgo or downloading modules"))?;
        let mut command = self.settings.command(&program(root), &self.dir);
        command.env("GOROOT", root).env("GOTOOLCHAIN", "local");
        command.env("GOOS", &self.tags.target.goos).env("GOARCH", &self.tags.target.goarch);
        command.env("CGO_ENABLED", if self.tags.cgo { "1" } else { "0" });
        command.args(["list", "-e", "-buildvcs=false"]).args(options);

        let flags = &self.flags;
        command.args(flags.tags.iter().map(|tags| flag("tags", tags)));
        command.args(flags.mod_mode.iter().map(|mode| flag("mod", mode)));
        command.args(flags.modfile.iter().map(|file| flag("modfile", file)));
        command.args(flags.sanitizers().iter().filter_map(|&(name, on)| Some(flag(name, on?.to_string()))));
        let scratch = (!self.files.overlay.is_empty()).then(scratch_directory).transpose()?;
        if let Some(scratch) = &scratch {
            command.arg(flag("overlay", self.write_overlay(scratch.path())?));
        }
        run(command.arg("--").args(patterns).stderr(stderr))
    }

    /// Writes the overlay into `dir` in the form that go reads, and returns its file.
    fn write_overlay(&self, dir: &Path) -> Result<PathBuf, Error> {
        let mut replace = serde_json::Map::new();
        for (index, (path, replacement)) in self.files.overlay.iter().enumerate() {
            let actual = match replacement {
                OverlayEntry::Deleted => PathBuf::new(),
                OverlayEntry::File(actual) => actual.clone(),
                OverlayEntry::Memory(contents) => {
                    let actual = dir.join(index.to_string()).with_extension(path.extension().unwrap_or_default());
                    write_scratch(&actual, contents)?;
                    actual
                }
            };
            replace.insert(path.to_string_lossy().into(), actual.to_string_lossy().into());
        }
        let file = dir.join("overlay.json");
        write_scratch(&file, serde_json::json!({ "Replace": replace }).to_string().as_bytes())?;
        Ok(file)
    }
}

fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut flag = OsString::from(format!("-{name}="));
    flag.push(value);
    flag
}

/// The go command of the toolchain at `root`.
pub(super) fn program(root: &Path) -> PathBuf {
    root.join("bin").join("go").with_extension(env::consts::EXE_EXTENSION)
}

pub(super) fn run(command: &mut Command) -> Result<Output, Error> {
    command.output().map_err(|error| Error::new(format!("cannot run {}: {error}", command.get_program().display())))
}

pub(super) fn scratch_directory() -> Result<TempDir, Error> {
    TempDir::with_prefix("gander-").map_err(|error| Error::new(format!("cannot make a temporary directory: {error}")))
}

pub(super) fn write_scratch(file: &Path, contents: &[u8]) -> Result<(), Error> {
    fs::write(file, contents).map_err(|error| Error::new(format!("cannot write {}: {error}", file.display())))
}
