//! The files in `tests/rules`, one for each rule of the language. Its README explains their marks.

use std::fs;
use std::path::Path;

use gander::{Config, Diagnostic, Program};
use rayon::prelude::*;

use crate::{errors, module};

const MARK: &str = "// ERROR ";

struct Expected<'a> {
    line: u32,
    code: &'a str,
    words: &'a str,
}

/// `RULE` picks one file by its name. With `UPDATE` set, the marks are changed to say what gander reports.
#[test]
fn rules_give_the_marked_errors_and_no_others() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/rules");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "go"));
    if let Some(only) = std::env::var_os("RULE") {
        files.retain(|path| path.file_stem() == Path::new(&only).file_stem());
    }
    assert!(!files.is_empty(), "there is no such file in tests/rules");
    if std::env::var_os("UPDATE").is_some() {
        files.par_iter().for_each(|path| fs::write(path, updated(&fs::read_to_string(path).unwrap())).unwrap());
    }
    let failures: Vec<_> = files.par_iter().flat_map(|path| disagreements(path)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn disagreements(path: &Path) -> Vec<String> {
    let (source, name) = (fs::read_to_string(path).unwrap(), path.file_name().unwrap().display());
    let Comparison { unmet, unexpected, .. } = compare(&source);
    let missing =
        unmet.iter().map(|Expected { line, code, words }| format!("{name}:{line}: missing {code} \"{words}\""));
    missing.chain(unexpected.iter().map(|error| format!("{name}: unexpected {} at {error}", error.code))).collect()
}

struct Comparison<'a> {
    met: Vec<Expected<'a>>,
    unmet: Vec<Expected<'a>>,
    unexpected: Vec<Diagnostic>,
}

fn compare(source: &str) -> Comparison<'_> {
    let mut unexpected = check(source);
    let (met, unmet) = expectations(source).partition(|mark| {
        let fits = |error: &Diagnostic| {
            line_of(error) == Some(mark.line)
                && error.code.name() == mark.code
                && error.to_string().contains(mark.words)
        };
        unexpected.iter().position(fits).map(|index| unexpected.remove(index)).is_some()
    });
    Comparison { met, unmet, unexpected }
}

fn line_of(error: &Diagnostic) -> Option<u32> {
    Some(error.location.as_ref()?.line)
}

/// The source with a mark for each error, and no others. Lines whose marks are right stay as they are.
fn updated(source: &str) -> String {
    let Comparison { met, unmet, unexpected } = compare(source);
    let is_wrong = |line| {
        unmet.iter().any(|mark| mark.line == line) || unexpected.iter().any(|error| line_of(error) == Some(line))
    };
    let mut out = String::new();
    for (text, line) in source.lines().zip(1..) {
        if !is_wrong(marked_line(text, line)) {
            out += &format!("{text}\n");
        } else if marked_line(text, line) == line {
            let kept = met.iter().filter(|mark| mark.line == line).map(|mark| (mark.code, mark.words));
            let new = unexpected.iter().filter(|error| line_of(error) == Some(line));
            let marks =
                kept.chain(new.map(|error| (error.code.name(), error.message.lines().next().unwrap_or_default())));
            let code = text.split(MARK).next().unwrap_or_default().trim_end();
            let is_directive = code.trim_start().starts_with("//");
            out += code;
            for (index, (code, words)) in marks.enumerate() {
                out += &format!("{}{MARK}{code} \"{words}\"", if is_directive && index == 0 { "\n" } else { " " });
            }
            out += "\n";
        }
    }
    out
}

#[test]
fn updating_adds_and_removes_marks() {
    let old =
        "package p\nvar a int = x\nvar b = 1 // ERROR UnusedVar \"b\"\nvar c = y  // ERROR UndeclaredName \"y\"\n";
    let new = "package p\nvar a int = x // ERROR UndeclaredName \"undefined: x\"\nvar b = 1\nvar c = y  // ERROR UndeclaredName \"y\"\n";
    assert_eq!(updated(old), new);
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

/// The line that the marks in `text`, which is line `number`, are about.
fn marked_line(text: &str, number: u32) -> u32 {
    number - u32::from(text.trim_start().starts_with(MARK))
}

fn expectations(source: &str) -> impl Iterator<Item = Expected<'_>> {
    source.lines().zip(1..).flat_map(|(text, number)| {
        let line = marked_line(text, number);
        text.split(MARK).skip(1).map(move |mark| {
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
