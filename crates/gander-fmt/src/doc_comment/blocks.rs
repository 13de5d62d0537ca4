//! Dividing the lines of a doc comment into blocks.

use gander_syntax::is_identifier;

use super::prose::is_scheme;

#[derive(Default)]
pub(super) struct Doc<'a> {
    pub blocks: Vec<Block<'a>>,
    pub links: Vec<Link<'a>>,
}

pub(super) enum Block<'a> {
    Paragraph(&'a [&'a str]),
    Heading(&'a str),
    Code(Vec<&'a str>),
    List(List<'a>),
}

pub(super) struct List<'a> {
    pub items: Vec<Item<'a>>,
    pub follows_empty_line: bool,
    has_empty_line: bool,
}

pub(super) struct Item<'a> {
    pub number: Option<&'a str>,
    pub paragraphs: Vec<Vec<&'a str>>,
}

/// `[text]: url`
pub(super) struct Link<'a> {
    pub text: &'a str,
    pub url: &'a str,
}

impl List<'_> {
    /// Whether its items have empty lines between them.
    pub fn is_loose(&self) -> bool {
        self.has_empty_line || self.items.iter().any(|item| item.paragraphs.len() != 1)
    }
}

impl<'a> Doc<'a> {
    pub fn parse<'t: 'a>(lines: &'a mut [&'t str]) -> Doc<'a> {
        let lines = unindent(lines);
        let mut doc = Doc::default();
        // The lines before this one count as indented, since they belong to the indented line after them.
        let mut indented_until = 0;
        let mut previous_end = 0;
        while let Some(start) = (previous_end..lines.len()).find(|&index| !lines[index].is_empty()) {
            let mut end = start;
            if start >= indented_until && !is_indented(lines[start]) {
                (end, indented_until) = end_of_text(lines, start);
            }
            if end > start {
                doc.add_text(lines, start, end);
            } else {
                end = end_of_indented(lines, start, indented_until);
                doc.add_indented(&lines[start..end], start > previous_end);
            }
            previous_end = end;
        }
        doc
    }

    pub fn paragraphs(&self) -> impl Iterator<Item = &[&'a str]> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Paragraph(lines) => vec![*lines],
            Block::List(list) => list.items.iter().flat_map(|item| &item.paragraphs).map(Vec::as_slice).collect(),
            _ => Vec::new(),
        })
    }

    fn add_text(&mut self, lines: &'a [&'a str], start: usize, end: usize) {
        let paragraph = &lines[start..end];
        if let [line] = paragraph
            && let Some(title) = marked_heading(line).or_else(|| unmarked_heading(lines, start))
        {
            self.blocks.push(Block::Heading(title));
        } else if !self.add_links(paragraph) {
            self.blocks.push(Block::Paragraph(paragraph));
        }
    }

    /// Takes a paragraph that has nothing but definitions of links, and returns whether this is one.
    fn add_links(&mut self, paragraph: &[&'a str]) -> bool {
        let links: Option<Vec<_>> = paragraph.iter().map(|line| link(line)).collect();
        links.map(|links| self.links.extend(links)).is_some()
    }

    fn add_indented(&mut self, lines: &[&'a str], follows_empty_line: bool) {
        let Some((first_number, _)) = list_marker(lines[0]) else {
            return self.blocks.push(Block::Code(unindent(&mut lines.to_vec()).to_vec()));
        };
        let mut items: Vec<Item> = Vec::new();
        let mut follows_text = false;
        for &line in lines {
            let marker = list_marker(line).filter(|(number, _)| number.is_some() == first_number.is_some());
            items.extend(marker.map(|(number, _)| Item { number, paragraphs: Vec::new() }));
            let text = marker.map_or(line, |(_, rest)| rest).trim();
            let paragraphs = &mut items.last_mut().expect("the first line has a marker").paragraphs;
            match paragraphs.last_mut() {
                _ if text.is_empty() => {}
                Some(paragraph) if follows_text => paragraph.push(text),
                _ => paragraphs.push(vec![text]),
            }
            follows_text = !text.is_empty();
        }
        for item in &mut items {
            item.paragraphs.retain(|paragraph| !self.add_links(paragraph));
        }
        self.blocks.push(Block::List(List { items, follows_empty_line, has_empty_line: lines.contains(&"") }));
    }
}

/// Finds the end of unindented text. If indented lines follow directly, the text's last lines may really be the start
/// of those: items of a list, or code such as `if x {`. They are left out, and the second result is where they end.
fn end_of_text(lines: &[&str], start: usize) -> (usize, usize) {
    let end = start + lines[start..].iter().take_while(|line| !line.is_empty() && !is_indented(line)).count();
    if lines.get(end).is_none_or(|next| next.is_empty() || list_marker(next).is_some()) {
        return (end, 0);
    }
    let items = lines[start..end].iter().rev().take_while(|line| list_marker(line).is_some()).count();
    (end - items.max(lines[end - 1].ends_with(['{', '\\']).into()), end)
}

fn end_of_indented(lines: &[&str], start: usize, indented_until: usize) -> usize {
    // A list that started without indentation may go on so, up to an empty line.
    let mut takes_items = start < indented_until && list_marker(lines[start]).is_some();
    let mut end = start + 1;
    for (index, line) in lines.iter().enumerate().skip(end) {
        if line.is_empty() {
            takes_items = false;
        } else if index < indented_until || is_indented(line) || takes_items && list_marker(line).is_some() {
            end = index + 1;
        } else {
            break;
        }
    }
    end + usize::from(lines.get(end).is_some_and(|line| line.starts_with('}')))
}

/// Removes the indentation that all lines share, and the empty lines around them.
fn unindent<'s, 't>(lines: &'s mut [&'t str]) -> &'s [&'t str] {
    let shared = |a: &'t str, b: &'t str| &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()];
    let indentation = |line: &'t str| &line[..line.bytes().take_while(|byte| b" \t".contains(byte)).count()];
    let margin = lines.iter().filter(|line| !line.is_empty()).map(|line| indentation(line)).reduce(shared);
    for line in &mut *lines {
        *line = if line.trim_start().is_empty() { "" } else { &line[margin.map_or(0, str::len)..] };
    }
    let start = lines.iter().take_while(|line| line.is_empty()).count();
    let end = lines.iter().rposition(|line| !line.is_empty()).map_or(start, |last| last + 1);
    &lines[start..end]
}

fn is_indented(line: &str) -> bool {
    matches!(line.as_bytes(), [b' ' | b'\t', ..])
}

/// The number of an item, if it has no bullet, and its text.
fn list_marker(line: &str) -> Option<(Option<&str>, &str)> {
    let line = line.trim();
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let text =
        if digits.is_empty() { rest.strip_prefix(['•', '*', '+', '-']) } else { rest.strip_prefix(['.', ')']) };
    text.filter(|text| is_indented(text)).map(|text| (Some(digits).filter(|digits| !digits.is_empty()), text))
}

/// `# Title`
fn marked_heading(line: &str) -> Option<&str> {
    line.strip_prefix('#').filter(|rest| is_indented(rest)).map(str::trim).filter(|title| !title.is_empty())
}

/// Before Go 1.19, a heading was a capitalized line between paragraphs, with next to no punctuation.
fn unmarked_heading<'a>(lines: &[&'a str], index: usize) -> Option<&'a str> {
    let &["", line, "", next, ..] = &lines[index.checked_sub(1)?..] else { return None };
    let title = line.trim();
    let is_heading = !is_indented(next)
        && title.starts_with(char::is_uppercase)
        && is_identifier(&String::from_iter([title.chars().next()?, title.chars().next_back()?]))
        && !title.contains(|c| ";:!?+*/=[]{}_^°&§~%#@<\">\\".contains(c))
        && title.split('\'').skip(1).all(|after| after.starts_with("s ") || after == "s")
        && !title.contains("'s'")
        && !title.contains(". ");
    is_heading.then_some(title)
}

fn link(line: &str) -> Option<Link<'_>> {
    let (text, rest) = line.strip_prefix('[')?.split_once("]:")?;
    let url = rest.trim();
    (is_indented(rest) && is_scheme(url.split_once("://")?.0)).then_some(Link { text, url })
}
