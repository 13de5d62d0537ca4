//! `--fix` and `--diff`.

use std::path::MAIN_SEPARATOR;
use std::process::ExitCode;

use anyhow::{Result, bail};
use gander::fix::{self, Change, Mended};
use gander::{Config, Safety, Verdict};

use crate::{Failure, report};

#[derive(clap::Args)]
#[group(id = "fixing")]
pub struct Fixing {
    /// Apply the safe fixes, and report what is left
    #[arg(long, group = "mends")]
    fix: bool,
    /// Write nothing, and print what --fix would change
    #[arg(long, group = "mends")]
    diff: bool,
    /// With --fix or --diff, also take the fixes that may change what the code does
    #[arg(long, requires = "mends")]
    unsafe_fixes: bool,
}

pub enum Outcome {
    /// It is yet to be printed.
    Report(Verdict),
    Done(ExitCode),
}

impl Fixing {
    /// Runs `check`, as often as fixing takes.
    pub fn run(&self, config: &Config, check: impl Fn(&Config) -> Result<Verdict>) -> Result<Outcome> {
        if !self.fix && !self.diff {
            return check(config).map(Outcome::Report);
        }
        let safety = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let mended = fix::mend(config, safety, &check)?;
        if self.diff {
            return show(&mended, config).map(Outcome::Done);
        }
        if mended.changes.is_empty() {
            return Ok(Outcome::Report(mended.verdict));
        }
        write(&mended)?;
        // What git knows of changed lines, and what cgo reads, is on the disk and not in an overlay.
        check(&Config { directories: Default::default(), ..config.clone() }).map(Outcome::Report)
    }
}

fn write(Mended { changes, fixed, .. }: &Mended) -> Result<()> {
    let mut refused = 0;
    for Change { path, old, new } in changes {
        if let Err(error) = fix::replace_file(path, old, new) {
            report::remark(format_args!("{} was not fixed: {error}", path.display()));
            refused += 1;
        }
    }
    if refused > 0 {
        bail!("{refused} of {} could not be written", report::count(changes.len(), "file"));
    }
    report::remark(format_args!(
        "mended {} in {}",
        report::count(*fixed, "place"),
        report::count(changes.len(), "file")
    ));
    Ok(())
}

fn show(Mended { changes, verdict, .. }: &Mended, config: &Config) -> Result<ExitCode> {
    let dir = config.working_directory()?;
    let diff = |Change { path, old, new }: &Change| {
        let name = path.strip_prefix(&dir).unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/");
        fix::unified_diff(&name, old, new)
    };
    report::to_standard_output(|out| changes.iter().try_for_each(|change| report::write_diff(out, &diff(change))))?;
    report::omissions(verdict).for_each(|line| report::remark(format_args!("{line}")));
    if !verdict.diagnostics.is_empty() {
        report::remark(format_args!("{} would be left", report::count(verdict.diagnostics.len(), "problem")));
    }
    let status = crate::status_of(verdict);
    Ok(if status == ExitCode::SUCCESS && !changes.is_empty() { Failure::ErrorsInCode.into() } else { status })
}
