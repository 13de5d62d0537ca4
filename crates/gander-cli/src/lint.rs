//! `gander lint`.

use std::process::ExitCode;

use anyhow::Result;
use gander::Config;
use gander::analysis::Analysis;
use gander_lint::Linter;

use crate::check::Check;

#[derive(clap::Args)]
pub struct Lint {
    #[command(flatten)]
    check: Check,
    /// Read no configuration file
    #[arg(long)]
    no_config: bool,
}

impl Lint {
    pub fn run(self, config: &Config) -> Result<ExitCode> {
        let rules = gander_lint::rules().iter().map(|it| it.rule);
        let analysis = Analysis::new(rules, [("golangci".into(), vec!["true".into()])].into());
        self.check.run_with(config, Some(analysis), |verdict| {
            for finding in &mut verdict.diagnostics {
                let Some(linter) = finding.rule.and_then(|rule| Some(gander_lint::find(rule.name())?.linter())) else {
                    continue;
                };
                if matches!(linter, Linter::Govet | Linter::Staticcheck) {
                    finding.message = format!("{}: {}", finding.name(), finding.message);
                }
                finding.linter = Some(linter.name());
            }
            Ok(())
        })
    }
}
