//! The `gander` command.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    check().unwrap_or_else(|error| {
        eprintln!("gander: {error}");
        ExitCode::from(2)
    })
}

fn check() -> Result<ExitCode, gander::Error> {
    let (mut config, mut patterns) = (gander::Config::new("."), Vec::new());
    let mut args = std::env::args().skip(2);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--no-tests" => config.tests = false,
            "-C" => config.dir = args.next().unwrap_or_default().into(),
            _ if arg.starts_with("--lang=go1.") => config.lang = arg["--lang=go1.".len()..].parse().ok(),
            _ if arg.starts_with('-') => _ = config.flags.set(&arg)?,
            _ => patterns.push(arg),
        }
    }
    if patterns.is_empty() {
        patterns.push("./...".into());
    }
    let verdict = gander::check(&config, &patterns, &gander::Options::default())?;
    verdict.diagnostics.iter().for_each(|error| println!("{error}"));
    Ok(ExitCode::from(if verdict.faults.is_empty() { u8::from(!verdict.diagnostics.is_empty()) } else { 3 }))
}
