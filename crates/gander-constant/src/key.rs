//! Values as hash keys, to find repeated cases and map keys in linear time.

use std::sync::Arc;

use dashu_int::IBig;

use crate::Value;
use crate::float::Float;
use crate::rope::Rope;

/// Equal for values that are exactly equal, whatever their kinds: `1`, `1.0` and `1 + 0i`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(Canonical);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Canonical {
    Bool(bool),
    String(Arc<Rope>),
    Int(i64),
    /// Any other real number, as a float over an odd denominator in lowest terms.
    Real(Box<(Float, IBig)>),
    /// The imaginary part is not zero.
    Complex(Box<[Key; 2]>),
}

impl Value {
    /// `None` for an unknown value, which equals nothing.
    #[inline]
    pub fn key(&self) -> Option<Key> {
        Some(Key(match self {
            Value::Unknown => return None,
            Value::Bool(x) => Canonical::Bool(*x),
            Value::String(x) => Canonical::String(x.clone()),
            Value::Int(x) => Canonical::Int(*x),
            Value::BigInt(x) => real(x, 0, &IBig::ONE),
            Value::Fraction(x) => real(x.numerator(), 0, x.denominator().as_ibig()),
            Value::Float(x) => real(x.mantissa(), x.exponent(), &IBig::ONE),
            Value::Complex(parts) if parts[1].sign() == 0 => return parts[0].key(),
            Value::Complex(parts) => Canonical::Complex(Box::new([parts[0].key()?, parts[1].key()?])),
        }))
    }
}

/// `numerator * 2^exponent / denominator`, given in lowest terms.
fn real(numerator: &IBig, exponent: i64, denominator: &IBig) -> Canonical {
    let twos = denominator.trailing_zeros().unwrap_or(0);
    let (above, below) = (Float::exact(numerator.clone(), exponent - twos as i64), denominator >> twos);
    if below.is_one()
        && above.is_integer()
        && above.magnitude() <= i64::BITS.into()
        && let Ok(small) = i64::try_from(above.mantissa() << above.exponent() as usize)
    {
        return Canonical::Int(small);
    }
    Canonical::Real(Box::new((above, below)))
}
