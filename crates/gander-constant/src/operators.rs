//! Go's operators on constants. Spec: <https://go.dev/ref/spec#Constant_expressions>
//!
//! Nearly all operands are small integers, so each operator tries those inline and leaves the
//! rest to a general function.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;
use gander_syntax::ast::{BinaryOp, UnaryOp};

use crate::float::Float;
use crate::rope::Rope;
use crate::{Kind, MAX_INT_BITS, Value};

impl Value {
    /// `op x`. `unsigned_bits` is the width of an unsigned operand's type, to which `^x` is
    /// confined, and 0 for any other operand.
    #[inline]
    pub fn unary(op: UnaryOp, x: &Value, unsigned_bits: u32) -> Value {
        match (op, x) {
            (UnaryOp::Not, &Value::Bool(x)) => Value::Bool(!x),
            (UnaryOp::Minus, &Value::Int(x)) if x != i64::MIN => Value::Int(-x),
            (UnaryOp::Complement, &Value::Int(x)) if unsigned_bits == 0 => Value::Int(!x),
            (UnaryOp::Complement, &Value::Int(x)) if unsigned_bits <= u64::BITS => {
                Value::from_u64(!x as u64 & u64::MAX >> (u64::BITS - unsigned_bits))
            }
            (UnaryOp::Plus, _) if x.kind() >= Kind::Int => x.clone(),
            (UnaryOp::Minus, _) => negate(x),
            (UnaryOp::Complement, _) => complement(x, unsigned_bits),
            _ => Value::Unknown,
        }
    }

    /// `x op y` for arithmetic and logical operators. Division is exact, even of integers.
    #[inline]
    pub fn binary(x: &Value, op: BinaryOp, y: &Value) -> Value {
        if let (&Value::Int(x), &Value::Int(y)) = (x, y)
            && let Some(result) = small_binary(x, op, y)
        {
            return Value::Int(result);
        }
        general_binary(x, op, y)
    }

    /// The quotient of two integers, truncated towards zero.
    #[inline]
    pub fn int_div(x: &Value, y: &Value) -> Value {
        match (x, y) {
            (_, Value::Int(0)) => Value::Unknown,
            // The compiler wraps too: `var _ int64 = -1 << 63 / -1` builds.
            (Value::Int(x), Value::Int(y)) => Value::Int(x.wrapping_div(*y)),
            _ => x.as_big().zip(y.as_big()).map_or(Value::Unknown, |(x, y)| Value::from_big(&*x / &*y)),
        }
    }

    /// `x << count` or `x >> count`, for `x` of kind `Int`.
    #[inline]
    pub fn shift(x: &Value, op: BinaryOp, count: u64) -> Value {
        match (x, op) {
            (Value::Int(x), BinaryOp::Shr) => Value::Int(x >> count.min(63)),
            (Value::Int(0), BinaryOp::Shl) => Value::Int(0),
            (&Value::Int(x), BinaryOp::Shl) if count < 64 && x << count >> count == x => Value::Int(x << count),
            _ => general_shift(x, op, count),
        }
    }

    /// `x op y` for comparison operators. False if the operands cannot be compared that way.
    ///
    /// Strings that still agree after 16 million concatenated pieces are ordered by length.
    #[inline]
    pub fn compare(x: &Value, op: BinaryOp, y: &Value) -> bool {
        match (x, y) {
            (Value::Int(x), Value::Int(y)) => satisfies(x.cmp(y), op),
            _ => general_compare(x, op, y),
        }
    }
}

/// Two numbers in the simplest form that holds both.
enum Pair<'a> {
    Ints(Cow<'a, IBig>, Cow<'a, IBig>),
    Fractions(Cow<'a, RBig>, Cow<'a, RBig>),
    Floats(Cow<'a, Float>, Cow<'a, Float>),
    Complexes([Value; 2], [Value; 2]),
}

impl<'a> Pair<'a> {
    fn of(x: &'a Value, y: &'a Value) -> Option<Pair<'a>> {
        if x.kind().min(y.kind()) < Kind::Int {
            return None;
        }
        Some(match (x, y) {
            (Value::Complex(_), _) | (_, Value::Complex(_)) => {
                Pair::Complexes([x.real(), x.imag()], [y.real(), y.imag()])
            }
            (Value::Float(_), _) | (_, Value::Float(_)) => Pair::Floats(x.as_float()?, y.as_float()?),
            (Value::Fraction(_), _) | (_, Value::Fraction(_)) => Pair::Fractions(x.as_fraction()?, y.as_fraction()?),
            _ => Pair::Ints(x.as_big()?, y.as_big()?),
        })
    }
}

fn negate(x: &Value) -> Value {
    match x {
        Value::Fraction(x) => Value::from_fraction(-&**x),
        Value::Float(x) => Value::from_float(x.neg()),
        Value::Complex(parts) => Value::complex(&negate(&parts[0]), &negate(&parts[1])),
        _ => x.as_big().map_or(Value::Unknown, |x| Value::from_big(-&*x)),
    }
}

fn complement(x: &Value, unsigned_bits: u32) -> Value {
    let flipped = Value::binary(x, BinaryOp::Xor, &Value::Int(-1));
    if unsigned_bits == 0 {
        return flipped;
    }
    Value::binary(&flipped, BinaryOp::AndNot, &Value::shift(&Value::Int(-1), BinaryOp::Shl, unsigned_bits.into()))
}

#[inline]
fn small_binary(x: i64, op: BinaryOp, y: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => x.checked_add(y),
        BinaryOp::Sub => x.checked_sub(y),
        BinaryOp::Mul => x.checked_mul(y),
        BinaryOp::Rem => x.checked_rem(y),
        BinaryOp::And => Some(x & y),
        BinaryOp::Or => Some(x | y),
        BinaryOp::Xor => Some(x ^ y),
        BinaryOp::AndNot => Some(x & !y),
        _ => None,
    }
}

fn general_binary(x: &Value, op: BinaryOp, y: &Value) -> Value {
    match (x, op, y) {
        (&Value::Bool(x), BinaryOp::AndAnd, &Value::Bool(y)) => Value::Bool(x && y),
        (&Value::Bool(x), BinaryOp::OrOr, &Value::Bool(y)) => Value::Bool(x || y),
        (Value::String(x), BinaryOp::Add, Value::String(y)) => Value::String(Rope::concat(x, y)),
        (_, BinaryOp::Div | BinaryOp::Rem, _) if y.sign() == 0 => Value::Unknown,
        _ => match Pair::of(x, y) {
            Some(Pair::Ints(x, y)) => int_binary(&x, op, &y),
            Some(Pair::Fractions(x, y)) => fraction_binary(&x, op, &y),
            Some(Pair::Floats(x, y)) => float_binary(&x, op, &y),
            Some(Pair::Complexes(x, y)) => complex_binary(&x, op, &y),
            None => Value::Unknown,
        },
    }
}

fn int_binary(x: &IBig, op: BinaryOp, y: &IBig) -> Value {
    Value::from_big(match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        BinaryOp::Mul => x * y,
        BinaryOp::Div => return Value::from_fraction(RBig::from_parts_signed(x.clone(), y.clone())),
        BinaryOp::Rem => x % y,
        BinaryOp::And => x & y,
        BinaryOp::Or => x | y,
        BinaryOp::Xor => x ^ y,
        BinaryOp::AndNot => x & !y,
        _ => return Value::Unknown,
    })
}

fn fraction_binary(x: &RBig, op: BinaryOp, y: &RBig) -> Value {
    Value::from_fraction(match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        BinaryOp::Mul => x * y,
        BinaryOp::Div => x / y,
        _ => return Value::Unknown,
    })
}

fn float_binary(x: &Float, op: BinaryOp, y: &Float) -> Value {
    Value::from_float(match op {
        BinaryOp::Add => x.add(y),
        BinaryOp::Sub => x.sub(y),
        BinaryOp::Mul => x.mul(y),
        BinaryOp::Div => x.div(y),
        _ => return Value::Unknown,
    })
}

fn complex_binary([a, b]: &[Value; 2], op: BinaryOp, [c, d]: &[Value; 2]) -> Value {
    use BinaryOp::{Add, Div, Mul, Sub};
    let products = |w, x, op, y, z| Value::binary(&Value::binary(w, Mul, x), op, &Value::binary(y, Mul, z));
    match op {
        Add | Sub => Value::complex(&Value::binary(a, op, c), &Value::binary(b, op, d)),
        Mul => Value::complex(&products(a, c, Sub, b, d), &products(b, c, Add, a, d)),
        Div => {
            let norm = products(c, c, Add, d, d);
            let [re, im] = [products(a, c, Add, b, d), products(b, c, Sub, a, d)];
            Value::complex(&Value::binary(&re, Div, &norm), &Value::binary(&im, Div, &norm))
        }
        _ => Value::Unknown,
    }
}

fn general_shift(x: &Value, op: BinaryOp, count: u64) -> Value {
    // Any longer shift has the same outcome: no bits left, or too many.
    let count = count.min(MAX_INT_BITS as u64) as usize;
    match (x.as_big(), op) {
        (Some(x), BinaryOp::Shl) => Value::from_big(&*x << count),
        (Some(x), BinaryOp::Shr) => Value::from_big(&*x >> count),
        _ => Value::Unknown,
    }
}

fn general_compare(x: &Value, op: BinaryOp, y: &Value) -> bool {
    let unordered = |equal: bool| op == if equal { BinaryOp::Eq } else { BinaryOp::Ne };
    match (x, y) {
        (Value::Bool(x), Value::Bool(y)) => unordered(x == y),
        (Value::String(x), Value::String(y)) if matches!(op, BinaryOp::Eq | BinaryOp::Ne) => unordered(x == y),
        (Value::String(x), Value::String(y)) => satisfies(x.compare(y), op),
        _ => match Pair::of(x, y) {
            Some(Pair::Ints(x, y)) => satisfies(x.cmp(&y), op),
            Some(Pair::Fractions(x, y)) => satisfies(x.cmp(&y), op),
            Some(Pair::Floats(x, y)) => satisfies(x.compare(&y), op),
            Some(Pair::Complexes(x, y)) => unordered(x.iter().zip(&y).all(|(x, y)| Value::compare(x, BinaryOp::Eq, y))),
            None => false,
        },
    }
}

#[inline]
fn satisfies(order: Ordering, op: BinaryOp) -> bool {
    match op {
        BinaryOp::Eq => order.is_eq(),
        BinaryOp::Ne => order.is_ne(),
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Le => order.is_le(),
        BinaryOp::Gt => order.is_gt(),
        BinaryOp::Ge => order.is_ge(),
        _ => false,
    }
}
