//! Fixes for the compile errors that have one plain remedy.

use gander_types::ParsedFile;
use rustc_hash::FxHashSet;

use super::imports::{add_import_to, remove_import_from};
use super::{Edit, Fix, Safety};
use crate::{Code, Diagnostic, Help, Span};

/// Gives fixes to errors that are all in `file`.
pub(crate) fn add_remedies(file: &ParsedFile, errors: &mut [&mut Diagnostic]) {
    let start = |error: &&mut Diagnostic| Some(error.location.as_ref()?.span.start);
    let unused_imports: FxHashSet<_> =
        errors.iter().filter(|it| it.code == Code::UnusedImport).filter_map(start).collect();
    for error in errors {
        let span = error.location.as_ref().map(|location| location.span).unwrap_or_default();
        error.fixes = Vec::from_iter(remedy(error, span, file, &unused_imports));
    }
}

fn remedy(error: &Diagnostic, span: Span, file: &ParsedFile, unused_imports: &FxHashSet<u32>) -> Option<Fix> {
    let text = &file.text;
    let (title, safety, edit) = match (error.code, &error.help) {
        (Code::UnusedImport, _) => {
            let edit = remove_import_from(&file.syntax, text, span.start, |start| unused_imports.contains(&start))?;
            ("Remove the import".into(), Safety::Safe, edit)
        }
        (_, Some(Help::MissingImport(path))) => {
            (format!("Import {path:?}"), Safety::Safe, add_import_to(&file.syntax, text, path))
        }
        // Perhaps a new variable was meant, and its name is the slip.
        (Code::NoNewVar, _) if &text[span.range()] == b":=" => {
            ("Assign with =".into(), Safety::Unsafe, Edit::replace(span, "="))
        }
        (Code::UnusedLabel, _) if text.get(span.end as usize) == Some(&b':') => {
            ("Remove the label".into(), Safety::Safe, Edit::remove_line(Span::new(span.start, span.end + 1), text))
        }
        (_, Some(Help::NearName(name))) if str::from_utf8(&text[span.range()]).is_ok_and(is_name) => {
            (format!("Change to {name}"), Safety::Unsafe, Edit::replace(span, name))
        }
        _ => return None,
    };
    Some(Fix { title, safety, edits: vec![edit] })
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter == '_' || letter.is_alphanumeric())
}
