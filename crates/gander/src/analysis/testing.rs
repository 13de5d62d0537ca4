//! Tests for rules. Each function panics if the rule does not do what the Go code says.
//!
//! A source is one Go file, or several files of any kind in the form of a txtar archive: each starts with a line
//! `-- path --`. Unless a `go.mod` is among them, they form the module `example`. A lone file may leave out its
//! package clause. A file named `settings` has lines such as `printf.funcs=Logf` for rules, and `GOARCH=386` for go.

use std::collections::BTreeMap;

use super::{Analysis, Rule, Settings};
use crate::program::in_memory;
use crate::{Config, Diagnostic, Edit, Options, Safety, Severity, check, fix};

/// Checks that the rule flags the first example on its page, and passes the second. Both must compile, and so must
/// the first after each of its fixes.
#[track_caller]
pub fn examples(rule: &'static Rule) {
    let (page, analysis) = (rule.explanation(), Analysis::new([rule], Settings::new()));
    assert!(!page.failing.is_empty() && !page.mended.is_empty(), "{rule:?} needs a flagged and a mended example");
    let flagged = files(page.failing);
    let found = findings(&analysis, &flagged);
    assert!(!found.is_empty(), "{rule:?} does not flag its example");
    for (finding, fix) in found.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix))) {
        let fixed = with_edits(&flagged, [(finding, &fix.edits[..])]);
        // Imports that a fix leaves unused are removed in the next round.
        let is_harm = |it: &Diagnostic| it.severity == Severity::Error && it.code != crate::Code::UnusedImport;
        let errors: Vec<_> = diagnostics(&analysis, &fixed).into_iter().filter(is_harm).collect();
        assert!(errors.is_empty(), "a fix of {rule:?} breaks its example: {}\n{fixed:#?}", errors[0]);
    }
    let left = findings(&analysis, &files(page.mended));
    assert!(left.is_empty(), "{rule:?} flags its mended example: {}", left[0]);
}

/// Checks that there are findings on just the lines that end in `// want "part of the message"`. A line with several
/// findings lists them from left to right. Backquotes may stand for the quotes.
#[track_caller]
pub fn marked(rule: &'static Rule, source: &str) {
    marked_with(&Analysis::new([rule], Settings::new()), source);
}

/// The same for several rules, or with settings.
#[track_caller]
pub fn marked_with(analysis: &Analysis, source: &str) {
    let files = files(source);
    let mut found = BTreeMap::<_, Vec<String>>::new();
    for finding in findings(analysis, &files) {
        let line = finding.location.as_ref().map_or(0, |at| at.line as usize);
        found.entry((name_among(&files, &finding), line)).or_default().push(finding.message);
    }
    let mut mistakes = Vec::new();
    for (name, text) in &files {
        for (line, number) in text.lines().zip(1..) {
            let (wanted, found) = (wanted(line), found.remove(&(name.as_str(), number)).unwrap_or_default());
            if wanted.len() != found.len() || !wanted.iter().zip(&found).all(|(part, message)| message.contains(part)) {
                mistakes.push(format!("{name}:{number}: {}\n\twanted {wanted:?}\n\tfound {found:?}", line.trim()));
            }
        }
    }
    mistakes.extend(found.iter().map(|((name, number), found)| format!("{name}:{number}: found {found:?}")));
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

/// A file after one round of the rule's fixes, safe or not, and without the package clause if it had none.
#[track_caller]
pub fn fixed(rule: &'static Rule, source: &str) -> String {
    fixed_up_to(Safety::Unsafe, rule, source)
}

/// The same with its safe fixes alone.
#[track_caller]
pub fn fixed_safely(rule: &'static Rule, source: &str) -> String {
    fixed_up_to(Safety::Safe, rule, source)
}

#[track_caller]
fn fixed_up_to(risk: Safety, rule: &'static Rule, source: &str) -> String {
    let before = files(source);
    let found = findings(&Analysis::new([rule], Settings::new()), &before);
    let fixes = found
        .iter()
        .filter_map(|finding| Some((finding, &finding.fixes.iter().find(|fix| fix.safety <= risk)?.edits[..])));
    let after = with_edits(&before, fixes).into_values().next().unwrap_or_default();
    if has_package_clause(source) { after } else { after.replacen(PACKAGE_CLAUSE, "", 1) }
}

type Files = BTreeMap<String, String>;

const PACKAGE_CLAUSE: &str = "package example\n\n";

fn has_package_clause(source: &str) -> bool {
    source.lines().any(|line| line.trim_start().starts_with("package "))
}

fn files(source: &str) -> Files {
    let (mut files, mut name) = (Files::new(), "example.go");
    for line in source.split_inclusive('\n') {
        match line.trim_end().strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
            Some(next) => name = next,
            None => files.entry(name.into()).or_default().push_str(line),
        }
    }
    files.retain(|_, text| !text.trim().is_empty());
    for (_, text) in files.iter_mut().filter(|(name, text)| name.ends_with(".go") && !has_package_clause(text)) {
        text.insert_str(0, PACKAGE_CLAUSE);
    }
    files
}

fn wanted(line: &str) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), line.rsplit_once("// want ").map_or("", |(_, rest)| rest));
    while let Some(quote @ ('"' | '`')) = rest.trim_start().chars().next()
        && let Some((part, after)) = rest.trim_start()[1..].split_once(quote)
    {
        parts.push(part);
        rest = after;
    }
    parts
}

#[track_caller]
fn diagnostics(analysis: &Analysis, files: &Files) -> Vec<Diagnostic> {
    let (mut settings, mut env) = (Settings::clone(&analysis.settings), Vec::new());
    for (name, value) in files.get("settings").iter().flat_map(|it| it.lines()).filter_map(|it| it.split_once('=')) {
        if name.contains('.') {
            settings.insert(name.into(), value.split(',').map(String::from).collect());
        } else {
            env.push((name.into(), value.into()));
        }
    }
    let options = Options { analysis: Some(Analysis::new(analysis.rules().to_vec(), settings)), ..Options::default() };
    let with_env = |config: &Config| Config { env: [config.env.clone(), env].concat(), ..config.clone() };
    let verdict = in_memory(files, |config| check(&with_env(config), &["./..."], &options));
    let verdict = verdict.expect("the files can be loaded");
    assert!(verdict.faults.is_empty(), "{:?}", verdict.faults);
    verdict.diagnostics
}

#[track_caller]
fn findings(analysis: &Analysis, files: &Files) -> Vec<Diagnostic> {
    let all = diagnostics(analysis, files);
    let error = all.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    assert!(error.is_none(), "the code for {:?} does not compile: {}", analysis.rules(), error.unwrap());
    all
}

fn name_among<'f>(files: &'f Files, finding: &Diagnostic) -> &'f str {
    let is_its = |name: &&String| finding.location.as_ref().is_some_and(|at| at.file.path.ends_with(name));
    files.keys().filter(is_its).max_by_key(|name| name.len()).map_or("", String::as_str)
}

fn with_edits<'a>(files: &Files, fixes: impl IntoIterator<Item = (&'a Diagnostic, &'a [Edit])> + Clone) -> Files {
    let fix = |(name, text): (&String, &String)| {
        let own = fixes.clone().into_iter().filter(|(finding, _)| name_among(files, finding) == name);
        let (fixed, _) = fix::apply(text.as_bytes(), own.map(|(_, edits)| edits));
        (name.clone(), String::from_utf8_lossy(&fixed).into_owned())
    };
    files.iter().map(fix).collect()
}
