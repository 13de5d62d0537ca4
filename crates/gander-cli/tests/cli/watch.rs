//! `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::Module;

/// A gander that watches, and the output of each of its runs.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn new(module: &Module) -> Watching {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = module.command("check --watch").stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, runs) = mpsc::channel();
        std::thread::spawn(move || {
            let mut output = String::new();
            for line in BufReader::new(reader).lines().map_while(Result::ok) {
                if line.contains("waiting for changes") {
                    _ = sender.send(std::mem::take(&mut output))
                } else {
                    output += &line
                }
            }
        });
        Watching(child, runs)
    }

    /// A slow machine may start a run halfway through a change, so earlier runs are passed over.
    #[track_caller]
    fn expect(&self, is_right: impl Fn(&str) -> bool) {
        while !is_right(&self.1.recv_timeout(Duration::from_secs(60)).unwrap()) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn reports_an_edit_a_new_file_and_a_moved_tree_and_is_idle_in_between() {
    let module = Module::new(&[("a/a.go", "package a\n"), ("p.go", "package p\nimport _ \"m/a\"\n")]);
    let watching = Watching::new(&module);
    watching.expect(str::is_empty);
    module.write("a/a.go", "package a\nvar _ = edited\n");
    watching.expect(|output| output.contains("undefined: edited"));
    module.write("b/deep/b.go", "package b\nvar _ = added\n");
    watching.expect(|output| output.contains("undefined: added"));
    fs::rename(module.path("a"), module.path("_a")).unwrap();
    watching.expect(|output| output.contains("package m/a"));

    while watching.1.recv_timeout(Duration::from_secs(2)).is_ok() {}
    ["notes.txt", ".git/index"].iter().for_each(|name| module.write(name, ""));
    assert!(watching.1.recv_timeout(Duration::from_secs(1)).is_err());
}
