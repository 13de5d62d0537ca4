//! Three spellings of a value: short for messages, exact, and as Go source.

use std::f64::consts::LOG10_2;
use std::fmt;

use dashu_int::ops::UnsignedAbs;
use gander_syntax::quote;

use crate::Value;
use crate::float::{Float, bit_len};
use crate::rope::Rope;

/// The characters that a message gives to a string, quotes included.
const SHORT_STRING_CHARS: usize = 72;

/// The significant digits that a message gives to a float.
const SHORT_DIGITS: usize = 6;

/// The significant digits of a float in Go source, give or take one.
const SOURCE_DIGITS: i64 = 25;

/// The form in the compiler's messages: long strings are cut and floats are rounded.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Unknown => f.write_str("unknown"),
            Value::Bool(x) => write!(f, "{x}"),
            Value::Int(x) => write!(f, "{x}"),
            Value::BigInt(x) => write!(f, "{x}"),
            Value::Fraction(x) => Value::from_float(Float::from_fraction(x)).fmt(f),
            Value::Float(x) => f.write_str(&short_float(x, self.to_f64())),
            Value::Complex(parts) => f.write_str(&complex(parts, Value::to_string)),
            Value::String(x) => f.write_str(&short_string(x)),
        }
    }
}

impl Value {
    /// A form that loses nothing, as go/constant's `ExactString` gives it: `1/3`, `0x.8p+5000`.
    ///
    /// A string too long for [`Value::as_bytes`] gets its short form.
    pub fn exact_string(&self) -> String {
        match self {
            Value::Fraction(x) => x.to_string(),
            Value::Float(x) => hexadecimal(x),
            Value::Complex(parts) => complex(parts, Value::exact_string),
            _ => self.as_bytes().map_or_else(|| self.to_string(), quote),
        }
    }

    /// A Go expression of the same kind. Floats keep at least 24 significant digits.
    pub fn go_syntax(&self) -> String {
        match self {
            Value::Fraction(x) => source_float(&Float::from_fraction(x)),
            Value::Float(x) => source_float(x),
            Value::Complex(parts) => complex(parts, Value::go_syntax),
            _ => self.exact_string(),
        }
    }
}

fn complex([re, im]: &[Value; 2], spell: fn(&Value) -> String) -> String {
    format!("({} + {}i)", spell(re), spell(im))
}

pub(crate) fn short_string(rope: &Rope) -> String {
    // At four bytes a character, this is enough to tell whether the whole string would fit.
    let quoted = quote(&rope.prefix(4 * SHORT_STRING_CHARS));
    if quoted.chars().count() <= SHORT_STRING_CHARS {
        return quoted;
    }
    quoted.chars().take(SHORT_STRING_CHARS - "...".len()).chain("...".chars()).collect()
}

fn short_float(x: &Float, nearest: f64) -> String {
    if nearest.is_infinite() || nearest == 0.0 && !x.mantissa().is_zero() {
        return short_beyond_f64(x);
    }
    let short = six_digits(nearest);
    // "1" for 1.0000001 would make a message about truncation look absurd.
    if x.is_integer() || short.contains('.') { short } else { shortest(nearest) }
}

/// The fewest digits that identify `x`. Of two equally good last digits Go takes the even one.
fn shortest(x: f64) -> String {
    let any = Decimal::parse(&format!("{x:e}"));
    let even = format!("{x:.*e}", any.digits.len() - 1);
    if even.parse() == Ok(x) { Decimal::parse(&even) } else { any }.spell(SHORT_DIGITS)
}

/// The digits come from a logarithm in `f64`, as the compiler's do, so the last may be off.
fn short_beyond_f64(x: &Float) -> String {
    let fraction = Value::from_float(Float::exact(x.mantissa().clone(), x.exponent() - x.magnitude())).to_f64();
    let logarithm = x.magnitude() as f64 * LOG10_2;
    let (digits, power) = (fraction * 10_f64.powf(logarithm.fract()), logarithm as i64);
    let (digits, power) = match digits.abs() {
        ..0.999_999_5 => (digits * 10.0, power - 1),
        10.0.. => (digits / 10.0, power + 1),
        _ => (digits, power),
    };
    format!("{}e{power:+}", six_digits(digits))
}

fn six_digits(x: f64) -> String {
    Decimal::parse(&format!("{x:.*e}", SHORT_DIGITS - 1)).spell(SHORT_DIGITS)
}

fn source_float(x: &Float) -> String {
    if x.mantissa().is_zero() {
        return "0.0".into();
    }
    let scale = SOURCE_DIGITS - (x.magnitude() as f64 * LOG10_2) as i64;
    let digits = x.scale_by_ten(scale).to_fraction().round().to_string();
    let power = digits.trim_start_matches('-').len() as i64 - 1 - scale;
    let text = Decimal::new(&digits, power).spell(SOURCE_DIGITS as usize - 1);
    if text.contains(['.', 'e']) { text } else { text + ".0" }
}

fn hexadecimal(x: &Float) -> String {
    if x.mantissa().is_zero() {
        return "0".into();
    }
    let bits = bit_len(x.mantissa());
    let digits = x.mantissa().unsigned_abs() << (bits.next_multiple_of(4) - bits);
    let sign = if *x.mantissa() < 0.into() { "-" } else { "" };
    format!("{sign}0x.{digits:x}p{:+}", x.magnitude())
}

/// `d.ddd * 10^power`, without trailing zeros.
struct Decimal {
    sign: &'static str,
    digits: String,
    power: i64,
}

impl Decimal {
    fn new(mantissa: &str, power: i64) -> Decimal {
        let digits = mantissa.trim_end_matches(['0', '.']).replace(['-', '.'], "");
        Decimal { sign: if mantissa.starts_with('-') { "-" } else { "" }, digits, power }
    }

    /// Reads what Rust's `{:e}` writes.
    fn parse(text: &str) -> Decimal {
        let (mantissa, power) = text.split_once('e').unwrap_or((text, ""));
        Decimal::new(mantissa, power.parse().unwrap_or(0))
    }

    /// Go's `%g`: plain digits, unless more than `width` of them would precede the point.
    fn spell(&self, width: usize) -> String {
        let Decimal { sign, digits, power } = self;
        let with_point = |after: usize| match digits.split_at_checked(after) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{sign}{whole}.{fraction}"),
            _ => format!("{sign}{digits:0<after$}"),
        };
        match *power {
            -4..0 => format!("{sign}0.{}{digits}", "0".repeat((-power - 1) as usize)),
            0.. if *power < width as i64 => with_point(*power as usize + 1),
            _ => format!("{}e{power:+03}", with_point(1)),
        }
    }
}
