//! Conversions.
//!
//! Spec: <https://go.dev/ref/spec#Conversions>

use gander_constant::Value;
use gander_syntax::ast::ExprId;

use crate::check::{Checked, Checker, Operand};
use crate::message::Message;
use crate::model::{Class, TypeId};
use crate::operand::{Constant, Mode};

impl Checker<'_> {
    #[inline(never)]
    pub fn conversion(&mut self, call: ExprId, ty: TypeId, args: &[ExprId], spread: bool) -> Checked<Operand> {
        self.require_complete(ty)?;
        let arg = match *args {
            [] => return Err(report!(self, call, WrongArgCount, "missing argument in conversion to {}", ty)),
            [arg] => arg,
            [.., last] => {
                _ = self.use_all(args);
                return Err(report!(self, last, WrongArgCount, "too many arguments in conversion to {}", ty));
            }
        };
        let x = self.single_for(arg, Some(ty).filter(|_| self.release() >= 27), || "conversion".into())?;
        if self.m.is_interface(ty) && !self.m.type_set(ty).is_basic() {
            report!(
                self,
                call,
                MisplacedConstraintIface,
                "cannot use interface {} in conversion (contains specific type constraints or is comparable)",
                ty
            );
        } else if spread {
            report!(self, arg, BadDotDotDotSyntax, "invalid use of ... in conversion to {}", ty);
        } else {
            return Ok(Operand::new(self.convert(x, ty)?, ty, call));
        }
        Ok(x.at(call))
    }

    fn convert(&mut self, x: Operand, ty: TypeId) -> Checked<Mode> {
        let m = self.m;
        let outcome = match x.constant() {
            Some(constant) if m.is(ty, Class::CONSTANT) => match self.convert_constant(x.ty, &self.value(constant), ty)
            {
                Some(value) => Ok(Mode::Constant(self.store(value))),
                None if m.is(x.ty, Class::INTEGER) && m.is(ty, Class::INTEGER) => {
                    return Err(report!(
                        self,
                        x,
                        InvalidConversion,
                        "constant {} overflows {}",
                        self.value(constant),
                        ty
                    ));
                }
                None => Err(None),
            },
            Some(constant) if m.is_param(ty) => {
                self.convert_constant_to_param(x, constant, ty).map(|()| Mode::Value).map_err(Some)
            }
            _ => m.check_convertible(x.ty, self.value_of(x).as_ref(), ty, self.file.version).map(|()| Mode::Value),
        };
        let mode = outcome.map_err(|cause| {
            // The compiler describes the operand as far as it has converted it.
            let x = match self.value_of(x).map(|value| value.to_int()) {
                Some(_) if m.is_param(ty) => Operand::value(x.ty, x.expr),
                Some(whole) if m.is(ty, Class::INTEGER) && !whole.is_unknown() => self.constant(whole, x.ty, x.expr),
                _ => x,
            };
            self.report(
                x,
                crate::Code::InvalidConversion,
                message!("cannot convert {} to type {}", x, ty).because(": ", cause),
            )
        })?;
        if x.ty.is_untyped() {
            self.settle_converted(x, ty);
        }
        Ok(mode)
    }

    /// Gives an untyped operand the type that it has before it is converted to `ty`.
    fn settle_converted(&mut self, x: Operand, ty: TypeId) {
        let m = self.m;
        if !x.is_nil() && (m.is_interface(ty) || x.is_constant() && !m.is(ty, Class::CONSTANT)) {
            self.settle_unchecked(x, x.ty.defaulted());
        } else if x.is_constant() && m.is(x.ty, Class::INTEGER) && m.is(ty, Class::STRING) {
            self.settle(x.expr, x.ty, true);
        } else {
            self.settle(x.expr, ty, true);
        }
    }

    fn convert_constant(&self, from: TypeId, value: &Value, to: TypeId) -> Option<Value> {
        let basic = self.m.basic(to)?;
        self.m.represent(value, basic).or_else(|| {
            let character = value
                .as_u64()
                .and_then(|code| char::from_u32(code.try_into().ok()?))
                .unwrap_or(char::REPLACEMENT_CHARACTER);
            (self.m.is(from, Class::INTEGER) && basic.is(Class::STRING))
                .then(|| Value::string(character.encode_utf8(&mut [0; 4]).as_bytes()))
        })
    }

    fn convert_constant_to_param(&self, x: Operand, constant: Constant, param: TypeId) -> Result<(), Message> {
        let (m, value) = (self.m, self.value(constant));
        let members = m.specific_types(param);
        let fits = |ty| {
            m.is(x.ty, Class::STRING) && m.is_bytes_or_runes(ty) || self.convert_constant(x.ty, &value, ty).is_some()
        };
        match members.iter().map(|&member| m.under(member)).find(|&under| !fits(under)) {
            None if members.is_empty() => Err(message!("{} does not contain specific types", param)),
            None => Ok(()),
            Some(under) if m.is(x.ty, Class::INTEGER) && m.is(under, Class::INTEGER) => {
                Err(message!("constant {} overflows {} (in {})", value, under, param))
            }
            Some(under) => Err(message!("cannot convert {} to type {} (in {})", x, under, param)),
        }
    }
}
