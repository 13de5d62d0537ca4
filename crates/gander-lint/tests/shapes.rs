//! No rule crashes or hangs on the generated and hostile programs that the checker is tried on.

#[path = "../../gander/tests/checker/generated.rs"]
mod generated;

use gander::{Config, Options, Severity};

#[test]
fn every_rule_gets_through_the_shapes() {
    let analysis = gander_lint::analysis(gander_lint::rules().iter().map(|it| it.rule), Default::default());
    let options = Options { analysis: Some(analysis), ..Options::default() };
    for (shape, percent) in generated::chosen().filter(|(shape, _)| shape.verdict.is_none()) {
        let source = shape.source(percent);
        // What is only tried as two packages is about imports, which rules have no part in.
        let declarations = source.split("\n---\n").next().unwrap().replace("\n--\n", "\n");
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("go.mod"), "module m\ngo 1.26\n").unwrap();
        std::fs::write(dir.path().join("p.go"), format!("package p\n{declarations}\n")).unwrap();
        let verdict = gander::check(&Config::new(dir.path()), &["."], &options).unwrap();
        assert!(verdict.faults.is_empty(), "{}: {:?}", shape.name, verdict.faults);
        let error = verdict.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        assert!(error.is_none(), "{}: {}", shape.name, error.unwrap());
    }
}

#[test]
#[ignore = "takes minutes, and needs an optimized build and Linux"]
fn rules_stay_within_caps_at_ten_times_the_size() {
    generated::run_within_caps("every_rule_gets_through_the_shapes");
}
