//! All tests: those in Rust, then the referee's comparisons with the Go compiler.

use crate::go::Go;
use crate::{Result, build_gander, build_referee, run};

/// Where a pass mark is below 100, any difference that is not listed here fails all the same.
const KNOWN_DIFFERENCES: &str = "tests/known-differences.txt";

/// The referee's command, the lowest percentage that passes, and the command's arguments.
const PASS_MARKS: &[(&str, &str, &[&str])] = &[
    ("suite", "99", &["-known", KNOWN_DIFFERENCES]),
    ("suite", "100", &["tests/cases/programs"]),
    ("marked", "100", &["tests/cases/go1.27"]),
    ("modules", "100", &["tests/cases/modules"]),
    ("fmt", "100", &[]),
    ("fmt", "100", &["-style", "simplify", "-n", "500"]),
    ("mutants", "99.5", &["-known", KNOWN_DIFFERENCES, "-n", "300"]),
    ("vet", "100", &["testdata"]),
    ("vet", "100", &["testdata", "crates/gander-lint/tests/vet"]),
    ("vet", "99.9", &["programs"]),
    ("vet", "99.9", &["-n", "8", "slips", "archive/...", "image/...", "text/...", "net/rpc/...", "expvar"]),
];

pub fn all() -> Result {
    let go = Go::for_tests()?;
    run(go.command(env!("CARGO")).args(["test", "--locked", "--workspace", "--profile", "quick"]))?;
    if cfg!(windows) {
        eprintln!("The referee does not run on Windows, so gander was not compared with the Go compiler.");
        return Ok(());
    }
    compare_with_go(&go)
}

/// Runs every comparison even after one has failed, so that a run shows all the scores.
fn compare_with_go(go: &Go) -> Result {
    let gander = build_gander("quick")?;
    let referee = build_referee(go)?;

    let mut failures = Vec::new();
    for &(name, mark, arguments) in PASS_MARKS {
        if let Err(error) = run(go.command(&referee).args([name, "-min", mark, "-gander"]).arg(&gander).args(arguments))
        {
            failures.push(format!("{}: {error}", [&[name, "-min", mark], arguments].concat().join(" ")));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(format!("comparisons failed:\n  {}", failures.join("\n  ")).into()) }
}
