//! Whether `// +build` lines say what a `//go:build` line says, in the very way that gofmt would write them.

use gander::Constraint;

/// The two forms are compared as spelled, once all negations are on tags.
pub fn agree(modern: &Constraint, legacy: Vec<Constraint>) -> Result<bool, &'static str> {
    let modern = normalized(modern, false);
    // Lines are joined by "and", their words by "or", and the parts of a word by "and".
    if depth(&modern) > 3 - usize::from(matches!(modern, Constraint::Any(_))) {
        return Err("expression too complex for // +build lines");
    }
    Ok(modern.to_string() == normalized(&Constraint::All(legacy), false).to_string())
}

/// Moves negations inward, and merges `a && (b && c)` into one list.
fn normalized(constraint: &Constraint, is_negated: bool) -> Constraint {
    let (parts, is_all) = match constraint {
        Constraint::Tag(tag) if is_negated => return Constraint::Not(Box::new(Constraint::Tag(tag.clone()))),
        Constraint::Tag(tag) => return Constraint::Tag(tag.clone()),
        Constraint::Not(inner) => return normalized(inner, !is_negated),
        Constraint::All(parts) => (parts, !is_negated),
        Constraint::Any(parts) => (parts, is_negated),
    };
    if let [only] = &parts[..] {
        return normalized(only, is_negated);
    }
    let merged = parts.iter().flat_map(|part| match (normalized(part, is_negated), is_all) {
        (Constraint::All(inner), true) | (Constraint::Any(inner), false) => inner,
        (other, _) => vec![other],
    });
    if is_all { Constraint::All(merged.collect()) } else { Constraint::Any(merged.collect()) }
}

fn depth(constraint: &Constraint) -> usize {
    match constraint {
        Constraint::All(parts) | Constraint::Any(parts) => 1 + parts.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
