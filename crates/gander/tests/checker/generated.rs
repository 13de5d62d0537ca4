//! Generated and hostile programs, for the tests of the checker and of the rules.
//!
//! In `shapes.txt`, each shape starts with `== NAME SIZE VERDICT`. Text between `«` and `»` is repeated
//! SIZE times, with `$i` counting from zero and `$j` from one; `$n` is the size. A size written `=N`
//! is never scaled. The verdict is `valid` or the code of an error. What follows a line `--` is also
//! tried as a second package, which imports the first. What follows a line `---` is only tried so, and has its own
//! imports; there `$file` starts another file.

use std::process::Command;
use std::time::Instant;

use gander::Code;

pub struct Shape {
    pub name: &'static str,
    size: &'static str,
    pub verdict: Option<Code>,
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
    pub fn source(&self, percent: usize) -> String {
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
}

/// Each shape with the percentage of its size to try. `SHAPE` picks one shape, and `SHAPE_PERCENT` scales the sizes.
pub fn chosen() -> impl Iterator<Item = (Shape, usize)> {
    let percent = std::env::var("SHAPE_PERCENT").map_or(5, |percent| percent.parse().unwrap());
    let only = std::env::var("SHAPE").ok();
    shapes().filter(move |shape| only.as_ref().is_none_or(|only| only == shape.name)).map(move |shape| (shape, percent))
}

/// Runs a test for each shape, at its size and at ten times that.
///
/// Each run is a process of its own, with two minutes of processor time and 12 GiB of address space.
pub fn run_within_caps(test: &str) {
    let script = r#"ulimit -t 120 && ulimit -v 12582912 && exec "$0" --exact "$1""#;
    let mut failures = Vec::new();
    for shape in shapes() {
        let seconds = ["100", "1000"].map(|percent| {
            let (mut command, start) = (Command::new("sh"), Instant::now());
            command.args(["-c", script]).arg(std::env::current_exe().unwrap()).arg(test);
            let output = command.env("SHAPE", shape.name).env("SHAPE_PERCENT", percent).output().unwrap();
            failures.extend((!output.status.success()).then(|| format!("{} at {percent}%", shape.name)));
            start.elapsed().as_secs_f32()
        });
        println!("{:32} {:7.2} s {:7.2} s", shape.name, seconds[0], seconds[1]);
    }
    assert!(failures.is_empty(), "{failures:?}");
}
