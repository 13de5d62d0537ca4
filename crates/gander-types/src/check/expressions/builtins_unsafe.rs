//! Calls of the functions in package `unsafe`.
//!
//! Spec: <https://go.dev/ref/spec#Package_unsafe>

use gander_constant::Value;
use gander_syntax::ast::{Expr, ExprId};

use super::call::Call;
use crate::Code;
use crate::check::{Checked, Checker, Operand};
use crate::facts::SelectionKind;
use crate::model::{Builtin, Layout, TypeId, Unsized};
use crate::operand::Mode;

impl Checker<'_> {
    pub fn unsafe_builtin(&mut self, call: Call, builtin: Builtin, args: &[Operand]) -> Checked<Operand> {
        let m = self.m;
        let since = if matches!(builtin, Builtin::Add | Builtin::Slice) { 17 } else { 20 };
        if !matches!(builtin, Builtin::Alignof | Builtin::Offsetof | Builtin::Sizeof) {
            _ = self.require(since, call.callee, || message!("unsafe.{}", builtin.name()));
        }
        let common = |x: Operand| m.common_under(x.ty).ok();
        let ty = match (builtin, args) {
            (Builtin::Alignof, &[x]) => {
                let x = self.assign_default(x, "argument to unsafe.Alignof")?;
                return self.measure(x, self.layout(x.ty).map(|layout| Some(layout.align)));
            }
            (Builtin::Sizeof, &[x]) => {
                let x = self.assign_default(x, "argument to unsafe.Sizeof")?;
                return self.measure(x, self.layout(x.ty).map(|layout| layout.size));
            }
            (Builtin::Add, &[pointer, len]) => {
                self.assign(pointer, TypeId::UNSAFE_POINTER, "argument to unsafe.Add")?;
                self.require_index(len, Code::InvalidUnsafeAdd, "length", true)?;
                TypeId::UNSAFE_POINTER
            }
            (Builtin::Slice, &[x, len]) => {
                let elem = common(x).and_then(|ty| m.pointee(ty));
                let elem = elem
                    .ok_or_else(|| report!(self, x, InvalidUnsafeSlice, "invalid argument: {} is not a pointer", x))?;
                self.require_index(len, Code::InvalidUnsafeSlice, "length", false)?;
                self.check_unsafe_slice(call.expr, elem);
                m.slice_of(elem)
            }
            (Builtin::SliceData, &[x]) => {
                let elem = common(x).and_then(|ty| m.slice_elem(ty));
                m.pointer_to(elem.ok_or_else(|| {
                    report!(self, x, InvalidUnsafeSliceData, "invalid argument: {} is not a slice", x)
                })?)
            }
            (Builtin::String, &[pointer, len]) => {
                self.assign(pointer, m.pointer_to(TypeId::BYTE), "argument to unsafe.String")?;
                self.require_index(len, Code::InvalidUnsafeString, "length", false)?;
                TypeId::STRING
            }
            (Builtin::StringData, &[x]) => {
                self.assign(x, TypeId::STRING, "argument to unsafe.StringData")?;
                m.pointer_to(TypeId::BYTE)
            }
            _ => return self.offset(call.args[0]),
        };
        Ok(Operand::value(ty, call.expr))
    }

    /// A type whose size depends on itself has none that is constant.
    fn layout(&self, ty: TypeId) -> Result<Layout, Unsized> {
        if self.may_meet_unfinished_type {
            self.check_finite(ty).map_err(|_| Unsized)?;
        }
        self.m.layout(ty)
    }

    /// A size, alignment or offset. It is constant unless it depends on a type parameter.
    fn measure(&mut self, x: Operand, bytes: Result<Option<i64>, Unsized>) -> Checked<Operand> {
        let mode = match bytes {
            Ok(Some(bytes)) => Mode::Constant(self.store(Value::Int(bytes))),
            Ok(None) => return Err(report!(self, x, TypeTooLarge, "{} is too large", x)),
            Err(Unsized) => Mode::Value,
        };
        Ok(Operand::new(mode, TypeId::UINTPTR, x.expr))
    }

    fn offset(&mut self, arg: ExprId) -> Checked<Operand> {
        let (m, selector) = (self.m, self.tree.unparen(arg));
        let Expr::Selector { base, member: name } = self.tree[selector].kind else {
            let reported =
                report!(self, arg, BadOffsetofSyntax, "invalid argument: {} is not a selector expression", arg);
            return Err(self.use_and_fail(&[arg], reported));
        };
        let x = self.single(base)?;
        let ty = m.pointee(x.ty).filter(|&base| m.as_struct(base).is_some()).unwrap_or(x.ty);
        let field = match m.lookup(ty, false, self.package, name.name) {
            Err(_) => {
                return Err(report!(
                    self,
                    x,
                    MissingFieldOrMethod,
                    "invalid argument: {} has no single field {}",
                    ty,
                    name.name
                ));
            }
            Ok(method) if !method.is_field() => {
                return Err(report!(self, arg, InvalidOffsetof, "invalid argument: {} is a method value", arg));
            }
            Ok(field) if field.indirect => {
                return Err(report!(
                    self,
                    x,
                    InvalidOffsetof,
                    "invalid argument: field {} is embedded via a pointer in {}",
                    name.name,
                    ty
                ));
            }
            Ok(field) => field,
        };
        self.record_selection(selector, SelectionKind::Field, ty, field);
        self.record(Operand::new(if x.is_variable() { Mode::Variable } else { Mode::Value }, field.ty, selector));
        let descend = |(holder, offset): (TypeId, i64), index: u32| {
            let fields = m.as_struct(holder)?;
            Some((fields.fields[index as usize].ty, offset.checked_add(m.field_offset(fields, index as usize)?)?))
        };
        self.measure(
            x,
            self.layout(ty)
                .map(|_| m.member_path(ty, &field).into_iter().try_fold((ty, 0), descend).map(|(_, offset)| offset)),
        )
    }
}
