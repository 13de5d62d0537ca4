//! Import paths, and their relation to paths in the file system.

use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};

use gander_syntax::quote;

/// Whether `path` is `prefix` or lies below it. The empty prefix holds everything.
pub(crate) fn is_within(path: &str, prefix: &str) -> bool {
    prefix.is_empty() || path.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `path`, then each shorter run of its leading elements.
pub(crate) fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(cut_last(path, b'/')?.0))
}

/// Like `split_once` at an ASCII character, but several times faster on text as short as a name.
pub(crate) fn cut(text: &str, separator: u8) -> Option<(&str, &str)> {
    text.bytes().position(|byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

/// The same for `rsplit_once`.
pub(crate) fn cut_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    text.bytes().rposition(|byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

/// Whether the standard library could hold `path`: its first element has no dot.
pub(crate) fn looks_standard(path: &str) -> bool {
    !path.bytes().take_while(|&byte| byte != b'/').any(|byte| byte == b'.')
}

pub(crate) fn is_relative(path: &str) -> bool {
    matches!(path, "." | "..") || path.starts_with("./") || path.starts_with("../")
}

pub(crate) fn join(prefix: &str, rest: &str) -> String {
    let separator = if prefix.is_empty() || rest.is_empty() { "" } else { "/" };
    [prefix, separator, rest].concat()
}

/// `path` without empty elements, `.` and `..`, as Go's `path.Clean` has it.
pub(crate) fn clean(path: &str) -> String {
    let mut elements = Vec::new();
    for element in path.split('/') {
        match element {
            "" | "." => {}
            ".." if elements.last().is_some_and(|&last| last != "..") => _ = elements.pop(),
            _ => elements.push(element),
        }
    }
    elements.join("/")
}

/// The file or directory at the slash-separated `path` below `root`.
pub(crate) fn below(root: &Path, path: &str) -> PathBuf {
    let mut joined = PathBuf::with_capacity(root.as_os_str().len() + path.len() + 1);
    joined.push(root);
    match path.trim_matches('/') {
        "" => {}
        path if MAIN_SEPARATOR_STR == "/" => joined.push(path),
        path => joined.push(path.replace('/', MAIN_SEPARATOR_STR)),
    }
    joined
}

/// The inverse of [`below`].
pub(crate) fn relative_to(root: &Path, path: &Path) -> Option<String> {
    let elements: Vec<_> = path.strip_prefix(root).ok()?.iter().map(|element| element.to_string_lossy()).collect();
    Some(elements.join("/"))
}

/// `path` as seen from `base`, with `.` and `..` resolved by their spelling alone, as go does.
pub(crate) fn absolute(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(clean.pop()),
            _ => clean.push(component),
        }
    }
    clean
}

/// Whether a tool could not mistake `name` for a flag or a response file.
pub(crate) fn is_safe_argument(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '/') || !c.is_ascii())
}

/// Says what is wrong with an import or module path.
///
/// See <https://go.dev/ref/mod#go-mod-file-ident>.
pub(crate) fn check_import_path(path: &str) -> Result<(), String> {
    let flaw = match path {
        _ if path.as_bytes().split(|&byte| byte == b'/').all(is_ordinary) => return Ok(()),
        "" => "empty string",
        _ if path.starts_with('-') => "leading dash",
        _ if path.contains("//") => "double slash",
        _ if path.ends_with('/') => "trailing slash",
        _ => return path.split('/').try_for_each(check_import_element),
    };
    Err(flaw.into())
}

/// Whether an element of an import path is of the usual kind, which is quicker to see than that it is valid.
fn is_ordinary(element: &[u8]) -> bool {
    let stem = element.split(|&byte| byte == b'.').next().unwrap_or_default();
    element.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_'))
        && !matches!(element, [] | [b'-', ..] | [.., b'.'])
        && !is_windows_device(stem)
}

fn check_import_element(element: &str) -> Result<(), String> {
    check_element(element, |c| c.is_ascii_alphanumeric() || "-._~+".contains(c))?;
    match stem(element).rsplit_once('~') {
        Some((_, digits)) if is_number(digits) => Err("trailing tilde and digits in path element".into()),
        _ => Ok(()),
    }
}

/// Whether a file of this name can be part of a module on every system.
pub(crate) fn is_portable_file_name(name: &str) -> bool {
    let allowed = |c: char| c.is_ascii_digit() || c.is_alphabetic() || "!#$%&()+,-.=@[]^_{}~ ".contains(c);
    check_element(name, allowed).is_ok()
}

fn check_element(element: &str, allowed: impl Fn(char) -> bool) -> Result<(), String> {
    if element.is_empty() {
        Err("empty path element".into())
    } else if element.bytes().all(|byte| byte == b'.') {
        Err(format!("invalid path element {}", quoted(element)))
    } else if element.ends_with('.') {
        Err("trailing dot in path element".into())
    } else if let Some(c) = element.chars().find(|&c| !allowed(c)) {
        Err(format!("invalid char {c:?}"))
    } else if is_windows_device(stem(element).as_bytes()) {
        Err(format!("{} disallowed as path element component on Windows", quoted(stem(element))))
    } else {
        Ok(())
    }
}

fn is_windows_device(name: &[u8]) -> bool {
    let among = |devices: &[&[u8]], name: &[u8]| devices.iter().any(|device| device.eq_ignore_ascii_case(name));
    match name {
        [port @ .., b'1'..=b'9'] => among(&[b"COM", b"LPT"], port),
        name => among(&[b"CON", b"PRN", b"AUX", b"NUL"], name),
    }
}

/// What precedes the first dot.
pub(crate) fn stem(name: &str) -> &str {
    cut(name, b'.').map_or(name, |(stem, _)| stem)
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `text` as go's messages quote it.
pub(crate) fn quoted(text: &str) -> String {
    quote(text.as_bytes())
}

/// Two of `names` that differ in case alone, if there are such.
pub(crate) fn case_collision<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<(&'a str, &'a str)> {
    let may_have_case =
        |name: &&str| name.bytes().fold(false, |may, byte| may | byte.is_ascii_uppercase()) || !name.is_ascii();
    let mut folded: Vec<_> = names.clone().filter(may_have_case).map(|name| (name.to_lowercase(), name)).collect();
    if folded.is_empty() {
        return None;
    }
    // A name in lower case can only collide with one of those.
    folded.sort_unstable();
    let is_hit = |name: &&str| folded.binary_search_by(|(lower, _)| lower.as_str().cmp(name)).is_ok();
    let hit: Vec<_> = names.filter(is_hit).map(|name| (name.into(), name)).collect();
    folded.extend(hit);
    folded.sort_unstable();
    folded.dedup();
    folded.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| (pair[0].1, pair[1].1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn import_paths() {
        for good in ["fmt", "example.com/a-b/c_d/v2", "x/.hidden", "c++/x~y", "com0", "console"] {
            assert_eq!(check_import_path(good), Ok(()), "{good}");
        }
        for bad in ["", "-x", "a//b", "a/", "/a", "a/../b", "a./b", "a b", "é", "x/Aux.y", "x/com1", "progra~1"] {
            assert!(check_import_path(bad).is_err(), "{bad}");
        }
    }
}
