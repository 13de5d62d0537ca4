//! Calls, and passing arguments.
//!
//! Spec: <https://go.dev/ref/spec#Calls>

use gander_syntax::ast::{Expr, ExprId};

use super::Operands;
use super::names::Denoted;
use crate::check::report::At;
use crate::check::statements::assignment::Purpose;
use crate::check::{Checked, Checker, Operand, Reported};
use crate::model::{Builtin, Place, Signature, Type, TypeId};
use crate::operand::Mode;

/// What an `f(x)` turns out to be, which decides whether it can be a statement. `len(x)` and `int(x)` cannot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    Statement,
    /// A built-in whose result must be used.
    Expression,
    Conversion,
}

impl CallKind {
    pub fn of(callee: Operand) -> CallKind {
        use Builtin::*;
        match callee.mode {
            Mode::Type => CallKind::Conversion,
            Mode::Builtin(Clear | Close | Copy | Delete | Panic | Print | Println | Recover) => CallKind::Statement,
            Mode::Builtin(_) => CallKind::Expression,
            _ => CallKind::Statement,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub expr: ExprId,
    pub callee: ExprId,
    pub args: &'a [ExprId],
    pub spread: bool,
}

impl Call<'_> {
    /// The type that the argument with this index must be assignable to.
    #[inline(always)]
    pub fn parameter(&self, cx: &Checker, signature: &Signature, index: usize) -> TypeId {
        let params = signature.params();
        match params.last() {
            Some(last) if signature.variadic && !self.spread && index + 1 >= params.len() => {
                cx.m.slice_elem(last.ty).unwrap_or(last.ty)
            }
            _ => params[index].ty,
        }
    }
}

impl<'a> Checker<'a> {
    #[inline(always)]
    pub fn call(&mut self, expr: ExprId) -> Checked<(Operand, CallKind)> {
        let Expr::Call { callee, args, .. } = self.tree[expr].kind else { unreachable!("only for calls") };
        match self.operand_or_generic(callee).and_then(|f| self.require_value_or_type(f)) {
            Ok(f) => Ok((self.call_of(f, expr)?, CallKind::of(f))),
            Err(reported) => Err(self.use_and_fail(&self.tree[args], reported)),
        }
    }

    #[inline(never)]
    fn call_of(&mut self, f: Operand, expr: ExprId) -> Checked<Operand> {
        let Expr::Call { callee, args, spread } = self.tree[expr].kind else { unreachable!("only for calls") };
        let call = Call { expr, callee, args: &self.tree[args], spread };
        match f.mode {
            Mode::Type => self.conversion(expr, self.require_instantiated(f)?.ty, call.args, spread),
            Mode::Builtin(builtin) => self.builtin(call, builtin),
            _ => self.function_call(call, f),
        }
    }

    #[inline(always)]
    fn function_call(&mut self, call: Call<'a>, f: Operand) -> Checked<Operand> {
        let (mut ty, mut signature) = match self.m.get(f.ty) {
            Type::Signature(signature) => (f.ty, &**signature),
            _ => self.common_signature(f)?,
        };
        let mut given = Vec::new();
        if matches!(f.mode, Mode::GenericFunc) && self.is_instantiation(f) {
            ty = match self.instantiate_callee(f, &mut given) {
                Ok(instantiated) => instantiated,
                Err(reported) => return Err(self.use_and_fail(call.args, self.blame(f, reported))),
            };
            signature = self.signature_of(ty, f)?;
        }
        if self.is_trusted() && !signature.is_generic() {
            return self.result(call, f, ty, signature);
        }
        let mut args = Operands::new();
        let generic_args = self.arguments(call.args, &mut args);
        let mut passed = self.check_argument_count(call, signature, &args);
        if passed.is_ok() && (signature.is_generic() || !generic_args.is_empty()) {
            passed = self.infer_call(call, ty, given, &mut args, generic_args).map(|instantiated| ty = instantiated);
            signature = self.signature_of(ty, f)?;
        }
        if passed.is_ok() {
            self.pass_arguments(call, signature, &args);
        }
        self.result(call, f, ty, signature)
    }

    /// For a value whose type is a declared one, or a type parameter.
    #[inline(never)]
    fn common_signature(&self, f: Operand) -> Checked<(TypeId, &'a Signature)> {
        let callable = self.m.common_under_if(f.ty, |ty, shape| match shape {
            Type::Signature(_) => Ok(()),
            _ => Err(message!("{} is not a function", ty)),
        });
        let ty = callable
            .map_err(|cause| report!(self, f, InvalidCall, "invalid operation: cannot call {}: {}", f, cause))?;
        Ok((ty, self.signature_of(ty, f)?))
    }

    /// For the type of a function `f`, which is a signature unless an error has spoilt it.
    pub fn signature_of(&self, ty: TypeId, f: impl At) -> Checked<&'a Signature> {
        self.m.as_signature(ty).ok_or_else(|| self.follow_on(f))
    }

    /// What a call of `f` gives. `ty` is its `signature`, with any type arguments put in.
    #[inline(always)]
    fn result(&mut self, call: Call, f: Operand, ty: TypeId, signature: &Signature) -> Checked<Operand> {
        self.context.has_effect = true;
        let result = match signature.results() {
            [] => return Ok(Operand::new(Mode::NoValue, f.ty, call.expr)),
            [only] => self.require_complete(only.ty).map(|()| Operand::value(only.ty, call.expr))?,
            _ => Operand::new(Mode::Results, self.m.results_of(ty, signature), call.expr),
        };
        // If inference has failed, a result still has its type where that mentions no type parameter.
        let is_open = || signature.results().iter().any(|result| self.m.mentions(result.ty, &signature.type_params));
        if signature.is_generic() && is_open() { Err(self.blame(result, self.follow_on(result))) } else { Ok(result) }
    }

    /// Appends the arguments to `args`. Returns the positions of those that are generic functions,
    /// each with the type arguments that were written for it.
    #[inline]
    fn arguments(&mut self, exprs: &[ExprId], args: &mut Operands) -> Vec<(usize, Vec<TypeId>)> {
        let mut generic = Vec::new();
        for &expr in exprs {
            let x = self.operand_or_generic(expr);
            match x {
                Ok(value) if value.is_single_value() => args.push(x),
                Ok(call) if matches!(call.mode, Mode::Results) && exprs.len() == 1 => args.extend(
                    self.m
                        .as_results(call.ty)
                        .unwrap_or_default()
                        .iter()
                        .map(|result| Ok(Operand::value(result.ty, expr))),
                ),
                Ok(f) if matches!(f.mode, Mode::GenericFunc) => {
                    let mut given = Vec::new();
                    let x = self.instantiate_argument(f, &mut given);
                    // One whose instantiation failed is still generic.
                    generic.extend(x.ok().is_none_or(|x| x.mode == Mode::GenericFunc).then_some((args.len(), given)));
                    args.push(x);
                }
                Err(_) if self.has_generic_type(expr, x) => {
                    generic.push((args.len(), Vec::new()));
                    args.push(x);
                }
                // For `f(List)` the compiler says that a type is no expression, and not that this one is generic.
                Ok(ty) if ty.mode == Mode::Type => args.push(Err(self.not_an_expression(ty))),
                _ => args.push(x.and_then(|x| self.require_single(x))),
            }
        }
        generic
    }

    /// Whether the compiler takes the broken argument `x` for a generic function. It does so for `g[undefined]()`, which
    /// keeps the type of `g`.
    #[cold]
    fn has_generic_type(&self, expr: ExprId, x: Checked<Operand>) -> bool {
        self.types_had(&[expr], &[x]).iter().any(|&ty| self.m.as_signature(ty).is_some_and(Signature::is_generic))
    }

    /// Spec: <https://go.dev/ref/spec#Passing_arguments_to_..._parameters>
    #[inline]
    pub fn check_argument_count(&self, call: Call, signature: &Signature, args: &Operands) -> Checked<()> {
        let wanted = signature.params().len();
        let fits = if signature.variadic && !call.spread { args.len() + 1 >= wanted } else { args.len() == wanted };
        if fits && (!call.spread || signature.variadic && args.len() == call.args.len()) {
            return Ok(());
        }
        Err(self.report_argument_count(call, signature, args))
    }

    #[cold]
    fn report_argument_count(&self, call: Call, signature: &Signature, args: &Operands) -> Reported {
        if call.spread && !signature.variadic {
            return report!(
                self,
                call.expr,
                NonVariadicDotDotDot,
                "cannot use ... in call to non-variadic {}",
                call.callee
            );
        }
        if call.spread && args.len() > call.args.len() {
            return report!(
                self,
                call.expr,
                InvalidDotDotDot,
                "cannot use ... with {}-valued {}",
                args.len(),
                call.args[0]
            );
        }
        let params = signature.params();
        let at = *call.args.get(params.len()).or(call.args.last()).unwrap_or(&call.expr);
        let amount = if args.len() > params.len() { "too many" } else { "not enough" };
        error!(self, at, WrongArgCount, "{} arguments in call to {}", amount, call.callee)
            .note(message!("have {}", self.summary(self.types_had(call.args, args).into_iter(), false, call.spread)))
            .note(message!("want {}", self.summary(params.iter().map(|param| param.ty), signature.variadic, false)))
            .against(
                self.function_named(call.callee)
                    .or_else(|| Some(signature.vars.first().or(signature.receiver.as_ref())?.place)),
            )
            .report()
    }

    /// Where the function is declared, if `callee` is `f` or `pkg.F`.
    fn function_named(&self, callee: ExprId) -> Option<Place> {
        let (first, member) = match self.tree[callee].kind {
            Expr::Selector { base, member } => (base, Some(member.name)),
            _ => (callee, None),
        };
        let Expr::Name(first) = self.tree[first].kind else { return None };
        match (self.lookup(first)?, member) {
            (Denoted::Object(_, object, _), None) => Some(object.place),
            (Denoted::Package(import), Some(member)) => {
                let members = self.m.members(import.package?);
                Some(members.objects[members.find(member)? as usize].place)
            }
            _ => None,
        }
    }

    #[inline]
    pub fn pass_arguments(&mut self, call: Call, signature: &Signature, args: &Operands) {
        for (index, &x) in args.iter().enumerate() {
            let params = signature.params();
            let place = params.get(index).or(params.last()).map_or(Place::NOWHERE, |param| param.place);
            _ = x.and_then(|x| {
                self.assign(x, call.parameter(self, signature, index), Purpose::ArgumentTo(call.callee, place))
            });
        }
    }
}
