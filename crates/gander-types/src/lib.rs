//! Go's type checker.
//!
//! - [`model`] says what types are and how they relate. It never looks at syntax, and knows the rules only as a
//!   `Resolver` of declarations.
//! - `check` holds the rules that walk syntax. [`PackageCheck`] runs them, phase by phase.
//!
//! The crate reads no files and starts no threads. A [`Loader`] supplies packages, and the caller
//! decides what runs in parallel.

#[macro_use]
mod message;

mod check;
mod code;
mod diagnostic;
pub mod facts;
mod graph;
pub mod model;
mod near_names;
mod operand;
mod source;

pub use check::{
    Batch, Build, Depth, EditedBody, Findings, LoneBody, PackageCheck, Plan, Portable, Report, Sharing,
    check_edited_body, check_lone_body, record_edited_body,
};
pub use code::{Code, Explanation};
pub use diagnostic::{Diagnostic, Help, Note, Text};
pub use model::{Architecture, FileId, Model, PackageInfo, Place, TypeId, World, WorldPackageId};
pub use source::{Imported, Loader, ParsedFile};

/// Runs one step of a recursion whose depth the input decides, on a fresh stack if need be.
#[inline]
fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, step)
}
