//! What `//go:` directives demand of their declarations. The parser has checked their form and place.
//!
//! See <https://pkg.go.dev/cmd/compile#hdr-Compiler_Directives>.

use gander_syntax::ast::{Body, Decl, Directive, FuncDecl, ValueSpec};
use gander_syntax::{Linkname, List, Span, Symbol, Verb};
use rustc_hash::FxHashSet;

use super::Stage;
use crate::Code;
use crate::check::package::WholePackage;
use crate::check::package::syntax_errors::syntax_error;
use crate::check::{Build, Reporter};
use crate::model::{Basic, ObjectId, ObjectKind, WorldPackageId};

pub fn check(package: WholePackage, build: Build) {
    let mut linknamed = FxHashSet::default();
    for cx in package.reporters() {
        let syntax = &cx.file.parsed.syntax;
        let misplaced =
            syntax.misplaced_directives.iter().map(|error| syntax_error(cx.file.id, error, Code::MisplacedDirective));
        package.findings.borrow_mut().late.extend(misplaced.map(|error| (Stage::Directives, error)));
        syntax.linknames.iter().for_each(|linkname| cx.check_linkname(linkname, &mut linknamed));
    }
    for cx in package.reporters() {
        for decl in &cx.file.parsed.syntax.decls {
            match decl.kind {
                Decl::Var(specs) => cx.tree[specs].iter().for_each(|spec| cx.check_embeds(spec, Some(package))),
                Decl::Func(func) => cx.check_function_directives(&cx.tree[func], build.complete, &linknamed),
                _ => {}
            }
        }
    }
}

impl Reporter<'_> {
    fn imports(&self, wanted: impl Fn(WorldPackageId) -> bool) -> bool {
        self.file.imports.iter().filter_map(|import| import.package).any(wanted)
    }

    fn check_linkname(&self, linkname: &Linkname, linknamed: &mut FxHashSet<Symbol>) {
        let kind = self.members.find(linkname.local).map(|index| self.members.objects[index as usize].kind);
        let message = if !self.imports(|package| package == WorldPackageId::UNSAFE) {
            message!("//go:linkname only allowed in Go files that import \"unsafe\"")
        } else if linkname.remote.as_ref().is_some_and(|remote| remote.contains('[') && remote.contains(']')) {
            message!("//go:linkname reference of an instantiation is not allowed")
        } else if !matches!(kind, Some(ObjectKind::Func | ObjectKind::Var)) {
            if self.file.parsed.language < 18 {
                return;
            }
            message!("//go:linkname must refer to declared function or variable")
        } else if !linknamed.insert(linkname.local) {
            message!("duplicate //go:linkname for {}", linkname.local)
        } else {
            return;
        };
        self.report_late(Stage::Directives, Span::at(linkname.offset), Code::MisplacedDirective, message);
    }

    fn has_directive(&self, directives: List<Directive>, verb: Verb) -> bool {
        self.tree[directives].iter().any(|directive| directive.verb(&self.file.parsed.text) == Some(verb))
    }

    fn check_function_directives(&self, func: &FuncDecl, complete: bool, linknamed: &FxHashSet<Symbol>) {
        let has_body = !matches!(func.body, Body::Missing);
        if func.name.name.is_blank() || has_body && func.directives.is_empty() {
            return;
        }
        let at = Span::new(func.anchor, func.name.span().end);
        let has = |verb| self.has_directive(func.directives, verb);
        let faults = [
            (has(Verb::SystemStack) && has(Verb::NoSplit), "go:nosplit and go:systemstack cannot be combined"),
            (has_body && has(Verb::NoEscape), "can only use //go:noescape with external func implementations"),
            (has_body && has(Verb::WasmImport), "can only use //go:wasmimport with external func implementations"),
            (
                has_body && has(Verb::UintptrKeepAlive) && !has(Verb::UintptrEscapes) && !has(Verb::NoSplit),
                "go:uintptrkeepalive requires go:nosplit",
            ),
        ];
        for (_, fault) in faults.into_iter().filter(|(applies, _)| *applies) {
            self.report_late(Stage::Directives, at, Code::MisplacedDirective, message!("{}", fault));
        }
        let supplied = func.receiver.is_none() && linknamed.contains(&func.name.name) || has(Verb::WasmImport);
        if !has_body && complete && !supplied {
            self.report_late(Stage::Directives, at, Code::MissingBody, message!("missing function body"));
        }
    }

    /// `package` is absent for a variable in a function.
    ///
    /// See <https://pkg.go.dev/embed#hdr-Directives>.
    pub fn check_embeds(&self, spec: &ValueSpec, package: Option<WholePackage>) {
        let Some(first) = self.tree[spec.directives].first() else { return };
        let language = self.file.parsed.language as usize;
        let fault = match (&self.tree[spec.names], package) {
            _ if !self.imports(|package| self.m.package(package).info.path == "embed") => {
                message!("go:embed requires import \"embed\" (or import _ \"embed\", if package is not used)")
            }
            ([_, _, ..], _) => message!("go:embed cannot apply to multiple vars"),
            _ if !spec.values.is_empty() => message!("go:embed cannot apply to var with initializer"),
            (_, None) => message!("go:embed cannot apply to var inside func"),
            _ if language < 16 => {
                message!("go:embed requires go1.16 or later (-lang was set to go1.{}; check go.mod)", language)
            }
            (_, Some(package)) => return self.check_embedded_type(spec, package),
        };
        self.report_late(Stage::Directives, first.span, Code::InvalidEmbed, fault);
    }

    fn check_embedded_type(&self, spec: &ValueSpec, package: WholePackage) {
        let (m, name) = (self.m, self.tree[spec.names][0]);
        let (Some(index), Some(key)) = (package.object_at(self.file, name.start), m.package(self.package).key) else {
            return;
        };
        let ty = m.object_type(ObjectId { package: self.package, index });
        let is_text = m.basic(ty) == Some(Basic::String)
            || m.slice_elem(ty).is_some_and(|elem| m.basic(elem) == Some(Basic::Uint8));
        let patterns: Vec<_> = self.tree[spec.directives]
            .iter()
            .flat_map(|directive| directive.embed_patterns(&self.file.parsed.text))
            .collect();
        if is_text && m.loader.embedded_files(key, &patterns) > 1 {
            self.report_late(
                Stage::Data,
                name,
                Code::InvalidEmbed,
                message!("invalid go:embed: multiple files for type {}", ty),
            );
        } else if !is_text && !m.is_declared_as(ty, &["embed"], "FS") {
            self.report_late(
                Stage::Data,
                name,
                Code::InvalidEmbed,
                message!("go:embed cannot apply to var of type {}", ty),
            );
        }
    }
}
