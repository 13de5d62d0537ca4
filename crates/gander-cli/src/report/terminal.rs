//! The format for people: each error over its source line, and a summary.

use std::collections::HashSet;
use std::io::{self, Write};

use annotate_snippets::renderer::DEFAULT_TERM_WIDTH;
use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use gander::{Diagnostic, Location, Severity, Verdict};

use super::fold::{self, Repeats};
use super::region::{self, REACH, Root, continues_char};
use super::{Report, count, escape, platform_note, related};

/// A report with fewer diagnostics than this needs no count by rule.
const LONG: usize = 5;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    // Making the stream also turns on control sequences in a Windows console.
    let in_colour = AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
    let width = terminal_size::terminal_size().map_or(DEFAULT_TERM_WIDTH, |(width, _)| width.0.into());
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() }.term_width(width);
    let root = Root::new(report.dir);
    let diagnostics = &report.verdict.diagnostics;
    // Each is pointed at only once.
    let mut declarations = HashSet::new();
    for Repeats { shown, folded } in fold::arrange(diagnostics, report.unfolded) {
        for error in shown {
            let declaration =
                error.declaration.as_ref().filter(|at| declarations.insert((&at.file.path, at.span.start)));
            let text = renderer.render(&groups(error, declaration, &root));
            let mut lines = text.lines().filter(|line| !is_gap(line)).chain([""]);
            lines.try_for_each(|line| writeln!(out, "{}", escape::commands(line)))?;
        }
        if !folded.is_empty() {
            writeln!(
                out,
                "... and {} more like this{}; --all shows them\n",
                folded.len(),
                in_files(folded.iter().copied())
            )?;
        }
    }
    if diagnostics.len() >= LONG {
        fold::counts(diagnostics).iter().try_for_each(|(name, count)| writeln!(out, "{count:>6}  {name}"))?;
        writeln!(out)?;
    }
    writeln!(out, "{}", summary(report))
}

/// The renderer puts this mark before a snippet whose place was named apart from it.
fn is_gap(line: &str) -> bool {
    anstream::adapter::strip_str(line).to_string().trim() == ":::"
}

fn groups(error: &Diagnostic, declaration: Option<&Location>, root: &Root) -> Vec<Group<'static>> {
    let (headline, rest) = error.message.split_once("\n\t").unwrap_or((&error.message, ""));
    let unplaced = error.notes.iter().filter(|note| note.location.is_none()).map(|note| note.message.as_str());
    let details = [rest].into_iter().filter(|rest| !rest.is_empty()).chain(unplaced).collect::<Vec<_>>().join("\n");
    let notes = [details].into_iter().filter(|details| !details.is_empty()).chain(platform_note(error));
    let level = if error.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    // Under `lint`, the message starts with the name of its rule.
    let headline = headline.strip_prefix(&format!("{}: ", error.name())).unwrap_or(headline);
    let main = Group::with_title(level.primary_title(lines(headline)).id(error.name()))
        .elements(error.location.iter().flat_map(|location| excerpt(location, AnnotationKind::Primary, root)))
        .elements(notes.map(|note| Level::NOTE.message(lines(&note))))
        .elements(error.help.iter().map(|help| Level::HELP.message(lines(&help.to_string()))));

    let related =
        related(error).chain(declaration.map(|at| (at, "declared here".into()))).map(|(location, message)| {
            Level::NOTE.secondary_title(lines(&message)).elements(excerpt(location, AnnotationKind::Context, root))
        });
    [main].into_iter().chain(related).collect()
}

/// Drops the tab that the compiler's format puts before further lines.
fn lines(text: &str) -> String {
    escape::plain(&text.replace("\n\t", "\n"))
}

/// The name of a place, and the first line of its span.
fn excerpt(location: &Location, kind: AnnotationKind, root: &Root) -> Vec<Element<'static>> {
    let origin = Origin::path(escape::controls(root.shorten(&location.file.path).as_os_str().as_encoded_bytes()));
    if region::is_whole_file(location) {
        return vec![origin.into()];
    }
    let [before, marked, after] = split_line(location);
    let annotation = kind.span(before.len()..before.len() + marked.len());
    let snippet = Snippet::source(before + &marked + &after).line_start(location.line as usize).annotation(annotation);
    // The column counts bytes, as the compiler's does, and not the characters of the excerpt.
    vec![origin.line(location.line as usize).char_column(location.column as usize).into(), snippet.into()]
}

/// The line before, within and after the span, without the parts that are far from its start.
fn split_line(location: &Location) -> [String; 3] {
    let (text, mut span) = (&location.file.text, location.marked().range());
    let line_start = span.start + 1 - location.column as usize;
    // A line break starts at its carriage return.
    if text[..span.start].ends_with(b"\r") && text[span.start..].starts_with(b"\n") {
        span.start -= 1;
    }
    let starts_char = |&at: &usize| text.get(at).is_none_or(|&byte| !continues_char(byte));
    let from = (line_start.max(span.start.saturating_sub(REACH))..span.start).find(starts_char).unwrap_or(span.start);
    let limit = text.len().min(span.start + REACH);
    let line_end = (span.start..limit).find(|&at| matches!(text[at..], [b'\n', ..] | [b'\r', b'\n', ..]));
    let to = line_end.or((span.start..=limit).rfind(starts_char)).unwrap_or(limit);

    let cut = |is_cut: bool| if is_cut { "..." } else { "" };
    let [before, marked, after] = [from..span.start, span.start..span.end.min(to), span.end.min(to)..to]
        .map(|part| escape::controls(&text[part]));
    let before = cut(from > line_start).to_owned() + before.trim_start_matches('\u{feff}');
    [before, marked, after + cut(line_end.is_none() && to < text.len())]
}

/// ` in 2 files`, or nothing if none is to blame.
fn in_files<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> String {
    let locations = diagnostics.filter_map(|error| error.location.as_ref());
    match locations.map(|location| &location.file.path).collect::<HashSet<_>>().len() {
        0 => String::new(),
        files => format!(" in {}", count(files, "file")),
    }
}

fn summary(report: &Report<'_>) -> String {
    let Verdict { diagnostics, faults, unchecked, packages, .. } = report.verdict;
    let errors = diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
    let found = match (errors, diagnostics.len() - errors) {
        (0, 0) => "no errors".into(),
        (errors, 0) => count(errors, "error"),
        (0, findings) => count(findings, "finding"),
        (errors, findings) => format!("{} and {}", count(errors, "error"), count(findings, "finding")),
    };
    let errors = found + &in_files(diagnostics.iter());
    let faults = faults.iter().filter(|fault| fault.rule.is_none()).count();
    let omitted = [(unchecked.len(), "module"), (faults, "package")].into_iter().filter(|&(number, _)| number > 0);
    let omitted: Vec<_> = omitted.map(|(number, noun)| count(number, noun)).collect();
    let unchecked =
        if omitted.is_empty() { String::new() } else { format!(", but {} left unchecked", omitted.join(" and ")) };
    format!("Checked {} in {} ms: {errors}{unchecked}.", count(*packages, "package"), report.elapsed.as_millis())
}
