//! Gives each build an identity, so that none trusts what another left in the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut state = DefaultHasher::new();
    let crates = ["gander", "gander-constant", "gander-modules", "gander-syntax", "gander-types"];
    for source in crates.map(|name| format!("../{name}/src")).iter().map(String::as_str).chain(["../../Cargo.lock"]) {
        println!("cargo::rerun-if-changed={source}");
        hash(Path::new(source), &mut state)?;
    }
    println!("cargo::rustc-env=GANDER_BUILD={:016x}", state.finish());
    Ok(())
}

fn hash(path: &Path, state: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|contents| contents.hash(state));
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash(entry, state))
}
