//! The rules of `gander vet` and `gander lint`.
//!
//! They use only the public interface of the `gander` crate, so whatever they do, a rule of your own can do too.
//!
//! A rule is one file. To add one, write it with `rule!` and name its module in the folder's `mod.rs`. The folder
//! says which [`Linter`] it belongs to, and its examples become the test `<module>::examples`.

#[macro_use]
mod registry;

mod errcheck;
pub mod golangci;
mod ineffassign;
mod marshaling;
mod never_returns;
mod parsers;
mod purity;
mod results;
mod ssa;
mod staticcheck;
mod support;
mod unused;
mod vet;

pub use registry::{Linter, Registered, analysis, find, linter_of, rules};
pub use vet::flags as vet_flags;
