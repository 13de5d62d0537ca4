//! Assignability, convertibility and representability.

use gander_constant::{Kind, Value};
use gander_syntax::ast::ChanDir;

use super::{Basic, Class, Model, Type, TypeId};
use crate::Code;
use crate::message::{Arg, Message};

/// Why a value cannot be assigned.
pub(crate) struct Mismatch {
    pub code: Code,
    pub cause: Option<Message>,
}

impl Mismatch {
    const PLAIN: Mismatch = Mismatch { code: Code::IncompatibleAssign, cause: None };
}

impl Model<'_> {
    /// Whether a value of type `v` can be assigned to a variable of type `t`.
    pub fn is_assignable(&self, v: TypeId, t: TypeId) -> bool {
        self.check_assignable(v, None, t).is_ok()
    }

    /// `constant` is the value, if it is untyped and known.
    ///
    /// Spec: <https://go.dev/ref/spec#Assignability>
    pub(crate) fn check_assignable(&self, v: TypeId, constant: Option<&Value>, t: TypeId) -> Result<(), Mismatch> {
        if self.identical(v, t) || !self.is_valid(t) {
            return Ok(());
        }
        if v.is_untyped() {
            return self.implicit_type(v, constant, t).map(|_| ()).map_err(|_| Mismatch::PLAIN);
        }
        let (v_under, t_under) = (self.under(v), self.under(t));
        let (v_shape, t_shape) = (self.get(v_under), self.get(t_under));
        let (v_param, t_param) = (matches!(v_shape, Type::Param(_)), matches!(t_shape, Type::Param(_)));
        if t_under == TypeId::ANY_INTERFACE || t_under == TypeId::EMPTY_INTERFACE {
            return Ok(());
        }
        let one_unnamed = || !self.has_name(v) || !self.has_name(t);
        if self.identical(v_under, t_under) && one_unnamed() {
            return Ok(());
        }
        if matches!(t_shape, Type::Interface(_)) || self.is_pointer_to_interface(t) {
            match self.check_implements(self.unalias(v), self.unalias(t), None) {
                Ok(()) => return Ok(()),
                Err(cause) if !v_param => return Err(Mismatch { code: Code::InvalidIfaceAssign, cause: Some(cause) }),
                Err(_) => {}
            }
        }
        match (v_shape, t_shape) {
            (Type::Interface(_), _) if self.implements(t, v) => {
                Err(Mismatch { cause: Some(message!("need type assertion")), ..Mismatch::PLAIN })
            }
            (&Type::Chan { dir: ChanDir::Both, elem }, &Type::Chan { elem: other, .. })
                if self.identical(elem, other) =>
            {
                if one_unnamed() {
                    Ok(())
                } else {
                    Err(Mismatch { code: Code::InvalidChanAssign, cause: None })
                }
            }
            _ if t_param && !self.has_name(v) => self.assignable_for_each(t, |member| {
                self.check_assignable(v, None, member)
                    .map_err(|inner| (inner, message!("cannot assign {} to {} (in {})", v, member, t_under)))
            }),
            _ if v_param && !self.has_name(t) => self.assignable_for_each(v, |member| {
                self.check_assignable(member, None, t)
                    .map_err(|inner| (inner, message!("cannot assign {} (in {}) to {}", member, v_under, t)))
            }),
            _ => Err(Mismatch::PLAIN),
        }
    }

    fn assignable_for_each(
        &self,
        param: TypeId,
        check: impl FnMut(TypeId) -> Result<(), (Mismatch, Message)>,
    ) -> Result<(), Mismatch> {
        let members = self.specific_types(param);
        if members.is_empty() {
            return Err(Mismatch::PLAIN);
        }
        let explain = |(inner, outer): (Mismatch, Message)| Mismatch {
            code: inner.code,
            cause: Some(outer.because("\n\t", inner.cause)),
        };
        members.into_iter().try_for_each(check).map_err(explain)
    }

    /// The type that a value of the untyped type `v` takes where a `t` is wanted, and its value
    /// if that had to be represented in a basic type.
    pub(crate) fn implicit_type(
        &self,
        v: TypeId,
        constant: Option<&Value>,
        t: TypeId,
    ) -> Result<(TypeId, Option<Value>), Code> {
        let fits = |fits: bool| if fits { Ok((t, None)) } else { Err(Code::InvalidUntypedConversion) };
        if t.is_untyped() {
            return v.widest(t).map(|ty| (ty, None)).ok_or(Code::InvalidUntypedConversion);
        }
        if !self.is_valid(t) {
            return Ok((v, None));
        }
        if v == TypeId::UNTYPED_NIL {
            return fits(self.has_nil(t));
        }
        match (self.shape(t), constant) {
            (&Type::Basic(basic), Some(value)) => Ok((t, Some(self.represent_from(v, value, basic)?))),
            (Type::Basic(basic), None) => fits(basic.is(match v {
                TypeId::UNTYPED_BOOL => Class::BOOLEAN,
                TypeId::UNTYPED_STRING => Class::STRING,
                _ => Class::NUMERIC,
            })),
            (Type::Param(_), _) => fits(self.every_type(t, |member| self.implicit_type(v, constant, member).is_ok())),
            (Type::Interface(_), _) if self.type_set(t).is_all() => Ok((v.defaulted(), None)),
            _ => fits(false),
        }
    }

    /// Like [`represent`](Self::represent), and says what went wrong for a constant of type `v`.
    pub(crate) fn represent_from(&self, v: TypeId, value: &Value, basic: Basic) -> Result<Value, Code> {
        self.represent(value, basic).ok_or_else(|| {
            if !self.is(v, Class::NUMERIC) || !basic.is(Class::NUMERIC) {
                Code::InvalidConstVal
            } else if basic.is(Class::INTEGER) && !self.is(v, Class::INTEGER) {
                Code::TruncatedFloat
            } else {
                Code::NumericOverflow
            }
        })
    }

    /// The value that a constant has in a basic type, if it has one.
    ///
    /// Spec: <https://go.dev/ref/spec#Representability>
    pub fn represent(&self, value: &Value, basic: Basic) -> Option<Value> {
        let known = |value: Value| Some(value).filter(|value| !value.is_unknown());
        let complex = |round: fn(&Value) -> Option<Value>| {
            let value = known(value.to_complex())?;
            Some(Value::complex(&round(&value.real())?, &round(&value.imag())?))
        };
        match basic {
            _ if value.is_unknown() => Some(Value::Unknown),
            _ if basic.is(Class::INTEGER) => known(value.to_int()).filter(|value| match value.as_i64() {
                Some(small) => self.holds_integer(basic.id(), small),
                None if basic.id().is_untyped() => true,
                None => basic.is(Class::UNSIGNED) && self.bits(basic) == 64 && value.as_u64().is_some(),
            }),
            Basic::Float32 => known(value.to_float())?.round_f32(),
            Basic::Float64 => known(value.to_float())?.round_f64(),
            Basic::UntypedFloat => known(value.to_float()).map(|_| value.clone()),
            Basic::Complex64 => complex(Value::round_f32),
            Basic::Complex128 => complex(Value::round_f64),
            Basic::UntypedComplex => known(value.to_complex()).map(|_| value.clone()),
            _ if basic.is(Class::STRING) => (value.kind() == Kind::String).then(|| value.clone()),
            _ if basic.is(Class::BOOLEAN) => (value.kind() == Kind::Bool).then(|| value.clone()),
            _ => None,
        }
    }

    /// Whether a value of type `v` that is not constant can be converted to `t`.
    pub fn is_convertible(&self, v: TypeId, t: TypeId) -> bool {
        self.check_convertible(v, None, t, self.release).is_ok()
    }

    /// Spec: <https://go.dev/ref/spec#Conversions>
    pub(crate) fn check_convertible(
        &self,
        v: TypeId,
        constant: Option<&Value>,
        t: TypeId,
        version: u32,
    ) -> Result<(), Option<Message>> {
        if self.converts_directly(v, t) {
            return Ok(());
        }
        let Err(Mismatch { cause, .. }) = self.check_assignable(v, constant, t) else { return Ok(()) };
        if let (Some(elem), &Type::Array { elem: other, .. }) =
            (self.slice_elem(v), self.shape_through_array_pointer(t))
            && self.identical(elem, other)
        {
            let (what, since) = if self.pointee(t).is_some() { ("array pointer", 17) } else { ("array", 20) };
            return if version >= since {
                Ok(())
            } else {
                Err(Some(message!("conversion of slice to {} {}", what, Arg::Requires(since))))
            };
        }
        let (sources, targets) = (self.specific_types(v), self.specific_types(t));
        if !self.is_param(v) && !self.is_param(t) || sources.is_empty() || targets.is_empty() {
            return Err(cause);
        }
        let described = |member: TypeId, whole: TypeId| match self.is_param(whole) {
            true => message!("{} (in {})", member, self.unalias(whole)),
            false => message!("{}", member),
        };
        for &source in &sources {
            for &target in &targets {
                if let Err(inner) = self.check_convertible(source, constant, target, version) {
                    let outer = message!("cannot convert {} to type {}", described(source, v), described(target, t));
                    return Err(Some(outer.because("\n\t", inner.or(cause))));
                }
            }
        }
        Ok(())
    }

    /// The conversions that involve neither assignability, nor arrays, nor type parameters.
    fn converts_directly(&self, v: TypeId, t: TypeId) -> bool {
        let (v_under, t_under) = (self.under(v), self.under(t));
        let real = Class::INTEGER | Class::FLOAT;
        let address = |ty| ty == TypeId::UINTPTR || self.pointee(ty).is_some();
        let same_under =
            |x, y| !self.is_param(x) && !self.is_param(y) && self.identical_ignoring_tags(self.under(x), self.under(y));
        self.is(v_under, real) && self.is(t_under, real)
            || self.is(v_under, Class::COMPLEX) && self.is(t_under, Class::COMPLEX)
            || self.is(t_under, Class::STRING) && (self.is(v_under, Class::INTEGER) || self.is_bytes_or_runes(v_under))
            || self.is(v_under, Class::STRING) && self.is_bytes_or_runes(t_under)
            || t_under == TypeId::UNSAFE_POINTER && address(v_under)
            || v_under == TypeId::UNSAFE_POINTER && address(t_under)
            || same_under(v, t)
            || matches!((self.actual(v), self.actual(t)), (&Type::Pointer(x), &Type::Pointer(y)) if same_under(x, y))
    }
}
