//! Switch statements.
//!
//! Spec: <https://go.dev/ref/spec#Switch_statements>

use gander_constant::{Kind, Value};
use gander_syntax::Span;
use gander_syntax::ast::{BinaryOp, CaseClause, Expr, ExprId, Ident, StmtId};

use crate::check::declarations::scope::{Local, LocalKind};
use crate::check::expressions::composite::Constants;
use crate::check::expressions::names::Denoted;
use crate::check::expressions::operators::Incomparable;
use crate::check::{Checked, Checker, Operand};
use crate::message::Arg;
use crate::model::{ObjectKind, TypeId, TypeMap};
use crate::operand::{Constant, Mode};

impl Checker<'_> {
    #[inline(never)]
    pub fn switch_statement(&mut self, init: Option<StmtId>, tag: Option<ExprId>, clauses: &[CaseClause]) {
        if let Some(init) = init {
            self.statement(init);
        }
        let defaults = clauses.iter().filter(|clause| clause.values.is_empty());
        self.check_one_default(defaults.map(|clause| Span::new(clause.span.start, clause.colon)));
        match tag.map(|tag| self.tree[tag].kind) {
            Some(Expr::TypeGuard { binding, base }) => self.type_switch(binding, base, clauses),
            _ => self.expression_switch(tag, clauses),
        }
    }

    fn expression_switch(&mut self, tag: Option<ExprId>, clauses: &[CaseClause]) {
        let tag = tag.map(|tag| self.switch_tag(tag)).transpose();
        let mut seen = Constants::with_capacity(if matches!(tag, Ok(Some(_))) { clauses.len() } else { 0 });
        for clause in clauses {
            for &value in &self.tree[clause.values] {
                _ = self.single(value).and_then(|x| self.case_value(x, tag?, &mut seen));
            }
            self.in_block(clause.span, |cx| cx.statements(clause.body));
        }
    }

    fn switch_tag(&mut self, expr: ExprId) -> Checked<Operand> {
        let x = self.single(expr).and_then(|x| self.assign_default(x, "switch expression"))?;

        match self.m.is_comparable(x.ty) || self.m.has_nil(x.ty) {
            true => Ok(x),
            false => Err(report!(self, x, InvalidExprSwitch, "cannot switch on {} ({} is not comparable)", x, x.ty)),
        }
    }

    /// Without a tag, the switch is on `true`.
    fn case_value(&mut self, x: Operand, written: Option<Operand>, seen: &mut Constants) -> Checked<()> {
        let tag = written.unwrap_or(Operand::new(Mode::Constant(Constant::Bool(true)), TypeId::BOOL, x.expr));
        let x = self.give_type(x, tag.ty)?;

        if !self.m.is_valid(x.ty) || !self.m.is_valid(tag.ty) {
            return Err(self.follow_on(x));
        }
        if let Err(Incomparable { code, cause, .. }) = self.check_comparable(x, BinaryOp::Eq, tag) {
            let tag = written.map_or(Arg::Str("true"), |tag| tag.expr.into());
            return Err(self.report(x, code, message!("invalid case {} in switch on {} ({})", x.expr, tag, cause)));
        }
        if let (Some(a), Some(b)) = (tag.constant(), x.constant()) {
            self.constant_conditions.insert(x.expr, Value::compare(&self.value(a), BinaryOp::Eq, &self.value(b)));
        }
        let is_checked = |value: &Value| matches!(value.kind(), Kind::Int | Kind::Float | Kind::String);
        if let Some(earlier) =
            self.value_of(x).filter(is_checked).and_then(|value| seen.insert(self.m, value.key()?, x))
        {
            error!(self, x, DuplicateCase, "duplicate case {} in expression switch", x)
                .note_at(self.anchor(earlier), message!("previous case"))
                .report();
        }
        Ok(())
    }

    /// Spec: <https://go.dev/ref/spec#Type_switches>
    fn type_switch(&mut self, mut binding: Option<Ident>, subject: ExprId, clauses: &[CaseClause]) {
        if let Some(blank) = binding.take_if(|name| name.name.is_blank()) {
            report!(self, blank, NoNewVar, "no new variable on left side of :=");
        }
        let x = self.single(subject).and_then(|x| match self.m.is_interface(x.ty) {
            true => Ok(x),
            false if self.m.is_param(x.ty) => {
                Err(report!(self, x, InvalidTypeSwitch, "cannot use type switch on type parameter value {}", x))
            }
            false => Err(report!(self, x, InvalidTypeSwitch, "{} is not an interface", x)),
        });
        if let Some(name) = binding {
            self.record_local(&Local::new(name, LocalKind::Switched, x.map_or(TypeId::INVALID, |x| x.ty)))
        }
        let (mut seen, mut used) = (TypeMap::default(), false);
        for clause in clauses {
            let last = self.tree[clause.values]
                .iter()
                .fold(TypeId::UNTYPED_NIL, |_, &case| self.case_type(case, x, &mut seen));
            let narrowed = clause.values.len() == 1 && last != TypeId::UNTYPED_NIL;
            let ty = self.variable_type(if narrowed { Some(last) } else { x.ok().map(|x| x.ty) });
            self.in_block(clause.span, |cx| {
                if let Some(name) = binding {
                    let local = Local::new(name, LocalKind::Switched, ty);
                    cx.check_stack_allocation(Span::new(clause.span.start, clause.colon), ty);
                    cx.record_implicit(clause.span, || cx.local_entity(&local));
                    cx.bring_into_scope(local, clause.colon);
                }
                cx.statements(clause.body);
                used |= cx.scopes.block().first().is_some_and(|local| local.used);
            });
        }
        if let Some(name) = binding.filter(|_| !used) {
            report!(self, name, UnusedVar, "{} declared and not used", name.name);
        }
    }

    /// The type that a case names; for `nil`, the untyped one.
    fn case_type(&mut self, case: ExprId, x: Checked<Operand>, seen: &mut TypeMap<ExprId>) -> TypeId {
        let is_nil = matches!(self.tree[self.tree.unparen(case)].kind, Expr::Name(name)
            if matches!(self.lookup(name), Some(Denoted::Object(_, object, _)) if object.kind == ObjectKind::Nil));
        let ty = if is_nil { self.single(case).map_or(TypeId::INVALID, |nil| nil.ty) } else { self.value_type(case) };
        if !self.m.is_valid(ty) {
            return ty;
        }
        if let Some(earlier) = seen.insert(self.m, ty, case) {
            let name = if is_nil { Arg::Str("nil") } else { ty.into() };
            error!(self, case, DuplicateCase, "duplicate case {} in type switch", name)
                .note_at(earlier, message!("previous case"))
                .report();
        } else if let (Ok(x), false) = (x, is_nil)
            && let Err(cause) = self.m.check_assertable(x.ty, ty)
        {
            error!(
                self,
                case,
                ImpossibleAssert,
                "impossible type switch case: {}\n\t{} cannot have dynamic type {} {}",
                case,
                x,
                ty,
                cause
            )
            .help(|| self.missing_methods(ty, x.ty))
            .report();
        }
        ty
    }
}
