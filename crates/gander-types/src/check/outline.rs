//! A package's files, parsed without their function bodies.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gander_syntax::ast::{Expr, ExprId, FuncDecl, TypeSpec};
use gander_syntax::{File, Id, Options, Span, Symbol, parse_file};
use rustc_hash::FxHashMap;

use super::signature::Receiver;
use crate::model::{FileId, ObjectId, PackageId};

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

pub(crate) struct Outline {
    pub(super) files: Vec<FileOutline>,
    /// One for each of the package's objects.
    pub(super) declarations: Vec<Declaration>,
}

pub(super) struct FileOutline {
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
    /// The file block.
    pub scope: FxHashMap<Symbol, FileName>,
}

pub(super) struct Import {
    /// Among the file's imports.
    pub index: u32,
    pub name: Symbol,
    pub span: Span,
    /// Absent if the import failed.
    pub package: Option<PackageId>,
    /// Only ever set, so the order in which bodies are checked does not show.
    pub used: AtomicBool,
}

/// What a name in a file block stands for.
#[derive(Clone, Copy)]
pub(super) struct FileName {
    pub import: u32,
    /// For a dot import, the object; otherwise the name is that of the package.
    pub object: Option<ObjectId>,
}

#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub file: u32,
    pub syntax: Declared,
}

#[derive(Clone, Copy)]
pub(super) enum Declared {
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
pub(super) struct ConstSyntax {
    pub ty: Option<ExprId>,
    pub value: Option<ExprId>,
    pub iota: u32,
    /// Whether `ty` and `value` belong to an earlier line of the group.
    pub repeated: bool,
}

impl Outline {
    pub(super) fn declaration(&self, index: u32) -> (&FileOutline, Declared) {
        let declaration = self.declarations[index as usize];
        (&self.files[declaration.file as usize], declaration.syntax)
    }
}
