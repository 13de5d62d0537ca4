//! Identifiers: what they denote, and what using them entails.

use std::sync::atomic::Ordering;

use gander_syntax::Symbol;
use gander_syntax::ast::{ExprId, Ident};

use super::job::Qualified;
use super::operand::{Constant, Mode};
use super::outline::Import;
use super::recent::{Recent, Within};
use super::scope::LocalKind;
use super::{Checked, Checker, Job, Operand, Reported, declare_in_order};
use crate::model::{Object, ObjectId, ObjectKind, PackageId, TypeId, equal_ignoring_case};
use crate::{Code, Help};

#[derive(Clone, Copy)]
pub(super) enum Denoted<'a> {
    /// An index into the scopes.
    Local(usize),
    /// The import is the dot import, if any, that made it visible.
    Object(ObjectId, &'a Object, Option<&'a Import>),
    Package(&'a Import),
}

impl<'a> Checker<'a> {
    #[inline(always)]
    pub(super) fn lookup(&self, name: Symbol) -> Option<Denoted<'a>> {
        match self.scopes.find(name) {
            Some(index) => Some(Denoted::Local(index)),
            None => self.lookup_global(name),
        }
    }

    #[inline]
    fn lookup_global(&self, name: Symbol) -> Option<Denoted<'a>> {
        if let Some(bound) = self.file.scope.get(&name) {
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
                let universe = self.m.members(PackageId::UNIVERSE);
                (PackageId::UNIVERSE, universe, universe.find(name)?)
            }
        };
        Some(Denoted::Object(ObjectId { package, index }, &members.objects[index as usize], None))
    }

    /// Spec: <https://go.dev/ref/spec#Operands>
    #[inline(always)]
    pub(super) fn name(&mut self, expr: ExprId, name: Symbol) -> Checked<Operand> {
        match self.scopes.find(name) {
            Some(index) => self.local(expr, index),
            None => self.global(expr, name),
        }
    }

    #[inline(never)]
    fn global(&mut self, expr: ExprId, name: Symbol) -> Checked<Operand> {
        let Some(recent) = self.m.recent.get(Within::file(self.file.id), name) else {
            return self.unfamiliar_global(expr, name);
        };
        if let (Some((index, noted_for)), Some(owner), Some(_)) = (recent.awaited, self.owner, self.job)
            && noted_for != owner
        {
            self.refer_to_index(index);
            self.m.recent.set(Recent { awaited: Some((index, owner)), ..recent });
        }
        Ok(Operand::new(recent.mode, recent.ty, expr))
    }

    #[inline(never)]
    fn unfamiliar_global(&mut self, expr: ExprId, name: Symbol) -> Checked<Operand> {
        let denoted = self.lookup_global(name).ok_or_else(|| self.undefined(expr, name))?;
        self.remembered(expr, denoted)
    }

    /// Like [`denoted`](Self::denoted), and spares the next use of the name the search.
    #[inline(always)]
    fn remembered(&mut self, expr: ExprId, denoted: Denoted<'a>) -> Checked<Operand> {
        let x = self.denoted(expr, denoted)?;
        let is_final = |job: &Job, id: ObjectId| {
            !job.declaring || id.package != self.package || job.path.borrow().position(id.index).is_none()
        };
        if let (Some(job), Denoted::Object(id, object, None)) = (self.job, denoted)
            && object.name != Symbol::IOTA
            && is_final(job, id)
        {
            let awaited = (x.mode != Mode::Type && self.is_awaited(id, object))
                .then_some((id.index, self.owner.unwrap_or(u32::MAX)));
            self.remember(Within::file(self.file.id), object, x, awaited);
        }
        Ok(x)
    }

    #[inline(always)]
    fn remember(&self, within: Within, object: &Object, x: Operand, awaited: Option<(u32, u32)>) {
        if !self.recording && !object.ty.is_marked() && !matches!(x.mode, Mode::Constant(Constant::Stored(_))) {
            self.m.recent.set(Recent { name: object.name, within, mode: x.mode, ty: x.ty, awaited });
        }
    }

    #[inline]
    pub(super) fn denoted(&mut self, expr: ExprId, denoted: Denoted<'a>) -> Checked<Operand> {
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
    pub(super) fn local(&mut self, expr: ExprId, index: usize) -> Checked<Operand> {
        let local = &mut self.scopes.locals[index];
        local.used = true;
        let (kind, ty) = (local.kind, local.ty);
        self.record_local_use(expr, index);
        let mode = match kind {
            LocalKind::Type => Mode::Type,
            _ if ty == TypeId::INVALID => return Err(Reported),
            LocalKind::Const(constant) => Mode::Constant(constant),
            _ => Mode::Variable,
        };
        Ok(Operand::new(mode, ty, expr))
    }

    /// A package-level or predeclared object.
    pub(super) fn object(&mut self, expr: ExprId, id: ObjectId, object: &Object) -> Checked<Operand> {
        let ty = self.m.read(&object.ty).unwrap_or_else(|| self.m.object_type(id));
        self.record_object_use(expr, id, object, ty);
        let mode = match object.kind {
            ObjectKind::Type => {
                if id.package == PackageId::UNIVERSE && matches!(ty, TypeId::ANY | TypeId::COMPARABLE) {
                    self.require(18, expr, || message!("predeclared {}", object.name))?;
                }
                Mode::Type
            }
            ObjectKind::Nil => Mode::Nil,
            ObjectKind::Builtin(builtin) => Mode::Builtin(builtin),
            ObjectKind::Const if id.package == PackageId::UNIVERSE && object.name == Symbol::IOTA => {
                let outside = || report!(self, expr, InvalidIota, "cannot use iota outside constant declaration");
                Mode::Constant(Constant::Int(self.context.iota.ok_or_else(outside)?))
            }
            kind => {
                self.refer_to(id, object);
                match kind {
                    _ if ty == TypeId::INVALID => return Err(Reported),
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
    pub(super) fn function_mode(&self, ty: TypeId) -> Mode {
        if self.m.is_open(ty) && self.m.as_signature(ty).is_some_and(|signature| signature.is_generic()) {
            Mode::GenericFunc
        } else {
            Mode::Value
        }
    }

    /// Notes that the declaration at hand cannot be initialized before `object`.
    #[inline]
    pub(super) fn refer_to(&self, id: ObjectId, object: &Object) {
        if self.is_awaited(id, object) {
            self.refer_to_index(id.index);
        }
    }

    #[inline]
    fn is_awaited(&self, id: ObjectId, object: &Object) -> bool {
        id.package == self.package && !object.inert.load(Ordering::Relaxed)
    }

    #[inline]
    fn refer_to_index(&self, index: u32) {
        if let (Some(job), Some(owner)) = (self.job, self.owner) {
            let references = &mut job.findings.borrow_mut().references;
            if references.last() != Some(&(owner, index)) {
                references.push((owner, index));
            }
        }
    }

    /// A name where only a type may stand.
    pub(super) fn type_name(&mut self, expr: ExprId, name: Symbol) -> Checked<TypeId> {
        let recent = self.m.recent.get(Within::file(self.file.id), name);
        if let Some(recent) =
            recent.filter(|recent| matches!(recent.mode, Mode::Type) && self.scopes.find(name).is_none())
        {
            return Ok(recent.ty);
        }
        let denoted = self.lookup(name).ok_or_else(|| self.undefined(expr, name))?;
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
                    if id.package == self.package && self.job.is_some_and(|job| job.declaring) {
                        declare_in_order(self.m, id, self.context.in_type_params);
                    }
                    return Ok(self.remembered(expr, denoted)?.ty);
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
        if let Some(job) = self.job {
            let name = Qualified { owner: self.owner, file: self.file.index, import: import.index, name };
            job.findings.borrow_mut().qualified.push(name);
        }
    }

    /// Spec: <https://go.dev/ref/spec#Qualified_identifiers>
    #[inline(never)]
    pub(super) fn qualified(&mut self, expr: ExprId, base: ExprId, import: &Import, member: Ident) -> Checked<Operand> {
        self.note_imported(import, member.name);
        self.record_package_use(base, import);
        let package = import.package.ok_or(Reported)?;
        match self.m.recent.get(Within::package(package), member.name) {
            Some(recent) if !self.recording => Ok(Operand::new(recent.mode, recent.ty, expr)),
            _ => self.unfamiliar_qualified(expr, package, member),
        }
    }

    #[inline(never)]
    fn unfamiliar_qualified(&mut self, expr: ExprId, package: PackageId, member: Ident) -> Checked<Operand> {
        let members = self.m.members(package);
        let is_visible = |&index: &u32| member.name.is_exported() || self.m.is_in_api(ObjectId { package, index });
        let Some(index) = members.find(member.name).filter(is_visible) else {
            if members.partial || !is_well_formed(member.name) {
                return Err(Reported);
            }
            let exported = || members.by_name.keys().copied().filter(|name| name.is_exported());
            let alike =
                exported().filter(|&name| equal_ignoring_case(name, member.name)).min_by_key(|name| name.as_str());
            let hint = alike.map(|name| message!("(but have {})", name));
            let code = members.find(member.name).map_or(Code::UndeclaredImportedName, |_| Code::UnexportedName);
            self.report(member, code, message!("undefined: {}", expr).because(" ", hint));
            self.help(|| near_name(member.name, exported()).filter(|_| alike.is_none()));
            return Err(Reported);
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
            self.remember(Within::package(package), object, x, None);
        }
        Ok(x)
    }

    #[cold]
    pub(super) fn undefined(&self, expr: ExprId, name: Symbol) -> Reported {
        let hidden = |import: &Import| {
            import.name == Symbol::DOT && import.package.is_none_or(|package| self.m.members(package).partial)
        };
        if name.is_blank() {
            return report!(self, expr, InvalidBlank, "cannot use _ as value or type");
        }
        if name.is_exported() && self.file.imports.iter().any(hidden) || !is_well_formed(name) {
            return Reported;
        }
        report!(self, expr, UndeclaredName, "undefined: {}", name);
        self.help(|| {
            let locals = self.scopes.locals.iter().map(|local| local.name.name);
            let scopes = [self.members, self.m.members(PackageId::UNIVERSE)];
            near_name(
                name,
                locals
                    .chain(scopes.iter().flat_map(|scope| scope.by_name.keys()).chain(self.file.scope.keys()).copied()),
            )
        });
        Reported
    }
}

impl Import {
    #[inline]
    pub(super) fn mark_used(&self) {
        // Writing only once keeps threads from fighting over the cache line.
        if !self.used.load(Ordering::Relaxed) {
            self.used.store(true, Ordering::Relaxed);
        }
    }
}

/// The scanner has reported names with characters that none may have.
fn is_well_formed(name: Symbol) -> bool {
    gander_syntax::is_identifier(name.as_str())
}

/// The one candidate that a single slip would turn into `name`.
pub(super) fn near_name(name: Symbol, candidates: impl Iterator<Item = Symbol>) -> Option<Help> {
    let written: Vec<char> = name.as_str().chars().collect();
    let mut near = candidates.filter(|&candidate| {
        candidate != name
            && (equal_ignoring_case(candidate, name)
                || written.len() > 3 && one_slip_apart(&written, &candidate.as_str().chars().collect::<Vec<_>>()))
    });
    let first = near.next()?;
    near.all(|other| other == first).then_some(Help::NearName(first))
}

/// One character added, dropped or changed, or two swapped.
fn one_slip_apart(a: &[char], b: &[char]) -> bool {
    let prefix = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[prefix..], &b[prefix..]);
    let suffix = a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count();
    match (&a[..a.len() - suffix], &b[..b.len() - suffix]) {
        ([] | [_], [] | [_]) => true,
        ([p, q], [r, s]) => p == s && q == r,
        _ => false,
    }
}
