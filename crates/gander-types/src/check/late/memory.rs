//! Types that the compiler cannot lay out or pass to the runtime: too large, not in the heap, or not printable.

use gander_syntax::ast::{Expr, ExprId, Ident};
use gander_syntax::{Span, Symbol};

use super::Stage;
use crate::Code;
use crate::check::Checker;
use crate::check::deferred::Deferred;
use crate::check::instantiate::Written;
use crate::model::{ObjectId, ObjectKind, Speller, Type, TypeId};

const MAX_CHANNEL_ELEMENT: i64 = (1 << 16) - 1;
const MAX_SYMBOL: i64 = 2_000_000_000;

impl Checker<'_> {
    fn is_not_in_heap(&self, ty: TypeId) -> bool {
        self.m.layout(ty).is_ok_and(|layout| layout.not_in_heap)
    }

    pub(in crate::check) fn check_heap_arguments(&self, written: &Written) {
        for &arg in written.args.iter().filter(|&&arg| self.is_not_in_heap(arg)) {
            let message = message!(
                "cannot use incomplete (or unallocatable) type as a type argument: {}",
                Speller::new(self.m, None).spell(arg)
            );
            self.report_late(Stage::HeapArguments, self.instantiated_name(written.generic), Code::NotInHeap, message);
        }
    }

    /// `written` is the right-hand side of a type declaration.
    pub(in crate::check) fn check_heap_elements(&self, written: ExprId, ty: TypeId) {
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

    /// Whether a function that is compiled makes room for an incomplete type, such as an opaque C struct.
    fn allocates_incomplete(&self, ty: TypeId) -> bool {
        self.context.function.is_some()
            && !self.context.prunable
            && matches!(self.m.shape(ty), Type::Struct(_) | Type::Array { .. })
            && self.is_not_in_heap(ty)
    }

    pub(in crate::check) fn check_heap_allocation(&self, expr: ExprId, ty: TypeId) {
        if self.allocates_incomplete(ty) {
            let message = message!("{} can't be allocated in Go; it is incomplete (or unallocatable)", ty);
            self.report_late(Stage::Lowering, self.anchor(expr), Code::NotInHeap, message);
        }
    }

    pub(in crate::check) fn check_stack_allocation(&self, name: Ident, ty: TypeId) {
        if !name.name.is_blank() && self.allocates_incomplete(ty) {
            let message = message!("{} is incomplete (or unallocatable); stack allocation disallowed", ty);
            self.report_late(Stage::Layout, name, Code::NotInHeap, message);
        }
    }

    /// Has the size of an array or channel type checked, unless the compiler may never lay it out.
    #[inline]
    pub(in crate::check) fn with_checked_size(&mut self, written: ExprId, ty: TypeId) -> TypeId {
        let surely_small = match *self.m.get(ty) {
            Type::Array { len, elem } => len < 1 << 20 && elem.is_basic(),
            Type::Chan { elem, .. } => elem.is_basic(),
            _ => true,
        };
        if !surely_small && !self.context.prunable && !self.context.in_type_params && self.context.iota.is_none() {
            self.defer(Deferred::Size(self.context.subject.unwrap_or(self.tree[written].span), ty));
        }
        ty
    }

    pub(in crate::check) fn check_size(&self, at: Span, ty: TypeId) {
        let outgrows = |elem, limit| self.m.exceeds(ty, limit) && !self.m.exceeds(elem, limit);
        let message = match *self.m.get(ty) {
            Type::Chan { elem, .. } if self.m.exceeds(elem, MAX_CHANNEL_ELEMENT) => {
                message!("channel element type too large (>64kB)")
            }
            Type::Array { elem, .. } if outgrows(elem, self.m.target.address_space - 1) => {
                message!("type {} larger than address space", ty)
            }
            Type::Array { elem, .. } if outgrows(elem, self.m.target.max_size()) => message!("type {} too large", ty),
            _ => return,
        };
        self.report_late(Stage::Layout, at, Code::TypeTooLarge, message);
    }

    /// A package-level variable must fit in an object file, and a type in memory.
    pub(super) fn check_storage(&self, id: ObjectId) {
        let (object, ty) = (&self.members.objects[id.index as usize], self.m.object_type(id));
        let at = (object.place, object.name);
        if object.name.is_blank() || self.m.is_generic(ty) {
            return;
        }
        if self.m.as_struct(ty).is_some_and(|_| self.m.exceeds(ty, self.m.target.max_size())) {
            self.report_late(Stage::Lowering, at, Code::TypeTooLarge, message!("type {} too large", ty));
        } else if object.kind == ObjectKind::Var && self.m.exceeds(ty, MAX_SYMBOL) {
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
    pub(in crate::check) fn check_printable(&self, call: ExprId, ty: TypeId) {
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
