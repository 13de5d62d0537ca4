//! Scanner, parser and syntax trees for Go.

pub mod ast;
mod operator;
mod quote;
mod span;
mod symbol;
mod tree;
mod unicode;

pub use ast::{BinaryOp, UnaryOp};
pub use quote::{quote, unquote, unquote_rune};
pub use span::Span;
pub use symbol::Symbol;
pub use tree::{Id, List, Tree};
