//! Unary and binary operators.
//!
//! Spec: <https://go.dev/ref/spec#Operators>

use gander_constant::{Kind, Value};
use gander_syntax::ast::{BinaryOp, ChanDir, Expr, ExprId, UnaryOp};
use smallvec::SmallVec;

use crate::Code;
use crate::check::report::At;
use crate::check::{Checked, Checker, Operand};
use crate::message::{Arg, Message};
use crate::model::{Basic, Class, Type, TypeId};
use crate::operand::{Constant, Mode};

/// Enough to write the smallest `float64` as a fraction.
const MAX_SHIFT: u64 = 1074;

/// Why two operands cannot be compared.
pub struct Incomparable {
    culprit: Operand,
    pub code: Code,
    pub cause: Message,
}

impl Checker<'_> {
    #[inline(never)]
    pub fn unary(&mut self, expr: ExprId, op: UnaryOp, operand: ExprId) -> Checked<Operand> {
        let x = self.single(operand)?;
        match op {
            UnaryOp::Address if x.is_variable() => Ok(Operand::value(self.m.pointer_to(x.ty), expr)),
            UnaryOp::Address if matches!(self.tree[self.tree.unparen(operand)].kind, Expr::Composite { .. }) => {
                self.check_literal_allocation(expr, x.ty);
                Ok(Operand::value(self.m.pointer_to(x.ty), expr))
            }
            UnaryOp::Address => {
                Err(report!(self, x, UnaddressableOperand, "invalid operation: cannot take address of {}", x))
            }
            UnaryOp::Receive => {
                let elem = self.channel_element(x, x, ChanDir::Receive)?;
                self.require_complete(elem)?;
                self.context.has_effect = true;
                Ok(Operand::new(Mode::CommaOk, elem, expr))
            }
            UnaryOp::Tilde if self.m.all(x.ty, Class::INTEGER) => {
                report!(
                    self,
                    expr,
                    UndefinedOp,
                    "cannot use ~ outside of interface or type constraint (use ^ for bitwise complement)"
                );
                self.unary_arithmetic(expr, UnaryOp::Complement, x, Class::INTEGER)
            }
            UnaryOp::Tilde => {
                Err(report!(self, expr, UndefinedOp, "cannot use ~ outside of interface or type constraint"))
            }
            UnaryOp::Not => self.unary_arithmetic(expr, op, x, Class::BOOLEAN),
            UnaryOp::Complement => self.unary_arithmetic(expr, op, x, Class::INTEGER),
            UnaryOp::Plus | UnaryOp::Minus | UnaryOp::Star => self.unary_arithmetic(expr, op, x, Class::NUMERIC),
        }
    }

    fn unary_arithmetic(&mut self, expr: ExprId, op: UnaryOp, x: Operand, class: Class) -> Checked<Operand> {
        self.require_class(x, class, op)?;
        match self.value_of(x) {
            None => Ok(self.computed(x.ty, expr)),
            Some(Value::Unknown) => Ok(x.at(expr)),
            Some(value) => {
                let unsigned = self.m.basic(x.ty).filter(|basic| basic.is(Class::UNSIGNED));
                self.constant_result(
                    Value::unary(op, &value, unsigned.map_or(0, |basic| self.m.bits(basic))),
                    x.ty,
                    expr,
                )
            }
        }
    }

    #[inline]
    fn require_class(&self, x: Operand, class: Class, op: impl Into<Arg>) -> Checked<()> {
        match self.m.all(x.ty, class) {
            true => Ok(()),
            false => {
                Err(report!(self, x, UndefinedOp, "invalid operation: operator {} not defined on {}", op.into(), x))
            }
        }
    }

    /// The type of what can be sent to or received from `x`.
    ///
    /// Spec: <https://go.dev/ref/spec#Receive_operator>, <https://go.dev/ref/spec#Send_statements>
    pub fn channel_element(&self, at: impl At, x: Operand, way: ChanDir) -> Checked<TypeId> {
        let channel = self.m.common_under_if(x.ty, |ty, shape| match shape {
            Type::Chan { dir, .. } if *dir == ChanDir::Both || *dir == way => Ok(()),
            Type::Chan { dir: ChanDir::Send, .. } => Err(message!("send-only channel {}", ty)),
            Type::Chan { .. } => Err(message!("receive-only channel {}", ty)),
            _ => Err(message!("non-channel {}", ty)),
        });
        let cause = match channel.map(|channel| self.m.get(channel)) {
            Ok(&Type::Chan { elem, .. }) => return Ok(elem),
            Err(cause) if !self.m.specific_types(x.ty).is_empty() => cause,
            _ => message!("no specific channel type"),
        };
        let (code, action) =
            if way == ChanDir::Send { (Code::InvalidSend, "send to") } else { (Code::InvalidReceive, "receive from") };
        Err(self.report(
            at,
            code,
            match self.m.is_param(x.ty) {
                true => message!("invalid operation: cannot {} {}: {}", action, x, cause),
                false => message!("invalid operation: cannot {} {} {}", action, cause, x),
            },
        ))
    }

    /// Generated code has sums of any length, so their left operands are followed in a loop.
    #[inline(never)]
    pub fn binary_chain(&mut self, whole: ExprId) -> Checked<Operand> {
        let (mut chain, mut first) = (SmallVec::<[_; 4]>::new(), whole);
        while let Expr::Binary { op, left, right } = self.tree[first].kind {
            chain.push((first, op, right));
            first = left;
        }
        let mut x = self.single(first);
        for &(expr, op, right) in chain.iter().rev() {
            x = match (x, self.single(right)) {
                (Ok(x), Ok(y)) => self.binary(x, op, y, expr),
                (Ok(x), Err(reported)) => Err(self.blame(x, reported)),
                (failed, _) => failed,
            };
            if expr != whole {
                x = x.and_then(|x| self.finish(x));
            }
        }
        x
    }

    /// `expr` is the whole operation, or for `x op= y` that of `x`.
    #[inline]
    pub fn binary(&mut self, x: Operand, op: BinaryOp, y: Operand, expr: ExprId) -> Checked<Operand> {
        if op.is_shift() {
            return self.shift(x, op, y, expr).map_err(|reported| self.blame(x, reported));
        }
        let (x, y) = self.match_types(x, y).map_err(|reported| self.blame(x, reported))?;
        if op.is_comparison() { self.comparison(x, op, y, expr) } else { self.arithmetic(x, op, y, expr) }
    }

    /// Spec: <https://go.dev/ref/spec#Arithmetic_operators>, <https://go.dev/ref/spec#Logical_operators>
    fn arithmetic(&mut self, x: Operand, op: BinaryOp, y: Operand, expr: ExprId) -> Checked<Operand> {
        use BinaryOp::*;
        if !self.m.identical(x.ty, y.ty) {
            let written = if expr == x.expr { message!("{} {}= {}", x.expr, op, y.expr) } else { message!("{}", expr) };
            return Err(report!(
                self,
                x,
                MismatchedTypes,
                "invalid operation: {} (mismatched types {} and {})",
                written,
                x.ty,
                y.ty
            ));
        }
        let class = match op {
            Add => Class::NUMERIC | Class::STRING,
            Sub | Mul | Div => Class::NUMERIC,
            AndAnd | OrOr => Class::BOOLEAN,
            _ => Class::INTEGER,
        };
        self.require_class(x, class, op)?;
        if matches!(op, Div | Rem)
            && (x.is_constant() || self.m.all(x.ty, Class::INTEGER))
            && self.value_of(y).is_some_and(|y| is_zero_divisor(&y, self.m.is(x.ty, Class::COMPLEX)))
        {
            return Err(self.blame(x, report!(self, y, DivByZero, "invalid operation: division by zero")));
        }
        let (Some(a), Some(b)) = (x.constant(), y.constant()) else {
            if x.ty.is_untyped_numeric() {
                [x, y].into_iter().filter(Operand::is_constant).for_each(|constant| self.leave_unsettled(constant));
            }
            if class == Class::BOOLEAN {
                [x, y].into_iter().for_each(|operand| self.note_condition(operand));
            }
            return Ok(self.computed(x.ty, expr));
        };
        let value = match (self.value(a), self.value(b)) {
            (Value::Unknown, _) | (_, Value::Unknown) => {
                return Ok(Operand::new(Mode::Constant(Constant::Unknown), x.ty, expr));
            }
            (a, b) if op == Div && self.m.is(x.ty, Class::INTEGER) => Value::int_div(&a, &b),
            (a, b) => Value::binary(&a, op, &b),
        };
        self.constant_result(value, x.ty, expr)
    }

    /// Spec: <https://go.dev/ref/spec#Comparison_operators>
    fn comparison(&mut self, x: Operand, op: BinaryOp, y: Operand, expr: ExprId) -> Checked<Operand> {
        if !self.m.is_valid(x.ty) || !self.m.is_valid(y.ty) {
            return Err(self.follow_on(expr));
        }
        if let Err(Incomparable { culprit, code, cause }) = self.check_comparable(x, op, y) {
            let message = message!("invalid operation: {} {} {} ({})", x.expr, op, y.expr, cause);
            return Err(self.blame(x, self.report(culprit, code, message)));
        }
        if let (Some(a), Some(b)) = (x.constant(), y.constant()) {
            let truth = Value::compare(&self.value(a), op, &self.value(b));
            return Ok(Operand::new(Mode::Constant(Constant::Bool(truth)), TypeId::UNTYPED_BOOL, expr));
        }
        self.settle_unchecked(x, x.ty.defaulted());
        self.settle_unchecked(y, y.ty.defaulted());
        Ok(Operand::value(TypeId::UNTYPED_BOOL, expr))
    }

    #[inline]
    pub fn check_comparable(&self, x: Operand, op: BinaryOp, y: Operand) -> Result<(), Incomparable> {
        let m = self.m;
        let assignable =
            |from: Operand, to: Operand| m.check_assignable(from.ty, self.value_of(from).as_ref(), to.ty).is_ok();
        if x.ty != y.ty && !assignable(x, y) && !assignable(y, x) {
            return Err(Incomparable {
                culprit: y,
                code: Code::MismatchedTypes,
                cause: message!("mismatched types {} and {}", x.ty, y.ty),
            });
        }
        let (culprit, cause) = match op {
            BinaryOp::Eq | BinaryOp::Ne if x.is_nil() || y.is_nil() => {
                (Some(y).filter(|_| !m.has_nil(if x.is_nil() { y.ty } else { x.ty })), None)
            }
            BinaryOp::Eq | BinaryOp::Ne => {
                let culprit = [x, y].into_iter().find(|operand| !m.is_comparable(operand.ty));
                (culprit, culprit.and_then(|culprit| m.why_incomparable(culprit.ty)))
            }
            _ => ([x, y].into_iter().find(|operand| !m.all(operand.ty, Class::ORDERED)), None),
        };
        culprit.map_or(Ok(()), |culprit| Err(self.explain_incomparable(x, op, y, culprit, cause)))
    }

    #[cold]
    fn explain_incomparable(
        &self,
        x: Operand,
        op: BinaryOp,
        y: Operand,
        mut culprit: Operand,
        cause: Option<Message>,
    ) -> Incomparable {
        let cause = cause.unwrap_or_else(|| {
            if self.m.is_param(x.ty) || self.m.is_param(y.ty) {
                culprit = if self.m.is_param(x.ty) { culprit } else { y };
                return message!("type parameter {} cannot use operator {}", culprit.ty, op);
            }
            message!(
                "operator {} not defined on {}",
                op,
                self.m.shape(culprit.ty).kind_name().map_or(Arg::Type(culprit.ty), Arg::Str)
            )
        });
        Incomparable { culprit, code: Code::UndefinedOp, cause }
    }

    /// Spec: <https://go.dev/ref/spec#Integer_operators>
    fn shift(&mut self, x: Operand, op: BinaryOp, y: Operand, expr: ExprId) -> Checked<Operand> {
        let shifted = self.value_of(x).map(|value| value.to_int());
        let integer = self.m.all(x.ty, Class::INTEGER);
        if !(integer || x.ty.is_untyped() && shifted.as_ref().is_some_and(|value| value.kind() == Kind::Int)) {
            return Err(report!(
                self,
                x,
                InvalidShiftOperand,
                "invalid operation: shifted operand {} must be integer",
                x
            ));
        }
        let count = self.shift_count(y)?;
        if let (None, Some(count)) = (&shifted, &count) {
            self.check_constant_count(x, op, y.ty, count, expr);
        }
        let (Some(shifted), Some(count)) = (shifted, count) else {
            if x.is_constant() && x.ty.is_untyped() {
                self.leave_shifted(x);
            }
            return Ok(self.computed(x.ty, expr));
        };
        let ty = if integer { x.ty } else { TypeId::UNTYPED_INT };
        if shifted.is_unknown() || y.constant() == Some(Constant::Unknown) {
            return Ok(Operand::new(Mode::Constant(Constant::Unknown), ty, expr));
        }
        match count.as_u64() {
            Some(count @ ..=MAX_SHIFT) => self.constant_result(Value::shift(&shifted, op, count), ty, expr),
            _ => Err(report!(self, y, InvalidShiftCount, "invalid operation: invalid shift count {}", y)),
        }
    }

    /// Returns the count if it is constant.
    fn shift_count(&mut self, y: Operand) -> Checked<Option<Value>> {
        if let Some(value) = self.value_of(y) {
            let count = value.to_int();
            if count.sign() < 0 {
                return Err(report!(self, y, InvalidShiftCount, "invalid operation: negative shift count {}", y));
            }
            if y.ty.is_untyped() {
                self.m
                    .represent_from(y.ty, &value, Basic::Uint)
                    .map_err(|code| self.report_unconvertible(y, TypeId::UINT, code))?;
            }
            return Ok(Some(count));
        }
        if self.m.all(y.ty, Class::INTEGER) {
            if self.file.version < 13 && !self.m.all(y.ty, Class::UNSIGNED) {
                self.require(13, y, || message!("invalid operation: signed shift count {}", y))?;
            }
        } else if y.ty.is_untyped() {
            self.give_type(y, TypeId::UINT)?;
        } else {
            return Err(report!(self, y, InvalidShiftCount, "invalid operation: shift count {} must be integer", y));
        }
        Ok(None)
    }
}

/// A complex divisor is zero also if the squares of its parts are too small to hold.
fn is_zero_divisor(value: &Value, complex: bool) -> bool {
    let vanishes = |part: Value| Value::binary(&part, BinaryOp::Mul, &part).sign() == 0;
    value.sign() == 0 || complex && vanishes(value.real()) && vanishes(value.imag())
}
