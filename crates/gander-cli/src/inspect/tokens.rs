//! `gander tokens`: what the scanner makes of a file.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use gander::{Config, TokenKind};
use serde_json::json;

use super::{conclude_syntax, line_column, located, parse_file, write_json, write_text};
use crate::report::escape;

#[derive(clap::Args)]
pub struct Tokens {
    /// Print one JSON object for each token
    #[arg(long)]
    json: bool,
    /// A Go file, or - for standard input
    file: PathBuf,
}

impl Tokens {
    pub fn run(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        let file = parse_file(config, &self.file)?;
        for token in file.tokens() {
            let (kind, text) = (kind_name(token.kind), &file.text()[token.span.range()]);
            if self.json {
                let fields = json!({"kind": kind, "text": String::from_utf8_lossy(text), "inserted": token.inserted});
                write_json(out, &located(fields, file, token.span))?;
            } else {
                let text = if token.inserted { "; (inserted)".into() } else { escape::controls(text) };
                write_text(out, &format!("{:<8} {kind:<12} {text}", line_column(file, token.span.start)))?;
            }
        }
        conclude_syntax(file, out)
    }
}

/// Spec: <https://go.dev/ref/spec#Tokens>
fn kind_name(kind: TokenKind) -> &'static str {
    use TokenKind::*;
    match kind {
        _ if kind.is_keyword() => "keyword",
        _ if kind.literal_kind().is_some() => kind.as_str(),
        Comment | Name => kind.as_str(),
        Operator | Star | Not | Tilde | Arrow | AssignOp | IncDec | Assign | Define => "operator",
        _ => "punctuation",
    }
}
