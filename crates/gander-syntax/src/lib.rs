//! Scanner, parser and syntax trees for Go.
//!
//! [`parse_file`] turns any bytes into a [`File`]: a [`Tree`] of the nodes in [`ast`], and every error that the Go
//! compiler reports before it checks types, in its words and at its positions. Function bodies can be left out and
//! given to [`parse_body`] one at a time.
//!
//! ```
//! use gander_syntax::{LineMap, Options, parse_file};
//!
//! let source = b"package p\nfunc f() { g(1 2) }";
//! let file = parse_file(source, &Options::default());
//! let error = &file.errors[0];
//! let lines = LineMap::new(source, &file.line_directives);
//! let position = lines.position(error.span.start);
//! assert_eq!((position.line, position.column), (2, 16));
//! assert!(error.message.starts_with("syntax error: unexpected literal 2 in argument list"));
//! ```
//!
//! Nesting is limited to [`MAX_NESTING`], but a tree can be much deeper than that: chains of binary operators,
//! selectors, calls, `else if`s and labels have any length. Follow them in a loop, or use a [`NodeTable`].

pub mod ast;
mod bodies;
mod branches;
mod children;
mod constraint;
mod directive;
mod error;
mod file;
mod kind;
mod layout;
mod line_map;
mod node_table;
mod operator;
mod parser;
mod print;
mod quote;
mod scanner;
mod span;
mod symbol;
mod token;
mod tokens;
mod tree;
mod unicode;

pub use ast::{BinaryOp, UnaryOp};
pub use bodies::Bodies;
pub use children::Syntax;
pub use constraint::Constraint;
pub use directive::{Linkname, Verb, embed_patterns};
pub use error::{SyntaxError, SyntaxErrorKind};
pub use file::{File, MAX_FILE_SIZE, MAX_NESTING, Options, parse_body, parse_file};
pub use kind::Kind;
pub use layout::{Comment, Delimiter};
pub use line_map::{LineDirective, LineMap, Position};
pub use node_table::{Entry, NodeTable, Walk};
pub use print::expr_string;
pub use quote::{quote, unquote, unquote_rune};
pub use span::Span;
pub use symbol::Symbol;
pub use token::TokenKind;
pub use tokens::{Token, Tokens, comments};
pub use tree::{Id, List, Tree};
pub use unicode::{is_identifier, is_printable};
