//! Errors that the compiler and the linker find after type checking, where a front end can decide them.
//!
//! They come in stages. Only those of the first stage that has any are reported.

use gander_syntax::ast::{Body, Decl, Directive, Expr, ExprId, FuncDecl, ValueSpec};
use gander_syntax::{Linkname, List, Span, Symbol, Verb};
use rustc_hash::{FxHashMap, FxHashSet};

use super::deferred::Deferred;
use super::instantiate::Written;
use super::outline::Declared;
use super::phases::{Build, syntax_error};
use super::report::At;
use super::{Checker, Job};
use crate::message::Message;
use crate::model::{Basic, Model, ObjectId, ObjectKind, PackageId, Speller, Type, TypeId};
use crate::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    AnonymousCycles,
    HeapArguments,
    HeapElements,
    Directives,
    Layout,
    Lowering,
    Data,
    Linking,
}

const MAX_CHANNEL_ELEMENT: i64 = (1 << 16) - 1;
const MAX_SYMBOL: i64 = 2_000_000_000;

pub(super) fn earliest(late: Vec<(Stage, Diagnostic)>) -> Vec<Diagnostic> {
    let first = late.iter().map(|(stage, _)| *stage).min();
    late.into_iter().filter(|(stage, _)| Some(*stage) == first).map(|(_, error)| error).collect()
}

pub(super) fn check_package(m: &Model, job: &Job, build: Build) {
    let checkers = || job.outline.files.iter().map(|file| Checker::new(m, job.package, file, None));
    let Some(first) = checkers().next() else { return };
    first.report_anonymous_cycles(job);
    let mut linknamed = FxHashSet::default();
    for cx in checkers() {
        let syntax = &cx.file.parsed.syntax;
        let misplaced =
            syntax.misplaced_directives.iter().map(|error| syntax_error(cx.file.id, error, Code::MisplacedDirective));
        job.findings.borrow_mut().late.extend(misplaced.map(|error| (Stage::Directives, error)));
        syntax.linknames.iter().for_each(|linkname| cx.check_linkname(linkname, &mut linknamed));
    }
    for cx in checkers() {
        for decl in &cx.file.parsed.syntax.decls {
            match decl.kind {
                Decl::Var(specs) => cx.tree[specs].iter().for_each(|spec| cx.check_embeds(spec, true)),
                Decl::Func(func) => cx.check_function_directives(&cx.tree[func], build.complete, &linknamed),
                _ => {}
            }
        }
    }
    for (declaration, index) in job.outline.declarations.iter().zip(0..) {
        if let Declared::Var { .. } | Declared::Type(_) = declaration.syntax {
            first.check_storage(ObjectId { package: job.package, index });
        }
    }
    if let Some(name) = first.file.parsed.syntax.package.filter(|name| name.name == Symbol::MAIN && build.links)
        && first.members.find(Symbol::MAIN).is_none()
    {
        first.report_late(
            Stage::Linking,
            name,
            Code::MissingMain,
            message!("function main is undeclared in the main package"),
        );
    }
}

/// Searches for interfaces that reach themselves without passing a defined type.
#[derive(Default)]
pub(super) struct CycleSearch {
    /// True while a type is being searched, or if it led to a cycle.
    open: FxHashMap<TypeId, bool>,
}

impl CycleSearch {
    fn finds_cycle(&mut self, m: &Model, ty: TypeId) -> bool {
        let ty = m.unalias(ty);
        let shape = m.get(ty);
        if matches!(shape, Type::Basic(_) | Type::Named(_) | Type::Param(_)) {
            return false;
        }
        if let Some(&open) = self.open.get(&ty) {
            return open;
        }
        self.open.insert(ty, true);
        let found = crate::deeper(|| match shape {
            Type::Interface(_) => m.type_set(ty).methods.iter().any(|method| self.finds_cycle(m, method.ty)),
            _ => shape.any_part(|part| self.finds_cycle(m, part)),
        });
        self.open.insert(ty, found);
        found
    }
}

impl Checker<'_> {
    #[cold]
    fn report_late(&self, stage: Stage, at: impl At, code: Code, message: Message) {
        let error = self.diagnose(at.locate(self), code, &message);
        self.job.inspect(|job| job.findings.borrow_mut().late.push((stage, error)));
    }

    pub(super) fn check_anonymous_cycle(&self, written: ExprId, ty: TypeId) {
        if let Some(job) = self.job
            && job.cycle_search.borrow_mut().finds_cycle(self.m, ty)
        {
            job.findings.borrow_mut().circular_interfaces.push((self.file.id, self.tree[written].span, ty));
        }
    }

    /// Each cycle is reported once, at the first outermost interface that leads to it.
    fn report_anonymous_cycles(&self, job: &Job) {
        let mut candidates = std::mem::take(&mut job.findings.borrow_mut().circular_interfaces);
        candidates
            .sort_by_key(|&(file, span, _)| (job.outline.files.iter().position(|outline| outline.id == file), span));
        candidates.dedup_by(|inner, outer| inner.0 == outer.0 && inner.1.end <= outer.1.end);
        let mut search = CycleSearch::default();
        for (file, span, ty) in candidates {
            if search.finds_cycle(self.m, ty) {
                let message = message!(
                    "invalid recursive type: anonymous interface refers to itself (see https://go.dev/issue/56103)"
                );
                self.report_late(Stage::AnonymousCycles, (file, span), Code::InvalidTypeCycle, message);
                search.open.values_mut().for_each(|open| *open = false);
            }
        }
    }

    fn is_not_in_heap(&self, ty: TypeId) -> bool {
        self.m.layout(ty).is_ok_and(|layout| layout.not_in_heap)
    }

    pub(super) fn check_heap_arguments(&self, written: &Written) {
        for &arg in written.args.iter().filter(|&&arg| self.is_not_in_heap(arg)) {
            let message = message!(
                "cannot use incomplete (or unallocatable) type as a type argument: {}",
                Speller::new(self.m, None).spell(arg)
            );
            self.report_late(Stage::HeapArguments, self.instantiated_name(written.generic), Code::NotInHeap, message);
        }
    }

    /// `written` is the right-hand side of a type declaration.
    pub(super) fn check_heap_elements(&self, written: ExprId, ty: TypeId) {
        let parts = match (self.tree[written].kind, self.m.get(ty)) {
            (Expr::MapType { .. }, &Type::Map { key, elem }) => {
                vec![(key, "incomplete (or unallocatable) map key"), (elem, "incomplete (or unallocatable) map value")]
            }
            (Expr::ChanType { .. }, &Type::Chan { elem, .. }) => {
                vec![(elem, "chan of incomplete (or unallocatable) type")]
            }
            _ => return,
        };
        for (_, what) in parts.into_iter().filter(|&(part, _)| self.is_not_in_heap(part)) {
            self.report_late(Stage::HeapElements, written, Code::NotInHeap, message!("{} not allowed", what));
        }
    }

    fn imports(&self, wanted: impl Fn(PackageId) -> bool) -> bool {
        self.file.imports.iter().filter_map(|import| import.package).any(wanted)
    }

    fn check_linkname(&self, linkname: &Linkname, linknamed: &mut FxHashSet<Symbol>) {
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

    fn check_function_directives(&self, func: &FuncDecl, complete: bool, linknamed: &FxHashSet<Symbol>) {
        let (at, has_body) = (Span::new(func.anchor, func.name.span().end), !matches!(func.body, Body::Missing));
        if func.name.name.is_blank() || has_body && func.directives.is_empty() {
            return;
        }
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
    pub(super) fn check_embeds(&self, spec: &ValueSpec, package_level: bool) {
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

    /// Has the size of an array or channel type checked, unless the compiler may never lay it out.
    #[inline]
    pub(super) fn with_checked_size(&mut self, written: ExprId, ty: TypeId) -> TypeId {
        let surely_small = match *self.m.get(ty) {
            Type::Array { len, elem } => len < 1 << 20 && elem.is_basic(),
            Type::Chan { elem, .. } => elem.is_basic(),
            _ => true,
        };
        if !surely_small && !self.context.prunable && self.context.iota.is_none() {
            self.defer(Deferred::Size(self.context.subject.unwrap_or(self.tree[written].span), ty));
        }
        ty
    }

    fn exceeds(&self, ty: TypeId, limit: i64) -> bool {
        self.m.layout(ty).is_ok_and(|layout| layout.size.is_none_or(|size| size > limit))
    }

    pub(super) fn check_size(&self, at: Span, ty: TypeId) {
        let limit = self.m.target.max_size - 1;
        let message = match *self.m.get(ty) {
            Type::Chan { elem, .. } if self.exceeds(elem, MAX_CHANNEL_ELEMENT) => {
                message!("channel element type too large (>64kB)")
            }
            Type::Array { elem, .. } if self.exceeds(ty, limit) && !self.exceeds(elem, limit) => {
                message!("type {} larger than address space", ty)
            }
            _ => return,
        };
        self.report_late(Stage::Layout, at, Code::TypeTooLarge, message);
    }

    /// A package-level variable must fit in an object file, and a type in memory.
    fn check_storage(&self, id: ObjectId) {
        let (object, ty) = (&self.members.objects[id.index as usize], self.m.object_type(id));
        let at = (object.place, object.name);
        if object.name.is_blank() || self.m.is_generic(ty) {
        } else if self.m.as_struct(ty).is_some_and(|_| self.exceeds(ty, self.m.target.max_size - 1)) {
            self.report_late(Stage::Lowering, at, Code::TypeTooLarge, message!("type {} too large", ty));
        } else if object.kind == ObjectKind::Var && self.exceeds(ty, MAX_SYMBOL) {
            let info = &self.m.package(self.package).info;
            let (package, size) = (
                if info.name == Symbol::MAIN { "main".into() } else { info.path.clone() },
                self.m.layout(ty).ok().and_then(|layout| layout.size),
            );
            let message = message!(
                "{}.{}: symbol too large ({} bytes > {} bytes)",
                package,
                object.name,
                size.unwrap_or(i64::MAX),
                MAX_SYMBOL
            );
            self.report_late(Stage::Data, at, Code::TypeTooLarge, message);
        }
    }

    /// `print` and `println` have no way to show structs and arrays.
    pub(super) fn check_printable(&self, call: ExprId, ty: TypeId) {
        if matches!(self.m.shape(ty), Type::Struct(_) | Type::Array { .. }) && !self.context.prunable {
            self.report_late(
                Stage::Lowering,
                self.anchor(call),
                Code::InvalidCall,
                message!("illegal types for operand: print\n\t{}", ty),
            );
        }
    }
}
