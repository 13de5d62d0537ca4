//! The analyzers of `go vet`.

pub mod flags;
