//! The values of constant operands. Small ones fit in the operand, and the checker stores the others.

use gander_constant::Value;
use gander_syntax::ast::{ExprId, LiteralKind};

use crate::check::{Checker, Reporter};
use crate::model::TypeId;
use crate::operand::{Constant, Mode, Operand};

impl Reporter<'_> {
    /// `stored` is what [`Constant::Stored`] indexes.
    #[inline]
    pub fn value_among(&self, constant: Constant, stored: &[Value]) -> Value {
        match constant {
            Constant::Unknown => Value::Unknown,
            Constant::Bool(truth) => Value::Bool(truth),
            Constant::Int(n) => Value::Int(n.into()),
            Constant::Quoted(literal) => Value::literal(LiteralKind::String, self.text(literal)),
            Constant::Stored(index) => stored[index as usize].clone(),
        }
    }
}

impl Checker<'_> {
    #[inline]
    pub fn value(&self, constant: Constant) -> Value {
        self.value_among(constant, &self.values)
    }

    #[inline]
    pub fn value_of(&self, x: Operand) -> Option<Value> {
        x.constant().map(|constant| self.value(constant))
    }

    #[inline]
    pub fn store(&mut self, value: Value) -> Constant {
        match value {
            Value::Unknown => Constant::Unknown,
            Value::Bool(truth) => Constant::Bool(truth),
            Value::Int(n) if i64::from(n as i32) == n => Constant::Int(n as i32),
            _ => {
                self.values.push(value);
                Constant::Stored(self.values.len() as u32 - 1)
            }
        }
    }

    /// The value of an integer constant that fits in 64 bits.
    #[inline(always)]
    pub fn small_integer(&self, x: Operand) -> Option<i64> {
        match x.mode {
            Mode::Constant(Constant::Int(n)) => Some(n.into()),
            Mode::Constant(Constant::Stored(index)) => self.values[index as usize].as_i64(),
            _ => None,
        }
    }

    #[inline]
    pub fn constant(&mut self, value: Value, ty: TypeId, expr: ExprId) -> Operand {
        Operand::new(Mode::Constant(self.store(value)), ty, expr)
    }
}
