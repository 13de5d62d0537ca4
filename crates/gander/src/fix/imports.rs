//! Edits that add or remove one import.

use gander_syntax::ast::{Decl, ImportSpec, Node};
use gander_syntax::{File, Options, Span, parse_file, quote, unquote};

use super::Edit;

/// Imports `path` in the Go file `text`, among the imports that are most like it.
pub fn add_import(text: &[u8], path: &str) -> Edit {
    add_import_to(&outline(text), text, path)
}

pub(crate) fn add_import_to(file: &File, text: &[u8], path: &str) -> Edit {
    let quoted = quote(path.as_bytes());
    let path_of =
        |spec: &ImportSpec| spec.path.map(|it| unquote(&text[file.tree[it].span.range()]).to_vec()).unwrap_or_default();
    // The comment above `import "C"` is code, so that declaration has to stay as it is.
    let mut decls = declarations(file).filter(|(_, specs)| !specs.iter().any(|spec| path_of(spec) == b"C"));
    let Some((decl, specs)) = decls.next() else {
        let last = declarations(file).last().map(|(decl, _)| decl.span).or(file.package.map(|name| name.span()));
        return insert_after(text, last.unwrap_or_default().end, &format!("\n\nimport {quoted}"));
    };
    let is_std = |path: &[u8]| !path.split(|&byte| byte == b'/').next().is_some_and(|first| first.contains(&b'.'));
    let alike = || specs.iter().filter(|spec| is_std(&path_of(spec)) == is_std(path.as_bytes()));
    let (Some(first), Some(last)) = (specs.first(), specs.last()) else {
        return Edit::replace(decl.span, format!("import {quoted}"));
    };
    if last.span.end == decl.span.end {
        let end = end_of_line(text, decl.span.end);
        let old = String::from_utf8_lossy(&text[first.span.start as usize..end as usize]);
        let comes_first = (!is_std(path.as_bytes()), path.as_bytes()) < (!is_std(&path_of(first)), &path_of(first));
        let [one, two] = if comes_first { [&*quoted, &old] } else { [&old, &*quoted] };
        let gap = if alike().next().is_some() { "" } else { "\n" };
        return Edit::replace(Span::new(first.span.start, end), format!("(\n\t{one}\n{gap}\t{two}\n)"));
    }
    match (alike().rfind(|spec| path_of(spec).as_slice() < path.as_bytes()), alike().next()) {
        (Some(before), _) => insert_after(text, before.span.end, &format!("\n\t{quoted}")),
        (None, Some(after)) => Edit::insert(after.span.start, format!("{quoted}\n\t")),
        (None, None) if is_std(path.as_bytes()) => Edit::insert(first.span.start, format!("{quoted}\n\n\t")),
        (None, None) => insert_after(text, last.span.end, &format!("\n\n\t{quoted}")),
    }
}

/// Removes the import that covers `offset` in the Go file `text`, with the comment at the end of its line.
pub fn remove_import(text: &[u8], offset: u32) -> Option<Edit> {
    remove_import_from(&outline(text), text, offset, |_| false)
}

/// If the other imports of its declaration go too, as `also_goes` tells from where they start, so does that.
pub(super) fn remove_import_from(
    file: &File,
    text: &[u8],
    offset: u32,
    also_goes: impl Fn(u32) -> bool,
) -> Option<Edit> {
    let (decl, specs) = declarations(file).find(|(decl, _)| decl.span.range().contains(&(offset as usize)))?;
    let spec = specs.iter().find(|spec| spec.span.range().contains(&(offset as usize)))?;
    let has_comment = || gander_syntax::comments(&text[decl.span.range()]).next().is_some();
    let goes = |other: &ImportSpec| other.span == spec.span || also_goes(other.span.start);
    let span = if specs.iter().all(goes) && !has_comment() { decl.span } else { spec.span };
    Some(Edit::remove_line(Span::new(span.start, end_of_line(text, span.end)), text))
}

fn outline(text: &[u8]) -> File {
    parse_file(text, &Options { skip_bodies: true, ..Options::default() })
}

fn declarations(file: &File) -> impl Iterator<Item = (&Node<Decl>, &[ImportSpec])> {
    file.decls
        .iter()
        .map_while(|decl| if let Decl::Import(specs) = decl.kind { Some((decl, &file.tree[specs])) } else { None })
}

fn insert_after(text: &[u8], offset: u32, new: &str) -> Edit {
    Edit::insert(end_of_line(text, offset), new)
}

/// The end of a line comment that follows `offset`, or else `offset`.
fn end_of_line(text: &[u8], offset: u32) -> u32 {
    let line = text[offset as usize..].split(|byte| matches!(byte, b'\r' | b'\n')).next().unwrap_or_default();
    if line.trim_ascii_start().starts_with(b"//") { offset + line.len() as u32 } else { offset }
}
