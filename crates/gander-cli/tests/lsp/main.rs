//! Talks to `gander lsp` as an editor would.

mod actions;
mod client;
mod completion;
mod diagnostics;
mod navigation;
mod protocol;
mod reading;
mod rename;
mod saving;
mod surroundings;
mod typing;
