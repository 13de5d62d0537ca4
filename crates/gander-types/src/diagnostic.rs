//! What the checker reports.

use gander_syntax::{Span, Symbol};

use crate::{Code, FileId, Place};

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub file: FileId,
    /// Starts where the compiler reports the error.
    pub span: Span,
    pub message: Text,
    /// The message's continuation lines.
    pub notes: Vec<Note>,
    pub help: Option<Help>,
    /// The declaration that the code does not fit, such as that of the function which is called.
    pub declaration: Option<Place>,
    /// Whether it is an error of grammar, of which the compiler prints only one for each line.
    pub is_grammatical: bool,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub at: Option<(FileId, Span)>,
    pub text: Text,
}

/// Words with source positions between them, which only the caller can turn into paths and lines.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub words: String,
    /// Each place, with the index in `words` at which it belongs.
    pub places: Vec<(usize, Place)>,
    /// Whether the invalid type occurs in it, so that it only echoes an earlier error.
    pub(crate) echoes: bool,
}

impl Text {
    /// Joins the words and the places, which `position` spells.
    pub fn render(&self, mut position: impl FnMut(Place) -> String) -> String {
        let (mut out, mut done) = (String::new(), 0);
        for &(index, place) in &self.places {
            out += &self.words[done..index];
            out += &position(place);
            done = index;
        }
        out + &self.words[done..]
    }

    pub(crate) fn append(&mut self, separator: &str, other: Text) {
        self.words += separator;
        self.places.extend(other.places.iter().map(|&(index, place)| (self.words.len() + index, place)));
        self.words += &other.words;
        self.echoes |= other.echoes;
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Text { words, ..Text::default() }
    }
}

/// What the checker knows that could mend an error.
#[derive(Clone, Debug)]
pub enum Help {
    /// Exactly one visible name is a slip away from the one that was written.
    NearName(Symbol),
    /// `package.member` was written, and nothing is called `package`. A name may be `near` it.
    UnknownPackage { package: Symbol, member: Symbol, near: Option<Symbol> },
    /// The methods that a type still needs, each with its signature.
    MissingMethods(Vec<String>),
    /// Two arguments give a type parameter different types: for each, its span and the type that it gives.
    ConflictingArguments { param: Symbol, first: (Span, String), second: (Span, String) },
    /// The feature needs Go 1.`minor`. The file's own build constraint may be what rules it out.
    NeedsVersion { minor: u32, set_by_file: bool },
}
