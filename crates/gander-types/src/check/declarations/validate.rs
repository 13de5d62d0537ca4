//! Errors in declarations that need no types: repeated names, reserved names, and counts of values.
//!
//! Spec: <https://go.dev/ref/spec#Declarations_and_scope>

use gander_syntax::ast::{Body, Decl, Expr, ExprId, FuncDecl, Ident, ValueSpec};
use gander_syntax::{Span, Symbol};

use super::imports::CommonNames;
use crate::Code;
use crate::check::Reporter;
use crate::check::package::WholePackage;
use crate::check::package::collect::{ConstLine, const_lines, is_in_package_block, is_reserved, method_base};

pub fn validate(package: WholePackage) {
    let mut common_names = CommonNames::default();
    for cx in package.reporters() {
        cx.validate_package_clause();
        cx.validate_imports(&mut common_names);
        cx.file.parsed.syntax.decls.iter().for_each(|decl| cx.validate_decl(decl.kind));
    }
    let members = package.members();
    let is_main = package.m.package(package.id).info.name == Symbol::MAIN;
    for (object, index) in members.objects.iter().zip(0..) {
        let cx = || package.reporter_for(index);
        let name = Ident { name: object.name, start: object.place.offset };
        let other = |found: Option<u32>| {
            found.filter(|&other| other != index).map(|other| members.objects[other as usize].place)
        };
        if is_reserved(object, is_main) {
            cx().report(
                name,
                special_function_code(object.name),
                message!("cannot declare {} - must be func", object.name),
            );
        } else if is_in_package_block(object, is_main) {
            if let Some(earlier) = other(members.find(object.name)) {
                cx().report_redeclared(name, earlier);
            }
        } else if let Some((base, _)) = method_base(members, package.outline, index)
            && let Some(earlier) = other(members.methods_by_name.get(&(base, object.name)).copied())
        {
            let base = members.objects[base as usize].name;
            report!(cx(), name, DuplicateMethod, "method {}.{} already declared at {}", base, object.name, earlier);
        }
    }
}

fn special_function_code(name: Symbol) -> Code {
    if name == Symbol::INIT { Code::InvalidInitDecl } else { Code::InvalidMainDecl }
}

impl Reporter<'_> {
    fn validate_package_clause(&self) {
        let Some(name) = self.file.parsed.syntax.package else { return };
        if name.name.is_blank() {
            report!(self, name, BlankPkgName, "invalid package name _");
        }
        if let Some(minor) = self.file.parsed.syntax.go_version.filter(|&minor| minor > self.m.release) {
            report!(self, name, TooNew, "file requires newer Go version go1.{}", minor as usize);
        }
    }

    fn validate_decl(&self, decl: Decl) {
        match decl {
            Decl::Const(specs) => const_lines(&self.tree[specs]).for_each(|line| self.validate_const_count(&line)),
            Decl::Var(specs) => self.tree[specs].iter().for_each(|spec| self.validate_var_count(spec)),
            Decl::Func(id) => self.validate_func(&self.tree[id]),
            Decl::Import(_) | Decl::Type(_) => {}
        }
    }

    pub fn validate_const_count(&self, line: &ConstLine) {
        let (names, values) = (&self.tree[line.spec.names], &self.tree[line.source.values]);
        match values.get(names.len()) {
            Some(&extra) if line.is_repeated() => {
                report!(
                    self,
                    line.spec.span,
                    WrongAssignCount,
                    "extra init expr at {}",
                    self.place(self.tree[extra].anchor)
                );
            }
            _ => self.validate_count(names, values),
        }
    }

    /// One value for several variables may be a call; that is found out with its type.
    pub fn validate_var_count(&self, spec: &ValueSpec) {
        if spec.values.len() > 1 || spec.values.is_empty() && spec.ty.is_none() {
            self.validate_count(&self.tree[spec.names], &self.tree[spec.values]);
        }
    }

    fn validate_count(&self, names: &[Ident], values: &[ExprId]) {
        if let Some(&extra) = values.get(names.len()) {
            report!(self, extra, WrongAssignCount, "extra init expr {}", extra);
        } else if let Some(&name) = names.get(values.len()) {
            report!(self, name, WrongAssignCount, "missing init expr for {}", name.name);
        }
    }

    fn validate_func(&self, func: &FuncDecl) {
        let name = func.name.name;
        let is_main = name == Symbol::MAIN && self.m.package(self.package).info.name == Symbol::MAIN;
        let special = func.receiver.is_none() && (name == Symbol::INIT || is_main);
        match self.tree[func.type_params].first().and_then(|param| param.name) {
            Some(first) if special => {
                _ = self.report(
                    first,
                    special_function_code(name),
                    message!("func {} must have no type parameters", name),
                );
            }
            Some(first) if func.receiver.is_some() => _ = self.require(27, first, || message!("generic method")),
            Some(first) => _ = self.require(18, first, || message!("type parameter")),
            None => {}
        }
        if special
            && !matches!(self.tree[func.ty].kind, Expr::FuncType { params, results } if params.is_empty() && results.is_empty())
        {
            self.report(
                func.name,
                special_function_code(name),
                message!("func {} must have no arguments and no return values", name),
            );
        }
        if matches!(func.body, Body::Missing) {
            if special && !is_main {
                report!(self, func.name, MissingInitBody, "func init must have a body");
            }
            if !func.type_params.is_empty() {
                report!(
                    self,
                    Span::new(func.anchor, func.span.end),
                    BadDecl,
                    "generic function is missing function body"
                );
            }
        }
    }
}
