//! Passing over a block without making tokens.
//!
//! Only braces matter, and the comments and literals that may hide them. On text without lexical errors this finds
//! the brace that the scanner would. On other text its answer does not matter, since parsing the block then fails.

use super::Scanner;
use super::chunk::{Chunk, Matches, WIDTH, find, load};
use super::comment::may_be_directive;
use crate::{Span, TokenKind};

const STRIDE: usize = u64::BITS as usize;

impl Scanner<'_> {
    /// At an opening brace, moves to the token after the matching one and returns the block's extent. Stays put if the
    /// block is not closed or has a directive.
    pub fn skip_block(&mut self) -> Option<Span> {
        let end = block_end(self.source, self.at)?;
        let span = Span::new(self.start, end as u32);
        self.finish(TokenKind::RightBrace, end);
        self.next();
        Some(span)
    }
}

/// `at` is just inside the block.
fn block_end(source: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 1;
    while at < source.len() {
        let bytes: [u8; STRIDE] = load(source, at);
        let openers = positions(&bytes, |chunk| chunk.any_of(*b"\"'`/"));
        let before_opener = !openers & openers.wrapping_sub(1);
        let mut braces = positions(&bytes, |chunk| chunk.any_of(*b"{}")) & before_opener;
        while braces != 0 {
            let brace = at + braces.trailing_zeros() as usize;
            // The byte `|` lies between `{` and `}`, so this adds 1 or -1 without a branch.
            depth += i32::from(b'|') - i32::from(source[brace]);
            if depth == 0 {
                return Some(brace + 1);
            }
            braces &= braces - 1;
        }
        at += openers.trailing_zeros() as usize;
        if openers != 0 {
            at = comment_or_literal_end(source, at)?;
        }
    }
    None
}

#[inline(always)]
fn positions(bytes: &[u8; STRIDE], test: impl Fn(Chunk) -> Matches) -> u64 {
    let mut bits = 0;
    for (i, &chunk) in bytes.as_chunks().0.iter().enumerate() {
        bits |= u64::from(test(Chunk::new(chunk)).bits()) << (i * WIDTH);
    }
    bits
}

/// `at` is a quote or a slash.
#[inline(always)]
fn comment_or_literal_end(source: &[u8], at: usize) -> Option<usize> {
    match &source[at..] {
        text @ [b'/', ..] if may_be_directive(text) => None,
        [b'/', b'/', ..] => Some(find(source, at + 2, |chunk| chunk.any_of(*b"\n\0"))),
        [b'/', b'*', rest @ ..] => Some(at + 2 + memchr::memmem::find(rest, b"*/")? + 2),
        [b'`', rest @ ..] => Some(at + 1 + memchr::memchr(b'`', rest)? + 1),
        [quote @ (b'"' | b'\''), ..] => quoted_end(source, at + 1, *quote),
        _ => Some(at + 1),
    }
}

#[inline(always)]
fn quoted_end(source: &[u8], mut at: usize, quote: u8) -> Option<usize> {
    loop {
        at = find(source, at, |chunk| chunk.any_of([quote, b'\\', 0]));
        match *source.get(at)? {
            b'\\' => at += 2,
            0 => return None,
            _ => return Some(at + 1),
        }
    }
}
