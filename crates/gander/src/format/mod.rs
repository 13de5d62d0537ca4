//! Formatting, as gofmt does.

pub use gander_fmt::{Error, Options, format};
