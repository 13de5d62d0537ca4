//! Generic functions and types: giving them type arguments, and finding those that were not written.

mod infer;
pub mod instantiate;
pub mod instantiation_cycles;
