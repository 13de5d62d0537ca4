//! The files in `tests/rules`, one for each rule of the language. Its README explains their marks.

use std::fs;
use std::path::Path;

use gander::{Config, Diagnostic, Program};
use rayon::prelude::*;

use crate::{errors, module};

struct Expected<'a> {
    line: u32,
    code: &'a str,
    words: &'a str,
}

#[test]
fn rules_give_the_marked_errors_and_no_others() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/rules");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "go"));
    assert!(!files.is_empty());
    let failures: Vec<_> = files.par_iter().flat_map(|path| disagreements(path)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn disagreements(path: &Path) -> Vec<String> {
    let (source, name) = (fs::read_to_string(path).unwrap(), path.file_name().unwrap().display());
    let mut found = check(&source);
    let mut failures = Vec::new();
    for Expected { line, code, words } in expectations(&source) {
        let fits = |error: &Diagnostic| {
            error.location.as_ref().is_some_and(|location| location.line == line)
                && error.code.name() == code
                && error.to_string().contains(words)
        };
        match found.iter().position(fits) {
            Some(index) => _ = found.remove(index),
            None => failures.push(format!("{name}:{line}: missing {code} \"{words}\"")),
        }
    }
    failures.extend(found.iter().map(|error| format!("{name}: unexpected {} at {error}", error.code)));
    failures
}

fn check(source: &str) -> Vec<Diagnostic> {
    let settings = source.lines().next().and_then(|line| line.strip_prefix("// with ")).unwrap_or_default();
    let setting = |name| settings.split(' ').find_map(|setting| setting.strip_prefix(name));
    let dir = module(setting("go=").unwrap_or("1.26"), &[("rule.go", source)]);
    let (goos, goarch) = setting("target=").unwrap_or("linux/amd64").split_once('/').unwrap();
    let mut config = Config::new(dir.path());
    config.lang = setting("lang=1.").map(|minor| minor.parse().unwrap());
    config.env = vec![("GOOS".into(), goos.into()), ("GOARCH".into(), goarch.into())];
    errors(&config, ".")
}

fn expectations(source: &str) -> impl Iterator<Item = Expected<'_>> {
    source.lines().zip(1..).flat_map(|(text, number)| {
        let line = number - u32::from(text.trim_start().starts_with("// ERROR "));
        text.split("// ERROR ").skip(1).map(move |mark| {
            let (code, quoted) = mark.trim_end().split_once(" \"").expect("a code and words in quotes");
            Expected { line, code, words: quoted.strip_suffix('"').expect("a closing quote") }
        })
    })
}

#[test]
fn variables_are_initialized_after_those_that_they_refer_to() {
    let program = Program::from_sources([("a.go", "package p\n\nvar a = b + 1\nvar b = 42\n")]).unwrap();
    let initializers = program.packages().flat_map(|package| package.init_order());
    let order: Vec<_> = initializers.flat_map(|each| each.variables()).map(|variable| variable.name()).collect();
    assert_eq!(order, ["b", "a"]);
}
