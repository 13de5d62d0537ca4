//! What `//go:` directives demand of their declarations. The parser has checked their form and place.
//!
//! See <https://pkg.go.dev/cmd/compile#hdr-Compiler_Directives>.

use gander_syntax::ast::{Body, Directive, FuncDecl, ValueSpec};
use gander_syntax::{Linkname, List, Span, Symbol, Verb};
use rustc_hash::FxHashSet;

use super::Stage;
use crate::Code;
use crate::check::Checker;
use crate::model::{Basic, ObjectId, ObjectKind, PackageId, Type, TypeId};

impl Checker<'_> {
    fn imports(&self, wanted: impl Fn(PackageId) -> bool) -> bool {
        self.file.imports.iter().filter_map(|import| import.package).any(wanted)
    }

    pub(super) fn check_linkname(&self, linkname: &Linkname, linknamed: &mut FxHashSet<Symbol>) {
        let kind = self.members.find(linkname.local).map(|index| self.members.objects[index as usize].kind);
        let message = if !self.imports(|package| package == PackageId::UNSAFE) {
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

    pub(super) fn check_function_directives(&self, func: &FuncDecl, complete: bool, linknamed: &FxHashSet<Symbol>) {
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
            (has(Verb::WasmExport) && func.receiver.is_some(), "cannot use //go:wasmexport on a method"),
        ];
        for (_, fault) in faults.into_iter().filter(|(applies, _)| *applies) {
            self.report_late(Stage::Directives, at, Code::MisplacedDirective, message!("{}", fault));
        }
        let supplied = func.receiver.is_none() && linknamed.contains(&func.name.name) || has(Verb::WasmImport);
        if !has_body && complete && !supplied {
            self.report_late(Stage::Directives, at, Code::MissingBody, message!("missing function body"));
        }
        for (verb, directive) in [(Verb::WasmImport, "go:wasmimport"), (Verb::WasmExport, "go:wasmexport")] {
            if has(verb) && func.receiver.is_none() {
                self.check_wasm_signature(func, at, directive);
            }
        }
    }

    /// Only numbers and pointers to plain memory can cross the border of a WebAssembly module.
    fn check_wasm_signature(&self, func: &FuncDecl, at: Span, directive: &'static str) {
        let object = self
            .members
            .find(func.name.name)
            .map(|index| self.m.object_type(ObjectId { package: self.package, index }));
        let Some(signature) = object.and_then(|ty| self.m.as_signature(ty)) else { return };
        let crosses = |ty: TypeId| match self.m.shape(ty) {
            Type::Basic(basic) => {
                use Basic::*;
                matches!(basic, Bool | Int32 | Uint32 | Int64 | Uint64 | Float32 | Float64 | Uintptr | UnsafePointer)
            }
            Type::Pointer(base) => self.is_host_memory(*base),
            _ => false,
        };
        let fault = |message| self.report_late(Stage::Lowering, at, Code::MisplacedDirective, message);
        for param in signature
            .params()
            .iter()
            .filter(|param| !crosses(param.ty) && self.m.basic(param.ty) != Some(Basic::String))
        {
            fault(message!("{}: unsupported parameter type {}", directive, param.ty));
        }
        match signature.results() {
            [result] if !crosses(result.ty) => fault(message!("{}: unsupported result type {}", directive, result.ty)),
            [_, _, ..] => fault(message!("{}: too many return values", directive)),
            _ => {}
        }
    }

    fn is_host_memory(&self, ty: TypeId) -> bool {
        match self.m.shape(ty) {
            Type::Basic(basic) => {
                use Basic::*;
                matches!(
                    basic,
                    Bool | Int8 | Uint8 | Int16 | Uint16 | Int32 | Uint32 | Int64 | Uint64 | Float32 | Float64
                )
            }
            Type::Array { elem, .. } => self.is_host_memory(*elem),
            Type::Struct(fields) => {
                let is_marker = |ty| self.m.is_declared_as(ty, &["structs"], "HostLayout");
                (fields.fields.is_empty() || fields.fields.iter().any(|field| is_marker(field.ty)))
                    && fields.fields.iter().all(|field| is_marker(field.ty) || self.is_host_memory(field.ty))
            }
            _ => false,
        }
    }

    /// See <https://pkg.go.dev/embed#hdr-Directives>.
    pub(in crate::check) fn check_embeds(&self, spec: &ValueSpec, package_level: bool) {
        let Some(first) = self.tree[spec.directives].first() else { return };
        let language = self.file.parsed.language as usize;
        let fault = match &self.tree[spec.names] {
            _ if !self.imports(|package| self.m.package(package).info.path == "embed") => {
                message!("go:embed requires import \"embed\" (or import _ \"embed\", if package is not used)")
            }
            [_, _, ..] => message!("go:embed cannot apply to multiple vars"),
            _ if !spec.values.is_empty() => message!("go:embed cannot apply to var with initializer"),
            _ if !package_level => message!("go:embed cannot apply to var inside func"),
            _ if language < 16 => {
                message!("go:embed requires go1.16 or later (-lang was set to go1.{}; check go.mod)", language)
            }
            _ => return self.check_embedded_type(spec),
        };
        self.report_late(Stage::Directives, first.span, Code::InvalidEmbed, fault);
    }

    fn check_embedded_type(&self, spec: &ValueSpec) {
        let (m, name) = (self.m, self.tree[spec.names][0]);
        let (Some(index), Some(key)) = (self.members.find(name.name), m.package(self.package).key) else { return };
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
