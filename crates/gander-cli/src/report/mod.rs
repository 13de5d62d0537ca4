//! Prints a verdict, in one format per module. Whatever comes from the user's files passes through `escape`.

pub mod escape;
mod fold;
mod github;
mod json;
mod progress;
mod region;
mod sarif;
mod terminal;

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::panic::PanicHookInfo;
use std::path::Path;
use std::time::Duration;

use gander::{Diagnostic, Fault, Help, Location, Severity, Target, Verdict};
pub use progress::Progress;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// With source lines, related places and help
    Terminal,
    /// As the compiler prints them
    Go,
    /// One JSON object on each line
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A SARIF 2.1.0 log
    Sarif,
}

pub struct Report<'a> {
    pub verdict: &'a Verdict,
    pub elapsed: Duration,
    /// Where the check ran.
    pub dir: &'a Path,
    /// Whether the terminal's format shows every repeat of a message.
    pub unfolded: bool,
}

impl Report<'_> {
    pub fn print(&self, format: Format) -> io::Result<()> {
        let written = to_standard_output(|out| match format {
            Format::Terminal => terminal::write(self, out),
            Format::Go => {
                self.verdict.diagnostics.iter().try_for_each(|error| writeln!(out, "{}", as_go_prints(error)))
            }
            Format::Json => json::write(self, out),
            Format::Github => github::write(self, out),
            Format::Sarif => sarif::write(self, out),
        });
        omissions(self.verdict).for_each(|omission| remark(format_args!("{omission}")));
        written
    }
}

/// A reader that stops early is no failure, so that the exit status still gives the verdict.
pub fn to_standard_output(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let out = &mut BufWriter::new(io::stdout().lock());
    let written = write(out).and_then(|()| out.flush());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// A sentence for each module and package that was left unchecked.
pub fn omissions(verdict: &Verdict) -> impl Iterator<Item = String> {
    verdict.unchecked.iter().map(ToString::to_string).chain(verdict.faults.iter().map(unchecked))
}

/// A pipe gets the very bytes, so that the diff applies. A terminal must not obey the control characters in them.
pub fn write_diff(out: &mut dyn Write, diff: &[u8]) -> io::Result<()> {
    match io::stdout().is_terminal() {
        true => out.write_all(escape::plain(&String::from_utf8_lossy(diff).replace("\r\n", "\n")).as_bytes()),
        false => out.write_all(diff),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn as_go_prints(error: &Diagnostic) -> String {
    let platforms = platform_note(error).map(|note| format!("\n\t{note}"));
    let text = if error.rule.is_some() { as_linters_print(error) } else { error.to_string() };
    escape::plain(&(text + &platforms.unwrap_or_default()))
}

/// As go vet does, or golangci-lint if the finding has a linter. Both give a related place a line of its own.
fn as_linters_print(finding: &Diagnostic) -> String {
    let place = |at: &Option<Location>| at.as_ref().map(|at| format!("{}: ", at.position)).unwrap_or_default();
    let linter = finding.linter.map(|name| format!(" ({name})")).unwrap_or_default();
    let related = finding.notes.iter().map(|note| match finding.linter {
        Some(_) => {
            format!("\n{}{}(related information): {}{linter}", place(&note.location), finding.name(), note.message)
        }
        None => format!("\n{}\t{}", place(&note.location), note.message),
    });
    format!("{}{}{linter}{}", place(&finding.location), finding.message, related.collect::<String>())
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.severity == Severity::Error { "error" } else { "warning" }
}

/// All that there is to say but the place, for a format that has one field of text.
fn prose(error: &Diagnostic) -> String {
    let message = Diagnostic { location: None, ..error.clone() }.to_string();
    let help = error.help.as_ref().map(|help| format!("help: {help}"));
    [message].into_iter().chain(platform_note(error)).chain(help).collect::<Vec<_>>().join("\n")
}

/// The other places that its notes and its help speak of, each with a remark.
fn related(error: &Diagnostic) -> impl Iterator<Item = (&Location, String)> {
    let notes = error.notes.iter().filter_map(|note| Some((note.location.as_ref()?, note.message.clone())));
    notes.chain(error.help.iter().flat_map(Help::places))
}

fn platform_names(error: &Diagnostic) -> Vec<String> {
    error.platforms.iter().map(Target::to_string).collect()
}

fn platform_note(error: &Diagnostic) -> Option<String> {
    (!error.platforms.is_empty()).then(|| format!("on {}", platform_names(error).join(", ")))
}

pub fn unchecked(fault: &Fault) -> String {
    let Fault { package, rule, message } = fault;
    match rule {
        Some(rule) => {
            format!("rule {} did not finish package {package}, because of a fault in it: {message}", rule.name())
        }
        None => format!("package {package} was not checked, because of a fault in gander: {message}"),
    }
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn remark(text: fmt::Arguments<'_>) {
    _ = writeln!(io::stderr(), "gander: {}", escape::plain(&text.to_string()));
}

pub fn panic(panic: &PanicHookInfo<'_>) {
    let cause = panic.payload().downcast_ref::<String>().map(String::as_str);
    let cause = cause.or(panic.payload().downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
    let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
    remark(format_args!("internal error{place} (version {}); please report it: {cause}", env!("CARGO_PKG_VERSION")));
}
