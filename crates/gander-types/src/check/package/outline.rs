//! A package's declarations, as they are written. An outline does not change once it is made.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gander_syntax::ast::{ExprId, FuncDecl, TypeSpec};
use gander_syntax::{Id, Span, Symbol};
use rustc_hash::FxHashMap;

use crate::ParsedFile;
use crate::model::{FileId, WorldPackageId};

pub struct Outline {
    pub files: Vec<FileOutline>,
    /// One for each of the package's objects.
    pub declarations: Vec<Declaration>,
}

pub struct FileOutline {
    pub id: FileId,
    /// Among the package's files.
    pub index: u32,
    pub version: u32,
    pub parsed: Arc<ParsedFile>,
    pub check_bodies: bool,
    /// Whether the facts about it are wanted.
    pub recorded: bool,
    /// Whether some of the platforms that are checked together lack it.
    pub specific: bool,
    pub imports: Vec<Import>,
    /// For each name of an imported package, the index of the first import that has it.
    pub import_names: FxHashMap<Symbol, u32>,
    /// The index and the package of each dot import. Their names are not copied: there may be many, in many files.
    pub dot_imports: Vec<(u32, WorldPackageId)>,
    /// Whether an import failed, and nothing says by what name the file uses its package.
    pub has_nameless_import: bool,
}

pub struct Import {
    /// Among the file's imports.
    pub index: u32,
    pub name: Symbol,
    pub span: Span,
    /// Absent if the import failed.
    pub package: Option<WorldPackageId>,
    /// Whether `name` is only a guess, made from the path of an import that failed.
    pub is_guess: bool,
    /// Only ever set, so the order in which bodies are checked does not show.
    pub used: AtomicBool,
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub file: u32,
    pub syntax: Declared,
}

#[derive(Clone, Copy)]
pub enum Declared {
    Const(ConstSyntax),
    /// `count` objects from `first` on share one `value`.
    Var {
        ty: Option<ExprId>,
        value: Option<ExprId>,
        first: u32,
        count: u32,
    },
    Type(TypeSpec),
    Func(Id<FuncDecl>),
}

#[derive(Clone, Copy)]
pub struct ConstSyntax {
    pub ty: Option<ExprId>,
    pub value: Option<ExprId>,
    pub iota: u32,
    /// Whether `ty` and `value` belong to an earlier line of the group.
    pub repeated: bool,
}

impl Outline {
    pub fn declaration(&self, index: u32) -> (&FileOutline, Declared) {
        let declaration = self.declarations[index as usize];
        (&self.files[declaration.file as usize], declaration.syntax)
    }
}
