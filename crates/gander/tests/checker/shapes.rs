//! Generated and hostile programs get their verdict, without a crash or a hang.
//!
//! In `shapes.txt`, each shape starts with `== NAME SIZE VERDICT`. Text between `«` and `»` is repeated
//! SIZE times, with `$i` counting from zero and `$j` from one; `$n` is the size. A size written `=N`
//! is never scaled. The verdict is `valid` or the code of an error. What follows a line `--` is also
//! tried as a second package, which imports the first. What follows a line `---` is only tried so, and has its own
//! imports; there `$file` starts another file.

use std::process::Command;
use std::time::Instant;

use gander::Code;

use crate::in_memory::{Errors, Pair};

struct Shape {
    name: &'static str,
    size: &'static str,
    verdict: Option<Code>,
    template: &'static str,
}

fn shapes() -> impl Iterator<Item = Shape> {
    include_str!("shapes.txt").split("\n== ").skip(1).map(|entry| {
        let (header, template) = entry.split_once('\n').unwrap();
        let [name, size, verdict] = header.split_whitespace().collect::<Vec<_>>().try_into().unwrap();
        Shape { name, size, verdict: (verdict != "valid").then(|| Code::from_name(verdict).unwrap()), template }
    })
}

impl Shape {
    fn source(&self, percent: usize) -> String {
        let n = match self.size.strip_prefix('=') {
            Some(fixed) => fixed.parse().unwrap(),
            None => self.size.parse::<usize>().unwrap() * percent / 100,
        };
        let template = self.template.lines().collect::<Vec<_>>().join("\n").replace("$n", &n.to_string());
        let expand = |(index, piece): (usize, &str)| match index % 2 {
            0 => piece.to_string(),
            _ => (0..n).map(|i| piece.replace("$i", &i.to_string()).replace("$j", &(i + 1).to_string())).collect(),
        };
        template.split(['«', '»']).enumerate().map(expand).collect()
    }

    fn check(&self, percent: usize) {
        let source = self.source(percent);
        let pair = |declarations: &str, uses: &str| {
            let sources = [format!("package dep\n{declarations}\n"), format!("package p\n{uses}\n")];
            Pair { sources: sources.map(String::into_bytes), release: 26, recording: false }
        };
        if let Some((declarations, uses)) = source.split_once("\n---\n") {
            return self.judge(pair(declarations, &uses.replace("$file", "\x0cpackage p\n")).check_in_full());
        }
        for recording in [false, true] {
            self.judge(Pair { recording, ..pair(&source.replace("\n--\n", "\n"), "") }.check_in_full());
        }
        if let Some((declarations, uses)) = source.split_once("\n--\n") {
            let split = pair(declarations, &format!("import . \"m/dep\"\n{uses}"));
            let errors = split.check_in_full();
            if errors[0].is_empty() {
                assert!(split.check_on_demand() == errors[1], "{} differs on demand", self.name);
            }
            self.judge(errors);
        }
    }

    fn judge(&self, errors: [Errors; 2]) {
        let mut codes: Vec<_> = errors.iter().flatten().map(|error| error.0).collect();
        codes.dedup();
        assert!(self.verdict.map_or(codes.is_empty(), |code| codes.contains(&code)), "{} gives {codes:?}", self.name);
    }
}

/// `SHAPE` picks one shape, and `SHAPE_PERCENT` scales the sizes.
#[test]
fn shapes_get_their_verdicts() {
    let percent = std::env::var("SHAPE_PERCENT").map_or(5, |percent| percent.parse().unwrap());
    let only = std::env::var("SHAPE").ok();
    shapes().filter(|shape| only.as_ref().is_none_or(|only| only == shape.name)).for_each(|shape| shape.check(percent));
}

/// Each run is a process of its own, with two minutes of processor time and 12 GiB of address space.
#[test]
#[ignore = "takes minutes, and needs an optimized build and Linux"]
fn shapes_stay_within_caps_at_ten_times_their_size() {
    let script = r#"ulimit -t 120 && ulimit -v 12582912 && exec "$0" --exact shapes::shapes_get_their_verdicts"#;
    let mut failures = Vec::new();
    for shape in shapes() {
        let seconds = ["100", "1000"].map(|percent| {
            let (mut command, start) = (Command::new("sh"), Instant::now());
            command.args(["-c", script]).arg(std::env::current_exe().unwrap());
            let output = command.env("SHAPE", shape.name).env("SHAPE_PERCENT", percent).output().unwrap();
            failures.extend((!output.status.success()).then(|| format!("{} at {percent}%", shape.name)));
            start.elapsed().as_secs_f32()
        });
        println!("{:32} {:7.2} s {:7.2} s", shape.name, seconds[0], seconds[1]);
    }
    assert!(failures.is_empty(), "{failures:?}");
}
