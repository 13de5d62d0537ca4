//! `gander check`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use gander::analysis::Analysis;
use gander::{Cache, Config, Options, Targets, Verdict};

use crate::arguments::Patterns;
use crate::fix::{Fixing, Outcome};
use crate::report::{self, Format, Progress, Report};

#[derive(clap::Args)]
pub struct Check {
    /// How to print errors [default: terminal on a terminal, otherwise go]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format=json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// On a terminal, show every repeat of a message
    #[arg(long)]
    all: bool,
    /// Run again whenever the code changes
    #[arg(long, conflicts_with = "fix")]
    watch: bool,
    /// Neither read nor write remembered results
    #[arg(long)]
    no_cache: bool,
    /// Check for these platforms: all, first-class, or pairs such as linux/amd64,windows/arm64
    #[arg(long, value_name = "PLATFORMS")]
    target: Option<Targets>,
    #[command(flatten)]
    fixing: Fixing,
    #[command(flatten)]
    packages: Patterns,
}

impl Check {
    pub fn run(self, config: &Config) -> Result<ExitCode> {
        self.run_with(config, None)
    }

    /// Also runs rules.
    pub fn run_with(self, config: &Config, analysis: Option<Analysis>) -> Result<ExitCode> {
        self.run_by(config, |config, options| {
            Ok(gander::check(config, self.patterns(), &Options { analysis: analysis.clone(), ..options.clone() })?)
        })
    }

    pub fn patterns(&self) -> &[String] {
        &self.packages.patterns
    }

    /// Fixes and prints what `check` finds.
    pub fn run_by(&self, config: &Config, check: impl Fn(&Config, &Options) -> Result<Verdict>) -> Result<ExitCode> {
        if self.watch {
            return crate::watch::run(config, &self.packages.patterns);
        }
        let started = Instant::now();
        let usual = if io::stdout().is_terminal() { Format::Terminal } else { Format::Go };
        let format = if self.json { Format::Json } else { self.format.unwrap_or(usual) };
        let progress = Progress::new(started);
        let options = Options {
            cache: Cache::of_user().filter(|_| !self.no_cache),
            targets: self.target.clone(),
            progress: progress.listener(),
            analysis: None,
        };
        let check = |config: &Config| {
            let verdict = check(config, &options);
            progress.erase();
            verdict
        };
        // The process is about to end, so freeing would only take time.
        let verdict = match self.fixing.run(config, check)? {
            Outcome::Report(verdict) => &*Box::leak(Box::new(verdict)),
            Outcome::Done(status) => return Ok(status),
        };

        let report = Report { verdict, elapsed: started.elapsed(), dir: &config.dir, unfolded: self.all };
        verdict.warnings.iter().for_each(|warning| report::remark(format_args!("warning: {warning}")));
        report.print(format)?;
        Ok(crate::status_of(verdict))
    }
}
