//! Where source code comes from: the [`Loader`], and the files that it supplies.

use std::path::Path;
use std::sync::Arc;

use gander_syntax::ast::{Expr, ExprId, FuncDecl, UnaryOp};
use gander_syntax::{File, List, Options, Symbol, Tree, parse_file};
use rustc_hash::FxHashSet;

use crate::PackageInfo;

/// Supplies packages to a [`World`](crate::World). It knows each by a key of its own choosing.
///
/// Calls come from any thread, some while other threads wait for the same package. An
/// implementation must therefore not take up other queued work inside one.
pub trait Loader: Send + Sync {
    /// Called for every package that is imported, so it should be cheap.
    fn describe(&self, key: u32) -> PackageInfo;
    /// The files of a package that was not checked, once a name in it is needed.
    fn files(&self, key: u32) -> Vec<Arc<ParsedFile>>;
    /// What an import declaration in package `key` refers to.
    fn import(&self, key: u32, path: &str) -> Imported;
    /// All packages that `key` imports.
    fn imports(&self, key: u32) -> Vec<u32>;
    /// How many different files these `//go:embed` patterns of package `key` match.
    fn embedded_files(&self, key: u32, patterns: &[String]) -> usize;
    /// If several platforms are checked together: the files that package `key` has on some, but not on all.
    fn specific_files(&self, _key: u32) -> Option<Arc<FxHashSet<Arc<Path>>>> {
        None
    }
}

pub enum Imported {
    Package(u32),
    Unsafe,
    /// The loader reports why.
    Failed,
}

pub struct ParsedFile {
    pub path: Arc<Path>,
    pub text: Vec<u8>,
    pub syntax: File,
    pub options: Options,
    /// The minor language version of the file's module.
    pub language: u32,
}

impl ParsedFile {
    pub fn parse(path: Arc<Path>, text: Vec<u8>, options: Options, language: u32) -> Self {
        ParsedFile { syntax: parse_file(&text, &options), path, text, options, language }
    }

    /// The minor language version in effect. Since Go 1.23, a build constraint cannot ask for less than 1.21.
    pub fn version(&self) -> u32 {
        self.syntax.go_version.map_or(self.language, |minor| match self.options.release {
            23.. => minor.max(21),
            _ if self.language >= 21 => minor,
            _ => minor.max(self.language),
        })
    }

    /// The name of a method's base type, as its receiver has it.
    pub fn receiver_name(&self, method: &FuncDecl) -> Option<Symbol> {
        let tree = &self.syntax.tree;
        match tree[Receiver::of(tree, method.receiver?.ty).base].kind {
            Expr::Name(name) => Some(name),
            _ => None,
        }
    }
}

/// A receiver's type, taken apart: `*base[params]`.
pub(crate) struct Receiver {
    pub pointer: bool,
    pub base: ExprId,
    pub params: List<ExprId>,
}

impl Receiver {
    pub fn of(tree: &Tree, ty: ExprId) -> Receiver {
        let (pointer, ty) = match tree[tree.unparen(ty)].kind {
            Expr::Unary { op: UnaryOp::Star, operand } => (true, tree.unparen(operand)),
            _ => (false, tree.unparen(ty)),
        };
        match tree[ty].kind {
            Expr::Index { base, indices } => Receiver { pointer, base, params: indices },
            _ => Receiver { pointer, base: ty, params: List::EMPTY },
        }
    }
}
