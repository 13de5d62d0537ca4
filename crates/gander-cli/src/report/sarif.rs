//! A log in the Static Analysis Results Interchange Format.
//!
//! See <https://docs.oasis-open.org/sarif/sarif/v2.1.0/sarif-v2.1.0.html>.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use gander::{Diagnostic, Location};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::region::{self, Points, Root};
use super::{Report, escape, omissions, prose, related, severity};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT_ID: &str = "SRCROOT";
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut places =
        Places { root: Root::of_repository(), points: Points::default(), project: project_file(report.dir) };
    let diagnostics = &report.verdict.diagnostics;
    let rules: BTreeMap<_, _> = diagnostics.iter().map(|error| (error.name(), error)).collect();
    let notices =
        Vec::from_iter(omissions(report.verdict).map(|text| json!({"level": "error", "message": message(&text)})));
    let driver = json!({
        "name": "gander",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.into_values().map(rule).collect::<Value>(),
    });
    let invocation = json!({
        "executionSuccessful": notices.is_empty(),
        "toolExecutionNotifications": notices,
    });
    let mut log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "invocations": [invocation],
            "originalUriBaseIds": {ROOT_ID: {"uri": uri(&places.root.0.join(""))}},
            "columnKind": "unicodeCodePoints",
        }],
    });
    // Moved in, since the macro would copy them.
    log["runs"][0]["results"] = diagnostics.iter().map(|error| result(error, &mut places)).collect();
    writeln!(out, "{}", escape::json(&log))
}

fn rule(example: &Diagnostic) -> Value {
    let explanation = example.explanation();
    json!({
        "id": example.name(),
        "shortDescription": {"text": explanation.summary},
        "fullDescription": {"text": explanation.text.split("\n\n").next()},
        "help": {"text": explanation.text, "markdown": explanation.text},
    })
}

fn result(error: &Diagnostic, places: &mut Places) -> Value {
    let related: Value = related(error)
        .enumerate()
        .map(|(id, (at, text))| json!({"id": id, "physicalLocation": places.physical(at), "message": message(&text)}))
        .collect();
    let place = match &error.location {
        Some(location) => places.physical(location),
        None => places.file(&places.project),
    };
    json!({
        "ruleId": error.name(),
        "level": severity(error),
        "message": message(&prose(error)),
        "locations": [{"physicalLocation": place}],
        "relatedLocations": related,
    })
}

/// In a message, `{0}` would be a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let could_link = text.contains("](");
    json!({"text": if could_link { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text }})
}

struct Places {
    root: Root,
    points: Points,
    /// Stands in where no file is to blame, because GitHub refuses a whole log in which one result has no location.
    project: PathBuf,
}

/// The nearest go.mod or go.work, or else the directory itself.
fn project_file(dir: &Path) -> PathBuf {
    let dir = Root::new(dir).0;
    let mut candidates = dir.ancestors().flat_map(|dir| ["go.mod", "go.work"].map(|name| dir.join(name)));
    candidates.find(|file| file.is_file()).unwrap_or_else(|| dir.clone())
}

impl Places {
    fn file(&self, path: &Path) -> Value {
        let path = Some(self.root.shorten(path)).filter(|path| !path.as_os_str().is_empty()).unwrap_or(".".into());
        let mut place = json!({"artifactLocation": {"uri": uri(&path)}});
        if path.is_relative() {
            place["artifactLocation"]["uriBaseId"] = ROOT_ID.into();
        }
        place
    }

    fn physical(&mut self, location: &Location) -> Value {
        let mut place = self.file(&location.file.path);
        if !region::is_whole_file(location) {
            let [start, end] = self.points.of(&location.file, location.marked().range());
            place["region"] = json!({
                "startLine": start.line,
                "startColumn": start.char_column,
                "endLine": end.line,
                "endColumn": end.char_column,
            });
        }
        place
    }
}

fn uri(path: &Path) -> String {
    let slashed = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(slashed.trim_start_matches('/'), ESCAPED_IN_URI);
    match path.is_absolute() {
        // A share's server is the authority.
        true if cfg!(windows) && slashed.starts_with("//") => format!("file://{encoded}"),
        true => format!("file:///{encoded}"),
        false => encoded.to_string(),
    }
}
