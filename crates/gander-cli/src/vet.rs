//! `gander vet`.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use gander::Config;
use gander_lint::vet_flags::{self, Takes};

use crate::check::Check;

#[derive(clap::Args)]
#[command(after_help = "As for go vet, -printf runs only that analyzer, -printf=false runs all others, and \
                        -printf.funcs=Logf,Warnf sets it up. `gander explain` lists the analyzers.")]
pub struct Vet {
    #[command(flatten)]
    check: Check,
    /// Filled by `gather_flags`.
    #[arg(long, hide = true)]
    analyzer_flag: Vec<String>,
}

impl Vet {
    pub fn run(self, config: &Config) -> Result<ExitCode> {
        let analysis = vet_flags::analysis(&self.analyzer_flag).map_err(|message| anyhow!(message))?;
        self.check.run_with(config, Some(analysis))
    }
}

/// After `vet`, turns each flag of an analyzer into a value of one option, so that clap need not know them all.
pub fn gather_flags(mut arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let (mut gathered, mut is_in_vet) = (Vec::new(), false);
    while let Some(argument) = arguments.next() {
        is_in_vet = is_in_vet && argument != "--" || argument == "vet";
        let flag = argument.to_str().and_then(|text| text.strip_prefix("--")).filter(|_| is_in_vet).unwrap_or_default();
        let name = flag.split_once('=').map_or(flag, |(name, _)| name);
        gathered.push(match Some(name).filter(|name| !name.is_empty()).and_then(vet_flags::flag) {
            Some(Takes::List) if name == flag => {
                [format!("--analyzer-flag={name}=").into(), arguments.next().unwrap_or_default()].into_iter().collect()
            }
            Some(_) => format!("--analyzer-flag={flag}").into(),
            None => argument,
        });
    }
    gathered
}
