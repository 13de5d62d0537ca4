//! What several of vet's analyzers need.

pub mod assembly;
pub mod header;
mod syntax;

use gander::analysis::Cx;
use gander::{Object, Package, Type};

pub use self::syntax::{
    callee_name, calls_in, declaring_name, has_no_effects, initializer, is_type, line_of, opening_paren, operand_type,
};
use crate::support::method;

/// Whether to behave as Go 1.27's vet does. The analyzers in golangci-lint are from shortly before that release.
pub fn has_newer_analyzers(cx: &Cx) -> bool {
    cx.release() >= 27 || cx.flag("golangci") == Some(true)
}

/// The minor number in the `go` line of the package's module. The standard library has that of the toolchain.
pub fn module_version(package: Package) -> u32 {
    match package.unit().filter(|unit| !unit.is_std()).and_then(|unit| unit.module()) {
        Some(module) => module.go.map_or(16, |go| go.minor()),
        None => package.program().toolchain().version().minor(),
    }
}

pub fn imports(cx: &Cx, path: &str) -> bool {
    cx.package().imports().any(|package| package.path() == path)
}

/// Whether it implements `error`.
pub fn is_error(ty: Type) -> bool {
    method(ty, "Error").is_some_and(returns_only_string)
}

/// Whether it has the form `func() string`.
pub fn returns_only_string(function: Object) -> bool {
    let is_string = |result: Object| result.ty().is("string");
    function
        .ty()
        .signature()
        .is_some_and(|it| it.params.is_empty() && matches!(it.results[..], [only] if is_string(only)))
}

/// The terms of a type parameter as they are written, or else the type itself.
pub fn alternatives(ty: Type<'_>) -> Vec<Type<'_>> {
    match ty.type_set().filter(|_| !ty.is_interface()) {
        Some(set) => set.terms.into_iter().flatten().map(|term| term.ty).collect(),
        None => vec![ty],
    }
}

pub fn pattern(text: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(text).expect("the pattern is valid")
}
