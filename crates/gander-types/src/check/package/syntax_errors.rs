//! The parser's errors, as diagnostics.

use gander_syntax::{File, Options, SyntaxError, SyntaxErrorKind, parse_file};

use super::outline::{FileOutline, Outline};
use crate::model::{FileId, Place};
use crate::{Code, Diagnostic, Text};

/// The errors of the parser, and whether they keep the compiler from checking types.
pub fn syntax_errors(outline: &Outline, malformed: &[u32]) -> (Vec<Diagnostic>, bool) {
    let (mut errors, mut stopped) = (Vec::new(), false);
    for FileOutline { id, index, parsed, .. } in &outline.files {
        // Recovery can run past the end of a body, so a file with a malformed one is parsed again in one piece.
        let whole = malformed
            .contains(index)
            .then(|| parse_file(&parsed.text, &Options { skip_bodies: false, ..parsed.options }));
        let syntax = whole.as_ref().unwrap_or(&parsed.syntax);
        errors.extend(syntax.errors.iter().map(|error| syntax_error(*id, error, code_of(error.kind))));
        stopped |= stops_the_compiler(syntax);
        if syntax.broken_package_clause {
            break;
        }
    }
    (errors, stopped)
}

pub(super) fn code_of(kind: SyntaxErrorKind) -> Code {
    match kind {
        SyntaxErrorKind::Grammar | SyntaxErrorKind::Malformed => Code::Syntax,
        SyntaxErrorKind::Limit => Code::LimitExceeded,
        SyntaxErrorKind::DuplicateLabel => Code::DuplicateLabel,
        SyntaxErrorKind::UndeclaredLabel => Code::UndeclaredLabel,
        SyntaxErrorKind::UnusedLabel => Code::UnusedLabel,
        SyntaxErrorKind::MisplacedLabel => Code::MisplacedLabel,
        SyntaxErrorKind::MisplacedBreak => Code::MisplacedBreak,
        SyntaxErrorKind::MisplacedContinue => Code::MisplacedContinue,
        SyntaxErrorKind::MisplacedFallthrough => Code::MisplacedFallthrough,
        SyntaxErrorKind::JumpIntoBlock => Code::JumpIntoBlock,
        SyntaxErrorKind::JumpOverDecl => Code::JumpOverDecl,
    }
}

pub fn syntax_error(file: FileId, error: &SyntaxError, code: Code) -> Diagnostic {
    let mut message = Text::from(error.message.clone());
    if let Some(offset) = error.related {
        message.words += " at ";
        message.places.push((message.words.len(), Place { file, offset }));
    }
    Diagnostic {
        code,
        file,
        span: error.span,
        message,
        notes: Vec::new(),
        help: None,
        declaration: None,
        is_grammatical: error.is_grammatical(),
    }
}

/// The compiler goes on to check types after a bad literal or label, but not after an error of grammar.
pub fn stops_the_compiler(file: &File) -> bool {
    file.broken_package_clause
        || file.package.is_none()
        || file.errors.iter().any(|error| error.is_grammatical() || error.kind == SyntaxErrorKind::Limit)
}
