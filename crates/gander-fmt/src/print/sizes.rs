//! Which consecutive lines of a list share their columns. A key that is far wider or narrower than those above it
//! starts anew, so that one long key does not push all values to the right.

use super::logarithm::Logarithm;

/// Sizes up to this are always in proportion to each other.
const SMALL: u32 = 40;
/// A size must be within this factor of the geometric mean of those before it.
const MAX_RATIO: f64 = 2.5;

/// The sizes of the elements since the columns last ended.
pub(super) struct Sizes {
    logarithm: Logarithm,
    /// Of the last element, if that was one line.
    last: Option<u32>,
    count: u32,
    sum_of_logs: f64,
    /// Neighbours often have the same size.
    last_log: (u32, f64),
}

impl Sizes {
    pub fn new(release: u32) -> Sizes {
        Sizes { logarithm: Logarithm::of_release(release), last: None, count: 0, sum_of_logs: 0.0, last_log: (1, 0.0) }
    }

    pub fn clear(&mut self) {
        (self.count, self.sum_of_logs) = (0, 0.0);
    }

    #[inline]
    pub fn push(&mut self, size: Option<u32>) {
        self.last = size;
        if let Some(size) = size {
            if size != self.last_log.0 {
                self.last_log = (size, self.logarithm.log(size));
            }
            self.sum_of_logs += self.last_log.1;
            self.count += 1;
        }
    }

    pub fn is_in_proportion(&self, size: Option<u32>) -> bool {
        let Some((last, size)) = self.last.zip(size) else { return false };
        last.max(size) <= SMALL || {
            let ratio = f64::from(size) / self.logarithm.exp(self.sum_of_logs / f64::from(self.count));
            1.0 < MAX_RATIO * ratio && ratio < MAX_RATIO
        }
    }
}
