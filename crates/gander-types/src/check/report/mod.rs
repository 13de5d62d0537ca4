//! Reporting errors.
//!
//! An error starts as a [`Draft`], which takes its notes and its help, and is then reported. Nothing outside this file
//! can make a [`Reported`], so a rule that fails has always left an error behind.

mod help;
mod position;
mod words;

use std::cell::RefCell;

use gander_syntax::ast::{ExprId, Ident};
use gander_syntax::{Symbol, Tree};

pub use self::help::{Wanted, only_near_name};
pub use self::position::At;
use self::words::Words;
use super::package::outline::FileOutline;
use super::{Checked, Checker, Findings};
use crate::message::{Arg, Message};
use crate::model::{Members, Model, Place, WorldPackageId};
use crate::operand::Operand;
use crate::{Code, Diagnostic, Help, Note, Text};

/// Finding help can be slow, so a job gives none once it has this many errors.
const MAX_HELPED: usize = 50;

/// Proof that an error has been reported.
#[derive(Clone, Copy, Debug)]
pub struct Reported(());

/// Reads one file, and reports errors in it.
pub struct Reporter<'a> {
    pub m: &'a Model<'a>,
    pub package: WorldPackageId,
    pub members: &'a Members,
    pub file: &'a FileOutline,
    /// The file's tree, or that of a body which was parsed by itself.
    pub tree: &'a Tree,
    /// Absent in a package that is only imported: its errors, if any, are reported when it is checked itself.
    pub findings: Option<&'a RefCell<Findings>>,
}

/// An error that can still be given notes and help.
#[must_use = "it is no error until it is reported"]
pub struct Draft<'a> {
    words: Words<'a>,
    /// Absent if nobody listens.
    error: Option<Box<Diagnostic>>,
}

impl<'a> Reporter<'a> {
    #[inline]
    pub fn new(
        m: &'a Model<'a>,
        package: WorldPackageId,
        file: &'a FileOutline,
        findings: Option<&'a RefCell<Findings>>,
    ) -> Self {
        Reporter { m, package, members: m.members(package), file, tree: &file.parsed.syntax.tree, findings }
    }

    pub fn place(&self, offset: u32) -> Place {
        Place { file: self.file.id, offset }
    }

    /// The minor number of the Go release whose rules hold for this file, where they differ.
    pub fn release(&self) -> u32 {
        self.file.parsed.options.release
    }

    /// The source of an expression.
    pub fn text(&self, expr: ExprId) -> &'a [u8] {
        &self.file.parsed.text[self.tree[expr].span.range()]
    }

    #[cold]
    pub fn error(&self, at: impl At, code: Code, message: Message) -> Draft<'_> {
        Draft::new(Words { cx: self, stored: &[] }, at, code, &message)
    }

    #[cold]
    pub fn report(&self, at: impl At, code: Code, message: Message) -> Reported {
        self.error(at, code, message).report()
    }

    /// Gives up on something that an earlier error has spoilt, such as `x + 1` after `x := undefined`.
    ///
    /// This too reports, but only for the case that the whole run finds no other error. So a mistaken call of it
    /// cannot turn invalid code into "no errors".
    #[cold]
    pub fn follow_on(&self, at: impl At) -> Reported {
        if let Some(findings) = self.findings.filter(|findings| findings.borrow().follow_on.is_none()) {
            let message = message!("cannot check this, because something that it depends on is in error");
            findings.borrow_mut().follow_on = self.error(at, Code::InvalidPackage, message).finish();
        }
        Reported(())
    }

    pub fn report_redeclared(&self, name: Ident, earlier: Place) {
        error!(self, name, DuplicateDecl, "{} redeclared in this block", name.name)
            .other_declaration(name.name, earlier)
            .report();
    }

    /// Checks that the file's language version is at least 1.`minor`.
    pub fn require(&self, minor: u32, at: impl At, feature: impl FnOnce() -> Message) -> Checked<()> {
        self.check_version(minor, feature).map_err(|message| self.report(at, Code::UnsupportedFeature, message))
    }

    #[inline]
    fn check_version(&self, minor: u32, feature: impl FnOnce() -> Message) -> Result<(), Message> {
        if self.file.version >= minor { Ok(()) } else { Err(message!("{} {}", feature(), Arg::Requires(minor))) }
    }
}

/// These do what the reporter's do, and also know about operands and repeated constant expressions.
impl Checker<'_> {
    #[cold]
    pub fn error(&self, at: impl At, code: Code, message: Message) -> Draft<'_> {
        self.blamed.borrow_mut().extend(at.operand());
        let at = self.context.repeating.map_or_else(|| at.locate(self), |name| name.locate(self));
        Draft::new(Words { cx: self, stored: &self.values }, at, code, &message)
    }

    #[cold]
    pub fn report(&self, at: impl At, code: Code, message: Message) -> Reported {
        self.error(at, code, message).report()
    }

    #[inline]
    pub fn require(&self, minor: u32, at: impl At, feature: impl FnOnce() -> Message) -> Checked<()> {
        self.check_version(minor, feature).map_err(|message| self.report(at, Code::UnsupportedFeature, message))
    }

    pub fn render(&self, message: &Message) -> Text {
        Words { cx: self, stored: &self.values }.render(message)
    }

    /// Notes that the expression in error was being built from `x`, as [`Self::types_had`] needs to know.
    #[cold]
    pub fn blame(&self, x: Operand, reported: Reported) -> Reported {
        self.blamed.borrow_mut().push(x);
        reported
    }
}

impl<'a> Draft<'a> {
    fn new(words: Words<'a>, at: impl At, code: Code, message: &Message) -> Self {
        let cx = words.cx;
        if cx.findings.is_none() {
            return Draft { words, error: None };
        }
        let (mut text, (file, span)) = (words.render(message), at.locate(cx));
        let required = message.final_requirement();
        if required.is_some() {
            text.words += &match cx.file.parsed.syntax.go_version == Some(cx.file.version) {
                true => format!(" (file declares //go:build go1.{})", cx.file.version),
                false => format!(" (-lang was set to go1.{}; check go.mod)", cx.file.parsed.language),
            };
        }
        let help = required.and_then(|minor| cx.help_with_version(minor));
        let error = Diagnostic {
            code,
            file,
            span,
            message: text,
            notes: Vec::new(),
            help,
            declaration: None,
            is_grammatical: false,
        };
        Draft { words, error: Some(Box::new(error)) }
    }

    /// Adds a line.
    pub fn note(mut self, message: Message) -> Self {
        if let Some(error) = &mut self.error {
            error.notes.push(Note { at: None, text: self.words.render(&message) });
        }
        self
    }

    /// Adds a related place.
    pub fn note_at(mut self, at: impl At, message: Message) -> Self {
        if let Some(error) = &mut self.error {
            error.notes.push(Note { at: Some(at.locate(self.words.cx)), text: self.words.render(&message) });
        }
        self
    }

    pub fn other_declaration(self, name: Symbol, place: Place) -> Self {
        match place.known() {
            Some(place) => self.note_at((place, name), message!("other declaration of {}", name)),
            None => self,
        }
    }

    /// Names the declaration that the code does not fit.
    pub fn against(mut self, declaration: Option<Place>) -> Self {
        if let Some(error) = &mut self.error {
            error.declaration = declaration.and_then(Place::known);
        }
        self
    }

    /// Adds what `find` gives, unless there is help already.
    pub fn help(mut self, find: impl FnOnce() -> Option<Help>) -> Self {
        let is_flood = self.words.cx.findings.is_some_and(|findings| findings.borrow().diagnostics.len() >= MAX_HELPED);
        if let Some(error) = self.error.as_mut().filter(|error| error.help.is_none() && !is_flood) {
            error.help = find();
        }
        self
    }

    pub fn report(self) -> Reported {
        if let (Some(findings), Some(error)) = (self.words.cx.findings, self.error) {
            findings.borrow_mut().diagnostics.push(*error);
        }
        Reported(())
    }

    /// The error, for a caller that decides later whether it counts.
    pub fn finish(self) -> Option<Diagnostic> {
        self.error.map(|error| *error)
    }
}
