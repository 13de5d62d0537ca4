//! Errors found before type checking.

use crate::{LineMap, Span};

/// An error in the compiler's words. The compiler's position is `span.start`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Span,
    pub message: String,
    /// The offset of another place, which the compiler names after the message. See [`SyntaxError::full_message`].
    pub related: Option<u32>,
}

/// Sets apart the errors that are not about how the text is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    Malformed,
    /// The file is too large, or nested too deeply.
    Limit,
    DuplicateLabel,
    UndeclaredLabel,
    UnusedLabel,
    /// The label of a `break` or `continue` is not that of a fitting statement around it.
    MisplacedLabel,
    MisplacedBreak,
    MisplacedContinue,
    MisplacedFallthrough,
    JumpIntoBlock,
    JumpOverDecl,
}

impl SyntaxError {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> SyntaxError {
        SyntaxError { kind: SyntaxErrorKind::Malformed, span, message: message.into(), related: None }
    }

    pub(crate) fn limit(span: Span, message: String) -> SyntaxError {
        SyntaxError { kind: SyntaxErrorKind::Limit, ..SyntaxError::new(span, message) }
    }

    /// Whether it is an error of grammar. After any other, the compiler still checks types.
    pub fn is_grammatical(&self) -> bool {
        self.message.starts_with("syntax error")
    }

    /// The message with its related place: `label L already defined at a.go:3:1`.
    pub fn full_message(&self, path: &str, lines: &LineMap) -> String {
        match self.related {
            Some(offset) => format!("{} at {}", self.message, lines.cite(path, offset)),
            None => self.message.clone(),
        }
    }
}

/// The errors of one parse, in the order found.
#[derive(Default)]
pub(crate) struct Errors {
    pub list: Vec<SyntaxError>,
    /// How many are about the text itself. Those silence some follow-up errors; errors about branches and
    /// `//go:` directives do not.
    pub in_text: u32,
    /// The compiler has given up on the file, and reports nothing more.
    pub closed: bool,
}

impl Errors {
    #[cold]
    pub fn malformed(&mut self, span: Span, message: impl Into<String>) {
        self.in_text += 1;
        self.push(SyntaxError::new(span, message));
    }

    #[cold]
    pub fn push(&mut self, error: SyntaxError) {
        if !self.closed {
            self.list.push(error);
        }
    }
}
