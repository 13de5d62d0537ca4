//! JSON Lines, one object for each error.

use std::io::{self, Write};

use gander::{Edit, Fix, Help, Location, Safety};
use serde_json::{Value, json};

use super::region::{self, Points};
use super::{Report, escape, platform_names, severity};

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let points = &mut Points::default();
    for error in &report.verdict.diagnostics {
        let notes = error.notes.iter().map(|note| note_at(note.location.as_ref(), &note.message, points));
        let notes: Vec<_> = notes.collect();
        let object = json!({
            "code": error.name(),
        "severity": severity(error),
        "linter": error.linter,
            "message": error.message,
            "package": error.package.as_deref(),
            "location": error.location.as_ref().map(|at| location(at, points)),
            "notes": notes,
            "help": error.help.as_ref().map(|found| help(found, points)),
            "fixes": error.fixes.iter().map(fix).collect::<Value>(),
            "platforms": platform_names(error),
        });
        writeln!(out, "{}", escape::json(&object))?;
    }
    Ok(())
}

fn fix(fix: &Fix) -> Value {
    let edit = |edit: &Edit| json!({"start": edit.span.start, "end": edit.span.end, "text": edit.text});
    json!({"title": fix.title, "safe": fix.safety == Safety::Safe, "edits": fix.edits.iter().map(edit).collect::<Value>()})
}

fn note_at(at: Option<&Location>, message: &str, points: &mut Points) -> Value {
    json!({"message": message, "location": at.map(|at| location(at, points))})
}

fn help(help: &Help, points: &mut Points) -> Value {
    let notes: Vec<_> = help.places().map(|(at, message)| note_at(Some(at), &message, points)).collect();
    json!({"message": help.to_string(), "notes": notes})
}

fn location(at: &Location, points: &mut Points) -> Value {
    let (file, position) = (at.file.path.to_string_lossy(), at.position.to_string());
    if region::is_whole_file(at) {
        return json!({"file": file, "position": position});
    }
    let [_, end] = points.of(&at.file, at.span.range());
    json!({
        "file": file,
        "position": position,
        "start": at.span.start,
        "end": at.span.end,
        "line": at.line,
        "column": at.column,
        "end_line": end.line,
        "end_column": end.byte_column,
    })
}
