//! Where nodes live: one vector for each kind, addressed by typed 32-bit numbers.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Index;

use crate::ast::*;
use crate::layout::Layout;

/// Names one `T` in a [`Tree`].
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    /// Counts from zero within its kind, for indexing tables beside the tree.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Names a run of `T`s in a [`Tree`].
pub struct List<T> {
    start: u32,
    len: u32,
    kind: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub const EMPTY: List<T> = List { start: 0, len: 0, kind: PhantomData };

    #[inline]
    pub const fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Names each of its items.
    pub fn ids(self) -> impl Iterator<Item = Id<T>> {
        (self.start..self.start + self.len).map(|index| Id(NonZeroU32::MIN.saturating_add(index), PhantomData))
    }

    /// Takes away its first `count` items, and returns them.
    pub(crate) fn split_off_front(&mut self, count: usize) -> List<T> {
        let front = List { len: count as u32, ..*self };
        (self.start, self.len) = (self.start + front.len, self.len - front.len);
        front
    }
}

/// A kind of thing that a [`Tree`] has a vector of.
pub trait Stored: Copy {
    fn all(tree: &Tree) -> &Vec<Self>;
    fn all_mut(tree: &mut Tree) -> &mut Vec<Self>;
}

macro_rules! tree {
    ($($field:ident: $kind:ty,)*) => {
        /// The nodes of one file or one function body.
        #[derive(Clone, Debug, Default)]
        pub struct Tree {
            $($field: Vec<$kind>,)*
            pub(crate) layout: Option<Box<Layout>>,
        }

        impl Tree {
            /// Forgets all nodes, and keeps as much of their memory as usual code needs.
            pub fn clear(&mut self) {
                $(self.$field.clear(); self.$field.shrink_to(1 << 17);)*
                self.layout = None;
            }

            pub(crate) fn shrink_to_fit(&mut self) {
                $(self.$field.shrink_to_fit();)*
            }
        }

        $(impl Stored for $kind {
            #[inline]
            fn all(tree: &Tree) -> &Vec<Self> {
                &tree.$field
            }

            #[inline]
            fn all_mut(tree: &mut Tree) -> &mut Vec<Self> {
                &mut tree.$field
            }
        })*
    };
}

tree! {
    exprs: Node<Expr>,
    stmts: Node<Stmt>,
    expr_ids: ExprId,
    stmt_ids: StmtId,
    idents: Ident,
    fields: Field,
    case_clauses: CaseClause,
    comm_clauses: CommClause,
    import_specs: ImportSpec,
    value_specs: ValueSpec,
    type_specs: TypeSpec,
    func_decls: FuncDecl,
    directives: Directive,
}

const _: () = assert!(size_of::<Node<Expr>>() == 32 && size_of::<Node<Stmt>>() == 32);

impl Tree {
    pub(crate) fn with_room_for(exprs: usize) -> Tree {
        Tree { exprs: Vec::with_capacity(exprs), ..Tree::default() }
    }

    pub(crate) fn with_layout(self, layout: Option<Box<Layout>>) -> Tree {
        Tree { layout, ..self }
    }

    /// The ids of all nodes of one kind. The parser adds an expression after those inside it, and leaves a few that
    /// nothing refers to.
    pub fn ids<T: Stored>(&self) -> impl Iterator<Item = Id<T>> + use<T> {
        (0..T::all(self).len() as u32).map(|index| Id(NonZeroU32::MIN.saturating_add(index), PhantomData))
    }

    /// How long a table must be that has an entry for each [`ExprId`].
    pub fn expr_count(&self) -> usize {
        self.exprs.len()
    }

    /// All expressions and types, in no particular order.
    pub fn exprs(&self) -> &[Node<Expr>] {
        &self.exprs
    }

    /// The expression inside any parentheses.
    #[inline]
    pub fn unparen(&self, mut expr: ExprId) -> ExprId {
        while let Expr::Paren(inner) = self[expr].kind {
            expr = inner;
        }
        expr
    }

    /// Whether one of `exprs` cannot be a value. The compiler looks `below_unary` operators, and gofmt does not.
    pub fn any_is_type_element(&self, mut exprs: Vec<ExprId>, below_unary: bool) -> bool {
        while let Some(expr) = exprs.pop() {
            match self[expr].kind {
                Expr::ArrayType { .. }
                | Expr::SliceType(_)
                | Expr::StructType(_)
                | Expr::InterfaceType(_)
                | Expr::FuncType { .. }
                | Expr::MapType { .. }
                | Expr::ChanType { .. }
                | Expr::Unary { op: UnaryOp::Tilde, .. } => return true,
                Expr::Unary { .. } if !below_unary => {}
                Expr::Unary { operand, .. } | Expr::Paren(operand) => exprs.push(operand),
                Expr::Binary { left, right, .. } => exprs.extend([left, right]),
                _ => {}
            }
        }
        false
    }

    /// The offset at which the compiler reports an expression as a whole. That is mostly where it starts, but it is
    /// the bracket of a slice expression and the parameter list of a function type.
    pub fn reported_start(&self, mut expr: ExprId) -> u32 {
        loop {
            expr = match self[expr].kind {
                Expr::TypeGuard { binding: Some(binding), .. } => return binding.start,
                Expr::Composite { ty: Some(first), .. }
                | Expr::KeyValue { key: first, .. }
                | Expr::Selector { base: first, .. }
                | Expr::Index { base: first, .. }
                | Expr::Assert { base: first, .. }
                | Expr::TypeGuard { base: first, .. }
                | Expr::Binary { left: first, .. }
                | Expr::Call { callee: first, .. } => first,
                _ => return self[expr].anchor,
            }
        }
    }

    #[inline(always)]
    pub fn add<T: Stored>(&mut self, node: T) -> Id<T> {
        let all = T::all_mut(self);
        // No file is large enough for the mask to matter. It spares the test for overflow.
        let id = Id(NonZeroU32::MIN.saturating_add(all.len() as u32 & i32::MAX as u32), PhantomData);
        all.push(node);
        id
    }

    #[inline(always)]
    pub fn add_list<T: Stored>(&mut self, items: &[T]) -> List<T> {
        let all = T::all_mut(self);
        let start = all.len() as u32;
        match items {
            [only] => all.push(*only),
            _ => all.extend_from_slice(items),
        }
        List { start, len: items.len() as u32, kind: PhantomData }
    }

    pub fn get_mut<T: Stored>(&mut self, id: Id<T>) -> &mut T {
        &mut T::all_mut(self)[id.index()]
    }

    pub fn list_mut<T: Stored>(&mut self, list: List<T>) -> &mut [T] {
        &mut T::all_mut(self)[list.start as usize..list.start as usize + list.len()]
    }
}

impl<T: Stored> Index<Id<T>> for Tree {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &T::all(self)[id.index()]
    }
}

impl<T: Stored> Index<List<T>> for Tree {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::all(self)[list.start as usize..list.start as usize + list.len()]
    }
}

// Deriving these would demand the same of `T`.

impl<T> Copy for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.index())
    }
}

impl<T> Copy for List<T> {}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List::EMPTY
    }
}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}..{}", self.start, self.start + self.len)
    }
}
