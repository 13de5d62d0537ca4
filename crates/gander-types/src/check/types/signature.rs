//! Signatures, receivers and lists of type parameters.

use gander_syntax::ast::{Expr, ExprId, Field, FuncDecl, Ident};
use gander_syntax::{List, Span, Symbol};

use crate::check::declarations::deferred::Deferred;
use crate::check::declarations::scope::{Local, LocalKind};
use crate::check::{Checker, Operand, Role};
use crate::message::Message;
use crate::model::{ObjectId, Signature, Substitution, Type, TypeId, TypeParam, Var, Vars};
use crate::operand::Mode;
use crate::source::Receiver;

impl Checker<'_> {
    /// Spec: <https://go.dev/ref/spec#Function_types>
    pub fn function_type(&mut self, expr: ExprId) -> TypeId {
        let signature = self.in_block(self.tree[expr].span, |cx| cx.signature(expr, None));
        self.m.add_signature(signature)
    }

    /// The type of a function or method, and the type parameters that its body sees.
    pub fn declared_signature(&mut self, id: ObjectId, func: &FuncDecl) -> (TypeId, Box<[Local]>) {
        self.in_block(func.span, |cx| {
            let receiver = func.receiver.map(|field| cx.receiver(field));
            let params = cx.new_type_params(func.type_params, None);
            if let Role::Declaration(all) = cx.role
                && !params.is_empty()
            {
                let so_far = cx.m.add_signature(Signature::default().with_type_params(params.clone()));
                all.unfinished.borrow_mut().generic_signatures.insert(id.index, so_far);
            }
            cx.type_params(func.type_params, &params);
            let in_scope = cx.scopes.block().into();
            (cx.m.add_signature(cx.signature(func.ty, receiver).with_type_params(params)), in_scope)
        })
    }

    fn signature(&mut self, expr: ExprId, receiver: Option<Var>) -> Signature {
        let Expr::FuncType { params, results } = self.tree[expr].kind else { return Signature::default() };
        let mut vars = Vars::with_capacity(params.len() + results.len());
        let variadic = self.parameters(params, true, &mut vars);
        self.parameters(results, false, &mut vars);
        let mut signature = Signature::new(vars, params.len(), variadic);
        signature.receiver = receiver;
        // The names are declared here only to record them and to find repeated ones; a body brings them into scope.
        let names = signature.receiver.iter().chain(&signature.vars).filter_map(|var| var.name);
        if !self.is_trusted() && (self.is_recording() || !self.scopes.are_surely_new(names)) {
            locals_of(&signature).for_each(|local| self.declare(local, u32::MAX));
        }
        signature
    }

    /// Appends to `vars`, and says whether the last one is variadic.
    fn parameters(&mut self, list: List<Field>, may_be_variadic: bool, vars: &mut Vars) -> bool {
        let (fields, mut variadic) = (&self.tree[list], false);
        for group in Field::groups(fields) {
            let written = group[0].ty;
            let ty = match self.tree[written].kind {
                Expr::Variadic(elem) if may_be_variadic && std::ptr::eq(&group[0], &fields[fields.len() - 1]) => {
                    variadic = true;
                    let ty = self.m.slice_of(self.value_type(elem));
                    self.record(Operand::new(Mode::Type, ty, written));
                    ty
                }
                Expr::Variadic(elem) => {
                    self.invalid_syntax(written, "invalid use of ...");
                    self.value_type(elem)
                }
                _ => self.value_type(written),
            };
            vars.extend(group.iter().map(|&field| self.variable(field, ty)));
        }
        variadic
    }

    fn variable(&self, field: Field, ty: TypeId) -> Var {
        let start = field.name.map_or(self.tree[field.ty].span.start, |name| name.start);
        Var { name: field.name.map(|name| name.name), ty, place: self.place(start) }
    }

    /// Spec: <https://go.dev/ref/spec#Method_declarations>
    fn receiver(&mut self, field: Field) -> Var {
        let receiver = Receiver::of(self.tree, field.ty);
        let ty = if receiver.params.is_empty() {
            self.plain_receiver(field.ty, receiver.base)
        } else {
            self.generic_receiver(field.ty, &receiver)
        };
        self.defer(Deferred::Receiver(receiver.base, ty));
        self.variable(field, ty)
    }

    /// A receiver without type parameters. After `type A = List[int]`, it must not be `A`.
    fn plain_receiver(&mut self, written: ExprId, base: ExprId) -> TypeId {
        let m = self.m;
        let strip = |ty| {
            std::iter::successors(Some(ty), |&ty| if let Type::Pointer(base) = m.get(ty) { Some(*base) } else { None })
                .last()
        };
        let ty = self.value_type(written);
        let step =
            |&alias: &TypeId| strip(m.right_side(m.named(alias).filter(|_| m.is_alias(alias) && m.is_valid(alias))?)?);
        match std::iter::successors(strip(ty), step)
            .skip(1)
            .find(|&ty| m.named(ty).is_some_and(|named| !named.params.is_empty()))
        {
            Some(instance) => {
                _ = report!(self, base, InvalidRecv, "cannot define new methods on instantiated type {}", instance)
            }
            None => return ty,
        }
        TypeId::INVALID
    }

    fn generic_receiver(&mut self, written: ExprId, receiver: &Receiver) -> TypeId {
        let (m, at) = (self.m, receiver.base);
        let generic = self.possibly_generic_type(at);
        self.record(Operand::new(Mode::Type, generic, at));
        let params: Vec<TypeId> = self.tree[receiver.params]
            .iter()
            .enumerate()
            .map(|(index, &name)| self.receiver_param(name, index))
            .collect();
        let base = match m.get(generic) {
            Type::Named(named) if named.is_generic() => Some(named),
            _ if !m.is_valid(generic) => None,
            Type::Alias(alias) if alias.is_generic() => {
                report!(self, at, InvalidRecv, "cannot define new methods on generic alias type {}", generic);
                None
            }
            _ => {
                report!(self, at, InvalidRecv, "{} is not a generic type", generic);
                None
            }
        };
        let originals = base.map_or(&[][..], |base| &base.params);
        for (index, param) in params.iter().filter_map(|&param| m.as_param(param)).enumerate() {
            let original = originals.get(index).filter(|_| originals.len() == params.len());
            m.write(
                &param.constraint,
                original.map_or(TypeId::INVALID, |&original| {
                    param.stands_for.get_or_init(|| original);
                    m.substitute(m.constraint_of(original), Substitution::new(originals, &params))
                }),
            );
        }
        if base.is_none() {
            return TypeId::INVALID;
        }
        if originals.len() != params.len() {
            let declared = Message::count(params.len(), "type parameter");
            report!(
                self,
                at,
                BadRecv,
                "receiver declares {}, but receiver base type declares {}",
                declared,
                originals.len()
            );
        }
        _ = self.require(18, at, || message!("type instantiation"));
        let instance = m.instance(generic, &params, self.place(self.tree[written].anchor));
        self.record_instance(at, &params, instance, Vec::new());
        let ty = if receiver.pointer { m.pointer_to(instance) } else { instance };
        self.record(Operand::new(Mode::Type, ty, written));
        ty
    }

    fn receiver_param(&mut self, expr: ExprId, index: usize) -> TypeId {
        let name = match self.tree[expr].kind {
            Expr::Name(name) => name,
            Expr::Bad => Symbol::BLANK,
            _ => {
                report!(self, expr, BadDecl, "receiver type parameter {} must be an identifier", expr);
                Symbol::BLANK
            }
        };
        let name = Ident { name, start: self.tree[expr].span.start };
        let ty = self.m.add_param(TypeParam::new(name.name, self.package, self.place(name.start), index, None));
        let local = Local::new(name, LocalKind::Type, ty);
        self.declare(local, name.start);
        self.record_use(expr, || self.local_entity(&local));
        ty
    }

    /// The type parameters of a list, as yet without their constraints.
    pub fn new_type_params(&self, list: List<Field>, owner: Option<ObjectId>) -> Box<[TypeId]> {
        let param = |(index, &field): (usize, &Field)| {
            let Var { name, place, .. } = self.variable(field, TypeId::INVALID);
            self.m.add_param(TypeParam::new(name.unwrap_or(Symbol::BLANK), self.package, place, index, owner))
        };
        self.tree[list].iter().enumerate().map(param).collect()
    }

    /// Declares `params` and gives them their constraints, which may mention any of them.
    ///
    /// Spec: <https://go.dev/ref/spec#Type_parameter_declarations>
    pub fn type_params(&mut self, list: List<Field>, params: &[TypeId]) {
        let (m, fields) = (self.m, &self.tree[list]);
        let start = fields.first().and_then(|field| field.name).map_or(Span::default(), Ident::span).start;
        for (field, &ty) in fields.iter().zip(params) {
            if let Some(name) = field.name {
                self.declare(Local::new(name, LocalKind::Type, ty), start);
            }
        }
        let mut params = params.iter().filter_map(|&param| m.as_param(param));
        let demands = self.demands.len();
        self.context.in_type_params = true;
        for group in Field::groups(fields) {
            let constraint = self.constraint(group[0].ty);
            params.by_ref().take(group.len()).for_each(|param| _ = m.write(&param.constraint, constraint));
        }
        self.context.in_type_params = false;
        // The compiler lays out nothing for a constraint.
        self.demands.truncate(demands);
    }
}

/// The receiver, parameters and results that have names.
pub fn locals_of(signature: &Signature) -> impl Iterator<Item = Local> {
    let groups = [
        (signature.receiver.as_slice(), LocalKind::Receiver),
        (signature.params(), LocalKind::Param),
        (signature.results(), LocalKind::Result),
    ];
    groups.into_iter().flat_map(|(vars, kind)| {
        vars.iter()
            .filter_map(move |var| Some(Local::new(Ident { name: var.name?, start: var.place.offset }, kind, var.ty)))
    })
}
