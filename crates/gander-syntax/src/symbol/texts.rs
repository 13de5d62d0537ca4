//! The texts of symbols, in chunks that are never freed.
//!
//! An address names a chunk and a cell in it, where the text's length stands, followed by its bytes. Each thread
//! fills a chunk of its own while others read what is already there, which safe Rust has no type for.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use super::{PREDEFINED, Symbol};

type Word = u32;
const CELLS_PER_CHUNK: usize = 1 << 14;
const MAX_CHUNKS: usize = (1 << 31) / CELLS_PER_CHUNK;

static CHUNKS: [AtomicPtr<Word>; MAX_CHUNKS] = [const { AtomicPtr::new(std::ptr::null_mut()) }; MAX_CHUNKS];
/// The addresses of the first chunk are left to the predefined texts.
static NEXT_CHUNK: AtomicUsize = AtomicUsize::new(1);

/// Returns the address of a copy of `text`.
pub(super) fn store(text: &str) -> u32 {
    thread_local!(static FREE: Cell<(usize, usize)> = const { Cell::new((0, 0)) });
    let len = Word::try_from(text.len()).expect("a name is shorter than 4 GiB");
    let cells = 1 + text.len().div_ceil(size_of::<Word>());
    let (mut address, mut free) = FREE.get();
    if free < cells {
        // A text that is longer than a chunk gets a larger one to itself.
        (address, free) = (NEXT_CHUNK.fetch_add(1, Ordering::Relaxed) * CELLS_PER_CHUNK, cells.max(CELLS_PER_CHUNK));
        let chunk = Box::into_raw(Box::<[Word]>::new_uninit_slice(free));
        CHUNKS
            .get(address / CELLS_PER_CHUNK)
            .expect("names take less than 8 GiB")
            .store(chunk.cast(), Ordering::Release);
    }
    FREE.set((address + cells, free - cells));
    let start = locate(address);
    // SAFETY: The cells lie in this thread's chunk, and their address has not been given out before.
    unsafe {
        start.write(len);
        start.add(1).cast::<u8>().copy_from_nonoverlapping(text.as_ptr(), text.len());
    }
    address as u32
}

#[inline]
pub(super) fn load(symbol: Symbol) -> &'static str {
    if let Some(text) = PREDEFINED.get(symbol.index()) {
        return text;
    }
    let start = locate(symbol.index());
    // SAFETY: Any other symbol has an address that `store` returned, after it wrote a `str` there for good.
    unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(start.add(1).cast(), start.read() as usize)) }
}

#[inline]
fn locate(address: usize) -> *mut Word {
    CHUNKS[address / CELLS_PER_CHUNK].load(Ordering::Acquire).wrapping_add(address % CELLS_PER_CHUNK)
}
