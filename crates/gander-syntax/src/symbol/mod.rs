//! Interned names.
//!
//! One table serves the whole process and is never emptied. Looking a name up is mostly waiting for memory, so the
//! table takes no lock and has few steps: a slot holds a symbol, and a symbol is the address of its text. The scanner
//! keeps a cache of its own in front of it.

mod texts;

use std::fmt;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};

use foldhash::fast::RandomState;

use crate::unicode::is_upper;

/// A name. Equal names are equal symbols.
///
/// Which number a name gets depends on the timing of threads, so symbols have no order: sort by [`Symbol::as_str`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(NonZeroU32);

/// The texts at the lowest addresses. No symbol is all zeros, so the first is not used.
const PREDEFINED: [&str; 6] = ["", "_", ".", "init", "main", "iota"];

/// Seeded, because names that were chosen to collide would add level after level.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

impl Symbol {
    pub const BLANK: Symbol = Symbol::new(1, false);
    pub const DOT: Symbol = Symbol::new(2, false);
    pub const INIT: Symbol = Symbol::new(3, false);
    pub const MAIN: Symbol = Symbol::new(4, false);
    pub const IOTA: Symbol = Symbol::new(5, false);

    const fn new(address: u32, exported: bool) -> Symbol {
        Symbol(NonZeroU32::new(address << 1 | exported as u32).unwrap())
    }

    pub fn intern(text: &str) -> Symbol {
        Symbol::intern_utf8(text.as_bytes())
    }

    /// The symbol for a text that has been interned. No name in any file so far has another text.
    pub fn find(text: &str) -> Option<Symbol> {
        Symbol::search::<false>(text.as_bytes())
    }

    /// Spares the scanner from validating a name that is already known.
    pub(crate) fn intern_utf8(text: &[u8]) -> Symbol {
        Symbol::search::<true>(text).expect("the levels have more slots than there are symbols")
    }

    #[inline(always)]
    fn search<const ADD: bool>(text: &[u8]) -> Option<Symbol> {
        let hash = HASHER.hash_one(text);
        let (tag, mut stored) = (hash & !u64::from(u32::MAX), None);
        // Asking for all levels now makes their waits overlap.
        for slots in LEVELS.iter().map_while(OnceLock::get).skip(1) {
            std::hint::black_box(window(slots, hash)[0].load(Ordering::Relaxed));
        }
        // Slots are never emptied, and all threads try them in the same order. So a name is in the first that was free.
        for slot in (0..LEVELS.len()).flat_map(|level| window(LEVELS[level].get_or_init(|| new_level(level)), hash)) {
            let mut entry = slot.load(Ordering::Acquire);
            if entry == 0 {
                if !ADD {
                    return None;
                }
                let new = *stored.get_or_insert_with(|| Symbol::store(text));
                match slot.compare_exchange(0, tag | u64::from(new.0.get()), Ordering::AcqRel, Ordering::Acquire) {
                    Ok(_) => return Some(new),
                    Err(winner) => entry = winner,
                }
            }
            if let Some(symbol) = NonZeroU32::new(entry as u32).map(Symbol)
                && (entry ^ tag) >> u32::BITS == 0
                && symbol.as_str().as_bytes() == text
            {
                return Some(symbol);
            }
        }
        None
    }

    fn store(text: &[u8]) -> Symbol {
        let text = str::from_utf8(text).expect("names are UTF-8");
        match PREDEFINED.iter().rposition(|&known| known == text) {
            Some(address @ 1..) => Symbol::new(address as u32, false),
            _ => Symbol::new(texts::store(text), text.starts_with(is_upper)),
        }
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        texts::load(self)
    }

    /// A number for each name, whose low bits serve as a hash.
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

/// A name goes to a level once its window in each lower one is full. So the table grows, and nothing ever moves.
/// A slot is zero, or has a symbol below the upper half of its text's hash.
static LEVELS: [OnceLock<Box<[AtomicU64]>>; 16] = [const { OnceLock::new() }; 16];
const WINDOW: usize = 16;

fn new_level(level: usize) -> Box<[AtomicU64]> {
    let count = match level {
        // A small program should not pay for the pages of a large table.
        0 => 1 << 14,
        1 | 2 => 1 << 17,
        _ => 1 << (13 + 2 * level),
    };
    std::iter::repeat_with(AtomicU64::default).take(count + WINDOW).collect()
}

fn window(slots: &[AtomicU64], hash: u64) -> &[AtomicU64] {
    &slots[hash as usize & (slots.len() - WINDOW - 1)..][..WINDOW]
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
    fn threads_agree_on_every_name() {
        let texts: Vec<_> =
            (0..150_000).map(|n| format!("{}{n}", "x".repeat(if n % 9973 == 0 { n } else { n % 19 }))).collect();
        let intern_all = || texts.iter().map(|text| Symbol::intern(text)).collect::<Vec<_>>();
        let all =
            std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(intern_all)).map(|thread| thread.join().unwrap()));
        assert!(all.iter().all(|symbols| *symbols == all[0]));
        assert!(all[0].iter().map(|symbol| symbol.as_str()).eq(&texts));
    }

    #[test]
    fn only_upper_case_letters_export() {
        for (text, exported) in [("Éa", true), ("X", true), ("x", false), ("_X", false), ("世", false), ("", false)] {
            assert_eq!(Symbol::intern(text).is_exported(), exported, "{text}");
        }
    }
}
