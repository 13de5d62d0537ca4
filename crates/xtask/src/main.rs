//! The project's chores, the same on every system: `cargo xtask TASK`.

mod dist;
mod go;
mod test;
mod wine;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::go::Go;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const ARCHIVE_SUFFIX: &str = if cfg!(windows) { "zip" } else { "tar.gz" };

const USAGE: &str = "usage: cargo xtask TASK

  example  Build gander and check examples/hello
  test     Run the Rust tests, then compare gander with the Go compiler
  bench    Measure gander beside go/types and the go command; arguments go to `referee report`
  dist     Build a release archive for this machine, or for the Rust target that follows
  wine     Run the tests of the command and the server as Windows programs; arguments pick tests by name
  goroot   Print where the Go toolchain for the tests is

Tasks use the Go on PATH. Where there is none that will do, they install one in the build folder.";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [task] if task == "example" => example(),
        [task] if task == "test" => test::all(),
        [task, arguments @ ..] if task == "bench" => bench(arguments),
        [task] if task == "dist" => dist::archive(None),
        [task, target] if task == "dist" => dist::archive(Some(target)),
        [task, arguments @ ..] if task == "wine" => wine::test(arguments),
        [task] if task == "goroot" => Go::for_tests().map(|go| println!("{}", go.root.display())),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("xtask: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn example() -> Result {
    let go = Go::any()?;
    let gander = build_gander("quick")?;
    run(go.command(gander).args(["check", "-C", "examples/hello", "./..."]))?;
    eprintln!("examples/hello has no errors. Add one and run this again.");
    Ok(())
}

fn bench(arguments: &[OsString]) -> Result {
    let go = Go::for_tests()?;
    let gander = build_gander("release")?;
    run(go.command(build_referee(&go)?).args(["report", "-gander"]).arg(gander).args(arguments))
}

fn build_referee(go: &Go) -> Result<PathBuf> {
    let referee = build_folder()?.join("referee");
    run(go.command("go").args(["build", "-C", "referee", "-buildvcs=false", "-o"]).arg(&referee))?;
    Ok(referee)
}

/// Returns the path of the binary.
fn build_gander(profile: &str) -> Result<PathBuf> {
    run(command(env!("CARGO")).args(["build", "--locked", "--package", "gander-cli", "--profile", profile]))?;
    Ok(build_folder()?.join(profile).join(executable("gander")))
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is crates/xtask")
}

/// Cargo's target folder, wherever the user's settings put it: this program runs from its `debug`.
fn build_folder() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).ok_or("run this as `cargo xtask`")?.to_owned())
}

fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

/// A command that runs at the top of the repository.
fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(repository());
    command
}

/// Shows the command, runs it, and fails unless it succeeds.
fn run(command: &mut Command) -> Result {
    let program = command.get_program().display().to_string();
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    eprintln!("$ {program} {}", arguments.join(" "));
    let status = command.status().map_err(|error| format!("cannot run {program}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{program} failed ({status})").into()) }
}

/// What the command prints, if it can be run and succeeds.
fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
