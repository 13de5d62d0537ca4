//! `gander explain`: what an error code means.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use gander::{Code, Explanation};
use serde_json::json;

use super::write_json;

#[derive(clap::Args)]
pub struct Explain {
    /// Print one JSON object for each code
    #[arg(long)]
    json: bool,
    /// A code from a report, such as UnusedVar
    code: Option<String>,
}

impl Explain {
    pub fn run(self, out: &mut dyn Write) -> Result<ExitCode> {
        let named = |name: &String| {
            Code::from_name(name).with_context(|| format!("there is no code {name:?}; `gander explain` lists them"))
        };
        let mut codes = self.code.as_ref().map(named).transpose()?.map_or(Code::ALL.to_vec(), |code| vec![code]);
        codes.sort_by_key(|code| code.name());
        let width = codes.iter().map(|code| code.name().len()).max().unwrap_or(0);
        for code in codes {
            let Explanation { summary, text, failing, mended } = code.explanation();
            if self.json {
                let page = json!({"code": code.name(), "summary": summary, "text": text, "failing": failing, "mended": mended});
                write_json(out, &page)?;
            } else if self.code.is_none() {
                writeln!(out, "{code:width$}  {summary}")?;
            } else {
                writeln!(out, "{code}: {summary}\n\n{text}")?;
                write_example(out, "Failing", failing)?;
                write_example(out, "Mended", mended)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn write_example(out: &mut dyn Write, title: &str, source: &str) -> std::io::Result<()> {
    if !source.is_empty() {
        writeln!(out, "\n{title}:\n")?;
    }
    source.lines().try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))
}
