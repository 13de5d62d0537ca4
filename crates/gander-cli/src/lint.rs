//! `gander lint`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use gander::Config;
use gander_lint::golangci::{Base, Choice, Overrides, Project};

use crate::check::Check;
use crate::report;

#[derive(clap::Args)]
pub struct Lint {
    #[command(flatten)]
    check: Check,
    /// Read this configuration, and not the nearest .golangci.yml
    #[arg(long, short, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no configuration
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Also run these linters
    #[arg(long, short = 'E', value_name = "LINTERS", value_delimiter = ',')]
    enable: Vec<String>,
    /// Do not run these linters
    #[arg(long, short = 'D', value_name = "LINTERS", value_delimiter = ',')]
    disable: Vec<String>,
    /// Run only these linters
    #[arg(long, value_name = "LINTERS", value_delimiter = ',', conflicts_with_all = ["enable", "disable"])]
    enable_only: Vec<String>,
    /// Report findings only on lines that differ from this git revision
    #[arg(long, value_name = "REV")]
    new_from_rev: Option<String>,
    /// The same, from where HEAD parted from this revision
    #[arg(long, value_name = "REV", conflicts_with = "new_from_rev")]
    new_from_merge_base: Option<String>,
}

impl Lint {
    pub fn run(self, config: &Config) -> Result<ExitCode> {
        let choice = self.config.map_or(if self.no_config { Choice::Defaults } else { Choice::Nearest }, Choice::File);
        let new_from = self.new_from_rev.map(Base::Revision).or(self.new_from_merge_base.map(Base::MergeBase));
        let overrides =
            Overrides { enable: self.enable, disable: self.disable, enable_only: self.enable_only, new_from };
        let project = Project::new(config, self.check.patterns(), choice, &overrides)?;
        project.lacking().for_each(|line| report::remark(format_args!("{line}")));
        self.check.run_by(config, |config, options| Ok(project.check(config, options)?))
    }
}
