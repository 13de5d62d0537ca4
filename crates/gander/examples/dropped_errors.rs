//! A linter: finds calls whose `error` result nobody looks at.
//!
//!     cargo run -p gander --example dropped_errors -- net/http

use std::process::ExitCode;

use gander::{Config, Node, NodeKind, Program};

fn main() -> Result<ExitCode, gander::Error> {
    let patterns: Vec<String> = std::env::args().skip(1).collect();
    let program = Program::load(&Config::new("."), &patterns)?;
    program.diagnostics().iter().for_each(|error| eprintln!("{error}"));

    let mut status = ExitCode::SUCCESS;
    for node in program.files().flat_map(|file| file.walk()) {
        if let NodeKind::ExprStmt(call) = node.kind()
            && let NodeKind::Call { callee, .. } = call.unparen().kind()
            && returns_error(callee)
            && !only_prints(callee)
        {
            println!("{}: the error from {} is dropped", call.position(), callee.text());
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

fn returns_error(callee: Node) -> bool {
    let signature = callee.ty().and_then(|ty| ty.signature());
    signature.is_some_and(|signature| signature.results.iter().any(|result| result.ty().is_error()))
}

/// Hardly anyone checks these.
fn only_prints(callee: Node) -> bool {
    callee.object().and_then(|function| function.package()).is_some_and(|package| package.path() == "fmt")
}
