//! The text of paragraphs. All that changes in it is that doubled backquotes and apostrophes become quotation marks.

use rustc_hash::FxHashSet;

const SCHEMES: [&str; 7] = ["file", "ftp", "gopher", "http", "https", "mailto", "nntp"];

pub(super) fn is_scheme(text: &str) -> bool {
    SCHEMES.contains(&text)
}

/// `indent` goes before all lines but the first.
pub(super) fn write(lines: &[&str], indent: &str, text: &mut String) {
    let start = text.len();
    for (index, line) in lines.iter().enumerate() {
        text.extend([if index > 0 { indent } else { "" }, line, "\n"]);
    }
    let written = &text.as_bytes()[start..];
    if memchr::memchr2_iter(b'`', b'\'', written).any(|at| written[at + 1] == written[at]) {
        let plain = text.split_off(start);
        write_with_quotation_marks(&plain, text);
    }
}

fn write_with_quotation_marks(paragraph: &str, text: &mut String) {
    let mut rest = paragraph;
    while let Some(first) = rest.chars().next() {
        let run = |is_part: fn(char) -> bool| rest.len() - rest.trim_start_matches(is_part).len();
        let (len, replacement) = match rest.as_bytes() {
            // The fence of Markdown stays.
            [b'`', b'`', b'`', ..] => (if rest.len() == paragraph.len() { run(|c| c == '`') } else { 3 }, None),
            [b'`', b'`', ..] => (2, Some("“")),
            [b'\'', b'\'', ..] => (2, Some("”")),
            _ if first.is_alphabetic() || first == '_' => {
                (url_len(rest).unwrap_or_else(|| run(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_')), None)
            }
            _ => (first.len_utf8(), None),
        };
        text.push_str(replacement.unwrap_or(&rest[..len]));
        rest = &rest[len..];
    }
}

/// The length of the URL that `text` starts with. It has no final punctuation, and its brackets are balanced.
fn url_len(text: &str) -> Option<usize> {
    let is_punctuation = |byte: &u8| b".,:;?!".contains(byte);
    let is_in_host = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_@-.[]:".contains(byte);
    let rest = SCHEMES.iter().find_map(|scheme| text.strip_prefix(scheme)?.strip_prefix("://"))?.as_bytes();
    rest.first().filter(|byte| is_in_host(byte) && !is_punctuation(byte))?;
    let host = rest[..rest.iter().take_while(is_in_host).count()].iter().rposition(|byte| !is_punctuation(byte))? + 1;
    let (mut end, mut closers) = (host, Vec::new());
    for (index, byte) in rest.iter().enumerate().skip(host).filter(|(_, byte)| !is_punctuation(byte)) {
        match byte {
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            b'{' => closers.push(b'}'),
            _ if closers.last() == Some(byte) => closers.truncate(closers.len() - 1),
            _ if byte.is_ascii_alphanumeric() || b"$'*+&#=@~_/-%".contains(byte) => {}
            _ => break,
        }
        if closers.is_empty() {
            end = index + 1;
        }
    }
    Some(text.len() - rest.len() + end)
}

/// All texts between square brackets, with line breaks and tabs as blanks.
pub(super) fn bracketed<'a>(paragraphs: impl Iterator<Item = &'a [&'a str]>) -> FxHashSet<String> {
    let mut texts = FxHashSet::default();
    for paragraph in paragraphs {
        let paragraph = paragraph.join(" ").replace('\t', " ");
        let pieces = paragraph.split_inclusive(']').filter_map(|piece| piece.strip_suffix(']')?.split_once('['));
        texts.extend(pieces.map(|(_, text)| text.replace('[', "")));
    }
    texts
}
