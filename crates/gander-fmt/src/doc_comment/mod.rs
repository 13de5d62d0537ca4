//! Doc comments are read as paragraphs, headings, lists and code, and written again in one style.
//!
//! See <https://go.dev/doc/comment#syntax>.

mod blocks;
mod prose;

use self::blocks::{Block, Doc, Link, List};
use crate::comments::{Comment, is_directive};

/// The new text of a doc comment, unless it is of a kind that is left alone. Line comments each end in a line feed.
pub(crate) fn reformat(group: &[Comment]) -> Option<String> {
    if let [only] = group
        && only.is_block()
    {
        // One line, or a line of stars, is not written in the syntax of doc comments.
        let has_star = |line: &str| line.trim_start_matches([' ', '\t']).starts_with('*');
        if only.text.split('\n').skip(1).all(has_star) {
            return None;
        }
        let mut lines: Vec<_> = only.text[2..only.text.len() - 2].split('\n').collect();
        return Some(format!("/*\n{}*/", write(&Doc::parse(&mut lines), only.text.len())));
    }
    let (mut prose, mut directives) = (Vec::with_capacity(group.len()), Vec::new());
    for comment in group {
        let body = comment.text.strip_prefix("//")?;
        match body.strip_prefix(' ') {
            None if is_directive(body) => directives.push(&*comment.text),
            stripped => prose.push(stripped.unwrap_or(body)),
        }
    }
    if prose.is_empty() {
        return None;
    }
    let size = group.iter().map(|comment| comment.text.len() + 2).sum();
    let mut text = String::with_capacity(size);
    for line in lines(&write(&Doc::parse(&mut prose), size)) {
        text.extend([if line.is_empty() || line.starts_with('\t') { "//" } else { "// " }, line, "\n"]);
    }
    if !directives.is_empty() {
        text.push_str("//\n");
        text.extend(directives.into_iter().flat_map(|directive| [directive, "\n"]));
    }
    Some(text)
}

/// The lines of a text, without their line feeds.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain(unended);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

fn write(doc: &Doc, capacity: usize) -> String {
    let mut text = String::with_capacity(capacity);
    for (index, block) in doc.blocks.iter().enumerate() {
        if index > 0 && !matches!(block, Block::List(list) if !list.follows_empty_line && !list.is_loose()) {
            text.push('\n');
        }
        match block {
            Block::Paragraph(lines) => prose::write(lines, "", &mut text),
            Block::Heading(title) => text.extend(["# ", title, "\n"]),
            Block::Code(lines) => {
                text.extend(lines.iter().flat_map(|line| [if line.is_empty() { "" } else { "\t" }, line, "\n"]));
            }
            Block::List(list) => write_list(list, &mut text),
        }
    }
    if !doc.links.is_empty() {
        write_links(doc, &mut text);
    }
    text
}

fn write_list(list: &List, text: &mut String) {
    const INDENT: &str = "    ";
    let is_loose = list.is_loose();
    for (index, item) in list.items.iter().enumerate() {
        if index > 0 && is_loose {
            text.push('\n');
        }
        text.extend(item.number.map_or([" ", " -", " "], |number| [" ", number, ". "]));
        for (index, paragraph) in item.paragraphs.iter().enumerate() {
            if index > 0 {
                text.extend(["\n", INDENT]);
            }
            prose::write(paragraph, INDENT, text);
        }
    }
}

/// The definitions of links go last: first those that are used, then the others.
fn write_links(doc: &Doc, text: &mut String) {
    let mut mentions = prose::bracketed(doc.paragraphs());
    // Of two with the same text, only the first is used.
    let (used, unused): (Vec<&Link>, Vec<&Link>) = doc.links.iter().partition(|link| mentions.remove(link.text));
    for links in [used, unused].into_iter().filter(|links| !links.is_empty()) {
        text.push('\n');
        text.extend(links.into_iter().flat_map(|link| ["[", link.text, "]: ", link.url, "\n"]));
    }
}
