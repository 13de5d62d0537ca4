//! Formats Go as gofmt does, byte for byte.
//!
//! ```
//! let formatted = gander_fmt::format(b"package p\nvar x=1+2*3 // seven", &gander_fmt::Options::default())?;
//! assert_eq!(formatted, "package p\n\nvar x = 1 + 2*3 // seven\n");
//! # Ok::<(), gander_fmt::Error>(())
//! ```
//!
//! gofmt does not fill lines to a width. It keeps the line breaks of the source where they are allowed, and puts each
//! comment before the first token that followed it. So a file goes through three steps:
//!
//! 1. It is parsed into a `Document`: its tree, its comments, and a table of where its lines start.
//! 2. Passes edit the document: they sort imports, simplify, and add or remove line breaks by changing the table.
//! 3. `print` turns the tree into tokens and white space, and `output` merges the comments in and aligns columns.

mod comments;
mod doc_comment;
mod document;
mod gofumpt;
mod imports;
mod lines;
mod output;
mod print;
mod simplify;

use std::fmt;

use gander_syntax::{LineMap, SyntaxError};

use crate::document::Document;
pub use crate::gofumpt::Gofumpt;
pub use crate::imports::{ImportChange, ImportSpec};

/// Which formatter to imitate. The default is plain gofmt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The minor version of the Go release whose gofmt to imitate.
    pub release: u32,
    /// As `gofmt -s`.
    pub simplify: bool,
    /// Also apply the rules of gofumpt, which include `-s`.
    pub gofumpt: Option<Gofumpt>,
}

impl Default for Options {
    fn default() -> Options {
        Options { release: gander_syntax::Options::default().release, simplify: false, gofumpt: None }
    }
}

/// Why a file cannot be formatted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The file does not parse. There is at least one error.
    Syntax(Vec<SyntaxError>),
    /// What gofmt makes of the file does not parse. It can move a comment to where its line break ends a statement.
    WouldBreak,
}

impl Error {
    /// The line, the column in bytes, and the message of each syntax error in `source`, in order. Both count from 1.
    pub fn located(&self, source: &[u8]) -> Vec<(u32, u32, &str)> {
        let Error::Syntax(errors) = self else { return Vec::new() };
        let lines = LineMap::new(source, &[]);
        let places = errors.iter().map(|error| (lines.physical(error.span.start), error.message.as_str()));
        let mut located: Vec<_> = places.map(|(place, message)| (place.line, place.column, message)).collect();
        located.sort_by_key(|&(line, column, _)| (line, column));
        located
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Error::Syntax(errors) => errors.first().map_or("syntax error", |error| &error.message),
            Error::WouldBreak => "cannot format: gofmt's layout of this file would not parse",
        })
    }
}

impl std::error::Error for Error {}

/// Formats a whole source file. The result always parses.
pub fn format(source: &[u8], options: &Options) -> Result<String, Error> {
    let mut document = Document::parse(source, options.release)?;
    imports::sort(&mut document);
    if options.simplify || options.gofumpt.is_some() {
        simplify::simplify(&mut document);
    }
    if let Some(gofumpt) = &options.gofumpt {
        gofumpt::apply(&mut document, gofumpt);
    }
    checked(print::file(document), source, options.release)
}

/// Makes `changes`, and formats the file as goimports does. Imports that start with one of `local_prefixes` go last.
pub fn organize_imports(
    source: &[u8],
    changes: &[ImportChange],
    local_prefixes: &[String],
    release: u32,
) -> Result<String, Error> {
    let mut document = Document::parse(source, release)?;
    let is_settled = document.are_imports_plainly_separated(local_prefixes);
    document.change_imports(changes);
    document.merge_import_decls();
    document.sort_imports_by_origin(local_prefixes);
    // goimports prints twice too, which shows where one pass of gofmt is not enough.
    let sorted = print::file(document);
    if is_settled && sorted.as_bytes() == source {
        return Ok(sorted);
    }
    let mut document = Document::parse(sorted.as_bytes(), release).map_err(|_| Error::WouldBreak)?;
    document.separate_imports_by_origin(local_prefixes);
    imports::sort(&mut document);
    checked(print::file(document), sorted.as_bytes(), release)
}

fn checked(formatted: String, source: &[u8], release: u32) -> Result<String, Error> {
    let parses = formatted.as_bytes() == source || document::parse(formatted.as_bytes(), release).is_ok();
    if parses { Ok(formatted) } else { Err(Error::WouldBreak) }
}
