//! Build constraints go to the top of the file, where they take effect, and their two syntaxes are kept in step.
//!
//! gofmt also moves a comment of this form from the end of a line of code, and takes the line break with it. Here such
//! a comment stays where it is.

use gander_syntax::Constraint;

/// The go command refuses a `// +build` line with more operators.
const MAX_LEGACY_OPERATORS: usize = 100;

pub(super) fn is_build_line(comment: &str) -> bool {
    modern(comment).is_some() || legacy(comment).is_some()
}

/// What follows `//go:build`.
fn modern(comment: &str) -> Option<&str> {
    argument(comment.strip_prefix("//go:build")?)
}

/// What follows `// +build`.
fn legacy(comment: &str) -> Option<&str> {
    argument(comment.strip_prefix("//")?.trim_start().strip_prefix("+build")?)
}

fn argument(rest: &str) -> Option<&str> {
    rest.chars().next().is_none_or(char::is_whitespace).then(|| rest.trim())
}

pub(super) struct BuildLine {
    /// With its indentation and its line feed.
    pub text: String,
    /// Its offset in the formatted text. One that follows another comment on its line has been left out of that.
    pub start: Option<usize>,
}

pub(super) fn gather(text: String, lines: &[BuildLine]) -> String {
    if lines.is_empty() {
        return text;
    }
    let (modern_lines, legacy_lines): (Vec<_>, Vec<_>) =
        lines.iter().partition(|line| modern(line.text.trim_start()).is_some());
    let header_end = end_of_header(&text);
    let start_in_header = |lines: &[&BuildLine]| lines.first()?.start.filter(|&start| start < header_end);
    let place = start_in_header(&modern_lines).or_else(|| start_in_header(&legacy_lines)).unwrap_or(header_end);

    let mut result = String::with_capacity(text.len() + 100);
    result.push_str(&text[..place]);
    write_constraints(&modern_lines, &legacy_lines, &mut result);
    result.push('\n');
    let mut from = place;
    for start in lines.iter().filter_map(|line| line.start).filter(|&start| start >= place).chain([text.len()]) {
        let piece = &text[from..start];
        result.push_str(piece.strip_prefix('\n').filter(|_| result.ends_with("\n\n")).unwrap_or(piece));
        from = start + text[start..].find('\n').map_or(0, |end| end + 1);
    }
    result.truncate(result.len() - usize::from(result.ends_with("\n\n")));
    result
}

/// The offset after the last empty line among the line comments at the top.
fn end_of_header(text: &str) -> usize {
    let (mut offset, mut end) = (0, 0);
    for line in text.split_inclusive('\n').take_while(|line| *line == "\n" || line.starts_with("//")) {
        offset += line.len();
        if line == "\n" {
            end = offset;
        }
    }
    end
}

fn write_constraints(modern_lines: &[&BuildLine], legacy_lines: &[&BuildLine], text: &mut String) {
    let parse_legacy = |line: &&BuildLine| {
        let argument = legacy(&line.text)?;
        let terms = argument.split_whitespace().flat_map(|option| option.split(',')).count();
        (terms <= MAX_LEGACY_OPERATORS + 1).then(|| Constraint::parse_legacy(argument))
    };
    let constraint = match modern_lines {
        [] => legacy_lines.iter().map(parse_legacy).collect::<Option<_>>().map(Constraint::All),
        [only] => modern(&only.text).and_then(|argument| Constraint::parse(argument).ok()),
        _ => None,
    };
    let Some(constraint) = constraint else {
        return text.extend(modern_lines.iter().chain(legacy_lines).map(|line| &*line.text));
    };
    text.extend(["//go:build ", &modern_text(&constraint), "\n"]);
    if !legacy_lines.is_empty() {
        let too_complex = || vec!["error: expression too complex for // +build lines".into()];
        for line in legacy_text(&constraint).unwrap_or_else(too_complex) {
            text.extend(["// +build ", &line, "\n"]);
        }
    }
}

/// Has parentheses wherever the operator changes.
fn modern_text(constraint: &Constraint) -> String {
    let constraint = unwrapped(constraint);
    let operand = |part: &Constraint| match (constraint, unwrapped(part)) {
        (Constraint::All(_), Constraint::All(_))
        | (Constraint::Any(_), Constraint::Any(_))
        | (_, Constraint::Tag(_) | Constraint::Not(_)) => modern_text(part),
        _ => format!("({})", modern_text(part)),
    };
    match constraint {
        Constraint::Tag(tag) => tag.to_string(),
        Constraint::Not(inner) => format!("!{}", operand(inner)),
        Constraint::All(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" && "),
        Constraint::Any(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" || "),
    }
}

fn unwrapped(constraint: &Constraint) -> &Constraint {
    match constraint {
        Constraint::All(parts) | Constraint::Any(parts) if parts.len() == 1 => unwrapped(&parts[0]),
        _ => constraint,
    }
}

/// The old syntax has three levels: all lines, any word of a line, and all terms of a word.
fn legacy_text(constraint: &Constraint) -> Option<Vec<String>> {
    let term = |(term, is_negated): Signed| match term {
        Constraint::Tag(tag) => Some(format!("{}{tag}", if is_negated { "!" } else { "" })),
        _ => None,
    };
    let word = |word| Some(operands(word, true).into_iter().map(term).collect::<Option<Vec<_>>>()?.join(","));
    let line = |line| Some(operands(line, false).into_iter().map(word).collect::<Option<Vec<_>>>()?.join(" "));
    let lines = operands((constraint, false), true).into_iter().map(line).collect::<Option<Vec<_>>>()?;
    Some(if lines.iter().any(|line| line.contains(' ')) { lines } else { vec![lines.join(",")] })
}

/// A constraint, and whether it is negated.
type Signed<'a> = (&'a Constraint, bool);

/// Takes a constraint apart as a conjunction, or else as a disjunction, with negations moved inwards.
fn operands((constraint, is_negated): Signed, of_all: bool) -> Vec<Signed> {
    match unwrapped(constraint) {
        Constraint::Not(inner) => operands((inner, !is_negated), of_all),
        whole @ (Constraint::All(parts) | Constraint::Any(parts))
            if (matches!(whole, Constraint::All(_)) != is_negated) == of_all =>
        {
            parts.iter().flat_map(|part| operands((part, is_negated), of_all)).collect()
        }
        other => vec![(other, is_negated)],
    }
}
