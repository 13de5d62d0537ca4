//! Identifiers: what they denote, and what using them entails.

use std::sync::atomic::Ordering;

use gander_syntax::Symbol;
use gander_syntax::ast::{ExprId, Ident};

use crate::check::declarations::scope::LocalKind;
use crate::check::package::job::Qualified;
use crate::check::package::outline::Import;
use crate::check::report::{Wanted, only_near_name};
use crate::check::{Checked, Checker, Operand, Reported, Role};
use crate::model::{Object, ObjectId, ObjectKind, Recent, TypeId, Within, WorldPackageId, equal_ignoring_case};
use crate::operand::{Constant, Mode};
use crate::{Code, Help};

#[derive(Clone, Copy)]
pub enum Denoted<'a> {
    /// An index into the scopes.
    Local(usize),
    /// The import is the dot import, if any, that made it visible.
    Object(ObjectId, &'a Object, Option<&'a Import>),
    Package(&'a Import),
}

impl<'a> Checker<'a> {
    #[inline(always)]
    pub fn lookup(&self, name: Symbol) -> Option<Denoted<'a>> {
        match self.scopes.find(name) {
            Some(index) => Some(Denoted::Local(index)),
            None => self.lookup_global(name),
        }
    }

    #[inline]
    fn lookup_global(&self, name: Symbol) -> Option<Denoted<'a>> {
        if let Some(bound) = self.file.find(self.m, name) {
            let import = &self.file.imports[bound.import as usize];
            return Some(
                bound
                    .object
                    .map_or(Denoted::Package(import), |id| Denoted::Object(id, self.m.object(id), Some(import))),
            );
        }
        let (package, members, index) = match self.members.find(name) {
            Some(index) => (self.package, self.members, index),
            None => {
                let universe = self.m.members(WorldPackageId::UNIVERSE);
                (WorldPackageId::UNIVERSE, universe, universe.find(name)?)
            }
        };
        Some(Denoted::Object(ObjectId { package, index }, &members.objects[index as usize], None))
    }

    /// Spec: <https://go.dev/ref/spec#Operands>
    #[inline(always)]
    pub fn name(&mut self, expr: ExprId, name: Symbol) -> Checked<Operand> {
        match self.scopes.find(name) {
            Some(index) => self.local(expr, index),
            None => self.global(expr, name),
        }
    }

    #[inline(never)]
    fn global(&mut self, expr: ExprId, name: Symbol) -> Checked<Operand> {
        let Some(recent) = self.m.recent.get(Within::file(self.file.id), name) else {
            return self.uncached_global(expr, name);
        };
        if let (Some((index, noted_for)), Some(owner)) = (recent.dependency, self.owner)
            && noted_for != owner
            && !self.is_trusted()
        {
            self.refer_to_index(index);
            self.m.recent.set(Recent { dependency: Some((index, owner)), ..recent });
        }
        Ok(Operand::new(recent.mode, recent.ty, expr))
    }

    #[inline(never)]
    fn uncached_global(&mut self, expr: ExprId, name: Symbol) -> Checked<Operand> {
        let denoted = self.lookup_global(name).ok_or_else(|| self.undefined(expr, name, Wanted::Operand))?;
        self.denoted_and_cached(expr, denoted)
    }

    /// Like [`denoted`](Self::denoted), and caches the answer for the next use of the name.
    #[inline(always)]
    fn denoted_and_cached(&mut self, expr: ExprId, denoted: Denoted<'a>) -> Checked<Operand> {
        let x = self.denoted(expr, denoted)?;
        // Using a declaration that is under way may be a cycle, which each use has to find out for itself.
        let can_remember = |id: ObjectId| match self.role {
            Role::Imported => false,
            Role::Declaration(all) => id.package != self.package || all.job.path.borrow().position(id.index).is_none(),
            Role::Body(_) => true,
        };
        if let Denoted::Object(id, object, None) = denoted
            && object.name != Symbol::IOTA
            && can_remember(id)
        {
            let dependency = (x.mode != Mode::Type && self.counts_for_initialization(id, object))
                .then_some((id.index, self.owner.unwrap_or(u32::MAX)));
            self.cache(Within::file(self.file.id), object, x, dependency);
        }
        Ok(x)
    }

    #[inline(always)]
    fn cache(&self, within: Within, object: &Object, x: Operand, dependency: Option<(u32, u32)>) {
        if !self.is_recording()
            && object.ty.portable().is_some()
            && !matches!(x.mode, Mode::Constant(Constant::Stored(_)))
        {
            self.m.recent.set(Recent { name: object.name, within, mode: x.mode, ty: x.ty, dependency });
        }
    }

    #[inline]
    pub fn denoted(&mut self, expr: ExprId, denoted: Denoted<'a>) -> Checked<Operand> {
        match denoted {
            Denoted::Local(index) => self.local(expr, index),
            Denoted::Object(id, object, import) => {
                if let Some(import) = import {
                    self.note_imported(import, object.name);
                }
                self.object(expr, id, object)
            }
            Denoted::Package(import) => {
                self.record_package_use(expr, import);
                Err(report!(self, expr, InvalidPkgUse, "use of package {} not in selector", import.name))
            }
        }
    }

    #[inline(always)]
    pub fn local(&mut self, expr: ExprId, index: usize) -> Checked<Operand> {
        let local = &mut self.scopes.locals[index];
        local.used = true;
        let (kind, ty) = (local.kind, local.ty);
        self.record_local_use(expr, index);
        let mode = match kind {
            LocalKind::Type => {
                self.demand_local_type(expr, ty);
                Mode::Type
            }
            _ if ty == TypeId::INVALID => return Err(self.follow_on(expr)),
            LocalKind::Const(constant) => Mode::Constant(constant),
            _ => Mode::Variable,
        };
        Ok(Operand::new(mode, ty, expr))
    }

    /// A package-level or predeclared object.
    pub fn object(&mut self, expr: ExprId, id: ObjectId, object: &Object) -> Checked<Operand> {
        let ty = self.m.read(&object.ty).unwrap_or_else(|| self.m.object_type(id));
        self.record_object_use(expr, id, object, ty);
        let mode = match object.kind {
            ObjectKind::Type => {
                if id.package == WorldPackageId::UNIVERSE && matches!(ty, TypeId::ANY | TypeId::COMPARABLE) {
                    self.require(18, expr, || message!("predeclared {}", object.name))?;
                }
                Mode::Type
            }
            ObjectKind::Nil => Mode::Nil,
            ObjectKind::Builtin(builtin) => Mode::Builtin(builtin),
            ObjectKind::Const if id.package == WorldPackageId::UNIVERSE && object.name == Symbol::IOTA => {
                let outside = || report!(self, expr, InvalidIota, "cannot use iota outside constant declaration");
                Mode::Constant(Constant::Int(self.context.iota.ok_or_else(outside)?))
            }
            kind => {
                self.refer_to(id, object);
                match kind {
                    _ if ty == TypeId::INVALID => return Err(self.follow_on(expr)),
                    ObjectKind::Const => {
                        Mode::Constant(object.value().map_or(Constant::Unknown, |value| self.store(value.clone())))
                    }
                    ObjectKind::Var => Mode::Variable,
                    _ => self.function_mode(ty),
                }
            }
        };
        Ok(Operand::new(mode, ty, expr))
    }

    #[inline]
    pub fn function_mode(&self, ty: TypeId) -> Mode {
        if self.m.is_open(ty) && self.m.as_signature(ty).is_some_and(|signature| signature.is_generic()) {
            Mode::GenericFunc
        } else {
            Mode::Value
        }
    }

    /// Notes that the declaration at hand cannot be initialized before `object`.
    #[inline]
    pub fn refer_to(&self, id: ObjectId, object: &Object) {
        if self.counts_for_initialization(id, object) {
            self.refer_to_index(id.index);
        }
    }

    #[inline]
    fn counts_for_initialization(&self, id: ObjectId, object: &Object) -> bool {
        id.package == self.package && !object.is_self_contained.load(Ordering::Relaxed)
    }

    #[inline]
    fn refer_to_index(&self, index: u32) {
        if let (Some(findings), Some(owner)) = (self.findings, self.owner) {
            let references = &mut findings.borrow_mut().references;
            if references.last() != Some(&(owner, index)) {
                references.push((owner, index));
            }
        }
    }

    /// A name where only a type may stand.
    pub fn type_name(&mut self, expr: ExprId, name: Symbol) -> Checked<TypeId> {
        let recent = self.m.recent.get(Within::file(self.file.id), name);
        if let Some(recent) =
            recent.filter(|recent| matches!(recent.mode, Mode::Type) && self.scopes.find(name).is_none())
        {
            return Ok(recent.ty);
        }
        let denoted = self.lookup(name).ok_or_else(|| self.undefined(expr, name, Wanted::Type))?;
        let what = match denoted {
            Denoted::Package(_) => "package name",
            Denoted::Local(index) => match self.scopes.locals[index].kind {
                LocalKind::Type => {
                    self.reenter_local_type(index);
                    return Ok(self.denoted(expr, denoted)?.ty);
                }
                LocalKind::Const(_) => "constant",
                LocalKind::Var | LocalKind::Switched => "local variable",
                LocalKind::Receiver => "receiver",
                LocalKind::Param => "parameter",
                LocalKind::Result => "result variable",
            },
            Denoted::Object(id, object, _) => match object.kind {
                ObjectKind::Type => {
                    if let Role::Declaration(all) = self.role
                        && id.package == self.package
                    {
                        all.resolve(self.m, id.index, self.context.in_type_params);
                    }
                    return Ok(self.denoted_and_cached(expr, denoted)?.ty);
                }
                ObjectKind::Const => "constant",
                ObjectKind::Var => "package-level variable",
                ObjectKind::Func | ObjectKind::Method { .. } => "function",
                ObjectKind::Builtin(_) => "built-in function",
                ObjectKind::Nil => "untyped nil",
            },
        };
        if let Denoted::Local(index) = denoted {
            self.scopes.locals[index].used = true;
        }
        Err(report!(self, expr, NotAType, "{} ({}) is not a type", name, what))
    }

    #[inline]
    fn note_imported(&self, import: &Import, name: Symbol) {
        import.mark_used();
        if let Some(findings) = self.findings {
            let name = Qualified { owner: self.owner, file: self.file.index, import: import.index, name };
            findings.borrow_mut().qualified.push(name);
        }
    }

    /// Spec: <https://go.dev/ref/spec#Qualified_identifiers>
    #[inline(never)]
    pub fn qualified(
        &mut self,
        expr: ExprId,
        base: ExprId,
        import: &Import,
        member: Ident,
        wanted: Wanted,
    ) -> Checked<Operand> {
        self.note_imported(import, member.name);
        self.record_package_use(base, import);
        let package = import.package.ok_or_else(|| self.follow_on(expr))?;
        match self.m.recent.get(Within::package(package), member.name) {
            Some(recent) if !self.is_recording() => Ok(Operand::new(recent.mode, recent.ty, expr)),
            _ => self.uncached_qualified(expr, package, member, wanted),
        }
    }

    #[inline(never)]
    fn uncached_qualified(
        &mut self,
        expr: ExprId,
        package: WorldPackageId,
        member: Ident,
        wanted: Wanted,
    ) -> Checked<Operand> {
        let members = self.m.members(package);
        let is_visible = |&index: &u32| member.name.is_exported() || self.m.is_in_api(ObjectId { package, index });
        let Some(index) = members.find(member.name).filter(is_visible) else {
            return Err(self.undefined_in_package(expr, package, member, wanted));
        };
        if !member.name.is_exported() {
            report!(
                self,
                member,
                UnexportedName,
                "name {} not exported by package {}",
                member.name,
                self.m.package(package).info.name
            );
        }
        let object = &members.objects[index as usize];
        let x = self.object(expr, ObjectId { package, index }, object)?;
        if member.name.is_exported() {
            self.cache(Within::package(package), object, x, None);
        }
        Ok(x)
    }

    #[cold]
    fn undefined_in_package(&self, expr: ExprId, package: WorldPackageId, member: Ident, wanted: Wanted) -> Reported {
        let members = self.m.members(package);
        if members.may_lack_declarations || !is_well_formed(member.name) {
            return self.follow_on(member);
        }
        let near = || members.names_near(member.name).filter(|name| name.is_exported());
        let alike = near().filter(|&name| equal_ignoring_case(name, member.name)).min_by_key(|name| name.as_str());
        let is_type =
            |name| members.find(name).is_some_and(|index| members.objects[index as usize].kind == ObjectKind::Type);
        let suits = |&name: &Symbol| alike.is_none() && (wanted != Wanted::Type || is_type(name));
        let code = members.find(member.name).map_or(Code::UndeclaredImportedName, |_| Code::UnexportedName);
        self.error(
            member,
            code,
            message!("undefined: {}", expr).because(" ", alike.map(|name| message!("(but have {})", name))),
        )
        .help(|| only_near_name(member.name, near().filter(suits)).map(Help::NearName))
        .report()
    }

    #[cold]
    pub fn undefined(&self, expr: ExprId, name: Symbol, wanted: Wanted) -> Reported {
        if name.is_blank() {
            return report!(self, expr, InvalidBlank, "cannot use _ as value or type");
        }
        if self.may_come_from_broken_import(name, wanted) || !is_well_formed(name) {
            return self.follow_on(expr);
        }
        error!(self, expr, UndeclaredName, "undefined: {}", name)
            .help(|| self.help_with_undefined(name, wanted))
            .report()
    }

    fn may_come_from_broken_import(&self, name: Symbol, wanted: Wanted) -> bool {
        let is_broken_dot_import = |import: &Import| {
            import.name == Symbol::DOT
                && import.package.is_none_or(|package| self.m.members(package).may_lack_declarations)
        };
        self.file.has_nameless_import && matches!(wanted, Wanted::Base(member) if member.is_exported())
            || name.is_exported() && self.file.imports.iter().any(is_broken_dot_import)
    }
}

/// The scanner has reported names with characters that none may have.
fn is_well_formed(name: Symbol) -> bool {
    gander_syntax::is_identifier(name.as_str())
}
