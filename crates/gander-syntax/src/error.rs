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

/// What kind of mistake an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// The tokens do not fit the grammar, as in `f(1 2)`. The compiler then checks no types.
    Grammar,
    /// A bad token or directive, such as `0b2`, or a construct that the parser reads and then refuses.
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
        self.kind == SyntaxErrorKind::Grammar
    }

    /// The message with its related place: `label L already defined at a.go:3:1`.
    pub fn full_message(&self, path: &str, lines: &LineMap) -> String {
        match self.related {
            Some(offset) => format!("{} at {}", self.message, lines.cite(path, offset)),
            None => self.message.clone(),
        }
    }
}

/// A file with more errors than this is no Go at all, and each would take far more memory than its bytes do.
const MAX_ERRORS: usize = 200_000;

/// The errors of one parse, in the order found.
#[derive(Default)]
pub(crate) struct Errors {
    pub list: Vec<SyntaxError>,
    /// How many are about the text itself. Those silence some follow-up errors; errors about branches and
    /// `//go:` directives do not.
    pub in_text: u32,
    /// The compiler has given up on the file, and reports nothing more.
    pub closed: bool,
    /// Where the last malformed character is.
    last_character: usize,
}

impl Errors {
    #[cold]
    pub fn malformed(&mut self, span: Span, message: impl Into<String>) {
        self.in_text += 1;
        self.push(SyntaxError::new(span, message));
    }

    /// Reports a character that no source may have. The compiler shows the same words only once running on a line.
    #[cold]
    pub fn malformed_character(&mut self, source: &[u8], span: Span, message: &str) {
        let previous = std::mem::replace(&mut self.last_character, span.start as usize);
        let is_repeat = self.list.last().is_some_and(|last| last.message == message)
            && source.get(previous..span.start as usize).is_some_and(|between| !between.contains(&b'\n'));
        if is_repeat { self.in_text += 1 } else { self.malformed(span, message) }
    }

    #[cold]
    pub fn ungrammatical(&mut self, span: Span, message: &str) {
        self.in_text += 1;
        self.push(SyntaxError {
            kind: SyntaxErrorKind::Grammar,
            ..SyntaxError::new(span, format!("syntax error: {message}"))
        });
    }

    #[cold]
    pub fn push(&mut self, error: SyntaxError) {
        if self.closed {
            return;
        }
        self.closed = self.list.len() == MAX_ERRORS;
        self.list.push(if self.closed { SyntaxError::limit(error.span, "too many errors".into()) } else { error });
    }
}
