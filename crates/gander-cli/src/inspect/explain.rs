//! `gander explain`: what an error code or a rule means.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};
use gander::{Code, Explanation};
use gander_lint::Linter;
use serde_json::json;

use super::write_json;

/// How many names are offered for one that is unknown.
const MAX_SUGGESTIONS: usize = 6;

#[derive(clap::Args)]
pub struct Explain {
    /// Print one JSON object for each code or rule
    #[arg(long)]
    json: bool,
    /// A name from a report, such as UnusedVar, printf or SA4006; or a linter, for its rules
    code: Option<String>,
}

/// A page of the manual.
#[derive(Clone, Copy)]
struct Page {
    name: &'static str,
    /// Absent for a compile error.
    linter: Option<Linter>,
    explanation: Explanation,
}

impl Explain {
    pub fn run(self, out: &mut dyn Write) -> Result<ExitCode> {
        let pages = self.code.as_deref().map_or_else(|| Ok(pages()), chosen)?;
        let width = pages.iter().map(|page| page.name.len()).max().unwrap_or(0);
        for &Page { name, linter, explanation: Explanation { summary, text, failing, mended } } in &pages {
            if self.json {
                let linter = linter.map(Linter::name);
                let page = json!({"code": name, "linter": linter, "summary": summary, "text": text, "failing": failing, "mended": mended});
                write_json(out, &page)?;
            } else if pages.len() > 1 {
                writeln!(out, "{name:width$}  {}", summary.replace('\n', " "))?;
            } else {
                writeln!(out, "{name}: {summary}\n\n{text}")?;
                write_example(out, if linter.is_some() { "Flagged" } else { "Failing" }, failing)?;
                write_example(out, "Mended", mended)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The compile errors by name, and then the rules by linter.
fn pages() -> Vec<Page> {
    let of_code = |code: &Code| Page { name: code.name(), linter: None, explanation: code.explanation() };
    let mut pages: Vec<_> = Code::ALL.iter().map(of_code).collect();
    pages.sort_by_key(|page| page.name);
    pages.extend(gander_lint::rules().iter().map(|it| Page {
        name: it.rule.name(),
        linter: Some(it.linter()),
        explanation: it.rule.explanation(),
    }));
    pages
}

fn chosen(name: &str) -> Result<Vec<Page>> {
    let (all, lower) = (pages(), name.to_lowercase());
    let matching = |wanted: &dyn Fn(&Page) -> bool| Vec::from_iter(all.iter().copied().filter(wanted));
    let linter = Linter::from_name(if lower == "vet" { "govet" } else { &lower });
    // `Unused` is the start of several codes, and so is not taken for the linter `unused`.
    let is_named = |page: &Page| {
        page.name == name
            || page.name.eq_ignore_ascii_case(name) && !(linter.is_some() && name.starts_with(char::is_uppercase))
    };
    let mut found = matching(&is_named);
    if found.is_empty() && name == lower && linter.is_some() {
        found = matching(&|page| page.linter == linter);
    }
    if found.is_empty() {
        let near = matching(&|page| {
            page.name.to_lowercase().contains(&lower)
                || strsim::damerau_levenshtein(&page.name.to_lowercase(), &lower) == 1
        });
        match Vec::from_iter(near.iter().take(MAX_SUGGESTIONS).map(|page| page.name)).join(", ") {
            near if near.is_empty() => bail!("there is no code or rule {name:?}; `gander explain` lists them"),
            near => {
                bail!("there is no code or rule {name:?}; did you mean one of {near}? `gander explain` lists them all")
            }
        }
    }
    Ok(found)
}

fn write_example(out: &mut dyn Write, title: &str, source: &str) -> std::io::Result<()> {
    if !source.is_empty() {
        writeln!(out, "\n{title}:\n")?;
    }
    source.lines().try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))
}
