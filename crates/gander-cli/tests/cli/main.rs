//! Runs the real binary on small modules.

mod check;
mod fmt;
mod formats;
mod inspect;
mod lint;
mod list;
mod repositories;
mod unusual_files;
mod vet;
mod watch;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

struct Module(TempDir);

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Module {
    /// The module `m`, with these files.
    fn new(files: &[(&str, &str)]) -> Module {
        let module = Module(TempDir::new().unwrap());
        module.write("go.mod", "module m\n\ngo 1.22\n");
        files.iter().for_each(|(name, text)| module.write(name, text));
        module
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gander"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        for name in ["GOFLAGS", "GITHUB_WORKSPACE", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let stdout = if cfg!(windows) { stdout.replace(".\\\\", "./").replace(".\\", "./") } else { stdout };
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
