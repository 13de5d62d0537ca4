//! A Go front end: load packages, check them, and ask about the result.

mod cache;
mod check;
mod diagnostic;
mod engine;

pub use cache::Cache;
pub use check::{Options, Verdict, check};
pub use diagnostic::{Diagnostic, Fault, Help, Location, Note, Position, SourceFile};
pub use gander_modules as modules;
pub use gander_modules::{Config, Error, GoFlags, Target};
pub use gander_syntax::Span;
pub use gander_types::{Code, Explanation};
