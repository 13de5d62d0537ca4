//! Where the lines of the source start.
//!
//! The printer asks for the line of nearly every other token, so this is one bit for each byte, with a running count
//! for each word of bits. It is also how passes add and remove line breaks: the text stays as it is, and the printer
//! believes the table.

use wide::u8x16;

const WORD: u32 = u64::BITS;

pub(crate) struct Lines {
    /// A bit is set for each offset at which a line starts. Offsets past the end of the text count as its last.
    starts: Vec<u64>,
    /// How many lines start before each word. Empty until the edits are done.
    counts: Vec<u32>,
}

impl Lines {
    pub fn new(source: &str) -> Lines {
        // A final line feed starts no line.
        let text = source.strip_suffix('\n').unwrap_or(source).as_bytes();
        let (words, rest) = text.as_chunks();
        let last = std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0));
        let mut carry = 1;
        let mut starts_in = |word| {
            let line_feeds = line_feeds(word);
            line_feeds << 1 | std::mem::replace(&mut carry, line_feeds >> (WORD - 1))
        };
        let mut starts = Vec::with_capacity(words.len() + 2);
        starts.extend(words.iter().map(&mut starts_in));
        starts.extend([starts_in(&last), 0]);
        Lines { starts, counts: Vec::new() }
    }

    /// Numbers the lines as they are now, for [`Lines::line`].
    pub fn number(&mut self) {
        let mut count = 0;
        self.counts = Vec::with_capacity(self.starts.len());
        for word in &self.starts {
            self.counts.push(count);
            count += word.count_ones();
        }
    }

    /// The word of `offset`, and a mask of the bits up to and including its own.
    #[inline(always)]
    fn locate(&self, offset: u32) -> (usize, u64) {
        (((offset / WORD) as usize).min(self.starts.len() - 1), u64::MAX >> (WORD - 1 - offset % WORD))
    }

    /// Counts from 1.
    #[inline]
    pub fn line(&self, offset: u32) -> u32 {
        let (word, mask) = self.locate(offset);
        self.counts[word] + (self.starts[word] & mask).count_ones()
    }

    /// Whether `to` is on a later line than `from`.
    #[inline]
    pub fn is_broken(&self, from: u32, to: u32) -> bool {
        let ((mut word, before), (last, mask)) = (self.locate(from), self.locate(to));
        let mut starts = self.starts[word] & !before;
        while word < last && starts == 0 {
            word += 1;
            starts = self.starts[word];
        }
        word < last || word == last && starts & mask != 0
    }

    /// How many lines `to` is below `from`, up to `limit`.
    #[inline]
    pub fn distance(&self, from: u32, to: u32, limit: u32) -> u32 {
        let ((mut word, before), (last, mask)) = (self.locate(from), self.locate(to));
        let (mut starts, mut count) = (self.starts[word] & !before, 0);
        while word <= last && count < limit {
            if word == last {
                starts &= mask;
            }
            if starts == 0 {
                word += 1;
                starts = self.starts.get(word).copied().unwrap_or(0);
            } else {
                count += 1;
                starts &= starts - 1;
            }
        }
        count
    }

    pub fn is_line_start(&self, offset: u32) -> bool {
        self.starts[self.locate(offset).0] >> (offset % WORD) & 1 != 0
    }

    pub fn line_start(&self, offset: u32) -> u32 {
        let (mut word, mut mask) = self.locate(offset);
        while self.starts[word] & mask == 0 {
            (word, mask) = (word - 1, u64::MAX);
        }
        word as u32 * WORD + (self.starts[word] & mask).ilog2()
    }

    pub fn next_line_start(&self, offset: u32) -> Option<u32> {
        self.first_start_between(offset, u32::MAX)
    }

    /// The first line start after `from`, up to and including `to`.
    fn first_start_between(&self, from: u32, to: u32) -> Option<u32> {
        let ((first, before), (last, _)) = (self.locate(from), self.locate(to));
        let bits = |word: usize| self.starts[word] & if word == first { !before } else { u64::MAX };
        let word = (first..=last).find(|&word| bits(word) != 0)?;
        Some(word as u32 * WORD + bits(word).trailing_zeros()).filter(|&start| start <= to)
    }

    /// Makes a line start at `offset`, or not.
    pub fn set_line_start(&mut self, offset: u32, starts: bool) {
        let (word, bit) = (self.locate(offset).0, offset % WORD);
        self.starts[word] = self.starts[word] & !(1 << bit) | u64::from(starts) << bit;
    }

    /// Joins the line of `offset` and the next.
    pub fn join_next(&mut self, offset: u32) {
        if let Some(start) = self.next_line_start(offset) {
            self.set_line_start(start, false);
        }
    }

    /// Puts `from` and `to` on one line.
    pub fn join(&mut self, mut from: u32, to: u32) {
        while let Some(start) = self.first_start_between(from, to) {
            self.set_line_start(start, false);
            from = start;
        }
    }

    /// Leaves at most one line break between `from` and `to`, and so no empty line.
    pub fn close_gap(&mut self, from: u32, to: u32) {
        if let Some(start) = self.first_start_between(from, to) {
            self.join(start, to);
        }
    }
}

#[inline(always)]
fn line_feeds(bytes: &[u8; WORD as usize]) -> u64 {
    let in_chunk = |chunk: &[u8; 16]| u8x16::from_array(*chunk).simd_eq(u8x16::splat(b'\n')).to_bitmask();
    bytes.as_chunks().0.iter().rev().fold(0, |bits, chunk| bits << 16 | u64::from(in_chunk(chunk)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_agree_with_counting() {
        let source: String = (0..30).map(|n| "x".repeat(n * n % 71) + "\n").collect::<String>() + "end";
        let mut lines = Lines::new(&source);
        lines.number();
        let line = |offset: u32| 1 + source[..offset as usize].matches('\n').count() as u32;
        for from in 0..source.len() as u32 {
            assert_eq!(lines.line(from), line(from));
            assert_eq!(lines.line_start(from) as usize, source[..from as usize].rfind('\n').map_or(0, |at| at + 1));
            for to in (0..source.len() as u32).step_by(37) {
                assert_eq!(lines.is_broken(from, to), line(from) < line(to));
                assert_eq!(lines.distance(from, to, 2), line(to).saturating_sub(line(from)).min(2));
            }
        }
    }
}
