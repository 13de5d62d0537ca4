//! Which consecutive lines of a list share their columns. A key that is far wider or narrower than those above it
//! starts anew, so that one long key does not push all values to the right.

/// Sizes up to this are always in proportion to each other.
const SMALL: u32 = 40;
/// A size must be within this factor of the geometric mean of those before it.
const MAX_RATIO: f64 = 2.5;
/// The first release that interpolates linearly between powers of two, to get the same answer on every processor.
const INTERPOLATING_RELEASE: u32 = 27;

/// The sizes of the elements since the columns last ended.
pub(super) struct Sizes {
    interpolates: bool,
    /// Of the last element, if that was one line.
    last: Option<u32>,
    count: u32,
    sum_of_logs: f64,
    /// Neighbours often have the same size.
    last_log: (u32, f64),
}

impl Sizes {
    pub fn new(release: u32) -> Sizes {
        Sizes {
            interpolates: release >= INTERPOLATING_RELEASE,
            last: None,
            count: 0,
            sum_of_logs: 0.0,
            last_log: (1, 0.0),
        }
    }

    pub fn clear(&mut self) {
        (self.count, self.sum_of_logs) = (0, 0.0);
    }

    #[inline]
    pub fn push(&mut self, size: Option<u32>) {
        self.last = size;
        if let Some(size) = size {
            if size != self.last_log.0 {
                self.last_log = (size, self.log(size));
            }
            self.sum_of_logs += self.last_log.1;
            self.count += 1;
        }
    }

    pub fn is_in_proportion(&self, size: Option<u32>) -> bool {
        let Some((last, size)) = self.last.zip(size) else { return false };
        last.max(size) <= SMALL || {
            let ratio = f64::from(size) / self.exp(self.sum_of_logs / f64::from(self.count));
            1.0 < MAX_RATIO * ratio && ratio < MAX_RATIO
        }
    }

    fn log(&self, size: u32) -> f64 {
        let power = size.ilog2();
        if self.interpolates {
            f64::from(power) + (f64::from(size) / f64::from(1 << power) - 1.0)
        } else {
            f64::from(size).ln()
        }
    }

    fn exp(&self, log: f64) -> f64 {
        if self.interpolates { (1.0 + log.fract()) * f64::from(1 << log as u32) } else { log.exp() }
    }
}
