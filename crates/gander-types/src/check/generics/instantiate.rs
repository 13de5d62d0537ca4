//! Giving generic types and functions their type arguments.
//!
//! Spec: <https://go.dev/ref/spec#Instantiations>

use gander_syntax::ast::{Expr, ExprId};
use gander_syntax::{List, Span, Symbol};

use super::infer::{Argument, Problem};
use crate::check::declarations::deferred::Deferred;
use crate::check::expressions::Operands;
use crate::check::expressions::call::Call;
use crate::check::report::At;
use crate::check::{Checked, Checker, Operand};
use crate::facts::Equation;
use crate::message::{Arg, Message};
use crate::model::{Signature, Substitution, TypeId};
use crate::operand::Mode;

/// An instantiation whose type arguments have yet to be checked against their constraints.
pub struct PendingInstantiation {
    /// Where errors go that concern no written argument.
    pub at: Span,
    /// The generic function or type.
    pub generic: ExprId,
    pub params: Box<[TypeId]>,
    pub args: Box<[TypeId]>,
    /// The arguments that were not inferred.
    pub exprs: List<ExprId>,
    /// Present for a type, whose arguments have not been counted yet.
    type_name: Option<Symbol>,
}

impl<'a> Checker<'a> {
    /// `expr` is `base[indices]`, and `base` denotes `generic`.
    pub fn instantiated_type(
        &mut self,
        expr: ExprId,
        generic: TypeId,
        base: ExprId,
        indices: List<ExprId>,
    ) -> Checked<TypeId> {
        _ = self.require(18, expr, || message!("type instantiation"));
        self.record(Operand::new(Mode::Type, generic, base));
        // The compiler ignores the arguments of a broken generic alias, and then reports that it has none.
        if !self.is_trusted() && self.m.is_broken_alias(generic) {
            return self.require_not_generic(expr, generic);
        }
        if !self.m.is_generic(generic) {
            let list = Message::join(self.tree[indices].iter().map(|&index| message!("{}", index)), ", ");
            return Err(report!(
                self,
                base,
                NotAGenericType,
                "invalid operation: {}[{}] ({} is not a generic type)",
                base,
                list,
                generic
            ));
        }
        let args = self.type_arguments(indices)?;
        let (named, at) = (self.m.named(generic).ok_or_else(|| self.follow_on(base))?, self.anchor(base));
        if self.m.is_alias(generic) {
            self.check_type_argument_count(at, named.name, args.len(), named.params.len())?;
        }
        let instance = self.m.instance(generic, &args, self.place(at.start));
        self.record_instance(base, &args, instance, Vec::new());
        if !self.is_trusted() {
            self.demand_instance(expr, instance, &named.params, &args);
            let (params, type_name) = (named.params.clone(), Some(named.name));
            self.defer(Deferred::Instantiation(Box::new(PendingInstantiation {
                at,
                generic: base,
                params,
                args: args.into(),
                exprs: indices,
                type_name,
            })));
        }
        Ok(instance)
    }

    fn type_arguments(&mut self, exprs: List<ExprId>) -> Checked<Vec<TypeId>> {
        let args: Vec<TypeId> = self.tree[exprs].iter().map(|&expr| self.value_type(expr)).collect();
        let is_broken = |&arg: &TypeId| arg == TypeId::INVALID || !self.is_trusted() && self.m.is_broken_alias(arg);
        args.iter().position(is_broken).map_or(Ok(args), |index| Err(self.follow_on(self.tree[exprs][index])))
    }

    fn check_type_argument_count(&self, at: Span, name: Symbol, have: usize, want: usize) -> Checked<()> {
        if have == want {
            return Ok(());
        }
        let amount = if have > want { "too many" } else { "not enough" };
        Err(report!(
            self,
            at,
            WrongTypeArgCount,
            "{} type arguments for type {}: have {}, want {}",
            amount,
            name,
            have,
            want
        ))
    }

    pub fn verify_instantiation(&self, written: &PendingInstantiation) {
        let PendingInstantiation { at, params, args, .. } = written;
        if written
            .type_name
            .is_some_and(|name| self.check_type_argument_count(*at, name, args.len(), params.len()).is_err())
        {
            return;
        }
        for (index, (&param, &arg)) in params.iter().zip(args).enumerate() {
            let constraint = self.m.substitute(self.m.constraint_as_interface(param), Substitution::new(params, args));
            if let Err(cause) = self.m.check_implements(arg, constraint, Some(self.file.version)) {
                error!(self, self.argument_span(written, index), InvalidTypeArg, "{}", cause)
                    .help(|| self.missing_methods(arg, constraint))
                    .report();
                return;
            }
        }
        self.note_instantiation(written);
        self.check_heap_arguments(written);
    }

    pub fn argument_span(&self, written: &PendingInstantiation, index: usize) -> Span {
        self.tree[written.exprs].get(index).map_or(written.at, |expr| expr.locate(self).1)
    }

    /// Whether the generic function `f` was written with type arguments.
    pub fn is_instantiation(&self, f: Operand) -> bool {
        !self.written_arguments(f.expr).is_empty()
    }

    fn written_arguments(&self, expr: ExprId) -> List<ExprId> {
        match self.tree[expr].kind {
            Expr::Index { indices, .. } => indices,
            _ => List::EMPTY,
        }
    }

    /// The type arguments written for `f`. If there are too many, `excess` picks the one to blame.
    fn given_arguments(
        &mut self,
        f: Operand,
        excess: impl FnOnce(usize, usize) -> usize,
    ) -> Checked<(&'a Signature, Vec<TypeId>)> {
        let (signature, exprs) = (self.signature_of(f.ty, f)?, self.written_arguments(f.expr));
        let given = self.type_arguments(exprs)?;
        let (have, want) = (given.len(), signature.type_params.len());
        if have > want {
            return Err(report!(
                self,
                self.tree[exprs][excess(have, want)],
                WrongTypeArgCount,
                "got {} type arguments but want {}",
                have,
                want
            ));
        }
        Ok((signature, given))
    }

    /// Instantiates `f` in `f[T](...)` if all type arguments are there; otherwise leaves them in `given`.
    pub fn instantiate_callee(&mut self, f: Operand, given: &mut Vec<TypeId>) -> Checked<TypeId> {
        let (signature, args) = self.given_arguments(f, |_, want| want)?;
        if args.len() < signature.type_params.len() {
            *given = args;
            return Ok(f.ty);
        }
        _ = self.require(18, f, || message!("function instantiation"));
        Ok(self
            .instantiate_function(
                f.expr,
                (self.anchor(f.expr), self.written_arguments(f.expr)),
                (f.ty, signature),
                &args,
                Vec::new(),
            )
            .ty)
    }

    /// Likewise for a generic function that is passed to another, and can be inferred along with it.
    pub fn instantiate_argument(&mut self, f: Operand, given: &mut Vec<TypeId>) -> Checked<Operand> {
        let wanted = self.m.as_signature(f.ty).map_or(0, |signature| signature.type_params.len());
        let Expr::Index { base, indices } = self.tree[f.expr].kind else { return Ok(f) };
        if indices.len() >= wanted || self.file.version < 21 {
            return self.instantiate_alone(f, None, self.anchor(base));
        }
        *given = self.given_arguments(f, |have, _| have - 1)?.1;
        Ok(f)
    }

    /// Instantiates a generic function that is not called. `target` is the type and the name of what it is assigned to.
    pub fn instantiate_value(&mut self, f: Operand, target: Option<(TypeId, Arg)>) -> Checked<Operand> {
        self.instantiate_alone(f, target, self.anchor(f.expr))
    }

    /// A failure to infer the rest of its type arguments is reported at `blamed`.
    fn instantiate_alone(&mut self, f: Operand, target: Option<(TypeId, Arg)>, blamed: Span) -> Checked<Operand> {
        let (at, written) = (self.anchor(f.expr), self.written_arguments(f.expr));
        let allowed = self.require(18, at, || message!("function instantiation"));
        let (signature, given) = self.given_arguments(f, |have, _| have - 1)?;
        if given.len() == signature.type_params.len() {
            return Ok(self.instantiate_function(f.expr, (at, written), (f.ty, signature), &given, Vec::new()));
        }
        let fresh = self.m.with_fresh_type_params(signature, Substitution::NONE);
        let mut problem = Problem::new(blamed, f.expr, false);
        problem.add_unknowns(&fresh.type_params, &given);
        if let Some((ty, name)) = target {
            if allowed.is_ok() {
                _ = self.require(21, at, || {
                    message!(
                        "{} instantiated function in assignment",
                        if given.is_empty() { "implicitly" } else { "partially" }
                    )
                });
            }
            let parameter = self.m.add_signature(fresh.with_type_params([]));
            problem.arguments.push(Argument { parameter, ty, expr: f.expr, target: Some(name) });
        }
        let (args, trace) = self.infer(&problem)?;
        Ok(self.instantiate_function(f.expr, (at, written), (f.ty, signature), &args, trace))
    }

    /// Infers the type arguments of a callee of type `ty`, and those of the generic functions among
    /// its arguments. Returns the type of the callee then.
    #[inline(never)]
    pub fn infer_call(
        &mut self,
        call: Call,
        ty: TypeId,
        given: Vec<TypeId>,
        args: &mut Operands,
        generic_args: Vec<(usize, Vec<TypeId>)>,
    ) -> Checked<TypeId> {
        let m = self.m;
        let signature = self.signature_of(ty, call.callee)?;
        if signature.is_generic() {
            _ = self.require(18, call.expr, || {
                message!("{}function instantiation", if given.is_empty() { "implicit " } else { "" })
            });
        }
        if let Some(&(first, _)) = generic_args.first() {
            _ = self.require(21, call.args[first], || message!("implicitly instantiated function as argument"));
        }
        let mut operands = args.iter().copied().collect::<Checked<smallvec::SmallVec<[_; 4]>>>()?;

        // In `func f[P any](p P) { f(&p) }`, the `P` to be found is another than the `P` in the argument's type.
        let recursive =
            given.iter().copied().chain(operands.iter().map(|x| x.ty)).any(|ty| m.mentions(ty, &signature.type_params));
        let renamed = recursive.then(|| m.with_fresh_type_params(signature, Substitution::NONE));
        let callee = renamed.as_ref().unwrap_or(signature);
        let at = self.anchor(call.expr);
        let mut problem = Problem::new(at, call.callee, true);
        problem.add_unknowns(&callee.type_params, &given);
        for (index, given) in &generic_args {
            let fresh =
                m.with_fresh_type_params(self.signature_of(operands[*index].ty, call.expr)?, Substitution::NONE);
            problem.add_unknowns(&fresh.type_params, given);
            operands[*index] = operands[*index].with_type(m.add_signature(fresh));
        }
        problem.arguments.extend(operands.iter().enumerate().map(|(index, x)| Argument {
            parameter: call.parameter(self, callee, index),
            ty: x.ty,
            expr: x.expr,
            target: None,
        }));
        let (inferred, trace) = self.infer(&problem)?;

        let (own, mut rest) = inferred.split_at(signature.type_params.len());
        for (index, _) in generic_args {
            let generic = args[index]?;
            let signature = self.signature_of(generic.ty, generic)?;
            let theirs;
            (theirs, rest) = rest.split_at(signature.type_params.len());
            // The compiler blames the call for these, even for those that were written.
            args[index] = Ok(self.instantiate_function(
                generic.expr,
                (at, List::EMPTY),
                (generic.ty, signature),
                theirs,
                trace.clone(),
            ));
        }
        let blamed = (at, self.written_arguments(call.callee));
        Ok(if own.is_empty() {
            ty
        } else {
            self.instantiate_function(call.callee, blamed, (ty, signature), own, trace).ty
        })
    }

    /// A type argument that does not satisfy its constraint is reported among `exprs`, or else `at`.
    fn instantiate_function(
        &mut self,
        expr: ExprId,
        (at, exprs): (Span, List<ExprId>),
        (id, generic): (TypeId, &Signature),
        args: &[TypeId],
        trace: Vec<Equation>,
    ) -> Operand {
        let ty = self.m.function_instance(id, generic, args);
        self.record_instance(expr, args, ty, trace);
        self.record(Operand::value(ty, expr));
        if !self.is_trusted() {
            self.demand_instance(expr, ty, &generic.type_params, args);
            self.defer(Deferred::Instantiation(Box::new(PendingInstantiation {
                at,
                generic: expr,
                params: generic.type_params.clone(),
                args: args.into(),
                exprs,
                type_name: None,
            })));
        }
        Operand::value(ty, expr)
    }
}
