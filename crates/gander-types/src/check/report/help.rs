//! Help: what could mend an error. Where it might not, there is none.

use gander_syntax::Symbol;

use super::Reporter;
use crate::Help;
use crate::check::Checker;
use crate::check::declarations::scope::LocalKind;
use crate::check::expressions::names::Denoted;
use crate::model::{Builtin, Members, ObjectId, ObjectKind, Speller, TypeId, WorldPackageId};
use crate::near_names::is_near;

/// What a name would have to denote, where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// A value, or a type as in `T(x)` and `new(T)`.
    Operand,
    Type,
    /// The `x` of `x.f`, for this `f`.
    Base(Symbol),
}

/// The candidate that `written` is a slip away from, if there is only one.
pub fn only_near_name(written: Symbol, candidates: impl Iterator<Item = Symbol>) -> Option<Symbol> {
    let mut near = candidates.filter(|&candidate| is_near(written, candidate));
    let first = near.next()?;
    near.all(|other| other == first).then_some(first)
}

impl Members {
    /// The names of the package block that `written` is a slip away from.
    pub(crate) fn names_near(&self, written: Symbol) -> impl Iterator<Item = Symbol> {
        self.near_names.near(written, self.by_name.keys().copied()).into_iter()
    }
}

impl Reporter<'_> {
    pub(super) fn help_with_version(&self, minor: u32) -> Option<Help> {
        // A `//go:build` line decides even where the compiler blames go.mod: `go1.18` pins the file at Go 1.21.
        let set_by_file = self.file.parsed.syntax.go_version.is_some();
        // Raising that line beyond the toolchain would only keep the file out of the build.
        (!set_by_file || minor <= self.m.release).then_some(Help::NeedsVersion { minor, set_by_file })
    }

    /// The methods of `interface` that `ty` lacks.
    pub fn missing_methods(&self, ty: TypeId, interface: TypeId) -> Option<Help> {
        let (m, (base, is_pointer)) = (self.m, self.m.strip_pointer(ty));
        // Neither `**T` nor `*io.Reader` could be given methods, and no one can add those that another package hides.
        let can_have_methods = m.pointee(base).is_none() && !(is_pointer && m.is_interface_or_param(base));
        let absent = m.absent_methods(ty, interface);
        let can_declare = absent.iter().all(|method| method.name.is_exported() || method.package == self.package);
        let spelled =
            absent.iter().map(|method| Speller::new(m, Some(self.package)).spell_method(method.name, method.ty));
        (can_have_methods && can_declare && !absent.is_empty()).then(|| Help::MissingMethods(spelled.collect()))
    }
}

impl Checker<'_> {
    /// For a name that nothing declares.
    pub fn help_with_undefined(&self, written: Symbol, wanted: Wanted) -> Option<Help> {
        let locals = self.scopes.locals.iter().map(|local| local.name.name);
        let imports = self.file.imports.iter().map(|import| import.name);
        let blocks = self.file.dot_imported().chain([self.package, WorldPackageId::UNIVERSE]);
        let globals = blocks.flat_map(|package| self.m.members(package).names_near(written));
        let near = locals.chain(imports).chain(globals).filter(|&name| is_near(written, name));
        let near = only_near_name(
            written,
            near.filter(|&name| self.lookup(name).is_some_and(|found| self.suits(found, wanted))),
        );
        match wanted {
            Wanted::Base(member) if member.is_exported() => {
                Some(Help::UnknownPackage { package: written, member, near })
            }
            _ => near.map(Help::NearName),
        }
    }

    /// Whether a name that denotes `found` could stand where something is `wanted`.
    fn suits(&self, found: Denoted, wanted: Wanted) -> bool {
        let m = self.m;
        let is_visible = |package, name: Symbol| name.is_exported() || package == self.package;
        let has = |ty, member| {
            m.member_names(ty).into_iter().any(|(package, name)| name == member && is_visible(package, name))
        };
        match (found, wanted) {
            (Denoted::Package(import), Wanted::Base(member)) => {
                member.is_exported() && import.package.is_some_and(|package| m.members(package).find(member).is_some())
            }
            (Denoted::Package(_), _) => false,
            (Denoted::Local(_), Wanted::Operand) => true,
            (Denoted::Local(index), Wanted::Type) => self.scopes.locals[index].kind == LocalKind::Type,
            (Denoted::Local(index), Wanted::Base(member)) => has(self.scopes.locals[index].ty, member),
            (Denoted::Object(id, ..), _) if !self.can_use(id) => false,
            (Denoted::Object(..), Wanted::Operand) => true,
            (Denoted::Object(_, object, _), Wanted::Type) => object.kind == ObjectKind::Type,
            // Resolving a declaration out of turn could change which cycles are reported.
            (Denoted::Object(id, object, _), Wanted::Base(member)) => {
                (id.package != self.package || object.ty.is_filled()) && has(m.object_type(id), member)
            }
        }
    }

    /// Whether naming the object here would be no error in itself.
    fn can_use(&self, id: ObjectId) -> bool {
        let object = self.m.object(id);
        if id.package != WorldPackageId::UNIVERSE {
            // `var count = count` would be a cycle.
            return id.package != self.package || self.owner != Some(id.index) || object.kind.is_function();
        }
        match object.kind {
            ObjectKind::Builtin(Builtin::Clear | Builtin::Min | Builtin::Max) => self.file.version >= 21,
            _ if object.name == Symbol::IOTA => self.context.iota.is_some(),
            _ => self.file.version >= 18 || !matches!(self.m.object_type(id), TypeId::ANY | TypeId::COMPARABLE),
        }
    }
}
