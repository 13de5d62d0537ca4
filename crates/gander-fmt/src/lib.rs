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
mod imports;
mod lines;
mod output;
mod print;
mod simplify;

use std::fmt;

use gander_syntax::SyntaxError;

use crate::document::Document;

/// Which formatter to imitate. The default is plain gofmt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The minor version of the Go release whose gofmt to imitate.
    pub release: u32,
    /// As `gofmt -s`.
    pub simplify: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { release: gander_syntax::Options::default().release, simplify: false }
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
    if options.simplify {
        simplify::simplify(&mut document);
    }
    document.lines.recount(u32::MAX);
    let formatted = print::file(&document);
    if formatted.as_bytes() != source && document::parse(formatted.as_bytes(), options.release).is_err() {
        return Err(Error::WouldBreak);
    }
    Ok(formatted)
}
