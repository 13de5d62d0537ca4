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
//! There are four ways in:
//!
//! - [`check`] finds errors, and what the rules of an [`analysis`] look for, and keeps nothing else.
//! - [`for_each_file`] and [`for_each_package`] show typed code in parallel, and drop it afterwards.
//! - [`Program`] keeps what the checker learned. Its [`Package`]s, [`File`]s, [`Node`]s, [`Object`]s and
//!   [`Type`]s are handles that borrow from it, are free to copy, and work on any thread.
//! - [`Session`] makes one program after another from files that change, as an editor needs.
//!
//! All of them accept broken code. What could not be worked out is absent, or has the invalid type.
//! Places are byte offsets into a file.

pub mod analysis;
mod cache;
mod check;
mod diagnostic;
mod engine;
pub mod fix;
pub mod flow;
pub mod format;
pub mod imports;
mod program;
mod repository;
mod session;
mod targets;
mod text;

pub use cache::Cache;
pub use check::{Options, Verdict, check, with_remembered_directories};
pub use diagnostic::{Diagnostic, Fault, Help, Location, Note, Position, Severity, SourceFile};
pub use engine::Effort;
pub use fix::{Edit, Fix, Safety};
pub use gander_constant::{Kind as ValueKind, Value};
pub use gander_modules::{
    Config, Error, GoFlags, Home, LeftOut, Module, Port, Reason, Target, Toolchain, Unchecked, constraint, go_files,
    home, module_dirs,
};
pub use gander_syntax::ast::{BinaryOp, BranchKind, ChanDir, LiteralKind, UnaryOp};
pub use gander_syntax::{Constraint, Kind, Span, Token, TokenKind, is_identifier};
pub use gander_types::facts::{Category, SelectionKind};
pub use gander_types::model::{Basic, Class, Missing};
pub use gander_types::{Code, Explanation};
pub use program::{
    Call, Dependency, Equation, EquationSource, Expression, FailedInference, Field, File, Initializer, Instance,
    Member, Node, NodeKind, Nodes, NodesIter, Object, ObjectKey, ObjectKind, Package, Program, Selection, Signature,
    Term, Type, TypeKind, TypeSet, Walk, for_each_file, for_each_package,
};
pub use session::{Importable, Session, Snapshot, Unit, Variant};
pub use targets::Targets;
pub use text::{is_generated, tokens};
