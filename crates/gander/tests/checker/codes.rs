//! Every code can be reported, and the examples in its explanation are true.

use gander::{Code, Config};
use rayon::prelude::*;

use crate::{errors, module};

fn codes(source: &str) -> Vec<Code> {
    let dir = module("1.26", &[("a.go", source)]);
    // Outside a module, a file that is named is checked whatever its build constraint says.
    if source.starts_with("//go:build go1.99") {
        std::fs::remove_file(dir.path().join("go.mod")).unwrap();
    }
    errors(&Config::new(dir.path()), "a.go").iter().map(|error| error.code).collect()
}

fn has_cgo() -> bool {
    let output = std::process::Command::new("go").args(["env", "CGO_ENABLED"]).output();
    output.is_ok_and(|output| output.stdout.starts_with(b"1"))
}

#[test]
fn failing_examples_give_their_code_and_mended_ones_nothing() {
    let disagreement = |&code: &Code| {
        let page = code.explanation();
        // No small file is beyond a limit; `shapes` has large ones.
        if code == Code::LimitExceeded || page.failing.contains("\"C\"") && !has_cgo() {
            return None;
        }
        let (failing, mended) = (codes(page.failing), codes(page.mended));
        let is_right = !failing.is_empty() && failing.iter().all(|&found| found == code) && mended.is_empty();
        (!is_right).then(|| format!("{code}: the failing example gives {failing:?}, the mended one {mended:?}"))
    };
    let failures: Vec<_> = Code::ALL.par_iter().filter_map(disagreement).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
