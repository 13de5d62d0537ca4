//! Calls of the predeclared functions.
//!
//! Spec: <https://go.dev/ref/spec#Built-in_functions>

use gander_constant::Value;
use gander_syntax::ast::{BinaryOp, ChanDir};
use smallvec::SmallVec;

use super::Operands;
use super::call::Call;
use crate::Code;
use crate::check::statements::assignment::Purpose;
use crate::check::{Checked, Checker, Operand, Role};
use crate::message::Message;
use crate::model::{Basic, Builtin, Class, Place, Signature, Type, TypeId, Var};
use crate::operand::Mode;

/// Each type of a part of a complex number, with the type of the whole.
const COMPLEX_TYPES: [(TypeId, TypeId); 3] = [
    (TypeId::FLOAT32, TypeId::COMPLEX64),
    (TypeId::FLOAT64, TypeId::COMPLEX128),
    (TypeId::UNTYPED_FLOAT, TypeId::UNTYPED_COMPLEX),
];

impl Checker<'_> {
    #[inline(never)]
    pub fn builtin(&mut self, call: Call, builtin: Builtin) -> Checked<Operand> {
        use Builtin::*;
        if call.spread && builtin != Append {
            let reported = report!(
                self,
                call.expr,
                InvalidDotDotDot,
                "invalid operation: invalid use of ... with built-in {}",
                builtin.name()
            );
            return Err(self.use_and_fail(call.args, reported));
        }
        // Only a call in its own argument keeps a length from being constant, and not that in `f() + len(array)`.
        let outer_effect = matches!(builtin, Len | Cap).then(|| std::mem::take(&mut self.context.has_effect));
        let was_in_length = self.context.in_length;
        self.context.in_length |= outer_effect.is_some();
        let queued = if let Role::Declaration(all) = self.role { all.bodies.borrow().len() } else { 0 };
        let result = self.builtin_call(call, builtin);
        self.context.in_length = was_in_length;
        if result.is_ok_and(|x| x.is_constant()) {
            self.drop_demands_of_constant(call.expr, queued);
        }
        self.context.has_effect =
            outer_effect.unwrap_or(self.context.has_effect) || result.is_ok_and(|x| !x.is_constant());
        Ok(result?.at(call.expr))
    }

    fn builtin_call(&mut self, call: Call, builtin: Builtin) -> Checked<Operand> {
        use Builtin::*;
        let takes_syntax = matches!(builtin, Make | New | Offsetof);
        let (mut values, mut args) = (Operands::new(), SmallVec::<[Operand; 4]>::new());
        self.values(if takes_syntax { &[] } else { call.args }, &mut values);
        values.iter().try_for_each(|x| x.map(|x| args.push(x)))?;
        let (count, (least, most)) = (if takes_syntax { call.args.len() } else { args.len() }, builtin.arity());
        if count < least || count > most {
            let amount = if count < least { "not enough" } else { "too many" };
            return Err(report!(
                self,
                call.expr,
                WrongArgCount,
                "invalid operation: {} arguments for {} (expected {}, found {})",
                amount,
                call.expr,
                least,
                count
            ));
        }
        let done = Operand::no_value(call.expr);
        match builtin {
            Append => self.append(call, &args),
            Len | Cap => self.length(builtin, args[0]),
            Clear => self.clear(call, args[0]).map(|()| done),
            Close => self.close(args[0]).map(|()| done),
            Complex => self.complex(call, args[0], args[1]),
            Copy => self.copy(args[0], args[1]).map(|()| Operand::value(TypeId::INT, call.expr)),
            Delete => self.delete(args[0], args[1]).map(|_| done),
            Real | Imag => self.complex_part(builtin, args[0]),
            Make => self.make(call),
            Min | Max => self.extremum(call, builtin, &args),
            New => self.allocate(call),
            Panic => {
                self.context.panics.push(call.expr);
                self.assign(args[0], TypeId::EMPTY_INTERFACE, "argument to panic").map(|_| done)
            }
            Print | Println => {
                for &x in &args {
                    let x = self.assign_default(x, Purpose::ArgumentToBuiltin(builtin.name()))?;
                    self.demand_printable(call.expr, x.ty);
                }
                Ok(done)
            }
            Recover => Ok(Operand::value(TypeId::EMPTY_INTERFACE, call.expr)),
            Add | Alignof | Offsetof | Sizeof | Slice | SliceData | String | StringData => {
                self.unsafe_builtin(call, builtin, &args)
            }
        }
    }

    /// The element type that all slices which `x` can be have in common.
    fn common_element(&self, x: Operand) -> Result<TypeId, Message> {
        self.m.common_part(x.ty, |ty| self.m.slice_elem(ty)).map_err(|differing| match differing {
            Some((elem, other)) => message!("mismatched slice element types {} and {} in {}", elem, other, x),
            None if x.is_nil() => message!("argument must be a slice; have untyped nil"),
            None => message!("argument must be a slice; have {}", x),
        })
    }

    /// Whether this is the special case of `append(bytes, "text"...)` and `copy(bytes, "text")`.
    fn takes_bytes_of(&self, destination: Operand, source: Operand) -> bool {
        let m = self.m;
        let has_bytes =
            |ty| m.is(ty, Class::STRING) || m.slice_elem(ty).is_some_and(|elem| m.identical(elem, TypeId::BYTE));
        m.every_type(source.ty, has_bytes) && m.is_assignable(destination.ty, m.slice_of(TypeId::BYTE))
    }

    /// Spec: <https://go.dev/ref/spec#Appending_and_copying_slices>
    fn append(&mut self, call: Call, args: &[Operand]) -> Checked<Operand> {
        let slice = args[0];
        let elem = self
            .common_element(slice)
            .map_err(|cause| report!(self, slice, InvalidAppend, "invalid append: {}", cause))?;
        if self.could_be_incomplete(elem) {
            self.check_heap_allocation(call.expr, elem);
        }
        if !(call.spread && args.len() == 2 && self.takes_bytes_of(slice, args[1])) {
            let param = |ty| Var { name: None, ty, place: Place::NOWHERE };
            let signature = Signature::new(vec![param(slice.ty), param(self.m.slice_of(elem))], 2, true);
            let args: Operands = args.iter().copied().map(Ok).collect();
            if self.check_argument_count(call, &signature, &args).is_ok() {
                self.pass_arguments(call, &signature, &args);
            }
        }
        Ok(Operand::value(slice.ty, call.expr))
    }

    fn copy(&self, to: Operand, from: Operand) -> Checked<()> {
        if !to.is_nil() && self.takes_bytes_of(to, from) {
            return Ok(());
        }
        let invalid = |at: Operand, cause: Message| report!(self, at, InvalidCopy, "invalid copy: {}", cause);
        let wanted = self.common_element(to).map_err(|cause| invalid(to, cause))?;
        let offered = if self.m.all(from.ty, Class::STRING) {
            TypeId::BYTE
        } else {
            self.common_element(from).map_err(|cause| invalid(from, cause))?
        };
        match self.m.identical(wanted, offered) {
            true => Ok(()),
            false => Err(invalid(
                to,
                message!("arguments {} and {} have different element types {} and {}", to, from, wanted, offered),
            )),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Length_and_capacity>
    fn length(&mut self, builtin: Builtin, x: Operand) -> Checked<Operand> {
        let has_length = self.m.every_type(x.ty, |ty| match self.m.shape_through_array_pointer(ty) {
            Type::Slice(_) | Type::Array { .. } | Type::Chan { .. } => true,
            Type::Basic(basic) => basic.is(Class::STRING) && builtin == Builtin::Len,
            Type::Map { .. } => builtin == Builtin::Len,
            _ => false,
        });
        if !has_length {
            let code = if builtin == Builtin::Len { Code::InvalidLen } else { Code::InvalidCap };
            return Err(self.report(x, code, message!("invalid argument: {} for built-in {}", x, builtin.name())));
        }
        let known = match self.m.shape_through_array_pointer(x.ty) {
            Type::Array { len, .. } => Some(*len).filter(|_| !self.context.has_effect),
            _ => self.string_length(x),
        };
        Ok(Operand::new(
            known.map_or(Mode::Value, |len| Mode::Constant(self.store(Value::Int(len)))),
            TypeId::INT,
            x.expr,
        ))
    }

    /// Spec: <https://go.dev/ref/spec#Clear>
    fn clear(&self, call: Call, x: Operand) -> Checked<()> {
        _ = self.require(21, call.callee, || message!("clear"));
        match self.m.every_type(x.ty, |ty| matches!(self.m.shape(ty), Type::Map { .. } | Type::Slice(_))) {
            true => Ok(()),
            false => Err(report!(
                self,
                x,
                InvalidClear,
                "invalid argument: cannot clear {}: argument must be (or constrained by) map or slice",
                x
            )),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Close>
    fn close(&self, x: Operand) -> Checked<()> {
        let mut what = "non-channel";
        let closable = self.m.every_type(x.ty, |ty| match self.m.shape(ty) {
            Type::Chan { dir: ChanDir::Receive, .. } => {
                what = "receive-only channel";
                false
            }
            shape => matches!(shape, Type::Chan { .. }),
        });
        if closable {
            Ok(())
        } else {
            Err(report!(self, x, InvalidClose, "invalid operation: cannot close {} {}", what, x))
        }
    }

    /// Spec: <https://go.dev/ref/spec#Deletion_of_map_elements>
    fn delete(&mut self, map: Operand, key: Operand) -> Checked<Operand> {
        let key_of = |ty| if let &Type::Map { key, .. } = self.m.shape(ty) { Some(key) } else { None };
        match self.m.common_part(map.ty, key_of) {
            Ok(ty) => self.assign(key, ty, "argument to delete"),
            Err(None) => Err(report!(self, map, InvalidDelete, "invalid argument: {} is not a map", map)),
            _ => Err(report!(
                self,
                map,
                InvalidDelete,
                "invalid argument: maps of {} must have identical key types",
                map
            )),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Complex_numbers>
    fn complex(&mut self, call: Call, x: Operand, y: Operand) -> Checked<Operand> {
        let as_float = |x: Operand| match self.value_of(x) {
            Some(value) if x.ty.is_untyped_numeric() && value.imag().sign() == 0 => x.with_type(TypeId::UNTYPED_FLOAT),
            _ => x,
        };
        let (x, y) = match (x.ty.is_untyped() && y.ty.is_untyped(), x.is_constant() && y.is_constant()) {
            (true, true) => (Ok(as_float(x)), Ok(as_float(y))),
            (true, false) => (self.give_type(x, TypeId::FLOAT64), self.give_type(y, TypeId::FLOAT64)),
            (false, _) => (self.give_type(x, y.ty), self.give_type(y, x.ty)),
        };
        let (x, y) = (x?, y?);
        if !self.m.identical(x.ty, y.ty) {
            return Err(report!(
                self,
                x,
                InvalidComplex,
                "invalid operation: {} (mismatched types {} and {})",
                call.expr,
                x.ty,
                y.ty
            ));
        }
        let ty = self.counterpart(x, Builtin::Complex, Code::InvalidComplex, COMPLEX_TYPES)?;
        let ty = ty.ok_or_else(|| {
            report!(self, x, InvalidComplex, "invalid argument: arguments have type {}, expected floating-point", x.ty)
        })?;
        Ok(match (self.value_of(x), self.value_of(y)) {
            (Some(real), Some(imaginary)) => {
                self.constant(Value::complex(&real.to_float(), &imaginary.to_float()), ty, call.expr)
            }
            _ => Operand::value(ty, call.expr),
        })
    }

    fn complex_part(&mut self, builtin: Builtin, mut x: Operand) -> Checked<Operand> {
        if !x.is_constant() {
            x = self.give_type(x, TypeId::COMPLEX128)?;
        } else if x.ty.is_untyped_numeric() {
            x = x.with_type(TypeId::UNTYPED_COMPLEX);
        }
        let code = if builtin == Builtin::Real { Code::InvalidReal } else { Code::InvalidImag };
        let ty = self.counterpart(x, builtin, code, COMPLEX_TYPES.map(|(part, whole)| (whole, part)))?;
        let ty = ty.ok_or_else(|| {
            self.report(x, code, message!("invalid argument: argument has type {}, expected complex type", x.ty))
        })?;
        Ok(match self.value_of(x) {
            Some(value) => {
                self.constant(if builtin == Builtin::Real { value.real() } else { value.imag() }, ty, x.expr)
            }
            None => Operand::value(ty, x.expr),
        })
    }

    /// The second of the `pairs` whose first is the underlying type of `x`.
    fn counterpart(
        &self,
        x: Operand,
        builtin: Builtin,
        code: Code,
        pairs: [(TypeId, TypeId); 3],
    ) -> Checked<Option<TypeId>> {
        let find =
            |ty| pairs.iter().find(|(from, _)| Some(*from) == self.m.basic(ty).map(Basic::id)).map(|&(_, to)| to);
        if self.m.is_param(x.ty) && self.m.every_type(x.ty, |ty| find(ty).is_some()) {
            let message = message!(
                "{} not supported as argument to built-in {} for go1.18 (see go.dev/issue/50937)",
                x,
                builtin.name()
            );
            return Err(self.report(x, code, message));
        }
        Ok(find(x.ty))
    }

    /// Spec: <https://go.dev/ref/spec#Making_slices_maps_and_channels>
    fn make(&mut self, call: Call) -> Checked<Operand> {
        let (written, sizes) = (call.args[0], &call.args[1..]);
        let ty = self.value_type(written);
        if !self.m.is_valid(ty) {
            return Err(self.follow_on(written));
        }
        let under = self.m.common_under_if(ty, |_, shape| match shape {
            Type::Slice(_) | Type::Map { .. } | Type::Chan { .. } => Ok(()),
            _ => Err(message!("type must be slice, map, or channel")),
        });
        let under = under.map_err(|cause| {
            report!(self, written, InvalidMake, "invalid argument: cannot make {}: {}", written, cause)
        })?;
        if let Some(elem) = self.m.slice_elem(under) {
            self.check_heap_allocation(call.expr, elem);
        }
        let least = if self.m.slice_elem(under).is_some() { 2 } else { 1 };
        if !(least..=least + 1).contains(&call.args.len()) {
            let (expr, found) = (call.expr, call.args.len());
            return Err(report!(
                self,
                expr,
                WrongArgCount,
                "invalid operation: {} expects {} or {} arguments; found {}",
                expr,
                least,
                least + 1,
                found
            ));
        }
        let known: SmallVec<[i64; 2]> = sizes.iter().filter_map(|&size| self.bounded_index(size, None).ok()?).collect();
        if matches!(*known, [len, cap] if len > cap) {
            report!(self, sizes[0], SwappedMakeArgs, "invalid argument: length and capacity swapped");
        }
        Ok(Operand::value(ty, call.expr))
    }

    /// Spec: <https://go.dev/ref/spec#Min_and_max>
    fn extremum(&mut self, call: Call, builtin: Builtin, args: &[Operand]) -> Checked<Operand> {
        _ = self.require(21, call.callee, || message!("built-in {}", builtin.name()));
        args.iter().filter(|x| x.is_constant()).for_each(|&x| self.leave_unsettled(x));
        let beats = if builtin == Builtin::Min { BinaryOp::Lt } else { BinaryOp::Gt };
        let mut best = args[0];
        for (index, &next) in args.iter().enumerate() {
            if !self.m.all(next.ty, Class::ORDERED) {
                return Err(report!(self, next, InvalidMinMaxOperand, "invalid argument: {} cannot be ordered", next));
            }
            let (x, y) = if index == 0 { (best, next) } else { self.match_types(best, next)? };
            if !self.m.identical(x.ty, y.ty) {
                return Err(report!(
                    self,
                    y,
                    MismatchedTypes,
                    "invalid argument: mismatched types {} (previous argument) and {} (type of {})",
                    x.ty,
                    y.ty,
                    y.expr
                ));
            }
            best = match (self.value_of(x), self.value_of(y)) {
                (Some(a), Some(b)) if Value::compare(&b, beats, &a) => y,
                (Some(_), Some(_)) => x,
                _ => Operand::value(x.ty, x.expr),
            };
        }
        if !best.is_constant() {
            best = self.assign(best, TypeId::EMPTY_INTERFACE, Purpose::ArgumentToBuiltin(builtin.name()))?;
        }
        args.iter().for_each(|x| self.settle(x.expr, best.ty, true));
        Ok(best)
    }

    /// Spec: <https://go.dev/ref/spec#Allocation>
    fn allocate(&mut self, call: Call) -> Checked<Operand> {
        let arg = call.args[0];
        let mut x = self.value_or_type(arg).and_then(|x| self.require_instantiated(x))?;
        if x.mode == Mode::Type {
            self.require_value_type(arg, x.ty);
        } else {
            x = self.assign_default(self.require_single(x)?, "argument to new")?;
            _ = self.require(26, call.callee, || message!("new({})", arg));
        }
        self.check_heap_allocation(call.expr, x.ty);
        Ok(Operand::value(self.m.pointer_to(x.ty), call.expr))
    }
}
