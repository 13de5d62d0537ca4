//! Generated and hostile programs get their verdict, without a crash or a hang.

use crate::generated::{self, Shape};
use crate::in_memory::{Errors, Pair};

impl Shape {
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

#[test]
fn shapes_get_their_verdicts() {
    generated::chosen().for_each(|(shape, percent)| shape.check(percent));
}

#[test]
#[ignore = "takes minutes, and needs an optimized build and Linux"]
fn shapes_stay_within_caps_at_ten_times_their_size() {
    generated::run_within_caps("shapes::shapes_get_their_verdicts");
}
