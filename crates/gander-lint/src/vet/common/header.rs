//! The comments that the go command reads, in Go files and in a package's other files, built or not.

use gander::analysis::{At, Companion, Cx};
use gander::{File, Span, TokenKind};
use memchr::memmem;

/// A file of any kind.
pub struct Source<'a, 'p> {
    pub text: &'a [u8],
    pub path: &'a std::path::Path,
    cx: &'a Cx<'p>,
    companion: Option<&'a Companion>,
}

/// A line that starts with `//`, or the end of one.
pub struct Comment<'a> {
    pub span: Span,
    pub text: &'a str,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// Only such comments and empty lines come before it, and an empty line comes later.
    Top,
    /// Before the package clause, or the first line of code.
    Header,
    Body,
    /// Inside `/* */`, and so only like a comment.
    Nested,
}

impl<'a, 'p> Source<'a, 'p> {
    pub fn of_file(cx: &'a Cx<'p>, file: File<'p>) -> Self {
        Source { text: file.text(), path: file.path(), cx, companion: None }
    }

    pub fn each_companion(cx: &Cx<'p>, check: impl Fn(&Source)) {
        for file in &cx.companions() {
            if let Some(text) = &cx.read(file) {
                check(&Source { text, path: &file.path, cx, companion: Some(file) });
            }
        }
    }

    pub fn report(&self, comment: &Comment, message: impl Into<String>) {
        self.cx.report(self.companion.map_or(At::from(comment.span), |file| (file, comment.span).into()), message);
    }

    pub fn is_go(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "go")
    }

    pub fn last_mention(&self, word: &str) -> Option<usize> {
        memmem::find_iter(self.text, word).last()
    }

    /// At least those that start up to `end`. Outside Go, only the header is read.
    pub fn comments(&self, end: usize) -> Vec<Comment<'a>> {
        let mut comments = if self.is_go() { self.go_comments(end) } else { self.header_comments() };
        // Whatever follows the last empty line is a doc comment.
        let leading =
            self.lines(0, self.text).take_while(|(_, line)| line.trim().is_empty() || line.trim().starts_with("//"));
        let top_end = match (self.is_go(), leading.collect::<Vec<_>>()) {
            (true, lines)
                if lines.last().is_some_and(|it| self.text[it.0.end as usize..].trim_ascii().starts_with(b"/*")) =>
            {
                lines.last().map(|it| it.0.end)
            }
            (_, lines) => lines.iter().rfind(|(_, line)| line.trim().is_empty()).map(|it| it.0.end),
        };
        comments.iter_mut().take_while(|it| Some(it.span.start) < top_end).for_each(|it| it.place = Place::Top);
        comments
    }

    fn go_comments(&self, end: usize) -> Vec<Comment<'a>> {
        let (mut comments, mut place) = (Vec::new(), Place::Header);
        for token in gander::tokens(self.text).take_while(|token| token.span.start as usize <= end) {
            let text = &self.text[token.span.range()];
            if token.kind != TokenKind::Comment {
                place = Place::Body;
                continue;
            }
            let place = if text.starts_with(b"//") { place } else { Place::Nested };
            let lines = self.lines(token.span.start, text).filter(|(_, line)| line.starts_with("//"));
            comments.extend(lines.map(|(span, text)| Comment { span, text, place }));
        }
        comments
    }

    fn header_comments(&self) -> Vec<Comment<'a>> {
        let (mut comments, mut is_nested) = (Vec::new(), false);
        for (span, text) in self.lines(0, self.text) {
            if text.starts_with("//") {
                comments.push(Comment { span, text, place: if is_nested { Place::Nested } else { Place::Header } });
                continue;
            }
            let mut rest = text.trim();
            while !rest.is_empty() {
                (rest, is_nested) = match (is_nested, rest.split_once("*/"), rest.strip_prefix("/*")) {
                    (true, Some((_, after)), _) => (after.trim(), false),
                    (true, None, _) => ("", true),
                    (false, _, Some(inside)) => (inside, true),
                    (false, _, None) => return comments,
                };
            }
        }
        comments
    }

    /// The lines of a text that starts at `start`, without their ends.
    fn lines(&self, start: u32, text: &'a [u8]) -> impl Iterator<Item = (Span, &'a str)> {
        text.split_inclusive(|&byte| byte == b'\n').scan(start, |next, line| {
            let start = std::mem::replace(next, *next + line.len() as u32);
            let line = line.utf8_chunks().next().map_or("", |chunk| chunk.valid()).trim_end_matches(['\r', '\n']);
            Some((Span::new(start, start + line.len() as u32), line.trim_start_matches('\u{feff}')))
        })
    }
}

impl<'a> Comment<'a> {
    /// Vet reads a directive only up to a remark that starts with `// ERROR `.
    pub fn without_remark(&self) -> &'a str {
        self.text.split(" // ERROR ").next().unwrap_or(self.text)
    }
}
