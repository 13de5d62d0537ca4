//! Arranges a long report for a person: causes first, and only the first few of one message.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use gander::{Code, Diagnostic, Severity};

/// Of one message, this many are shown.
const SHOWN: usize = 3;

/// Diagnostics that say the same thing.
pub struct Repeats<'a> {
    pub shown: Vec<&'a Diagnostic>,
    pub folded: Vec<&'a Diagnostic>,
}

/// With `unfolded`, and for a message that comes only a few times, each diagnostic stands by itself and in its place.
pub fn arrange(diagnostics: &[Diagnostic], unfolded: bool) -> Vec<Repeats<'_>> {
    let mut alike: HashMap<_, Vec<_>> = HashMap::new();
    diagnostics.iter().for_each(|diagnostic| alike.entry(gist(diagnostic)).or_default().push(diagnostic));
    let mut arranged = Vec::new();
    for diagnostic in diagnostics {
        match &alike[&gist(diagnostic)][..] {
            // The line that says how many are folded would save next to nothing.
            all if unfolded || all.len() <= SHOWN + 1 => {
                arranged.push(Repeats { shown: vec![diagnostic], folded: Vec::new() })
            }
            all if std::ptr::eq(all[0], diagnostic) => {
                arranged.push(Repeats { shown: all[..SHOWN].into(), folded: all[SHOWN..].into() })
            }
            _ => {}
        }
    }
    arranged.sort_by_key(|repeats| stage(repeats.shown[0]));
    arranged
}

#[derive(PartialEq, Eq, Hash)]
enum Subject<'a> {
    Declaration(&'a Path, u32),
    Headline(&'a str),
}

/// What repeats have in common: their rule, and the declaration that they are about, or else their headline.
fn gist(diagnostic: &Diagnostic) -> (&'static str, Subject<'_>) {
    let declaration = diagnostic.declaration.as_ref().map(|at| Subject::Declaration(&at.file.path, at.span.start));
    (diagnostic.name(), declaration.unwrap_or(Subject::Headline(diagnostic.message.lines().next().unwrap_or_default())))
}

/// The errors of an earlier stage of the build often cause those of a later one.
fn stage(diagnostic: &Diagnostic) -> u8 {
    match diagnostic.code {
        Code::InvalidPackage | Code::BrokenImport | Code::BadImportPath | Code::Cgo | Code::LimitExceeded => 0,
        Code::Syntax => 1,
        _ if diagnostic.severity == Severity::Error => 2,
        _ => 3,
    }
}

/// How often each rule or code occurs, the commonest first.
pub fn counts(diagnostics: &[Diagnostic]) -> Vec<(&'static str, usize)> {
    let mut counts = HashMap::new();
    diagnostics.iter().for_each(|diagnostic| *counts.entry(diagnostic.name()).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(name, count)| (Reverse(count), name));
    counts
}
