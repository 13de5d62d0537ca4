//! What checking an expression gives.

use std::mem::MaybeUninit;
use std::num::NonZeroU64;
use std::ops::Deref;

use gander_constant::Value;
use gander_syntax::ast::{ExprId, LiteralKind};

use super::Checker;
use crate::model::{Builtin, TypeId};

/// [`Parts`] in two words, which travel in registers. A struct of more fields is returned through memory,
/// written and read in pieces of different sizes, and the processor stalls on each such read.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Operand(NonZeroU64, MaybeUninit<u64>);

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Parts {
    pub(super) ty: TypeId,
    pub(super) expr: ExprId,
    pub(super) mode: Mode,
}

const _: () = assert!(size_of::<super::Checked<Operand>>() == 16 && std::mem::offset_of!(Parts, mode) == 8);

#[allow(unsafe_code)]
impl From<Parts> for Operand {
    #[inline(always)]
    fn from(parts: Parts) -> Self {
        // SAFETY: The first word is two ids, which are not zero and have no padding. The second takes any bytes.
        unsafe { std::mem::transmute(parts) }
    }
}

#[allow(unsafe_code)]
impl Deref for Operand {
    type Target = Parts;

    #[inline(always)]
    fn deref(&self) -> &Parts {
        // SAFETY: Every operand is made from the bytes of some `Parts`, and is aligned at least as strictly.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

impl std::fmt::Debug for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.deref().fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Constant(Constant),
    /// It has an address.
    Variable,
    MapIndex,
    Value,
    Nil,
    /// A receive or a type assertion.
    CommaOk,
    /// One result of a call, counted from one.
    Result(u32),
    /// The second value of a comma, ok expression.
    Ok,
    /// A call with several results.
    Results,
    /// A call with none.
    NoValue,
    /// A function that still needs type arguments.
    GenericFunc,
    Builtin(Builtin),
    Type,
}

/// A constant's value, in a form that can be copied. [`Checker::value`] gives the real thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Constant {
    /// An error has been reported.
    Unknown,
    Bool(bool),
    /// Larger integers are stored.
    Int(i32),
    /// A string literal. Most are never looked into.
    Quoted(ExprId),
    /// An index into the checker's values.
    Stored(u32),
}

impl Operand {
    #[inline(always)]
    pub(super) fn new(mode: Mode, ty: TypeId, expr: ExprId) -> Self {
        Parts { ty, expr, mode }.into()
    }

    #[inline(always)]
    pub(super) fn with_type(self, ty: TypeId) -> Self {
        Parts { ty, ..*self }.into()
    }

    /// The same operand, as the result of another expression.
    #[inline(always)]
    pub(super) fn at(self, expr: ExprId) -> Self {
        Parts { expr, ..*self }.into()
    }

    pub(super) fn value(ty: TypeId, expr: ExprId) -> Self {
        Operand::new(Mode::Value, ty, expr)
    }

    pub(super) fn no_value(expr: ExprId) -> Self {
        Operand::new(Mode::NoValue, TypeId::INVALID, expr)
    }

    #[inline]
    pub(super) fn constant(&self) -> Option<Constant> {
        match self.mode {
            Mode::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn is_constant(&self) -> bool {
        matches!(self.mode, Mode::Constant(_))
    }

    #[inline]
    pub(super) fn is_nil(&self) -> bool {
        matches!(self.mode, Mode::Nil)
    }

    #[inline]
    pub(super) fn is_variable(&self) -> bool {
        matches!(self.mode, Mode::Variable)
    }

    /// Whether it can stand wherever one value can.
    #[inline]
    pub(super) fn is_single_value(&self) -> bool {
        matches!(
            self.mode,
            Mode::Constant(_)
                | Mode::Variable
                | Mode::MapIndex
                | Mode::Value
                | Mode::Nil
                | Mode::CommaOk
                | Mode::Result(_)
                | Mode::Ok
        )
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn value(&self, constant: Constant) -> Value {
        match constant {
            Constant::Unknown => Value::Unknown,
            Constant::Bool(truth) => Value::Bool(truth),
            Constant::Int(n) => Value::Int(n.into()),
            Constant::Quoted(literal) => Value::literal(LiteralKind::String, self.text(literal)),
            Constant::Stored(index) => self.values[index as usize].clone(),
        }
    }

    #[inline]
    pub(super) fn value_of(&self, x: Operand) -> Option<Value> {
        x.constant().map(|constant| self.value(constant))
    }

    #[inline]
    pub(super) fn store(&mut self, value: Value) -> Constant {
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
    pub(super) fn small_integer(&self, x: Operand) -> Option<i64> {
        match x.mode {
            Mode::Constant(Constant::Int(n)) => Some(n.into()),
            Mode::Constant(Constant::Stored(index)) => self.values[index as usize].as_i64(),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn constant(&mut self, value: Value, ty: TypeId, expr: ExprId) -> Operand {
        Operand::new(Mode::Constant(self.store(value)), ty, expr)
    }
}
