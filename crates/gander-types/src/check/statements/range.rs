//! `for` statements with a range clause.
//!
//! Spec: <https://go.dev/ref/spec#For_range>

use gander_syntax::ast::{ChanDir, Expr, ExprId, Ident, StmtId};
use smallvec::SmallVec;

use super::assignment::{Initialized, Purpose};
use crate::check::declarations::scope::{Local, LocalKind};
use crate::check::{Checker, Operand};
use crate::message::{Arg, Message};
use crate::model::{Class, Signature, Type, TypeId};

/// The types of the iteration values: none, one or two.
type Yielded = SmallVec<[TypeId; 2]>;

impl Checker<'_> {
    #[inline(never)]
    pub fn range_statement(&mut self, stmt: StmtId, left: &[ExprId], define: bool, subject: ExprId, body: StmtId) {
        self.context.has_effect = false;
        let x = self.single(subject).ok();
        let yielded = x.map_or_else(Yielded::new, |x| self.iteration_types(x, left));
        // Where the length of an array is all that is needed, the array is not evaluated.
        let is_array = |x: Operand| matches!(self.m.shape_through_array_pointer(x.ty), Type::Array { .. });
        if !self.demands.is_empty() && left.len() < 2 && !self.context.has_effect && x.is_some_and(is_array) {
            self.drop_demands(self.tree[subject].span);
        }
        // An untyped count takes the type of its variable, so it is assigned itself.
        let count = x.filter(|x| self.m.is(x.ty, Class::INTEGER));
        let value =
            |index: usize, variable: ExprId| {
                let ty = *yielded.get(index)?;
                Some(count.map_or((Operand::value(ty, variable), Purpose::Assignment), |count| {
                    (count, "range clause".into())
                }))
            };
        let variables = left.iter().take(2).enumerate().map(|(index, &variable)| (variable, value(index, variable)));
        self.in_block(self.tree[stmt].span, |cx| {
            match count {
                _ if define => cx.declare_iteration_variables(stmt, variables, body),
                Some(count) if left.is_empty() => _ = cx.assign_default(count, "range clause"),
                _ => {
                    variables.for_each(|(variable, value)| cx.assign_iteration_value(variable, value, count.is_some()))
                }
            }
            cx.statement(body);
        });
    }

    fn declare_iteration_variables(
        &mut self,
        stmt: StmtId,
        variables: impl Iterator<Item = (ExprId, Option<(Operand, Purpose)>)>,
        body: StmtId,
    ) {
        let mut locals = SmallVec::<[Local; 2]>::new();
        for (variable, value) in variables {
            let Expr::Name(name) = self.tree[variable].kind else {
                report!(self, variable, InvalidSyntaxTree, "invalid syntax tree: cannot declare {}", variable);
                continue;
            };
            let mut var = Initialized { name: Some(name), ty: None };
            if let Some((x, purpose)) = value {
                self.initialize_with(&mut var, Ok(x), purpose);
            }
            let local = Local::new(
                Ident { name, start: self.tree[variable].span.start },
                LocalKind::Var,
                self.variable_type(var.ty),
            );
            locals.push(Local { used: local.ty == TypeId::INVALID, ..local });
        }
        if locals.iter().all(|local| local.name.name.is_blank()) {
            report!(self, stmt, NoNewVar, "no new variables on left side of :=");
        }
        locals.into_iter().for_each(|local| self.declare(local, self.tree[body].span.start));
    }

    fn assign_iteration_value(&mut self, variable: ExprId, value: Option<(Operand, Purpose)>, counting: bool) {
        let Some((x, purpose)) = value else { return };
        match self.assign_to(variable, Ok(x), purpose) {
            Ok(x) if counting && !self.m.is(x.ty, Class::INTEGER) => {
                report!(self, variable, InvalidRangeExpr, "cannot use iteration variable of type {}", x.ty);
            }
            _ => {}
        }
    }

    fn iteration_types(&self, x: Operand, left: &[ExprId]) -> Yielded {
        let yielded = match self.yielded_by(x.ty) {
            Ok(yielded) => yielded,
            Err(cause) => {
                self.report(x, crate::Code::InvalidRangeExpr, message!("cannot range over {}", x).because(": ", cause));
                return Yielded::new();
            }
        };
        if let Some(&extra) = left.get(yielded.len()) {
            match yielded.len() {
                0 => report!(self, extra, InvalidIterVar, "range over {} permits no iteration variables", x),
                1 => report!(self, extra, InvalidIterVar, "range over {} permits only one iteration variable", x),
                _ => report!(self, extra, InvalidIterVar, "range clause permits at most two iteration variables"),
            };
        }
        yielded
    }

    fn yielded_by(&self, ty: TypeId) -> Result<Yielded, Option<Message>> {
        let under = self.m.common_under_if(ty, |ty, shape| match shape {
            Type::Chan { dir: ChanDir::Send, .. } => Err(message!("receive from send-only channel {}", ty)),
            _ => Ok(()),
        })?;
        let since = |minor| if self.file.version >= minor { Ok(()) } else { Err(message!("{}", Arg::Requires(minor))) };
        Ok(match self.m.shape_through_array_pointer(under) {
            &(Type::Slice(elem) | Type::Array { elem, .. }) => [TypeId::INT, elem].into(),
            &Type::Map { key, elem } => [key, elem].into(),
            &Type::Chan { elem, .. } => Yielded::from_slice(&[elem]),
            Type::Basic(basic) if basic.is(Class::STRING) => [TypeId::INT, TypeId::RUNE].into(),
            Type::Basic(basic) if basic.is(Class::INTEGER) => since(22).map(|()| Yielded::from_slice(&[ty]))?,
            Type::Signature(iterator) => {
                if !self.file.parsed.options.range_func {
                    since(23)?;
                }
                self.yielded_by_function(iterator)?
            }
            _ => return Err(None),
        })
    }

    fn yielded_by_function(&self, iterator: &Signature) -> Result<Yielded, Message> {
        let wrong = |why: Message| message!("func must be func(yield func(...) bool): {}", why);
        let callback_type = match (iterator.params(), iterator.results()) {
            ([param], []) => {
                self.m.common_under(param.ty).map_err(|cause| wrong(message!("in yield type, {}", cause)))?
            }
            ([_], _) => return Err(wrong(message!("unexpected results"))),
            _ => return Err(wrong(message!("wrong argument count"))),
        };
        let callback = self.m.as_signature(callback_type).ok_or_else(|| wrong(message!("argument is not func")))?;
        Err(match (callback.params(), callback.results()) {
            ([_, _, _, ..], _) => wrong(message!("yield func has too many parameters")),
            (_, [result]) if self.m.identical(result.ty, TypeId::BOOL) && callback.variadic && self.release() >= 27 => {
                message!("yield func of type {} cannot be variadic", callback_type)
            }
            (params, [result]) if self.m.identical(result.ty, TypeId::BOOL) => {
                return Ok(params.iter().map(|param| param.ty).collect());
            }
            (_, [result]) if self.m.is(result.ty, Class::BOOLEAN) => {
                wrong(message!("yield func returns user-defined boolean, not bool"))
            }
            _ => wrong(message!("yield func does not return bool")),
        })
    }
}
