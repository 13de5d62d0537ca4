//! Assigning values to variables, new or old.
//!
//! Spec: <https://go.dev/ref/spec#Assignment_statements>

use gander_syntax::ast::{BinaryOp, Expr, ExprId, Ident, StmtId};
use gander_syntax::{Span, Symbol};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::Code;
use crate::check::declarations::scope::{Local, LocalKind, SCANNED};
use crate::check::expressions::Operands;
use crate::check::report::At;
use crate::check::{Checked, Checker, Operand};
use crate::message::{Arg, Message};
use crate::model::{Class, Mismatch, Place, TypeId};
use crate::operand::Mode;

/// What an assignment is part of, for messages.
#[derive(Clone, Copy)]
pub enum Purpose {
    Plain(&'static str),
    /// An `=` statement.
    Assignment,
    /// The callee, and the place of its parameter.
    ArgumentTo(ExprId, Place),
    ArgumentToBuiltin(&'static str),
}

impl Purpose {
    fn parameter(self) -> Option<Place> {
        if let Purpose::ArgumentTo(_, parameter) = self { Some(parameter) } else { None }
    }
}

impl From<&'static str> for Purpose {
    fn from(words: &'static str) -> Self {
        Purpose::Plain(words)
    }
}

impl From<Purpose> for Arg {
    fn from(purpose: Purpose) -> Self {
        match purpose {
            Purpose::Plain(words) => Arg::Str(words),
            Purpose::Assignment => Arg::Str("assignment"),
            Purpose::ArgumentTo(callee, _) => message!("argument to {}", callee).into(),
            Purpose::ArgumentToBuiltin(name) => message!("argument to built-in {}", name).into(),
        }
    }
}

/// A variable or result that is given its first value. Without a type, it takes that of the value.
#[derive(Clone, Copy)]
pub struct Initialized {
    pub name: Option<Symbol>,
    pub ty: Option<TypeId>,
}

impl Checker<'_> {
    /// What the compiler calls an assignment to `count` variables.
    #[inline]
    pub fn assignment_of(&self, count: usize) -> Purpose {
        if count > 1 && self.release() >= 27 { "multiple assignment".into() } else { Purpose::Assignment }
    }

    /// Checks that `x` can be assigned to a variable of type `target`.
    #[inline(always)]
    pub fn assign(&mut self, x: Operand, target: TypeId, purpose: impl Into<Purpose>) -> Checked<Operand> {
        if x.ty == target || self.untyped.is_empty() && self.fits_as_it_is(x, target) {
            Ok(x.with_type(target))
        } else {
            self.assign_other_type(x, target, purpose.into())
        }
    }

    #[inline(never)]
    fn assign_other_type(&mut self, mut x: Operand, target: TypeId, purpose: Purpose) -> Checked<Operand> {
        if x.ty.is_untyped() {
            let ty = if !x.is_nil() && self.m.is_interface(target) { x.ty.defaulted() } else { target };
            x = self.assign_untyped(x, ty, purpose)?;
            if x.ty == target {
                return Ok(x);
            }
        }
        if x.mode == Mode::GenericFunc {
            return Err(report!(
                self,
                x,
                WrongTypeArgCount,
                "cannot use generic function {} without instantiation in {}",
                x,
                purpose
            ));
        }
        let Err(Mismatch { code, cause }) = self.m.check_assignable(x.ty, None, target) else { return Ok(x) };
        let error =
            self.error(x, code, message!("cannot use {} as {} value in {}", x, target, purpose).because(": ", cause));
        Err(error
            .against(purpose.parameter())
            .help(|| self.m.is_interface(target).then(|| self.missing_methods(x.ty, target))?)
            .report())
    }

    fn assign_untyped(&mut self, x: Operand, ty: TypeId, purpose: Purpose) -> Checked<Operand> {
        self.try_give_type(x, ty).map_err(|code| {
            let (code, remark) = match code {
                Code::TruncatedFloat => (code, " (truncated)"),
                Code::NumericOverflow => (code, " (overflows)"),
                _ => (Code::IncompatibleAssign, ""),
            };
            let message = message!("cannot use {} as {} value in {}{}", x, ty, purpose, remark);
            self.error(x, code, message).against(purpose.parameter()).report()
        })
    }

    /// Checks `x` for a place that takes a value of any type.
    #[inline]
    pub fn assign_default(&mut self, x: Operand, purpose: impl Into<Purpose>) -> Checked<Operand> {
        match x.ty {
            TypeId::UNTYPED_NIL => Err(report!(self, x, UntypedNilUse, "use of untyped nil in {}", purpose.into())),
            ty if ty.is_untyped() => self.assign_untyped(x, ty.defaulted(), purpose.into()),
            _ => Ok(x),
        }
    }

    #[inline]
    pub fn initialize_with(&mut self, var: &mut Initialized, x: Checked<Operand>, purpose: Purpose) {
        let own_type = |x: Operand| if x.ty == TypeId::UNTYPED_NIL { TypeId::INVALID } else { x.ty.defaulted() };
        _ = match (x, var.ty) {
            (Ok(x), Some(ty)) => self.assign(x, ty, purpose),
            (Ok(x), None) => self.assign_default(x, purpose),
            (failed, _) => failed,
        };
        var.ty.get_or_insert(x.map_or(TypeId::INVALID, own_type));
    }

    #[inline]
    pub fn initialize_one(&mut self, var: &mut Initialized, value: ExprId, purpose: Purpose) {
        let name = var.name;
        let x = self.single_for(value, var.ty, || name.map_or(Arg::Str("result variable"), Arg::from));
        self.initialize_with(var, x, purpose);
    }

    /// Initializes variables, or the results of the statement `returning`.
    pub fn initialize(
        &mut self,
        vars: &mut [Initialized],
        values: &[ExprId],
        purpose: Purpose,
        returning: Option<StmtId>,
    ) {
        if self.is_pairwise(vars.len(), values) {
            return vars.iter_mut().zip(values).for_each(|(var, &value)| self.initialize_one(var, value, purpose));
        }
        let mut operands = Operands::new();
        match *values {
            [value] => self.multiple_values(value, vars.len() == 2 && returning.is_none(), &mut operands),
            _ if self.use_all(values).is_err() => return,
            _ if returning.is_some() => self.values(values, &mut operands),
            _ => return self.report_count(vars.len(), values, values.len()),
        }
        match returning {
            _ if operands.len() == vars.len() => {
                vars.iter_mut().zip(&operands).for_each(|(var, &x)| self.initialize_with(var, x, purpose))
            }
            _ if matches!(*operands, [Err(_)]) => {}
            Some(stmt) => self.report_result_count(stmt, vars, values, &operands),
            None => self.report_count(vars.len(), values, operands.len()),
        }
    }

    /// Whether there is one expression for each variable. A lone call may have any number of results.
    #[inline]
    fn is_pairwise(&self, count: usize, values: &[ExprId]) -> bool {
        count == values.len() && !matches!(*values, [value] if self.callee(value).is_some())
    }

    fn callee(&self, expr: ExprId) -> Option<ExprId> {
        match self.tree[self.tree.unparen(expr)].kind {
            Expr::Call { callee, .. } => Some(callee),
            _ => None,
        }
    }

    /// Appends all values of one expression, with a final `ok` if that is wanted and it has one.
    fn multiple_values(&mut self, expr: ExprId, with_ok: bool, values: &mut Operands) {
        self.values(&[expr], values);
        if with_ok && matches!(**values, [Ok(x)] if matches!(x.mode, Mode::MapIndex | Mode::CommaOk)) {
            values.push(Ok(self.one_of_several(Mode::Ok, TypeId::UNTYPED_BOOL, expr)));
        }
    }

    fn report_count(&self, variables: usize, values: &[ExprId], count: usize) {
        let (variables, count) = (Message::count(variables, "variable"), Message::count(count, "value"));
        let Some(&first) = values.first() else { return };
        match self.callee(first).filter(|_| values.len() == 1) {
            Some(callee) => report!(
                self,
                first,
                WrongAssignCount,
                "assignment mismatch: {} but {} returns {}",
                variables,
                callee,
                count
            ),
            None => report!(self, first, WrongAssignCount, "assignment mismatch: {} but {}", variables, count),
        };
    }

    fn report_result_count(&self, stmt: StmtId, results: &[Initialized], exprs: &[ExprId], values: &Operands) {
        let message =
            message!("{} return values", if values.len() > results.len() { "too many" } else { "not enough" });
        let at = exprs.get(results.len()).or(exprs.last()).map_or_else(|| stmt.locate(self), |expr| expr.locate(self));
        self.error(at, Code::WrongResultCount, message)
            .note(message!("have {}", self.summary(self.types_had(exprs, values).into_iter(), false, false)))
            .note(message!("want {}", self.summary(results.iter().filter_map(|result| result.ty), false, false)))
            .report();
    }

    #[inline(never)]
    pub fn assignment(&mut self, left: &[ExprId], right: &[ExprId]) {
        let purpose = self.assignment_of(left.len());
        if self.is_pairwise(left.len(), right) {
            for (&variable, &value) in left.iter().zip(right) {
                let Ok(ty) = self.destination(variable) else {
                    _ = self.use_all(&[value]);
                    continue;
                };
                // Only a variable of function type can complete a generic function.
                let target = ty.filter(|&ty| !self.m.is_param(ty));
                _ = self.single_for(value, target, || variable.into()).and_then(|x| self.store_in(ty, x, purpose));
            }
            return;
        }
        let &[value] = right else {
            if self.use_destinations(left).and(self.use_all(right)).is_ok() {
                self.report_count(left.len(), right, right.len());
            }
            return;
        };
        let mut values = Operands::new();
        self.multiple_values(value, left.len() == 2, &mut values);
        if values.len() == left.len() {
            return left.iter().zip(&values).for_each(|(&variable, &x)| _ = self.assign_to(variable, x, purpose));
        }
        if values.iter().all(Result::is_ok) {
            self.report_count(left.len(), right, values.len());
        }
        _ = self.use_destinations(left);
    }

    pub fn assign_to(&mut self, variable: ExprId, x: Checked<Operand>, purpose: Purpose) -> Checked<Operand> {
        let ty = self.destination(variable)?;
        self.store_in(ty, x?, purpose)
    }

    fn store_in(&mut self, destination: Option<TypeId>, x: Operand, purpose: Purpose) -> Checked<Operand> {
        match (destination, purpose) {
            (Some(ty), _) => self.assign(x, ty, purpose),
            (None, Purpose::Assignment) => self.assign_default(x, "assignment to _ identifier"),
            (None, _) => self.assign_default(x, purpose),
        }
    }

    /// The type of the left side of an assignment, or nothing for `_`.
    fn destination(&mut self, expr: ExprId) -> Checked<Option<TypeId>> {
        if matches!(self.tree[self.tree.unparen(expr)].kind, Expr::Name(Symbol::BLANK)) {
            return Ok(None);
        }
        let x = self.without_using(expr, |cx| cx.single(expr))?;
        self.require_assignable(x).map(Some)
    }

    fn require_assignable(&mut self, x: Operand) -> Checked<TypeId> {
        match (x.mode, self.tree[x.expr].kind) {
            _ if !self.m.is_valid(x.ty) => Err(self.follow_on(x)),
            (Mode::Variable | Mode::MapIndex, _) => Ok(x.ty),
            (_, Expr::Selector { base, .. }) if self.single(base).is_ok_and(|base| base.mode == Mode::MapIndex) => {
                Err(report!(self, x, UnaddressableFieldAssign, "cannot assign to struct field {} in map", x.expr))
            }
            _ => Err(report!(
                self,
                x,
                UnassignableOperand,
                "cannot assign to {} (neither addressable nor a map index expression)",
                x.expr
            )),
        }
    }

    /// Runs `rule` on the left side of an assignment. `x = 1` does not count as a use of `x`.
    #[inline]
    fn without_using<T>(&mut self, expr: ExprId, rule: impl FnOnce(&mut Self) -> T) -> T {
        let local = match self.tree[self.tree.unparen(expr)].kind {
            Expr::Name(name) => self.scopes.find(name).map(|index| (index, self.scopes.locals[index].used)),
            _ => None,
        };
        let result = rule(self);
        if let Some((index, used)) = local {
            self.scopes.locals[index].used = used;
        }
        result
    }

    fn use_destinations(&mut self, exprs: &[ExprId]) -> Checked<()> {
        exprs.iter().map(|&expr| self.without_using(expr, |cx| cx.use_all(&[expr]))).fold(Ok(()), Result::and)
    }

    /// `left op= right`.
    #[inline(never)]
    pub fn compound_assignment(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> Checked<()> {
        let (x, y) = (self.single(left), self.single(right));
        let result = x.and_then(|x| self.binary(x, op, y?, left));
        let ty = self.require_assignable(x?)?;
        self.assign(result?, ty, Purpose::Assignment).map(|_| ())
    }

    /// Spec: <https://go.dev/ref/spec#IncDec_statements>
    #[inline(never)]
    pub fn increment(&mut self, operand: ExprId, op: BinaryOp) -> Checked<()> {
        let x = self.single(operand)?;
        if !self.m.all(x.ty, Class::NUMERIC) {
            return Err(report!(
                self,
                x,
                NonNumericIncDec,
                "invalid operation: {}{}{} (non-numeric type {})",
                operand,
                op,
                op,
                x.ty
            ));
        }
        self.require_assignable(x).map(|_| ())
    }

    /// Spec: <https://go.dev/ref/spec#Short_variable_declarations>
    #[inline(never)]
    pub fn short_declaration(&mut self, stmt: StmtId, left: &[ExprId], right: &[ExprId]) {
        let mut vars = SmallVec::<[Initialized; 4]>::new();
        let mut new = SmallVec::<[(usize, Ident); 4]>::new();
        let (mut seen, mut failed) = (FxHashSet::default(), false);
        for (index, &expr) in left.iter().enumerate() {
            let earlier = &vars[..index.min(SCANNED)];
            let is_repeated =
                |name| earlier.iter().any(|var| var.name == Some(name)) || index >= SCANNED && !seen.insert(name);
            let target = self.short_target(expr, is_repeated);
            failed |= target.is_err();
            new.extend(target.ok().filter(|(_, ty)| ty.is_none()).map(|(name, _)| (index, name)));
            vars.push(Initialized {
                name: Some(target.map_or(Symbol::BLANK, |(name, _)| name.name)),
                ty: target.ok().and_then(|(_, ty)| ty),
            });
        }
        self.context.subject = new.first().map(|(_, name)| Span::at(name.start));
        self.initialize(&mut vars, right, self.assignment_of(left.len()), None);
        self.context.subject = None;
        let node = &self.tree[stmt];
        if !failed && new.iter().all(|(_, name)| name.name.is_blank()) {
            report!(self, Span::new(node.anchor, node.anchor + 2), NoNewVar, "no new variables on left side of :=");
        }
        for (index, name) in new {
            self.declare(Local::new(name, LocalKind::Var, self.variable_type(vars[index].ty)), node.span.end);
        }
    }

    /// A name before `:=`, with its type if this block has declared it already.
    fn short_target(
        &mut self,
        expr: ExprId,
        is_repeated: impl FnOnce(Symbol) -> bool,
    ) -> Checked<(Ident, Option<TypeId>)> {
        let Expr::Name(name) = self.tree[expr].kind else {
            _ = self.use_destinations(&[expr]);
            return Err(report!(self, expr, BadDecl, "non-name {} on left side of :=", expr));
        };
        let ident = Ident { name, start: self.tree[expr].span.start };
        if !name.is_blank() && is_repeated(name) {
            return Err(report!(self, expr, RepeatedDecl, "{} repeated on left side of :=", expr));
        }
        let Some(index) = self.scopes.find_in_block(name) else { return Ok((ident, None)) };
        self.record_local_use(expr, index);
        match self.scopes.locals[index] {
            local if local.is_variable() => Ok((ident, Some(local.ty))),
            _ => Err(report!(self, expr, UnassignableOperand, "cannot assign to {}", expr)),
        }
    }
}
