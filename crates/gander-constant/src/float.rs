//! Binary floats for numbers too large, too small or too long to keep as fractions.
//!
//! Every operation computes an exact result and rounds it once, to nearest with ties to even. That
//! defines each bit, so the results are the compiler's. Exponents have 64 bits while a `Value`
//! admits 32, so nothing in here overflows.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// The bits of a mantissa.
pub const PRECISION: usize = 512;

/// `mantissa * 2^exponent`. The mantissa is odd, or both are zero, so a number has one form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    mantissa: IBig,
    exponent: i64,
}

/// The number of bits in the absolute value.
pub fn bit_len(x: &IBig) -> usize {
    let (_, words) = x.as_sign_words();
    words.last().map_or(0, |top| size_of_val(words) * 8 - top.leading_zeros() as usize)
}

impl Float {
    pub const ZERO: Float = Float { mantissa: IBig::ZERO, exponent: 0 };

    /// Keeps every bit of the mantissa, however many.
    pub fn exact(mantissa: IBig, exponent: i64) -> Float {
        match mantissa.trailing_zeros() {
            Some(zeros) => Float { mantissa: mantissa >> zeros, exponent: exponent + zeros as i64 },
            None => Float::ZERO,
        }
    }

    pub fn from_int(x: IBig) -> Float {
        Float::exact(x, 0).round(PRECISION)
    }

    pub fn from_fraction(x: &RBig) -> Float {
        Float::exact(x.numerator().clone(), 0).div(&Float::exact(x.denominator().clone().into(), 0))
    }

    pub fn mantissa(&self) -> &IBig {
        &self.mantissa
    }

    pub fn exponent(&self) -> i64 {
        self.exponent
    }

    /// The `n` with `2^(n-1) <= |self| < 2^n`; 0 for zero.
    pub fn magnitude(&self) -> i64 {
        self.exponent + bit_len(&self.mantissa) as i64
    }

    pub fn is_integer(&self) -> bool {
        self.exponent >= 0
    }

    /// Takes as many bits as the exponent says: check the magnitude first.
    pub fn to_fraction(&self) -> RBig {
        let shift = self.exponent.unsigned_abs() as usize;
        if self.is_integer() {
            RBig::from(&self.mantissa << shift)
        } else {
            RBig::from_parts(self.mantissa.clone(), UBig::ONE << shift)
        }
    }

    pub fn neg(&self) -> Float {
        Float { mantissa: -&self.mantissa, exponent: self.exponent }
    }

    pub fn add(&self, other: &Float) -> Float {
        // Aligning with a term that cannot reach the last bit might take gigabytes.
        let negligible = |small: &Float, large: &Float| {
            small.mantissa.is_zero()
                || !large.mantissa.is_zero() && large.magnitude() - small.magnitude() > PRECISION as i64 + 2
        };
        if negligible(other, self) {
            return self.clone();
        }
        if negligible(self, other) {
            return other.clone();
        }
        let exponent = self.exponent.min(other.exponent);
        let aligned = |x: &Float| &x.mantissa << (x.exponent - exponent) as usize;
        Float::exact(aligned(self) + aligned(other), exponent).round(PRECISION)
    }

    pub fn sub(&self, other: &Float) -> Float {
        self.add(&other.neg())
    }

    pub fn mul(&self, other: &Float) -> Float {
        self.exact_mul(other).round(PRECISION)
    }

    /// The divisor must not be zero.
    pub fn div(&self, divisor: &Float) -> Float {
        let shift = (PRECISION + 2 + bit_len(&divisor.mantissa)).saturating_sub(bit_len(&self.mantissa));
        let (quotient, remainder) = (&self.mantissa << shift).div_rem(&divisor.mantissa);
        // One more bit stands for the remainder, so that an inexact quotient never looks like a tie.
        let sticky = if remainder.is_zero() { IBig::ZERO } else { quotient.signum() };
        Float::exact((quotient << 1) + sticky, self.exponent - divisor.exponent - shift as i64 - 1).round(PRECISION)
    }

    pub fn compare(&self, other: &Float) -> Ordering {
        self.sub(other).mantissa.cmp(&IBig::ZERO)
    }

    /// `self * 10^power`, in time logarithmic in the power.
    pub fn scale_by_ten(&self, power: i64) -> Float {
        const WORKING_PRECISION: usize = PRECISION + 128;
        let ten = Float::exact(10.into(), 0);
        let count = power.unsigned_abs();
        let mut factor = Float::exact(IBig::ONE, 0);
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            factor = factor.exact_mul(&factor).round(WORKING_PRECISION);
            if count >> bit & 1 == 1 {
                factor = factor.exact_mul(&ten);
            }
        }
        if power < 0 { self.div(&factor) } else { self.mul(&factor) }
    }

    /// Shortens the mantissa to `bits`. `increase` sees its absolute value and how many bits go,
    /// and says whether to move away from zero.
    pub fn shorten(&self, bits: usize, increase: impl Fn(&UBig, usize) -> bool) -> Float {
        let excess = bit_len(&self.mantissa).saturating_sub(bits);
        if excess == 0 {
            return self.clone();
        }
        let long = (&self.mantissa).unsigned_abs();
        let short = (&long >> excess) + u8::from(increase(&long, excess));
        Float::exact(IBig::from_parts(self.mantissa.sign(), short), self.exponent + excess as i64)
    }

    /// To nearest, ties to even.
    pub fn round(&self, bits: usize) -> Float {
        // The mantissa is odd, so the only tie is the loss of exactly one bit.
        self.shorten(bits, |long, excess| long.bit(excess - 1) && (excess > 1 || long.bit(excess)))
    }

    fn exact_mul(&self, other: &Float) -> Float {
        Float::exact(&self.mantissa * &other.mantissa, self.exponent + other.exponent)
    }
}
