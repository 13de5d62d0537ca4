//! Prints a verdict, in one format per module. Whatever comes from the user's files passes through `escape`.

pub mod escape;
mod github;
mod json;
mod progress;
mod region;
mod sarif;
mod terminal;

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::panic::PanicHookInfo;
use std::path::Path;
use std::time::Duration;

use gander::{Diagnostic, Fault, Target};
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
    pub entries: Vec<Entry<'a>>,
    pub faults: &'a [Fault],
    pub packages: usize,
    pub elapsed: Duration,
    /// Where the check ran.
    pub dir: &'a Path,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub diagnostic: &'a Diagnostic,
    /// The platforms that have this error. Empty if there is no need to tell.
    pub platforms: &'a [Target],
}

impl Report<'_> {
    /// A reader that stops early is no failure, so that the exit status still gives the verdict.
    pub fn print(&self, format: Format) -> io::Result<()> {
        let out = &mut BufWriter::new(io::stdout().lock());
        let written = match format {
            Format::Terminal => terminal::write(self, out),
            Format::Go => self.entries.iter().try_for_each(|entry| writeln!(out, "{}", escape::plain(&entry.go()))),
            Format::Json => json::write(self, out),
            Format::Github => github::write(self, out),
            Format::Sarif => sarif::write(self, out),
        };
        let written = written.and_then(|()| out.flush());
        self.faults.iter().for_each(|fault| remark(format_args!("{}", unchecked(fault))));
        written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}

impl Entry<'_> {
    fn go(self) -> String {
        let platforms = self.platform_note().map(|note| format!("\n\t{note}"));
        format!("{}{}", self.diagnostic, platforms.unwrap_or_default())
    }

    /// All that there is to say but the place, for a format that has one field of text.
    fn prose(self) -> String {
        let message = Diagnostic { location: None, ..self.diagnostic.clone() }.to_string();
        let help = self.diagnostic.help.as_ref().map(|help| format!("help: {help}"));
        [message].into_iter().chain(self.platform_note()).chain(help).collect::<Vec<_>>().join("\n")
    }

    fn platform_names(self) -> Vec<String> {
        self.platforms.iter().map(Target::to_string).collect()
    }

    fn platform_note(self) -> Option<String> {
        (!self.platforms.is_empty()).then(|| format!("on {}", self.platform_names().join(", ")))
    }
}

fn unchecked(fault: &Fault) -> String {
    format!("package {} was not checked, because of a fault in gander: {}", fault.package, fault.message)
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
