//! Tests on sixteen bytes at once.

use std::ops::{BitOr, Not};

use wide::i8x16;

pub(super) const WIDTH: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Chunk(i8x16);

/// Which bytes of a chunk passed a test.
#[derive(Clone, Copy)]
pub(super) struct Matches(i8x16);

/// The offset of the first byte from `at` that passes `test`. Zero bytes must pass, to stop it at the end.
#[inline(always)]
pub(super) fn find(source: &[u8], mut at: usize, test: impl Fn(Chunk) -> Matches) -> usize {
    loop {
        let bits = test(Chunk::new(load(source, at))).bits();
        if bits != 0 {
            return at + bits.trailing_zeros() as usize;
        }
        at += WIDTH;
    }
}

/// The bytes from `at`, with zeros past the end.
#[inline(always)]
pub(super) fn load<const N: usize>(source: &[u8], at: usize) -> [u8; N] {
    #[cold]
    #[inline(never)]
    fn padded<const N: usize>(source: &[u8], at: usize) -> [u8; N] {
        std::array::from_fn(|i| source.get(at + i).copied().unwrap_or(0))
    }
    let spare;
    *match source.get(at..at + N).and_then(<[u8]>::first_chunk) {
        Some(bytes) => bytes,
        None => {
            spare = padded(source, at);
            &spare
        }
    }
}

impl Chunk {
    #[inline(always)]
    pub fn new(bytes: [u8; WIDTH]) -> Chunk {
        Chunk(wide::bytemuck::cast(bytes))
    }

    #[inline(always)]
    pub fn starting(bytes: &[u8; WIDTH + 2]) -> Chunk {
        let [first @ .., _, _] = *bytes;
        Chunk::new(first)
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(self, bytes: [u8; N]) -> Matches {
        let mut matches = i8x16::ZERO;
        for byte in bytes {
            matches |= self.0.simd_eq(i8x16::splat(byte as i8));
        }
        Matches(matches)
    }

    /// Zero, or not ASCII.
    #[inline(always)]
    pub fn unusual(self) -> Matches {
        Matches(self.0.simd_lt(i8x16::splat(1)))
    }

    /// ASCII letters, digits and the underscore.
    #[inline(always)]
    pub fn name_bytes(self) -> Matches {
        self.lower_case().between(b'a', b'z') | self.digits() | self.any_of(*b"_")
    }

    #[inline(always)]
    pub fn digits(self) -> Matches {
        self.between(b'0', b'9')
    }

    #[inline(always)]
    pub fn hex_digits(self) -> Matches {
        self.lower_case().between(b'a', b'f') | self.digits()
    }

    /// Right for letters, and turns nothing else into one.
    #[inline(always)]
    fn lower_case(self) -> Chunk {
        Chunk(self.0 | i8x16::splat(0x20))
    }

    #[inline(always)]
    fn between(self, low: u8, high: u8) -> Matches {
        // Moving the range to the top of the signed bytes leaves one comparison to make.
        let moved = self.0 + i8x16::splat(i8::MAX - high as i8);
        Matches(moved.simd_gt(i8x16::splat(i8::MAX - (high - low) as i8 - 1)))
    }
}

impl Matches {
    /// One bit for each byte, the first byte lowest.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.to_bitmask()
    }

    /// How many bytes from the first have passed.
    #[inline(always)]
    pub fn run(self) -> usize {
        self.bits().trailing_ones() as usize
    }
}

impl BitOr for Matches {
    type Output = Matches;

    #[inline(always)]
    fn bitor(self, other: Matches) -> Matches {
        Matches(self.0 | other.0)
    }
}

impl Not for Matches {
    type Output = Matches;

    #[inline(always)]
    fn not(self) -> Matches {
        Matches(!self.0)
    }
}
