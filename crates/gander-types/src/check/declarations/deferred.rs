//! Checks that need complete types, and so wait until declarations have been resolved.

use gander_syntax::ast::{Expr, ExprId};
use gander_syntax::{Span, Symbol};

use super::order::Declarations;
use crate::check::generics::instantiate::PendingInstantiation;
use crate::check::package::job::check_part_of;
use crate::check::report::At;
use crate::check::{Checker, Reported, Role};
use crate::model::{Basic, MAX_TERMS, Method, Model, ObjectId, SetFault, Term, Type, TypeId, WorldPackageId};

pub enum Deferred {
    /// A declared type and its right-hand side. `is_allowed` is false after an error about the language version.
    Declared {
        ty: TypeId,
        written: ExprId,
        is_allowed: bool,
    },
    /// A type with methods, whose fields must have other names.
    Methods(ObjectId),
    /// A type that values have, which must not be a constraint.
    ValueType(ExprId, TypeId),
    MapKey(ExprId, TypeId),
    EmbeddedField(ExprId, TypeId),
    Interface(ExprId, TypeId),
    Union(Vec<(ExprId, Term)>),
    Receiver(ExprId, TypeId),
    Instantiation(Box<PendingInstantiation>),
}

/// A check that waits.
pub struct Queued {
    file: u32,
    /// The variable or constant in whose value it came up.
    pub owner: Option<u32>,
    check: Deferred,
}

/// Runs the checks that package-level declarations have left.
pub fn drain(m: &Model, declarations: &Declarations) {
    let (files, job) = (&declarations.outline.files, &declarations.job);
    let Some(first) = files.first() else { return };
    let mut checker = declarations.checker(m, first);
    for Queued { file, owner, check } in job.deferred.take() {
        if file != checker.file.index {
            checker = declarations.checker(m, &files[file as usize]);
        }
        check_part_of(m, &job.findings, owner, false, || checker.run(check));
    }
}

impl Checker<'_> {
    #[inline]
    pub fn defer(&mut self, check: Deferred) {
        let job = match self.role {
            Role::Imported => return,
            Role::Body(_) if !self.context.in_local_type => return self.run(check),
            Role::Body(job) => job,
            Role::Declaration(all) => &all.job,
        };
        job.deferred.borrow_mut().push(Queued { file: self.file.index, owner: self.owner, check });
    }

    /// Runs the checks from position `first` of the queue on.
    pub fn run_deferred(&mut self, first: usize) {
        let checks = self.role.job().map(|job| job.deferred.borrow_mut().split_off(first));
        checks.into_iter().flatten().for_each(|queued| self.run(queued.check));
    }

    fn run(&mut self, check: Deferred) {
        match check {
            Deferred::Declared { ty, written, is_allowed } => self.check_declared(ty, written, is_allowed),
            Deferred::Methods(id) => self.check_method_names(id),
            Deferred::ValueType(at, ty) => self.check_value_type(at, ty),
            Deferred::MapKey(at, ty) if !self.m.is_comparable(ty) => {
                let hint = if self.m.is_param(ty) { " (missing comparable constraint)" } else { "" };
                report!(self, at, IncomparableMapKey, "invalid map key type {}{}", ty, hint);
            }
            Deferred::MapKey(..) => {}
            Deferred::EmbeddedField(at, ty) => self.check_embedded_field(at, ty),
            Deferred::Interface(at, ty) => self.check_interface(at, ty),
            Deferred::Union(terms) => (0..terms.len()).for_each(|index| self.check_term(terms[index], &terms[..index])),

            Deferred::Receiver(at, ty) => self.check_receiver(at, ty),
            Deferred::Instantiation(written) => self.verify_instantiation(&written),
        }
    }

    fn check_declared(&self, ty: TypeId, written: ExprId, is_allowed: bool) {
        if matches!(self.m.actual(ty), Type::Named(_)) {
            _ = self.check_contents(ty);
        }
        let rhs = self.m.named(ty).and_then(|named| self.m.read(&named.rhs)).unwrap_or(TypeId::INVALID);
        if is_allowed && self.file.version < 18 && self.is_imported_constraint(rhs) {
            _ = self.require(18, written, || message!("using type constraint {}", rhs));
        }
        self.check_heap_elements(written, rhs);
    }

    fn is_imported_constraint(&self, ty: TypeId) -> bool {
        matches!(self.m.actual(ty), Type::Named(named) if ![self.package, WorldPackageId::UNIVERSE].contains(&named.package))
            && !self.m.type_set(ty).is_basic()
    }

    fn check_method_names(&self, base: ObjectId) {
        let fields = self.m.as_struct(self.m.object_type(base));
        for field in fields
            .iter()
            .flat_map(|fields| fields.fields.iter().filter(|field| fields.field(self.package, field.name).is_some()))
        {
            if let Some(&method) = self.members.methods_by_name.get(&(base.index, field.name)) {
                let at = (self.members.objects[method as usize].place, field.name);
                error!(self, at, DuplicateFieldAndMethod, "field and method with the same name {}", field.name)
                    .other_declaration(field.name, field.place)
                    .report();
            }
        }
    }

    /// Spec: <https://go.dev/ref/spec#General_interfaces>
    fn check_value_type(&self, at: ExprId, ty: TypeId) {
        if self.m.is_interface(ty) && !self.m.type_set(ty).is_basic() {
            let why =
                if self.m.type_set(ty).comparable { "is (or embeds) comparable" } else { "contains type constraints" };
            report!(
                self,
                at,
                MisplacedConstraintIface,
                "cannot use type {} outside a type constraint: interface {}",
                ty,
                why
            );
        }
    }

    /// Spec: <https://go.dev/ref/spec#Struct_types>
    fn check_embedded_field(&self, at: ExprId, ty: TypeId) {
        let (base, pointer) = self.m.strip_pointer(ty);
        match self.m.shape(base) {
            Type::Basic(Basic::UnsafePointer) => {
                report!(self, at, InvalidPtrEmbed, "embedded field type cannot be unsafe.Pointer")
            }
            Type::Pointer(_) => report!(self, at, InvalidPtrEmbed, "embedded field type cannot be a pointer"),
            Type::Param(_) => {
                report!(self, at, MisplacedTypeParam, "embedded field type cannot be a (pointer to a) type parameter")
            }
            Type::Interface(_) if pointer => {
                report!(self, at, InvalidPtrEmbed, "embedded field type cannot be a pointer to an interface")
            }
            _ => return,
        };
    }

    /// `written` is an interface type, or the one element of an implicit interface.
    fn check_interface(&self, written: ExprId, ty: TypeId) {
        let Type::Interface(interface) = self.m.get(ty) else { return };
        let elements: Vec<ExprId> = match self.tree[written].kind {
            Expr::InterfaceType(fields) => {
                self.tree[fields].iter().filter(|field| field.name.is_none()).map(|field| field.ty).collect()
            }
            _ => vec![written],
        };
        let at = |method: Method, element: Option<usize>| match element {
            Some(index) => elements[index].locate(self).1,
            None => Span::new(method.place.offset, method.place.offset + method.name.as_str().len() as u32),
        };
        for fault in self.m.interface_faults(ty, interface) {
            match fault {
                SetFault::TooManyTerms { element } => _ = self.report_too_many_terms(elements[element]),
                SetFault::Duplicate { method, element: Some(_), earlier, .. }
                    if self.file.version >= 14 && self.m.identical(method.ty, earlier.ty) => {}
                SetFault::Duplicate { method, element, earlier, earlier_element } => {
                    error!(self, at(method, element), DuplicateDecl, "duplicate method {}", method.name)
                        .note_at(at(earlier, earlier_element), message!("other declaration of method {}", method.name))
                        .report();
                }
            }
        }
        for (&at, &element) in elements.iter().zip(&interface.embedded).filter(|_| self.file.version < 18) {
            let what = match self.m.shape(element) {
                Type::Interface(_) if self.is_imported_constraint(element) => "constraint interface",
                Type::Interface(_) | Type::Basic(Basic::Invalid) => continue,
                Type::Union(_) => "interface element",
                _ => "non-interface type",
            };
            _ = self.require(18, at, || message!("embedding {} {}", what, element));
        }
        self.check_anonymous_cycle(written, ty);
    }

    pub fn report_too_many_terms(&self, at: ExprId) -> Reported {
        report!(self, at, InvalidUnion, "cannot handle more than {} union terms (implementation limitation)", MAX_TERMS)
    }

    fn check_term(&self, (at, term): (ExprId, Term), earlier: &[(ExprId, Term)]) {
        let (m, ty) = (self.m, term.ty);
        if !m.is_valid(ty) {
            return;
        }
        if term.tilde && m.is_interface(ty) {
            report!(self, at, InvalidUnion, "invalid use of ~ ({} is an interface)", ty);
        } else if term.tilde && !m.identical(m.under(ty), ty) {
            report!(self, at, InvalidUnion, "invalid use of ~ (underlying type of {} is {})", ty, m.under(ty));
        } else if !m.is_interface(ty) {
            if let Some(&(_, other)) =
                earlier.iter().find(|(_, other)| !m.is_interface(other.ty) && m.overlap(*other, term))
            {
                report!(self, at, InvalidUnion, "overlapping terms {} and {}", term, other);
            }
        } else if !m.type_set(ty).methods.is_empty() {
            report!(self, at, InvalidUnion, "cannot use {} in union ({} contains methods)", term, term);
        } else if ty == TypeId::COMPARABLE {
            report!(self, at, InvalidUnion, "cannot use comparable in union");
        } else if m.type_set(ty).comparable {
            report!(self, at, InvalidUnion, "cannot use {} in union ({} embeds comparable)", term, term);
        }
    }

    /// Spec: <https://go.dev/ref/spec#Method_declarations>
    fn check_receiver(&self, at: ExprId, ty: TypeId) {
        let base = self.m.strip_pointer(ty).0;
        let from_c = |name: Symbol| name.as_str().starts_with("_Ctype_");
        match (self.m.actual(base), self.m.shape(base)) {
            (Type::Basic(Basic::Invalid), _) => return,
            (Type::Named(named), shape) if named.package == self.package && !from_c(named.name) => match shape {
                Type::Basic(Basic::UnsafePointer) => {
                    report!(self, at, InvalidRecv, "invalid receiver type {} (unsafe.Pointer)", base)
                }
                Type::Pointer(_) | Type::Interface(_) => {
                    report!(self, at, InvalidRecv, "invalid receiver type {} (pointer or interface type)", base)
                }
                _ => return,
            },
            (Type::Named(_) | Type::Basic(_), _) => {
                report!(self, at, InvalidRecv, "cannot define new methods on non-local type {}", base)
            }
            _ => report!(self, at, InvalidRecv, "invalid receiver type {}", ty),
        };
    }
}
