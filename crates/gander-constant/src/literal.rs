//! The values of literals. Spec: <https://go.dev/ref/spec#Integer_literals> and what follows it.
//!
//! The scanner has judged the spelling already, so malformed text need only do no harm.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use gander_syntax::ast::LiteralKind;
use gander_syntax::{unquote, unquote_rune};

use crate::Value;
use crate::convert::has_modest_exponent;
use crate::float::{Float, PRECISION, bit_len};

/// The compiler refuses a number written with more bytes than this.
pub const MAX_NUMBER_LEN: usize = 10_000;

impl Value {
    /// The value of a well-formed literal, quotes included.
    ///
    /// Unknown for a number longer than [`MAX_NUMBER_LEN`], or with an exponent beyond 32 bits.
    #[inline]
    pub fn literal(kind: LiteralKind, text: &[u8]) -> Value {
        match kind {
            LiteralKind::String => Value::string(&unquote(text)),
            LiteralKind::Rune => Value::Int(unquote_rune(text).into()),
            _ if text.len() > MAX_NUMBER_LEN => Value::Unknown,
            LiteralKind::Int => integer(text),
            LiteralKind::Float => real(text).unwrap_or(Value::Unknown),
            LiteralKind::Imaginary => {
                text.strip_suffix(b"i").and_then(real).map_or(Value::Unknown, |im| Value::complex(&Value::Int(0), &im))
            }
        }
    }
}

/// The value of a well-formed integer literal, if it is plain decimal or hexadecimal and not long. Nearly all are.
#[inline]
pub fn short_integer(text: &[u8]) -> Option<i64> {
    let (radix, digits) = match text {
        [b'0', b'x', digits @ ..] => (16, digits),
        [b'0', _, ..] => return None,
        _ => (10, text),
    };
    // A letter has its value in the low bits, less nine, and a bit that no digit has.
    let add = |value: i64, &byte: &u8| (byte != b'_').then(|| value * radix + i64::from((byte & 15) + 9 * (byte >> 6)));
    if digits.len() < 16 { digits.iter().try_fold(0, add) } else { None }
}

fn integer(text: &[u8]) -> Value {
    let (radix, digits) = match split_radix(text) {
        (10, [b'0', ..]) => (8, text),
        prefixed => prefixed,
    };
    let word = || u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok().map(Value::from_u64);
    let large = || Some(Value::from_big(natural(digits, radix)?.into()));
    short_integer(text).map(Value::Int).or_else(word).or_else(large).unwrap_or(Value::Unknown)
}

fn real(text: &[u8]) -> Option<Value> {
    let (radix, text) = split_radix(text);
    let marker = if radix == 10 { b'e' } else { b'p' };
    let mut parts = text.splitn(2, |byte| byte.to_ascii_lowercase() == marker);
    let digits = parts.next()?;
    let exponent: i64 = parts.next().map_or(Some(0), |exponent| without_separators(exponent).parse().ok())?;
    let places = digits.iter().skip_while(|&&byte| byte != b'.').filter(|byte| byte.is_ascii_hexdigit()).count() as i64;

    let mantissa = IBig::from(natural(digits, radix)?);
    if mantissa.is_zero() {
        return Some(Value::from_fraction(RBig::ZERO));
    }
    // The value is `mantissa * base^power`.
    let (base, digit_weight) = if radix == 10 { (10, 1) } else { (2, radix.ilog2().into()) };
    let power = exponent.checked_sub(places * digit_weight)?;
    // Only the power of two in `base^power` counts here, as it does for the compiler.
    let mantissa_bits = bit_len(&mantissa) as i64;
    i32::try_from(power.checked_add(mantissa_bits)?).ok()?;

    let plainly_modest = mantissa_bits < 1000 && power.abs() < 500;
    if !plainly_modest {
        let rounded = match base {
            10 => Float::exact(mantissa.clone(), 0).scale_by_ten(power),
            _ => Float::exact(mantissa.clone(), power).round(PRECISION),
        };
        if rounded.magnitude() < i32::MIN.into() {
            return Some(Value::from_fraction(RBig::ZERO));
        }
        if !has_modest_exponent(&rounded) {
            return Some(Value::from_float(rounded));
        }
    }
    // A literal of modest size keeps all its digits, however many there are.
    let scale = UBig::from_word(base).pow(power.unsigned_abs() as usize);
    let exact = if power < 0 { RBig::from_parts(mantissa, scale) } else { RBig::from(mantissa * scale) };
    Some(Value::Fraction(Arc::new(exact)))
}

#[inline]
fn split_radix(text: &[u8]) -> (u32, &[u8]) {
    match text {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'o' | b'O', digits @ ..] => (8, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        _ => (10, text),
    }
}

/// Reads all digits as one integer, passing over a radix point.
fn natural(digits: &[u8], radix: u32) -> Option<UBig> {
    UBig::from_str_radix(&without_separators(digits), radix).ok()
}

fn without_separators(text: &[u8]) -> String {
    text.iter().filter(|byte| !matches!(byte, b'_' | b'.')).map(|&byte| char::from(byte)).collect()
}
