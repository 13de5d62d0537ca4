//! Changes of kind, and rounding to machine floats.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::float::{Float, PRECISION, bit_len};
use crate::{EXACT_BITS, Value};

/// A float counts as an integer if only this many of its last bits say otherwise.
const NOISE_BITS: usize = 4;

impl Value {
    /// The same number with kind `Int`, or unknown if it is not an integer.
    #[inline]
    pub fn to_int(&self) -> Value {
        match self {
            Value::Int(x) => Value::Int(*x),
            _ => self.other_to_int(),
        }
    }

    fn other_to_int(&self) -> Value {
        match self {
            Value::BigInt(_) => self.clone(),
            Value::Fraction(x) if x.is_int() => Value::from_big(x.numerator().clone()),
            Value::Float(x) if has_modest_exponent(x) => nearby_integer(x).map_or(Value::Unknown, Value::from_big),
            Value::Complex(_) => self.to_float().to_int(),
            _ => Value::Unknown,
        }
    }

    /// The same number with kind `Float`, or unknown if it is not a real number.
    pub fn to_float(&self) -> Value {
        match self {
            Value::Int(x) => Value::Fraction(Arc::new((*x).into())),
            Value::BigInt(x) => Value::from_fraction(IBig::clone(x).into()),
            Value::Fraction(_) | Value::Float(_) => self.clone(),
            Value::Complex(parts) if parts[1].sign() == 0 => parts[0].to_float(),
            _ => Value::Unknown,
        }
    }

    /// The same number with kind `Complex`, or unknown if it is not a number.
    pub fn to_complex(&self) -> Value {
        match self {
            Value::Complex(_) => self.clone(),
            _ => Value::complex(self, &Value::Int(0)),
        }
    }

    /// The nearest `f64`, which may be infinite. Kinds other than `Int` and `Float` give 0.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match self {
            Value::Int(x) => *x as f64,
            _ => self.machine_fraction().map_or(0.0, |x| x.to_f64().value()),
        }
    }

    /// The nearest `f32`, which may be infinite. Kinds other than `Int` and `Float` give 0.
    #[inline]
    pub fn to_f32(&self) -> f32 {
        match self {
            Value::Int(x) => *x as f32,
            _ => self.machine_fraction().map_or(0.0, |x| x.to_f32().value()),
        }
    }

    /// What a `float64` holds of this number, or a `complex128` of a complex one; `None` on overflow.
    pub fn round_f64(&self) -> Option<Value> {
        self.round_with(Value::to_f64)
    }

    /// What a `float32` holds of this number, or a `complex64` of a complex one; `None` on overflow.
    pub fn round_f32(&self) -> Option<Value> {
        self.round_with(|x| x.to_f32().into())
    }

    fn round_with(&self, nearest: fn(&Value) -> f64) -> Option<Value> {
        match self {
            Value::Complex(parts) => {
                Some(Value::complex(&parts[0].round_with(nearest)?, &parts[1].round_with(nearest)?))
            }
            _ if self.is_real() => Some(nearest(self)).filter(|x| x.is_finite()).map(Value::from_f64),
            _ => Some(Value::Unknown),
        }
    }

    /// A fraction of bounded size that rounds to the same machine floats.
    fn machine_fraction(&self) -> Option<Cow<'_, RBig>> {
        match self {
            Value::Fraction(x) => Some(Cow::Borrowed(x)),
            _ => {
                let x = self.as_float()?;
                let magnitude = x.magnitude().clamp(-(EXACT_BITS as i64), EXACT_BITS as i64);
                let clamped = Float::exact(x.mantissa().clone(), magnitude - bit_len(x.mantissa()) as i64);
                Some(Cow::Owned(clamped.to_fraction()))
            }
        }
    }

    // Each of the next three holds all that the one before it holds. An operator works in the
    // first that holds both operands.

    pub(crate) fn as_big(&self) -> Option<Cow<'_, IBig>> {
        match self {
            Value::Int(x) => Some(Cow::Owned((*x).into())),
            Value::BigInt(x) => Some(Cow::Borrowed(x)),
            _ => None,
        }
    }

    pub(crate) fn as_fraction(&self) -> Option<Cow<'_, RBig>> {
        match self {
            Value::Fraction(x) => Some(Cow::Borrowed(x)),
            _ => self.as_big().map(|x| Cow::Owned(x.into_owned().into())),
        }
    }

    pub(crate) fn as_float(&self) -> Option<Cow<'_, Float>> {
        match self {
            Value::Float(x) => Some(Cow::Borrowed(x)),
            Value::Fraction(x) => Some(Cow::Owned(Float::from_fraction(x))),
            _ => self.as_big().map(|x| Cow::Owned(Float::from_int(x.into_owned()))),
        }
    }
}

/// Whether the number is close enough to 1, in orders of magnitude, to be written as a fraction.
pub(crate) fn has_modest_exponent(x: &Float) -> bool {
    x.magnitude().unsigned_abs() < EXACT_BITS as u64
}

/// The integer that `x` is, or would be but for rounding errors in the operations that made it.
fn nearby_integer(x: &Float) -> Option<IBig> {
    let without_noise = |increase: bool| x.shorten(PRECISION - NOISE_BITS, |_, _| increase);
    let integer = [x.clone(), without_noise(false), without_noise(true)].into_iter().find(Float::is_integer)?;
    Some(integer.mantissa() << integer.exponent() as usize)
}
