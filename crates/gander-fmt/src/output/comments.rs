//! Writing the comments that come before a token, and what that does to the queue of white space.

use super::build_lines::BuildLine;
use super::{Output, Role, Space, block_comment, build_lines};
use crate::comments::{Comment, is_block};
use crate::doc_comment;

/// The first release that leaves a comment alone if it stands before a name.
const NO_DOCS_FOR_NAMES_RELEASE: u32 = 27;

/// The comments between two tokens, as far as they have been written.
struct Run {
    /// Of the token after them.
    role: Role,
    /// The source line of that token.
    token_line: u32,
    /// The source line on which the last comment or token ended.
    line: u32,
    last: Option<Written>,
}

#[derive(Clone, Copy)]
struct Written {
    is_block: bool,
    start_line: u32,
}

/// What became of the line breaks in the queue.
#[derive(Default)]
struct Breaks {
    wrote_one: bool,
    dropped_section: bool,
}

impl<'a> Output<'a> {
    pub(super) fn go_to_group(&mut self, index: usize) {
        let comments = &self.document.comments;
        self.state.group = index;
        self.state.group_start = comments.groups.get(index).map_or(u32::MAX, |group| comments.start(group));
    }

    /// The group with this index, if it would be written before a token at `offset`. A comment with a line break
    /// waits if that break would end a statement.
    fn group_before(&self, index: usize, offset: u32) -> Option<&'a [Comment<'a>]> {
        let document = self.document;
        let group = document.comments.of(document.comments.groups.get(index)?);
        let has_break = |comment: &Comment| {
            !comment.is_block()
                || comment.text.contains('\n')
                || document.lines.is_broken(group[0].start, comment.start)
        };
        (group[0].start < offset && !(self.state.ends_statement && group.iter().any(has_break))).then_some(group)
    }

    /// Whether a comment that starts before `offset` is still to be written.
    #[inline]
    pub fn has_comment_waiting(&self, offset: u32) -> bool {
        self.state.group_start < offset
    }

    /// Whether a comment would be written before a token at `offset`.
    #[inline]
    pub fn has_comment_before(&self, offset: u32) -> bool {
        self.has_comment_waiting(offset) && self.group_before(self.state.group, offset).is_some()
    }

    /// The length of the comments that would be written before a token at `offset`.
    pub fn width_of_comments_before(&self, offset: u32) -> usize {
        let groups = (self.state.group..).map_while(|index| self.group_before(index, offset));
        if self.state.in_trial { 0 } else { groups.flatten().map(|comment| comment.text.len()).sum() }
    }

    #[inline(never)]
    pub(super) fn before_token_with_comments(&mut self, role: Role) {
        let mut ends_statement = role.ends_statement();
        if self.has_comment_before(self.state.offset) {
            let (run, breaks) = self.write_comments(role);
            // The line breaks that the source has after the comments.
            let count = run.token_line.saturating_sub(run.line).min(if breaks.wrote_one { 1 } else { 2 });
            if count > 0 && !self.state.ends_statement {
                self.break_lines(count, breaks.dropped_section);
                ends_statement = false;
            }
        }
        self.before_token_with_queue();
        self.state.ends_statement = ends_statement;
    }

    pub(super) fn write_last_comments(&mut self) {
        if self.has_comment_before(u32::MAX) {
            self.write_comments(Role::EndOfFile);
        }
    }

    fn write_comments(&mut self, role: Role) -> (Run, Breaks) {
        let lines = &self.document.lines;
        let token_line = if role == Role::EndOfFile { u32::MAX } else { lines.line(self.state.anchor) };
        let mut run = Run { role, token_line, line: lines.line(self.state.last_anchor), last: None };
        let before = self.page.last_byte();
        while let Some(group) = self.group_before(self.state.group, self.state.offset) {
            self.go_to_group(self.state.group + 1);
            let (first, last) = (&group[0], &group[group.len() - 1]);
            if !self.is_doc(group, &run) {
                group.iter().for_each(|comment| self.write_comment(&comment.text, comment.start, &mut run));
                continue;
            }
            match doc_comment::reformat(group) {
                None => group.iter().for_each(|comment| self.write_comment(&comment.text, comment.start, &mut run)),
                Some(text) if text.is_empty() => {
                    self.separate(first.start, &mut run);
                    run.line = token_line;
                    let breaks = self.finish_run(false, &mut run);
                    return (run, breaks);
                }
                Some(text) if first.is_block() => self.write_comment(&text, first.start, &mut run),
                Some(text) => {
                    doc_comment::lines(&text).for_each(|line| self.write_comment(line, first.start, &mut run))
                }
            }
            run.line = lines.line(last.end());
            run.last = Some(Written { is_block: last.is_block(), start_line: lines.line(last.start) });
        }
        let needs_break = self.end_last_comment(before, &run);
        let breaks = self.finish_run(needs_break, &mut run);
        (run, breaks)
    }

    /// Whether a group is not indented, and is directly above a token that is not. That of `import "C"` is C code.
    fn is_doc(&self, group: &[Comment], run: &Run) -> bool {
        let lines = &self.document.lines;
        group[group.len() - 1].end() + 1 == self.state.offset
            && lines.is_line_start(group[0].start)
            && lines.line(self.state.offset) == run.token_line
            && run.role != Role::Import
            && (run.role != Role::Name || self.document.release < NO_DOCS_FOR_NAMES_RELEASE)
    }

    fn write_comment(&mut self, text: &str, start: u32, run: &mut Run) {
        let start_line = self.separate(start, run);
        let is_in_margin = self.document.lines.is_line_start(start);
        run.line = start_line;
        run.last = Some(Written { is_block: is_block(text), start_line });
        if !is_block(text) {
            if build_lines::is_build_line(text) {
                let start_of_line = self.page.is_fresh.then_some(self.page.len());
                if start_of_line.is_some() || start < self.document.start {
                    let text = format!("{}{}\n", "\t".repeat(self.state.indent as usize), text.trim_end());
                    self.build_lines.push(BuildLine { text, start: start_of_line });
                    if start_of_line.is_none() {
                        return self.page.skip_next_break();
                    }
                }
            }
            // A line directive only works in the margin.
            let indent = if is_in_margin && text.starts_with("//line ") { 0 } else { self.state.indent };
            return self.write_comment_line(text, indent, run);
        }
        for (index, line) in block_comment::lines(text, is_in_margin && self.state.indent > 0).iter().enumerate() {
            if index > 0 {
                self.break_lines(1, true);
                run.line += 1;
            }
            if !line.is_empty() {
                self.write_comment_line(line, self.state.indent, run);
            }
        }
    }

    fn write_comment_line(&mut self, text: &str, indent: u32, run: &mut Run) {
        let text = text.trim_end();
        self.page.begin_row(indent);
        self.page.push(text);
        self.page.keep_blanks();
        // gofmt counts a form feed as a line.
        if self.document.has_form_feeds
            && let Some((_, tail)) = text.rsplit_once('\x0c')
        {
            let count = text.matches('\x0c').count() as u32;
            self.page.note_line_breaks(count, tail.len());
            run.line += count;
        }
    }

    /// Writes the white space before the comment at `start`, and returns its source line.
    fn separate(&mut self, start: u32, run: &mut Run) -> u32 {
        let line = self.document.lines.line(start);
        let after_line_comment = run.last.is_some_and(|last| !last.is_block);
        if self.page.len() == 0 {
            return line;
        }
        if line == run.line && !after_line_comment {
            let has_tab = run.last.is_none() && self.write_queue_before_trailing_comment();
            if !has_tab {
                self.page.begin_row(self.state.indent);
                if line == run.token_line { self.page.push(" ") } else { self.page.stop(false) }
            }
        } else {
            let dropped_break = self.write_queue_before_own_line(start, run) && run.last.is_none();
            // Between declarations, the break that was queued stands for an empty line.
            let count = line.saturating_sub(run.line) + u32::from(dropped_break && self.state.indent == 0);
            self.break_lines(count.clamp(after_line_comment.into(), 2), true);
        }
        line
    }

    /// Writes the queue up to its first line break or unindent, if it has one, without blanks. Returns whether that
    /// part has a tab.
    fn write_queue_before_trailing_comment(&mut self) -> bool {
        let queue = &mut self.state.queue[..self.state.queued];
        let end = queue.iter().position(|space| !matches!(space, Space::Blank | Space::Tab | Space::Indent));
        let before = &mut queue[..end.unwrap_or(self.state.queued)];
        before.iter_mut().filter(|space| **space == Space::Blank).for_each(|space| *space = Space::Dropped);
        let has_tab = before.contains(&Space::Tab);
        self.write_queue(end.unwrap_or(0));
        has_tab
    }

    /// Applies the changes of indentation that hold for a comment on a line of its own, and drops the first line
    /// break. Returns whether there was one.
    fn write_queue_before_own_line(&mut self, start: u32, run: &Run) -> bool {
        for index in 0..self.state.queued {
            let next = self.state.queue[index + 1..self.state.queued].first();
            match self.state.queue[index] {
                Space::Blank | Space::Tab => self.state.queue[index] = Space::Dropped,
                Space::Indent => {}
                // Only the last unindent can close a block. A comment that lines up with `case` belongs to it.
                Space::Unindent if next == Some(&Space::Unindent) || self.lines_up_with_token(start, run) => {}
                space => {
                    let is_break = matches!(space, Space::Newline | Space::Section);
                    if is_break {
                        self.state.queue[index] = Space::Dropped;
                    }
                    self.write_queue(index);
                    return is_break;
                }
            }
        }
        false
    }

    fn lines_up_with_token(&self, start: u32, run: &Run) -> bool {
        let lines = &self.document.lines;
        !matches!(run.role, Role::RightBrace | Role::InlineBrace | Role::LiteralBrace | Role::EndOfFile)
            && start - lines.line_start(start) == self.state.offset.wrapping_sub(lines.line_start(self.state.anchor))
    }

    /// Writes a blank after the last comment if the token stays on its line. Returns whether a line break must follow
    /// instead. `before` is the last byte of the token before the comments.
    fn end_last_comment(&mut self, before: Option<u8>, run: &Run) -> bool {
        let Some(last) = run.last.filter(|last| last.is_block) else { return true };
        let wants_blank = match run.role {
            Role::Comma | Role::LiteralBrace => false,
            Role::RightParen => before == Some(b'('),
            Role::RightBracket => before == Some(b'['),
            _ => true,
        };
        if wants_blank && last.start_line == run.token_line {
            let queue = &self.state.queue[..self.state.queued];
            let has_break = queue.iter().any(|space| matches!(space, Space::Newline | Space::Section));
            if has_break && run.role != Role::InlineBrace && !self.state.in_literal {
                return true;
            }
            self.page.begin_row(self.state.indent);
            self.page.push(" ");
        }
        matches!(run.role, Role::RightBrace | Role::EndOfFile)
    }

    /// Empties the queue. Of its white space, only one line break is written, and only if that is needed.
    fn finish_run(&mut self, needs_break: bool, run: &mut Run) -> Breaks {
        let mut breaks = Breaks::default();
        for space in &mut self.state.queue[..self.state.queued] {
            match *space {
                Space::Indent | Space::Unindent => {}
                Space::Newline | Space::Section if needs_break && !breaks.wrote_one => breaks.wrote_one = true,
                dropped => {
                    breaks.dropped_section |= dropped == Space::Section;
                    *space = Space::Dropped;
                }
            }
        }
        self.write_queue(self.state.queued);
        if needs_break && !breaks.wrote_one {
            self.break_lines(1, false);
        }
        run.line += u32::from(needs_break);
        Breaks { wrote_one: needs_break, ..breaks }
    }

    /// Writes up to two line breaks at once. The empty line between them is not indented.
    fn break_lines(&mut self, count: u32, ends_section: bool) {
        if count > 0 {
            self.page.break_line(self.state.indent, ends_section);
        }
        if count > 1 {
            self.page.break_line(0, ends_section);
        }
    }
}
