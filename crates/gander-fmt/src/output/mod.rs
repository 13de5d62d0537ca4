//! Takes tokens and white space from the printer, and puts the file's comments between them.
//!
//! White space waits in a queue until the next token comes, because a comment before that token changes what becomes
//! of it. A comment comes before the first token that is further on in the source. The printer tells the offset of
//! most tokens; any other is taken to follow the one before it directly, as gofmt does.

mod block_comment;
mod build_lines;
mod comments;
mod page;

use gander_syntax::Span;

use self::build_lines::BuildLine;
use self::page::Page;
use crate::document::Document;

/// What waits to be written between two tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Space {
    Blank,
    /// Ends a cell of a column.
    Tab,
    /// A line break after which columns go on.
    Newline,
    /// A line break that ends all columns.
    Section,
    Indent,
    Unindent,
    /// Made way for a comment.
    #[default]
    Dropped,
}

/// What the rules for comments need to know of a token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Other,
    /// Any other token after which a line break ends the statement.
    Final,
    Name,
    Import,
    Comma,
    RightParen,
    RightBracket,
    RightBrace,
    /// The closing brace of a function body on one line, or of an empty composite literal.
    InlineBrace,
    /// The closing brace of a composite literal with elements.
    LiteralBrace,
    EndOfFile,
}

impl Role {
    const fn ends_statement(self) -> bool {
        !matches!(self, Role::Other | Role::Import | Role::Comma | Role::EndOfFile)
    }
}

pub(crate) struct Output<'a> {
    document: &'a Document<'a>,
    page: Page,
    state: State,
    /// For each open item of a list, the line of the page on which it starts.
    item_lines: Vec<u32>,
    build_lines: Vec<BuildLine>,
    /// Two tokens with a line break between them, which the last failed trial came across.
    known_break: Span,
}

/// All that a trial must put back.
#[derive(Clone, Copy, Default)]
struct State {
    /// The offset of the next token, known or guessed.
    offset: u32,
    /// An offset on the source line of the next token. A guess never moves on to another line.
    anchor: u32,
    /// An offset on the source line where the last token ended.
    last_anchor: u32,
    /// The next group of comments, and where it starts.
    group: usize,
    group_start: u32,
    queue: [Space; 16],
    queued: usize,
    indent: u32,
    /// A line break here would end a statement.
    ends_statement: bool,
    /// The next token starts an item.
    starts_item: bool,
    in_literal: bool,
    in_trial: bool,
    /// The trial has come to a line break.
    has_failed: bool,
}

/// Text that is written only to learn its width. It has no comments.
pub(crate) struct Trial {
    outer: State,
    start: usize,
}

impl<'a> Output<'a> {
    pub fn for_file(document: &'a Document<'a>) -> Output<'a> {
        let mut output = Output::without_comments(document, document.source.len() + document.source.len() / 8);
        output.go_to_group(0);
        output
    }

    pub fn without_comments(document: &'a Document<'a>, capacity: usize) -> Output<'a> {
        let mut output = Output {
            document,
            page: Page::with_capacity(capacity),
            state: State::default(),
            item_lines: Vec::new(),
            build_lines: Vec::new(),
            known_break: Span::at(0),
        };
        output.go_to_group(document.comments.groups.len());
        // Only a token that follows something in the queue can begin a row.
        output.space(Space::Dropped);
        output
    }

    pub fn finish(mut self) -> String {
        self.space(Space::Newline);
        self.at(u32::MAX);
        self.write_last_comments();
        self.write_queue(self.state.queued);
        build_lines::gather(self.page.finish(), &self.build_lines)
    }

    // Tokens.

    /// Says where in the source the next token is.
    #[inline(always)]
    pub fn at(&mut self, offset: u32) {
        (self.state.offset, self.state.anchor) = (offset, offset);
    }

    /// A token on one line.
    #[inline(always)]
    pub fn token(&mut self, text: &str, role: Role) {
        self.before_token(role);
        self.page.push(text);
        self.state.offset += text.len() as u32;
    }

    #[inline(always)]
    pub fn token_at(&mut self, offset: u32, text: &str, role: Role) {
        self.at(offset);
        self.token(text, role);
    }

    /// A token on one line, as it is in the source.
    #[inline(always)]
    pub fn copy(&mut self, span: Span, role: Role) {
        self.before_token(role);
        let len = span.end - span.start;
        self.page.push_prefix(&self.document.source.as_bytes()[span.start as usize..], len as usize);
        self.state.offset += len;
    }

    /// Any string or rune literal.
    pub fn string(&mut self, text: &str) {
        if text.starts_with('`') && text.contains('\r') {
            return self.string(&text.replace('\r', ""));
        }
        self.token(text, Role::Final);
        let Some(last) = memchr::memrchr2(b'\n', b'\x0c', text.as_bytes()) else { return };
        if self.state.in_trial {
            return self.fail_trial();
        }
        let count = memchr::memchr2_iter(b'\n', b'\x0c', text.as_bytes()).count() as u32;
        self.page.note_line_breaks(count, text.len() - last - 1);
        // gofmt counts a form feed as a line too.
        for _ in 0..count {
            let Some(next) = self.document.lines.next_line_start(self.state.anchor) else { break };
            self.state.anchor = next;
        }
        self.state.last_anchor = self.state.anchor;
    }

    #[inline(always)]
    fn before_token(&mut self, role: Role) {
        if self.state.group_start < self.state.offset {
            self.before_token_with_comments(role);
        } else {
            match self.state.queued {
                0 => {}
                1 if self.state.queue[0] == Space::Blank => {
                    self.page.push(" ");
                    self.state.queued = 0;
                }
                _ => self.before_token_with_queue(),
            }
            self.state.ends_statement = role.ends_statement();
        }
        self.state.last_anchor = self.state.anchor;
    }

    #[inline(never)]
    fn before_token_with_queue(&mut self) {
        self.write_queue(self.state.queued);
        self.page.begin_row(self.state.indent);
        if std::mem::take(&mut self.state.starts_item)
            && let Some(line) = self.item_lines.last_mut()
        {
            *line = self.page.line;
        }
    }

    // White space.

    #[inline(always)]
    pub fn space(&mut self, space: Space) {
        if self.state.queued >= self.state.queue.len() {
            self.write_queue(self.state.queued);
        }
        self.state.queue[self.state.queued % self.state.queue.len()] = space;
        self.state.queued += 1;
        if matches!(space, Space::Newline | Space::Section) {
            self.state.ends_statement = false;
        }
    }

    #[inline(always)]
    pub fn blank(&mut self) {
        self.space(Space::Blank);
    }

    /// How many lines `offset` is below the last token in the source. More than one empty line counts as one.
    #[inline]
    pub fn lines_to(&self, offset: u32) -> u32 {
        self.document.lines.distance(self.state.anchor, offset, 2)
    }

    /// Whether `offset` is on a later source line than the last token.
    #[inline]
    pub fn is_above(&self, offset: u32) -> bool {
        self.document.lines.is_broken(self.state.anchor, offset)
    }

    /// Whether the last token is on a later source line than `offset`.
    #[inline]
    pub fn is_below(&self, offset: u32) -> bool {
        self.document.lines.is_broken(offset, self.state.anchor)
    }

    /// Queues up to two line breaks.
    #[inline]
    pub fn line_breaks(&mut self, count: u32, ends_section: bool) {
        if count > 0 {
            self.space(if ends_section { Space::Section } else { Space::Newline });
        }
        if count > 1 {
            self.space(Space::Newline);
        }
    }

    /// Writes the first `count` spaces of the queue.
    fn write_queue(&mut self, count: usize) {
        for index in 0..count {
            let state = &mut self.state;
            match state.queue[index] {
                Space::Dropped => {}
                Space::Indent => state.indent += 1,
                Space::Unindent => state.indent = state.indent.saturating_sub(1),
                Space::Newline | Space::Section if state.in_trial => self.fail_trial(),
                // The two change places, so that a label's indentation does not join the columns above it.
                Space::Newline | Space::Section if state.queue[index + 1..count].first() == Some(&Space::Unindent) => {
                    state.indent = state.indent.saturating_sub(1);
                    state.queue[index + 1] = Space::Section;
                }
                space @ (Space::Newline | Space::Section) => {
                    self.page.break_line(state.indent, space == Space::Section);
                }
                space @ (Space::Blank | Space::Tab) => {
                    self.page.begin_row(state.indent);
                    if space == Space::Tab && !state.in_trial { self.page.stop(true) } else { self.page.push(" ") }
                }
            }
        }
        if count < self.state.queued {
            self.state.queue.copy_within(count.., 0);
        }
        self.state.queued -= count;
    }

    // What the printer asks about the text so far.

    /// In bytes, before alignment.
    pub fn column(&self) -> i64 {
        self.page.column() as i64
    }

    /// Starts an item of a list, after a line break has been queued.
    #[inline]
    pub fn begin_item(&mut self) {
        self.item_lines.push(self.page.line);
        self.state.starts_item = true;
    }

    /// Returns how many line breaks were written after the item's first token.
    #[inline]
    pub fn end_item(&mut self) -> u32 {
        self.item_lines.pop().map_or(0, |line| self.page.line - line)
    }

    /// Says whether the tokens are in a composite literal rather than directly in a function. Returns what was said last.
    pub fn set_in_literal(&mut self, in_literal: bool) -> bool {
        std::mem::replace(&mut self.state.in_literal, in_literal)
    }

    // Trials.

    pub fn begin_trial(&mut self) -> Trial {
        let trial = State { in_trial: true, group_start: u32::MAX, ..State::default() };
        Trial { outer: std::mem::replace(&mut self.state, trial), start: self.page.len() }
    }

    /// Takes the text back, and returns its width if it was one line.
    pub fn end_trial(&mut self, Trial { outer, start }: Trial) -> Option<u32> {
        let width = (self.page.len() - start) as u32;
        self.page.truncate(start);
        (!std::mem::replace(&mut self.state, outer).has_failed).then_some(width)
    }

    #[inline(always)]
    pub fn in_trial(&self) -> bool {
        self.state.in_trial
    }

    /// Whether there is no point in going on with the trial.
    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.state.has_failed
    }

    /// Whether a trial of the node at `span` is sure to fail. This keeps nested lists from being tried once per level.
    #[inline]
    pub fn would_fail(&self, span: Span) -> bool {
        span.start <= self.known_break.start && self.known_break.end < span.end
    }

    fn fail_trial(&mut self) {
        if !std::mem::replace(&mut self.state.has_failed, true) {
            self.known_break = Span::new(self.state.last_anchor, self.state.anchor);
        }
    }
}
