//! Lists with commas. They break where the source does, and are indented from their first break on.

use gander_syntax::ast::{Expr, ExprId, Ident};

use super::Printer;
use super::sizes::Sizes;
use crate::output::{Role, Space};

/// An element wider than this counts as having several lines.
const MAX_WIDTH: u32 = 1_000_000;

/// What is around a list of expressions.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The offset of the token before the list, if the list may start on a later line.
    pub open: Option<u32>,
    /// The offset of the token after the list, if its elements may be aligned.
    pub close: Option<u32>,
    /// The last element gets a comma if the closing token is on a later line.
    pub is_bracketed: bool,
    pub indent: Indent,
}

impl Frame {
    pub const NONE: Frame = Frame { open: None, close: None, is_bracketed: false, indent: Indent::AtFirstBreak };

    pub const fn after(open: u32) -> Frame {
        Frame { open: Some(open), ..Frame::NONE }
    }

    pub const fn between(open: u32, close: u32) -> Frame {
        Frame { close: Some(close), ..Frame::after(open) }
    }

    pub const fn brackets(open: u32, close: u32) -> Frame {
        Frame { is_bracketed: true, ..Frame::between(open, close) }
    }
}

/// Whether a list is indented.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Indent {
    Never,
    AtFirstBreak,
    Done,
}

impl Printer<'_> {
    /// `depth` is for the spacing of operators.
    #[inline]
    pub(super) fn exprs(&mut self, list: &[ExprId], depth: u32, frame: Frame) {
        let Some(&last) = list.last() else { return };
        if frame.open.map_or(list.len() > 1, |open| self.lines.is_broken(open, self.end(last))) {
            return self.exprs_on_lines(list, depth, frame);
        }
        self.expr_at_depth(list[0], depth);
        for &expr in &list[1..] {
            self.out.token_at(self.start(expr), ",", Role::Comma);
            self.out.blank();
            self.expr_at_depth(expr, depth);
        }
    }

    #[inline(never)]
    fn exprs_on_lines(&mut self, list: &[ExprId], depth: u32, frame: Frame) {
        let Frame { open, close, is_bracketed, mut indent } = frame;
        let is_measured = list.len() > 1 && open.is_some() && close.is_some() && !self.out.in_trial();
        let mut sizes = Sizes::new(self.document.release);
        let mut previous_start = open;
        // The index of the element that starts the current line.
        let mut first_on_line = None;
        for (index, &expr) in list.iter().enumerate() {
            if self.out.has_failed() {
                return;
            }
            let start = self.start(expr);
            let is_wrapped = previous_start.is_some_and(|previous| self.lines.is_broken(previous, start));
            // Sizes only decide about columns, which a line with a second element ends anyway.
            let size = if is_measured && is_wrapped { self.size_in_column(expr) } else { None };
            let follows_lone_element = first_on_line.is_some_and(|first| first + 1 == index);
            let ends_section = is_wrapped && !(follows_lone_element && sizes.is_in_proportion(size));
            let breaks = self.separator(index, start, is_wrapped, &mut indent, ends_section);
            if breaks > 0 {
                first_on_line = Some(index);
                if ends_section || breaks > 1 {
                    sizes.clear();
                }
            }
            match self.tree[expr].kind {
                Expr::KeyValue { key, value } if is_wrapped && size.is_some() => {
                    self.pair(key, self.tree[expr].anchor, Space::Tab, value);
                }
                _ => self.expr_at_depth(expr, depth),
            }
            sizes.push(size);
            previous_start = Some(start);
        }
        let closes_below = is_bracketed && close.is_some_and(|close| self.out.is_above(close));
        if closes_below {
            self.out.token(",", Role::Comma);
        }
        self.end_indent(indent);
        if closes_below {
            self.out.space(Space::Section);
        }
    }

    /// The width of an element, or of its key, if the element is one line.
    fn size_in_column(&mut self, expr: ExprId) -> Option<u32> {
        let Expr::KeyValue { key, value } = self.tree[expr].kind else {
            return self.expr_width(expr).filter(|&width| width <= MAX_WIDTH);
        };
        let (key, value) = (self.expr_width(key)?, self.expr_width(value)?);
        (key + ": ".len() as u32 + value <= MAX_WIDTH).then_some(key)
    }

    fn expr_width(&mut self, expr: ExprId) -> Option<u32> {
        let node = &self.tree[expr];
        match self.copied_as(node) {
            Some(_) => Some(node.span.end - node.span.start),
            None if self.out.would_fail(node.span) => None,
            None => self.width_of(|printer| printer.expr(expr)),
        }
    }

    /// The names of a field or a spec.
    #[inline]
    pub(super) fn names(&mut self, names: impl Iterator<Item = Ident>, mut indent: Indent) {
        let mut previous = None;
        for (index, name) in names.enumerate() {
            if let Some(previous) = previous.replace(name.start) {
                self.separator(index, name.start, self.lines.is_broken(previous, name.start), &mut indent, true);
            }
            self.name(name);
        }
        self.end_indent(indent);
    }

    /// Prints what comes before the element at `start`, and returns the number of line breaks in that.
    #[inline]
    pub(super) fn separator(
        &mut self,
        index: usize,
        start: u32,
        is_wrapped: bool,
        indent: &mut Indent,
        ends_section: bool,
    ) -> u32 {
        if index > 0 {
            // On one line, a comment before the next element goes before the comma.
            if !is_wrapped {
                self.out.at(start);
            }
            self.out.token(",", Role::Comma);
        }
        let breaks = if is_wrapped { self.out.lines_to(start) } else { 0 };
        if breaks > 0 && *indent == Indent::AtFirstBreak {
            self.out.space(Space::Indent);
            *indent = Indent::Done;
        }
        self.out.line_breaks(breaks, ends_section);
        if breaks == 0 && index > 0 {
            self.out.blank();
        }
        breaks
    }

    #[inline]
    pub(super) fn end_indent(&mut self, indent: Indent) {
        if indent == Indent::Done {
            self.out.space(Space::Unindent);
        }
    }
}
