//! Comments, and which of them document what.
//!
//! Reference: <https://go.dev/doc/comment>

use gander_syntax::{Span, TokenKind};

use super::{File, Node, NodeKind};

impl<'p> File<'p> {
    /// The comments in order, with their delimiters.
    pub fn comments(self) -> &'p [Span] {
        self.source.comments.get_or_init(|| {
            let both = self.outline().tree.comments().iter().chain(self.bodies().tree.comments());
            let mut spans: Vec<_> = both.map(|comment| comment.span).collect();
            spans.sort();
            spans
        })
    }

    /// The doc comment of the package clause, without delimiters.
    pub fn doc(self) -> Option<String> {
        self.doc_before(self.tokens().find(|token| token.kind != TokenKind::Comment)?.span.start)
    }

    /// The unbroken run of comments that ends on the line above `offset`. A comment beside code is no part of it.
    pub fn comments_above(self, offset: u32) -> &'p [Span] {
        let before = &self.comments()[..self.comments().partition_point(|comment| comment.start < offset)];
        let mut next = offset;
        let run = before.iter().rev().take_while(|comment| {
            let fewest_breaks = usize::from(next == offset);
            let gap = &self.text()[comment.end as usize..std::mem::replace(&mut next, comment.start) as usize];
            gap.trim_ascii().is_empty() && (fewest_breaks..=1).contains(&memchr::memchr_iter(b'\n', gap).count())
        });
        let run = &before[before.len() - run.count()..];
        &run[run.iter().position(|comment| self.starts_its_line(comment.start)).unwrap_or(run.len())..]
    }

    fn doc_before(self, offset: u32) -> Option<String> {
        self.prose(self.comments_above(offset))
    }

    /// The comment that follows `offset` on its line.
    fn remark_after(self, offset: u32) -> Option<String> {
        let comment = *self.comments().get(self.comments().partition_point(|comment| comment.start < offset))?;
        let gap = &self.text()[offset as usize..comment.start as usize];
        gap.iter().all(|byte| b" \t,;".contains(byte)).then(|| self.prose(&[comment]))?
    }

    fn starts_its_line(self, offset: u32) -> bool {
        let before = &self.text()[..offset as usize];
        let line = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before).iter().rev();
        line.take_while(|&&byte| byte != b'\n').all(u8::is_ascii_whitespace)
    }

    /// The text of comments, without delimiters and directives.
    fn prose(self, comments: &[Span]) -> Option<String> {
        let mut prose = String::new();
        for comment in comments {
            let comment = String::from_utf8_lossy(&self.text()[comment.range()]);
            let text = match comment.strip_prefix("//") {
                Some(text) if is_directive(text) => continue,
                Some(text) => text.strip_prefix(' ').unwrap_or(text),
                None => comment[2..].trim_end_matches("*/").trim_start_matches(' '),
            };
            prose.extend(text.split('\n').flat_map(|line| [line.trim_end(), "\n"]));
        }
        Some(prose.trim_matches('\n').to_owned()).filter(|prose| !prose.is_empty())
    }
}

/// Whether a comment that has `text` after its slashes is meant for a tool.
fn is_directive(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let names_a_tool =
        |(tool, rest): (&str, &str)| !tool.is_empty() && tool.chars().all(is_plain) && rest.starts_with(is_plain);
    ["line ", "extern ", "export "].iter().any(|word| text.starts_with(word))
        || text.split_once(':').is_some_and(names_a_tool)
}

impl super::Object<'_> {
    /// The `//` comments above the line that declares it. They are nearly always its [doc](Self::doc), and to find them
    /// takes no parsing.
    pub fn comment_above(self) -> Option<String> {
        let (file, offset) = (self.file()?, self.offset()? as usize);
        let mut lines = file.text().get(..offset)?.rsplit(|&byte| byte == b'\n');
        let own = lines.next()?;
        let comments = lines.scan(offset - own.len(), |next_line, line| {
            let (end, comment) = (*next_line - 1, line.trim_ascii_start());
            *next_line = end - line.len();
            comment.starts_with(b"//").then(|| Span::new((end - comment.len()) as u32, end as u32))
        });
        let mut comments: Vec<_> = comments.collect();
        comments.reverse();
        let is_own_line = self.is_package_level() || own.trim_ascii().is_empty() || self.receiver().is_some();
        file.prose(&comments).filter(|_| is_own_line)
    }
}

impl Node<'_> {
    /// The comment that stands directly above it, without delimiters.
    pub fn comment_above(self) -> Option<String> {
        self.file().doc_before(self.span().start)
    }

    /// Whether one of the comments directly above it is this line, such as `//go:noinline`.
    pub fn has_directive(self, line: &str) -> bool {
        let file = self.file();
        file.comments_above(self.span().start).iter().any(|&comment| file.text_of(comment).trim_end() == line)
    }

    /// The doc comment of a declaration, specification or field, without delimiters.
    ///
    /// A specification without one has the comment at the end of its line, or else that of its declaration.
    /// A field without one has the comment at the end of its line.
    pub fn doc(self) -> Option<String> {
        let (file, span) = (self.file(), self.span());
        let (above, beside) = (|| self.comment_above(), || file.remark_after(span.end));
        match self.kind() {
            NodeKind::ImportDecl(_) | NodeKind::ConstDecl(_) | NodeKind::VarDecl(_) | NodeKind::TypeDecl(_) => above(),
            NodeKind::FuncDecl { .. } => above(),
            NodeKind::Field { .. } => above().or_else(beside),
            NodeKind::ImportSpec { .. } | NodeKind::ValueSpec { .. } | NodeKind::TypeSpec { .. } => {
                let (group, is_grouped) = self.parent().map(|group| (group, group.span().end > span.end))?;
                if is_grouped { above().or_else(beside).or_else(|| group.doc()) } else { group.doc().or_else(beside) }
            }
            _ => None,
        }
    }
}
