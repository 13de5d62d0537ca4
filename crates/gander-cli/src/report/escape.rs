//! Keeps the user's text from acting on whatever reads gander's output.
//!
//! A terminal obeys control characters. A CI runner obeys a line that starts with `::`, even
//! after white space, and `##[` or `##vso[` anywhere in a line.

use std::fmt::Write;

/// Text of any number of lines.
pub fn plain(text: &str) -> String {
    // Most text needs nothing, which is many times quicker to see than to escape it.
    let is_harmless = |byte| matches!(byte, b'\t' | b'\n' | b' '..=b'~') && byte != b'#';
    if text.bytes().fold(true, |all, byte| all & is_harmless(byte)) && !text.contains("::") {
        return text.into();
    }
    commands(&text.split('\n').map(|line| controls(line.as_bytes())).collect::<Vec<_>>().join("\n"))
}

/// Writes control characters other than tabs, and bytes that are not UTF-8, as Go's escapes.
pub fn controls(text: &[u8]) -> String {
    let mut shown = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if c == '\t' || !is_control(c) => shown.push(c),
                _ if c.is_ascii() => _ = write!(shown, "\\x{:02x}", c as u32),
                _ => _ = write!(shown, "\\u{:04x}", c as u32),
            }
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(shown, "\\x{byte:02x}"));
    }
    shown
}

/// Spoils the markers of CI commands by writing one of their characters as an escape.
pub fn commands(text: &str) -> String {
    let spoil = |line: &str| line.replacen("::", "\\x3a:", usize::from(line.trim_start().starts_with("::")));
    inline_commands(&text.split_inclusive('\n').map(spoil).collect::<String>(), "\\x23")
}

/// JSON on one line. The further escapes do not change what a parser reads.
pub fn json(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for c in value.to_string().chars() {
        if is_control(c) { _ = write!(text, "\\u{:04x}", c as u32) } else { text.push(c) }
    }
    inline_commands(&text, "\\u0023")
}

fn inline_commands(text: &str, hash: &str) -> String {
    text.replace("##[", &format!("#{hash}[")).replace("##vso[", &format!("#{hash}vso["))
}

/// Includes the characters that separate lines or change the direction of text.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
