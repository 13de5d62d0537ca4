//! Declarations of constants, variables, types and functions, at package level and in blocks.

use std::sync::atomic::Ordering;

use gander_syntax::Span;
use gander_syntax::ast::{self, Decl, ExprId, FuncDecl, Ident, TypeSpec, ValueSpec};
use smallvec::SmallVec;

use super::assignment::Initialized;
use super::collect::{ConstLine, const_lines};
use super::cycles::Step;
use super::deferred::Deferred;
use super::job::Body;
use super::operand::Constant;
use super::outline::{ConstSyntax, Declared};
use super::scope::{Local, LocalKind};
use super::{Checked, Checker, Reported};
use crate::model::{Class, Model, Named, Object, ObjectId, ObjectKind, TypeId};

/// Resolves an object of the package under check, unless that is done or under way.
pub(crate) fn declare_in_order(m: &Model, id: ObjectId, from_type_params: bool) {
    let Some(job) = m.job.filter(|job| job.declaring) else { return };
    let object = m.object(id);
    let checker = || Checker::new(m, id.package, job.outline.declaration(id.index).0, None);
    let position = job.path.borrow().position(id.index);
    if let Some(start) = position {
        // A function's signature may mention the function.
        if object.kind != ObjectKind::Func {
            checker().reenter(start, &object.ty, from_type_params);
        }
        return;
    }
    if object.ty.get().is_none() {
        let syntax = job.outline.declaration(id.index).1;
        job.path.borrow_mut().push(Step::object(id, object, syntax));
        crate::deeper(|| checker().package_level(id, object, syntax));
        job.path.borrow_mut().pop();
    }
}

/// Gives an object of an imported package its type. A declared type is defined only when looked into.
pub(crate) fn declare_on_demand(m: &Model, id: ObjectId) {
    let Some(outline) = &m.members(id.package).outline else { return };
    let (file, syntax) = outline.declaration(id.index);
    Checker::new(m, id.package, file, None).package_level(id, m.object(id), syntax);
}

pub(crate) fn define_on_demand(m: &Model, id: ObjectId) {
    let Some(outline) = &m.members(id.package).outline else { return };
    if let (file, Declared::Type(spec)) = outline.declaration(id.index) {
        m.apart(file.specific, || Checker::new(m, id.package, file, None).define_type(m.object_type(id), &spec));
    }
}

impl Checker<'_> {
    fn package_level(&mut self, id: ObjectId, object: &Object, syntax: Declared) {
        let (m, specific) = (self.m, self.file.specific);
        match (self.job, syntax) {
            (Some(job), Declared::Var { first, .. }) => {
                // Of a portable one, only the type is wanted.
                self.job = self.job.filter(|_| !job.is_portable(first));
                job.for_owner(m, Some(first), specific, || self.declaration(id, object, syntax));
            }
            _ => _ = m.apart(specific, || self.declaration(id, object, syntax)),
        }
    }

    fn declaration(&mut self, id: ObjectId, object: &Object, syntax: Declared) {
        self.context.subject = Some(Span::at(object.place.offset));
        match syntax {
            Declared::Const(syntax) => self.package_constant(id.index, object, syntax),
            Declared::Var { ty, value, first, count } => {
                self.owner = Some(first);
                self.package_variables(&self.members.objects[first as usize..][..count as usize], ty, value);
            }
            Declared::Type(spec) => {
                let ty = self.m.write(&object.ty, self.new_type(&spec, Some(id)));
                if self.job.is_some() {
                    self.define_type(ty, &spec);
                }
            }
            Declared::Func(func) => self.function(id.index, object, &self.tree[func]),
        }
        self.record_leftover_untyped();
    }

    fn package_constant(&mut self, index: u32, object: &Object, syntax: ConstSyntax) {
        self.owner = Some(index);
        let references =
            |cx: &Self| cx.job.map(|job| job.findings.borrow().references.len() + job.bodies.borrow().len());
        let before = references(self);
        let name = Ident { name: object.name, start: object.place.offset };
        let (ty, constant) = self.constant_declaration(name, syntax, Some(object));
        object.value.get_or_init(|| self.value(constant));
        self.m.write(&object.ty, ty);
        object.inert.store(references(self) == before, Ordering::Relaxed);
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
                    TypeId::INVALID => Reported,
                    _ => report!(self, written, InvalidConstType, "invalid constant type {}", declared),
                });
            }
            *ty = Some(declared);
            // Other threads must not see an imported constant's type before its value.
            if let Some(object) = object.filter(|_| self.job.is_some()) {
                object.ty.fill(declared);
            }
        }
        self.context.repeating = syntax.repeated.then_some(name);
        let x = self.single(syntax.value.ok_or(Reported)?)?;
        if !self.m.is_valid(x.ty) || object.is_some_and(|object| object.ty.get() == Some(TypeId::INVALID)) {
            return Err(Reported);
        }
        if !x.is_constant() {
            return Err(report!(self, x, InvalidConstInit, "{} is not constant", x));
        }
        self.assign(x, *ty.get_or_insert(x.ty), "constant declaration")?.constant().ok_or(Reported)
    }

    fn package_variables(&mut self, objects: &[Object], written: Option<ExprId>, value: Option<ExprId>) {
        let declared = written.map(|ty| self.value_type(ty));
        if let Some(ty) = declared {
            objects.iter().for_each(|object| _ = self.m.write(&object.ty, ty));
            if self.job.is_none() {
                return;
            }
        }
        let mut vars: SmallVec<[_; 2]> =
            objects.iter().map(|object| Initialized { name: Some(object.name), ty: declared }).collect();
        self.initialize_declared(&mut vars, value);
        for (object, var) in objects.iter().zip(vars).filter(|_| declared.is_none()) {
            self.m.write(&object.ty, self.storable(var.ty));
        }
    }

    /// Spec: <https://go.dev/ref/spec#Variable_declarations>
    fn initialize_declared(&mut self, vars: &mut [Initialized], value: Option<ExprId>) {
        match (vars, value) {
            (_, None) => {}
            ([var], Some(value)) => self.initialize_one(var, value, "variable declaration".into()),
            (vars, Some(value)) => self.initialize(vars, &[value], self.assignment_of(vars.len()).into(), None),
        }
    }

    /// Variables of an alias for the invalid type stay as silent as those of the invalid type.
    #[inline]
    pub(super) fn storable(&self, ty: Option<TypeId>) -> TypeId {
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
    fn define_type(&mut self, ty: TypeId, spec: &TypeSpec) {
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
        self.defer(Deferred::Declared { ty, written: spec.ty, gated: allowed.is_ok() });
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
        self.m.write(&named.rhs, rhs);
        if let Some(id) = named.object.filter(|id| !self.members.methods(id.index).is_empty()) {
            self.defer(Deferred::Methods(id));
        }
    }

    fn function(&mut self, index: u32, object: &Object, func: &FuncDecl) {
        let (signature, type_params) = self.declared_signature(ObjectId { package: self.package, index }, func);
        let signature = self.m.write(&object.ty, signature);
        if let Some(job) = self.job.filter(|job| self.file.check_bodies && !job.is_portable(index))
            && !matches!(func.body, ast::Body::Missing)
        {
            let body = Body {
                file: self.file.index,
                syntax: func.body,
                signature,
                owner: Some(index),
                iota: None,
                specific: self.m.is_specific(),
                type_params,
            };
            job.bodies.borrow_mut().push(body);
        }
    }

    #[inline(never)]
    pub(super) fn local_declaration(&mut self, decl: Decl) {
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
        self.validate_var_count(spec);
        self.check_embeds(spec, false);
        for (&name, var) in names.iter().zip(vars) {
            if let Some(ty) = declared {
                self.check_stack_allocation(name, ty);
            }
            self.declare(Local::new(name, LocalKind::Var, self.storable(var.ty)), spec.span.end);
        }
    }

    fn local_type(&mut self, spec: &TypeSpec) {
        let Some(job) = self.job else { return };
        let ty = self.new_type(spec, None);
        self.declare(Local::new(spec.name, LocalKind::Type, ty), spec.name.start);
        let (first_deferred, first_waiting) = (job.deferred.borrow().len(), self.waiting.len());
        let was_wary = std::mem::replace(&mut self.wary_of_cycles, true);

        job.path.borrow_mut().push(Step::declared(self.m, ty));
        self.context.in_local_type = true;
        self.define_type(ty, spec);
        self.context.in_local_type = false;
        job.path.borrow_mut().pop();

        self.wary_of_cycles = was_wary;
        self.run_deferred(first_deferred);
        for body in self.waiting.split_off(first_waiting) {
            if let ast::Body::Parsed(block) = body.syntax {
                self.function_body(body.signature, block, &body.type_params);
            }
        }
    }
}
