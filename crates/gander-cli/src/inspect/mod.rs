//! The commands that show what each phase knows. They use the library's public API and nothing else.
//!
//! They show what they can of broken code, print its errors on standard error, and then fail.

mod ast;
mod explain;
mod facts;
mod init_order;
mod place;
mod tokens;

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use gander::{Config, Effort, File, ObjectKind, Program, Session, Span, Unit, Variant};
use serde_json::{Value, json};

use crate::report::{self, escape};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Explain an error code, or list them all
    Explain(explain::Explain),
    /// Show what is at a place in a file: its type, declaration and methods, and how type arguments were inferred
    Inspect(place::Inspect),
    /// Show the tokens of a file, with the semicolons that Go inserts
    Tokens(tokens::Tokens),
    /// Show the syntax tree of a file
    Ast(ast::Ast),
    /// Print definitions, uses, types, values, instances and selections as JSON Lines
    Facts(facts::Facts),
    /// Show the order in which a package's variables are initialized, and what each waits for
    InitOrder(init_order::InitOrder),
}

impl Command {
    pub fn run(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        match self {
            Command::Explain(command) => command.run(out),
            Command::Inspect(command) => command.run(config, out),
            Command::Tokens(command) => command.run(config, out),
            Command::Ast(command) => command.run(config, out),
            Command::Facts(command) => command.run(config, out),
            Command::InitOrder(command) => command.run(config, out),
        }
    }
}

/// The process is about to end, which frees a program sooner than dropping it would.
fn keep(program: Program) -> &'static Program {
    Box::leak(Box::new(program))
}

fn read(config: &Config, path: &Path) -> Result<Vec<u8>> {
    Ok(Config { download: false, ..config.clone() }.read(path)?)
}

/// Any file at all, with its syntax only. `-` is standard input.
fn parse_file(config: &Config, path: &Path) -> Result<File<'static>> {
    let mut text = Vec::new();
    if path.as_os_str() == "-" {
        _ = io::stdin().read_to_end(&mut text)?
    } else {
        text = read(config, path)?
    }
    let program = Program::load(&Config { download: false, ..config.clone() }, &["unsafe"])?;
    Ok(keep(program).parse(path, text))
}

/// Checks a file as part of its package, or else by itself.
fn check_file(config: &Config, path: &Path) -> Result<(&'static Program, File<'static>)> {
    if path.as_os_str() == "-" {
        bail!("types need a file in its package, and so cannot come from standard input");
    }
    read(config, path)?;
    let whole = Path::new(".").join(path);
    for pattern in [whole.parent().unwrap_or(&whole), &whole] {
        let snapshot = Session::new(config.clone(), &[pattern.to_string_lossy()]).snapshot()?;
        let holds = |unit: &Unit| unit.is_matched() && unit.files().any(|file| file.file_name() == path.file_name());
        let Some(unit) = snapshot.units().filter(holds).min_by_key(|unit| unit.variant() != Variant::Plain) else {
            continue;
        };
        let program = keep(snapshot.check(|other| if other == unit { Effort::Record } else { Effort::Trust })?);
        if let Some(file) = program.files().find(|file| file.path().file_name() == path.file_name()) {
            return Ok((program, file));
        }
        if program.faults().is_empty() {
            bail!(
                "{} imports \"C\", so only what cgo makes of it is checked; `gander facts` covers that",
                path.display()
            );
        }
        bail!("{} was not checked, because of a fault in gander", path.display());
    }
    bail!("{} is in no package; `gander list` says why", path.display())
}

/// Prints what is wrong with a program, after the command's own output.
fn conclude(program: &Program, out: &mut dyn Write) -> Result<ExitCode> {
    out.flush()?;
    program.warnings().iter().for_each(|warning| report::remark(format_args!("warning: {warning}")));
    program.diagnostics().iter().try_for_each(|error| write_text(&mut io::stderr(), &error.to_string()))?;
    program.faults().iter().for_each(|fault| report::remark(format_args!("{}", report::unchecked(fault))));
    Ok(crate::status(program.faults(), !program.diagnostics().is_empty()))
}

/// As [`conclude`], for a file that was only parsed.
fn conclude_syntax(file: File, out: &mut dyn Write) -> Result<ExitCode> {
    out.flush()?;
    for (span, message) in file.syntax_errors() {
        write_text(&mut io::stderr(), &format!("{}: {message}", file.position(span.start)))?;
    }
    Ok(crate::status(&[], file.syntax_errors().next().is_some()))
}

fn write_text(out: &mut dyn Write, line: &str) -> io::Result<()> {
    writeln!(out, "{}", escape::plain(line))
}

fn write_json(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    writeln!(out, "{}", escape::json(value))
}

/// An object with the fields of `value` that are not null, and then those that place `span`.
fn located(mut value: Value, file: File, span: Span) -> Value {
    let (line, column) = file.line_column(span.start);
    for (key, number) in [("start", span.start), ("end", span.end), ("line", line), ("column", column)] {
        value[key] = json!(number);
    }
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, field| !field.is_null());
    }
    value
}

fn line_column(file: File, offset: u32) -> String {
    let (line, column) = file.line_column(offset);
    format!("{line}:{column}")
}

/// The start of a piece of source, on one line.
fn excerpt(file: File, span: Span) -> String {
    const LONGEST: usize = 72;
    let text = file.text().get(span.range()).unwrap_or_default();
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * LONGEST)]);
    let shown: String = start.lines().next().unwrap_or_default().chars().take(LONGEST).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}

fn kind_name(kind: ObjectKind) -> &'static str {
    match kind {
        ObjectKind::Const => "const",
        ObjectKind::Var => "var",
        ObjectKind::Field => "field",
        ObjectKind::Func | ObjectKind::Method => "func",
        ObjectKind::Type => "type",
        ObjectKind::Package => "package",
        ObjectKind::Label => "label",
        ObjectKind::Builtin => "builtin",
        ObjectKind::Nil => "nil",
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
