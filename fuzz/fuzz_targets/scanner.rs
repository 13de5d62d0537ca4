//! Any bytes give tokens that lie in the source, in order.

#![no_main]

#[expect(dead_code, reason = "each target checks its own part")]
#[path = "../../crates/gander-syntax/tests/properties/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|source: &[u8]| invariants::check_tokens(source));
