//! Splits the actions of a template into tokens.

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// `}}`.
    Close,
    Space,
    Keyword,
    Function,
    /// `.Name`.
    Field,
    /// `$name`.
    Variable,
    /// `.`, `nil`, a boolean, a number or a character.
    Constant,
    String,
    /// `:=`, or any single character that is none of the above.
    Punctuation,
    /// A character that may not follow a name.
    BadCharacter,
    /// Anything else that is no token, such as a string without its end.
    Malformed,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub class: Class,
    pub text: &'t str,
    pub offset: usize,
}

const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];
const KEYWORDS: [&str; 10] = ["block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"];

/// The length of the `- ` that may follow `{{`.
pub fn trim_marker(text: &str) -> usize {
    if text.strip_prefix('-').is_some_and(|rest| rest.starts_with(SPACE)) { 2 } else { 0 }
}

/// The length of the `}}` or ` -}}` that the text starts with.
pub fn closing(text: &str) -> Option<usize> {
    let is_trimmed = text.strip_prefix(SPACE).is_some_and(|rest| rest.starts_with("-}}"));
    if is_trimmed { Some(4) } else { text.starts_with("}}").then_some(2) }
}

/// The token at an offset inside an action.
pub fn token(template: &str, offset: usize) -> Token<'_> {
    let text = &template[offset..];
    let make = |class, len: usize| Token { class, text: &text[..len], offset };
    if let Some(len) = closing(text) {
        return Token { class: Class::Close, text: &text[len - 2..len], offset: offset + len - 2 };
    }
    let (class, len) = match text.as_bytes() {
        [b' ' | b'\t' | b'\r' | b'\n', ..] => (Class::Space, Some(1)),
        [b':', b'=', ..] => (Class::Punctuation, Some(2)),
        [b'"' | b'`', ..] => (Class::String, quoted(text)),
        [b'\'', ..] => (Class::Constant, quoted(text)),
        [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..] => (Class::Constant, number(text)),
        _ if text.starts_with(|c| c == '.' || c == '$' || is_in_name(c)) => return name(text, offset),
        [first, ..] if first.is_ascii_graphic() && *first != b':' => (Class::Punctuation, Some(1)),
        _ => (Class::Malformed, None),
    };
    len.map_or(make(Class::Malformed, 0), |len| make(class, len))
}

fn is_in_name(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

fn name(text: &str, offset: usize) -> Token<'_> {
    let rest = text.strip_prefix(['.', '$']).unwrap_or(text).trim_start_matches(is_in_name);
    let name = &text[..text.len() - rest.len()];
    if let Some(next) =
        rest.chars().next().filter(|&c| !SPACE.contains(&c) && !".,|:()".contains(c) && !rest.starts_with("}}"))
    {
        return Token { class: Class::BadCharacter, text: &rest[..next.len_utf8()], offset };
    }
    let class = match name {
        "." | "nil" | "true" | "false" => Class::Constant,
        _ if name.starts_with('.') => Class::Field,
        _ if name.starts_with('$') => Class::Variable,
        _ if KEYWORDS.contains(&name) => Class::Keyword,
        _ => Class::Function,
    };
    Token { class, text: name, offset }
}

/// The length of a string or character, with its quotes.
fn quoted(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    let (_, quote) = bytes.next()?;
    loop {
        match bytes.next()? {
            (at, byte) if byte == quote => return Some(at + 1),
            (_, b'\n') if quote != b'`' => return None,
            (_, b'\\') if quote != b'`' => _ = bytes.next(),
            _ => {}
        }
    }
}

/// The length of a number, if it is one literal of Go after its sign.
fn number(text: &str) -> Option<usize> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let most = digits.find(|c: char| !c.is_ascii_alphanumeric() && !"._+-".contains(c)).unwrap_or(digits.len());
    let literal = gander::tokens(&digits.as_bytes()[..most]).next()?;
    let len = literal.span.end as usize;
    let is_whole =
        literal.kind.literal_kind().is_some() && !digits[len..].starts_with(|c| is_in_name(c) || c == '+' || c == '-');
    is_whole.then_some(text.len() - digits.len() + len)
}
