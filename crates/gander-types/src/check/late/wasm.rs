//! Functions that cross the border of a WebAssembly module. On other architectures the parser drops their directives.
//!
//! See <https://pkg.go.dev/cmd/compile#hdr-WebAssembly_Directives>.

use gander_syntax::ast::FuncDecl;
use gander_syntax::{Span, Verb};
use rustc_hash::FxHashSet;

use super::Stage;
use super::demands::{Demand, Need, OwnedDemand};
use crate::Code;
use crate::check::Reporter;
use crate::check::package::WholePackage;
use crate::check::package::outline::Declared;
use crate::message::Message;
use crate::model::{Basic, ObjectId, Signature, Type, TypeId, Var};

/// The most bytes that the parameters and results of an exported function may take together.
const MAX_EXPORTED_BYTES: i64 = 128;
/// The most WebAssembly values that its parameters may take.
const MAX_EXPORTED_VALUES: usize = 16;

pub fn check(package: WholePackage) {
    let mut exported = FxHashSet::default();
    for (declaration, index) in package.outline.declarations.iter().zip(0..) {
        let (file, Declared::Func(func)) = (&package.outline.files[declaration.file as usize], declaration.syntax)
        else {
            continue;
        };
        let func = &file.parsed.syntax.tree[func];
        if func.directives.is_empty() || func.name.name.is_blank() {
            continue;
        }
        let cx = package.reporter(file);
        let Some(signature) = cx.m.as_signature(cx.m.object_type(ObjectId { package: package.id, index })) else {
            continue;
        };
        let at = Span::new(func.anchor, func.name.span().end);
        // A generic function is at fault only if it is instantiated.
        for (stage, message) in cx.wasm_faults(func, signature, &mut exported) {
            let Some(error) = cx.error(at, Code::MisplacedDirective, message).finish() else { continue };
            let demand = Demand { offset: at.start, blamed: None, need: Need::Impossible(stage, Box::new(error)) };
            package.findings.borrow_mut().demands.push(OwnedDemand { owner: index, demand });
        }
    }
}

impl Reporter<'_> {
    /// `exported` has the names under which earlier functions are exported.
    fn wasm_faults(
        &self,
        func: &FuncDecl,
        signature: &Signature,
        exported: &mut FxHashSet<String>,
    ) -> Vec<(Stage, Message)> {
        let text = &self.file.parsed.text;
        let last = |verb| self.tree[func.directives].iter().rfind(|directive| directive.verb(text) == Some(verb));
        let mut faults = Vec::new();
        if last(Verb::WasmImport).is_some() {
            self.check_crossing(signature, "go:wasmimport", &mut faults);
        }
        if let Some(directive) = last(Verb::WasmExport) {
            if func.receiver.is_some() {
                return vec![(Stage::Directives, message!("cannot use //go:wasmexport on a method"))];
            }
            let name = directive.text(text).split_whitespace().last().unwrap_or_default().to_owned();
            if signature.is_generic() {
                faults.push(message!(
                    "go:wasmexport: unsupported parameter type *[{}]uintptr",
                    signature.type_params.len()
                ));
            } else if !exported.insert(name.clone()) {
                faults.push(message!("symbol {} redeclared", name));
            }
            faults.extend(
                self.has_too_much_to_export(signature).then(|| message!("wasmexport function argument too large")),
            );
            self.check_crossing(signature, "go:wasmexport", &mut faults);
        }
        faults.into_iter().map(|fault| (Stage::Lowering, fault)).collect()
    }

    fn has_too_much_to_export(&self, signature: &Signature) -> bool {
        // The parameters are laid out like a struct, and so are the results. Each part is padded to a word.
        let bytes = |vars: &[Var]| {
            let layouts = vars.iter().filter_map(|var| self.m.layout(var.ty).ok());
            let end = layouts.fold(0u64, |end, layout| {
                end.next_multiple_of(layout.align as u64)
                    + layout.size.map_or(u64::from(u32::MAX), |size| size.min(u32::MAX.into()) as u64)
            });
            end.next_multiple_of(8) as i64
        };
        let values =
            signature.params().iter().map(|param| if self.m.basic(param.ty) == Some(Basic::String) { 2 } else { 1 });
        bytes(signature.params()) + bytes(signature.results()) > MAX_EXPORTED_BYTES
            || values.sum::<usize>() > MAX_EXPORTED_VALUES
    }

    /// Only numbers and pointers to plain memory can cross, and strings as parameters. A receiver counts as a parameter.
    fn check_crossing(&self, signature: &Signature, directive: &'static str, faults: &mut Vec<Message>) {
        let crosses = |ty: TypeId| match self.m.shape(ty) {
            Type::Basic(basic) => {
                use Basic::*;
                matches!(basic, Bool | Int32 | Uint32 | Int64 | Uint64 | Float32 | Float64 | Uintptr | UnsafePointer)
            }
            Type::Pointer(base) => self.is_host_memory(*base),
            _ => false,
        };
        let params = signature.receiver.iter().chain(signature.params());
        for param in params.filter(|param| !crosses(param.ty) && self.m.basic(param.ty) != Some(Basic::String)) {
            faults.push(message!("{}: unsupported parameter type {}", directive, param.ty));
        }
        match signature.results() {
            [result] if !crosses(result.ty) => {
                faults.push(message!("{}: unsupported result type {}", directive, result.ty))
            }
            [_, _, ..] => faults.push(message!("{}: too many return values", directive)),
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
}
