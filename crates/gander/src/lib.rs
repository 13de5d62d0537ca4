//! A Go front end: load packages, check them, and ask about the result.
//!
//! ```
//! let source = "package main\nimport \"strings\"\nvar words = strings.Fields(\"a b\")\nfunc main() {}";
//! let program = gander::Program::from_sources([("main.go", source)])?;
//! assert!(program.diagnostics().is_empty());
//!
//! let words = program.packages().next().and_then(|main| main.lookup("words")).unwrap();
//! assert_eq!(words.ty().to_string(), "[]string");
//! # Ok::<(), gander::Error>(())
//! ```
//!
//! There are three ways in:
//!
//! - [`check`] finds errors and keeps nothing else.
//! - [`Program`] keeps what the checker learned. Its [`Package`]s, [`File`]s, [`Node`]s, [`Object`]s and
//!   [`Type`]s are handles that borrow from it, are free to copy, and work on any thread.
//! - [`Session`] makes one program after another from files that change, as an editor needs.
//!
//! All of them accept broken code. What could not be worked out is absent, or has the invalid type.
//! Places are byte offsets into a file.

mod cache;
mod check;
mod diagnostic;
mod engine;
pub mod flow;
mod program;
mod repository;
mod session;
mod targets;
mod text;

pub use cache::Cache;
pub use check::{Options, Verdict, check, with_remembered_directories};
pub use diagnostic::{Diagnostic, Fault, Help, Location, Note, Position, SourceFile};
pub use engine::Effort;
pub use gander_constant::{Kind as ValueKind, Value};
pub use gander_modules::{
    Config, Error, GoFlags, Home, LeftOut, Module, Port, Reason, Target, Toolchain, Unchecked, constraint, go_files,
    home,
};
pub use gander_syntax::ast::{BinaryOp, BranchKind, ChanDir, LiteralKind, UnaryOp};
pub use gander_syntax::{Constraint, Span, Token, TokenKind, is_identifier};
pub use gander_types::facts::{Category, SelectionKind};
pub use gander_types::model::{Basic, Missing};
pub use gander_types::{Code, Explanation};
pub use program::{
    Dependency, Equation, EquationSource, Expression, Field, File, Initializer, Instance, Member, Node, NodeKind,
    Object, ObjectKey, ObjectKind, Package, Program, Selection, Signature, Term, Type, TypeKind, TypeSet, Walk,
};
pub use session::{Session, Snapshot, Unit, Variant};
pub use targets::Targets;
pub use text::tokens;
