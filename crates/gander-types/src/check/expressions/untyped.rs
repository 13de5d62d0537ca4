//! Untyped values, and how they come by a type.
//!
//! In `1 << n`, the `1` takes the type that the whole expression gets later, which must be an
//! integer type. Such operands are kept as [`Unsettled`] until then. While facts are recorded all
//! untyped operands are, so that each is recorded with the type that it ends up with.
//!
//! Spec: <https://go.dev/ref/spec#Constant_expressions>, <https://go.dev/ref/spec#Operators>

use gander_constant::{Kind, Value};
use gander_syntax::ast::{BinaryOp, Expr, ExprId, UnaryOp};

use crate::Code;
use crate::check::{Checked, Checker, Operand, Reported};
use crate::model::{Class, Type, TypeId};
use crate::operand::{Constant, Mode};

/// The most bits that the compiler allows an untyped integer.
const MAX_INTEGER_BITS: u64 = 512;
/// From Go 1.27, the most bytes in a string constant.
const MAX_STRING_LEN: u64 = 2_000_000_000;

pub struct Unsettled {
    operand: Operand,
    /// Whether it is the left operand of a shift.
    shifted: bool,
}

impl Checker<'_> {
    /// Keeps an untyped operand, so that it is checked against its final type.
    pub fn leave_unsettled(&mut self, x: Operand) {
        if x.ty.is_untyped() {
            self.untyped.insert(x.expr, Unsettled { operand: x, shifted: false });
        }
    }

    /// The result of an operation that is not constant. It is an untyped number only if it has a shift: `-(1 << n)`.
    #[inline]
    pub fn computed(&mut self, ty: TypeId, expr: ExprId) -> Operand {
        if ty.is_untyped_numeric() {
            self.leave_unsettled(Operand::value(ty, expr));
        }
        Operand::value(ty, expr)
    }

    pub fn leave_shifted(&mut self, x: Operand) {
        self.untyped.insert(x.expr, Unsettled { operand: x, shifted: true });
    }

    /// Gives `expr` and its unsettled operands the type `ty`. If that is untyped too, as in `1<<n + 1.5`, they stay
    /// unsettled, unless this is the `last` type that they will get.
    #[inline]
    pub fn settle(&mut self, expr: ExprId, ty: TypeId, last: bool) {
        if !self.untyped.is_empty() {
            self.settle_operands(expr, ty, last);
        }
    }

    fn settle_operands(&mut self, expr: ExprId, ty: TypeId, last: bool) {
        let Some(Unsettled { operand: x, shifted }) = self.untyped.remove(&expr) else { return };
        let operands = match self.tree[expr].kind {
            Expr::Paren(inner) => [Some(inner), None],
            _ if x.is_constant() => [None, None],
            Expr::Unary { operand, .. } => [Some(operand), None],
            Expr::Binary { op, left, right } if !op.is_comparison() => {
                [Some(left), Some(right).filter(|_| !op.is_shift())]
            }
            _ => [None, None],
        };
        operands.into_iter().flatten().for_each(|operand| self.nested(|cx| cx.settle_operands(operand, ty, last)));
        if ty.is_untyped() && !last {
            self.untyped.insert(expr, Unsettled { operand: x.with_type(ty), shifted });
        } else if shifted && !self.m.all(ty, Class::INTEGER) {
            report!(
                self,
                expr,
                InvalidShiftOperand,
                "invalid operation: shifted operand {} (type {}) must be integer",
                expr,
                ty
            );
        } else if let Some(Err(code)) = self.value_of(x).map(|value| self.m.implicit_type(x.ty, Some(&value), ty)) {
            self.report_unconvertible(x, ty, code);
        } else {
            self.record(x.with_type(ty));
        }
    }

    /// Settles an untyped operand that has not been checked against `ty` yet.
    #[inline]
    pub fn settle_unchecked(&mut self, x: Operand, ty: TypeId) {
        if x.ty.is_untyped() {
            if x.is_constant() && x.ty.is_untyped_numeric() && !self.is_recording() {
                self.leave_unsettled(x);
            }
            self.settle(x.expr, ty, true);
        }
    }

    /// Records the operands that nothing gave a type.
    pub fn record_leftover_untyped(&mut self) {
        if self.is_recording() {
            self.untyped.values().for_each(|unsettled| self.record(unsettled.operand));
        }
    }

    /// Converts an untyped operand for use as a `target`. Other operands stay as they are.
    #[inline]
    pub fn give_type(&mut self, x: Operand, target: TypeId) -> Checked<Operand> {
        if !x.ty.is_untyped() || x.ty == target {
            return Ok(x);
        }
        self.try_give_type(x, target).map_err(|code| self.report_unconvertible(x, target, code))
    }

    #[inline(always)]
    pub fn try_give_type(&mut self, x: Operand, target: TypeId) -> Result<Operand, Code> {
        if self.untyped.is_empty() && self.fits_as_it_is(x, target) {
            Ok(x.with_type(target))
        } else {
            self.convert_untyped(x, target)
        }
    }

    /// Whether `x` is one of the commonest untyped values, and can take the type `target` as it is.
    #[inline(always)]
    pub fn fits_as_it_is(&self, x: Operand, target: TypeId) -> bool {
        match x.ty {
            TypeId::UNTYPED_INT | TypeId::UNTYPED_RUNE => {
                !target.is_untyped() && matches!(self.small_integer(x), Some(n) if self.m.holds_integer(target, n))
            }
            TypeId::UNTYPED_STRING => target == TypeId::STRING,
            TypeId::UNTYPED_BOOL => target == TypeId::BOOL,
            TypeId::UNTYPED_NIL => target == TypeId::ERROR || matches!(self.m.get(target), Type::Pointer(_)),
            _ => false,
        }
    }

    #[inline(never)]
    fn convert_untyped(&mut self, x: Operand, target: TypeId) -> Result<Operand, Code> {
        let typed = match x.constant() {
            _ if self.fits_as_it_is(x, target) => x.with_type(target),
            Some(Constant::Quoted(_)) if self.m.is(target, Class::STRING) => x.with_type(target),
            _ => match self.m.implicit_type(x.ty, self.value_of(x).as_ref(), target)? {
                (ty, Some(value)) => self.constant(value, ty, x.expr),
                (ty, None) if ty != target && !target.is_untyped() => {
                    self.settle_unchecked(x, ty);
                    x.with_type(ty)
                }
                (ty, None) => x.with_type(ty),
            },
        };
        if !self.untyped.is_empty() && typed.ty != x.ty {
            self.untyped
                .entry(x.expr)
                .and_modify(|unsettled| unsettled.operand = typed.with_type(unsettled.operand.ty));
            self.settle_operands(x.expr, typed.ty, false);
        }
        Ok(typed)
    }

    #[cold]
    pub fn report_unconvertible(&self, x: Operand, target: TypeId, code: Code) -> Reported {
        let target = self.m.under(target);
        self.report(
            x,
            code,
            match code {
                Code::TruncatedFloat => message!("{} truncated to {}", x, target),
                Code::NumericOverflow => message!("{} overflows {}", x, target),
                _ => message!("cannot convert {} to type {}", x, target),
            },
        )
    }

    /// The outcome of a constant operation, which must fit its type.
    pub fn constant_result(&mut self, value: Value, ty: TypeId, expr: ExprId) -> Checked<Operand> {
        if let Value::Int(n) = value
            && self.m.holds_integer(ty, n)
        {
            return Ok(self.constant(value, ty, expr));
        }
        if value.is_unknown() {
            report!(self, self.anchor(expr), InvalidConstVal, "constant result is not representable");
        } else if let Some(len) =
            value.string_len().filter(|&len| len > MAX_STRING_LEN && self.release() >= 27 && ty.is_untyped())
        {
            report!(
                self,
                self.anchor(expr),
                InvalidConstVal,
                "constant string too long ({} bytes > {} bytes)",
                len as i64,
                MAX_STRING_LEN as i64
            );
            return Ok(Operand::new(Mode::Constant(Constant::Unknown), ty, expr));
        } else if let Some(basic) = self.m.basic(ty).filter(|_| !ty.is_untyped()) {
            return match self.m.represent_from(ty, &value, basic) {
                Ok(value) => Ok(self.constant(value, ty, expr)),
                Err(code) => {
                    let x = self.constant(value, ty, expr);
                    Err(self.report_unconvertible(x, ty, code))
                }
            };
        } else if value.kind() == Kind::Int && value.bit_len() > MAX_INTEGER_BITS {
            let operation = match self.tree[expr].kind {
                Expr::Unary { op: UnaryOp::Complement, .. } => "bitwise complement ",
                Expr::Binary { op: BinaryOp::Add, .. } => "addition ",
                Expr::Binary { op: BinaryOp::Sub, .. } => "subtraction ",
                Expr::Binary { op: BinaryOp::Xor, .. } => "bitwise XOR ",
                Expr::Binary { op: BinaryOp::Mul, .. } => "multiplication ",
                Expr::Binary { op: BinaryOp::Shl, .. } => "shift ",
                _ => "",
            };
            report!(self, self.anchor(expr), InvalidConstVal, "constant {}overflow", operation);
            return Ok(Operand::new(Mode::Constant(Constant::Unknown), ty, expr));
        }
        Ok(self.constant(value, ty, expr))
    }

    /// Gives an untyped operand the type of the other. Where that has no chance, as in `n + "a"`, both stay as they are,
    /// so that the error is about mismatched types.
    #[inline]
    pub fn match_types(&mut self, x: Operand, y: Operand) -> Checked<(Operand, Operand)> {
        if x.ty == y.ty
            || !x.ty.is_untyped() && !y.ty.is_untyped()
            || !self.fits_as_it_is(y, x.ty) && !self.could_match(x, y)
        {
            return Ok((x, y));
        }
        let x = self.give_type(x, y.ty)?;
        Ok((x, self.give_type(y, x.ty)?))
    }

    fn could_match(&self, x: Operand, y: Operand) -> bool {
        let m = self.m;
        match (m.all(x.ty, Class::NUMERIC), m.all(y.ty, Class::NUMERIC)) {
            (true, true) => true,
            (false, false) if m.is_interface(x.ty) || m.is_interface(y.ty) => true,
            (false, false) if x.is_nil() || y.is_nil() => m.has_nil(if x.is_nil() { y.ty } else { x.ty }),
            (false, false) => {
                [Class::BOOLEAN, Class::STRING].into_iter().all(|class| m.all(x.ty, class) == m.all(y.ty, class))
                    && [x.ty, y.ty].into_iter().all(|ty| m.pointee(ty).is_none())
            }
            _ => false,
        }
    }
}
