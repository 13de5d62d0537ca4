//! The comments of a file, in the groups by which gofmt places them.

use std::borrow::Cow;
use std::ops::Range;

pub(crate) struct Comment<'a> {
    /// Where the comment is printed. Sorting imports changes it.
    pub start: u32,
    /// With its delimiters, and without carriage returns.
    pub text: Cow<'a, str>,
}

impl Comment<'_> {
    /// As gofmt reckons it: short by the carriage returns.
    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    pub fn is_block(&self) -> bool {
        is_block(&self.text)
    }
}

pub(crate) fn is_block(text: &str) -> bool {
    text.as_bytes()[1] == b'*'
}

/// Comments with no token and no empty line between them. Those that trail a token on its line are a group apart.
#[derive(Clone)]
pub(crate) struct Group {
    comments: Range<u32>,
    /// The offset of the token on the next line, if this is its doc comment.
    pub documents: Option<u32>,
}

pub(crate) struct Comments<'a> {
    source: &'a str,
    all: Vec<Comment<'a>>,
    /// In the order of printing.
    pub groups: Vec<Group>,
}

impl<'a> Comments<'a> {
    pub fn new(source: &'a str, scanned: &[gander_syntax::Comment]) -> Comments<'a> {
        let has_returns = memchr::memchr(b'\r', source.as_bytes()).is_some();
        let comment = |scanned: &gander_syntax::Comment| {
            let text = &source[scanned.span.range()];
            Comment { start: scanned.span.start, text: if has_returns { without_returns(text) } else { text.into() } }
        };
        let mut groups = Vec::new();
        let (mut first, mut follows_comment) = (0, false);
        while let Some(head) = scanned.get(first) {
            let trails = !follows_comment && trails_token(source, head.span.start);
            let mut last = first;
            let (next, gap) = loop {
                let (next, gap) = skip_blanks(source, scanned[last].span.end);
                let adjacent = scanned.get(last + 1).filter(|comment| comment.span.start == next);
                follows_comment = adjacent.is_some();
                // An inserted semicolon is a token too.
                match adjacent.filter(|comment| comment.precedes_semicolon == head.precedes_semicolon) {
                    Some(_) if gap <= u32::from(!trails) => last += 1,
                    _ => break (next, gap),
                }
            };
            let is_doc = gap == 1 && !trails && !follows_comment && !head.precedes_semicolon;
            groups.push(Group { comments: first as u32..last as u32 + 1, documents: is_doc.then_some(next) });
            first = last + 1;
        }
        Comments { source, all: scanned.iter().map(comment).collect(), groups }
    }

    pub fn of(&self, group: &Group) -> &[Comment<'a>] {
        &self.all[group.comments.start as usize..group.comments.end as usize]
    }

    pub fn of_mut(&mut self, group: usize) -> &mut [Comment<'a>] {
        let Range { start, end } = self.groups[group].comments;
        &mut self.all[start as usize..end as usize]
    }

    pub fn start(&self, group: &Group) -> u32 {
        self.all[group.comments.start as usize].start
    }

    pub fn end(&self, group: &Group) -> u32 {
        self.all[group.comments.end as usize - 1].end()
    }

    /// The index of the first group that starts at or after `offset`.
    pub fn first_from(&self, offset: u32) -> usize {
        self.groups.partition_point(|group| self.start(group) < offset)
    }

    /// The groups that start in a range.
    pub fn between(&self, from: u32, to: u32) -> &[Group] {
        let first = self.first_from(from);
        &self.groups[first..self.first_from(to).max(first)]
    }

    /// The doc comment of the token at `offset`.
    pub fn doc(&self, offset: u32) -> Option<&Group> {
        self.groups[..self.first_from(offset)].last().filter(|group| group.documents == Some(offset))
    }

    /// Removes the group that starts at `offset`.
    pub fn remove(&mut self, offset: u32) {
        let index = self.first_from(offset);
        if self.groups.get(index).is_some_and(|group| self.start(group) == offset) {
            self.groups.remove(index);
        }
    }

    /// Puts some groups in order again, after their comments have moved.
    pub fn sort(&mut self, groups: Range<usize>) {
        self.groups[groups].sort_by_key(|group| self.all[group.comments.start as usize].start);
    }

    /// The offset of the comment that belongs to the field or spec that ends at `end`: one that is last on its line.
    pub fn trailing(&self, end: u32) -> Option<u32> {
        let source = self.source.as_bytes();
        let (mut at, mut first) = (end as usize, None);
        let mut has_semicolon = false;
        loop {
            match &source[at..] {
                [b' ' | b'\t' | b'\r', ..] => at += 1,
                [b';', ..] if !has_semicolon => (at, first, has_semicolon) = (at + 1, None, true),
                rest @ [b'/', b'*', ..] => {
                    let comment = &rest[..memchr::memmem::find(&rest[2..], b"*/")? + 4];
                    first.get_or_insert(at as u32);
                    at += comment.len();
                    if !has_semicolon && comment.contains(&b'\n') {
                        break;
                    }
                }
                [b'/', b'/', ..] => break first = first.or(Some(at as u32)),
                [] | [b'\n' | b';', ..] => break,
                _ => return None,
            }
        }
        first.filter(|&start| trails_token(self.source, start))
    }

    /// The lines of a group without their markers, directives, trailing blanks and extra empty lines.
    pub fn plain_text(&self, group: &Group) -> String {
        let bodies = self.of(group).iter().filter_map(|comment| match comment.text.strip_prefix("//") {
            Some(body) => (!is_directive(body)).then(|| body.strip_prefix(' ').unwrap_or(body)),
            None => Some(&comment.text[2..comment.text.len() - 2]),
        });
        let mut text = String::new();
        for line in bodies.flat_map(|body| body.split('\n')).map(|line| line.trim_end_matches([' ', '\t', '\r'])) {
            if !line.is_empty() || !text.is_empty() && !text.ends_with("\n\n") {
                text.extend([line, "\n"]);
            }
        }
        text.truncate(text.len() - usize::from(text.ends_with("\n\n")));
        text
    }
}

/// Whether what follows `//` speaks to a tool, as `go:generate` does.
pub(crate) fn is_directive(body: &str) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let (word, rest) = body.as_bytes().split_at(body.bytes().take_while(is_plain).count());
    match rest {
        [b':', next, ..] => !word.is_empty() && is_plain(next),
        [b' ', ..] => matches!(word, b"line" | b"extern" | b"export"),
        _ => false,
    }
}

/// Whether the comment at `offset` is on the line where the token before it starts.
fn trails_token(source: &str, offset: u32) -> bool {
    let before = &source.as_bytes()[..offset as usize];
    let end = before.iter().rposition(|byte| !b" \t\r".contains(byte)).map_or(0, |last| last + 1);
    match &before[..end] {
        [] | [.., b'\n'] | b"\xef\xbb\xbf" => false,
        [raw @ .., b'`'] => memchr::memrchr2(b'`', b'\n', raw).is_some_and(|at| raw[at] == b'`'),
        _ => true,
    }
}

/// The offset of the next token or comment, and the number of line feeds on the way.
fn skip_blanks(source: &str, mut offset: u32) -> (u32, u32) {
    let mut line_feeds = 0;
    while let Some(&byte @ (b' ' | b'\t' | b'\r' | b'\n')) = source.as_bytes().get(offset as usize) {
        line_feeds += u32::from(byte == b'\n');
        offset += 1;
    }
    (offset, line_feeds)
}

fn without_returns(text: &str) -> Cow<'_, str> {
    let text = text.strip_suffix('\r').unwrap_or(text);
    if !text.contains('\r') {
        return text.into();
    }
    let mut kept = String::with_capacity(text.len());
    for piece in text.split('\r') {
        // Without its carriage return, `*\r/` would end the comment.
        if is_block(text) && kept.len() > 2 && kept.ends_with('*') && piece.starts_with('/') {
            kept.push('\r');
        }
        kept.push_str(piece);
    }
    kept.into()
}
