//! Any bytes are refused, or formatted to the same code.

#![no_main]

#[path = "../../crates/gander-fmt/tests/formatting/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|source: &[u8]| invariants::check(source));
