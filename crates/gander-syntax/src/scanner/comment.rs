//! Comments, and which of them are directives. Spec: <https://go.dev/ref/spec#Comments>

use super::{BYTE_ORDER_MARK, Scanner};
use crate::ast::Directive;
use crate::{Comment, LineDirective, Span, TokenKind};

/// Whether a comment, given from its first slash, may say something to the compiler.
#[inline(always)]
pub(super) fn may_be_directive(comment: &[u8]) -> bool {
    comment.starts_with(b"//go:") || comment.starts_with(b"//line ") || comment.starts_with(b"/*line ")
}

impl Scanner<'_> {
    /// Stops before the line feed, which may yet become a semicolon.
    #[inline(never)]
    pub(super) fn line_comment(&mut self) -> Option<TokenKind> {
        self.advance_to(*b"\n");
        self.finish_comment();
        None
    }

    /// A comment of several lines acts like a line feed.
    #[inline(never)]
    pub(super) fn general_comment(&mut self) -> Option<TokenKind> {
        loop {
            if self.advance_to(*b"*") == 0 {
                self.error_in_token("comment not terminated");
                break self.record_comment();
            }
            self.at += 1;
            if self.eat(b'/') {
                break self.finish_comment();
            }
        }
        let ends_statement = self.token.can_end_statement() && self.text().contains(&b'\n');
        ends_statement.then_some(TokenKind::Semicolon)
    }

    fn text(&self) -> &[u8] {
        &self.source[self.start as usize..self.at]
    }

    #[inline(always)]
    fn finish_comment(&mut self) {
        self.record_comment();
        if may_be_directive(self.text()) {
            self.directive();
        }
    }

    #[inline(always)]
    fn record_comment(&mut self) {
        if let Some(comments) = &mut self.comments {
            let span = Span::new(self.start, self.at as u32);
            comments.push_back(Comment { span, precedes_semicolon: self.token.can_end_statement() });
        }
    }

    #[cold]
    fn directive(&mut self) {
        let comment = Span::new(self.start, self.at as u32);
        let before = &self.source[..self.start as usize];
        if self.text().starts_with(b"//go:") {
            if self.options.gofmt {
                return;
            }
            let end = comment.end - u32::from(self.text().ends_with(b"\r"));
            let directive = Directive { span: Span::new(comment.start + 2, end) };
            self.directives.read(directive, is_last_line_blank(before), self.source, &self.options, &mut self.errors);
        } else if self.text().starts_with(b"/*") || matches!(before, [] | [.., b'\n']) {
            match LineDirective::parse(self.source, comment, self.line_directives.last()) {
                Ok(directive) => self.line_directives.extend(directive),
                Err(error) => self.errors.malformed(error.span, error.message),
            }
        }
    }
}

fn is_last_line_blank(text: &[u8]) -> bool {
    let text = text.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(text);
    text.iter().rfind(|byte| !b" \t\r".contains(byte)).is_none_or(|&byte| byte == b'\n')
}
