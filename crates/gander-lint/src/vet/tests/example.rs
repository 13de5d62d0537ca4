//! Examples: their signatures, their names, and their `Output:` comments.

use gander::analysis::Cx;
use gander::{Node, NodeKind, Object, Span};

use super::starts_in_lower_case;

pub fn check<'p>(cx: &Cx<'p>, function: Node<'p>) -> Option<()> {
    let NodeKind::FuncDecl { name, type_params, ty, .. } = function.kind() else { return None };
    let NodeKind::FuncType { params, results } = ty.kind() else { return None };
    let (heading, name) = (Span::new(function.span().start, name.span().end), name.name()?);
    let parts = [(params, "be niladic"), (results, "return nothing"), (type_params, "not have type params")];
    let faults = parts.into_iter().filter(|it| !it.0.is_empty()).map(|it| format!("should {}", it.1));
    for fault in faults.chain(name_faults(cx, &name["Example".len()..])) {
        cx.report(heading, format!("{name} {fault}"));
    }
    misplaced_outputs(cx, function);
    Some(())
}

/// The name goes on as `F`, `T` or `T_Method`, or not at all, and then maybe with a `_suffix` in lower case.
fn name_faults(cx: &Cx, name: &str) -> Vec<String> {
    let bad_suffix = |it: &str| (!starts_in_lower_case(it)).then(|| format!("has malformed example suffix: {it}"));
    let mut parts = name.splitn(3, '_');
    let subject = parts.next().unwrap_or_default();
    if subject.is_empty() {
        return Vec::from_iter(name.strip_prefix('_').and_then(bad_suffix));
    }
    // An external test names what it imports.
    let objects: Vec<_> = match cx.package().lookup(subject) {
        Some(object) => vec![object],
        None => cx.package().imports().filter_map(|package| package.lookup(subject)).collect(),
    };
    if objects.is_empty() {
        return vec![format!("refers to unknown identifier: {subject}")];
    }
    let has = |object: &Object, member| object.package().is_some_and(|home| object.ty().lookup(member, home).is_ok());
    let unknown = parts.next().filter(|it| !starts_in_lower_case(it) && !objects.iter().any(|object| has(object, it)));
    let unknown = unknown.map(|member| format!("refers to unknown field or method: {subject}.{member}"));
    unknown.into_iter().chain(parts.next().and_then(bad_suffix)).collect()
}

/// `go test` reads only the last comment, so with an output elsewhere the example is compiled but not run.
fn misplaced_outputs<'p>(cx: &Cx<'p>, function: Node<'p>) {
    let (file, span) = (function.file(), function.span());
    let comments = &file.comments()[file.comments().partition_point(|it| it.start < span.start)..];
    let groups = groups(file.text(), &comments[..comments.partition_point(|it| it.end <= span.end)]);
    let outputs: Vec<_> = groups.iter().filter(|group| is_output(file.text(), group)).collect();
    let message = match outputs.len() {
        1 => "output comment block must be the last comment block",
        _ => "there can only be one output comment block per example",
    };
    for output in outputs.into_iter().filter(|&output| Some(output) != groups.last()) {
        cx.report(output[0], message);
    }
}

/// Runs of comments without code or an empty line between. One that follows code ends with its line.
fn groups<'c>(text: &[u8], mut comments: &'c [Span]) -> Vec<&'c [Span]> {
    let mut groups = Vec::new();
    while let Some(first) = comments.first() {
        let mut line = text[..first.start as usize].iter().rev().take_while(|&&byte| byte != b'\n');
        let line_breaks = usize::from(line.all(u8::is_ascii_whitespace));
        let is_joined = |pair: &&[Span]| {
            let gap = &text[pair[0].end as usize..pair[1].start as usize];
            gap.trim_ascii().is_empty() && gap.iter().filter(|&&byte| byte == b'\n').count() <= line_breaks
        };
        let (group, rest) = comments.split_at(1 + comments.windows(2).take_while(is_joined).count());
        groups.push(group);
        comments = rest;
    }
    groups
}

fn is_output(text: &[u8], group: &[Span]) -> bool {
    let mut lines = group.iter().map(|comment| text[comment.range()][2..].trim_ascii());
    // `//output:5` has the form of a directive, which is no part of a comment's text.
    let starts_with =
        |line: &[u8], word: &str| line.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    lines
        .find(|line| !line.is_empty())
        .is_some_and(|it| starts_with(it, "output:") || starts_with(it, "unordered output:"))
}
