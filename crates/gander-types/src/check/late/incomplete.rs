//! Incomplete types, such as an opaque C struct. Go may point to one, but cannot make room for it.

use gander_syntax::Span;
use gander_syntax::ast::{Expr, ExprId};

use super::Stage;
use crate::Code;
use crate::check::Checker;
use crate::check::generics::instantiate::PendingInstantiation;
use crate::model::{Speller, Type, TypeId};

impl Checker<'_> {
    fn is_incomplete(&self, ty: TypeId) -> bool {
        !self.is_trusted()
            && matches!(self.m.shape(ty), Type::Struct(_) | Type::Array { .. })
            && self.m.is_not_in_heap(ty)
    }

    /// A quick test for the places that most code has, such as a variable. The full one looks at all fields.
    #[inline(always)]
    pub fn could_be_incomplete(&self, ty: TypeId) -> bool {
        !ty.is_basic()
            && match self.m.get(ty) {
                Type::Named(named) | Type::Alias(named) if named.package != self.package => {
                    self.members.may_have_incomplete_types || self.m.members(named.package).may_have_incomplete_types
                }
                Type::Array { .. } => true,
                _ => self.members.may_have_incomplete_types,
            }
    }

    /// For a variable, parameter or result that is declared `at`.
    #[inline]
    pub fn check_stack_allocation(&mut self, at: Span, ty: TypeId) {
        if self.could_be_incomplete(ty) && self.is_incomplete(ty) {
            let message = message!("{} is incomplete (or unallocatable); stack allocation disallowed", ty);
            self.fail_if_compiled(Stage::Layout, at, Code::NotInHeap, message);
        }
    }

    /// For a call of `new`, `make` or `append`.
    pub fn check_heap_allocation(&mut self, expr: ExprId, ty: TypeId) {
        // `var _ = new(T)` has no effect, and is dropped.
        let is_dropped = |cx: &Self| {
            cx.context.initializer.is_some()
                && cx.owner.is_some_and(|owner| cx.members.objects[owner as usize].name.is_blank())
        };
        if self.is_incomplete(ty) && !is_dropped(self) {
            let message = message!("{} can't be allocated in Go; it is incomplete (or unallocatable)", ty);
            self.fail_if_compiled(Stage::Lowering, self.anchor(expr), Code::NotInHeap, message);
        }
    }

    /// For `&T{}`, which outside a function is static data.
    pub fn check_literal_allocation(&mut self, expr: ExprId, ty: TypeId) {
        match self.context.function {
            Some(_) => self.check_heap_allocation(expr, ty),
            None => self.demand_static_data(expr, ty),
        }
    }

    pub fn check_unsafe_slice(&mut self, call: ExprId, elem: TypeId) {
        if self.is_incomplete(elem) {
            let message = message!("unsafe.Slice of incomplete (or unallocatable) type not allowed");
            self.fail_if_compiled(Stage::Layout, self.anchor(call), Code::NotInHeap, message);
        }
    }

    pub fn check_heap_arguments(&self, written: &PendingInstantiation) {
        for &arg in written.args.iter().filter(|&&arg| self.m.is_not_in_heap(arg)) {
            let message = message!(
                "cannot use incomplete (or unallocatable) type as a type argument: {}",
                Speller::new(self.m, None).spell(arg)
            );
            self.report_late(Stage::HeapArguments, self.instantiated_name(written.generic), Code::NotInHeap, message);
        }
    }

    /// `written` is the right-hand side of a type declaration.
    pub fn check_heap_elements(&self, written: ExprId, ty: TypeId) {
        let parts = match (self.tree[written].kind, self.m.get(ty)) {
            (Expr::MapType { .. }, &Type::Map { key, elem }) => {
                vec![(key, "incomplete (or unallocatable) map key"), (elem, "incomplete (or unallocatable) map value")]
            }
            (Expr::ChanType { .. }, &Type::Chan { elem, .. }) => {
                vec![(elem, "chan of incomplete (or unallocatable) type")]
            }
            _ => return,
        };
        for (_, what) in parts.into_iter().filter(|&(part, _)| self.m.is_not_in_heap(part)) {
            self.report_late(Stage::HeapElements, written, Code::NotInHeap, message!("{} not allowed", what));
        }
    }
}
