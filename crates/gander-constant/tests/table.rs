//! Compares gander with the answers of Go 1.26's go/constant, recorded in `table.tsv`.
//!
//! A row holds an expression in postfix form, then its kind, its short and exact spellings, its
//! value as an integer, and the bits of the nearest `float64` and `float32`.

use gander_constant::{Kind, Value};
use gander_syntax::ast::{BinaryOp, LiteralKind, UnaryOp};

#[test]
fn agrees_with_go() {
    for row in include_str!("table.tsv").lines() {
        let (expression, want) = row.split_once('\t').unwrap();
        assert_eq!(describe(&evaluate(expression)), want, "{expression}");
    }
}

fn describe(value: &Value) -> String {
    let bits = match value.kind() {
        Kind::Int | Kind::Float => format!("{:x}/{:x}", value.to_f64().to_bits(), value.to_f32().to_bits()),
        _ => "-".into(),
    };
    format!("{:?}\t{value}\t{}\t{}\t{bits}", value.kind(), value.exact_string(), value.to_int())
}

fn evaluate(expression: &str) -> Value {
    let mut stack = Vec::new();
    for word in expression.split(' ') {
        let (name, argument) = word.split_once(':').unwrap_or((word, ""));
        let literal = |kind| Value::literal(kind, argument.as_bytes());
        let mut pop = || stack.pop().unwrap();
        let value = match name {
            "i" => literal(LiteralKind::Int),
            "f" => literal(LiteralKind::Float),
            "m" => literal(LiteralKind::Imaginary),
            "r" => literal(LiteralKind::Rune),
            "s" => literal(LiteralKind::String),
            "neg" => Value::unary(UnaryOp::Minus, &pop(), 0),
            "not" => Value::unary(UnaryOp::Complement, &pop(), argument.parse().unwrap()),
            "<<" => Value::shift(&pop(), BinaryOp::Shl, argument.parse().unwrap()),
            ">>" => Value::shift(&pop(), BinaryOp::Shr, argument.parse().unwrap()),
            "float" => pop().to_float(),
            "real" => pop().real(),
            "imag" => pop().imag(),
            "f64" => pop().round_f64().unwrap_or(Value::Unknown),
            "f32" => pop().round_f32().unwrap_or(Value::Unknown),
            _ => {
                let (y, x) = (pop(), pop());
                apply(&x, name, &y)
            }
        };
        stack.push(value);
    }
    stack.pop().unwrap()
}

fn apply(x: &Value, name: &str, y: &Value) -> Value {
    use BinaryOp::*;
    let named = |op: &BinaryOp| op.to_string() == name;
    if name == "div" {
        Value::int_div(x, y)
    } else if let Some(op) = [Eq, Ne, Lt, Le, Gt, Ge].into_iter().find(named) {
        Value::Bool(Value::compare(x, op, y))
    } else {
        Value::binary(x, [Add, Sub, Mul, Div, Rem, And, Or, Xor, AndNot].into_iter().find(named).unwrap(), y)
    }
}
