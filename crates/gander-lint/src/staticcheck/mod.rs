//! The checks of staticcheck.

mod bugs;
mod quickfix;
mod simple;
mod style;
