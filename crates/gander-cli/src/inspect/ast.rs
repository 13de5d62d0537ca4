//! `gander ast`: what the parser makes of a file, and what the checker knows of each node.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use gander::{Config, Node, NodeKind, Value};
use serde_json::json;

use super::{check_file, conclude, conclude_syntax, excerpt, line_column, located, parse_file, write_json, write_text};

/// Deeper nodes state their depth, so that the output for a long chain stays in step with its length.
const DEEPEST_INDENT: usize = 40;

#[derive(clap::Args)]
pub struct Ast {
    /// Print one JSON object for each node, parents first, each with its depth
    #[arg(long)]
    json: bool,
    /// Check the file's package, and show the type and constant value of each node
    #[arg(long)]
    types: bool,
    /// A Go file, or - for standard input
    file: PathBuf,
}

impl Ast {
    pub fn run(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        let checked = self.types.then(|| check_file(config, &self.file)).transpose()?;
        let file = checked.map_or_else(|| parse_file(config, &self.file), |(_, file)| Ok(file))?;
        let mut walk = file.walk();
        while let Some(node) = walk.next() {
            if self.json { node_as_json(node, walk.depth(), out) } else { node_as_text(node, walk.depth(), out) }?;
        }
        match checked {
            Some((program, _)) => conclude(program, out),
            None => conclude_syntax(file, out),
        }
    }
}

fn node_as_json(node: Node, depth: usize, out: &mut dyn Write) -> io::Result<()> {
    let kind = node.kind();
    let fields = json!({
        "kind": kind.label(),
        "depth": depth,
        "text": if let NodeKind::Literal(_) = kind { Some(node.text().into()) } else { detail(node, &kind) },
        "type": node.ty().map(|ty| ty.to_string()),
        "value": node.value().map(Value::go_syntax),
    });
    write_json(out, &located(fields, node.file(), node.span()))
}

fn node_as_text(node: Node, depth: usize, out: &mut dyn Write) -> io::Result<()> {
    let (file, kind) = (node.file(), node.kind());
    let place = line_column(file, node.span().start);
    let parts = [
        Some(format!("{place:<8} {}", "  ".repeat(depth.min(DEEPEST_INDENT)))),
        (depth > DEEPEST_INDENT).then(|| format!("[{depth}] ")),
        Some(kind.label().into()),
        detail(node, &kind).map(|detail| format!(" {detail}")),
        node.ty().map(|ty| format!("  : {}", ty.spelling(file.package()))),
        node.value().map(|value| format!(" = {value}")),
    ];
    write_text(out, &parts.into_iter().flatten().collect::<String>())
}

/// What tells a node from others of its kind, apart from its children.
fn detail(node: Node, kind: &NodeKind) -> Option<String> {
    Some(match kind {
        NodeKind::Name(name) => name.to_string(),
        NodeKind::Literal(_) => excerpt(node.file(), node.span()),
        NodeKind::Unary { op, .. } => op.to_string(),
        NodeKind::Binary { op, .. } => op.to_string(),
        NodeKind::Compound { op, .. } => format!("{op}="),
        NodeKind::IncDec { op, .. } => format!("{op}{op}"),
        NodeKind::Branch { kind, .. } => format!("{kind:?}").to_lowercase(),
        NodeKind::ChanType { dir, .. } => format!("{dir:?}").to_lowercase(),
        NodeKind::Call { spread: true, .. } | NodeKind::ArrayType { len: None, .. } => "...".into(),
        NodeKind::Range { define: true, .. } => ":=".into(),
        NodeKind::TypeSpec { alias: true, .. } => "=".into(),
        _ => return None,
    })
}
