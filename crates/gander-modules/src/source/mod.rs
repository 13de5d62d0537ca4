//! Reads directories and the headers of their files.
//!
//! Nothing here depends on the platform or on build tags, so one [`DirectoryCache`] serves any
//! number of loads. A directory is listed once; a header is read when it is first needed, and
//! the file's contents are dropped at once.

mod directory;
mod edit;
mod encoding;
mod files;
mod header;
mod scanner;
mod snapshot;
mod test_functions;

pub use directory::DirectoryCache;
pub(crate) use directory::{Directory, Language, Source};
pub use edit::constraint;
pub(crate) use edit::load_alike;
pub(crate) use files::{Entry, EntryKind, Files, OverlayEntry};
pub(crate) use header::{Header, HeaderError, Located};
pub(crate) use scanner::string_value;
pub(crate) use test_functions::{TestSignature, declares_main};
