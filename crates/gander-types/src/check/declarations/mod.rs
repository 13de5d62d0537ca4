//! Declarations of constants, variables, types and functions, at package level and in blocks.
//!
//! Spec: <https://go.dev/ref/spec#Declarations_and_scope>

pub mod cycles;
pub mod deferred;
mod finite;
mod imports;
pub mod order;
pub mod scope;
pub mod validate;

use std::sync::atomic::Ordering;

use gander_syntax::Span;
use gander_syntax::ast::{self, Decl, ExprId, FuncDecl, Ident, TypeSpec, ValueSpec};
use smallvec::SmallVec;

use self::cycles::Step;
use self::deferred::Deferred;
use self::scope::{Local, LocalKind};
use super::package::collect::{ConstLine, const_lines};
use super::package::job::Body;
use super::package::outline::{ConstSyntax, Declared};
use super::statements::assignment::Initialized;
use super::{Checked, Checker, Role};
use crate::model::{Class, Named, Object, ObjectId, TypeId};
use crate::operand::Constant;

impl Checker<'_> {
    /// Gives a package-level object its type.
    pub fn declaration(&mut self, id: ObjectId, syntax: Declared) {
        let object = &self.members.objects[id.index as usize];
        self.context.subject = Some(Span::at(object.place.offset));
        match syntax {
            Declared::Const(syntax) => self.package_constant(id.index, object, syntax),
            Declared::Var { ty, value, first, count } => {
                self.owner = Some(first);
                self.package_variables(first, count, ty, value);
            }
            Declared::Type(spec) => {
                let ty = self.m.write(&object.ty, self.new_type(&spec, Some(id)));
                // In an imported package it is defined only when it is looked into.
                if !self.is_trusted() {
                    self.define_type(ty, &spec);
                }
            }
            Declared::Func(func) => self.function(id.index, object, &self.tree[func]),
        }
        self.submit_demands(self.owner.unwrap_or(id.index));
        self.record_leftover_untyped();
    }

    fn package_constant(&mut self, index: u32, object: &Object, syntax: ConstSyntax) {
        self.owner = Some(index);
        let references = |cx: &Self| match cx.role {
            Role::Declaration(all) => all.job.findings.borrow().references.len() + all.bodies.borrow().len(),
            _ => 0,
        };
        let before = references(self);
        let name = Ident { name: object.name, start: object.place.offset };
        let (ty, constant) = self.constant_declaration(name, syntax, Some(object));
        object.value.get_or_init(|| self.value(constant));
        self.m.write(&object.ty, ty);
        object.is_self_contained.store(references(self) == before, Ordering::Relaxed);
    }

    /// Spec: <https://go.dev/ref/spec#Constant_declarations>
    fn constant_declaration(
        &mut self,
        name: Ident,
        syntax: ConstSyntax,
        object: Option<&Object>,
    ) -> (TypeId, Constant) {
        let outer = (self.context.iota.replace(syntax.iota as i32), self.context.repeating.take());
        let mut ty = None;
        let constant = self.constant_value(name, syntax, object, &mut ty);
        (self.context.iota, self.context.repeating) = outer;
        (ty.unwrap_or(TypeId::INVALID), constant.unwrap_or(Constant::Unknown))
    }

    /// Sets `ty` as soon as it is known: a constant with a bad value keeps its type.
    fn constant_value(
        &mut self,
        name: Ident,
        syntax: ConstSyntax,
        object: Option<&Object>,
        ty: &mut Option<TypeId>,
    ) -> Checked<Constant> {
        if let Some(written) = syntax.ty {
            let declared = self.ty(written);
            if !self.m.is(declared, Class::CONSTANT) {
                return Err(match self.m.under(declared) {
                    TypeId::INVALID => self.follow_on(written),
                    _ => report!(self, written, InvalidConstType, "invalid constant type {}", declared),
                });
            }
            *ty = Some(declared);
            // A cycle such as `const c int = c` sees the type. In an imported package so would other threads, and
            // they would take it to mean that the value is there.
            if let Some(object) = object.filter(|_| self.members.resolver.is_none()) {
                self.m.write(&object.ty, declared);
            }
        }
        self.context.repeating = syntax.repeated.then_some(name);
        let x = self.single(syntax.value.ok_or_else(|| self.follow_on(name))?)?;
        if !self.m.is_valid(x.ty) || object.is_some_and(|object| self.m.read(&object.ty) == Some(TypeId::INVALID)) {
            return Err(self.follow_on(x));
        }
        if !x.is_constant() {
            return Err(report!(self, x, InvalidConstInit, "{} is not constant", x));
        }
        self.assign(x, *ty.get_or_insert(x.ty), "constant declaration")?.constant().ok_or_else(|| self.follow_on(x))
    }

    /// The `count` variables from index `first` on, which share one `value`.
    fn package_variables(&mut self, first: u32, count: u32, written: Option<ExprId>, value: Option<ExprId>) {
        let objects = &self.members.objects[first as usize..][..count as usize];
        let declared = written.map(|ty| self.value_type(ty));
        if let Some(ty) = declared {
            objects.iter().for_each(|object| _ = self.m.write(&object.ty, ty));
            if self.is_trusted() {
                return;
            }
        }
        let before = if let Role::Declaration(all) = self.role { Some((all, all.progress())) } else { None };
        let mut vars: SmallVec<[_; 2]> =
            objects.iter().map(|object| Initialized { name: Some(object.name), ty: declared }).collect();
        self.context.initializer = value.map(|value| self.tree.unparen(value));
        self.initialize_declared(&mut vars, value);
        let types = || vars.iter().map(|var| self.variable_type(var.ty));
        if before.is_some_and(|(all, since)| all.put_off(first, types(), since)) {
            self.demands.clear();
        } else if declared.is_none() {
            objects.iter().zip(types()).for_each(|(object, ty)| _ = self.m.write(&object.ty, ty));
        }
    }

    /// Spec: <https://go.dev/ref/spec#Variable_declarations>
    fn initialize_declared(&mut self, vars: &mut [Initialized], value: Option<ExprId>) {
        match (vars, value) {
            (_, None) => {}
            ([var], Some(value)) => self.initialize_one(var, value, "variable declaration".into()),
            (vars, Some(value)) => self.initialize(vars, &[value], self.assignment_of(vars.len()), None),
        }
    }

    /// The type to give a variable. After `type A = undefined`, one of type `A` gets the invalid type, which causes no
    /// further errors.
    #[inline]
    pub fn variable_type(&self, ty: Option<TypeId>) -> TypeId {
        ty.filter(|&ty| self.m.is_valid(ty)).unwrap_or(TypeId::INVALID)
    }

    /// The type with its name and its type parameters, so that its own definition can refer to it.
    fn new_type(&self, spec: &TypeSpec, object: Option<ObjectId>) -> TypeId {
        let in_scope = self.scopes.locals.iter().filter(|local| local.kind == LocalKind::Type);
        let enclosing =
            in_scope.take_while(|local| self.m.as_param(local.ty).is_some()).map(|local| local.ty).collect();
        let named = Named::new(spec.name.name, self.package, self.place(spec.name.start), object);
        self.m.add_named(named.with_params(self.new_type_params(spec.type_params, object), enclosing), spec.alias)
    }

    /// Spec: <https://go.dev/ref/spec#Type_declarations>
    pub fn define_type(&mut self, ty: TypeId, spec: &TypeSpec) {
        let Some(named) = self.m.named(ty) else { return };
        let allowed = match (spec.alias, self.tree[spec.type_params].first().and_then(|param| param.name)) {
            (true, Some(_)) if self.file.version >= 23 && !self.file.parsed.options.generic_aliases => {
                let at = Span::at(spec.name.start);
                Err(report!(self, at, UnsupportedFeature, "generic type alias requires GOEXPERIMENT=aliastypeparams"))
            }
            (true, Some(first)) => self.require(23, first, || message!("generic type alias")),
            (true, None) => self.require(9, spec.span, || message!("type alias")),
            (false, Some(first)) => self.require(18, first, || message!("type parameter")),
            (false, None) => Ok(()),
        };
        self.defer(Deferred::Declared { ty, written: spec.ty, is_allowed: allowed.is_ok() });
        let mut rhs = self.in_block(spec.span, |cx| {
            cx.type_params(spec.type_params, &named.params);
            cx.ty(spec.ty)
        });
        if !spec.alias && self.m.is_param(rhs) {
            report!(self, spec.ty, MisplacedTypeParam, "cannot use a type parameter as RHS in type declaration");
            rhs = TypeId::INVALID;
        } else if named.params.contains(&rhs) {
            report!(
                self,
                spec.ty,
                MisplacedTypeParam,
                "cannot use type parameter declared in alias declaration as RHS"
            );
            rhs = TypeId::INVALID;
        }
        if !spec.alias {
            self.demand_only_underlying(rhs, ty);
        }
        self.m.write(&named.rhs, rhs);
        if let Some(id) = named.object.filter(|id| !self.members.methods(id.index).is_empty()) {
            self.defer(Deferred::Methods(id));
        }
    }

    fn function(&mut self, index: u32, object: &Object, func: &FuncDecl) {
        let (signature, type_params) = self.declared_signature(ObjectId { package: self.package, index }, func);
        let signature = self.m.write(&object.ty, signature);
        if let Role::Declaration(all) = self.role
            && self.file.check_bodies
            && !all.is_portable(index)
            && !matches!(func.body, ast::Body::Missing)
        {
            let body = Body {
                file: self.file.index,
                syntax: func.body,
                signature,
                owner: Some(index),
                iota: None,
                specific: self.m.is_specific(),
                is_compiled: true,
                type_params,
            };
            all.bodies.borrow_mut().push(body);
        }
    }

    #[inline(never)]
    pub fn local_declaration(&mut self, decl: Decl) {
        let tree = self.tree;
        match decl {
            Decl::Const(specs) => const_lines(&tree[specs]).for_each(|line| self.local_constants(&line)),
            Decl::Var(specs) => tree[specs].iter().for_each(|spec| self.local_variables(spec)),
            Decl::Type(specs) => tree[specs].iter().for_each(|spec| self.local_type(spec)),
            Decl::Import(_) | Decl::Func(_) => {}
        }
    }

    fn local_constants(&mut self, line: &ConstLine) {
        let mut locals = SmallVec::<[Local; 2]>::new();
        for (name, syntax) in line.constants(self.tree) {
            let (ty, constant) = self.constant_declaration(name, syntax, None);
            locals.push(Local::new(name, LocalKind::Const(constant), ty));
        }
        self.drop_demands(line.spec.span);
        self.validate_const_count(line);
        locals.into_iter().for_each(|local| self.declare(local, line.spec.span.end));
    }

    fn local_variables(&mut self, spec: &ValueSpec) {
        let (names, values) = (&self.tree[spec.names], &self.tree[spec.values]);
        self.context.subject = names.first().map(|name| name.span());
        let declared = spec.ty.map(|ty| self.value_type(ty));
        let mut vars: SmallVec<[_; 2]> =
            names.iter().map(|name| Initialized { name: Some(name.name), ty: declared }).collect();
        match *values {
            [shared] => self.initialize_declared(&mut vars, Some(shared)),
            _ => vars.chunks_mut(1).zip(values).for_each(|(var, &value)| self.initialize_declared(var, Some(value))),
        }
        self.context.subject = None;
        if values.is_empty() && names.iter().all(|name| name.name.is_blank()) {
            self.drop_demands(spec.span);
        }
        self.validate_var_count(spec);
        self.check_embeds(spec, None);
        for (&name, var) in names.iter().zip(vars) {
            self.declare(Local::new(name, LocalKind::Var, self.variable_type(var.ty)), spec.span.end);
        }
    }

    fn local_type(&mut self, spec: &TypeSpec) {
        let Some(job) = self.role.job() else { return };
        let ty = self.new_type(spec, None);
        self.declare(Local::new(spec.name, LocalKind::Type, ty), spec.name.start);
        let (first_deferred, first_waiting) = (job.deferred.borrow().len(), self.waiting.len());
        let could_before = std::mem::replace(&mut self.may_meet_unfinished_type, true);

        job.path.borrow_mut().push(Step::declared(self.m, ty));
        self.context.in_local_type = true;
        self.define_type(ty, spec);
        self.context.in_local_type = false;
        job.path.borrow_mut().pop();

        self.may_meet_unfinished_type = could_before;
        self.run_deferred(first_deferred);
        for body in self.waiting.split_off(first_waiting) {
            if let ast::Body::Parsed(block) = body.syntax {
                self.function_body(body.signature, block, &body.type_params);
            }
        }
        // The compiler lays a local type out only where it is used.
        self.drop_demands(spec.span);
    }
}
