//! Errors that the compiler and the linker find after type checking, where a front end can decide them.
//!
//! They come in [stages](Stage). Only those of the first stage that has any are reported. Most are found only in code
//! that is compiled, and so go by way of [`demands`].

mod anonymous_cycles;
mod compiled;
mod dead_code;
pub mod demands;
mod directives;
mod incomplete;
mod wasm;

use gander_syntax::Symbol;

pub use self::anonymous_cycles::CycleSearch;
use super::package::WholePackage;
use super::report::At;
use super::{Build, Reporter};
use crate::message::Message;
use crate::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    AnonymousCycles,
    HeapArguments,
    HeapElements,
    Directives,
    Layout,
    Lowering,
    Data,
    Linking,
}

pub fn earliest(late: Vec<(Stage, Diagnostic)>) -> Vec<Diagnostic> {
    let first = late.iter().map(|(stage, _)| *stage).min();
    late.into_iter().filter(|(stage, _)| Some(*stage) == first).map(|(_, error)| error).collect()
}

/// For a package that has no type errors.
pub fn check_package(package: WholePackage, build: Build) {
    let Some(cx) = package.reporters().next() else { return };
    anonymous_cycles::report(package);
    directives::check(package, build);
    wasm::check(package);
    compiled::check(package);
    if let Some(name) = cx.file.parsed.syntax.package.filter(|name| name.name == Symbol::MAIN && build.links)
        && cx.members.find(Symbol::MAIN).is_none()
    {
        cx.report_late(
            Stage::Linking,
            name,
            Code::MissingMain,
            message!("function main is undeclared in the main package"),
        );
    }
}

impl Reporter<'_> {
    #[cold]
    fn report_late(&self, stage: Stage, at: impl At, code: Code, message: Message) {
        if let (Some(findings), Some(error)) = (self.findings, self.error(at, code, message).finish()) {
            findings.borrow_mut().late.push((stage, error));
        }
    }
}
