//! Interned names.
//!
//! One table serves the whole process and is never emptied. It is split into shards so that threads rarely wait for
//! each other, and the scanner keeps a cache of its own in front of it.

use std::fmt;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::{LazyLock, Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::unicode::is_upper;

/// A name. Equal names are equal symbols.
///
/// Which number a name gets depends on the timing of threads, so symbols have no order: sort by [`Symbol::as_str`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(NonZeroU32);

/// The empty string takes index 0, so that no symbol is all zeros.
const PREDEFINED: [&str; 6] = ["", "_", ".", "init", "main", "iota"];

impl Symbol {
    pub const BLANK: Symbol = Symbol::new(1, false);
    pub const DOT: Symbol = Symbol::new(2, false);
    pub const INIT: Symbol = Symbol::new(3, false);
    pub const MAIN: Symbol = Symbol::new(4, false);
    pub const IOTA: Symbol = Symbol::new(5, false);

    const fn new(index: usize, exported: bool) -> Symbol {
        assert!(index < 1 << 31, "too many distinct names");
        Symbol(NonZeroU32::new((index as u32) << 1 | exported as u32).unwrap())
    }

    pub fn intern(text: &str) -> Symbol {
        TABLE.intern(text.as_bytes())
    }

    /// Spares the scanner from validating a name that is already known.
    pub(crate) fn intern_utf8(text: &[u8]) -> Symbol {
        TABLE.intern(text)
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        TABLE.texts[self.index()]
    }

    /// A small number, for indexing vectors.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() >> 1) as usize
    }

    /// Spec: <https://go.dev/ref/spec#Exported_identifiers>
    #[inline]
    pub const fn is_exported(self) -> bool {
        self.0.get() & 1 != 0
    }

    #[inline]
    pub fn is_blank(self) -> bool {
        self == Symbol::BLANK
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

const SHARDS: usize = 32;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let table = Table { texts: boxcar::vec![PREDEFINED[0]], shards: Default::default() };
    for text in &PREDEFINED[1..] {
        table.intern(text.as_bytes());
    }
    table
});

struct Table {
    texts: boxcar::Vec<&'static str>,
    shards: [Mutex<Shard>; SHARDS],
}

#[derive(Default)]
#[repr(align(64))]
struct Shard {
    /// Each symbol keeps its hash, so that growing does not read the texts again.
    symbols: HashTable<(u32, Symbol)>,
    free: &'static mut [u8],
}

impl Table {
    /// `text` is UTF-8.
    fn intern(&self, text: &[u8]) -> Symbol {
        let full_hash = FxBuildHasher.hash_one(text);
        let hash = full_hash as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let mut shard = self.shards[(full_hash >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let same = |&(other, symbol): &(u32, Symbol)| other == hash && self.texts[symbol.index()].as_bytes() == text;
        if let Some(&(_, symbol)) = shard.symbols.find(widen(hash), same) {
            return symbol;
        }
        let text = shard.store(text);
        let symbol = Symbol::new(self.texts.push(text), text.starts_with(is_upper));
        shard.symbols.insert_unique(widen(hash), (hash, symbol), |&(hash, _)| widen(hash));
        symbol
    }
}

impl Shard {
    fn store(&mut self, text: &[u8]) -> &'static str {
        const CHUNK: usize = 4096;
        if self.free.len() < text.len() {
            self.free = vec![0; text.len().max(CHUNK)].leak();
        }
        let (copy, free) = std::mem::take(&mut self.free).split_at_mut(text.len());
        self.free = free;
        copy.copy_from_slice(text);
        str::from_utf8(copy).expect("names are UTF-8")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_agree_with_the_table() {
        use Symbol as S;
        let constants = [S::BLANK, S::DOT, S::INIT, S::MAIN, S::IOTA];
        assert_eq!(constants.map(Symbol::as_str), PREDEFINED[1..]);
        assert_eq!(constants.map(|symbol| Symbol::intern(symbol.as_str())), constants);
    }

    #[test]
    fn only_upper_case_letters_export() {
        for (text, exported) in [("Éa", true), ("X", true), ("x", false), ("_X", false), ("世", false), ("", false)] {
            assert_eq!(Symbol::intern(text).is_exported(), exported, "{text}");
        }
    }
}
