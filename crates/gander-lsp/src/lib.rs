//! A language server for Go. All that it knows of the language comes from the `gander` crate.
//!
//! It keeps buffers, package graphs and the outlines of the files near those being edited. Types and
//! facts are made for one answer and then dropped, so memory does not grow with the workspace or with time.
//!
//! - `transport` frames messages. `server` is the main loop, which only applies edits and hands out work.
//! - `workspace` is one revision of the user's files, and knows the *view* (module, platform and tags) of each.
//! - `diagnostics` checks the edited file at once, and what depends on it when the user pauses.
//! - `requests` has a module for each kind of question, and `workers` answers them on other threads.
//!
//! Reference: <https://microsoft.github.io/language-server-protocol/specifications/lsp/3.17/specification/>

mod capabilities;
mod diagnostics;
mod expected;
mod findings;
mod mend;
mod protocol;
mod requests;
mod server;
mod spell;
mod text;
mod transport;
mod uri;
mod workers;
mod workspace;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use server::serve;

/// The server outlives a panic, after which it drops whatever may have been left half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
