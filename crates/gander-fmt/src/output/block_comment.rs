//! The lines of a `/* */` comment. They lose the indentation that they share, and get that of the code instead.

use std::borrow::Cow;

/// `is_shifted` says that the comment was in the margin and will be indented. Its text then moves in past the `/* `.
pub(super) fn lines(text: &str, is_shifted: bool) -> Vec<Cow<'_, str>> {
    if is_shifted && text.contains('\n') {
        return lines(&text.replace('\n', "\n   "), false).into_iter().map(|line| line.into_owned().into()).collect();
    }
    let mut lines: Vec<&str> = text.split('\n').collect();
    if let [first, inner @ .., last] = &mut lines[..] {
        inner.iter_mut().filter(|line| is_blank(line)).for_each(|line| *line = "");
        let shared = inner.iter().copied().filter(|line| !line.is_empty()).reduce(shared_margin).unwrap_or(last);
        let shared = shared_margin(shared, shared);
        let (mut margin, closing) = match shared.split_once('*') {
            // A line of stars stays below the first star.
            Some((before, _)) => (before.strip_suffix(' ').unwrap_or(before), " */"),
            None => (without_text_indent(shared, &first[2..]), "*/"),
        };
        if is_blank(&last[..last.len() - 2]) {
            *last = closing;
        } else {
            margin = shared_margin(margin, last);
            *last = &last[margin.len()..];
        }
        inner.iter_mut().filter(|line| !line.is_empty()).for_each(|line| *line = &line[margin.len()..]);
    }
    lines.into_iter().map(Cow::Borrowed).collect()
}

/// Takes off the end of `margin` what sets the text in from the `/*`. `opening` is the rest of the first line.
fn without_text_indent<'a>(margin: &'a str, opening: &str) -> &'a str {
    if is_blank(opening) {
        return ["   ", "  ", " ", "\t"].iter().find_map(|indent| margin.strip_suffix(indent)).unwrap_or(margin);
    }
    let blanks = &opening[..opening.bytes().take_while(|&byte| byte <= b' ').count()];
    // Two blanks stand below the `/*`, unless a tab takes them in.
    let below_opening = if blanks.starts_with('\t') { "" } else { "  " };
    margin.strip_suffix(blanks).and_then(|rest| rest.strip_suffix(below_opening)).unwrap_or(margin)
}

/// The white space and stars with which both start.
fn shared_margin<'a>(a: &'a str, b: &'a str) -> &'a str {
    &a[..a.bytes().zip(b.bytes()).take_while(|&(a, b)| a == b && (a <= b' ' || a == b'*')).count()]
}

fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| byte <= b' ')
}
