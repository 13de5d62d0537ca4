//! The logarithms from which gofmt computes a geometric mean.
//!
//! A key of 45 bytes below keys of 18 is exactly at the limit, so the last bit of the result decides about alignment.
//! The system's functions would round differently.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

#[derive(Clone, Copy)]
pub(super) enum Logarithm {
    /// As Go computes it on amd64. Up to Go 1.26, gofmt's own answer at the limit depends on the processor.
    Natural,
    /// A straight line between the powers of two, from Go 1.27 on.
    Interpolated,
}

impl Logarithm {
    pub fn of_release(release: u32) -> Logarithm {
        if release >= 27 { Logarithm::Interpolated } else { Logarithm::Natural }
    }

    pub fn log(self, size: u32) -> f64 {
        let (power, mantissa) = (f64::from(size.ilog2()), f64::from(size) / f64::from(1 << size.ilog2()));
        match self {
            Logarithm::Interpolated => power + (mantissa - 1.0),
            Logarithm::Natural if mantissa / 2.0 < FRAC_1_SQRT_2 => ln(power, mantissa - 1.0),
            Logarithm::Natural => ln(power + 1.0, mantissa / 2.0 - 1.0),
        }
    }

    pub fn exp(self, log: f64) -> f64 {
        match self {
            Logarithm::Interpolated => (1.0 + log.fract()) * f64::from(1 << log as u32),
            Logarithm::Natural => exp(log),
        }
    }
}

/// The logarithm of 2^`power` × (1 + `f`), by the method and with the coefficients of Sun's fdlibm.
fn ln(power: f64, f: f64) -> f64 {
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const ODD: [f64; 4] =
        [0.666_666_666_666_673_5, 0.285_714_287_436_623_9, 0.181_835_721_616_180_5, 0.147_981_986_051_165_86];
    const EVEN: [f64; 3] = [0.399_999_999_994_094_2, 0.222_221_984_321_497_84, 0.153_138_376_992_093_73];
    let s = f / (2.0 + f);
    let (square, fourth) = (s * s, (s * s) * (s * s));
    let polynomial = |terms: &[f64]| terms.iter().rfold(0.0, |sum, term| term + fourth * sum);
    let (rest, half_square) = (square * polynomial(&ODD) + fourth * polynomial(&EVEN), 0.5 * f * f);
    power * LN_2[0] - ((half_square - (s * (half_square + rest) + power * LN_2[1])) - f)
}

/// Shibata's method: eight terms of the series for a sixteenth of the argument, and four squarings.
fn exp(x: f64) -> f64 {
    const LN_2: [f64; 2] = [0.693_147_180_559_663, 2.823_529_056_303_157_7e-13];
    const FACTORIALS: [f64; 8] = [1.0, 2.0, 6.0, 24.0, 120.0, 720.0, 5040.0, 40320.0];
    let power = (x * LOG2_E).round_ties_even();
    let small = LN_2.iter().fold(x, |rest, part| (-power).mul_add(*part, rest)) / 16.0;
    let series = small * FACTORIALS.iter().rfold(0.0, |sum: f64, factorial| sum.mul_add(small, 1.0 / factorial));
    // Each step holds the result less one.
    let root = (0..3).fold(series, |y, _| y * (y + 2.0));
    root.mul_add(root + 2.0, 1.0) * f64::from(1 << power as u32)
}
