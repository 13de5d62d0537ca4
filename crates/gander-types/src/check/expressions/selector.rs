//! Selectors: fields, method values and method expressions.
//!
//! Spec: <https://go.dev/ref/spec#Selectors>

use gander_syntax::Symbol;
use gander_syntax::ast::{Expr, ExprId, Ident};

use super::names::Denoted;
use crate::Help;
use crate::check::report::{Wanted, only_near_name};
use crate::check::{Checked, Checker, Operand, Reported};
use crate::facts::SelectionKind;
use crate::model::{Member, MemberKind, Missing, ObjectId, Signature, TypeId, Var, WorldPackageId};
use crate::operand::Mode;

/// How a name that was not found relates to one that differs at most in case.
pub enum NearMiss {
    Misspelled,
    /// It is exported as written, but not as declared.
    Unexported,
    /// It is the very name, of another package.
    Inaccessible,
}

impl Checker<'_> {
    /// Where a type is wanted, only a qualified name can be right.
    #[inline(never)]
    pub fn selector(&mut self, expr: ExprId, base: ExprId, name: Ident, wanted: Wanted) -> Checked<Operand> {
        let x = match self.tree[base].kind {
            Expr::Name(first) => match self.lookup(first) {
                Some(Denoted::Package(import)) => return self.qualified(expr, base, import, name, wanted),
                Some(Denoted::Local(index)) => self.local(base, index).and_then(|x| self.finish(x))?,
                Some(denoted) => self.denoted(base, denoted).and_then(|x| self.finish(x))?,
                None => return Err(self.undefined(base, first, Wanted::Base(name.name))),
            },
            _ => self.value_or_type(base)?,
        };
        let x = self.require_instantiated(x)?;
        if let Mode::Builtin(_) = x.mode {
            return Err(report!(
                self,
                self.anchor(expr),
                UncalledBuiltin,
                "invalid use of {} in selector expression",
                x
            ));
        }
        self.require_complete_through_pointer(x.ty)?;
        if wanted == Wanted::Type {
            return Err(report!(self, name, NotAType, "{} is not a type", expr));
        }
        let member = self
            .m
            .lookup(x.ty, x.is_variable(), self.package, name.name)
            .map_err(|missing| self.report_missing(x, name, missing))?;
        if let MemberKind::Method { object, instance: false, .. } = member.kind
            && member.package == self.package
        {
            self.refer_to(ObjectId { package: member.package, index: object }, &self.members.objects[object as usize]);
        }
        let (kind, mode, ty) = match (x.mode, member.is_field()) {
            (Mode::Type, true) => return Err(self.report_field_of_type(x, name)),
            (Mode::Type, false) => {
                (SelectionKind::MethodExpr, self.function_mode(member.ty), self.method_expression(expr, x.ty, member)?)
            }
            (_, true) => (
                SelectionKind::Field,
                if x.is_variable() || member.indirect { Mode::Variable } else { Mode::Value },
                member.ty,
            ),
            (_, false) => (SelectionKind::Method, self.function_mode(member.ty), member.ty),
        };
        self.record_selection(expr, kind, x.ty, member);
        Ok(Operand::new(mode, ty, expr))
    }

    #[cold]
    fn report_field_of_type(&self, x: Operand, field: Ident) -> Reported {
        let name = field.name;
        match self.release() {
            27.. => report!(
                self,
                x.expr,
                MissingFieldOrMethod,
                "operand for field selector {} must be value of type {}",
                name,
                x.ty
            ),
            _ => report!(
                self,
                field,
                MissingFieldOrMethod,
                "{}.{} undefined (type {} has no method {})",
                x.expr,
                name,
                x.ty,
                name
            ),
        }
    }

    /// The method as a function whose first parameter is the receiver.
    ///
    /// Spec: <https://go.dev/ref/spec#Method_expressions>
    #[inline(never)]
    fn method_expression(&self, expr: ExprId, receiver: TypeId, method: Member) -> Checked<TypeId> {
        if method.ty == TypeId::EMPTY_FUNC {
            return Err(report!(self, expr, InvalidDeclCycle, "illegal cycle in method declaration"));
        }
        let signature = self.signature_of(method.ty, expr)?;
        // Parameters have names all or none.
        let named = signature.params().first().is_some_and(|param| param.name.is_some());
        let name = named.then(|| signature.receiver.and_then(|receiver| receiver.name).unwrap_or(Symbol::BLANK));
        let first =
            Var { name, ty: receiver, place: signature.receiver.map_or(method.place, |receiver| receiver.place) };
        let function =
            Signature::new([&[first], &*signature.vars].concat(), signature.params().len() + 1, signature.variadic);
        Ok(self.m.add_signature(function.with_type_params(signature.type_params.clone())))
    }

    #[cold]
    fn report_missing(&self, x: Operand, at: Ident, missing: Missing) -> Reported {
        let (m, name) = (self.m, at.name);
        match missing {
            _ if m.under(x.ty) == TypeId::INVALID => return self.follow_on(at),
            Missing::Ambiguous => {
                return report!(self, at, AmbiguousSelector, "ambiguous selector {}.{}", x.expr, name);
            }
            Missing::NeedsPointer if x.mode == Mode::Type => {
                return report!(
                    self,
                    at,
                    InvalidMethodExpr,
                    "invalid method expression {}.{} (needs pointer receiver (*{}).{})",
                    x.ty,
                    name,
                    x.ty,
                    name
                );
            }
            Missing::NeedsPointer => {
                return report!(self, at, InvalidMethodExpr, "cannot call pointer method {} on {}", name, x.ty);
            }
            Missing::Absent if self.may_have_lost_members(x.ty) => return self.follow_on(at),
            Missing::Absent => {}
        }
        let absent = message!("type {} has no field or method {}", x.ty, name);
        let alike = m.lookup_ignoring_case(x.ty, x.is_variable(), name);
        let what = if alike.is_some_and(|alike| alike.is_field()) { "field" } else { "method" };
        let why = match alike.and_then(|alike| Some((self.near_miss(name, alike.name, alike.package)?, alike.name))) {
            _ if m.is_pointer_to_interface(x.ty) => m.pointer_to_interface_remark(x.ty),
            Some((NearMiss::Misspelled, alike)) => message!("{}, but does have {} {}", absent, what, alike),
            Some((NearMiss::Unexported, alike)) => message!("{}, but does have unexported {} {}", absent, what, alike),
            Some((NearMiss::Inaccessible, alike)) => message!("cannot refer to unexported {} {}", what, alike),
            None => absent,
        };
        let help = || {
            let visible = |&(package, name): &(WorldPackageId, Symbol)| name.is_exported() || package == self.package;
            let near = only_near_name(name, m.member_names(x.ty).into_iter().filter(visible).map(|(_, name)| name))?;
            let member = m.lookup(x.ty, x.is_variable(), self.package, near).ok()?;
            (alike.is_none() && !(x.mode == Mode::Type && member.is_field())).then_some(Help::NearName(near))
        };
        error!(self, at, MissingFieldOrMethod, "{}.{} undefined ({})", x.expr, name, why).help(help).report()
    }

    /// Whether `ty` comes from another package, whose syntax errors may have hidden a method.
    fn may_have_lost_members(&self, ty: TypeId) -> bool {
        let named = self.m.named(self.m.unalias(self.m.strip_pointer(ty).0));
        named.is_some_and(|named| named.package != self.package && self.m.members(named.package).may_lack_declarations)
    }

    /// `declared` belongs to `package`.
    pub fn near_miss(&self, written: Symbol, declared: Symbol, package: WorldPackageId) -> Option<NearMiss> {
        // A name of one letter counts as its own tail.
        let tail =
            |name: Symbol| name.as_str().char_indices().nth(1).map_or(name.as_str(), |(at, _)| &name.as_str()[at..]);
        let same_tail = tail(written) == tail(declared);
        match (written.is_exported(), declared.is_exported()) {
            _ if package == self.package => Some(NearMiss::Misspelled),
            (true, true) => Some(NearMiss::Misspelled),
            (false, true) => same_tail.then_some(NearMiss::Misspelled),
            (true, false) => same_tail.then_some(NearMiss::Unexported),
            (false, false) => (written == declared).then_some(NearMiss::Inaccessible),
        }
    }
}
