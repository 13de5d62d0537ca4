//! What one file declares and imports.

use std::ops::RangeInclusive;

use gander_syntax::ast::{Decl, Expr, FuncDecl};
use gander_syntax::{File, Options, Symbol, Tree, parse_file, unquote};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ImportSpec;

pub(super) struct Outline {
    pub package: &'static str,
    pub imports: Vec<ImportSpec>,
    /// Its package-level names. A function has the numbers of arguments that it takes.
    pub names: FxHashMap<Symbol, Option<RangeInclusive<usize>>>,
    pub methods: FxHashSet<Symbol>,
}

/// Accepts the syntax of every release.
pub(super) fn parse(text: &[u8], skip_bodies: bool) -> File {
    parse_file(text, &Options { skip_bodies, release: u32::MAX, std: true, runtime: true, ..Options::default() })
}

impl Outline {
    pub fn new(text: &[u8]) -> Outline {
        Outline::of(&parse(text, true), text)
    }

    pub fn of(file: &File, text: &[u8]) -> Outline {
        let tree = &file.tree;
        let (mut imports, mut names, mut methods) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
        for decl in &file.decls {
            match decl.kind {
                Decl::Import(specs) => imports.extend(tree[specs].iter().filter_map(|spec| {
                    let path = String::from_utf8(unquote(&text[tree[spec.path?].span.range()]).into()).ok()?;
                    Some(ImportSpec { path, name: spec.name.map(|name| name.name.to_string()) })
                })),
                Decl::Const(specs) | Decl::Var(specs) => {
                    names.extend(tree[specs].iter().flat_map(|spec| &tree[spec.names]).map(|name| (name.name, None)));
                }
                Decl::Type(specs) => names.extend(tree[specs].iter().map(|spec| (spec.name.name, None))),
                Decl::Func(func) if tree[func].receiver.is_some() => _ = methods.insert(tree[func].name.name),
                Decl::Func(func) => _ = names.insert(tree[func].name.name, argument_counts(tree, &tree[func])),
            }
        }
        Outline { package: file.package.map_or("", |name| name.name.as_str()), imports, names, methods }
    }
}

fn argument_counts(tree: &Tree, func: &FuncDecl) -> Option<RangeInclusive<usize>> {
    let Expr::FuncType { params, .. } = tree[func.ty].kind else { return None };
    let is_variadic = tree[params].last().is_some_and(|last| matches!(tree[last.ty].kind, Expr::Variadic(_)));
    Some(if is_variadic { params.len() - 1..=usize::MAX } else { params.len()..=params.len() })
}
