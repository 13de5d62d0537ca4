//! Laws that hold for all values, tried on seeded random ones, and input of extreme size.

use std::hash::{BuildHasher, RandomState};

use fastrand::Rng;
use gander_constant::{Kind, MAX_NUMBER_LEN, Value};
use gander_syntax::ast::BinaryOp::{self, *};
use gander_syntax::ast::{LiteralKind, UnaryOp};

const ROUNDS: usize = 2000;

fn float(text: &str) -> Value {
    Value::literal(LiteralKind::Float, text.as_bytes())
}

fn wide(x: i128) -> Value {
    let magnitude = Value::literal(LiteralKind::Int, x.unsigned_abs().to_string().as_bytes());
    Value::unary(if x < 0 { UnaryOp::Minus } else { UnaryOp::Plus }, &magnitude, 0)
}

fn any_width(rng: &mut Rng) -> i64 {
    rng.i64(..) >> rng.u32(..64)
}

fn assert_same(x: &Value, y: &Value) {
    assert!(Value::compare(x, Eq, y), "{x} != {y}");
    assert_eq!(x.key(), y.key());
    let hasher = RandomState::new();
    assert_eq!(hasher.hash_one(x.key()), hasher.hash_one(y.key()));
}

#[test]
fn integers_agree_with_i128_and_are_small_when_they_fit() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..ROUNDS {
        let (x, y, count) = (any_width(rng), any_width(rng), rng.u64(..64));
        let (a, b) = (i128::from(x), i128::from(y));
        let binary = |op| Value::binary(&Value::Int(x), op, &Value::Int(y));
        let shifted = Value::shift(&Value::Int(x), Shl, count);
        for (have, want) in [(binary(Add), a + b), (binary(Sub), a - b), (binary(Mul), a * b), (shifted, a << count)] {
            assert_same(&have, &wide(want));
            assert_eq!(have.as_i64(), want.try_into().ok());
            assert_eq!(have.as_u64(), want.try_into().ok());
            assert_eq!(have.bit_len(), u64::from(128 - want.unsigned_abs().leading_zeros()));
            assert_eq!(i128::from(have.sign()), want.signum());
        }
    }
}

#[test]
fn machine_floats_survive_go_syntax() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..ROUNDS {
        let x = f64::from_bits(rng.u64(..f64::INFINITY.to_bits()));
        let text = Value::from_f64(x).go_syntax();
        assert_eq!(text.parse(), Ok(x));
        assert_same(&float(&text).round_f64().unwrap(), &Value::from_f64(x));
    }
}

#[test]
fn go_syntax_keeps_the_kind_and_the_digits() {
    for text in ["0.0", "1.0", "0.1", "1500.0", "0.00025", "1e-07", "1e+100", "1.25e+600000000", "3e-5000"] {
        assert_eq!(float(text).go_syntax(), text);
    }
    let third = Value::binary(&Value::Int(-1), Div, &Value::Int(3));
    assert_eq!(Value::complex(&Value::Int(2), &third).go_syntax(), "(2 + -0.3333333333333333333333333i)");
}

#[test]
fn keys_ignore_how_a_number_is_held() {
    let rng = &mut Rng::with_seed(3);
    let huge = float("0x1p5000");
    for _ in 0..ROUNDS {
        let x = Value::shift(&Value::Int(any_width(rng)), Shl, rng.u64(..70));
        let x = if rng.bool() { x } else { Value::binary(&x, Div, &Value::Int(1 << rng.u32(..8))) };
        let inexact = Value::binary(&Value::binary(&x, Mul, &huge), Div, &huge);
        for same in [x.to_float(), x.to_complex(), inexact] {
            assert_same(&x, &same);
        }
        assert_ne!(x.key(), Value::binary(&x, Add, &float("0.1")).key());
        assert_ne!(x.key(), Value::complex(&x, &Value::Int(1)).key());
    }
}

#[test]
fn concatenations_behave_as_their_bytes() {
    let rng = &mut Rng::with_seed(4);
    let mut strings = vec![(Value::string(b""), Vec::new())];
    for _ in 0..ROUNDS {
        let [(x, x_bytes), (y, y_bytes)] = [(); 2].map(|()| strings[rng.usize(..strings.len())].clone());
        assert_eq!(Value::compare(&x, Lt, &y), x_bytes < y_bytes);
        let (value, bytes) = if rng.u8(..4) == 0 || x_bytes.len() > 1000 {
            let bytes = [b"a".repeat(rng.usize(..40)), b"b".repeat(rng.usize(..2))].concat();
            (Value::string(&bytes), bytes)
        } else {
            (Value::binary(&x, Add, &y), [x_bytes, y_bytes].concat())
        };
        assert_same(&value, &Value::string(&bytes));
        if rng.u8(..4) == 0 {
            assert_eq!(value.as_bytes(), Some(&bytes[..]));
        }
        strings.push((value, bytes));
    }
}

#[test]
fn a_million_terms_need_no_stack() {
    let term = Value::string(b"ab");
    let left = (0..1_000_000).fold(Value::string(b""), |sum, _| Value::binary(&sum, Add, &term));
    let right = (0..1_000_000).fold(Value::string(b""), |sum, _| Value::binary(&term, Add, &sum));
    assert_same(&left, &right);
    assert_eq!(left.as_bytes(), Some(&b"ab".repeat(1_000_000)[..]));
}

#[test]
fn doubled_strings_are_never_written_out() {
    let doubled = |times| (0..times).fold(Value::string(b"a"), |half, _| Value::binary(&half, Add, &half));
    assert_eq!(doubled(60).string_len(), Some(1 << 60));
    let monster = doubled(100);
    assert_eq!(monster.string_len(), Some(i64::MAX as u64));
    assert_eq!(monster.as_bytes(), None);
    assert_eq!(monster.exact_string(), format!("\"{}...", "a".repeat(68)));
    assert_same(&monster, &monster.clone());
    assert!(Value::compare(&doubled(60), Lt, &monster));
}

#[test]
fn absurd_numbers_are_unknown() {
    assert_eq!(Value::literal(LiteralKind::Int, &[b'9'; MAX_NUMBER_LEN]).kind(), Kind::Int);
    assert!(Value::literal(LiteralKind::Int, &[b'9'; MAX_NUMBER_LEN + 1]).is_unknown());
    assert!(Value::shift(&Value::Int(1), Shl, u64::MAX).is_unknown());
    assert!(Value::from_f64(f64::NAN).is_unknown());
    assert!(float("1e400").round_f64().is_none());
    assert_same(&Value::binary(&float("1e600000000"), Add, &float("1e-600000000")), &float("1e600000000"));
}

#[test]
fn operands_that_do_not_fit_the_operator_give_unknown() {
    const OPERATORS: [BinaryOp; 12] = [OrOr, AndAnd, Add, Sub, Mul, Div, Rem, And, Or, Xor, AndNot, Shl];
    let zeros = [Value::Int(0), float("0.0"), Value::Int(0).to_complex()];
    let numbers = [Value::Int(i64::MIN), wide(i128::MAX), float("0.5"), float("1e5000"), float("2.0").to_complex()];
    for number in zeros.iter().chain(&numbers) {
        for other in [Value::Unknown, Value::Bool(true), Value::string(b"s")] {
            for op in OPERATORS {
                assert!(
                    Value::binary(number, op, &other).is_unknown() && Value::binary(&other, op, number).is_unknown()
                );
            }
            assert!(!Value::compare(number, Eq, &other) && !Value::compare(number, Ne, &other));
        }
        for zero in &zeros {
            assert!(Value::binary(number, Div, zero).is_unknown() && Value::binary(number, Rem, zero).is_unknown());
            assert!(Value::int_div(number, zero).is_unknown());
        }
    }
}
