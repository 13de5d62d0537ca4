//! Index and slice expressions.

use gander_syntax::List;
use gander_syntax::ast::ExprId;

use crate::Code;
use crate::check::{Checked, Checker, Operand};
use crate::model::{Class, Type, TypeId};
use crate::operand::{Constant, Mode};

/// What indexing a value of some type gives.
#[derive(Clone, Copy)]
struct Indexed {
    /// Of a map.
    key: Option<TypeId>,
    elem: TypeId,
    len: Option<i64>,
    addressable: bool,
}

impl Checker<'_> {
    /// Spec: <https://go.dev/ref/spec#Index_expressions>
    #[inline(never)]
    pub fn index(&mut self, expr: ExprId, base: ExprId, indices: List<ExprId>) -> Checked<Operand> {
        let written = &self.tree[indices];
        let x = self.value_or_type(base).map_err(|reported| self.use_and_fail(written, reported))?;
        match x.mode {
            Mode::GenericFunc => return Ok(x.at(expr)),
            Mode::Type => {
                let ty = self.instantiated_type(expr, x.ty, base, indices)?;
                self.require_value_type(expr, ty);
                return Ok(Operand::new(Mode::Type, ty, expr));
            }
            _ => {}
        }
        self.require_complete_through_pointer(x.ty)?;
        let Some(Indexed { key, elem, len, addressable }) = self.indexed(x) else {
            let reported = self.blame(x, report!(self, self.anchor(expr), NonSliceableOperand, "cannot index {}", x));
            return Err(self.use_and_fail(written, reported));
        };
        if let Some(&second) = written.get(1) {
            report!(self, second, InvalidIndex, "invalid operation: more than one index");
        }
        if let Some(key) = key {
            self.require_complete(elem)?;
            _ = self
                .single_in(written[0], Some(key), "map index")
                .and_then(|index| self.assign(index, key, "map index"));
            return Ok(Operand::new(Mode::MapIndex, elem, expr));
        }
        _ = self.bounded_index(written[0], len);
        Ok(Operand::new(if addressable { Mode::Variable } else { Mode::Value }, elem, expr))
    }

    /// A type parameter can be indexed if all its types can, with the same keys and elements.
    fn indexed(&self, x: Operand) -> Option<Indexed> {
        let mut common: Option<Indexed> = None;
        let agree = self.m.every_type(x.ty, |ty| {
            let Some(next) = self.indexed_type(x, ty) else { return false };
            let Some(first) = &mut common else { return common.replace(next).is_none() };
            first.len = first.len.map(|len| next.len.map_or(len, |other| other.min(len)));
            first.addressable &= next.addressable;
            let same_keys = first.key.zip(next.key).map_or(first.key == next.key, |(a, b)| self.m.identical(a, b));
            same_keys && self.m.identical(first.elem, next.elem)
        });
        common.filter(|_| agree)
    }

    #[inline]
    fn indexed_type(&self, x: Operand, ty: TypeId) -> Option<Indexed> {
        let sequence = |elem, len, addressable| Some(Indexed { key: None, elem, len, addressable });
        match *self.m.shape_through_array_pointer(ty) {
            Type::Slice(elem) => sequence(elem, None, true),
            Type::Array { len, elem } => sequence(elem, Some(len), x.is_variable() || self.m.pointee(ty).is_some()),
            Type::Basic(basic) if basic.is(Class::STRING) => sequence(TypeId::BYTE, self.string_length(x), false),
            Type::Map { key, elem } => Some(Indexed { key: Some(key), elem, len: None, addressable: false }),
            _ => None,
        }
    }

    pub fn string_length(&self, x: Operand) -> Option<i64> {
        self.value_of(x).map(|value| value.string_len().map_or(0, |len| len as i64))
    }

    /// Checks an index that must be below `bound`, and returns it if it is constant.
    pub fn bounded_index(&mut self, expr: ExprId, bound: Option<i64>) -> Checked<Option<i64>> {
        let x = self.single(expr)?;
        match (self.require_index(x, Code::InvalidIndex, "index", false)?, bound) {
            (Some(index), Some(bound)) if index >= bound => {
                Err(report!(self, x, InvalidIndex, "invalid argument: index {} out of bounds [0:{}]", index, bound))
            }
            (index, _) => Ok(index),
        }
    }

    /// Checks an index or a length, and returns it if it is constant.
    pub fn require_index(&mut self, x: Operand, code: Code, what: &'static str, signed: bool) -> Checked<Option<i64>> {
        let x = self.give_type(x, TypeId::INT)?;
        let fault = match (x.constant(), self.small_integer(x)) {
            _ if !self.m.all(x.ty, Class::INTEGER) => "must be integer",
            (None, _) => return Ok(None),
            (_, Some(n)) if (signed || n >= 0) && self.m.holds_integer(TypeId::INT, n) => return Ok(Some(n)),
            (Some(Constant::Unknown), _) => return Err(self.follow_on(x)),
            (Some(constant), _) if !signed && self.value(constant).sign() < 0 => "must not be negative",
            _ => "overflows int",
        };
        Err(self.report(x, code, message!("invalid argument: {} {} {}", what, x, fault)))
    }

    /// Spec: <https://go.dev/ref/spec#Slice_expressions>
    #[inline(never)]
    pub fn slice(&mut self, expr: ExprId, base: ExprId, indices: [Option<ExprId>; 3], full: bool) -> Checked<Operand> {
        let written = || indices.into_iter().flatten().collect::<Vec<_>>();
        let x = self.single(base).map_err(|reported| self.use_and_fail(&written(), reported))?;
        let sliced = self.sliced_type(x)?;
        self.require_complete_through_pointer(x.ty)?;
        let (ty, len) = match *self.m.shape_through_array_pointer(sliced) {
            Type::Slice(_) => (x.ty, None),
            Type::Basic(basic) if basic.is(Class::STRING) && full => {
                return Err(report!(
                    self,
                    indices[2].unwrap_or(expr),
                    InvalidSliceExpr,
                    "invalid operation: 3-index slice of string"
                ));
            }
            Type::Basic(basic) if basic.is(Class::STRING) => (x.ty.defaulted(), self.string_length(x)),
            Type::Array { len, elem } if x.is_variable() || self.m.pointee(sliced).is_some() => {
                (self.m.slice_of(elem), Some(len))
            }
            Type::Array { .. } => {
                return Err(report!(self, x, NonSliceableOperand, "cannot slice unaddressable value {}", x));
            }
            _ => return Err(report!(self, x, NonSliceableOperand, "cannot slice {}", x)),
        };
        let bound = len.map(|len| len.saturating_add(1));
        let values = indices.map(|index| self.bounded_index(index?, bound).ok()?);
        let swapped = [(0, 1), (0, 2), (1, 2)]
            .into_iter()
            .find_map(|(i, j)| Some((values[i]?, values[j]?, indices[j]?)).filter(|(a, b, _)| b < a));
        if let Some((earlier, later, at)) = swapped {
            report!(self, at, SwappedSliceIndices, "invalid slice indices: {} < {}", later, earlier);
        }
        Ok(Operand::value(ty, expr))
    }

    /// The one type that `x` is sliced as. In a type set, byte slices can go with strings.
    fn sliced_type(&self, x: Operand) -> Checked<TypeId> {
        let m = self.m;
        if !m.is_param(x.ty) {
            return Ok(x.ty);
        }
        let members = m.specific_types(x.ty);
        let as_sliced = |ty| if m.is(ty, Class::STRING) { m.slice_of(TypeId::BYTE) } else { m.under(ty) };
        let &first = members
            .first()
            .ok_or_else(|| report!(self, x, NonSliceableOperand, "cannot slice {}: no specific type in {}", x, x.ty))?;
        if let Some(&other) = members.iter().find(|&&ty| !m.identical(as_sliced(first), as_sliced(ty))) {
            return Err(report!(
                self,
                x,
                NonSliceableOperand,
                "cannot slice {}: {} and {} have different underlying types",
                x,
                first,
                other
            ));
        }
        Ok(members.iter().copied().find(|&ty| m.is(ty, Class::STRING)).unwrap_or(first))
    }
}
