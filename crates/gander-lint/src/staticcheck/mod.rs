//! The checks of staticcheck.

pub mod bugs;
mod quickfix;
mod simple;
mod style;
