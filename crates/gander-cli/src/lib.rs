//! The `gander` command: arguments and rendering. All that it knows of Go comes from the `gander` crate.
//!
//! It is a library too, so that a program with rules of its own gets the same options and formats: see [`main_with`].

mod arguments;
mod check;
mod fix;
mod format;
mod gopls;
mod inspect;
mod lint;
mod list;
mod memory;
mod report;
mod vet;
mod watch;

use std::io::{self, BufWriter, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use gander::analysis::{Analysis, Rule, Settings};

use arguments::{Arguments, Command, OwnRules};

/// The exit statuses other than success. Clap too ends with 2 on a mistake of use.
#[derive(Clone, Copy)]
enum Failure {
    ErrorsInCode = 1,
    NotCarriedOut = 2,
    Fault = 3,
}

impl From<Failure> for ExitCode {
    fn from(failure: Failure) -> Self {
        ExitCode::from(failure as u8)
    }
}

/// A fault outweighs errors, because the list of those is then incomplete.
fn status(faults: &[gander::Fault], has_errors: bool) -> ExitCode {
    match (faults, has_errors) {
        ([], false) => ExitCode::SUCCESS,
        ([], true) => Failure::ErrorsInCode.into(),
        _ => Failure::Fault.into(),
    }
}

/// A module that could not be checked outweighs errors too.
fn status_of(verdict: &gander::Verdict) -> ExitCode {
    if verdict.faults.is_empty() && !verdict.unchecked.is_empty() {
        return Failure::NotCarriedOut.into();
    }
    status(&verdict.faults, !verdict.diagnostics.is_empty())
}

/// The `main` of the `gander` command.
pub fn main() -> ExitCode {
    guarded(|| run(arguments::parse(vet::gather_flags(arguments::with_two_dashes(gopls::as_lsp(std::env::args_os()))))))
}

/// The `main` of a linter that runs these rules. It takes the patterns and options of `gander vet`.
pub fn main_with(rules: &[&'static Rule]) -> ExitCode {
    guarded(|| {
        memory::prefer_speed();
        let OwnRules { check, build } = OwnRules::parse_from(arguments::with_two_dashes(std::env::args_os()));
        check.run_with(&build.config()?, Some(Analysis::new(rules.iter().copied(), Settings::new())))
    })
}

/// Turns an error or a panic into a line and an exit status.
fn guarded(work: impl FnOnce() -> Result<ExitCode>) -> ExitCode {
    std::panic::set_hook(Box::new(report::panic));
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            report::remark(format_args!("{error:#}"));
            Failure::NotCarriedOut.into()
        }
        Err(_) => Failure::Fault.into(),
    }
}

fn run(Arguments { command, build }: Arguments) -> Result<ExitCode> {
    if matches!(command, Command::Lsp) {
        memory::prefer_size()
    } else {
        memory::prefer_speed()
    }
    let config = build.config()?;
    let mut out = BufWriter::new(io::stdout());
    let status = match command {
        Command::Check(check) => check.run(&config)?,
        Command::Vet(vet) => vet.run(&config)?,
        Command::Lint(lint) => lint.run(&config)?,
        Command::Fmt(fmt) => fmt.run(&config)?,
        Command::List(list) => list.run(&config)?,
        Command::Inspect(inspect) => inspect.run(&config, &mut out)?,
        Command::Clean => {
            let cache = gander::Cache::of_user().context("there is no cache folder; set GANDER_CACHE")?;
            cache.clean().with_context(|| format!("cannot empty {}", cache.dir().display()))?;
            ExitCode::SUCCESS
        }
        Command::Lsp => gander_lsp::serve(config),
        Command::Version(version) => version.run(&mut out).map(|()| ExitCode::SUCCESS)?,
        Command::Completions { shell } => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gander", &mut script);
            out.write_all(&script)?;
            ExitCode::SUCCESS
        }
    };
    out.flush()?;
    Ok(status)
}

/// Whether the reader of standard output has gone, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let json = error.downcast_ref::<serde_json::Error>().and_then(serde_json::Error::io_error_kind);
    json.or(error.downcast_ref().map(io::Error::kind)) == Some(io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No input is known to cause a fault, so the command itself cannot be made to show this.
    #[test]
    fn a_fault_ends_with_status_3_whatever_else_was_found() {
        let faults = [gander::Fault { package: "p".into(), rule: None, message: "cause".into() }];
        assert_eq!([false, true].map(|has_errors| status(&faults, has_errors)), [ExitCode::from(3); 2]);
    }
}
