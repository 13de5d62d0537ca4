//! A language server for Go. All that it knows of the language comes from the `gander` crate.
//!
//! It keeps buffers, package graphs and the outlines of the files near those being edited. Types and
//! facts are made for one answer and then dropped, so memory does not grow with the workspace or with time.
//!
//! - `transport` frames messages, and `server` handles them one at a time.
//! - `workspace` knows the files, and the *view* (module, platform and tags) in which each is built.
//! - `diagnostics` checks the edited package at once, and what depends on it when the user pauses.
//! - `requests` has a module for each kind of question.
//!
//! Reference: <https://microsoft.github.io/language-server-protocol/specifications/lsp/3.17/specification/>

mod diagnostics;
mod protocol;
mod requests;
mod server;
mod text;
mod transport;
mod workspace;

pub use server::serve;
