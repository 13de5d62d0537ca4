use gander::analysis::Cx;
use gander::{File, Package, TokenKind};
use memchr::memmem;

use crate::support::quote;
use crate::vet::common::header::{Place, Source};

rule! {
    /// A `//go:debug` line is where it has no effect, or a directive has an unusual kind of space in it.
    ///
    /// `//go:debug` counts only before the package clause, in a main package or a test. Files that the current build
    /// leaves out are checked too.
    ///
    /// ```go,flagged
    /// package main
    ///
    /// //go:debug panicnil=1
    /// func main() {}
    /// ```
    /// ```go,mended
    /// //go:debug panicnil=1
    /// package main
    ///
    /// func main() {}
    /// ```
    directive, on files(file), on declarations(other_files)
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
    // Most files have no reason to be scanned.
    let is_suspect = |&start: &usize| {
        let after = source.text[start..].iter().find(|byte| !byte.is_ascii_graphic());
        source.text[start..].starts_with(b"//go:debug") || !matches!(after, None | Some(b' ' | b'\t' | b'\n'))
    };
    let Some(end) = memmem::find_iter(source.text, "//go:").filter(is_suspect).last() else { return };

    for comment in source.comments(end).iter().filter(|it| it.place != Place::Nested && it.text.starts_with("//go:")) {
        let (verb, rest) = comment.text.split_at(comment.text.find(char::is_whitespace).unwrap_or(comment.text.len()));
        if let Some(space) = rest.chars().next().filter(|&space| space != ' ' && space != '\t') {
            let space = quote(&space.to_string()).replace('"', "'");
            source.report(comment, format!("invalid space {space} in {verb} directive"));
        }
        let home = match verb {
            "//go:debug" if !source.is_go() => "in Go source files",
            "//go:debug" if !is_main_or_test(source) => "in package main or test",
            "//go:debug" if comment.place == Place::Body => "before package declaration",
            _ => continue,
        };
        source.report(comment, format!("//go:debug directive only valid {home}"));
    }
}

fn is_main_or_test(source: &Source) -> bool {
    let package_name = gander::tokens(source.text).filter(|token| token.kind != TokenKind::Comment).nth(1);
    package_name.is_some_and(|name| &source.text[name.span.range()] == b"main")
        || source.path.as_os_str().as_encoded_bytes().ends_with(b"_test.go")
}
