//! Tells the edits that can change the graph of packages from those that cannot.

use std::path::Path;

use gander_modules::Graph;
use gander_syntax::{Options, TokenKind, Tokens};
use memchr::memmem;

/// Whether loading `graph` again might give another one, if the file at `path` had `text`.
pub(super) fn outdates(graph: &Graph, path: &Path, text: &[u8]) -> bool {
    let Ok(loaded) = graph.read(path) else { return true };
    let is_go = path.extension().is_some_and(|extension| extension == "go");
    loaded != text
        && (!is_go
            || header(&loaded) != header(text)
            || !marked(&loaded).eq(marked(text))
            || rests_on_all_of(graph, path, text))
}

/// The text up to the end of the imports.
fn header(text: &[u8]) -> &[u8] {
    use TokenKind::{Const, Func, Type, Var};
    let tokens =
        Tokens::new(text, &Options::default()).take_while(|token| !matches!(token.kind, Const | Func | Type | Var));
    &text[..tokens.last().map_or(0, |token| token.span.end as usize)]
}

/// The lines after the header that the go command reads.
fn marked(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = ["//go:embed", "func Test", "func Benchmark", "func Fuzz", "func Example"];
    let starts = starts.into_iter().flat_map(|start| memmem::find_iter(text, start));
    starts.filter_map(|start| text[start..].split(|&byte| byte == b'\n').next())
}

/// Whether the graph holds cgo's output for the file, or an offset past its header.
fn rests_on_all_of(graph: &Graph, path: &Path, text: &[u8]) -> bool {
    let header = header(text).len() as u32;
    let packages = graph.packages_to_check().iter().map(|&id| graph.package(id));
    packages.filter(|package| path.parent() == Some(&package.dir)).any(|package| {
        package.files.iter().any(|file| file.imports_c && *file.path == *path)
            || package.unverified_tests.iter().any(|test| *test.file == *path)
            || package.problems.iter().any(|it| it.file.as_deref() == Some(path) && it.offset >= Some(header))
    })
}
