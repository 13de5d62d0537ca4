//! Formatting and organizing imports, under the project's configuration.

use std::path::Path;

use gander::format::{Formatter, Style, organize_imports};
use gander::imports::Chooser;
use gander::{Edit, File, Kind};
use gander_lint::golangci::Formatting;
use lsp_types::TextEdit;

use crate::protocol::{Failure, Result};
use crate::text::edits_between;
use crate::workspace::{Workspace, dir_of, is_go};

/// A file that does not parse is left alone. Its diagnostics say why.
pub fn format(path: &Path, workspace: &Workspace) -> Result<Option<Vec<TextEdit>>> {
    if !is_go(path) {
        return Ok(None);
    }
    let lines = workspace.lines(path)?;
    let Some(style) = style(path, &lines.text)? else { return Ok(None) };
    let formatted = Formatter::new(&workspace.config_with_buffers(dir_of(path))).format(path, &lines.text, &style);
    let edits = formatted.ok().map(|formatted| edits_between(&lines.text, formatted.as_bytes()));
    Ok(edits.map(|edits| edits.iter().map(|edit| lines.text_edit(edit)).collect()))
}

/// Adds, removes and groups imports as goimports does, and leaves the rest of the file alone.
pub fn import_edits(file: File<'_>, workspace: &Workspace) -> Option<Vec<Edit>> {
    // After a syntax error, an import may only seem to be unused.
    if file.syntax_errors().next().is_some() {
        return None;
    }
    let (path, text) = (file.path(), file.text());
    let imports = file.declarations().take_while(|declaration| declaration.tag() == Kind::ImportDecl);
    let end = imports.last().or(file.package_name())?.span().end as usize;
    let header = &text[..memchr::memchr(b'\n', &text[end..]).map_or(text.len(), |at| end + at + 1)];

    let changes = Chooser::new(&workspace.config_with_buffers(dir_of(path)), dir_of(path)).ok()?.changes(path, text);
    let local_prefixes = style(path, text).ok().flatten().unwrap_or_default().local_prefixes;
    let release = file.package().program().toolchain().version().minor();
    let organized = organize_imports(header, &changes, &local_prefixes, release).ok()?;
    Some(edits_between(header, organized.as_bytes())).filter(|edits| !edits.is_empty())
}

/// Absent for a file that the configuration excludes.
fn style(path: &Path, text: &[u8]) -> Result<Option<Style>> {
    let formatting = Formatting::find(dir_of(path)).map_err(|error| Failure::new(error.to_string()))?;
    Ok(formatting.map_or(Some(Style::default()), |it| (!it.excludes(path, text)).then_some(it.style)))
}
