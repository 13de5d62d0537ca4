//! Errors that the compiler and the linker find after type checking, where a front end can decide them.
//!
//! They come in stages. Only those of the first stage that has any are reported.

mod anonymous_cycles;
mod directives;
mod memory;

pub(super) use anonymous_cycles::CycleSearch;
use gander_constant::Value;
use gander_syntax::ast::{BinaryOp, Decl, ExprId, Stmt, StmtId};
use gander_syntax::{Span, Symbol};
use rustc_hash::FxHashSet;

use super::outline::Declared;
use super::phases::{Build, syntax_error};
use super::report::At;
use super::{Checker, Job, Operand};
use crate::message::Message;
use crate::model::{Class, Model, ObjectId, TypeId};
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

impl Checker<'_> {
    /// `case x += <-c` gets past the compiler's type checker.
    pub(super) fn check_compound_case(&self, stmt: StmtId) {
        if matches!(self.tree[stmt].kind, Stmt::Compound { .. }) && !self.context.prunable {
            let message = message!("select case must be receive, send or assign recv");
            self.report_late(Stage::Layout, Span::at(self.tree[stmt].anchor), Code::InvalidSelectCase, message);
        }
    }

    /// A shift of `x` by a constant whose type `ty` is no integer gets past the compiler's type checker.
    pub(super) fn check_constant_count(&self, x: Operand, op: BinaryOp, ty: TypeId, count: &Value, shift: ExprId) {
        if !ty.is_untyped() && !self.m.all(ty, Class::INTEGER) && !self.context.prunable {
            let written = message!("{} {} {}", x.expr, op, count.clone());
            let message = message!("invalid operation: {} (shift count type {}, must be integer)", written, ty);
            self.report_late(Stage::Layout, self.anchor(shift), Code::InvalidShiftCount, message);
        }
    }

    #[cold]
    fn report_late(&self, stage: Stage, at: impl At, code: Code, message: Message) {
        let error = self.diagnose(at.locate(self), code, &message);
        if let Some(job) = self.job {
            job.findings.borrow_mut().late.push((stage, error));
        }
    }
}
