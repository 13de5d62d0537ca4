//! Writing types as Go does.

use std::fmt::Write;

use gander_syntax::ast::ChanDir;
use gander_syntax::{Symbol, quote};

use super::{Interface, Model, Named, Signature, Struct, Term, Type, TypeId, TypeParam, Var, WorldPackageId};
use crate::Text;

/// A type that doubles at each level has no spelling worth reading; it is cut off after this many bytes.
const MAX_SPELLING: usize = 1 << 18;

/// Appends types to a [`Text`].
pub struct Speller<'m> {
    model: &'m Model<'m>,
    /// The package whose reader is addressed. Without one, packages go by their full paths.
    pub(crate) viewer: Option<WorldPackageId>,
    /// Whether to write as the compiler's messages do, and not as go/types does.
    pub(crate) for_compiler: bool,
    pub(crate) param_names: bool,
    /// Whether to name the package of the first unexported field, to tell look-alike structs apart.
    pub(crate) field_package: bool,
    pub(crate) text: Text,
    limit: usize,
}

impl<'m> Speller<'m> {
    pub fn new(model: &'m Model<'m>, viewer: Option<WorldPackageId>) -> Self {
        let text = Text::default();
        Speller {
            model,
            viewer,
            for_compiler: false,
            param_names: true,
            field_package: false,
            text,
            limit: MAX_SPELLING,
        }
    }

    /// The whole spelling of `ty`.
    pub fn spell(mut self, ty: TypeId) -> String {
        self.ty(ty);
        self.text.words
    }

    /// A method as an interface lists it: `Name(params) results`.
    pub fn spell_method(mut self, name: Symbol, ty: TypeId) -> String {
        self.method(name, ty);
        self.text.words
    }

    pub(crate) fn word(&mut self, word: &str) {
        self.text.words += word;
    }

    pub(crate) fn ty(&mut self, ty: TypeId) {
        self.limit = self.text.words.len() + MAX_SPELLING;
        self.part(ty);
    }

    fn part(&mut self, ty: TypeId) {
        if self.text.words.len() > self.limit {
            return self.word("…");
        }
        crate::deeper(|| self.structure(ty));
    }

    fn structure(&mut self, ty: TypeId) {
        let m = self.model;
        match m.get(ty) {
            _ if ty == TypeId::BYTE => self.word("byte"),
            _ if ty == TypeId::RUNE => self.word("rune"),
            _ if ty == TypeId::UNSAFE_POINTER => self.word("unsafe.Pointer"),
            _ if ty == TypeId::ANY_INTERFACE && m.release < 27 => self.word("any"),
            _ if ty == TypeId::COMPARABLE_INTERFACE => self.word("interface{comparable}"),
            Type::Basic(basic) => {
                self.text.echoes |= ty == TypeId::INVALID;
                self.word(basic.name());
            }
            Type::Array { len, elem } => self.prefixed(&format!("[{len}]"), *elem),
            Type::Slice(elem) => self.prefixed("[]", *elem),
            Type::Pointer(base) => self.prefixed("*", *base),
            Type::Map { key, elem } => {
                self.prefixed("map[", *key);
                self.prefixed("]", *elem);
            }
            Type::Chan { dir: ChanDir::Send, elem } => self.prefixed("chan<- ", *elem),
            Type::Chan { dir: ChanDir::Receive, elem } => self.prefixed("<-chan ", *elem),
            Type::Chan { elem, .. } if matches!(m.get(*elem), Type::Chan { dir: ChanDir::Receive, .. }) => {
                self.prefixed("chan (", *elem);
                self.word(")");
            }
            Type::Chan { elem, .. } => self.prefixed("chan ", *elem),
            Type::Struct(fields) => self.fields(fields),
            Type::Signature(signature) => {
                self.word("func");
                self.signature(signature);
            }
            Type::Results(_) => self.vars(m.as_results(ty).unwrap_or_default(), false),
            Type::Interface(interface) => self.interface(interface),
            Type::Union(terms) => self.terms(terms),
            Type::Named(named) | Type::Alias(named) => self.named(named),
            Type::Param(param) => self.param(param),
        }
    }

    fn prefixed(&mut self, prefix: &str, ty: TypeId) {
        self.word(prefix);
        self.part(ty);
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, separator: &str, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            self.word(if index > 0 { separator } else { "" });
            write(self, item);
        }
    }

    pub(crate) fn terms(&mut self, terms: &[Term]) {
        self.list(terms, " | ", |this, term| this.prefixed(if term.tilde { "~" } else { "" }, term.ty));
    }

    fn fields(&mut self, fields: &Struct) {
        self.word("struct{");
        self.list(&fields.fields, "; ", |this, field| {
            let annotate = !field.name.is_exported() && std::mem::take(&mut this.field_package);
            if !field.embedded {
                _ = write!(this.text.words, "{} ", field.name);
            }
            this.part(field.ty);
            if annotate {
                _ = write!(this.text.words, " /* package {} */ ", this.path(fields.package));
            }
            if !field.tag.is_empty() {
                _ = write!(this.text.words, " {}", quote(&field.tag));
            }
        });
        self.word("}");
    }

    fn interface(&mut self, interface: &Interface) {
        if let (true, &[element]) = (interface.implicit, &*interface.embedded) {
            return self.part(element);
        }
        let mut methods = interface.methods.to_vec();
        self.model.sort_methods(&mut methods);
        self.word("interface{");
        self.list(&methods, "; ", |this, method| this.method(method.name, method.ty));
        self.word(if methods.is_empty() || interface.embedded.is_empty() { "" } else { "; " });
        self.list(&interface.embedded, "; ", |this, &element| this.part(element));
        self.word("}");
    }

    pub(crate) fn method(&mut self, name: Symbol, ty: TypeId) {
        self.word(name.as_str());
        if let Some(signature) = self.model.as_signature(ty) {
            self.signature(signature);
        }
    }

    fn signature(&mut self, signature: &Signature) {
        self.type_params(&signature.type_params);
        self.vars(signature.params(), signature.variadic);
        match signature.results() {
            [] => {}
            [Var { name: None, ty, .. }] => self.prefixed(" ", *ty),
            results => {
                self.word(" ");
                self.vars(results, false);
            }
        }
    }

    fn vars(&mut self, vars: &[Var], variadic: bool) {
        self.word("(");
        self.list(vars.iter().enumerate(), ", ", |this, (index, var)| {
            if let Some(name) = var.name.filter(|_| this.param_names) {
                _ = write!(this.text.words, "{name} ");
            }
            match (variadic && index + 1 == vars.len(), this.model.get(var.ty)) {
                (false, _) => this.part(var.ty),
                (true, Type::Slice(elem)) => this.prefixed("...", *elem),
                (true, _) => {
                    this.part(var.ty);
                    this.word("...");
                }
            }
        });
        self.word(")");
    }

    /// Parameters with the same constraint share it: `[K, V any]`.
    fn type_params(&mut self, params: &[TypeId]) {
        let m = self.model;
        if params.is_empty() {
            return;
        }
        self.word("[");
        self.list(params.chunk_by(|&a, &b| m.constraint_of(a) == m.constraint_of(b)), ", ", |this, group| {
            this.list(group, ", ", |this, &param| this.part(param));
            match m.constraint_of(group[0]) {
                // It is still being resolved, so no earlier error is to blame.
                TypeId::INVALID if m.as_param(group[0]).is_some_and(|param| !param.constraint.is_filled()) => {
                    this.word(" invalid type")
                }
                constraint => this.prefixed(" ", constraint),
            }
        });
        self.word("]");
    }

    fn named(&mut self, named: &Named) {
        self.qualified(named.package, named.name);
        if named.origin.is_none() {
            return self.type_params(&named.params);
        }
        self.word("[");
        self.list(&named.args, ", ", |this, &arg| this.part(arg));
        self.word("]");
    }

    pub(crate) fn qualified(&mut self, package: WorldPackageId, name: Symbol) {
        let package_name = self.model.package(package).info.name;
        _ = match self.viewer {
            _ if package == WorldPackageId::UNIVERSE || self.viewer == Some(package) => {
                write!(self.text.words, "{name}")
            }
            None => write!(self.text.words, "{}.{name}", self.path(package)),
            Some(viewer) if self.model.is_shared_name(viewer, package_name) => {
                write!(self.text.words, "{}.{name}", quote(self.path(package).as_bytes()))
            }
            Some(_) => write!(self.text.words, "{package_name}.{name}"),
        };
    }

    /// The compiler knows every command as `main`.
    fn path(&self, package: WorldPackageId) -> &'m str {
        let info = &self.model.package(package).info;
        if self.for_compiler && info.name == Symbol::MAIN { "main" } else { &info.path }
    }

    /// A type parameter that hides a predeclared name says so.
    fn param(&mut self, param: &TypeParam) {
        self.word(param.name.as_str());
        if self.model.members(WorldPackageId::UNIVERSE).find(param.name).is_none() {
            return;
        }
        if !self.for_compiler {
            return self.word("/* type parameter */");
        }
        _ = write!(self.text.words, " /* with {} declared at ", param.name);
        self.text.places.push((self.text.words.len(), param.place));
        self.word(" */");
    }
}
