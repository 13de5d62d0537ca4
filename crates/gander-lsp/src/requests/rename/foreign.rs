//! What a rename can break out of the type checker's sight: assembly, `//go:linkname`, and links between files.
//!
//! These are found in the text, so a likely match is enough to refuse.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gander::{Object, ObjectKind, TokenKind, Type};
use memchr::memmem;

use super::Edits;
use crate::protocol::{Failure, Result};
use crate::text::{has_word, word_offsets};
use crate::workspace::{Workspace, dir_of, is_go};

/// A declaration that the linker or the assembler knows by name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    dir: PathBuf,
    /// As the linker has it.
    package: String,
    kind: Kind,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    FuncOrVar,
    Const,
    Type,
    Method { receiver: String },
    Field { owner: String },
}

impl Symbol {
    /// A field has one for each type of its package that has it.
    pub fn all_of(object: Object<'_>) -> Vec<Symbol> {
        let (Some(package), Some(path)) = (object.package(), object.path()) else { return Vec::new() };
        let kinds = match object.kind() {
            ObjectKind::Field => {
                let has_it = |ty: Type| ty.members().iter().any(|member| member.object == object);
                package.types().filter(|it| has_it(it.ty())).map(|it| Kind::Field { owner: it.name().into() }).collect()
            }
            ObjectKind::Method => {
                let receiver = object.receiver().map(Object::ty);
                let named = receiver.and_then(|ty| ty.pointee().unwrap_or(ty).unalias().object());
                Vec::from_iter(named.map(|it| Kind::Method { receiver: it.name().into() }))
            }
            _ if !object.is_package_level() => Vec::new(),
            ObjectKind::Const => vec![Kind::Const],
            ObjectKind::Type => vec![Kind::Type],
            _ => vec![Kind::FuncOrVar],
        };
        let package = if package.name() == "main" { "main" } else { package.path() };
        kinds.into_iter().map(|kind| Symbol { dir: dir_of(path).into(), package: package.into(), kind }).collect()
    }

    /// See <https://go.dev/doc/asm#symbols> and <https://go.dev/doc/asm#data-offsets>.
    fn is_in_assembly(&self, name: &str, path: &Path, text: &[u8]) -> bool {
        let is_beside = dir_of(path) == self.dir;
        let has_macro = |word: String| is_beside && has_word(text, &word);
        match &self.kind {
            Kind::FuncOrVar => {
                // A header can be included from any directory.
                let may_be_ours = is_beside || path.extension().is_some_and(|extension| extension == "h");
                let last = self.package.rsplit(['/', '.', '-']).next().unwrap_or_default();
                word_offsets(text, name).any(|at| {
                    let Some(before) = text[..at].strip_suffix("\u{b7}".as_bytes()) else { return false };
                    let is_qualified = before.last().is_some_and(u8::is_ascii_alphanumeric);
                    if is_qualified { before.ends_with(last.as_bytes()) } else { may_be_ours }
                })
            }
            Kind::Const => has_macro(format!("const_{name}")),
            Kind::Field { owner } => has_macro(format!("{owner}_{name}")),
            Kind::Type => {
                let words = || text.split(|&byte| byte != b'_' && byte.is_ascii() && !byte.is_ascii_alphanumeric());
                let prefix = format!("{name}_");
                is_beside && words().any(|word| word.starts_with(prefix.as_bytes()))
            }
            Kind::Method { .. } => false,
        }
    }

    /// A target is written `path.name`, `path.T.name` or `path.(*T).name`.
    fn is_link_target(&self, name: &str, target: &str) -> bool {
        let target = target.replace("%2e", ".");
        let Some(rest) = target.strip_prefix(&format!("{}.", self.package)) else { return false };
        let parts: Vec<_> = rest.split('.').map(|part| part.trim_matches(['(', '*', ')'])).collect();
        match &self.kind {
            Kind::FuncOrVar | Kind::Type => parts[0] == name,
            Kind::Method { receiver } => parts == [receiver, name],
            Kind::Const | Kind::Field { .. } => false,
        }
    }
}

/// Refuses if assembly or a `//go:linkname` would lose one of the `symbols`, or gain it under the new name.
pub fn check_symbols(
    symbols: &BTreeSet<Symbol>,
    names: [&str; 2],
    sources: &BTreeSet<PathBuf>,
    workspace: &Workspace,
) -> Result<()> {
    let is_assembly =
        |path: &Path| path.extension().is_some_and(|it| ["s", "S", "sx", "h"].iter().any(|known| it == *known));
    for path in sources.iter().filter(|path| !symbols.is_empty() && (is_go(path) || is_assembly(path))) {
        let Ok(text) = workspace.read(path) else { continue };
        let targets = if is_go(path) { link_targets(&text) } else { Vec::new() };
        for (symbol, name) in symbols.iter().flat_map(|symbol| names.map(|name| (symbol, name))) {
            if targets.iter().any(|target| symbol.is_link_target(name, target)) {
                return Err(Failure::new(format!("a //go:linkname in {} refers to {name}", path.display())));
            }
            if is_assembly(path) && symbol.is_in_assembly(name, path, &text) {
                return Err(Failure::new(format!("the assembly in {} refers to {name}", path.display())));
            }
        }
    }
    Ok(())
}

fn link_targets(text: &[u8]) -> Vec<&str> {
    const DIRECTIVE: &str = "//go:linkname";
    if memmem::find(text, DIRECTIVE.as_bytes()).is_none() {
        return Vec::new();
    }
    let comments = gander::tokens(text).filter(|token| token.kind == TokenKind::Comment);
    let comments = comments.flat_map(|comment| str::from_utf8(&text[comment.span.range()]));
    comments.filter(|line| line.starts_with(DIRECTIVE)).filter_map(|line| line.split_whitespace().nth(2)).collect()
}

/// Refuses to edit a file that has a second path, since it then declares and means something else there too.
/// `others` has the files that could be such a path.
pub fn check_links(edits: &Edits, others: &[&Path]) -> Result<()> {
    let same = |path: &Path, other: &Path| {
        Err(Failure::new(format!("{} is the same file as {}", path.display(), other.display())))
    };
    let edited: BTreeMap<_, _> = edits.keys().filter_map(|path| Some((path.canonicalize().ok()?, path))).collect();
    if let Some((real, link)) = edited.iter().find(|(_, path)| path.is_symlink()) {
        return same(link, real);
    }
    // Behind a link to its directory, a file keeps its name.
    let names: BTreeSet<_> = edits.keys().map(|path| path.file_name()).collect();
    for &other in others.iter().filter(|other| names.contains(&other.file_name()) || other.is_symlink()) {
        let path = other.canonicalize().ok().and_then(|real| edited.get(&real));
        path.filter(|&&path| path != other).map_or(Ok(()), |path| same(path, other))?;
    }
    Ok(())
}
