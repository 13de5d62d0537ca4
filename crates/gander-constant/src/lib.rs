//! The values of Go's constant expressions, computed as the compiler computes them.
//!
//! Spec: <https://go.dev/ref/spec#Constants>
//!
//! Integers are exact. Other real numbers are exact fractions until the numerator or the
//! denominator reaches 4096 bits, and floats of 512 bits from then on. The compiler switches at
//! the same point, which matters because it decides whether a result is still an integer.
//!
//! A value has no type: whether it fits one is the checker's question. Nothing here panics. An
//! operation without an answer gives [`Value::Unknown`], and so does every operation on that.
//!
//! ```
//! use gander_constant::Value;
//! use gander_syntax::ast::{BinaryOp, LiteralKind};
//!
//! let tenth = Value::literal(LiteralKind::Float, b"0.1");
//! let three = Value::binary(&tenth, BinaryOp::Mul, &Value::Int(30));
//! assert_eq!(three.to_int().as_i64(), Some(3));
//! ```

mod convert;
mod float;
mod format;
mod key;
mod literal;
mod operators;
mod rope;

use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use crate::float::{Float, bit_len};
pub use crate::key::Key;
pub use crate::literal::{MAX_NUMBER_LEN, short_integer};
use crate::rope::Rope;

/// Fractions stay exact while both of their parts have fewer bits than this.
const EXACT_BITS: usize = 4096;

/// Longer integers are unknown. Go allows 512 bits in results and 40,000 in literals.
const MAX_INT_BITS: usize = 1 << 17;

/// The value of a constant. Cloning is cheap.
///
/// Build and match `Unknown`, `Bool` and `Int` directly; reach the rest through the methods.
#[derive(Clone, Debug)]
pub enum Value {
    Unknown,
    Bool(bool),
    /// Every integer that fits.
    Int(i64),
    #[doc(hidden)]
    BigInt(Arc<IBig>),
    #[doc(hidden)]
    Fraction(Arc<RBig>),
    #[doc(hidden)]
    Float(Arc<Float>),
    /// The real and the imaginary part, each of kind `Int` or `Float`.
    #[doc(hidden)]
    Complex(Arc<[Value; 2]>),
    #[doc(hidden)]
    String(Arc<Rope>),
}

const _: () = assert!(size_of::<Value>() <= 16);

/// How a value is held, not what it equals: `2.0` is a `Float`, `2 + 0i` is `Complex`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Unknown,
    Bool,
    String,
    Int,
    Float,
    Complex,
}

impl Value {
    pub fn string(bytes: &[u8]) -> Value {
        Value::String(Rope::new(bytes))
    }

    #[inline]
    pub fn from_u64(x: u64) -> Value {
        i64::try_from(x).map_or_else(|_| Value::from_big(x.into()), Value::Int)
    }

    /// Unknown for infinities and NaN.
    pub fn from_f64(x: f64) -> Value {
        RBig::try_from(x).map_or(Value::Unknown, Value::from_fraction)
    }

    /// Unknown unless both parts are of kind `Int` or `Float`.
    pub fn complex(re: &Value, im: &Value) -> Value {
        if re.is_real() && im.is_real() { Value::Complex(Arc::new([re.clone(), im.clone()])) } else { Value::Unknown }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Value::Unknown => Kind::Unknown,
            Value::Bool(_) => Kind::Bool,
            Value::String(_) => Kind::String,
            Value::Int(_) | Value::BigInt(_) => Kind::Int,
            Value::Fraction(_) | Value::Float(_) => Kind::Float,
            Value::Complex(_) => Kind::Complex,
        }
    }

    #[inline]
    pub fn is_unknown(&self) -> bool {
        matches!(self, Value::Unknown)
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        match *self {
            Value::Bool(x) => Some(x),
            _ => None,
        }
    }

    /// The value, if it is of kind `Int` and fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Value::Int(x) => Some(x),
            _ => None,
        }
    }

    /// The value, if it is of kind `Int` and fits.
    #[inline]
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Value::Int(x) => u64::try_from(*x).ok(),
            Value::BigInt(x) => u64::try_from(&**x).ok(),
            _ => None,
        }
    }

    /// A string's length in bytes, in constant time. It saturates at `i64::MAX`.
    #[inline]
    pub fn string_len(&self) -> Option<u64> {
        match self {
            Value::String(rope) => Some(rope.len()),
            _ => None,
        }
    }

    /// A string's bytes. `None` also for a concatenation of more than 256 MiB.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Value::String(rope) => rope.flatten(),
            _ => None,
        }
    }

    /// -1, 0 or 1. A complex number gives 0 only if it is zero.
    ///
    /// What is not a number gives 1, so that an earlier mistake does not look like a zero divisor.
    #[inline]
    pub fn sign(&self) -> i32 {
        let of = |x: &IBig| x.cmp(&IBig::ZERO) as i32;
        match self {
            Value::Int(x) => x.signum() as i32,
            Value::BigInt(x) => of(x),
            Value::Fraction(x) => of(x.numerator()),
            Value::Float(x) => of(x.mantissa()),
            Value::Complex(parts) => parts[0].sign() | parts[1].sign(),
            Value::Unknown | Value::Bool(_) | Value::String(_) => 1,
        }
    }

    /// The number of bits in an integer's absolute value; 0 for other kinds.
    #[inline]
    pub fn bit_len(&self) -> u64 {
        match self {
            Value::Int(x) => u64::from(u64::BITS - x.unsigned_abs().leading_zeros()),
            Value::BigInt(x) => bit_len(x) as u64,
            _ => 0,
        }
    }

    /// A number's real part.
    pub fn real(&self) -> Value {
        match self {
            Value::Complex(parts) => parts[0].clone(),
            _ if self.is_real() => self.clone(),
            _ => Value::Unknown,
        }
    }

    /// A number's imaginary part.
    pub fn imag(&self) -> Value {
        match self {
            Value::Complex(parts) => parts[1].clone(),
            _ if self.is_real() => Value::Int(0),
            _ => Value::Unknown,
        }
    }

    fn is_real(&self) -> bool {
        matches!(self.kind(), Kind::Int | Kind::Float)
    }

    fn from_big(x: IBig) -> Value {
        match i64::try_from(&x) {
            Ok(small) => Value::Int(small),
            Err(_) if bit_len(&x) > MAX_INT_BITS => Value::Unknown,
            Err(_) => Value::BigInt(Arc::new(x)),
        }
    }

    fn from_fraction(x: RBig) -> Value {
        if bit_len(x.numerator()).max(x.denominator().bit_len()) < EXACT_BITS {
            Value::Fraction(Arc::new(x))
        } else {
            Value::from_float(Float::from_fraction(&x))
        }
    }

    /// The compiler's floats have a 32-bit exponent: beyond it they overflow, or vanish.
    fn from_float(x: Float) -> Value {
        match x.magnitude() {
            bits if bits > i32::MAX.into() => Value::Unknown,
            bits if bits < i32::MIN.into() => Value::Float(Arc::new(Float::ZERO)),
            _ => Value::Float(Arc::new(x)),
        }
    }
}
