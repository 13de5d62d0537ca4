//! Talks to `gander lsp` as an editor would.

mod client;
mod diagnostics;
mod navigation;
mod protocol;
mod rename;
mod surroundings;
mod typing;
