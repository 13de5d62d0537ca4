//! What checking an expression gives.

use std::mem::MaybeUninit;
use std::num::NonZeroU64;
use std::ops::Deref;

use gander_syntax::ast::ExprId;

use crate::model::{Builtin, TypeId};

/// [`Parts`] in two words, which travel in registers. A struct of more fields is returned through memory,
/// written and read in pieces of different sizes, and the processor stalls on each such read.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Operand(NonZeroU64, MaybeUninit<u64>);

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Parts {
    pub ty: TypeId,
    pub expr: ExprId,
    pub mode: Mode,
}

const _: () = assert!(size_of::<Option<Operand>>() == 16 && std::mem::offset_of!(Parts, mode) == 8);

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
pub enum Mode {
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

/// A constant's value, in a form that can be copied. `Checker::value` gives the real thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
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
    pub fn new(mode: Mode, ty: TypeId, expr: ExprId) -> Self {
        Parts { ty, expr, mode }.into()
    }

    #[inline(always)]
    pub fn with_type(self, ty: TypeId) -> Self {
        Parts { ty, ..*self }.into()
    }

    /// The same operand, as the result of another expression.
    #[inline(always)]
    pub fn at(self, expr: ExprId) -> Self {
        Parts { expr, ..*self }.into()
    }

    pub fn value(ty: TypeId, expr: ExprId) -> Self {
        Operand::new(Mode::Value, ty, expr)
    }

    pub fn no_value(expr: ExprId) -> Self {
        Operand::new(Mode::NoValue, TypeId::INVALID, expr)
    }

    #[inline]
    pub fn constant(&self) -> Option<Constant> {
        match self.mode {
            Mode::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        matches!(self.mode, Mode::Constant(_))
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        matches!(self.mode, Mode::Nil)
    }

    #[inline]
    pub fn is_variable(&self) -> bool {
        matches!(self.mode, Mode::Variable)
    }

    /// Whether it can stand wherever one value can.
    #[inline]
    pub fn is_single_value(&self) -> bool {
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
