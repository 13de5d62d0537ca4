mod legacy;

use gander::analysis::Cx;
use gander::{Constraint, File, Package};

use crate::support::quote;
use crate::vet::common::header::{Comment, Place, Source};

rule! {
    /// A build constraint is misplaced or malformed, or its two forms disagree.
    ///
    /// The go command takes a `//go:build` or `// +build` line that it does not recognize for an ordinary comment, and
    /// then builds the file everywhere. A misspelled version is a tag that is never set. Files that the current build
    /// leaves out are checked too.
    ///
    /// ```go,flagged
    /// -- doc.go --
    /// package example
    /// -- new.go --
    /// //go:build go121
    ///
    /// package example
    /// ```
    /// ```go,mended
    /// -- doc.go --
    /// package example
    /// -- new.go --
    /// //go:build go1.21
    ///
    /// package example
    /// ```
    buildtag, on files(file), on declarations(other_files)
}

fn file<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    check(&Source::of_file(cx, file));
    Some(())
}

fn other_files<'p>(cx: &Cx<'p>, _: Package<'p>) -> Option<()> {
    Source::each_companion(cx, check);
    Some(())
}

fn check(source: &Source) {
    let Some(end) = source.last_mention("go:build").max(source.last_mention("+build")) else { return };
    let comments = source.comments(end);
    let mut lines = Lines { source, modern: None, legacy: Vec::new(), first_legacy: None, has_fault: false };
    for comment in &comments {
        if comment.text.contains("+build") {
            lines.legacy_line(comment);
        }
        if comment.text.contains("//go:build") {
            lines.modern_line(comment);
        }
    }
    if let Lines { modern: Some((at, Some(modern))), first_legacy: Some(first), legacy, has_fault: false, .. } = lines {
        match legacy::agree(&modern, legacy) {
            Ok(true) => {}
            Ok(false) => source.report(first, "+build lines do not match //go:build condition"),
            Err(fault) => source.report(at, fault),
        }
    }
}

/// The constraints of one file.
struct Lines<'a, 'p> {
    source: &'a Source<'a, 'p>,
    /// The first `//go:build` line, and what it says.
    modern: Option<(&'a Comment<'a>, Option<Constraint>)>,
    legacy: Vec<Constraint>,
    first_legacy: Option<&'a Comment<'a>>,
    /// There is then no use in comparing the two forms.
    has_fault: bool,
}

impl<'a> Lines<'a, '_> {
    fn modern_line(&mut self, comment: &'a Comment<'a>) {
        let Some(text) = after_word(comment.without_remark(), "//go:build") else {
            if after_word(comment.text[2..].trim_start(), "go:build").is_some() {
                self.source.report(comment, "malformed //go:build line (space between // and go:build)");
            }
            return;
        };
        if comment.place > Place::Header {
            return self.fault(comment, "misplaced //go:build comment".into());
        }
        if self.modern.is_some() {
            self.fault(comment, "unexpected extra //go:build line".into());
        }
        let constraint = Constraint::parse(text).map_err(|fault| self.fault(comment, fault)).ok();
        constraint.iter().for_each(|it| self.versions(comment, it));
        self.modern.get_or_insert((comment, constraint));
    }

    fn legacy_line(&mut self, comment: &'a Comment<'a>) {
        let Some(text) = after_word(comment.without_remark()[2..].trim_start(), "+build") else {
            if comment.place == Place::Top && !comment.text.starts_with("// want") {
                self.source.report(comment, "possible malformed +build comment");
            }
            return;
        };
        if comment.place != Place::Top {
            self.fault(comment, "misplaced +build comment".into());
        }
        self.first_legacy.get_or_insert(comment);
        for (word, term) in text.split_whitespace().flat_map(|word| word.split(',').map(move |term| (word, term))) {
            if term.starts_with("!!") {
                self.fault(comment, format!("invalid double negative in build constraint: {word}"));
            } else if term.trim_start_matches('!').contains(|c: char| !c.is_alphanumeric() && c != '_' && c != '.') {
                self.fault(comment, format!("invalid non-alphanumeric build constraint: {word}"));
            }
        }
        if !self.has_fault {
            let constraint = Constraint::parse_legacy(text);
            self.versions(comment, &constraint);
            self.legacy.push(constraint);
        }
    }

    fn versions(&self, comment: &Comment, constraint: &Constraint) {
        match constraint {
            Constraint::Tag(tag) if is_misspelled_version(tag) => {
                self.source.report(comment, format!("invalid go version {} in build constraint", quote(tag)));
            }
            Constraint::Tag(_) => {}
            Constraint::Not(inner) => self.versions(comment, inner),
            Constraint::All(parts) | Constraint::Any(parts) => parts.iter().for_each(|it| self.versions(comment, it)),
        }
    }

    fn fault(&mut self, comment: &Comment, message: String) {
        self.source.report(comment, message);
        self.has_fault = true;
    }
}

fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    text.strip_prefix(word).filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace)).map(str::trim)
}

/// `go1.21.0`, `go121`, `go.21`, `go21` and `g1.21` are never set.
fn is_misspelled_version(tag: &str) -> bool {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    match tag.strip_prefix("go1") {
        Some(rest) => !rest.is_empty() && !rest.strip_prefix('.').is_some_and(is_number),
        None => ["go.", "g1.", "go"].iter().any(|prefix| tag.strip_prefix(prefix).is_some_and(is_number)),
    }
}
