//! Lets an editor that is set up for gopls start gander in its place.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::Args;

/// Those of gopls's flags that editors pass. None changes what the server answers.
const SWITCHES: &[&str] = &["stdio", "rpc.trace", "v", "vv"];
const OPTIONS: &[&str] = &["mode", "logfile", "remote", "remote.listen.timeout", "debug", "clientProcessId"];

/// Turns `gander serve`, `gander -mode=stdio` and the like into `gander lsp`. So too a bare `gander`, unless a
/// person has typed it.
pub fn as_lsp(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let given: Vec<_> = arguments.collect();
    let (mut rest, mut kept, mut names_server) = (given.iter().skip(1), Vec::new(), false);
    while let Some(argument) = rest.next() {
        let text = argument.to_string_lossy();
        let flag = text.strip_prefix('-').map(|flag| flag.trim_start_matches('-'));
        match flag.map(|flag| flag.split_once('=').map_or((flag, false), |(name, _)| (name, true))) {
            None if kept.is_empty() && matches!(&*text, "serve" | "lsp") => names_server = true,
            Some((name, _)) if SWITCHES.contains(&name) => names_server |= name == "stdio" && kept.is_empty(),
            Some((name, has_value)) if OPTIONS.contains(&name) => {
                names_server |= name == "mode" && kept.is_empty();
                if !has_value {
                    rest.next();
                }
            }
            _ => kept.push(argument.clone()),
        }
    }
    let is_server = names_server || kept.is_empty() && !io::stdin().is_terminal();
    let program = given.first().cloned().into_iter();
    if is_server { Vec::from_iter(program.chain(["lsp".into()]).chain(kept)) } else { given }.into_iter()
}

#[derive(Args)]
pub struct Version {
    /// In the form that VS Code's Go extension reads
    #[arg(long)]
    json: bool,
}

impl Version {
    pub fn run(&self, out: &mut impl Write) -> io::Result<()> {
        let version = env!("CARGO_PKG_VERSION");
        if !self.json {
            return writeln!(out, "gander {version}");
        }
        // The extension offers to replace whatever is older than the latest gopls, except a development build.
        writeln!(out, "{}", serde_json::json!({"Version": version, "Main": {"Path": "gander", "Version": "(devel)"}}))
    }
}
