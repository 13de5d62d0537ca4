//! The comments that make declarations count as used.

use gander::{File, ObjectKind, TokenKind};
use rustc_hash::FxHashSet;

use super::Settings;
use super::graph::{Graph, Vertex};
use crate::support::has_generated_mark;

/// Obeys the comments of a file, whose declarations are those of the graph from index `first` on.
pub fn obey<'p>(graph: &mut Graph<'p>, file: File<'p>, first: usize, settings: Settings) {
    let (mut ignores_all, mut ignored_lines) = (false, FxHashSet::default());
    for (index, comment) in file.comments().iter().enumerate() {
        let [b'/', b'/', text @ ..] = &file.text()[comment.range()] else { continue };
        if !text.starts_with(b"go:") && !text.starts_with(b"lint:") {
            continue;
        }
        let names_unused = |checks: &str| checks.split(',').any(|check| check == "U1000");
        match String::from_utf8_lossy(text).split_whitespace().collect::<Vec<_>>()[..] {
            ["go:linkname", local, _] => {
                graph.package().lookup(local).into_iter().for_each(|object| graph.add_use(Vertex::ROOT, object))
            }
            ["lint:file-ignore", checks, ..] => ignores_all |= names_unused(checks),
            ["lint:ignore", checks, ..] if names_unused(checks) => _ = ignored_lines.insert(line_meant(file, index)),
            _ => {}
        }
    }
    let is_kept = settings.generated_is_used && (file.is_from_cgo() || has_generated_mark(file));
    if !is_kept && !ignores_all && ignored_lines.is_empty() {
        return;
    }
    for index in first..graph.declarations().len() {
        let declaration = graph.declarations()[index];
        let is_ignored = ignores_all || ignored_lines.contains(&file.line_column(declaration.name.span().start).0);
        if is_kept || is_ignored {
            graph.connect(Vertex::ROOT, declaration.vertex);
        }
        if is_ignored && declaration.object.kind() == ObjectKind::Type {
            for member in declaration.object.ty().members().into_iter().filter(|member| member.path.len() == 1) {
                graph.add_use(Vertex::ROOT, member.object);
            }
        }
    }
}

/// The line that a comment is about: its own if it follows code, or else the next that has any.
fn line_meant(file: File, index: usize) -> u32 {
    let comment = file.comments()[index];
    let before = file.text()[..comment.start as usize].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut code =
        gander::tokens(&file.text()[comment.end as usize..]).filter(|token| token.kind != TokenKind::Comment);
    let next = code.next().filter(|_| before.trim_ascii().is_empty());
    file.line_column(next.map_or(comment.start, |token| comment.end + token.span.start)).0
}
