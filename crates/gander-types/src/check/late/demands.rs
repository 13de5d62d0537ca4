//! What compiling a piece of code would take.
//!
//! The compiler lays out no type, and so finds none too large, in code that it does not compile: a function named `_`,
//! an unused local type, the body of `if false`, or a generic function that nothing instantiates. So such a rule does
//! not report. It notes a [`Demand`], which is dropped again if the code turns out to be [dead](super::dead_code). Those
//! that are left are met, or not, in [`compiled`](super::compiled).

use gander_constant::Value;
use gander_syntax::Span;
use gander_syntax::ast::{self, BinaryOp, ExprId, Stmt, StmtId};

use super::Stage;
use crate::check::expressions::composite::Extent;
use crate::check::package::job::Body;
use crate::check::{Checker, Role};
use crate::message::Message;
use crate::model::{Class, Type, TypeId};
use crate::operand::Operand;
use crate::{Code, Diagnostic};

/// An array with fewer elements of a basic type fits on every platform.
const SURELY_SMALL: i64 = 1 << 20;

pub struct Demand {
    /// Where the code is that makes it.
    pub offset: u32,
    /// Where the compiler would report a failure. If absent, that is at the function.
    pub blamed: Option<Span>,
    pub need: Need,
}

pub enum Need {
    /// The type has to be laid out, and so have all that it is made of.
    Layout(TypeId),
    /// A generic function of this package has to be compiled for these type arguments. It goes by its first type parameter.
    Instance(TypeId, Box<[TypeId]>),
    /// A value of the type is given to `print` or `println`.
    Printing(TypeId),
    /// The value of a package-level variable is a literal that takes this much room in the object file.
    StaticData(TypeId),
    /// It cannot be compiled, for this reason.
    Impossible(Stage, Box<Diagnostic>),
}

pub struct OwnedDemand {
    /// The package-level object in whose declaration it was made.
    pub owner: u32,
    pub demand: Demand,
}

impl Checker<'_> {
    fn demand(&mut self, expr: ExprId, blamed: Option<Span>, need: Need) {
        if !self.is_trusted() {
            self.demands.push(Demand { offset: self.tree[expr].span.start, blamed, need });
        }
    }

    fn demand_layout(&mut self, expr: ExprId, ty: TypeId) {
        self.demand(expr, self.context.subject, Need::Layout(ty));
    }

    /// For an array or channel type, which it returns.
    #[inline]
    pub fn demand_layout_of_written(&mut self, written: ExprId, ty: TypeId) -> TypeId {
        match *self.m.get(ty) {
            Type::Array { len, elem } if len < SURELY_SMALL && elem.is_basic() => {}
            Type::Chan { elem, .. } if elem.is_basic() || matches!(self.m.get(elem), Type::Pointer(_)) => {}
            _ => self.demand_layout(written, ty),
        }
        ty
    }

    /// For a use of a type that is declared in a function, or of a type parameter.
    #[inline(never)]
    pub fn demand_local_type(&mut self, name: ExprId, ty: TypeId) {
        if self.m.named(ty).is_some() {
            self.demand_layout(name, ty);
        }
    }

    /// For a function or type whose type parameters `params` are given `args`, which makes it a `ty`.
    pub fn demand_instance(&mut self, expr: ExprId, ty: TypeId, params: &[TypeId], args: &[TypeId]) {
        self.demand_layout(expr, ty);
        if self.m.as_param(params[0]).is_some_and(|param| param.package == self.package) {
            // Another platform has to know of this instance, in case the generic code is wrong there.
            self.m.note_specific();
            if self.m.named(ty).is_none() {
                self.demand(expr, None, Need::Instance(params[0], args.into()));
            }
        }
    }

    /// `[]T{1 << 50: x}` needs an array of that length.
    #[inline]
    pub fn demand_backing_array(&mut self, literal: ExprId, elem: TypeId, extent: Extent) {
        if extent.len >= SURELY_SMALL {
            self.demand(literal, Some(self.anchor(literal)), Need::Layout(self.m.array_of(extent.len, elem)));
        }
        if extent.len >= SURELY_SMALL || extent.wraps {
            self.demand_static_data(literal, self.m.array_of(if extent.wraps { i64::MAX } else { extent.len }, elem));
        }
    }

    /// For a literal that needs room for a `ty`. If it is only a part of a variable's value, the compiler may or may not
    /// leave it to be built when the program starts.
    #[inline]
    pub fn demand_static_data(&mut self, literal: ExprId, ty: TypeId) {
        if self.context.initializer == Some(literal) {
            self.demand(literal, None, Need::StaticData(ty));
        }
    }

    /// In `type T List[int]`, where `defined` is `T`, only the underlying type is wanted, and not the methods of `List`.
    pub fn demand_only_underlying(&mut self, rhs: TypeId, defined: TypeId) {
        if let Some(Demand { need: Need::Layout(ty), .. }) = self.demands.last_mut()
            && *ty == rhs
            && self.reporter.m.named(rhs).is_some()
        {
            *ty = defined;
        }
    }

    /// `print` and `println` have no way to show structs and arrays.
    pub fn demand_printable(&mut self, call: ExprId, ty: TypeId) {
        if matches!(self.m.shape(ty), Type::Struct(_) | Type::Array { .. } | Type::Param(_)) {
            self.demand(call, Some(self.anchor(call)), Need::Printing(ty));
        }
    }

    #[cold]
    pub(super) fn fail_if_compiled(&mut self, stage: Stage, at: Span, code: Code, message: Message) {
        let error = self.error(at, code, message).finish();
        let demand = |error| Demand { offset: at.start, blamed: None, need: Need::Impossible(stage, Box::new(error)) };
        self.demands.extend(error.map(demand));
    }

    /// The array of a `[...]T` literal whose count has wrapped around is too short for its own elements.
    pub fn check_extent(&mut self, literal: ExprId, extent: Extent) {
        if extent.wraps {
            let message = message!("array index {} out of bounds [0:{}]", i64::MAX, extent.len);
            self.fail_if_compiled(Stage::Layout, self.anchor(literal), Code::OversizeArrayLit, message);
        }
    }

    /// `case x += <-c` gets past the compiler's type checker.
    pub fn check_compound_case(&mut self, stmt: StmtId) {
        if matches!(self.tree[stmt].kind, Stmt::Compound { .. }) {
            let message = message!("select case must be receive, send or assign recv");
            self.fail_if_compiled(Stage::Layout, Span::at(self.tree[stmt].anchor), Code::InvalidSelectCase, message);
        }
    }

    /// So does `x << float64(1)`, where the count is a constant whose type `ty` is no integer.
    pub fn check_constant_count(&mut self, x: Operand, op: BinaryOp, ty: TypeId, count: &Value, shift: ExprId) {
        if !ty.is_untyped() && !self.m.all(ty, Class::INTEGER) {
            let written = message!("{} {} {}", x.expr, op, count.clone());
            let message = message!("invalid operation: {} (shift count type {}, must be integer)", written, ty);
            self.fail_if_compiled(Stage::Layout, self.anchor(shift), Code::InvalidShiftCount, message);
        }
    }

    /// Forgets the demands of `code`, which has just been checked and will not be compiled.
    #[inline]
    pub fn drop_demands(&mut self, code: Span) {
        while self.demands.pop_if(|demand| code.range().contains(&(demand.offset as usize))).is_some() {}
    }

    /// Like [`drop_demands`](Self::drop_demands), for a call of a built-in function that is constant. The function
    /// literals in it may still be waiting for their check, from position `first_body` of the queue on.
    pub fn drop_demands_of_constant(&mut self, call: ExprId, first_body: usize) {
        self.drop_demands(self.tree[call].span);
        if let Role::Declaration(all) = self.role {
            let is_inside = |body: &&mut Body| {
                body.file == self.file.index
                    && matches!(body.syntax, ast::Body::Parsed(block) if self.tree[call].span.range().contains(&(self.tree[block].span.start as usize)))
            };
            all.bodies
                .borrow_mut()
                .iter_mut()
                .skip(first_body)
                .filter(is_inside)
                .for_each(|body| body.is_compiled = false);
        }
    }

    /// Hands in the demands of a declaration or a body of `owner`.
    #[inline]
    pub fn submit_demands(&mut self, owner: u32) {
        if let Some(findings) = self.findings.filter(|_| !self.demands.is_empty()) {
            findings.borrow_mut().demands.extend(self.demands.drain(..).map(|demand| OwnedDemand { owner, demand }));
        }
    }
}
