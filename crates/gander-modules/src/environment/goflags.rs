//! The entries of GOFLAGS that select no files. They still have to be ones that the go command takes.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::{Settings, go_command};
use crate::config::{parse_bool, split_quoted};
use crate::memo::Memo;
use crate::{Error, GoFlags};

/// Each entry's name without dashes, and its value.
fn entries(goflags: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let bare = split_quoted(goflags).unwrap_or_default().into_iter();
    let bare = bare.map(|flag| flag.strip_prefix("--").or_else(|| flag.strip_prefix('-')).unwrap_or(flag));
    bare.map(|flag| flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value))))
}

/// The last value that GOFLAGS gives to a flag.
pub(super) fn value(settings: &Settings, name: &str) -> Option<String> {
    entries(&settings.get("GOFLAGS")).filter(|entry| entry.0 == name).last()?.1.map(String::from)
}

/// Refuses what go would, such as `-tag=red`. Flags come and go with its releases, so it is asked about any unusual one.
pub(super) fn check(settings: &Settings, goroot: &Path) -> Result<(), Error> {
    type Answers = Memo<(PathBuf, String), Result<(), Error>>;
    static ANSWERS: LazyLock<Answers> = LazyLock::new(Memo::default);
    let goflags = settings.get("GOFLAGS");
    if entries(&goflags).all(|(name, value)| is_usual(name, value)) {
        return Ok(());
    }
    ANSWERS.get(&(goroot.into(), goflags), || {
        // Go reads GOFLAGS before it prints its help, and does nothing else.
        let mut command = settings.command(&go_command::program(goroot), goroot);
        let output = go_command::run(command.args(["build", "-h"]).env("GOTOOLCHAIN", "local"))?;
        let said = String::from_utf8_lossy(&output.stderr);
        let complaint = said.lines().find(|line| line.contains("GOFLAGS"));
        complaint.map_or(Ok(()), |line| Err(Error::new(line.trim_start_matches("go: "))))
    })
}

/// Whether every release takes it.
fn is_usual(name: &str, value: Option<&str>) -> bool {
    match (name, value) {
        ("buildvcs", Some("auto")) => true,
        ("buildvcs" | "modcacherw" | "trimpath" | "v", _) => value.is_none_or(|value| parse_bool(value).is_some()),
        ("count" | "p", Some(number)) => number.parse::<u16>().is_ok(),
        ("ldflags", Some(flags)) => flags.starts_with('-') && !flags.contains(['"', '\'']),
        _ => GoFlags::default().set(&format!("-{name}={}", value.unwrap_or("true"))) == Ok(true),
    }
}
