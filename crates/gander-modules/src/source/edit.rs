//! What the go command makes of a text that is not on disk, for editors.

use std::io::Cursor;
use std::path::Path;

use gander_syntax::Constraint;

use super::header::{Header, HeaderError};
use super::test_functions::unusual_tests;

/// The build constraint of a Go file, from its `//go:build` line or else its `// +build` lines.
pub fn constraint(text: &[u8]) -> Option<Constraint> {
    header(text).constraint
}

/// Whether a load reads the same from two texts of the Go file at `path`, and at the same offsets.
pub(crate) fn load_alike(path: &Path, old: &[u8], new: &[u8]) -> bool {
    let (before, after) = (header(old), header(new));
    let tests = |text, header: &Header| {
        let functions = unusual_tests(text, header.has_standard_testing).into_iter();
        functions.map(|it| (it.name.text, it.name.offset, it.parameter, it.signature)).collect::<Vec<_>>()
    };
    let is_test = path.as_os_str().as_encoded_bytes().ends_with(b"_test.go");
    before.is_like(&after) && (!is_test || tests(old, &before) == tests(new, &after))
}

fn header(text: &[u8]) -> Header {
    Header::read(Cursor::new(text), true).expect("reading from memory cannot fail")
}

impl Header {
    fn is_like(&self, other: &Header) -> bool {
        let constraint = |header: &Header| header.constraint.as_ref().map(Constraint::to_string);
        let same_fault = match (&self.fault, &other.fault) {
            (None, None) => true,
            (Some(HeaderError::Syntax(ours)), Some(HeaderError::Syntax(theirs))) => ours == theirs,
            _ => false,
        };
        same_fault
            && constraint(self) == constraint(other)
            && self.package == other.package
            && self.imports == other.imports
            && self.embeds == other.embeds
            && self.debug_settings == other.debug_settings
            && (self.has_standard_testing, self.is_binary_only) == (other.has_standard_testing, other.is_binary_only)
    }
}
