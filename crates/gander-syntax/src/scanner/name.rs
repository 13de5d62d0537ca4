//! Identifiers and keywords. Spec: <https://go.dev/ref/spec#Identifiers>
//!
//! A third of all tokens are words. One shorter than a chunk is its own key in a per-thread cache, which says at once
//! which symbol it is and whether it is a keyword: no loop over its bytes, no string comparison, no lock.

use std::cell::Cell;
use std::rc::Rc;

use super::chunk::{WIDTH, find, load};
use super::common::Window;
use super::{Scanner, is_unusual};
use crate::{Symbol, TokenKind, unicode};

const SHORT_BITS: u32 = 12;

/// The words that this thread saw last. A new word replaces the one in its slot.
pub(super) struct NameCache {
    short: Box<[Cell<ShortWord>; 1 << SHORT_BITS]>,
}

#[derive(Clone, Copy)]
struct ShortWord {
    /// The text, padded with zeros.
    key: [u64; 2],
    symbol: Symbol,
    token: TokenKind,
}

/// For each length, the bits of a key that hold the text.
const KEY_MASKS: [[u64; 2]; WIDTH] = {
    let mut masks = [[0; 2]; WIDTH];
    let mut len = 0;
    while len < WIDTH {
        masks[len] = halves((1 << (8 * len)) - 1);
        len += 1;
    }
    masks
};

const fn halves(bits: u128) -> [u64; 2] {
    [bits as u64, (bits >> 64) as u64]
}

impl NameCache {
    pub fn of_this_thread() -> Rc<NameCache> {
        fn slots<T: Copy, const N: usize>(empty: T) -> Box<[Cell<T>; N]> {
            vec![Cell::new(empty); N].try_into().unwrap_or_else(|_| unreachable!("the vector has N slots"))
        }
        thread_local! {
            static CACHE: Rc<NameCache> = Rc::new(NameCache {
                short: slots(ShortWord { key: [0; 2], symbol: Symbol::BLANK, token: TokenKind::Name }),
            });
        }
        CACHE.with(Rc::clone)
    }

    #[inline(always)]
    fn short_slot(&self, [low, high]: [u64; 2]) -> &Cell<ShortWord> {
        let hash = (low ^ high.rotate_left(5)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &self.short[(hash >> (u64::BITS - SHORT_BITS)) as usize]
    }
}

impl Scanner<'_> {
    /// Scans a word that starts with an ASCII letter.
    #[inline(always)]
    pub(super) fn word(&mut self) -> TokenKind {
        let start = self.start as usize;
        self.at = find(self.source, start, |chunk| !chunk.name_bytes());
        if self.source.get(self.at).is_some_and(|&byte| is_unusual(byte)) {
            return self.unicode_name();
        }
        if self.at - start >= WIDTH {
            self.name = Symbol::intern_utf8(&self.source[start..self.at]);
            return TokenKind::Name;
        }
        self.short_word(&load(self.source, start), self.at - start);
        self.token
    }

    /// Makes the word that has just been passed the token. It is the first `len` bytes of `window`.
    #[inline(always)]
    pub(super) fn short_word(&mut self, window: &Window, len: usize) {
        let [bytes @ .., _, _] = *window;
        let ([low, high], [low_mask, high_mask]) = (halves(u128::from_le_bytes(bytes)), KEY_MASKS[len]);
        let (low, high) = (low & low_mask, high & high_mask);
        let word = self.names.short_slot([low, high]).get();
        if (word.key[0] ^ low) | (word.key[1] ^ high) != 0 {
            return self.new_short_word(low, high);
        }
        self.name = word.symbol;
        self.token = word.token;
    }

    #[inline(never)]
    fn new_short_word(&mut self, low: u64, high: u64) {
        self.name = Symbol::intern_utf8(&self.source[self.start as usize..self.at]);
        self.token = TokenKind::of_word(&self.source[self.start as usize..self.at]);
        self.names.short_slot([low, high]).set(ShortWord { key: [low, high], symbol: self.name, token: self.token });
    }

    /// Scans the rest of a name. Every character beyond ASCII counts as part of it, rightly or not.
    #[cold]
    pub(super) fn unicode_name(&mut self) -> TokenKind {
        let release = self.options.release;
        while let Some(c) = self.peek_char().filter(|&c| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_') {
            if !c.is_ascii() && !unicode::is_letter(c, release) {
                let character = unicode::describe(c.into(), release);
                if !unicode::is_digit(c, release) {
                    self.error_here(c.len_utf8(), format!("invalid character {character} in identifier"));
                } else if self.at == self.start as usize {
                    self.error_here(c.len_utf8(), format!("identifier cannot begin with digit {character}"));
                }
            }
            self.at += c.len_utf8();
        }
        // One byte stands for each invalid one, so that a name is always as long as its source.
        let chunks = self.source[self.start as usize..self.at].utf8_chunks();
        let text: String = chunks.flat_map(|chunk| [chunk.valid(), &"???"[..chunk.invalid().len()]]).collect();
        self.name = Symbol::intern(&text);
        TokenKind::Name
    }
}
