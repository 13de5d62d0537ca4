//! The command line, and the part of it that every command shares.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand};
use gander::{Config, GoFlags};

use crate::check::Check;
use crate::list::List;
use crate::report::escape;

/// Checks, vets, lints and formats Go code as Go's own tools would, many times faster.
#[derive(Parser)]
#[command(name = "gander", version, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub build: Build,
}

/// Reports compile errors, and what this program's rules find.
#[derive(Parser)]
#[command(args_override_self = true)]
pub struct OwnRules {
    #[command(flatten)]
    pub check: Check,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report what building the packages and their tests would reject
    Check(Check),
    /// Report that, and what go vet would
    Vet(crate::vet::Vet),
    /// Report that, and what golangci-lint's default linters would
    Lint(crate::lint::Lint),
    /// Format Go files, as gofmt, goimports or gofumpt would
    Fmt(crate::format::Fmt),
    /// Show which packages, files and imports are selected, and why a file is left out
    List(List),
    #[command(flatten)]
    Inspect(crate::inspect::Command),
    /// Empty the cache
    Clean,
    /// Serve an editor, over standard input and output
    Lsp,
    /// Print the version
    Version(crate::gopls::Version),
    /// Print a script that completes gander's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(next_help_heading = "Build options (with one dash, as for go, or two)")]
pub struct Build {
    /// Work as if started in DIR
    #[arg(short = 'C', alias = "C", global = true)]
    dir: Option<PathBuf>,
    /// Leave out test files
    #[arg(long, global = true)]
    no_tests: bool,
    /// Hold the named packages to this language version, not to that of go.mod
    #[arg(long, global = true, value_name = "go1.N", value_parser = language_version)]
    lang: Option<u32>,
    /// Further build tags, separated by commas
    #[arg(long, global = true)]
    tags: Option<String>,
    /// Where dependencies come from: readonly, vendor or mod
    #[arg(long = "mod", global = true, value_name = "MODE")]
    mod_mode: Option<String>,
    /// Read FILE in place of go.mod
    #[arg(long, global = true, value_name = "FILE")]
    modfile: Option<PathBuf>,
    /// Replace files as this JSON file says; see `go help build`
    #[arg(long, global = true, value_name = "FILE")]
    overlay: Option<PathBuf>,
    /// Select files as for the race detector
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    race: Option<String>,
    /// Select files as for the memory sanitizer
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    msan: Option<String>,
    /// Select files as for the address sanitizer
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    asan: Option<String>,
}

impl Build {
    pub fn config(self) -> Result<Config, gander::Error> {
        let Build { dir, no_tests, lang, tags, mod_mode, modfile, overlay, race, msan, asan } = self;
        let mut flags = GoFlags { tags, mod_mode, modfile, overlay, ..GoFlags::default() };
        for (name, switch) in [("race", race), ("msan", msan), ("asan", asan)] {
            if let Some(value) = switch {
                flags.set(&format!("-{name}={value}"))?;
            }
        }
        Ok(Config { flags, tests: !no_tests, lang, ..Config::new(dir.map_or_else(|| ".".into(), entered)) })
    }
}

/// The working directory of a process that has entered `dir`, as go does for `-C`. Outside Windows, that forgets
/// symbolic links, and so `replace m => ../m` starts from where a link leads.
fn entered(dir: PathBuf) -> PathBuf {
    let real = |dir: &Path| dir.canonicalize().ok().filter(|_| !cfg!(windows));
    match real(&dir) {
        Some(inside) if real(".".as_ref()).as_ref() == Some(&inside) => ".".into(),
        inside => inside.unwrap_or(dir),
    }
}

/// The patterns of a command that works on packages.
#[derive(Args)]
pub struct Patterns {
    /// Packages, as for the go command, or files that stand for theirs [default: every module in and below here]
    #[arg(value_name = "PATTERN")]
    pub patterns: Vec<String>,
}

fn language_version(text: &str) -> Result<u32, &'static str> {
    let minor = if text == "go1" { Some(0) } else { text.strip_prefix("go1.").and_then(|minor| minor.parse().ok()) };
    minor.ok_or("write a language version such as go1.22")
}

/// Ends the process on a mistake of use, with advice where clap would have none.
pub fn parse(arguments: Vec<OsString>) -> Arguments {
    Arguments::try_parse_from(arguments).unwrap_or_else(|error| {
        let looks_like_pattern = |word: &str| word.contains(['.', '/', '\\']) || matches!(word, "std" | "all");
        match error.get(ContextKind::InvalidSubcommand) {
            Some(ContextValue::String(word))
                if error.kind() == ErrorKind::InvalidSubcommand && looks_like_pattern(word) =>
            {
                let advice = format!("a command has to come first, as in `gander check {}`", escape::plain(word));
                Arguments::command().error(error.kind(), advice).exit()
            }
            _ => error.exit(),
        }
    })
}

/// Turns go's `-name` into the `--name` that clap expects.
pub fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut past_flags = false;
    arguments.map(move |argument| {
        past_flags |= argument == "--";
        match argument.as_encoded_bytes() {
            [b'-', b'a'..=b'z', b'a'..=b'z', ..] if !past_flags => ["-".into(), argument].into_iter().collect(),
            _ => argument,
        }
    })
}
