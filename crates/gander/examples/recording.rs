//! A benchmark of what facts cost. Run it under `time`, once for each mode:
//!
//!     cargo run --release -p gander --example recording -- check std cmd
//!
//! `check` keeps nothing, `record` keeps all facts, and `read` also sorts them, as the first question about each
//! file does. No mode has tests or a cache, and all use the allocator of the `gander` command.

use gander::{Config, File, Options, Program};
use rayon::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let config = Config { tests: false, ..Config::new(".") };
    match args.split_first().map(|(mode, patterns)| (mode.as_str(), patterns)) {
        Some(("check", patterns)) => {
            println!("{} errors", gander::check(&config, patterns, &Options::default())?.diagnostics.len());
        }
        Some((mode @ ("record" | "read"), patterns)) => {
            let program = Box::leak(Box::new(Program::load(&config, patterns)?));
            println!("{} errors", program.diagnostics().len());
            if mode == "read" {
                let files: Vec<File> = program.files().collect();
                println!("{} files with uses", files.par_iter().filter(|file| file.uses().next().is_some()).count());
            }
        }
        _ => return Err("usage: recording check|record|read PATTERN...".into()),
    }
    Ok(())
}
