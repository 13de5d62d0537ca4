//! Any bytes get a verdict. What follows a line `package p` is a second package, which may import the first as `m/dep`.

#![no_main]

#[path = "../../crates/gander/tests/checker/in_memory.rs"]
mod in_memory;

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let second = source.windows(11).position(|line| line == b"\npackage p\n");
    let (dep, p) = source.split_at(second.unwrap_or(source.len()));
    // The length picks the settings, so that an input stays a plain Go file.
    let (release, recording) = (26 + source.len() as u32 % 2, source.len() % 4 < 2);
    let pair = in_memory::Pair { sources: [dep.into(), p.into()], release, recording };
    let [in_dep, in_importer] = pair.check_in_full();
    if second.is_some() && in_dep.is_empty() {
        assert_eq!(pair.check_on_demand(), in_importer);
    }
});
