//! Finds calls whose `error` result nobody looks at. Files stream by on all cores, so a program of any size fits.
//!
//!     cargo run -p gander --example dropped_errors -- net/http

use std::process::ExitCode;
use std::sync::Mutex;

use gander::{Config, Kind, Node};

/// The allocator of the `gander` command. It is much quicker than the system's at this kind of work.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<ExitCode, gander::Error> {
    let patterns: Vec<String> = std::env::args().skip(1).collect();
    let dropped = Mutex::new(Vec::new());
    let verdict = gander::for_each_file(&Config::new("."), &patterns, |file| {
        for node in file.nodes() {
            if node.tag() == Kind::ExprStmt
                && let Some(call) = node.children().first().and_then(Node::as_call)
                && returns_error(call.callee)
                && !only_prints(call.callee)
            {
                let line = format!("{}: the error from {} is dropped\n", node.position(), call.callee.text());
                dropped.lock().unwrap().push((file.path().to_owned(), node.span(), line));
            }
        }
    })?;
    verdict.diagnostics.iter().for_each(|error| eprintln!("{error}"));

    let mut dropped = dropped.into_inner().unwrap();
    dropped.sort_by(|a, b| (a.0.as_os_str(), a.1).cmp(&(b.0.as_os_str(), b.1)));
    print!("{}", String::from_iter(dropped.iter().map(|(.., line)| line.as_str())));
    Ok(if dropped.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn returns_error(callee: Node) -> bool {
    callee.ty().is_some_and(|ty| ty.results().any(|result| result.ty().is_error()))
}

/// Hardly anyone checks these.
fn only_prints(callee: Node) -> bool {
    callee.object().and_then(|function| function.package()).is_some_and(|package| package.path() == "fmt")
}
