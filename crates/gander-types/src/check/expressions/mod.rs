//! Expressions: the ways to ask for one, and the simple kinds.
//!
//! Spec: <https://go.dev/ref/spec#Expressions>

mod builtins;
mod builtins_unsafe;
pub mod call;
pub mod composite;
mod constants;
mod conversion;
mod index;
pub mod names;
pub mod operators;
mod selector;
pub mod untyped;

use gander_constant::{MAX_NUMBER_LEN, Value, short_integer};
use gander_syntax::ast::{self, Expr, ExprId, LiteralKind, StmtId, UnaryOp};
use smallvec::SmallVec;

use crate::check::declarations::scope::LocalKind;
use crate::check::package::job::Body;
use crate::check::report::Wanted;
use crate::check::{Checked, Checker, Operand, Reported, Role};
use crate::message::Arg;
use crate::model::TypeId;
use crate::operand::{Constant, Mode};

pub type Operands = SmallVec<[Checked<Operand>; 8]>;

impl Checker<'_> {
    /// An expression that must be one value.
    #[inline(never)]
    pub fn single(&mut self, expr: ExprId) -> Checked<Operand> {
        let x = self.operand(expr)?;
        self.require_single(x)
    }

    /// One value that will be assigned to a variable of type `target`, which messages call `name`. A generic function
    /// can take its type arguments from that: `var f func(int) int = identity`.
    #[inline]
    pub fn single_for(&mut self, expr: ExprId, target: Option<TypeId>, name: impl FnOnce() -> Arg) -> Checked<Operand> {
        let x = self.operand_or_generic(expr)?;
        if x.is_single_value() { Ok(x) } else { self.complete_for(x, target, name()) }
    }

    /// One value for an element, a key or a send. From Go 1.27, a generic function that has no type
    /// arguments written can take them from the `target` there too.
    #[inline]
    pub fn single_in(&mut self, expr: ExprId, target: Option<TypeId>, purpose: &'static str) -> Checked<Operand> {
        let x = self.operand_or_generic(expr)?;
        if x.is_single_value() {
            return Ok(x);
        }
        self.complete_for(x, target.filter(|_| self.release() >= 27 && !self.is_instantiation(x)), purpose.into())
    }

    #[cold]
    fn complete_for(&mut self, x: Operand, target: Option<TypeId>, name: Arg) -> Checked<Operand> {
        let common = |ty| if self.release() >= 27 { self.m.common_under(ty).ok() } else { Some(self.m.under(ty)) };
        let target = target.and_then(common).filter(|&ty| self.m.as_signature(ty).is_some());
        match x.mode {
            Mode::GenericFunc if target.is_some() || self.is_instantiation(x) => {
                self.instantiate_value(x, target.map(|ty| (ty, name)))
            }
            _ => self.require_single(x),
        }
    }

    /// Anything that an expression can be, a type or a generic function included.
    #[inline(always)]
    pub fn operand(&mut self, expr: ExprId) -> Checked<Operand> {
        let x = self.operand_or_generic(expr)?;
        if matches!(x.mode, Mode::GenericFunc) && self.is_instantiation(x) {
            self.instantiate_value(x, None)
        } else {
            Ok(x)
        }
    }

    /// Like [`operand`](Self::operand), but `f[T]` is left as the generic function, for the caller to instantiate.
    #[inline(always)]
    pub fn operand_or_generic(&mut self, expr: ExprId) -> Checked<Operand> {
        let x = match self.tree[expr].kind {
            Expr::Name(name) => self.name(expr, name),
            Expr::Literal { kind, malformed: false } => self.literal(expr, kind),
            _ => self.nested_operand(expr),
        }?;
        self.finish(x)
    }

    /// The last step for every operand: its type must be finished, and it is recorded. Mostly neither needs any work.
    #[inline(always)]
    pub fn finish(&mut self, x: Operand) -> Checked<Operand> {
        if self.is_recording() | (self.may_meet_unfinished_type & !x.ty.is_basic() & (x.ty != self.last_finished_type))
        {
            self.check_finished_and_record(x)?;
        }
        Ok(x)
    }

    #[inline(never)]
    fn check_finished_and_record(&mut self, x: Operand) -> Checked<()> {
        if self.may_meet_unfinished_type && self.release() < 27 && !x.ty.is_basic() && !self.m.is_generic(x.ty) {
            self.check_finite(x.ty)?;
            self.last_finished_type = x.ty;
        }
        if !x.ty.is_untyped() {
            self.record(x);
        } else if self.is_recording() {
            self.leave_unsettled(x);
        }
        Ok(())
    }

    #[inline(never)]
    fn nested_operand(&mut self, expr: ExprId) -> Checked<Operand> {
        self.nested(
            #[inline(always)]
            |cx| cx.compound_operand(expr),
        )
    }

    /// Any expression but a name or a well-formed literal.
    #[inline(always)]
    fn compound_operand(&mut self, expr: ExprId) -> Checked<Operand> {
        match self.tree[expr].kind {
            Expr::Bad | Expr::Name(_) | Expr::Literal { .. } => Err(self.follow_on(expr)),
            Expr::Selector { base, member } => self.selector(expr, base, member, Wanted::Operand),
            Expr::Call { .. } => self.call(expr).map(|(x, _)| x),
            Expr::Binary { .. } => self.binary_chain(expr),
            Expr::Index { base, indices } => self.index(expr, base, indices),
            Expr::Unary { op: UnaryOp::Star, operand } => self.indirection(expr, operand),
            Expr::Unary { op, operand } => self.unary(expr, op, operand),
            Expr::Composite { .. } => self.composite(expr, None),
            Expr::Paren(inner) => self.parenthesized(expr, inner),
            Expr::Slice { base, low, high, max, full } => self.slice(expr, base, [low, high, max], full),
            Expr::Assert { base, ty } => self.assertion(expr, base, ty),
            Expr::FuncLit { ty, body } => Ok(self.function_literal(expr, ty, body)),
            Expr::TypeGuard { .. } | Expr::Variadic(_) | Expr::KeyValue { .. } => Err(self.misplaced(expr)),
            Expr::ArrayType { .. }
            | Expr::SliceType(_)
            | Expr::StructType(_)
            | Expr::InterfaceType(_)
            | Expr::FuncType { .. }
            | Expr::MapType { .. }
            | Expr::ChanType { .. } => Ok(Operand::new(Mode::Type, self.ty(expr), expr)),
        }
    }

    #[inline(never)]
    fn parenthesized(&mut self, expr: ExprId, inner: ExprId) -> Checked<Operand> {
        let x = self.operand(inner).and_then(|x| self.require_instantiated(x))?;
        Ok(if matches!(x.mode, Mode::Value) { self.computed(x.ty, expr) } else { x.at(expr) })
    }

    #[cold]
    fn misplaced(&mut self, expr: ExprId) -> Reported {
        match self.tree[expr].kind {
            Expr::TypeGuard { base, .. } => {
                let reported = self.invalid_syntax(expr, "use of .(type) outside type switch");
                self.use_and_fail(&[base], reported)
            }
            Expr::Variadic(_) => self.invalid_syntax(expr, "invalid use of ..."),
            _ => self.invalid_syntax(expr, "no key:value expected"),
        }
    }

    #[inline]
    pub fn require_single(&self, x: Operand) -> Checked<Operand> {
        if x.is_single_value() { Ok(x) } else { Err(self.not_a_value(x, "value")) }
    }

    /// `wanted` ends the message "f() (no value) used as value".
    #[cold]
    pub fn not_a_value(&self, x: Operand, wanted: &'static str) -> Reported {
        match (self.require_instantiated(x), x.mode) {
            (Err(reported), _) => reported,
            (_, Mode::NoValue) => report!(self, x, TooManyValues, "{} used as {}", x, wanted),
            (_, Mode::Builtin(_)) => report!(self, x, UncalledBuiltin, "{} must be called", x),
            (_, Mode::Type) => self.not_an_expression(x),
            _ => report!(self, x, TooManyValues, "multiple-value {} in single-value context", x),
        }
    }

    #[cold]
    pub fn not_an_expression(&self, ty: Operand) -> Reported {
        report!(self, ty, NotAnExpr, "{} is not an expression", ty)
    }

    #[inline(always)]
    pub fn require_instantiated(&self, x: Operand) -> Checked<Operand> {
        match x.mode {
            Mode::GenericFunc => Err(self.not_instantiated(x.expr, "function")),
            Mode::Type if self.m.is_generic(x.ty) => Err(self.not_instantiated(x.expr, "type")),
            _ => Ok(x),
        }
    }

    #[cold]
    fn not_instantiated(&self, expr: ExprId, what: &'static str) -> Reported {
        report!(self, expr, WrongTypeArgCount, "cannot use generic {} {} without instantiation", what, expr)
    }

    /// One value, a type or a built-in, possibly generic.
    #[inline]
    pub fn value_or_type(&mut self, expr: ExprId) -> Checked<Operand> {
        let x = self.operand(expr)?;
        self.require_value_or_type(x)
    }

    #[inline]
    pub fn require_value_or_type(&self, x: Operand) -> Checked<Operand> {
        if matches!(x.mode, Mode::NoValue | Mode::Results) { Err(self.not_a_value(x, "value or type")) } else { Ok(x) }
    }

    /// Appends the values of a list of expressions, or of one call with several results.
    pub fn values(&mut self, exprs: &[ExprId], values: &mut Operands) {
        for &expr in exprs {
            match self.operand(expr) {
                Ok(x) if exprs.len() == 1 && matches!(x.mode, Mode::Results) => {
                    let results = self.m.as_results(x.ty).unwrap_or_default().iter().zip(1..);
                    values.extend(
                        results.map(|(result, number)| Ok(self.one_of_several(Mode::Result(number), result.ty, expr))),
                    );
                }
                x => values.push(x.and_then(|x| self.require_single(x))),
            }
        }
    }

    /// One of the values of `f()` or `m[k]` in `a, b := …`. From Go 1.27, messages say `which`.
    pub fn one_of_several(&self, which: Mode, ty: TypeId, expr: ExprId) -> Operand {
        Operand::new(if self.release() >= 27 { which } else { Mode::Value }, ty, expr)
    }

    /// Checks expressions whose place is in error, so that their own errors are found and the
    /// variables in them count as used.
    #[cold]
    pub fn use_all(&mut self, exprs: &[ExprId]) -> Checked<()> {
        let mut result = Ok(());
        for &expr in exprs {
            let bare = self.tree.unparen(expr);
            result = result.and(match self.tree[bare].kind {
                Expr::Name(name) if name.is_blank() => Ok(()),
                Expr::Name(_) => self.operand(bare).map(|_| ()),
                _ => self.operand(expr).map(|_| ()),
            });
        }
        result
    }

    /// Like [`use_all`](Self::use_all), for a caller that has an error to return whatever that finds.
    #[cold]
    pub fn use_and_fail(&mut self, exprs: &[ExprId], reported: Reported) -> Reported {
        _ = self.use_all(exprs);
        reported
    }

    #[inline(never)]
    fn literal(&mut self, expr: ExprId, kind: LiteralKind) -> Checked<Operand> {
        if kind == LiteralKind::String {
            return Ok(Operand::new(Mode::Constant(Constant::Quoted(expr)), TypeId::UNTYPED_STRING, expr));
        }
        match (kind == LiteralKind::Int).then(|| short_integer(self.text(expr))).flatten().map(i32::try_from) {
            Some(Ok(n)) => Ok(Operand::new(Mode::Constant(Constant::Int(n)), TypeId::UNTYPED_INT, expr)),
            _ => self.number(expr, kind),
        }
    }

    /// A numeric or rune literal.
    #[inline(never)]
    fn number(&mut self, expr: ExprId, kind: LiteralKind) -> Checked<Operand> {
        let text = self.text(expr);
        let ty = match kind {
            LiteralKind::Int => TypeId::UNTYPED_INT,
            LiteralKind::Float => TypeId::UNTYPED_FLOAT,
            LiteralKind::Imaginary => TypeId::UNTYPED_COMPLEX,
            LiteralKind::Rune | LiteralKind::String => TypeId::UNTYPED_RUNE,
        };
        if self.file.version < 13 && kind != LiteralKind::Rune {
            self.check_old_number(expr, kind, text);
        }
        match Value::literal(kind, text) {
            Value::Unknown if text.len() > MAX_NUMBER_LEN => {
                let start = String::from_utf8_lossy(&text[..10]).into_owned();
                Err(report!(
                    self,
                    expr,
                    InvalidConstVal,
                    "excessively long constant: {}... ({} chars)",
                    start,
                    text.len()
                ))
            }
            Value::Unknown => Err(report!(self, expr, InvalidConstVal, "malformed constant: {}", expr)),
            value => self.constant_result(value, ty, expr),
        }
    }

    fn check_old_number(&self, expr: ExprId, kind: LiteralKind, text: &[u8]) {
        let feature = match text {
            _ if text.contains(&b'_') => "underscore in numeric literal",
            [b'0', b'b' | b'B', ..] => "binary literal",
            [b'0', b'o' | b'O', ..] => "0o/0O-style octal literal",
            [b'0', b'x' | b'X', ..] if kind != LiteralKind::Int => "hexadecimal floating-point literal",
            _ => return,
        };
        _ = self.require(13, expr, || message!("{}", feature));
    }

    /// A body may use declarations that are still being resolved, so in those it is checked later.
    ///
    /// Spec: <https://go.dev/ref/spec#Function_literals>
    #[inline(never)]
    fn function_literal(&mut self, expr: ExprId, ty: ExprId, block: StmtId) -> Operand {
        let signature = self.ty(ty);
        match self.role {
            Role::Imported => {}
            Role::Declaration(all) => {
                all.bodies.borrow_mut().extend(self.file.check_bodies.then(|| self.body_for_later(signature, block)))
            }
            Role::Body(_) if self.context.in_local_type => self.waiting.push(self.body_for_later(signature, block)),
            Role::Body(_) => self.function_body(signature, block, &[]),
        }
        Operand::value(signature, expr)
    }

    fn body_for_later(&self, signature: TypeId, block: StmtId) -> Body {
        let type_params =
            self.scopes.locals.iter().filter(|local| local.kind == LocalKind::Type && self.m.is_param(local.ty));
        Body {
            file: self.file.index,
            syntax: ast::Body::Parsed(block),
            signature,
            owner: self.owner,
            iota: self.context.iota,
            specific: self.m.is_specific(),
            is_compiled: true,
            type_params: type_params.copied().collect(),
        }
    }

    /// `*x`, where `x` is a pointer or a type.
    ///
    /// Spec: <https://go.dev/ref/spec#Address_operators>
    #[inline(never)]
    fn indirection(&mut self, expr: ExprId, operand: ExprId) -> Checked<Operand> {
        let x = self.value_or_type(operand)?;
        let x = self.require_instantiated(x)?;
        if x.mode == Mode::Type {
            self.require_value_type(operand, x.ty);
            return Ok(Operand::new(Mode::Type, self.m.pointer_to(x.ty), expr));
        }
        match self.m.common_part(x.ty, |member| self.m.pointee(member)) {
            Ok(base) => self.require_complete(base).map(|()| Operand::new(Mode::Variable, base, expr)),
            Err(None) => Err(report!(self, x, InvalidIndirection, "invalid operation: cannot indirect {}", x)),
            _ => Err(report!(
                self,
                x,
                InvalidIndirection,
                "invalid operation: pointers of {} must have identical base types",
                x
            )),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Type_assertions>
    #[inline(never)]
    fn assertion(&mut self, expr: ExprId, base: ExprId, written: ExprId) -> Checked<Operand> {
        let x = self.single(base)?;
        if self.m.is_param(x.ty) {
            return Err(report!(
                self,
                x,
                InvalidAssert,
                "invalid operation: cannot use type assertion on type parameter value {}",
                x
            ));
        }
        if !self.m.is_interface(x.ty) {
            return Err(report!(self, x, InvalidAssert, "invalid operation: {} is not an interface", x));
        }
        let ty = self.value_type(written);
        if !self.m.is_valid(ty) {
            return Err(self.blame(x, self.follow_on(written)));
        }
        self.require_complete(ty)?;
        if let Err(cause) = self.m.check_assertable(x.ty, ty) {
            error!(
                self,
                expr,
                ImpossibleAssert,
                "impossible type assertion: {}\n\t{} does not implement {} {}",
                expr,
                ty,
                x.ty,
                cause
            )
            .help(|| self.missing_methods(ty, x.ty))
            .report();
        }
        Ok(Operand::new(Mode::CommaOk, ty, expr))
    }
}
