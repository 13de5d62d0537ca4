//! Annotations for GitHub Actions.
//!
//! See <https://docs.github.com/actions/reference/workflows-and-actions/workflow-commands#setting-an-error-message>.

use std::io::{self, Write};
use std::path::MAIN_SEPARATOR;

use gander::Location;

use super::region::{self, Points, Root};
use super::{Report, escape, prose, severity};

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (root, mut points) = (Root::of_repository(), Points::default());
    for error in &report.verdict.diagnostics {
        let place = error.location.as_ref().map(|location| properties(location, &root, &mut points));
        // A job's log shows only the message, so that names the place once more.
        let position = error.location.as_ref().map(|location| format!("{}: ", location.position));
        let message = data(&(position.unwrap_or_default() + &prose(error)));
        writeln!(out, "::{} {}title={}::{message}", severity(error), place.unwrap_or_default(), error.name())?;
    }
    Ok(())
}

/// Each property is followed by a comma.
fn properties(location: &Location, root: &Root, points: &mut Points) -> String {
    let path = root.shorten(&location.file.path).to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let file = format!("file={},", data(&path).replace(':', "%3A").replace(',', "%2C"));
    if region::is_whole_file(location) {
        return file;
    }
    let [start, end] = points.of(&location.file, location.marked().range());
    let lines = format!("{file}line={},endLine={},", start.line, end.line);
    // GitHub takes columns only within one line.
    if start.line == end.line {
        format!("{lines}col={},endColumn={},", start.char_column, end.char_column)
    } else {
        lines
    }
}

fn data(text: &str) -> String {
    escape::plain(text).replace('%', "%25").replace('\n', "%0A")
}
