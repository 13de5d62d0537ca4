//! `gander init-order`: when each package-level variable gets its value, and why not sooner.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use gander::{Config, Dependency, Initializer, Object, Package, Program};
use serde_json::json;

use super::{conclude, excerpt, joined, keep, located, write_json, write_text};
use crate::report::escape;

#[derive(clap::Args)]
pub struct InitOrder {
    /// Print one JSON object for each initialization
    #[arg(long)]
    json: bool,
    /// Print a graph for Graphviz, with an arrow from each variable to those that it waits for
    #[arg(long, conflicts_with = "json")]
    dot: bool,
    /// One package, as for the go command, or Go files of one directory
    #[arg(default_value = ".")]
    package: Vec<String>,
}

impl InitOrder {
    pub fn run(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        let program = keep(Program::load(&Config { tests: false, ..config.clone() }, &self.package)?);
        match program.packages().collect::<Vec<_>>()[..] {
            [] => {}
            [package] if self.dot => write_graph(package, out)?,
            [package] => {
                let write = if self.json { step_as_json } else { step_as_text };
                package.init_order().zip(1..).try_for_each(|(step, number)| write(step, number, out))?;
            }
            ref several => bail!("{} packages match; name one", several.len()),
        }
        conclude(program, out)
    }
}

fn names<'p>(objects: &[Object<'p>]) -> Vec<&'p str> {
    objects.iter().map(|object| object.name()).collect()
}

fn step_as_text(step: Initializer, number: usize, out: &mut dyn Write) -> io::Result<()> {
    let source =
        step.expression().map(|value| format!(" = {}  ({})", excerpt(value.file(), value.span()), value.position()));
    write_text(out, &format!("{number}. {}{}", names(&step.variables()).join(", "), source.unwrap_or_default()))?;
    step.waits_for().into_iter().try_for_each(|Dependency { variable, through }| {
        let way =
            if through.is_empty() { String::new() } else { format!(", through {}", names(&through).join(" → ")) };
        write_text(out, &format!("     waits for {}{way}", variable.name()))
    })
}

fn step_as_json(step: Initializer, number: usize, out: &mut dyn Write) -> io::Result<()> {
    let waits =
        step.waits_for().into_iter().map(|wait| json!({"var": wait.variable.name(), "through": names(&wait.through)}));
    let mut fields = json!({"step": number, "vars": names(&step.variables()), "waits_for": waits.collect::<Vec<_>>()});
    if let Some(value) = step.expression() {
        fields["file"] = json!(value.file().path().to_string_lossy());
        fields = located(fields, value.file(), value.span());
    }
    write_json(out, &fields)
}

/// A variable without an initializer has a node only if something waits for it, and no number.
fn write_graph(package: Package, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph {} {{\n  node [shape=box];", escape::json(&package.path().into()))?;
    for (step, number) in package.init_order().zip(1..) {
        let waits = step.waits_for();
        for (name, index) in names(&step.variables()).into_iter().zip(0..) {
            let node = if name == "_" { format!("_ {number}.{index}") } else { name.into() };
            writeln!(out, "  \"{node}\" [label=\"{number}. {name}\"];")?;
            for Dependency { variable, through } in &waits {
                writeln!(out, "  \"{node}\" -> \"{}\" [label=\"{}\"];", variable.name(), joined(names(through), ", "))?;
            }
        }
    }
    writeln!(out, "}}")
}
