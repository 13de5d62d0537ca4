//! From the tree to tokens and white space.
//!
//! Some decisions depend on how wide a node would be on one line. The printer then prints it on *trial*, which stops
//! at the first line break, and takes the text back.

mod decl;
mod expr;
mod fields;
mod list;
mod literal;
mod logarithm;
mod operators;
mod sizes;
mod stmt;

use gander_syntax::ast::{CaseClause, ExprId, Ident, StmtId};
use gander_syntax::{Delimiter, Span, Tree};
use rustc_hash::FxHashMap;

pub(crate) use self::fields::span_of;
pub(crate) use self::stmt::has_bare_literal;
use crate::document::Document;
use crate::lines::Lines;
use crate::output::{Output, Role};

pub(crate) fn file(mut document: Document) -> String {
    document.lines.number();
    let mut printer = Printer::new(&document, Output::for_file(&document));
    printer.file();
    printer.out.finish()
}

/// A clause up to its colon, without comments.
pub(crate) fn case_head(document: &Document, clause: &CaseClause) -> String {
    let mut printer = Printer::new(document, Output::without_comments(document, 0));
    printer.case_head(clause);
    printer.out.finish().trim_end().into()
}

struct Printer<'a> {
    document: &'a Document<'a>,
    tree: &'a Tree,
    lines: &'a Lines,
    out: Output<'a>,
    /// The results of trials that may be asked for again by a trial around them.
    stmt_widths: FxHashMap<StmtId, Option<u32>>,
    type_widths: FxHashMap<ExprId, Option<u32>>,
    /// A stack of the chains of binary expressions that are being printed.
    chains: Vec<ExprId>,
    nesting: u32,
}

impl<'a> Printer<'a> {
    fn new(document: &'a Document<'a>, out: Output<'a>) -> Printer<'a> {
        Printer {
            document,
            tree: &document.tree,
            lines: &document.lines,
            out,
            stmt_widths: FxHashMap::default(),
            type_widths: FxHashMap::default(),
            chains: Vec::new(),
            nesting: 0,
        }
    }

    /// The width of what `print` writes, if that is one line.
    fn width_of(&mut self, print: impl FnOnce(&mut Self)) -> Option<u32> {
        let trial = self.out.begin_trial();
        print(self);
        self.out.end_trial(trial)
    }

    /// Prints a node that has others inside it. Every cycle of calls passes through here, for its stack.
    #[inline(always)]
    fn nested(&mut self, print: impl FnOnce(&mut Self)) {
        const STACK_CHECK_INTERVAL: u32 = 16;
        if self.out.has_failed() {
            return;
        }
        self.nesting += 1;
        if self.nesting.is_multiple_of(STACK_CHECK_INTERVAL) {
            with_stack(self, print)
        } else {
            print(self)
        }
        self.nesting -= 1;
    }

    /// A delimiter that the node cannot be without.
    fn delimiter(&self, delimiter: Delimiter) -> Span {
        self.tree.delimiter(delimiter).expect("the parser notes every delimiter")
    }

    #[inline(always)]
    fn start(&self, expr: ExprId) -> u32 {
        self.tree[expr].span.start
    }

    #[inline(always)]
    fn end(&self, expr: ExprId) -> u32 {
        self.tree[expr].span.end
    }

    #[inline]
    fn name(&mut self, name: Ident) {
        self.out.at(name.start);
        self.out.copy(name.span(), Role::Name);
    }

    /// A token without a role, and a blank after it.
    #[inline(always)]
    fn word(&mut self, text: &str) {
        self.out.token(text, Role::Other);
        self.out.blank();
    }

    /// Starts a new line for what is at `offset`, after an empty one if the source has any.
    #[inline]
    fn new_line(&mut self, offset: u32, ends_section: bool) {
        self.out.line_breaks(self.out.lines_to(offset).max(1), ends_section);
    }

    /// Prints each item on a line of its own. One that takes several lines ends the columns.
    fn each_on_its_line<T>(&mut self, items: impl Iterator<Item = (u32, T)>, mut print: impl FnMut(&mut Self, T)) {
        let mut previous_breaks = None;
        for (start, item) in items {
            if self.out.has_failed() {
                return;
            }
            if let Some(breaks) = previous_breaks {
                self.new_line(start, breaks > 0);
            }
            self.out.begin_item();
            print(self, item);
            previous_breaks = Some(self.out.end_item());
        }
    }
}

/// Prints with enough stack for some levels of nesting, even in an unoptimized build.
#[cold]
#[inline(never)]
fn with_stack<'a>(printer: &mut Printer<'a>, print: impl FnOnce(&mut Printer<'a>)) {
    stacker::maybe_grow(512 << 10, 4 << 20, || print(printer));
}
